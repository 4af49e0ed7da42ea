import random
from dataclasses import replace
from pathlib import Path

import pytest
import zstandard

from glia_workers import GliaError, Memory
from glia_workers.core.backup import archive
from glia_workers.core.backup.shelf import Shelf
from tests.support import delete_database, digest, glia, ids, report, run, sql, until


@pytest.fixture
def saved(memory):
    memory.learn("The walrus is in the backup.", id="walrus")
    path = Path(memory.backup().path)
    memory.learn("The narwhal came later.", id="narwhal")
    return path


def repacked(saved, tmp_path, statement, **header):
    """An archive with sound checksums around a store that was tampered with."""
    about = archive.unpack(saved, tmp_path / "inner.db")
    sql(tmp_path / "inner.db", statement)
    archive.write(tmp_path / "inner.db", replace(about, **header), tmp_path / "repacked")
    return (tmp_path / "repacked").read_bytes()


def test_workers_and_long_lived_readers_serve_the_restored_state(root, memory, saved, start):
    start("worker")
    until(lambda: memory.status().processes)
    assert ids(memory, "narwhal") == ["narwhal"]
    inode = (root / ".glia/store.db").stat().st_ino
    replaced = report(root, "restore", saved, "--yes")["replaced"]
    # This takes the revision and the glyph row that the narwhal had.
    memory.learn("The orca is newest.", id="orca", wait=False)
    until(lambda: not memory.jobs())
    assert sorted(ids(memory, "walrus narwhal orca")) == ["orca", "walrus"]
    assert ids(memory, "narwhal") == []
    assert (root / ".glia/store.db").stat().st_ino == inode
    assert digest(memory)
    memory.restore(replaced)
    assert [fact.id for fact in memory.list()] == ["walrus", "narwhal"]


def test_no_commit_can_fall_between_keeping_the_store_and_replacing_it(
    root, memory, saved, monkeypatch, short_lock_waits
):
    take, said = Shelf.take, []

    def take_then_learn(*arguments):
        kept = take(*arguments)
        if kept.reason == "before-restore":  # and not the backup that the learn takes as it exits
            said.append(report(root, "learn", "In between.", "--id", "between")["status"])
        return kept

    with monkeypatch.context() as patch:
        patch.setattr(Shelf, "take", take_then_learn)
        memory.restore(saved)
    assert said == ["queued"]
    memory.scan()
    assert [fact.id for fact in memory.list()] == ["walrus", "between"]


@pytest.mark.parametrize("harm", ["gone", "empty", "garbage", "one page"])
def test_restore_works_whatever_became_of_the_store(root, memory, saved, harm):
    memory.close()
    store = root / ".glia/store.db"
    data = store.read_bytes()
    delete_database(store)
    spoiled = {"empty": b"", "garbage": b"\x07" * 9000, "one page": data[:-4096] + b"\xff" * 4096}
    if harm != "gone":
        store.write_bytes(spoiled[harm])
    replaced = memory.restore(saved).replaced
    assert ids(memory, "walrus narwhal") == ["walrus"]
    assert digest(memory)
    if harm == "gone":
        assert replaced is None
    else:
        assert Path(replaced).read_bytes()[4096:] == spoiled[harm][4096:]


def test_a_bad_file_is_refused_by_name_and_changes_nothing(root, tmp_path, memory, saved):
    data, chance = saved.read_bytes(), random.Random(3)
    places = [
        *range(0, 260, 3),
        *range(len(data) - 48, len(data)),
        *chance.sample(range(len(data)), 40),
    ]
    bad = [data[:n] for n in (0, 4, 30, len(data) // 2, len(data) - 40, len(data) - 1)]
    bad += [data[:n] + bytes([data[n] ^ 1 << chance.randrange(8)]) + data[n + 1 :] for n in places]
    bad += [data + b"x", b"just text", zstandard.compress(b"some other archive")]
    bad += [repacked(saved, tmp_path, "UPDATE regions SET total = zeroblob(2048)")]
    bad += [repacked(saved, tmp_path, "PRAGMA application_id = 1")]
    before, backups = digest(memory), memory.backups()
    for content in bad:
        (tmp_path / "bad.zst").write_bytes(content)
        with pytest.raises(GliaError, match=r"bad\.zst"):
            memory.restore(tmp_path / "bad.zst")
    assert (digest(memory), memory.backups()) == (before, backups)
    assert list((root / ".glia").glob(".glia-scratch*")) == []
    (tmp_path / "bad.zst").write_bytes(data[:-1])
    with pytest.raises(GliaError, match="cut short"):
        Memory.open(root, backup=tmp_path / "bad.zst")


def test_a_backup_of_a_newer_format_is_refused(tmp_path, memory, saved):
    (tmp_path / "new.zst").write_bytes(
        repacked(saved, tmp_path, "PRAGMA user_version = 9", format=9)
    )
    with pytest.raises(GliaError, match=r"new\.zst was written in a newer format"):
        memory.restore(tmp_path / "new.zst")


def test_a_store_of_a_newer_format_is_refused_unharmed(root, memory, saved):
    memory.close()
    store = root / ".glia/store.db"
    sql(store, "PRAGMA user_version = 9")
    before = store.read_bytes()
    attempts = [memory.init, memory.list, memory.compact, lambda: memory.restore(saved)]
    for attempt in [*attempts, lambda: memory.learn("x"), lambda: memory.doctor(repair=True)]:
        with pytest.raises(GliaError, match="has format 9"):
            attempt()
    memory.close()
    assert store.read_bytes() == before


def test_restore_asks_first_and_keeps_scopes_apart(root, memory, saved):
    assert "--yes" in glia(root, "restore", saved, code=1, input="").stderr
    assert "leave out --global" in run(root, "restore", saved, "--global", "-y", code=1).stderr
    assert len(memory.list()) == 2
    glia(root, "restore", saved, input="y\n")
    assert len(memory.list()) == 1


def test_a_shelf_stops_naming_a_backup_that_is_damaged_meanwhile(memory, saved):
    memory.backup()
    shelf = Shelf(saved.parent, "project")
    newest = Path(shelf.latest(intact=True).path)
    newest.write_bytes(newest.read_bytes()[:-1])
    assert shelf.latest(intact=True).path != str(newest)
