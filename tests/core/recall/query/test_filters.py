import time
from datetime import UTC, datetime, timedelta

import pytest

from glia_workers import GliaError
from glia_workers.core.recall.query.path_pattern import PathPattern
from tests.support import ids, run, sources, write
from tests.systems import not_on_windows

PAGE = "app/[slug]/page.tsx"
FILES = ["top.ts", "app/top.ts", "app/deck.ts", PAGE]


@pytest.fixture
def site(root, memory):
    """Each file has a chunk, a fact with it as source, and a fact anchored to it."""
    write(root, dict.fromkeys(FILES, "export function hoist() {\n  return 1;\n}\n"))
    memory.scan()
    for path in FILES:
        memory.learn(f"From {path}.", source=path)
        memory.learn(f"About {path}.", about=f"{path}:hoist")
    return memory


def test_a_path_matches_code_sources_and_anchors_alike(site):
    for pattern, expected in {
        "**/*.ts": FILES[:3],
        "app/**/*.ts": FILES[1:3],
        "*.{ts,tsx}": FILES,
        "app/[slug]/*.tsx": [PAGE],
        "deck.ts": ["app/deck.ts"],
        "[slug]/page.tsx": [PAGE],
        "[slug]": [PAGE],
        "top.ts": ["top.ts"],
        "./deck.ts": [],
        "eck.ts": [],
    }.items():
        assert sorted(sources(site, "hoist", kind="code", path=pattern)) == sorted(expected)
        paths = [fact.source or fact.about.split(":")[0] for fact in site.list(path=pattern)]
        assert sorted(paths) == sorted(expected * 2)


@pytest.mark.parametrize(
    ("pattern", "path"),
    [
        ("a/*.py", "a/b/c.py"),
        ("a/[!x]?", "a/bc/d.py"),
        ("a/[]x]", "a/]"),
        ("{a,b}/*", "{a,b}/c"),
        ("{{name}}/*.py", "{{name}}/a.py"),
        ("{a,b{c,d}}/**/**/x", "bd/x"),
        ("[id]/v[0-9].ts", "[id]/v2.ts"),
        ("[[...all]]/*.ts", "[[...all]]/a.ts"),
        (r"\[id\]/*.ts", "[id]/a.ts"),
    ],
)
def test_a_glob_matches_in_each_of_its_readings(pattern, path):
    assert PathPattern(pattern).matches(path)
    assert not PathPattern(pattern).matches(f"z{path}")


def test_a_glob_with_too_many_choices_is_refused(memory):
    with pytest.raises(GliaError, match="too many choices"):
        memory.list(path="{a,b}" * 40)


def test_the_end_of_a_path_is_noted_and_never_enough_to_forget_by(root, site):
    assert "paths that end so" in site.recall("hoist", path="deck.ts").notes[0]
    assert site.list(path=str(root / "deck.ts")) == []
    run(root, "forget", "--path", "deck.ts")
    assert len(site.list()) == 8
    run(root, "forget", "--path", "**/deck.ts")
    assert len(site.list()) == 6


@pytest.fixture
def set_zone(monkeypatch):
    def set_to(zone):
        monkeypatch.setenv("TZ", zone)
        time.tzset()

    yield set_to
    monkeypatch.undo()
    time.tzset()


@pytest.mark.parametrize(("zone", "offset"), [("JST-9", "+09:00"), ("PST8", "-08:00")])
@not_on_windows("a process cannot change its time zone there")
def test_a_date_is_the_users_own_day(memory, set_zone, zone, offset):
    set_zone(zone)
    inside = [f"2031-03-04T00:00{offset}", f"2031-03-04T23:59{offset}"]
    inside += ["2031-03-04", "2031-03-04T23:00"]
    outside = [f"2031-03-03T23:59{offset}", f"2031-03-05T00:00{offset}", "2031-03-03", "2031-03-05"]
    memory.import_facts({"id": at, "content": f"At {at}.", "at": at} for at in inside + outside)
    assert [fact.id for fact in memory.list(since="2031-03-04", until="4 March 2031")] == inside
    assert len(memory.list(since="0001-01-01", until="9999-12-31")) == 8


def test_a_time_may_be_named_from_the_present(memory):
    memory.learn("Oiled.", id="new", at=datetime.now(UTC) - timedelta(minutes=1))
    memory.learn("Painted.", id="old", at="2019-01-01")
    for when in ("yesterday", "3 days ago", "Last Week", "a month ago", "past 2 hours", "1y"):
        assert ids(memory, "*", since=when) == ["new"]
        assert ids(memory, "*", until=when, since="2018-01-01")[-1] == "old"
    assert ids(memory, "*", until="last week") == ["old"]
    assert (ids(memory, "*", since="0d"), ids(memory, "*", until="0d")) == ([], ["new", "old"])


@pytest.mark.parametrize("when", ["week", "soonish", "3M", "9999 years ago"])
def test_a_bad_time_is_refused_even_by_an_empty_memory(memory, when):
    with pytest.raises(GliaError, match=when):
        memory.list(since=when)
