import os

import pytest

from glia_workers.tasks.facts.inbox import Inbox
from tests.support import run, write


def drop(project, files):
    write(project.inbox, files)
    for name in files:
        os.utime(project.inbox / name, (1, 1))


def test_a_scan_learns_what_was_dropped_and_keeps_and_shows_what_is_bad(root, project, memory):
    bad = '{"content": "fine"}\n{"oops": 1}'
    write(
        project.inbox,
        {"note.md": "A note.\n", "a.ndjson": '{"content": "A line."}', "bad.ndjson": bad},
    )
    write(project.inbox, {"upload.part": "half"})
    memory.scan()
    assert {(f.content, f.source) for f in memory.list()} == {
        ("A note.", "note.md"),
        ("A line.", None),
    }
    assert sorted(path.name for path in project.inbox.iterdir()) == ["bad.ndjson", "upload.part"]
    assert "bad.ndjson, line 2" in run(root, "status").stdout


def test_another_tools_json_is_imported_and_other_text_stays_one_fact(project, memory):
    texts = {"a.md": "# One\nA\n# Two\nB", "b.csv": "content,tags\nA,b"}
    drop(project, {"mem0.json": '{"results": [{"memory": "Likes tea"}]}', **texts})
    memory.scan()
    assert {fact.content for fact in memory.list()} == {"Likes tea", *texts.values()}


def test_a_crash_between_queueing_and_removing_learns_the_file_once(project, pipeline, memory):
    drop(project, {"note.txt": "Once."})

    def queue_then_crash(jobs):
        pipeline.submit(jobs)
        pipeline.queue.step(["learn"])
        raise SystemExit

    with pytest.raises(SystemExit):
        Inbox(project.inbox).collect(queue_then_crash)
    assert (project.inbox / "note.txt").exists()
    memory.scan()
    assert [(fact.content, fact.revision) for fact in memory.list()] == [("Once.", 1)]


def test_a_file_that_grows_while_it_is_queued_is_not_removed(project, pipeline):
    drop(project, {"note.txt": "Half"})
    Inbox(project.inbox).collect(lambda jobs: write(project.inbox, {"note.txt": "Half and whole"}))
    assert (project.inbox / "note.txt").read_text() == "Half and whole"


def test_files_are_learned_in_the_order_they_were_written(project, memory):
    for written, (name, text) in enumerate([("9.ndjson", "old"), ("10.ndjson", "new")], 1):
        write(project.inbox, {name: f'{{"id": "k", "content": "{text}"}}'})
        os.utime(project.inbox / name, (written, written))
    memory.scan()
    assert [fact.content for fact in memory.list()] == ["new"]


def test_a_file_that_is_open_or_read_only_is_learned_once_and_removed_in_the_end(project, memory):
    drop(project, {"open.txt": "Walruses migrate.", "fixed.txt": "Seals."})
    inbox = project.inbox
    (inbox / "fixed.txt").chmod(0o400)
    with (inbox / "open.txt").open():
        memory.scan()
    memory.scan()
    assert sorted((fact.content, fact.revision) for fact in memory.list()) == [
        ("Seals.", 1),
        ("Walruses migrate.", 1),
    ]
    assert list(inbox.iterdir()) == []
