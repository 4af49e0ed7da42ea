"""python -m benchmarks.upgrade [--repository FOLDER] [--kills N] [PART ...]

Installs release 0.1.0 from this repository's history, uses it, and upgrades to this checkout.
It needs Linux, uv, strace and PostgreSQL. Every user in it has a temporary HOME.
"""

import argparse
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

from benchmarks import postgres
from benchmarks.upgrade import kills, running, teammates
from benchmarks.upgrade.trial import CHECKOUT, FIRST_RELEASE, Trial

PARTS = {
    "in-place": running.in_place,
    "beside": running.beside,
    "shared-file": teammates.shared_file,
    "server": teammates.server,
    "kills": kills.alone,
    "server-kills": kills.with_a_server,
}


def wheel(source: Path, folder: Path) -> Path:
    subprocess.run(["uv", "build", "-q", "--wheel", "-o", folder, source], check=True)
    return next(folder.glob("*.whl"))


def first_release(folder: Path) -> Path:
    """Check release 0.1.0 out, with its history."""
    subprocess.run(["git", "clone", "-q", "--shared", "-n", CHECKOUT, folder], check=True)
    subprocess.run(["git", "-C", folder, "checkout", "-qB", "main", FIRST_RELEASE], check=True)
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}")
    parser.add_argument("--repository", type=Path, help="what is remembered; default: glia 0.1.0")
    parser.add_argument("--kills", type=int, default=100, help="the most for each command")
    given = parser.parse_args()
    if unknown := set(given.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}; choose from {', '.join(PARTS)}")
    failures = 0
    with tempfile.TemporaryDirectory() as name, closing(postgres.Cluster()) as cluster:
        scratch = Path(name).resolve()
        source = first_release(scratch / "source")
        old, new = wheel(source, scratch / "old"), wheel(CHECKOUT, scratch / "new")
        repository = (given.repository or source).resolve()
        for part in given.parts or PARTS:
            print(f"\n{part}")
            with ExitStack() as stack:
                trial = Trial(scratch / part, old, new, repository, cluster, given.kills, stack)
                PARTS[part](trial)
            failures += trial.failures
    print(f"\n{failures} checks failed")
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
