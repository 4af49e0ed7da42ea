"""Long work shows its stages on a terminal, and nothing anywhere else."""

import io
import json
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stderr, redirect_stdout, suppress
from pathlib import Path

import pytest

from glia_workers.client.cli import cli
from tests import transcripts
from tests.support import repository, run
from tests.systems import needs_terminal

pytestmark = needs_terminal

OLD_STORE = Path(__file__).parents[2] / "release/format-1/store.db"


def watched(root, *words):
    """Run a command with a terminal as its stderr. Return its stdout, and what was shown."""
    ours, theirs = os.openpty()

    def read():
        shown = b""
        with suppress(OSError):  # how Linux says that the other end has closed
            while block := os.read(ours, 4096):
                shown += block
        os.close(ours)
        return shown.decode()

    with ThreadPoolExecutor() as pool:
        reading, results = pool.submit(read), io.StringIO()
        terminal = os.fdopen(theirs, "w")
        with terminal, redirect_stderr(terminal), redirect_stdout(results):
            cli(["-C", str(root), *map(str, words)], standalone_mode=False)
            assert sys.stderr is terminal
        return results.getvalue(), reading.result()


@pytest.fixture(autouse=True)
def terminal(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "100")


def test_a_scan_shows_its_stages_in_turn_and_erases_them(root):
    repository(root, {"a.py": "A = 1\n"})
    printed, shown = watched(root, "scan")
    assert shown.index("Indexing files") < shown.index("Reading commits")
    assert "1 added" in printed and "Indexing" not in printed
    assert "\x1b[?25h" in shown.rpartition("Reading commits")[2]  # the cursor is given back


def test_json_and_pipes_get_no_progress(root):
    repository(root, {"a.py": "A = 1\n"})
    printed, shown = watched(root, "scan", "--json")
    assert (json.loads(printed)["added"], shown) == (["a.py"], "")
    assert run(root, "scan", "--force").stderr == ""


def test_any_command_shows_a_migration(root):
    (root / ".glia").mkdir()
    shutil.copy(OLD_STORE, root / ".glia")
    assert "Upgrading the fact store" in watched(root, "learn", "A fact.")[1]
    assert watched(root, "learn", "Another.")[1] == ""


def test_an_import_shows_its_conversations(root, tmp_path):
    transcript = transcripts.claude_code(tmp_path, "one", root, transcripts.TALK)
    assert "Reading conversations" in watched(root, "import", transcript)[1]


def test_a_push_shows_its_rows(root, cluster, monkeypatch):
    run(root, "learn", "A fact.")
    monkeypatch.setenv("GLIA_DATABASE_URL", cluster.new_database())
    monkeypatch.setenv("GLIA_PROJECT", "shop")
    assert "Sending rows to the server" in watched(root, "team", "push")[1]
