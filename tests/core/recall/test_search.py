import subprocess
import sys

import pytest

from glia_workers import GliaError, Memory
from glia_workers.core.extract import file_reader
from glia_workers.core.recall.query.parser import parse
from tests.support import glia, ids, run, sources, sql, until, write, write_lock

AUTH = """import hmac


def issue_token(session):
    # Sign an authentication token.
    return hmac.new(session.key)
"""


@pytest.fixture
def shop(root, memory):
    write(root, {"src/auth.py": AUTH, "src/cart.py": "def total(cart):\n    return sum(cart)\n"})
    memory.scan()
    memory.learn("Session tokens expire after an hour.", id="expiry", tags=["auth"])
    return memory


def test_recall_finds_code_with_its_lines_and_facts_with_their_tags(shop):
    code, fact = sorted(shop.recall("authentication session token").hits[:2], key=lambda h: h.kind)
    assert (code.id, code.source, code.lines) == ("src/auth.py#issue_token", "src/auth.py", [4, 6])
    assert (fact.id, fact.tags, fact.scope) == ("expiry", ["auth"], "project")
    assert 0 < fact.score < 1


def test_a_sentence_finds_what_shares_some_words_and_nonsense_finds_nothing(shop):
    assert sources(shop, "how is the grand total of a shopping cart worked out?") == ["src/cart.py"]
    assert ids(shop, "qwzx vbnkj") == []
    assert ids(shop, "what is the zeppelin") == []


@pytest.mark.parametrize(
    "query",
    [
        "a/b.py",
        "x:y",
        'say "hi',
        "(foo",
        "C++",
        "AND",
        "\0",
        "\udcff",
        "%",
        "on 31 February 2023",
        'File "x.py", line 3\n' * 900,
    ],
    ids=lambda query: ascii(query[:20]),
)
def test_punctuation_is_only_text(shop, query):
    assert "src/cart.py" in sources(shop, f"{query} cart")
    assert ids(shop, query, kind="fact") == []


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("数据库连接超时是三十秒", "超时"),
        ("認証トークンは一時間で切れる", "認証"),
        ("Токены пользователей хранятся час", "пользователь"),
        ("Frau Müller owns billing", "Muller"),
        ("Frau Mu\u0308ller owns billing", "müller"),
    ],
)
def test_any_script_is_found(shop, text, query):
    assert ids(shop, query) == []
    shop.learn(text, id="new")
    assert ids(shop, query) == ["new"]


@pytest.mark.parametrize("query", ["", " ", "*"])
def test_a_query_with_no_words_gives_the_facts_that_pass_the_filters(root, shop, query):
    shop.learn("Carts are emptied nightly.", id="pinned", pinned=True, at="2019-01-01")
    shop.learn("I prefer tabs.", id="newest", scope="global")
    shop.learn("Trying a fix.", layer="working", session="s")
    assert ids(shop, query) == ["pinned", "newest", "expiry"]
    assert ids(shop, query, tags=["auth"]) == ["expiry"]
    assert "2 of 3 facts" in shop.recall(query, limit=2).notes[0]
    assert "code is found by words" in shop.recall(query, kind="code").notes[0]
    assert "fact expiry" in run(root, "recall", query, "--tags", "auth").stdout
    assert sources(shop, f"{query} total") == ["src/cart.py"]


def test_a_long_run_of_accents_is_cut_before_it_is_normalised():
    marks = "\u0301\u0316"
    assert parse(f"a{marks * 40_000}cart").words == [f"a{marks * 15}", "cart"]


def test_limits_are_named(shop):
    with pytest.raises(GliaError, match="the limit is 100,000"):
        shop.recall("x" * 100_001)
    with pytest.raises(GliaError, match="at least 1"):
        shop.recall("x", limit=0)


def test_a_long_lived_reader_sees_another_process_on_its_next_query(root, shop):
    assert ids(shop, "walrus") == []
    glia(root, "learn", "The walrus is new.", "--id", "w")
    assert ids(shop, "walrus") == ["w"]


def test_recall_answers_and_no_wait_is_accepted_while_the_stores_are_locked(root, shop):
    with write_lock(root / ".glia/store.db"), write_lock(root / ".glia/index.db"):
        assert "src/auth.py:4-6" in glia(root, "recall", "token").stdout
        assert glia(root, "learn", "Later.", "--id", "l", "--no-wait").stdout == "queued l\n"
        with write_lock(root / ".glia/queue.db"):
            assert sources(shop, "token", kind="code")
    shop.scan()
    assert ids(shop, "later") == ["l"]


def test_global_facts_are_recalled_in_every_project_and_labelled(shop, tmp_path):
    shop.learn("I prefer tabs.", id="tabs", scope="global")
    (tmp_path / "other").mkdir()
    with Memory.open(tmp_path / "other") as other:
        assert [(hit.id, hit.scope) for hit in other.recall("tabs token").hits] == [
            ("tabs", "global")
        ]


def test_a_working_fact_is_visible_only_to_its_session(shop):
    shop.learn("Trying the walrus fix.", id="w", layer="working", session="mine")
    assert [ids(shop, "walrus", session=s) for s in ("mine", "theirs", None)] == [["w"], [], []]
    assert [len(shop.list(session=session)) for session in ("mine", None)] == [2, 1]


def test_recall_writes_nothing_and_imports_nothing_of_the_write_path(root, shop):
    shop.close()
    databases = sorted((root / ".glia").glob("*.db"))
    before = [path.read_bytes() for path in databases]
    script = (
        "import sys; from glia_workers.client.cli import cli\n"
        "cli(['-C', sys.argv[1], 'recall', 'token'], standalone_mode=False)\n"
        "heavy = ('huey', 'pydantic', 'watchdog', 'tree_sitter', 'glia_workers.tasks')\n"
        "print('loaded:', [name for name in sys.modules if name.startswith(heavy)])"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, root], text=True)
    assert "issue_token" in printed
    assert printed.endswith("loaded: []\n")
    assert [path.read_bytes() for path in databases] == before
    assert not any(path.stat().st_size for path in (root / ".glia").glob("*-wal"))


def test_code_is_fetched_by_any_name_that_is_printed_for_it(root, memory):
    write(root, {"a.py": "import os\n\ndef walrus():\n    return 1\n"})
    memory.scan()
    names = ("a.py#walrus", "a.py:walrus", "a.py:3-4", "a.py:4")
    assert {memory.fetch(name).id for name in names} == {"a.py#walrus"}
    memory.learn("A fact comes first.", id="a.py:4")
    assert memory.fetch("a.py:4").kind == "fact"


def test_an_answer_from_a_file_that_has_changed_says_so(root, memory):
    write(root, {"a.py": "def walrus():\n    return 1\n"})
    until(
        lambda: memory.scan() and sql(root / ".glia/index.db", "SELECT signature FROM files")[0][0]
    )
    assert memory.recall("walrus").notes == []
    write(root, {"a.py": "def seal():\n    return 1\n"})
    assert "a.py may have changed" in memory.recall("walrus").notes[0]


def test_so_does_one_from_a_file_that_was_indexed_just_as_it_was_saved(root, memory, monkeypatch):
    monkeypatch.setattr(file_reader, "_was_just_written", lambda _: True)
    write(root, {"a.py": "def walrus():\n    return 1\n"})
    memory.scan()
    assert sql(root / ".glia/index.db", "SELECT signature FROM files")[0][0] == ""
    assert memory.recall("walrus").notes == []
    write(root, {"a.py": "def walrus():\n    return 2\n"})
    assert "a.py may have changed" in memory.recall("walrus").notes[0]
