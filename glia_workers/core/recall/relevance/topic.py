"""What a prompt is about: its words, its phrases, and the project's code that it names."""

import re
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise

from glia_workers.core.hdm import tokens
from glia_workers.core.model.glyph import Field, Role
from glia_workers.core.model.glyph_builder import exact_name
from glia_workers.core.recall.query.parser import tidied
from glia_workers.core.recall.rank.matcher import Matcher, held
from glia_workers.core.store.search.sets import distinct

_ENDS = 1500  # characters that are read from each end of a long prompt; the middle is pasted text
_MOST_NAMES = 12  # definitions, and again files, that are looked for in the index
_MOST_NAMESAKES = 50  # files whose paths are read to find the one that is meant
_MOST_DEFINERS = 5  # files; a name that more of them define, like `__init__`, singles out nothing
_SHORTEST_SENTENCE = 3  # words; one or two, however common, may be what someone is looking for
_SHORTEST_REPORT = 4  # words that count; "no, not that one" reports no trouble
_FILE = re.compile(r"(?<![\w./-])[\w./-]*\.[a-zA-Z]++\b")
_QUOTED = re.compile(r"(?<=`)\w++(?=`)|\b\w++(?=\(\))")  # `save` or save()
_IN_CODE = re.compile(r"(?<=\w[.=])[a-zA-Z]++\b|\b[a-zA-Z]++(?=[(\[=`])|\b[A-Z]{3,}+\b")
_TROUBLE = re.compile(
    r"n['’]t\b|\b(not|no|never|nothing|but|still|(al)?though|fail(s|ed|ing)?|crash\w*+|wrong)\b",
    re.IGNORECASE,
)
# Words that steer a conversation or open a request, and say nothing of its subject.
_STEERING = frozenset(
    tokens.terms(
        """yes yeah yep ok okay sure fine good great nice perfect right wrong thanks thank please
        sorry hmm hi hello go ahead continue proceed carry keep try let look sound seem think want
        need like make get give put use one way thing now still anyway maybe really actually only
        even though instead add change show fix explain improve update undo work"""
    )
)


@dataclass(frozen=True, slots=True)
class Topic:
    """The parts of a prompt that a fact can have in common with it."""

    # Each term, with the word that it was written as. That is empty for one written as code, like
    # `GET` or `ctx.push()`, which is not the English word of the same spelling.
    words: dict[str, str]
    phrases: set[tuple[str, str]]
    definitions: dict[str, str]  # the names of the project's definitions, by their whole term
    files: dict[str, list[str]]  # the paths of the project's files, by how each was written
    reports_trouble: bool  # whether it says that something did not go as expected


def topic_of(prompt: str, code: Matcher | None) -> Topic:
    """Work out a prompt's topic.

    The name of one of the project's definitions or files counts whole. Its parts say little:
    `send_file` is not about sending, nor `lib/errors.js` about everything in `lib`.
    """
    text = tidied(prompt if len(prompt) <= 2 * _ENDS else f"{prompt[:_ENDS]} {prompt[-_ENDS:]}")
    dotted = list(dict.fromkeys(_FILE.findall(text)))[:_MOST_NAMES]
    files = {name: paths for name in dotted if code and (paths := _files(code, name))}
    text = _FILE.sub(lambda name: " " if name[0] in files else name[0], text)
    quoted, in_code = set(_QUOTED.findall(text)), set(_IN_CODE.findall(text))
    words: dict[str, str] = {}
    definitions: dict[str, str] = {}
    for word in dict.fromkeys(tokens.words(text)):
        terms = tokens.word_terms(word)
        is_name = (word.isascii() and len(terms) > 1) or (terms and word in quoted)
        if is_name and len(definitions) < _MOST_NAMES and _is_defined(code, word):
            definitions[terms[-1]], words[terms[-1]] = word, ""
        elif is_name and code is None and "_" in word:  # with no index, it may well be ours
            words[terms[-1]] = ""
        elif word in in_code and not text.isupper():
            words |= {term: "" for term in terms if len(term) > 1}
        else:
            words |= {term: word if len(terms) == 1 else term for term in terms if _counts(term)}
    reports_trouble = len(words) >= _SHORTEST_REPORT and bool(_TROUBLE.search(text))
    return Topic(words, phrases_of(text), definitions, files, reports_trouble)


def is_chatter(text: str) -> bool:
    """Return whether a text is a sentence with no subject, such as "yes, go ahead"."""
    words = tokens.words(text[:_ENDS])
    terms = (term for word in words for term in tokens.word_terms(word))
    return len(words) >= _SHORTEST_SENTENCE and not any(map(_counts, terms))


def phrases_of(text: str) -> set[tuple[str, str]]:
    """Return the pairs of terms that stand together in a text, but for stop words between them."""
    return set(pairwise(term for term in tokens.terms(text) if term not in tokens.STOP_TERMS))


def _counts(term: str) -> bool:
    return len(term) > 1 and term not in tokens.STOP_TERMS and term not in _STEERING


def _is_defined(code: Matcher | None, name: str) -> bool:
    """Return whether a name singles out some of the project's source, and not just a test."""
    if code is None:
        return False
    where = code.postings(Field.DEFINES + exact_name(name)).positions
    files = code.corpus.group[where[code.corpus.role[where] == Role.SOURCE]]
    return 0 < len(distinct(files)) <= _MOST_DEFINERS


def _files(code: Matcher, written: str) -> list[str]:
    """Return the indexed paths that end as written, or that a longer path such as this ends in."""
    terms = tokens.terms(written.rpartition("/")[2])
    holders = sorted((code.postings(Field.PATH + term).positions for term in terms), key=len)
    if not holders or not len(holders[0]):
        return []
    chunks = reduce(lambda few, more: few[held(more, few)], holders)
    rows = distinct(code.corpus.group[chunks])[:_MOST_NAMESAKES].tolist()
    given = "/" + written.removeprefix("./")
    paths = code.places(rows).values()
    return [path for path in paths if f"/{path}".endswith(given) or given.endswith(f"/{path}")]
