"""python -m benchmarks.bulk --other CHECKOUT [--repo CLONE] [--facts N] [--only PART]

Importing many facts, and a new checkout's first answer in team mode, beside another checkout of
this project. `prose` needs a clone with plenty of documentation, and `team` needs PostgreSQL and
the `postgres` extra. Run nothing else meanwhile. Prints Markdown.
"""

import argparse
import json
import os
import random
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from benchmarks.speed import corpus
from benchmarks.speed.timing import call, compare, row
from benchmarks.truth.costs import python, sentences

_THIS = Path(__file__).parents[1]
_TAGS = ("api", "build", "config", "deploy", "docs", "testing")
# Run by each checkout's own code, in a new process. It times an import, or else a first recall.
_CHILD = """
import json, sys, time
from pathlib import Path
from glia_workers import Memory
given, said = json.load(sys.stdin), {}
with Memory.open(".") as memory:
    if given.get("scan"):
        memory.scan()
    started = time.perf_counter()
    if "file" in given:
        said["created"] = memory.import_facts(Path(given["file"])).created
    else:
        memory.recall("first")
    said["seconds"] = time.perf_counter() - started
    said["hits"] = [[(h.id, h.score) for h in memory.recall(q).hits] for q in given["queries"]]
print(json.dumps(said))
"""


class Trials:
    """Runs the child in a new folder each time, and asks it the same questions."""

    def __init__(self, scratch: Path, other: Path, count: int) -> None:
        self.scratch, self.other, self.count = scratch, other, count
        chance = random.Random(0)
        self._queries = [corpus.sentence(chance, 4) for _ in range(50)]

    def written(self, facts: Iterable[object]) -> Path:
        path = self.scratch / "facts.ndjson"
        path.write_text("".join(f"{json.dumps(fact)}\n" for fact in facts))
        return path

    def run(self, code: Path, file: Path | None = None, repo: Path | None = None) -> dict[str, Any]:
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        (root := folder / "project").mkdir()
        if repo:
            call("git", "clone", "-q", "--shared", repo, root)
        given = {"scan": bool(repo), "queries": self._queries}
        given |= {"file": str(file)} if file else {}
        said = json.loads(python(code, root, "-c", _CHILD, given=given))
        shutil.rmtree(folder)
        if file and said["created"] != self.count:
            raise SystemExit(f"{code} created {said['created']:,} facts of {self.count:,}")
        return said


def prose(repo: Path, count: int) -> Iterator[dict[str, object]]:
    """Sentences from a repository, each with an id and tags, and every tenth with a claim."""
    found, chance = sentences(repo), random.Random(0)
    for n in range(count):
        fact = {"id": f"note-{n}", "content": found[n % len(found)]}
        claims = [f"timeout of job{n} = {n % 90} s"] if n % 10 == 0 else []
        yield fact | {"tags": chance.sample(_TAGS, 2), "claims": claims}


def importing(trials: Trials, what: str, file: Path, repo: Path | None = None) -> None:
    ours, theirs = (
        trials.count / trials.run(code, file, repo)["seconds"] for code in (_THIS, trials.other)
    )
    measure = f"Facts imported a second: {trials.count:,} {what}"
    row(measure, f"{ours:,.0f}", f"the other {theirs:,.0f}", ours / theirs)


def first_answer(trials: Trials, file: Path) -> None:
    """This checkout fills the server, and the other is given those rows in the first format."""
    from benchmarks.postgres import Cluster, sql

    local = trials.run(_THIS, file)
    with closing(Cluster()) as cluster:
        url = cluster.new_database()
        os.environ.update(GLIA_DATABASE_URL=url, GLIA_PROJECT="large")
        filled = trials.run(_THIS, file)["seconds"]
        compare(f"Importing {trials.count:,} facts in team mode", filled, "local", local["seconds"])
        ours = trials.run(_THIS)
        query = "SELECT sum(length(value)) FROM glia_rows WHERE kind = 'image'"
        size = sql(url, query)[0][0] or 0
        sql(url, "DELETE FROM glia_rows WHERE kind = 'image'; UPDATE glia_format SET version = 1")
        theirs, bare = (trials.run(code)["seconds"] for code in (trials.other, _THIS))
    compare("A new checkout's first recall", ours["seconds"], "the other", theirs)
    compare("If the server has no image", bare, "the other", theirs)
    pairs = list(zip(ours["hits"], local["hits"], strict=True))
    same = sum(bool(one) and one == other for one, other in pairs)
    row("Questions with a local store's hits and scores", f"{same} of {len(pairs)}")
    row("The image on the server", f"{size / 10**6:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--other", type=Path, required=True)
    parser.add_argument("--repo", type=Path)
    parser.add_argument("--facts", type=int, default=100_000)
    parser.add_argument("--only", choices=("words", "prose", "team"))
    given = parser.parse_args()
    if given.only in (None, "prose") and not given.repo:
        parser.error("`prose` needs --repo")
    os.environ["GLIA_DATABASE_URL"] = ""
    with tempfile.TemporaryDirectory() as scratch:
        trials = Trials(Path(scratch), given.other.resolve(), given.facts)
        print("| Measure | This | Beside | Ratio |\n|---|---|---|---|")
        if given.only in (None, "words"):
            importing(trials, "of made-up words", trials.written(corpus.facts(given.facts)))
        if given.only in (None, "prose"):
            file = trials.written(prose(given.repo, given.facts))
            importing(trials, "sentences about indexed code", file, given.repo.resolve())
        if given.only in (None, "team"):
            first_answer(trials, trials.written(corpus.facts(given.facts)))


if __name__ == "__main__":
    main()
