from contextlib import closing

import pytest

from glia_workers.client.mcp.workspace import Workspace
from glia_workers.core.stores import Stores
from glia_workers.tasks.index import quick_look
from glia_workers.tasks.process import presence
from tests.support import repository, until, write

FILES = {"a.py": "x = 1\n", ".gitignore": "*.log\n", ".gliaignore": "notes/\n"}


def scan_until_settled(memory, stores):
    """A scan does not trust the stat of a file that was written a moment before."""
    until(lambda: memory.scan(workers=1) and quick_look.finds_no_change(stores), seconds=10)


@pytest.mark.parametrize("make", [repository, write])
def test_a_changed_new_or_deleted_file_is_seen_and_an_ignored_one_is_not(
    root, project, memory, make
):
    make(root, FILES)
    with closing(Stores(project)) as stores:
        for change in (
            lambda: None,  # there is no index yet
            lambda: write(root, {"a.py": "x = 2\n"}),
            lambda: write(root, {"src/b.py": "y = 1\n"}),
            (root / "a.py").unlink,
            lambda: write(root, {"brain.ndjson": '{"id": "a", "content": "Shared."}\n'}),
        ):
            change()
            assert not quick_look.finds_no_change(stores)
            scan_until_settled(memory, stores)
        write(root, {"run.log": "", "notes/c.md": "Text."})
        assert quick_look.finds_no_change(stores)


def test_a_server_with_a_current_index_answers_without_a_watcher(
    root, project, memory, monkeypatch
):
    monkeypatch.setattr("glia_workers.client.mcp.workspace._HEAD_START_SECONDS", 100)
    repository(root, FILES)
    with closing(Stores(project)) as stores:
        scan_until_settled(memory, stores)
    with closing(Workspace(project, named=True)) as workspace:
        assert (workspace.index_notes(), presence.running(project)) == ([], [])
