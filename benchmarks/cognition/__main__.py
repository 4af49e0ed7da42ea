"""python -m benchmarks.cognition --data FOLDER

FOLDER holds `locomo*.json`, `code-queries*.ndjson` and `contradictions*.ndjson`;
docs/benchmarks.md describes them. Prints Markdown tables.
"""

import argparse
import os
import tempfile
from pathlib import Path

from benchmarks.cognition import ageing, contradictions, replay

PARTS = ("contradictions", "tiers", "replay", "think")


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--cache", type=Path, help="keep downloaded packages here")
    parser.add_argument("--only", choices=PARTS)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["GLIA_HOME"] = str(Path(scratch, "home"))
        cache = (options.cache or Path(scratch, "packages")).resolve()
        runs = {
            "contradictions": lambda: contradictions.run(options.data),
            "tiers": ageing.hit_rates,
            "replay": lambda: replay.run(options.data, cache),
            "think": lambda: ageing.cost_of_thinking(options.data),
        }
        for part in [options.only] if options.only else PARTS:
            runs[part]()


if __name__ == "__main__":
    main()
