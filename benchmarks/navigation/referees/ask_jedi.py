"""python ask_jedi.py FOLDER

Prints the definitions in a Python repository, and what jedi resolves each call to.
"""

import ast
import json
import sys
import tokenize
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import jedi

_SKIPPED_FOLDERS = {"node_modules", "venv", "site-packages"}
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_PROPERTY_DECORATORS = {"property", "cached_property", "setter", "deleter"}


def sources(root: Path) -> Iterator[tuple[str, str, ast.Module]]:
    """Yield the path, text and syntax tree of each file that this Python can parse."""
    for file in sorted(root.rglob("*.py")):
        path = file.relative_to(root)
        if any(part.startswith(".") or part in _SKIPPED_FOLDERS for part in path.parts):
            continue
        try:
            with tokenize.open(file) as opened:
                text = opened.read()
            yield path.as_posix(), text, ast.parse(text)
        except (SyntaxError, UnicodeDecodeError) as error:
            print(f"left out {path}: {error}", file=sys.stderr)


def last_name(node: ast.expr) -> str | None:
    """Return `c` for `c` and for `a.b.c`, and None for any other expression."""
    if isinstance(node, ast.Name):
        return node.id
    return node.attr if isinstance(node, ast.Attribute) else None


def definitions(path: str, node: ast.AST, prefix: str = "", in_class: bool = False) -> list[dict]:
    """Return the functions, methods and classes under a node."""
    found = []
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, _DEFINITIONS):
            found += definitions(path, child, prefix, in_class)
            continue
        symbol, is_class = prefix + child.name, isinstance(child, ast.ClassDef)
        kind = "class" if is_class else "method" if in_class else "function"
        # In `a.b()`, a property is read and its value is called.
        if _PROPERTY_DECORATORS.isdisjoint(map(last_name, child.decorator_list)):
            found.append({"path": path, "symbol": symbol, "line": child.lineno, "kind": kind})
        found += definitions(path, child, f"{symbol}.", is_class)
    return found


class Referee:
    """Resolves the calls of one repository."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.files = list(sources(root))
        self.definitions = [d for path, _, tree in self.files for d in definitions(path, tree)]
        self.by_line = {(root / d["path"], d["line"]): d for d in self.definitions}
        self.names = {d["symbol"].rpartition(".")[2] for d in self.definitions}
        for _, _, tree in self.files:
            self.names |= {n.asname for n in ast.walk(tree) if isinstance(n, ast.alias)} - {None}
        # The repository comes first, in case a release of it is installed.
        search_path = [str(root / "src"), str(root), *sys.path[1:]]
        self.project = jedi.Project(root, sys_path=search_path)

    def calls(self, path: str, text: str, tree: ast.Module) -> Iterator[dict]:
        """Yield each call of a name in a file, with what it resolves to."""
        lines = text.split("\n")
        new_script = partial(jedi.Script, text, path=self.root / path, project=self.project)
        script = new_script()
        for node in ast.walk(tree):
            # Whether a bare decorator is a call is a matter of taste, so it counts neither way.
            for decorator in getattr(node, "decorator_list", ()):
                if name := last_name(decorator):
                    line = decorator.end_lineno
                    yield {"path": path, "line": line, "name": name, "resolves": "unresolved"}
            if not isinstance(node, ast.Call):
                continue
            called = node.func
            if isinstance(called, ast.Subscript):  # `Box[int]()`, but also `handlers[key]()`
                called = called.value
            if not (name := last_name(called)):
                continue
            site = {"path": path, "line": called.end_lineno, "name": name}
            if name not in self.names:
                yield {**site, "resolves": "not asked"}
                continue
            before = lines[called.end_lineno - 1].encode()[: called.end_col_offset].decode()
            position = (called.end_lineno, len(before) - 1)
            answer = self._resolve(script, *position)
            # A Script remembers where it gave up on earlier questions. A new one often succeeds,
            # but is too slow to use for every question.
            if answer["resolves"] == "unresolved":
                script = new_script()
                answer = self._resolve(script, *position)
            yield site | answer

    def _resolve(self, script: jedi.Script, line: int, column: int) -> dict:
        try:
            answers = script.goto(line, column, follow_imports=True)
            # An import that cannot be followed is answered with itself, as a module.
            places = [(a.module_path, a.line, a.name) for a in answers if a.type != "module"]
        except Exception as error:  # noqa: BLE001 (jedi fails in many ways on unusual code)
            print(f"jedi failed at {script.path}:{line}: {error!r}", file=sys.stderr)
            places = []
        targets = {
            f"{found['path']}:{found['symbol']}"
            for file, at, name in places
            if (found := self.by_line.get((file, at)))
            and found["symbol"].rpartition(".")[2] == name  # not a parameter on the same line
        }
        if targets:
            return {"resolves": "repository", "targets": sorted(targets)}
        if any(file and file.is_relative_to(self.root) for file, _, _ in places):
            return {"resolves": "variable"}
        return {"resolves": "outside" if places else "unresolved"}


def main() -> None:
    referee = Referee(Path(sys.argv[1]).resolve())
    answer = {
        "referee": f"jedi {jedi.__version__}",
        "files": [path for path, _, _ in referee.files],
        "definitions": referee.definitions,
        "calls": [call for file in referee.files for call in referee.calls(*file)],
    }
    json.dump(answer, sys.stdout)


if __name__ == "__main__":
    main()
