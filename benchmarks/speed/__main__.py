"""python -m benchmarks.speed --cache FOLDER [--data FOLDER] [--only PART ...]

Needs the `bench` extra, git, and pip to download the corpus and the original GLIA. Run nothing else
meanwhile. Prints a Markdown table.
"""

import argparse
import compileall
import os
import tempfile
from pathlib import Path

import glia_workers

PARTS = ("scan", "warm", "recall", "writers", "live", "profiles", "hooks", "growth")


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--cache", type=Path, required=True, help="for the corpus and the peer")
    parser.add_argument("--data", type=Path, help="with issues*.ndjson, to time whole issues")
    parser.add_argument("--keep-index", action="store_true", help="use the last run's index")
    parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS[:-1])
    parser.add_argument("--idle", type=float, default=600, help="seconds before the first save")
    parser.add_argument("--largest", type=int, default=1_000_000, help="chunks, for growth")
    parser.add_argument("--plot", type=Path, help="an SVG file, for growth")
    options = parser.parse_args()
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as `glia` sets it, so for the baselines too
    compileall.compile_dir(Path(glia_workers.__file__).parent, quiet=1)
    from benchmarks.speed import corpus, growth, hooks, live, profiles, recalling, scanning, writers

    cache = options.cache.resolve()
    cache.mkdir(parents=True, exist_ok=True)
    if not options.keep_index:
        corpus.forget(cache)
    with tempfile.TemporaryDirectory(dir=cache) as folder:
        scratch = Path(folder)
        os.environ["GLIA_HOME"] = str(scratch / "home")
        parts = {
            "scan": lambda: scanning.run(cache, scratch),
            "warm": lambda: recalling.warm(cache, options.data),
            "recall": lambda: recalling.run(cache),
            "writers": lambda: writers.run(cache, scratch),
            "live": lambda: live.run(cache, options.idle),
            "profiles": lambda: profiles.run(cache, scratch),
            "hooks": lambda: hooks.run(cache),
            "growth": lambda: growth.run(scratch, options.largest, options.plot),
        }
        print("| Measure | glia | Beside | Ratio |\n|---|---|---|---|")
        for part in options.only:
            parts[part]()


if __name__ == "__main__":
    main()
