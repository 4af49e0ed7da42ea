"""python -m benchmarks.conversations finding|costs TRANSCRIPTS [REPOSITORY...]

TRANSCRIPTS is a folder of Claude Code transcripts with `summary` rows. Each REPOSITORY is a clone
with Entire's branch of transcripts. `costs` recalls beside the code in --code, which is copied.
"""

import argparse
import os
import shutil
import tempfile
from pathlib import Path

from benchmarks.conversations import costs, finding, sets
from benchmarks.ranking import scores


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("part", choices=["finding", "costs"])
    parser.add_argument("transcripts", type=Path)
    parser.add_argument("repositories", type=Path, nargs="*")
    parser.add_argument("--megabytes", type=int, default=300)
    parser.add_argument("--code", type=Path, default=Path(__file__).parents[2] / "glia_workers")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        os.environ["GLIA_HOME"] = str(scratch / "home")
        titles = sets.summaries(options.transcripts)
        recorded = {}
        for number, repository in enumerate(options.repositories, 1):
            folder = scratch / f"transcripts-{number}"
            recorded[str(number)] = folder, sets.commit_subjects(repository, folder)
        if options.part == "finding":
            finding.report("By title", {"titles": (options.transcripts, titles)}, scratch)
            if recorded:
                finding.report("By commit subject", recorded, scratch)
            return
        folders = [options.transcripts, *(folder for folder, _ in recorded.values())]
        real = [path for folder in folders for path in sorted(folder.glob("*.jsonl"))]
        costs.fill(filled := scratch / "filled", real, options.megabytes)
        scores.table("Costs", ["Measure", "glia", "Beside", "Ratio"], [])
        costs.reading(filled, scratch)
        costs.one_more_turn(filled, scratch)
        project = shutil.copytree(options.code, scratch / "code", ignore=lambda *_: [".glia"])
        costs.recall_beside(filled, project, [each.text for each in titles])


if __name__ == "__main__":
    main()
