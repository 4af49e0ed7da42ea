"""A referee's answer about a repository, and how it is asked for and cached."""

import json
import os
import subprocess
import sys
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

_PROGRAMS = Path(__file__).with_name("referees")
_COMMANDS = {
    ".py": (sys.executable, _PROGRAMS / "ask_jedi.py"),
    ".ts": ("node", _PROGRAMS / "ask_typescript.cjs"),
    ".go": ("go", "run", _PROGRAMS / "ask_go.go"),
}


class Site(NamedTuple):
    """A line of a file, counted from 1."""

    path: str
    line: int


class Definition(NamedTuple):
    """A function, method or class. Overloads, and namesakes with one symbol, are one."""

    path: str
    symbol: str
    kind: str
    lines: list[int]  # of its name

    @property
    def key(self) -> str:
        """What `show` is asked for."""
        return f"{self.path}:{self.symbol}"

    @property
    def name(self) -> str:
        return self.symbol.rpartition(".")[2]


class Call(NamedTuple):
    """A called name, and what the referee made of it.

    `resolves` is "repository" if there are targets, and "unresolved" if the referee does not know.
    The others say why no definition is called: "outside", "variable" (which holds a function),
    "conversion" (to a Go type) and "not asked" (since nothing in the repository has that name).
    """

    site: Site
    name: str
    resolves: str
    targets: Sequence[str]  # keys of definitions; several if the receiver is a union


class Truth:
    """The definitions and calls of one repository, from the JSON that a referee prints."""

    def __init__(self, answer: dict) -> None:
        self.referee: str = answer["referee"]
        self.files = set(answer["files"])
        self.definitions: dict[str, Definition] = {}
        for each in answer["definitions"]:
            found = Definition(each["path"], each["symbol"], each["kind"], [])
            self.definitions.setdefault(found.key, found).lines.append(each["line"])
        self.calls_at: dict[Site, list[Call]] = defaultdict(list)
        self.calls_named: dict[str, list[Call]] = defaultdict(list)
        self.callers: dict[str, set[Site]] = defaultdict(set)
        for each in answer["calls"]:
            site = Site(each["path"], each["line"])
            call = Call(site, each["name"], each["resolves"], each.get("targets", ()))
            self.calls_at[site].append(call)
            self.calls_named[call.name].append(call)
            for key in call.targets:
                self.callers[key].add(site)

    def called(self) -> list[Definition]:
        """Return the definitions that have a caller."""
        return [self.definitions[key] for key in sorted(self.callers)]

    def possible_calls(self, definition: Definition, site: Site) -> list[Call]:
        """Return the calls on a line that have a definition's name or resolve to it."""
        calls = self.calls_at.get(site, ())
        return [c for c in calls if c.name == definition.name or definition.key in c.targets]


def load(folder: Path, cache: Path, npm: Path) -> Truth:
    """Return the answer cached under the folder's name, asking for it first if there is none."""
    file = cache / f"{folder.name}.json"
    if not file.exists():
        answer = _ask(folder, npm)
        cache.mkdir(parents=True, exist_ok=True)
        file.write_bytes(answer)
    return Truth(json.loads(file.read_bytes()))


def _ask(folder: Path, npm: Path) -> bytes:
    """Run the referee of the language that has the most files in the folder."""
    suffixes = [file.suffix for file in folder.rglob("*") if "node_modules" not in file.parts]
    language = max(_COMMANDS, key=suffixes.count)
    if language not in suffixes:
        raise SystemExit(f"{folder} has no Python, TypeScript or Go files")
    settings = {"NODE_PATH": str(npm / "node_modules"), "GOPROXY": "off", "GOTOOLCHAIN": "local"}
    command = [*_COMMANDS[language], folder]
    return subprocess.check_output(command, env=os.environ | settings)
