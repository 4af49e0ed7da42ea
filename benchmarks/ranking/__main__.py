"""python -m benchmarks.ranking --data FOLDER

FOLDER holds `locomo*.json` and `code-queries*.ndjson`; docs/benchmarks.md describes them. Needs the
`bench` extra, and pip and npm to download the packages. Prints Markdown tables.
"""

import argparse
import io
import os
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

from benchmarks.ranking import conversations, needles, packages

PARTS = ("locomo", "code", "needles")


def run(part: str, data: Path, cache: Path) -> str:
    with redirect_stdout(io.StringIO()) as tables:
        if part == "locomo":
            conversations.run(data)
        elif part == "code":
            packages.run(data, cache)
        else:
            needles.run(cache / "needles")
    return tables.getvalue()


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--cache", type=Path, help="keep downloaded packages here")
    parser.add_argument("--only", choices=PARTS)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["GLIA_HOME"] = str(Path(scratch, "home"))
        cache = (options.cache or Path(scratch, "packages")).resolve()
        parts = [options.only] if options.only else PARTS
        with ProcessPoolExecutor(2) as pool:  # nothing here is timed
            for tables in pool.map(partial(run, data=options.data, cache=cache), parts):
                print(tables, end="", flush=True)


if __name__ == "__main__":
    main()
