import re
import unicodedata
from pydoc_data.topics import topics

import pytest
from hypothesis import given
from hypothesis import strategies as st

from glia_workers.core.hdm import stemming
from glia_workers.core.hdm.tokens import terms


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("getHTTPResponseCode", "http response"),
        ("get_user_model", "getUserModel"),
        ("QuerySets", "queryset"),
        ("parseURLs", "url"),
        ("she bought it", "buying"),
        ("Müller", "muller"),
        (unicodedata.normalize("NFD", "Müller"), "MÜLLER"),
        ("Straße", "strasse"),
        ("Łódź", "lodz"),
        ("ｆｕｌｌｗｉｄｔｈ", "fullwidth"),
        ("пользователями", "Пользователь"),
        ("数据库连接超时", "连接"),
        ("認証トークンの期限", "トークン"),
        ("使用redis缓存", "Redis"),
        ("데이터베이스를", "데이터베이스"),
        ("don’t—ever—retry", "retry"),
        ("हिन्दी भाषा", "हिन्दी"),
    ],
)
def test_a_query_shares_its_terms_with_other_spellings(text, query):
    assert terms(query)
    assert set(terms(query)) <= set(terms(text))


def test_c_and_its_relatives_are_different_terms():
    assert terms("C, C++ and C#") == ["c", "c++", "and", "c#"]


@given(st.text(st.characters(), max_size=200))
def test_a_term_is_never_empty_and_never_has_a_space(text):
    # The search index separates terms with spaces.
    assert all(term and " " not in term for term in terms(text))


@given(st.text("cCfF#+_ aZ9.\n\t\x1c\x7f", max_size=30))
def test_ascii_is_split_like_any_other_text(text):
    assert terms(f"{text} é") == [*terms(text), "e"]


@pytest.mark.parametrize(
    ("language", "text"),
    [("english", " ".join(topics.values())), ("russian", "серверами ошибок красивейшая читавши")],
    ids=["english", "russian"],
)
def test_both_stemmers_give_the_same_stems(language, text):
    """A store that is written under one Python is read under another."""
    compiled = pytest.importorskip("Stemmer").Stemmer(language)
    words = sorted(set(re.findall(r"\w+", text.lower())))
    assert list(map(stemming.in_python(language), words)) == compiled.stemWords(words) != words
