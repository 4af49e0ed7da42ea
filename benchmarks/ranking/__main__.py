"""python -m benchmarks.ranking --data FOLDER

FOLDER holds `locomo*.json` and `code-queries*.ndjson`; docs/benchmarks.md describes them. Needs the
`bench` extra, and pip and npm to download the packages. Prints Markdown tables.
"""

import argparse
import os
import tempfile
from pathlib import Path

from benchmarks.ranking import conversations, needles, packages

PARTS = ("locomo", "code", "needles")


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument(
        "--cache", type=Path, help="keep downloaded packages and their indexes here"
    )
    parser.add_argument("--only", choices=PARTS)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["GLIA_HOME"] = str(Path(scratch, "home"))
        cache = (options.cache or Path(scratch, "packages")).resolve()
        if options.only in (None, "locomo"):
            conversations.run(options.data)
        if options.only in (None, "code"):
            packages.run(options.data, cache)
        if options.only in (None, "needles"):
            needles.run(cache)


if __name__ == "__main__":
    main()
