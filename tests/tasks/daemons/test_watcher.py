import errno
import shutil
import sys

import psutil
import pytest
from watchdog.events import EventsLostEvent

from benchmarks.costs_watcher import count_watches
from glia_workers import Memory
from glia_workers.tasks.daemons.file_events import EVERYTHING, Events
from glia_workers.tasks.jobs.file import selection_of
from tests.support import delete_database, git, repository, run, sources, until, write
from tests.systems import IS_WINE, deletes_open_files, needs_links, runs_scripts

NO_WATCHES = f"""
import sys
from watchdog.observers.api import BaseObserver
from glia_workers import Memory
def refuse(*_, **__):
    raise OSError({errno.ENOSPC}, "inotify watch limit reached")
BaseObserver.schedule = refuse
Memory.open(sys.argv[1]).watch()
"""
RECURSIVE = """
import sys
from glia_workers import Memory
from glia_workers.tasks.daemons import watches
watches.WATCHES_EACH_FOLDER = False
Memory.open(sys.argv[1]).watch()
"""


@pytest.fixture(autouse=True)
def polling_under_wine(home, monkeypatch):
    """Wine reports no event in a subfolder that is older than the watch, though Windows does."""
    if IS_WINE:
        monkeypatch.setenv("GLIA_POLL", "1")


@pytest.fixture
def watched(root, memory, start):
    repository(root, {"src/a.txt": "original", ".gitignore": "build/\n"})
    start("watch")
    start("worker")
    until(lambda: sources(memory, "original"))
    return memory


def shows(memory, query, expected):
    until(lambda: sorted(sources(memory, query)) == expected)


def test_every_way_of_saving_leaves_the_newest_text_once(root, watched):
    path = root / "src/a.txt"
    path.write_text("inplace")
    shows(watched, "inplace", ["src/a.txt"])
    path.with_name("a.txt.new").write_text("renamed")
    path.with_name("a.txt.new").replace(path)
    shows(watched, "renamed", ["src/a.txt"])
    path.unlink()
    path.write_text("recreated")
    shows(watched, "recreated", ["src/a.txt"])
    for n in range(30):
        path.write_text(f"burst {n}")
    everything = "original inplace renamed recreated burst"
    until(lambda: [hit.content for hit in watched.recall(everything).hits] == ["burst 29"])


def test_folders_are_followed_when_made_moved_and_moved_out(root, tmp_path, watched):
    write(root, {"new/deep/b.txt": "walrus", "build/c.txt": "walrus"})
    shows(watched, "walrus", ["new/deep/b.txt"])
    (root / "new/deep").rename(root / "src/moved")
    shows(watched, "walrus", ["src/moved/b.txt"])
    write(root, {"src/moved/b.txt": "narwhal", "new/later.txt": "narwhal"})
    shows(watched, "narwhal", ["new/later.txt", "src/moved/b.txt"])
    (root / "src/moved").rename(tmp_path / "gone")
    shows(watched, "narwhal", ["new/later.txt"])
    shutil.rmtree(root / "new")
    write(root, {"new/again.txt": "narwhal"})
    shows(watched, "narwhal", ["new/again.txt"])


def test_ignore_rules_and_branches_take_effect_as_they_change(root, watched):
    write(root, {"build/b.txt": "walrus", ".gitignore": ""})
    shows(watched, "walrus", ["build/b.txt"])
    write(root, {".git/info/exclude": "build/\n"})
    shows(watched, "walrus", [])
    git(root, "add", "-f", "build/b.txt")
    shows(watched, "walrus", ["build/b.txt"])
    git(root, "checkout", "-qb", "other")
    write(root, {"src/a.txt": "branched"})
    git(root, "commit", "-qam", "change")
    shows(watched, "branched", ["src/a.txt"])
    git(root, "checkout", "-q", "main")
    shows(watched, "branched", [])


@deletes_open_files
def test_the_inbox_is_learned_and_a_deleted_index_is_rebuilt(root, watched):
    write(root, {".glia/inbox/note.txt": "The walrus was dropped."})
    shows(watched, "walrus", ["note.txt"])
    assert list((root / ".glia/inbox").iterdir()) == []
    delete_database(root / ".glia/index.db")
    shows(watched, "original", ["src/a.txt"])


def test_changes_made_while_nothing_watched_are_picked_up_at_start(root, memory, start):
    write(root, {"a.txt": "apple", "b.txt": "melon"})
    memory.scan()
    (root / "b.txt").replace(root / "a.txt")  # the same size, and it keeps its mtime
    start("up", "--workers", 1)
    until(
        lambda: (
            [(h.source, h.content) for h in memory.recall("apple melon").hits]
            == [("a.txt", "melon")]
        )
    )


def test_with_no_watches_left_it_polls(root, memory, start, monkeypatch):
    monkeypatch.delenv("GLIA_POLL", raising=False)
    write(root, {"a.txt": "first"})
    start(script=NO_WATCHES)
    start("worker")
    shows(memory, "first", ["a.txt"])
    write(root, {"b.txt": "second"})
    shows(memory, "second", ["b.txt"])
    assert "polling instead" in (root / ".glia/glia.log").read_text()


def test_lost_events_make_everything_dirty(root, pipeline):
    events = Events(selection_of(pipeline.project))
    events.dispatch(EventsLostEvent(str(root / "src")))
    assert until(lambda: events.due(0)) == {EVERYTHING: True}


def test_a_typo_in_the_settings_pauses_indexing_and_nothing_else(root, watched):
    processes = {process.pid for process in watched.status().processes}
    write(root, {"glia.toml": "exclude = [", "src/b.txt": "walrus"})
    until(lambda: "indexing waits" in (root / ".glia/glia.log").read_text())
    assert run(root, "learn", "Still accepted.").stdout.startswith("created")
    assert "glia.toml" in watched.status().problems[0]
    (root / "glia.toml").unlink()
    shows(watched, "walrus", ["src/b.txt"])
    assert {process.pid for process in watched.status().processes} == processes


@pytest.fixture(params=["each folder", "recursive"])
def watcher(request, start):
    """Starts a watcher of Linux's kind, or of the kind for macOS and Windows, and a worker."""

    def begin():
        start("worker")
        return start(script=RECURSIVE) if request.param == "recursive" else start("watch")

    return begin


@needs_links
def test_opted_in_and_linked_folders_are_watched(root, tmp_path, home, memory, watcher):
    outside = tmp_path / "outside"
    repository(root, {".gitignore": "clones/\n", "a.txt": "original"})
    write(tmp_path, {"outside/b.txt": "walrus"})
    write(root, {"clones/deep/c.txt": "walrus"})
    (root / "linked").symlink_to(outside)
    watcher()
    shows(memory, "original", ["a.txt"])
    write(root, {".gliaignore": "!clones/\n"})
    shows(memory, "walrus", ["clones/deep/c.txt"])
    write(home, {"config.toml": f"follow_links = ['{outside}']"})
    shows(memory, "walrus", ["clones/deep/c.txt", "linked/b.txt"])
    write(root, {"clones/deep/c.txt": "narwhal", "linked/new/d.txt": "narwhal"})
    shows(memory, "narwhal", ["clones/deep/c.txt", "linked/new/d.txt"])
    shutil.rmtree(outside)
    shows(memory, "narwhal", ["clones/deep/c.txt"])
    write(outside, {"e.txt": "narwhal"})
    shows(memory, "narwhal", ["clones/deep/c.txt", "linked/e.txt"])
    (root / "linked").rename(root / "renamed")
    shows(memory, "narwhal", ["clones/deep/c.txt", "renamed/e.txt"])
    write(outside, {"e.txt": "beluga"})
    shows(memory, "beluga", ["renamed/e.txt"])


def test_no_save_is_lost_in_folders_that_were_empty_or_are_new(root, memory, watcher):
    repository(root, {".gitignore": "*.log\n", "a.txt": "original", "logs/old/a.log": ""})
    (root / "empty/inner").mkdir(parents=True)
    watcher()
    shows(memory, "original", ["a.txt"])
    paths = ["empty/inner/a.txt", "logs/old/a.txt", *(f"new/{'d/' * n}a.txt" for n in range(6))]
    for word in ("walrus", "narwhal"):
        write(root, dict.fromkeys(paths, word))
        shows(memory, word, sorted(paths))
    shutil.rmtree(root / "empty")
    write(root, {"empty": "beluga"})
    shows(memory, "beluga", ["empty"])


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a watch for each folder")
def test_ignored_folders_have_no_watches_and_wanted_ones_no_threads(root, memory, start):
    def packages(top):
        return {f"{top}/p{n}/index.js": "" for n in range(40)}

    repository(root, {".gitignore": "out/\n", "web/a.txt": "original"})
    write(root, packages("web/node_modules") | packages("web/out"))
    process = psutil.Process(start("watch").pid)
    start("worker")
    shows(memory, "original", ["web/a.txt"])
    threads = process.num_threads()
    assert count_watches(process.pid) == 2
    write(root, packages("api/node_modules") | packages("api/out") | packages("api/src"))
    write(root, {"api/b.txt": "walrus"})
    shows(memory, "walrus", ["api/b.txt"])
    until(lambda: count_watches(process.pid) == 44)
    assert process.num_threads() == threads
    write(root, {"api/.gitignore": "src/\n"})
    until(lambda: count_watches(process.pid) == 3)


@pytest.mark.parametrize(
    "layout", ["worktree", pytest.param("submodule", marks=runs_scripts), "subfolder"]
)
def test_gits_index_and_excludes_are_followed_wherever_they_are(root, tmp_path, start, layout):
    main = repository(tmp_path / "main", {"a.txt": "original"})
    project = folder = root
    if layout == "worktree":
        git(main, "worktree", "add", "-qb", "other", root)
    elif layout == "submodule":
        git(repository(root, {}), "submodule", "-q", "add", main, "library")
        folder = root / "library"
    else:
        project = folder = repository(root, {"app/a.txt": "original"}) / "app"
    exclude = folder / git(folder, "rev-parse", "--git-path", "info/exclude").strip()
    write(folder, {"notes/b.txt": "walrus"})
    found = [(folder / "notes/b.txt").relative_to(project).as_posix()]
    with Memory.open(project) as memory:
        memory.init()
        for command in ("watch", "worker"):
            start("-C", project, command)
        shows(memory, "walrus", found)
        exclude.write_text("notes/\n")
        shows(memory, "walrus", [])
        git(folder, "add", "-f", "notes/b.txt")
        shows(memory, "walrus", found)
        write(folder, {"notes/b.txt": "narwhal"})
        shows(memory, "narwhal", found)
        git(folder, "rm", "-qf", "--cached", "notes/b.txt")
        shows(memory, "narwhal", [])
