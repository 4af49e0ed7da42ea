"""What one machine does, another sees."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.postgres import PASSWORD, sql
from glia_workers import ConflictError, GliaError
from glia_workers.core.team import server
from tests import support
from tests.support import digest, git, ids, repository, run, until, write


def test_every_kind_of_change_arrives_as_a_local_store_would_have_it(
    ann, bob, machine, monkeypatch, small_segments
):
    monkeypatch.setattr(server, "PAGE", 7)
    alone = machine("alone", GLIA_DATABASE_URL="")
    odd = "it's %s \\ \0 é" + "語" * 900

    def work(first, second):
        first.import_facts({"id": f"n{n}", "content": f"Walrus note {n}."} for n in range(20))
        first.learn("The timeout is 30 seconds.", id="short", tags=["net"])
        second.learn("The timeout is 60 seconds.", id="long", links=["short"])
        second.learn(odd, id=odd)
        first.learn("Release", id="release", steps=["Tag", "Push"], pinned=True)
        second.outcome("release", worked=True)
        first.feedback(["n3", "n4"], query="tusks")
        second.feedback("n3", "unhelpful", query="ice")
        second.forget("n1", "n2")
        first.undo("n1")
        first.learn("Mine.", layer="working", session="s", id="mine")
        second.end_session("s")
        for _ in range(30):
            first.confirm("n5")
        second.think()

    def seen(memory):
        facts = [(f.record(), f.revision, f.uses, f.tier, f.conflicts) for f in memory.list()]
        hits = [memory.recall(q, explore=True).hits for q in ("walrus", "tusks", "timeout")]
        return facts, hits, [event.event for event in memory.history("n1")], digest(memory)

    work(alone, alone)
    work(ann, bob)
    assert ann.show("short").conflicts == ["long"]
    assert seen(alone) == seen(ann) == seen(bob) == seen(machine("new"))


def test_concurrent_machines_lose_no_update(ann, bob):
    ann.learn("0", id="count")

    def add(memory):
        for _ in range(10):
            while True:
                fact = memory.show("count")
                try:
                    done = memory.learn(
                        f"{int(fact.content) + 1}", id="count", if_revision=fact.revision
                    )
                except ConflictError:
                    continue
                if done.status == "updated":
                    break

    with ThreadPoolExecutor() as pool:
        list(pool.map(add, (ann, bob)))
    assert (ann.show("count").content, bob.show("count").revision) == ("20", 21)


def test_an_undo_takes_back_ones_own_last_forget_even_if_that_had_to_wait(ann, bob, line):
    ann.import_facts({"id": id, "content": id} for id in "abc")
    ann.forget("a")
    line.cut("down")
    with pytest.raises(GliaError, match="will still take effect"):
        ann.forget("b")
    line.cut("up")
    bob.forget("c")
    until(lambda: not ann.status().team.problem)
    assert ann.undo() == ["b"]


def test_facts_that_were_imported_into_a_team_are_not_said_to_be_missing(machine, bob):
    local = machine("ann", GLIA_DATABASE_URL="")
    local.learn("Mine.")
    bob.learn("Theirs.")
    ann = machine("ann")
    assert ann.notes()
    ann.import_facts(local.export())
    assert ann.notes() == []


def test_an_anchor_is_judged_against_each_checkout(ann, bob):
    write(ann.root, {"a.py": "def f():\n    return 1\n"})
    write(bob.root, {"a.py": "def f():\n    return 2\n"})
    ann.learn("It is one.", id="one", about="a.py:f")
    bob.scan()
    assert (ann.show("one").stale, bob.show("one").stale) == (False, True)


def test_a_purge_reaches_the_server_and_each_replica(ann, bob, database, small_segments):
    ann.import_facts({"content": f"Note {n}." if n else "xyzzy", "id": f"n{n}"} for n in range(9))
    assert ids(bob, "xyzzy") == ["n0"]
    assert "127.0.0.1" in ann.forget("n0", purge=True).may_remain_in[-1]
    assert ids(bob, "xyzzy") == []
    assert sql(database, "SELECT kind FROM glia_rows WHERE value LIKE '%xyzzy%'") == []
    bob.compact()
    bob.close()
    assert not any(b"xyzzy" in path.read_bytes() for path in bob.root.glob(".glia/*/*.db*"))


def test_clones_of_any_depth_agree_on_a_project_and_see_no_other(machine, tmp_path, monkeypatch):
    monkeypatch.delenv("GLIA_PROJECT")
    source = repository(tmp_path / "source", {"a.txt": "a"})
    git(source, "commit", "--allow-empty", "-qm", "second")
    repository(tmp_path / "other", {"b.txt": "b"})
    for name, depth in (("local", "1"), ("fork", "9"), ("runner", "1")):
        git(tmp_path, "clone", "-q", "--depth", depth, source.as_uri(), name)
    git(tmp_path / "fork", "remote", "set-url", "origin", "git@example.com:Team/shop.git")
    git(tmp_path / "runner", "remote", "set-url", "origin", "https://ci:pw@example.com/team/shop")
    machine("source").learn("Walruses migrate.", id="ours")
    machine("other").learn("Walruses dive.", id="theirs")
    for name in ("local", "fork", "runner"):
        assert ids(machine(name), "walruses") == ["ours"]
    name = machine("source").status().team.project
    assert ids(machine("plain", GLIA_PROJECT=name), "walruses") == ["ours"]
    with pytest.raises(GliaError, match=r"not accepted.*set GLIA_PROJECT"):
        machine("nameless").learn("Lost?")


def test_a_read_only_role_recalls_and_scans_and_is_refused_a_write(ann, machine, database):
    ann.learn("Walruses migrate.", id="walrus")
    ann.learn("Gone.", layer="working", session="s", expires="2020-01-01")
    role = database.split("/")[-1].split("?")[0]
    sql(database, f"CREATE ROLE {role} LOGIN PASSWORD 'pw'")
    sql(database, f"GRANT SELECT ON ALL TABLES IN SCHEMA public TO {role}")
    guest = machine("guest", GLIA_DATABASE_URL=database.replace(f"glia:{PASSWORD}", f"{role}:pw"))
    write(guest.root, {"brain.ndjson": '{"id": "more", "content": "More."}\n'})
    assert not guest.scan().failed
    assert ids(guest, "walruses", adapt=True) == ["walrus"]
    with pytest.raises(GliaError, match="not accepted: this role may only read"):
        guest.learn("Mine.")
    assert guest.learn("Mine.", scope="global").status == "created"
    assert (guest.doctor(deep=True).ok, guest.jobs()) == (True, [])
    sql(database, f"GRANT INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO {role}")
    assert guest.learn("Mine.").status == "created"


def test_facts_move_to_the_server_and_back_and_neither_side_is_overwritten_unasked(machine, bob):
    local = machine("ann", GLIA_DATABASE_URL="")
    local.learn("First.", id="a")
    local.learn("Second.", id="a")
    local.feedback("a", query="early")
    ann = machine("ann")
    assert "has facts that the server lacks" in ann.notes()[0]
    assert "Moved 1 fact to shop" in run(ann.root, "team", "push").stdout
    assert (ann.notes(), len(bob.history("a")), bob.show("a").uses) == ([], 2, 1)
    bob.learn("Third.", id="b")
    with pytest.raises(GliaError, match="changes that the other side lacks"):
        ann.push_facts()
    assert "the team's facts are hidden" in local.notes()[0]
    assert ann.pull_facts().digest == digest(local) == digest(bob)
    assert local.notes() == []
    local.forget("b")
    with pytest.raises(GliaError, match="nothing was moved"):
        ann.pull_facts()
    assert ann.pull_facts(replace=True).replaced
    assert [fact.id for fact in local.list()] == ["a", "b"]


def test_facts_that_come_back_from_the_server_changed_are_not_committed(machine, bob, database):
    bob.learn("Theirs.", id="theirs")
    machine("ann", GLIA_DATABASE_URL="").learn("Mine.", id="mine")
    sql(
        database,
        "CREATE FUNCTION lose() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';"
        "CREATE TRIGGER lose BEFORE INSERT ON glia_rows FOR EACH ROW"
        " WHEN (NEW.kind = 'fact') EXECUTE FUNCTION lose()",
    )
    ann = machine("ann")
    with pytest.raises(GliaError, match="another digest, so nothing was changed"):
        ann.push_facts(replace=True)
    assert [[fact.id for fact in one.list()] for one in (ann, machine("new"))] == [["theirs"]] * 2


def test_a_restore_is_for_everyone_and_keeps_what_it_replaces(ann, bob):
    ann.learn("Kept.", id="a")
    backup = bob.backup()
    ann.learn("Dropped.", id="b")
    replaced = bob.restore(backup.path).replaced
    assert ([fact.id for fact in ann.list()], ann.notes()) == (["a"], [])
    ann.restore(replaced)
    assert [fact.id for fact in bob.list()] == ["a", "b"]


def test_a_replica_is_only_a_copy(ann, bob):
    ann.learn("Kept.", id="a")
    expected = digest(bob)
    (replica,) = bob.root.glob(".glia/*/store.db")
    support.sql(replica, "UPDATE facts SET confirmations = 9")
    assert "differs from the server" in str(bob.doctor(deep=True).findings)
    assert bob.doctor(repair=True).digest == expected
    bob.backup()
    shutil.rmtree(bob.root / ".glia")
    assert (digest(bob), bob.notes()) == (expected, [])


def test_working_facts_are_handed_off_only_on_their_own_machine(ann, bob):
    ann.learn("Next: the retry", layer="working", session="s")
    ann.end_session("s")
    bob.learn("Deploys are on Tuesdays.")  # which brings his copy up to date
    assert "Next: the retry" in ann.context().text
    assert "Next: the retry" not in bob.context().text
