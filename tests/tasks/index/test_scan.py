import os
import shutil
from functools import cache
from tempfile import TemporaryDirectory

import pytest

from glia_workers import Memory
from glia_workers.core.extract import file_reader
from tests.support import delete_database, digest, modules, sources, sql, until, write
from tests.systems import IS_WINDOWS, not_on_windows

MANY_FILES = modules(260)  # more than one batch of jobs, and more than one segment of the index


@cache
def clean_digest():
    """Return the digest of those files after an undisturbed scan by one worker."""
    with TemporaryDirectory() as folder, Memory.open(folder) as memory:
        write(memory.root, MANY_FILES)
        memory.scan(workers=1)
        return digest(memory)


def test_a_scan_follows_additions_edits_deletions_and_new_ignore_rules(root, memory):
    write(root, dict.fromkeys(["a/x.py", "b/x.py", "c.py", "d.py"], "def same():\n    pass\n"))
    assert len(memory.scan().added) == 4
    assert len(set(sources(memory, "same"))) == 4
    (root / "c.py").unlink()
    write(root, {"a/x.py": "def other():\n    pass\n", ".gliaignore": "b/\n"})
    (root / "d.py").touch()
    done = memory.scan()
    assert (done.changed, done.removed, done.unchanged) == (["a/x.py"], ["b/x.py", "c.py"], 1)
    assert sources(memory, "same") == ["d.py"]
    recent = {(change.path, change.event) for change in memory.changes(limit=4)}
    assert recent == {
        ("a/x.py", "changed"),
        ("b/x.py", "removed"),
        ("c.py", "removed"),
        (".gliaignore", "added"),
    }


def test_an_unchanged_file_is_not_read_unless_forced(root, memory, monkeypatch):
    write(root, {"a.py": "x = 1"})
    until(
        lambda: memory.scan() and sql(root / ".glia/index.db", "SELECT signature FROM files")[0][0]
    )
    read, seen = file_reader.read, []
    monkeypatch.setattr(file_reader, "read", lambda s, path: seen.append(path) or read(s, path))
    memory.scan()
    assert seen == []
    memory.scan(force=True)
    assert seen == ["a.py"]


def test_a_scan_of_one_folder_leaves_the_rest(root, memory):
    write(root, {"a/1.txt": "word", "ab/2.txt": "word"})
    memory.scan()
    shutil.rmtree(root / "a")
    shutil.rmtree(root / "ab")
    assert memory.scan("a").removed == ["a/1.txt"]
    assert sources(memory, "word") == ["ab/2.txt"]


@not_on_windows("a known limit: there, a stat has no time of the last change")
def test_an_edit_that_keeps_size_and_mtime_is_noticed(root, memory):
    write(root, {"a.txt": "apple"})
    memory.scan()
    before = (root / "a.txt").stat()
    write(root, {"a.txt": "melon"})
    os.utime(root / "a.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert memory.scan().changed == ["a.txt"]


@pytest.mark.parametrize(("then", "expected"), [("undone", ["undone"]), (None, [])])
def test_a_file_that_changes_or_vanishes_while_it_is_indexed_is_read_again(
    root, memory, monkeypatch, then, expected
):
    write(root, {"a.txt": "first edit"})
    read = file_reader.read

    def read_then_change(selection, path):
        content = read(selection, path)
        monkeypatch.setattr(file_reader, "read", read)
        write(root, {path: then}) if then else (root / path).unlink()
        return content

    monkeypatch.setattr(file_reader, "read", read_then_change)
    memory.scan()
    assert [hit.content for hit in memory.recall("first undone").hits] == expected


def test_a_file_that_fails_keeps_its_previous_state_and_is_tried_at_the_next_scan(
    root, memory, monkeypatch
):
    monkeypatch.setenv("GLIA_MAX_ATTEMPTS", "2")
    write(root, {"bad.txt": "old", "good.txt": "old"})
    memory.scan()
    write(root, {"bad.txt": "new", "good.txt": "new"})
    read = file_reader.read

    def failing_disk(selection, path):
        if path == "bad.txt":
            raise OSError(5, "Input/output error")
        return read(selection, path)

    monkeypatch.setattr(file_reader, "read", failing_disk)
    (failed,) = memory.scan().failed
    assert "Input/output error" in failed.error
    assert (sources(memory, "old"), sources(memory, "new")) == (["bad.txt"], ["good.txt"])
    monkeypatch.setattr(file_reader, "read", read)
    assert (memory.scan().changed, memory.jobs()) == (["bad.txt"], [])


def test_one_worker_and_four_give_the_same_digest(root, memory):
    write(root, MANY_FILES)
    memory.scan(workers=4)
    before = digest(memory)
    assert before == clean_digest()
    memory.learn("The digest covers facts too.")
    assert digest(memory) != before


@pytest.mark.parametrize("lost", ["index.db", "queue.db", None])
def test_a_killed_scan_and_a_lost_state_file_end_like_a_clean_scan(root, memory, start, lost):
    write(root, MANY_FILES)
    memory.init()
    scan = start("scan", "--workers", 1)
    until(lambda: memory.status().jobs.running)
    scan.kill()
    scan.wait()
    if IS_WINDOWS:  # which deletes no file that is open
        memory.close()
    if lost:
        delete_database(root / ".glia" / lost)
    memory.scan()
    assert digest(memory) == clean_digest()
