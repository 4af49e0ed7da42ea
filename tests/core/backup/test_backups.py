import os
import shlex
import tempfile
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
import zstandard

from glia_workers import GliaError, Memory
from glia_workers.core.backup.archive import Backup
from glia_workers.core.backup.shelf import expendable
from glia_workers.core.store import schema
from glia_workers.tasks.pipeline import auto_backup
from tests.support import (
    delete_database,
    git,
    glia,
    ids,
    report,
    repository,
    run,
    sql,
    until,
    write,
)
from tests.systems import file_size_limit, is_private

WRITER = """
import itertools, sys
from glia_workers import Memory
memory = Memory.open(sys.argv[1])
for n in itertools.count():
    if memory.learn(f"Fact {n}", id=f"{sys.argv[2]}{n}").status == "created":
        print(f"{sys.argv[2]}{n}", flush=True)
"""

# A backup that waits for ever, once it has copied the store.
STUCK_BACKUP = """
import pathlib, sys, threading
from glia_workers import Memory
from glia_workers.core.backup import archive
def wait(*arguments, **options):
    pathlib.Path(sys.argv[2]).touch()
    threading.Event().wait()
archive.write = wait
Memory.open(sys.argv[1]).backup()
"""


def test_a_backup_taken_during_writes_has_every_fact_acknowledged_before_it(
    root, tmp_path, memory, start
):
    # A print may take several writes, so each writer has its own file and only whole lines count.
    logs = {name: tmp_path / f"{name}.acks" for name in "ab"}
    for name, log in logs.items():
        with log.open("w") as acks:
            start(name, script=WRITER, fresh=True, stdout=acks)

    def acknowledged():
        return [id for log in logs.values() for id in log.read_text().split("\n")[:-1]]

    for least in (20, 60, 100):
        before = until(lambda n=least: len(got := acknowledged()) > n and got)
        saved = memory.backup()
        with Memory.open(root, backup=saved.path) as copy:
            assert {fact.id for fact in copy.list()} >= set(before)
            assert len(copy.list()) == saved.facts
            assert copy.doctor(deep=True).ok
    write(tmp_path, {"elsewhere/a.txt": ""})
    with Memory.open(tmp_path / "elsewhere") as other:
        other.restore(saved.path)
        assert {fact.id for fact in other.list()} >= set(before)


def test_a_backup_is_private_plain_zstd_under_a_name_that_is_never_reused(tmp_path, memory):
    memory.learn("Kept.")
    paths = {Path(memory.backup(f"{tmp_path}/out/").path) for _ in range(3)}
    assert paths == set((tmp_path / "out").iterdir())
    assert len(paths) == 3
    path = paths.pop()
    assert is_private(path)
    with path.open("rb") as packed, (tmp_path / "plain.db").open("wb") as plain:
        zstandard.ZstdDecompressor().copy_stream(packed, plain)
    assert sql(tmp_path / "plain.db", "SELECT record ->> 'content' FROM facts") == [("Kept.",)]
    with pytest.raises(GliaError, match="never overwrites"):
        memory.backup(path)


def test_a_backup_is_read_with_the_live_store_gone_and_leaves_nothing_behind(
    root, tmp_path, memory, monkeypatch
):
    memory.learn("The walrus was here.", id="w")
    path = report(root, "backup")["path"]
    memory.close()
    delete_database(root / ".glia/store.db")
    assert report(root, "recall", "walrus", "--backup", "latest")["hits"][0]["id"] == "w"
    assert report(root, "list", "--backup", Path(path).name)[0]["id"] == "w"
    assert "1 fact " in run(root, "backup", "--list").stdout

    (tmp_path / "tmp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "tmp"))
    with Memory.open(root, backup=path) as copy:
        assert ids(copy, "walrus") == ["w"]
        with pytest.raises(GliaError, match="can only be read"):
            copy.learn("No.")
    assert list((tmp_path / "tmp").iterdir()) == []
    assert not (root / ".glia/store.db").exists()


def test_after_git_clean_every_command_names_the_backup_until_it_is_restored(root, memory):
    repository(root, {"a.py": "x = 1"})
    run(root, "learn", "First.")
    run(root, "learn", "Second.")
    git(root, "clean", "-xfdq")
    path = memory.backups()[0].path
    advice = f"glia restore {shlex.quote(path)}"
    assert advice in run(root, "recall", "first", code=1).stderr
    assert advice in run(root, "learn", "Learned afterwards.").stderr
    assert advice in run(root, "status").stderr
    assert not memory.doctor().ok

    replaced = report(root, "restore", "latest", "--yes")["replaced"]
    assert [fact.content for fact in memory.list()] == ["First.", "Second."]
    assert memory.notes() == []
    assert report(root, "list", "--backup", replaced)[0]["content"] == "Learned afterwards."

    memory.close()
    git(root, "clean", "-xfdq")
    assert report(root, "restore", "latest", "--yes")["backup"]["facts"] == 2


def test_a_second_clean_does_not_hide_the_first_loss_nor_a_damaged_backup_a_sound_one(root, memory):
    repository(root, {"a.py": "x = 1"})
    for text in ("First.", "Second.", "Third."):
        run(root, "learn", text)
        if text != "Second.":
            git(root, "clean", "-xfdq")
    cut, second, first = memory.backups()
    os.truncate(cut.path, cut.bytes - 100)
    assert "DAMAGED" in run(root, "backup", "--list").stdout
    notes = memory.notes()
    assert shlex.quote(second.path) in notes[0]
    assert shlex.quote(first.path) in notes[1]
    memory.restore("latest")
    assert memory.notes() == notes[1:]


def test_lost_global_facts_are_named_too(root, home, memory):
    run(root, "learn", "--global", "Everywhere.")
    delete_database(home / "store.db")
    assert "--global`" in run(root, "learn", "--global", "Afterwards.").stderr
    assert (
        report(root, "list", "--backup", "latest", "--scope", "global")[0]["content"]
        == "Everywhere."
    )
    memory.restore("latest", scope="global")
    assert ([fact.content for fact in memory.list()], memory.notes()) == (["Everywhere."], [])


def test_without_a_daemon_a_writer_backs_up_when_the_last_backup_is_old(root, memory, monkeypatch):
    monkeypatch.setattr(auto_backup, "SMALL_BYTES", 0)

    def learn(text, interval):
        monkeypatch.setenv("GLIA_BACKUP_SECONDS", interval)
        with Memory.open(root) as writer:
            writer.learn(text)
        return [backup.facts for backup in memory.backups()]

    assert learn("one", "300") == [1]
    assert learn("two", "300") == [1]
    assert learn("three", "0") == [3, 1]


def test_a_worker_backs_up_both_scopes(memory, start, monkeypatch):
    monkeypatch.setenv("GLIA_BACKUP_SECONDS", "0.2")
    start("worker")
    for scope in ("project", "global"):
        memory.learn("Queued.", scope=scope, wait=False)
        assert until(lambda s=scope: memory.backups(scope=s))[0].facts == 1


def test_a_backup_that_cannot_be_written_fails_no_learn_and_is_reported(root, home):
    write(home, {"backups": "a file where the folder should be"})
    done = glia(root, "learn", "Still learned.")
    assert (done.stdout.split()[0], "automatic backup failed" in done.stderr) == ("created", True)
    assert "run `glia backup`" in run(root, "doctor").stdout


def test_a_backup_removes_the_copy_that_a_killed_one_left_but_not_one_in_use(
    tmp_path, memory, start
):
    memory.learn("Kept.")
    folder = Path(memory.backup().path).parent

    def copies():
        return {path for path in folder.glob(".glia-scratch-*") if path.stat().st_size}

    other = start(tmp_path / "copied", script=STUCK_BACKUP)
    until((tmp_path / "copied").exists)
    in_use = copies()
    assert in_use
    memory.backup()
    assert copies() == in_use

    other.kill()
    other.wait()
    until(lambda: memory.backup() and not copies())  # Windows frees a lock a moment later


def test_a_backup_with_no_room_says_so_and_leaves_nothing(root, tmp_path, memory):
    no_room = file_size_limit(40_000)
    memory.learn("Kept.")
    said = glia(root, "backup", f"{tmp_path}/out/", code=1, preexec_fn=no_room).stderr
    assert f"cannot write to {tmp_path}/out; check its permissions, the disk and its free" in said
    assert list((tmp_path / "out").iterdir()) == []


def test_a_damaged_store_is_not_backed_up_over_the_good_backups(root, memory):
    memory.learn("Sound.")
    memory.close()
    with (root / ".glia/store.db").open("r+b") as file:
        file.seek(-8192, os.SEEK_END)
        file.write(b"\xff" * 8192)
    before = memory.backups()
    with pytest.raises(GliaError, match=r"store\.db is damaged"):
        memory.backup()
    assert memory.backups() == before


def test_a_migration_is_preceded_by_a_backup_and_old_backups_still_open(root, memory, monkeypatch):
    memory.learn("Old format.", id="old")
    memory.close()
    newer = (*schema.FACTS.migrations, "CREATE TABLE added (a)")
    monkeypatch.setattr(
        schema, "FACTS", replace(schema.FACTS, migrations=newer, oldest_readable=None)
    )
    with Memory.open(root) as upgraded:
        assert ids(upgraded, "format") == ["old"]
        guard = upgraded.backups()[0]
        assert (guard.reason, guard.format, guard.facts) == ("before-migration", 2, 1)
        upgraded.restore(guard.path)
        assert sql(root / ".glia/store.db", "PRAGMA user_version") == [(3,)]
    with Memory.open(root, backup=guard.path) as old:
        assert ids(old, "format") == ["old"]


def test_retention_thins_with_age_and_keeps_manual_backups_and_lost_stores():
    now = datetime(2030, 1, 1, 12, 59, tzinfo=UTC)

    def made(minutes, reason="automatic", epoch="live"):
        when = (now - timedelta(minutes=minutes)).isoformat()
        return Backup(f"{minutes} {reason}", when, reason, "project", 1, 1, epoch, 1)

    backups = [made(minutes) for minutes in range(0, 60 * 24 * 60, 10)]
    backups += [made(10**6, epoch="lost"), made(10**7, reason="manual")]
    gone = set(expendable(backups))
    kept = [backup for backup in backups if backup not in gone]
    assert kept[:6] == [made(minutes) for minutes in (0, 10, 20, 30, 40, 60)]
    assert len({backup.created_at[:10] for backup in kept[:-2]}) == 30
    assert kept[-2:] == backups[-2:]
    assert len(kept) < 62
