"""Whether `review` finds the lines of an AGENTS.md that history made untrue, and only those.

For each repository, the file names every source file, function and class of an old commit, and
every name that the code then imported from others. The labels come from plain searches of the two
commits, which share no code with the product.
"""

import argparse
import os
import re
import subprocess
import tempfile
import time
from pathlib import Path

from glia_workers import Memory

_SOURCE = ("*.py", "*.js", ":!test*", ":!doc*", ":!example*", ":!bench*")
_CODE = ("*.py", "*.js", "*.ts", "*.toml", "*.json", "*.cfg", "*.ini", "*.yml", "*.yaml")
_DEFINED = re.compile(r"(?m)^\s*(?:async )?(?:def|class|function) ([A-Za-z_]\w{2,})")
_IMPORTED = re.compile(r"(?m)^from (\w+)[\w.]* import (\w+)$|^const (\w+) = require\('\w")


def git(root: Path, *arguments: str) -> str:
    command = ["git", "-C", root, *arguments]
    return subprocess.run(
        command, capture_output=True, text=True, errors="replace", check=False
    ).stdout


def labelled(root: Path, old: str) -> dict[str, list[str]]:
    """Return what to mention, by label. A name that is only used or in a comment now has none."""
    then, now = (git(root, "grep", "-h", "", commit, "--", *_SOURCE) for commit in (old, "HEAD"))
    words_now = set(re.findall(r"\w+", git(root, "grep", "-h", "", "HEAD", "--", *_CODE)))
    ever = set(_DEFINED.findall(re.sub(r"(?m)^[+-]", "", git(root, "log", "-p", "--", *_CODE))))
    defined = {name for name in _DEFINED.findall(then) if not name.startswith("__")}
    files = git(root, "ls-tree", "-r", "--name-only", old).split("\n")
    folders = {folder for path in files for folder in path.split("/")[:-1]}
    imported = _IMPORTED.findall(then)
    foreign = {one or other for package, one, other in imported if package not in folders} - ever
    paths = {path for path in files if path.endswith((".py", ".js")) and " " not in path}
    kept = {path for path in paths if (root / path).exists()}
    return {
        "definitions that are gone": [f"{name}()" for name in sorted(defined - words_now)],
        "paths that are gone": sorted(paths - kept),
        "definitions still there": [f"{n}()" for n in sorted(defined & set(_DEFINED.findall(now)))],
        "paths still there": sorted(kept),
        "others' names": [f"{name}()" for name in sorted(foreign)],
    }


def measure(clone: Path, years: int) -> dict[str, str]:
    """Write the file into a scratch copy of a repository, and count what a review flags."""
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["GLIA_HOME"], root = f"{scratch}/home", Path(scratch, "project")
        git(clone, "clone", "-q", "--shared", ".", str(root))
        then = int(git(root, "log", "-1", "--format=%ct")) - years * 365 * 86_400
        old = git(root, "rev-list", "-1", "--first-parent", f"--before={then}", "HEAD").strip()
        labels = labelled(root, old)
        lines = [f"See `{name}`." for names in labels.values() for name in names]
        (root / "AGENTS.md").write_text("\n".join(lines))
        started = time.perf_counter()
        with Memory.open(root) as memory:
            flagged = {item.content for item in memory.review(kinds=["instruction"])}
        ours, started = time.perf_counter() - started, time.perf_counter()
        git(root, "log", "--format=%H", "-Sa_name_that_was_never_here")
        pickaxe = time.perf_counter() - started
    figures = {
        f"Flagged, of {label}": f"{sum(f'See `{n}`.' in flagged for n in names)} of {len(names)}"
        for label, names in labels.items()
    }
    return figures | {"Time for all, against `git log -S` for one name": f"{ours / pickaxe:.1f}×"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path, help="repositories with their history")
    parser.add_argument("--years", type=int, default=4, help="how old the commit is (4)")
    given = parser.parse_args()
    columns = {clone.name: measure(clone, given.years) for clone in given.clones}
    print(f"| | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 1)}")
    for row in next(iter(columns.values())):
        print(f"| {row} | {' | '.join(figures[row] for figures in columns.values())} |")


if __name__ == "__main__":
    main()
