import json

import apsw
import pytest

from glia_workers import ConflictError, GliaError, Memory
from tests.support import digest, git, ids, report, repository, run, write


def contents(memory, **filters):
    return [fact.content for fact in memory.list(**filters)]


def test_if_revision_writes_only_over_what_was_read(root, memory):
    read = memory.learn("one", id="k", if_revision=0).revision
    memory.learn("unrelated")
    memory.learn("two", id="k", if_revision=read)
    with pytest.raises(ConflictError, match="is at revision 2"):
        memory.learn("three", id="k", if_revision=read)
    assert "conflict" in run(root, "learn", "x", "--id", "k", "--if-revision", "0", code=1).stderr
    assert (memory.show("k").content, memory.jobs()) == ("two", [])


def test_history_has_every_event_and_as_of_goes_back_to_any(root, memory):
    memory.learn("Steady walrus.", id="steady")
    memory.learn("Old walrus.", id="k")
    memory.learn("New narwhal.", id="k")
    memory.confirm("k")
    memory.forget("k")
    events = memory.history("k")
    assert [event.event for event in events] == ["created", "updated", "confirmed", "forgotten"]
    then = [contents(memory, as_of=event.at)[1:] for event in events]
    assert then == [["Old walrus."], ["New narwhal."], ["New narwhal."], []]
    assert sorted(ids(memory, "walrus narwhal", as_of=events[0].at)) == ["k", "steady"]
    assert ids(memory, "narwhal", as_of=events[0].at) == contents(memory, as_of="2020-01-01") == []
    assert "Old walrus." in run(root, "history", "k").stdout


def test_forget_by_filter_asks_for_many_and_undo_brings_back_just_those(root, memory):
    memory.import_facts({"content": f"Scratch {n}", "tags": ["tmp"]} for n in range(8))
    memory.learn("Gone earlier.", id="earlier")
    memory.learn("Everywhere.", tags=["tmp"], scope="global")
    memory.forget("earlier")
    before = digest(memory)
    run(root, "forget", code=2)
    assert "--yes" in run(root, "forget", "--tags", "tmp", code=1, input="").stderr
    assert len(report(root, "forget", "--all", "--yes")["ids"]) == 8
    assert (contents(memory), ids(memory, "scratch"), memory.status().facts) == (
        ["Everywhere."],
        [],
        0,
    )
    assert len(report(root, "undo")["ids"]) == 8
    assert digest(memory) == before
    assert memory.undo() == ["earlier"]


def test_undo_takes_back_an_update_or_a_creation(memory):
    memory.learn("one", id="k", tags=["a"])
    memory.learn("two", id="k", tags=["b"])
    memory.undo("k")
    assert memory.show("k").tags == ["a"]
    memory.undo(memory.learn("A mistake.").id)
    assert contents(memory) == ["one"]


def test_forgotten_text_can_be_learned_again_and_a_queued_fact_can_be_forgotten(memory):
    first = memory.learn("Twice.", tags=["old"], wait=False)
    memory.forget(first.id)
    with pytest.raises(GliaError, match="was forgotten"):
        memory.show(first.id)
    again = memory.learn("Twice.")
    assert (again.id, again.status, memory.show(again.id).tags) == (first.id, "created", [])
    with pytest.raises(GliaError, match="no fact 'typo'"):
        memory.forget(again.id, "typo")
    assert contents(memory) == ["Twice."]


def test_a_queued_fact_can_be_moved_to_another_layer(memory):
    memory.learn("Deploy on Tuesdays.", id="k", wait=False)
    memory.relabel("k", layer="procedural")
    assert memory.show("k").layer == "procedural"


def test_purge_leaves_the_text_in_no_live_file_and_names_where_it_may_remain(
    root, memory, small_segments
):
    memory.learn("Before.")
    innocent = memory.backup().path
    for text in ("The zebracorn is first.", "The quokkafish is second."):
        memory.learn(text, id="k")
        memory.import_facts({"content": f"Filler {text[4]} {n}"} for n in range(20))
    guilty = memory.backup().path
    memory.snapshot()
    memory.learn("The axolotlbear is queued.", id="k", wait=False)
    with Memory.open(root) as reader:
        assert ids(reader, "quokkafish") == ["k"]
        remains = memory.forget("k", purge=True).may_remain_in
        assert ids(reader, "quokkafish zebracorn axolotlbear") == []
        # Read by another process: opening these files here would drop our locks on them.
        found = git(
            root / ".glia",
            "grep",
            "--no-index",
            "--no-exclude-standard",
            "-lE",
            "zebracorn|quokkafish|axolotlbear|^\\*$",
        )
    assert found == ".gitignore\n"
    assert (guilty in remains, innocent in remains, remains[-1]) == (
        True,
        False,
        str(root / "brain.ndjson"),
    )
    assert [(event.event, event.fact) for event in memory.history("k")] == [("purged", None)]
    with pytest.raises(GliaError, match="is gone"):
        memory.undo("k")
    memory.snapshot()
    assert "quokkafish" not in (root / "brain.ndjson").read_text()
    assert digest(memory)


def test_an_expired_fact_is_hidden_and_saying_it_again_brings_it_back(memory):
    id = memory.learn("The freeze is on.", expires="2020-01-01").id
    memory.learn("The freeze ends later.", id="later", expires="7d")
    assert (ids(memory, "freeze"), len(memory.list())) == (["later"], 1)
    assert memory.learn("The freeze is on.").status == "created"
    assert memory.show(id).expires is None
    memory.learn("The freeze ends later.", id="later", expires="never")
    assert memory.show("later").expires is None


def test_working_memory_goes_when_its_session_ends_or_expires(memory):
    for session in ("a", "b"):
        memory.learn("Trying this.", layer="working", session=session)
    old = memory.learn("Long ago.", layer="working", session="b", expires="2020-01-01").id
    memory.learn("It happened.", layer="episodic", session="a")
    assert len(memory.end_session("a")) == 1
    assert (contents(memory, session="a"), len(memory.list(session="b"))) == (["It happened."], 2)
    assert memory.list(session="b")[0].expires
    memory.scan()
    assert memory.history(old)[-1].event == "cleared"


def test_an_episode_is_the_same_only_in_the_same_session_at_the_same_time(memory):
    occasions = [
        ("a", "2024-01-01"),
        ("a", "2024-01-01"),
        ("b", "2024-01-01"),
        ("a", None),
        ("a", None),
    ]
    said = [
        memory.learn("It broke.", layer="episodic", session=s, at=at).status for s, at in occasions
    ]
    assert said == ["created", "confirmed", "created", "created", "created"]


def test_the_starting_context_has_pins_procedures_with_their_counts_and_outcomes(root, memory):
    run(root, "learn", "To release:", "--id", "release", "--step", "Tag it.", "--step", "Push it.")
    for result in ("success", "success", "failure"):
        run(root, "outcome", "release", result)
    memory.learn("Tried the upgrade.", layer="episodic", outcome="rolled back")
    text = memory.context().text
    assert (
        "## Procedures\n- To release:\n  1. Tag it.\n  2. Push it. [release; worked 2, failed 1]"
        in text
    )
    assert "outcome: rolled back" in text

    memory.learn("The oldest.", id="old")
    memory.import_facts({"content": f"Newer {n}"} for n in range(120))
    run(root, "pin", "old")
    assert (memory.context(budget=50).ids[0], contents(memory, pinned=True)) == (
        "old",
        ["The oldest."],
    )
    memory.pin("old", False)
    assert "old" not in memory.context().ids


def test_links_are_made_and_removed(root, memory):
    memory.import_facts([{"id": "a", "content": "Walrus."}, {"id": "b", "content": "Narwhal."}])
    run(root, "link", "a", "b")
    assert ids(memory, "narwhal", explore=True) == ["b", "a"]
    assert "no fact 'c'" in run(root, "link", "a", "c", code=1).stderr
    memory.link("a", "b", remove=True)
    assert ids(memory, "narwhal", explore=True) == ["b"]


def test_a_fact_records_its_branch_and_commit_and_keeps_them_when_confirmed(root, memory):
    repository(root, {"a.txt": "x"})
    first = git(root, "rev-parse", "HEAD").strip()
    memory.learn("On main.", id="k")
    git(root, "checkout", "-qb", "feature/x")
    git(root, "commit", "-qm", "more", "--allow-empty")
    assert memory.learn("On main.", id="k").status == "confirmed"
    memory.learn("On the feature.")
    assert contents(memory, branch="feature/x") == ["On the feature."]
    assert contents(memory, commit=first[:8]) == contents(memory, branch="main") == ["On main."]


def test_export_and_import_are_a_lossless_round_trip(root, tmp_path, memory):
    repository(root, {"a.py": "def f():\n    pass\n"})
    memory.learn(
        "Zoë\u2028says",
        id="z",
        tags=["b", "a"],
        about="a.py:f",
        pinned=True,
        expires="9d",
        links=["p"],
    )
    memory.learn("Do:", id="p", steps=["this"], author="ann", source="s")
    memory.outcome("p", worked=True)
    memory.learn("It ran.", layer="episodic", session="s", outcome="fine")
    memory.import_facts([{"content": "Foreign.", "mood": {"a": [1]}}])
    run(root, "export", tmp_path / "facts.ndjson")
    (tmp_path / "other").mkdir()
    with Memory.open(tmp_path / "other") as other:
        assert other.import_facts(tmp_path / "facts.ndjson").created == 4
        assert [f.record() for f in other.list()] == [f.record() for f in memory.list()]
    assert run(tmp_path / "other", "export").stdout == (tmp_path / "facts.ndjson").read_text()


def test_the_original_glias_database_and_medullas_snapshot_import_as_they_are(
    root, tmp_path, memory
):
    write(root, {".glia/memory.db": ""})
    theirs = apsw.Connection(str(root / ".glia/memory.db"))
    theirs.execute("PRAGMA journal_mode = wal").fetchall()
    theirs.execute("CREATE TABLE glyphs (id, source, content, created_at)")
    rows = [
        (id, "", "Tokens expire.", 1)
        for id in ("tokens", "expire", "memory_ab12", "manual:0123456789:tokens")
    ]
    rows += [
        ("refunds", "notes", "Refunds wait.", 2),
        ("auth_dbcf43432c:auth:Session", "auth.py", "Scanned.", 3),
    ]
    theirs.executemany("INSERT INTO glyphs VALUES (?, ?, ?, ?)", rows)
    theirs.close()
    before = (root / ".glia/memory.db").read_bytes()
    write(
        tmp_path,
        {"brain.ndjson": json.dumps({"id": "m", "content": "Hers.", "tags": [], "source": None})},
    )
    for _ in range(2):
        memory.import_facts(root / ".glia/memory.db")
        memory.import_facts(tmp_path / "brain.ndjson")
    assert [(f.content, f.source) for f in memory.list()] == [
        ("Tokens expire.", None),
        ("Refunds wait.", "notes"),
        ("Hers.", None),
    ]
    assert [path.read_bytes() for path in (root / ".glia").glob("memory.db*")] == [before]


def test_each_undo_goes_one_change_further_back(memory):
    for text in ("One.", "Two.", "Three.", "Four."):
        memory.learn(text, id="k")
    seen = []
    for _ in range(3):
        memory.undo("k")
        seen.append(memory.show("k").content)
    assert seen == ["Three.", "Two.", "One."]


@pytest.mark.parametrize("first", [{}, {"layer": "working", "session": "other"}])
def test_a_working_fact_cannot_take_the_place_of_one_that_is_not_its_sessions(memory, first):
    memory.learn("Kept.", id="k", **first)
    with pytest.raises(GliaError, match="another id"):
        memory.learn("Passing.", id="k", layer="working", session="s")
    assert memory.show("k").content == "Kept."


def test_undoing_a_confirmation_keeps_the_fact(memory):
    memory.learn("First.", id="k")
    memory.confirm("k")
    memory.undo("k")
    assert memory.show("k").confirmations == 0
    memory.learn("Second.", id="k")
    memory.undo("k")
    assert memory.show("k").content == "First."
