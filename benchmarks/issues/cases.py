"""More tasks, of other projects: SWEContextBench's cases, each asked of an earlier release.

A release has no history, and may be a year older than the issue. A case is dropped unless the
release has all the code that its fix changed.
"""

import ast
import json
import re
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.issues.tasks import Task
from benchmarks.speed.timing import call
from glia_workers import Memory

# For each project: a version, the month after its release, and a Python that it has a wheel for.
_RELEASES = {
    "django": (
        ("1.8", "2015-05", "3.7"),
        ("1.11", "2017-05", "3.7"),
        ("2.1", "2018-09", "3.7"),
        ("2.2", "2019-05", "3.7"),
        ("3.0", "2020-01", "3.7"),
        ("3.2", "2021-05", "3.7"),
        ("4.1", "2022-09", "3.9"),
    ),
    "matplotlib": (("3.3.0", "2020-08", "3.7"), ("3.6.0", "2022-10", "3.9")),
    "scikit-learn": (("0.19.1", "2017-11", "3.6"), ("1.1.0", "2022-06", "3.9")),
    "seaborn": (("0.11.2", "2021-09", "3.9"),),
    "requests": (("2.4.0", "2014-09", "3.9"), ("2.22.0", "2019-06", "3.9")),
}
_MOST_FILES = 4  # as in the main set
_CHANGED_FILE = re.compile(r"^diff --git a/(?:lib/|src/)?(\S+) .*\n", re.MULTILINE)
_HUNK = re.compile(r"^@@ .*\n", re.MULTILINE)


def load(folder: Path, cache: Path) -> list[Task]:
    """Return a task for each usable case in a folder. Its release is indexed in `cache`."""
    tasks = []
    for project, releases in _RELEASES.items():
        for file in sorted(folder.glob(f"*__{project}-*.json")):
            case = json.loads(file.read_text("utf-8"))
            if not (earlier := [each for each in releases if each[1] <= case["created_at"]]):
                continue
            version, _, python = earlier[-1]
            root = _indexed(project, version, python, cache)
            places = list(_changed(case["patch"], root))
            files = frozenset(path for path, _ in places)
            if 0 < len(files) <= _MOST_FILES and all(symbol is not None for _, symbol in places):
                functions = frozenset(f"{path}:{symbol}" for path, symbol in places if symbol)
                issue = case["problem_statement"]
                tasks.append(Task(file.stem, project, root.name, issue, files, functions))
    return tasks


def _indexed(project: str, version: str, python: str, cache: Path) -> Path:
    root = cache / f"{project}-{version}"
    if not root.exists():
        scratch = cache / f"unpacking-{root.name}"
        options = ["--no-deps", "--only-binary", ":all:", "--python-version", python]
        options += ["--platform", "manylinux2014_x86_64", "--dest", str(scratch)]
        call(sys.executable, "-m", "pip", "download", *options, f"{project}=={version}")
        with zipfile.ZipFile(file := next(scratch.glob("*.whl"))) as wheel:
            wheel.extractall(scratch, [name for name in wheel.namelist() if name.endswith(".py")])
        file.unlink()
        with Memory.open(scratch) as memory:
            memory.scan()
        scratch.rename(root)
    return root


def _changed(patch: str, root: Path) -> Iterator[tuple[str, str | None]]:
    """Yield the file and the definition of each hunk: "" if it has none, and None if not found."""
    _, *pieces = _CHANGED_FILE.split(patch)
    for path, diff in zip(pieces[::2], pieces[1::2], strict=True):
        is_source = path.endswith(".py") and not re.search(r"(^|/)(tests?|docs?|examples)/", path)
        if is_source and not (root / path).exists():
            yield path, None
        elif is_source:
            text = (root / path).read_text("utf-8")
            for hunk in _HUNK.split(diff)[1:]:
                line = _line_of(hunk, text.split("\n"))
                yield path, None if line is None else _definition_at(ast.parse(text), line)


def _line_of(hunk: str, lines: list[str]) -> int | None:
    """Return the line at which a hunk's first change falls, if half of its old lines are found."""
    rows = hunk.rstrip("\n").split("\n")
    first = next(number for number, row in enumerate(rows) if row.startswith(("+", "-")))
    old = [row[1:].replace('"', "'") for row in rows if not row.startswith("+")]
    lines = [line.replace('"', "'") for line in lines]  # Django changed its style of quotes

    def matching(start: int) -> int:
        return sum(
            bool(a) and a == b for a, b in zip(old, lines[start : start + len(old)], strict=False)
        )

    start = max(range(len(lines)), key=matching)
    if 2 * matching(start) < sum(map(bool, old)):
        return None
    return start + first + rows[first].startswith("-")  # an addition goes with the line above


def _definition_at(node: ast.AST, line: int) -> str:
    for child in ast.iter_child_nodes(node):
        is_definition = isinstance(child, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef)
        if is_definition and child.lineno <= line <= child.end_lineno:
            inner = _definition_at(child, line) if isinstance(child, ast.ClassDef) else ""
            return f"{child.name}.{inner}" if inner else child.name
    return ""
