"""Whether an update wins over the fact that it updates, and a lookalike is left alone.

    python -m benchmarks.truth.updates SET.json...

Every `old` of a set is learned, then every `new`, with no `replaces`. Then each `query` is asked.
"""

import json
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.ranking import scores
from glia_workers import Memory
from glia_workers.core.model.doubt import DOUBTFUL
from glia_workers.core.model.fact import Fact


class Figures(NamedTuple):
    """Counts of pairs. The three after `updates` are out of those, and so on."""

    updates: int  # the pairs in which the older fact is obsolete
    newer_first: int  # the newer is a hit, and comes before the older
    older_similar: int  # learning the newer gave the older among `similar`
    older_marked: int  # the older is doubtful, and points to the newer
    lookalikes: int  # the pairs in which both hold
    lookalikes_marked: int  # either is doubtful, superseded or in a conflict
    others: int  # the set's `facts`, which are in the store too and update nothing
    others_marked: int


def measure(data: Mapping[str, Any], *, with_facts: bool = False) -> Figures:
    """Return the figures for one set. `with_facts` first stores the set's `facts` as well."""
    pairs = data["updates"]
    with tempfile.TemporaryDirectory() as folder, Memory.open(folder) as memory:
        others = [memory.learn(fact["content"]).id for fact in data["facts"] if with_facts]
        olds = [memory.learn(pair["old"]).id for pair in pairs]
        news = [memory.learn(pair["new"]) for pair in pairs]
        facts = {fact.id: fact for fact in memory.list()}
        first = similar = marked = false = 0
        for pair, old, new in zip(pairs, olds, news, strict=True):
            if not pair["replaces"]:
                false += _is_marked(facts[old]) or _is_marked(facts[new.id])
                continue
            ids = [hit.id for hit in memory.recall(pair["query"]).hits]
            first += new.id in ids and old not in ids[: ids.index(new.id)]
            similar += old in [each.id for each in new.similar]
            marked += facts[old].doubt >= DOUBTFUL and facts[old].updated_by == new.id
    updates = sum(pair["replaces"] for pair in pairs)
    wrongly = sum(_is_marked(facts[id]) for id in others)
    return Figures(
        updates, first, similar, marked, len(pairs) - updates, false, len(others), wrongly
    )


def _is_marked(fact: Fact) -> bool:
    return fact.doubt >= DOUBTFUL or bool(fact.conflicts or fact.superseded_by)


def rows(found: Figures) -> dict[str, int]:
    """Return the figures under the headings of a table."""
    return {
        f"the newer fact first, of {found.updates}": found.newer_first,
        f"the older among `similar`, of {found.updates}": found.older_similar,
        f"the older marked, of {found.updates}": found.older_marked,
        f"lookalikes marked, of {found.lookalikes}": found.lookalikes_marked,
        f"other facts marked, of {found.others}": found.others_marked,
    }


def main(paths: Sequence[str]) -> None:
    rows = []
    for path in map(Path, paths):
        for with_facts in (False, True):
            found = measure(json.loads(path.read_text()), with_facts=with_facts)
            of_updates = (f"{count} of {found.updates}" for count in found[1:4])
            lookalikes = f"{found.lookalikes_marked} of {found.lookalikes}"
            rows.append(
                [path.stem, *of_updates, lookalikes, f"{found.others_marked} of {found.others}"]
            )
    heads = ["Set", "Newer first", "Similar", "Marked", "Lookalikes marked", "Other facts marked"]
    scores.table("Updates", heads, rows)


if __name__ == "__main__":
    main(sys.argv[1:])
