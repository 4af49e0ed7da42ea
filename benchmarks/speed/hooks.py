"""Hooks as whole processes, and an agent's server from its start to its first answer."""

import json
import shlex
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.speed import corpus
from benchmarks.speed.timing import call, compare, p50, p95, row, seconds
from glia_workers import Memory
from glia_workers.client.setup import commands

_FACTS, _ANCHORED = 10_000, 40
_RUNS, _COLD_RUNS, _STARTS = 30, 3, 7
_IMPORTS = "import mcp.server, numpy, apsw"


def run(cache: Path) -> None:
    root = corpus.indexed(cache)
    measure(root, corpus.queries(root, _RUNS)[0])


def measure(root: Path, prompts: list[str]) -> None:
    """Time everything in an indexed repository. Each prompt is asked once."""
    files = _with_facts(root, prompts)
    _first_recall(root, prompts)
    for name, events in _events(root, prompts[:_COLD_RUNS], files, "cold").items():
        _compare(f"{name}, with nothing running", events, [p50])
    with _server(root) as server, Memory.open(root) as memory:
        _recall(server, prompts[0])
        while memory.behind() != 0:  # the watcher and the workers are starting
            time.sleep(0.2)
        time.sleep(3)
        for name, events in _events(root, prompts, files, "warm").items():
            _compare(name, events, [p50, p95])


def _with_facts(root: Path, prompts: list[str]) -> list[Path]:
    """Add made-up facts, some pinned, some on the prompts' subjects and some anchored to files.

    Return those files.
    """
    files = [path for path in sorted(root.rglob("*.py")) if path.stat().st_size > 1000]
    files = files[:: max(len(files) // _ANCHORED, 1)][:_ANCHORED]
    with Memory.open(root) as memory:
        memory.import_facts(corpus.facts(_FACTS))
        for number, path in enumerate(files):
            about = path.relative_to(root).as_posix()
            text = f"Note {number}: {prompts[number % len(prompts)]}"
            memory.learn(text, id=f"note-{number}", about=about, pinned=number % 10 == 9)
    return files


def _events(root: Path, prompts: list[str], files: list[Path], tag: str) -> dict[str, list[dict]]:
    """Return Claude Code's events by the hook's name. Each opens a conversation of its own."""

    def event(name: str, number: int, **more: object) -> dict:
        session = f"{tag}-{name}-{more.get('tool_name')}-{number}-{time.time()}"
        return {"hook_event_name": name, "session_id": session, "cwd": str(root), **more}

    def tool(name: str, number: int) -> dict:
        text = (path := files[number % len(files)]).read_text(errors="replace")
        given = {"file_path": str(path)}
        if name == "Edit":
            given |= {"old_string": "pass", "new_string": text.rstrip().rpartition("\n")[2]}
        return event("PostToolUse", number, tool_name=name, tool_input=given, tool_response=text)

    numbers = range(len(prompts))
    return {
        "The start hook": [event("SessionStart", n, source="startup") for n in numbers],
        "The prompt hook": [event("UserPromptSubmit", n, prompt=prompts[n]) for n in numbers],
        "The hook after a read": [tool("Read", n) for n in numbers],
        "The hook after an edit": [tool("Edit", n) for n in numbers],
        "The hook at a turn's end": [event("Stop", n) for n in numbers],
    }


def _compare(name: str, events: list[dict], measures: list) -> None:
    """Time the installed command and the baseline by turns, each through a shell as clients do."""
    hook = shlex.join(commands.hook("claude-code", ()))
    baseline = shlex.join([sys.executable, "-c", "import json"])
    ours, theirs, spoken = [], [], 0
    for event in events:
        for line, times in ((baseline, theirs), (hook, ours)):
            given, started = json.dumps(event).encode(), time.perf_counter()
            said = subprocess.check_output(line, shell=True, input=given)
            times.append(time.perf_counter() - started)
        spoken += said.strip() != b"{}"
    for measure in measures:
        compare(f"{name}, {measure.__name__}", measure(ours), "`import json`", measure(theirs))
    row("It gave facts", f"{spoken} of {len(events)} times")


def _first_recall(root: Path, queries: list[str]) -> None:
    ours, theirs = [], []
    for query in queries[:_STARTS]:
        theirs.append(seconds(call, sys.executable, "-c", _IMPORTS))
        started = time.perf_counter()
        with _server(root) as server:
            _recall(server, query)
            ours.append(time.perf_counter() - started)
    compare("The MCP server's start to its first recall", p50(ours), "three imports", p50(theirs))


@contextmanager
def _server(root: Path) -> Iterator[subprocess.Popen]:
    """Start the server as `setup` tells clients to, and go through a client's handshake."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(commands.glia("mcp"), cwd=root, **pipes) as server:
        client = {"name": "benchmark", "version": "1"}
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
        _send(server, id=1, method="initialize", params=hello)
        _send(server, method="notifications/initialized")
        _send(server, id=2, method="tools/list")
        yield server


def _recall(server: subprocess.Popen, query: str) -> None:
    params = {"name": "glia_recall", "arguments": {"query": query}}
    found = _send(server, id=3, method="tools/call", params=params)["structuredContent"]
    if not found["hits"] or "catching up" in str(found.get("notes")):
        raise RuntimeError(f"the server's answer is not whole: {found}")


def _send(server: subprocess.Popen, **message: object) -> dict:
    """Send a message, and return the result if it is a request."""
    server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
    server.stdin.flush()
    return json.loads(server.stdout.readline())["result"] if "id" in message else {}
