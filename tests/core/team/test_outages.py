"""When the server is gone, silent, wound back or not what was meant."""

import pytest
from click.testing import CliRunner

from benchmarks.postgres import PASSWORD, sql
from glia_workers import GliaError
from glia_workers.client.cli import cli
from glia_workers.core.team import link
from tests.support import ids, run, sources, until, write


@pytest.mark.parametrize("when", ["before", "after"])
def test_a_connection_lost_during_commit_means_one_effect(ann, bob, line, when):
    ann.learn("Release", id="release", layer="procedural")
    line.at_commit.append(when)
    assert ann.outcome("release", worked=True).status == "queued"
    assert bob.show("release").successes == (when == "after")
    until(lambda: ann.scan() and not ann.jobs())
    assert (bob.show("release").successes, len(ann.history("release"))) == (1, 2)


def test_without_the_server_facts_wait_and_all_else_goes_on(ann, bob, line, start, monkeypatch):
    ann.learn("Walruses migrate.", id="known")
    line.cut("down")
    done = ann.learn("Walruses dive.", id="late")
    assert (done.status, "safe in the queue" in done.notes[0]) == ("queued", True)
    assert ann.import_facts([{"id": "later", "content": "Walruses sing."}]).queued == 1
    assert ann.import_facts([{"content": "Seals bark."}], scope="global").created == 1
    write(ann.root, {"a.txt": "walruses", "brain.ndjson": '{"id": "git", "content": "Merged."}\n'})
    assert ann.scan().added == ["a.txt"]
    found = ann.recall("walruses")
    assert sorted(hit.kind for hit in found.hits) == ["code", "fact"]
    assert "last saw, without the changes that wait in its queue (2)" in found.notes[0]
    assert not ann.doctor().ok
    with pytest.raises(GliaError, match="nothing was changed"):
        ann.undo("known")

    monkeypatch.setenv("GLIA_MAX_ATTEMPTS", "1")
    start("-C", ann.root, "up", "--workers", 1)
    write(ann.root, {"b.txt": "narwhal"})
    until(lambda: sources(ann, "narwhal"))
    assert [job.state != "failed" for job in ann.jobs() if job.kind == "learn"] == [True, True]
    line.cut("up")
    until(lambda: {fact.id for fact in bob.list()} == {"known", "late", "later", "git"})
    assert ann.recall("walruses").notes in ([], ["brain.ndjson is not merged yet; run `glia scan`"])


def test_a_silent_server_hangs_nothing(ann, line, monkeypatch):
    ann.learn("Walruses migrate.", id="known")
    monkeypatch.setattr(link.Link.run, "__defaults__", (None, 0.3))
    line.state = "silent"
    found = ann.recall("walruses")
    assert (found.hits[0].id, "no answer within" in found.notes[0]) == ("known", True)


def test_what_a_server_has_lost_is_kept_and_can_be_restored(ann, bob, database):
    ann.learn("First.", id="a")
    ann.learn("Second.", id="b")
    sql(
        database,
        "DELETE FROM glia_rows WHERE revision = 2; DELETE FROM glia_commits WHERE revision = 2;"
        " UPDATE glia_projects SET revision = 1",
    )
    bob.learn("Another second.", id="c")  # the same revision number again
    assert [fact.id for fact in ann.list()] == ["a", "c"]
    assert "the server lacks changes" in ann.notes()[0]
    ann.restore("latest")
    assert ([fact.id for fact in bob.list()], ann.notes()) == (["a", "b"], [])


def test_a_damaged_row_or_a_newer_format_is_named_and_harms_no_replica(ann, bob, database):
    ann.learn("Ten.", id="a")
    backup = ann.backup()
    sql(database, "UPDATE glia_rows SET value = replace(value, 'Ten', 'Two')")
    assert "is damaged" in bob.recall("two").notes[0]
    bob.restore(backup.path)
    assert ids(bob, "ten") == ["a"]
    sql(database, "UPDATE glia_format SET version = 99")
    assert "upgrade glia-workers" in bob.recall("ten").notes[0]
    with pytest.raises(GliaError, match=r"safe in the queue.*has format 99"):
        bob.learn("More.")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("", ""),
        ("s3cret", "s3cret9"),
        ("%2F", "/"),
        ("%2F", "@"),
        ("%2F", "%zz"),
        ("postgresql", "mysql"),
        (f":{PASSWORD}@", "@"),
    ],
)
def test_no_password_is_ever_shown(root, line, database, monkeypatch, old, new):
    url = database.replace(old, new) + f"&password={PASSWORD}&bad=1" * (new == "@")
    monkeypatch.setenv("GLIA_DATABASE_URL", url)
    said = ""
    for command in ("learn x", "recall x", "status", "config --json", "jobs", "doctor"):
        said += (
            CliRunner()
            .invoke(cli, ["-C", str(root), *command.split()], catch_exceptions=False)
            .output
        )
    assert "postgresql://" in said
    assert ("s3cret" in said, "walrus" in said) == (False, False)


def test_only_the_user_can_name_a_server(root, home, line, database, monkeypatch):
    monkeypatch.delenv("GLIA_DATABASE_URL")
    setting = f'database_url = "{database}"\n'
    write(root, {"glia.toml": setting, ".env": f"GLIA_DATABASE_URL={database}\n"})
    run(root, "learn", "Local.")
    assert sql(database, "SELECT to_regclass('glia_rows')") == [(None,)]
    write(home, {"config.toml": setting})
    run(root, "learn", "Shared.")
    assert sql(database, "SELECT name, revision FROM glia_projects") == [("shop", 1)]
