"""The peer, codegraph, run with its telemetry and downloads off and a home of its own.

Its commands name the functions that call, without the lines of the calls, so callers are read
through its library, which has them.
"""

import json
import os
import subprocess
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from benchmarks.navigation.scores import Claims
from benchmarks.navigation.truth import Definition, Site, Truth

_OFFLINE = {
    "DO_NOT_TRACK": "1",
    "CODEGRAPH_TELEMETRY": "0",
    "CODEGRAPH_NO_UPDATE_CHECK": "1",
    "CODEGRAPH_NO_DOWNLOAD": "1",
    "CODEGRAPH_NO_DAEMON": "1",
}


class Codegraph:
    """codegraph on one copy of a repository, into which it writes its index."""

    def __init__(self, npm: Path, root: Path, home: Path) -> None:
        modules = npm / "node_modules"
        bundle = next(modules.glob("@colbymchenry/codegraph-*"), None)  # it has its own Node
        if bundle is None:
            raise SystemExit(f"no codegraph in {npm}: run `npm install @colbymchenry/codegraph`")
        self._bundle = bundle
        self._root = root
        self._environment = _OFFLINE | {
            "PATH": os.environ["PATH"],
            "HOME": str(home),
            "NODE_PATH": str(modules),
        }
        self._symbols: dict[str, str] = {}  # its name for each of our keys

    def index(self) -> None:
        self._run("bin/codegraph", "init")

    def claims(self, truth: Truth, asked: Sequence[Definition]) -> Claims:
        """Return its callers of each definition that it has at the same place with that name."""
        questions = [
            {"key": d.key, "path": d.path, "name": d.name, "lines": d.lines} for d in asked
        ]
        program = Path(__file__).with_name("ask_codegraph.cjs")
        answers = json.loads(self._run("node", program, stdin=json.dumps(questions)))
        self._symbols = {key: answer["symbol"] for key, answer in answers.items()}
        return {
            key: _lines_of_names(truth, truth.definitions[key], answer["calls"])
            for key, answer in answers.items()
        }

    def text(self, definition: Definition) -> str:
        """Return what it shows an agent for a definition that `claims` found."""
        symbol = self._symbols[definition.key]
        return self._run("bin/codegraph", "node", symbol, "--file", definition.path)

    def _run(self, program: str, *arguments: str | Path, stdin: str = "") -> str:
        command = [self._bundle / program, *arguments]
        return subprocess.check_output(
            command, input=stdin, cwd=self._root, env=self._environment, text=True
        )


def _lines_of_names(truth: Truth, definition: Definition, calls: Sequence[dict]) -> set[Site]:
    """Move each call from the line where its expression starts to that of the called name.

    They differ in a chain over several lines. A call takes the first free mention of the name from
    its line to the end of the function that it is in, and stays where it is if there is none.
    """
    taken: Counter[Site] = Counter()
    for call in sorted(calls, key=lambda call: call["line"]):
        sites = (Site(call["path"], line) for line in range(call["line"], call["last"] + 1))
        free = (s for s in sites if taken[s] < len(truth.possible_calls(definition, s)))
        taken[next(free, Site(call["path"], call["line"]))] += 1
    return set(taken)
