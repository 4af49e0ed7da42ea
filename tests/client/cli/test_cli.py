import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from glia_workers.client.cli import cli
from tests.support import GLIA, glia, report, run, write
from tests.systems import needs_terminal

REFERENCE = (Path(__file__).parents[3] / "docs/reference.md").read_text()


def on_a_terminal(root, *arguments):
    ours, theirs = os.openpty()
    environment = {**os.environ, "TERM": "xterm", "COLUMNS": "100"}
    process = subprocess.Popen(
        [*GLIA, "-C", root, *arguments], stdout=theirs, stderr=theirs, env=environment
    )
    os.close(theirs)
    shown = b""
    try:
        while block := os.read(ours, 4096):
            shown += block
    except OSError:  # how Linux says that the other end has closed
        pass
    os.close(ours)
    assert process.wait() == 0
    return shown.decode()


def test_the_main_job_from_the_command_line(root):
    write(root, {"auth.py": "import os\n\ndef issue_token(session):\n    return session.key\n"})
    assert "1 added" in glia(root, "scan").stdout
    assert (
        glia(root, "learn", "-", "--id", "k", "--tags", "a,b", input="Tokens expire.\n").stdout
        == "created k\n"
    )
    hits = {hit["kind"]: hit for hit in report(root, "recall", "session token")["hits"]}
    contract = {"id", "kind", "content", "score", "source", "lines", "tags", "stale", "conflicts"}
    assert hits["code"].keys() >= contract
    assert (hits["code"]["source"], hits["code"]["lines"]) == ("auth.py", [3, 4])
    assert (hits["fact"]["content"], hits["fact"]["tags"]) == ("Tokens expire.", ["a", "b"])
    assert "auth.py:3-4  issue_token" in glia(root, "recall", "session", "token").stdout


@pytest.mark.parametrize(
    ("command", "in_text", "key"),
    [
        ("init", "is ready", "project"),
        ("scan", "1 unchanged", "skipped"),
        ("status", "1 fact; 1 chunk of 1 file", "jobs"),
        ("stats", "index on disk", "bytes"),
        ("changes", "a.txt", 0),
        ("list", "A fact.", 0),
        ("config", "max_file_bytes", "settings"),
        ("doctor --deep", "digest", "digest"),
        ("down", "not running", "stopped"),
    ],
)
def test_a_report_comes_as_text_or_as_json(root, memory, command, in_text, key):
    write(root, {"a.txt": "text"})
    memory.scan()
    memory.learn("A fact.")
    assert in_text in run(root, *command.split()).stdout
    assert json.loads(run(root, *command.split(), "--json").stdout)[key] is not None


def test_a_listing_can_be_imported_elsewhere(root, tmp_path, memory):
    memory.learn("A fact.", id="k", tags=["t"], author="ann", at="2024-03-31", layer="episodic")
    (tmp_path / "other").mkdir()
    listing = run(root, "list", "--json").stdout
    assert run(tmp_path / "other", "import", "-", input=listing).stdout == "1 created\n"
    digests = [
        json.loads(run(r, "doctor", "--deep", "--json").stdout)["digest"]
        for r in (root, tmp_path / "other")
    ]
    assert digests[0] == digests[1]


def test_recall_with_no_memory_says_what_to_run_and_creates_nothing(root):
    assert "glia scan" in run(root, "recall", "anything", code=1).stderr
    assert list(root.iterdir()) == []


def test_tags_add_up_and_can_be_changed_alone(root, memory):
    run(root, "learn", "A fact.", "--id", "k", "--tags", "a,b", "--tag", "c")
    run(root, "learn", "The fact.", "--id", "k")
    assert memory.show("k").tags == ["a", "b", "c"]
    assert run(root, "relabel", "k", "--tags", "").stdout == "relabelled k\n"
    assert memory.show("k").tags == []


def test_a_path_filter_counts_from_the_current_folder_or_else_the_root(root, memory, monkeypatch):
    write(root, {"src/a.txt": "walrus", "lib/b.txt": "walrus"})
    memory.scan()
    monkeypatch.chdir(root / "src")
    for path, found in {"a.txt": "src/a.txt", "lib": "lib/b.txt", "../lib": "lib/b.txt"}.items():
        hits = json.loads(run(None, "recall", "walrus", "--path", path, "--json").stdout)["hits"]
        assert [hit["source"] for hit in hits] == [found]
    named = run(root / "lib", "recall", "walrus", "--path", "b.txt", "--json")
    assert [hit["source"] for hit in json.loads(named.stdout)["hits"]] == ["lib/b.txt"]


def test_a_restore_that_changes_nothing_says_so(root, memory):
    memory.learn("A fact.")
    memory.backup()
    assert "nothing changed" in run(root, "restore", "latest", "--yes").stderr


def test_no_hits_is_success(root, memory):
    memory.learn("A fact.")
    assert json.loads(run(root, "recall", "zeppelin", "--json").stdout)["hits"] == []


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["learn", " "], 1, "needs some text"),
        (["learn", "x", "--at", "someday"], 1, "not a date"),
        (["learn", "x", "--layer", "working"], 1, "session"),
        (["learn", "caf\udce9"], 1, "not valid Unicode"),
        (["import", "missing.ndjson"], 1, "cannot read missing.ndjson"),
        (["scan", "/"], 1, "outside the project"),
        (["recall", "x", "-k", "0"], 2, "--limit"),
        (["remember"], 2, "Try `glia learn`"),
        (["learn", "two", "words"], 2, "in quotes"),
        (["relabel", "k"], 2, "--tags or --layer"),
    ],
)
def test_a_mistake_gets_its_cause_on_stderr(root, arguments, code, message):
    result = run(root, *arguments, code=code)
    assert (message in result.stderr, result.stdout) == (True, "")


@needs_terminal
def test_stored_text_cannot_control_the_terminal(root, memory):
    write(root, {"a\x1b[2J.py": "def walrus():\n    return '[bold]\x1b]0;owned\x07'\n"})
    memory.learn("walrus [red]x[/] \x1b]0;owned\x07", tags=["\x1b[2J"])
    assert "Indexing" in on_a_terminal(root, "scan")
    for command in (["recall", "walrus"], ["list"], ["changes"]):
        shown = on_a_terminal(root, *command)
        assert "\\x1b[2J" in shown
        assert not re.search("\x1b]|\x1b\\[2J|\x07", shown)
    coloured = on_a_terminal(root, "recall", "walrus")
    assert "[red]x[/]" in coloured
    assert "\x1b[1;36m" in coloured


def test_a_hit_has_a_score_only_if_it_was_ranked(root):
    write(root, {"fares.py": "def fare():\n    return 3\n"})
    run(root, "scan")
    assert re.match(r"fares.py:1-2  fare  \(\d\.\d\d\)\n", run(root, "recall", "fare").stdout)
    assert run(root, "show", "fare").stdout.startswith("fares.py:1-2  fare\n     1 def fare():\n")


def first_cells(heading):
    """Return the code spans in the first column of the table under a heading of the reference."""
    section = REFERENCE.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    cells = re.findall(r"^\| (.*?) \|", section, re.M)
    return re.findall(r"`(.*?)`", " ".join(cells))


def documented_flags(name):
    """Return the flags in a command's own usage, with the filters if it refers to them."""
    usages = [usage for usage in first_cells("Commands") if usage.split()[0] == name]
    assert usages, f"the reference has no row for {name}"
    if any("FILTERS" in usage for usage in usages):
        usages += first_cells("Filters")
    return set(re.findall(r"(?<![\w-])--?\w[\w-]*", " ".join(usages)))


@pytest.mark.parametrize("name", cli.list_commands(None))
def test_every_command_has_an_example_and_every_flag_is_in_the_reference(root, name):
    assert "Example:" in run(root, name, "--help").stdout
    command = cli.get_command(None, name)
    assert command.name == name
    spellings = [word for given in command.params for word in (*given.opts, *given.secondary_opts)]
    assert {word for word in spellings if word.startswith("-")} - documented_flags(name) == set()
