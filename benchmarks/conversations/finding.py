"""Finding the right conversation from a one-line description of its work."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields, replace
from pathlib import Path

from benchmarks.conversations.sets import Described
from benchmarks.ranking import peers, scores
from glia_workers import Memory
from glia_workers.core.recall.past.conversations.ranking import Weights
from glia_workers.core.recall.past.conversations.source import ConversationPast
from glia_workers.core.recall.query.filters import Filters
from glia_workers.core.recall.query.parser import parse

Finder = Callable[[str], Sequence[str]]
_PEERS = ("FTS5, a row for each conversation", "FTS5, a row for each message")


def finders(memory: Memory) -> dict[str, Finder]:
    """Ours, ours without each part, and FTS5 over the same prose."""
    store = memory._stores.conversations
    with store.read() as snapshot:
        prose = {
            each.session: [turn.text for turn in snapshot.turns(each.row) if turn.text]
            for each in snapshot.conversations()
        }
    whole = peers.fts5([(session, "\n".join(texts)) for session, texts in prose.items()])
    apart = peers.fts5([(session, text) for session, texts in prose.items() for text in texts])

    def ours(query: str) -> list[str]:
        return [str(hit.session) for hit in memory.recall(query, kind="conversation").hits]

    def without(part: str) -> Finder:
        past = ConversationPast(store, replace(Weights(), **{part: 0}))
        return lambda query: [str(hit.session) for hit in past.find(parse(query), Filters(), 10, 0)]

    return {
        "glia": ours,
        _PEERS[0]: lambda query: whole(query, 10),
        _PEERS[1]: lambda query: apart(query, 1000),
        **{f"glia without `{part.name}`": without(part.name) for part in fields(Weights)},
    }


def reciprocal_rank(described: Described, sessions: Sequence[str]) -> float:
    ranked = enumerate(list(dict.fromkeys(sessions))[:10], 1)
    return next((1 / rank for rank, session in ranked if session in described.relevant), 0)


def report(title: str, sets: Mapping[str, tuple[Path, Sequence[Described]]], scratch: Path) -> None:
    """Print the MRR@10 of each finder on each set, and over all their descriptions."""
    ranks: dict[str, dict[str, list[float]]] = {}
    header = ["MRR@10"]
    for name, (folder, descriptions) in sets.items():
        (root := scratch / f"project-{name}").mkdir()
        with Memory.open(root) as memory:
            count = memory.import_facts(folder).conversations
            header.append(f"{name} ({len(descriptions)} of {count})")
            for finder, find in finders(memory).items():
                found = [reciprocal_rank(each, find(each.text)) for each in descriptions]
                ranks.setdefault(finder, {})[name] = found
    pooled = {finder: scores.pooled(by_set) for finder, by_set in ranks.items()}
    rows = [
        [
            finder,
            *(f"{scores.mean({name: values}):.3f}" for name, values in by_set.items()),
            f"{scores.mean(pooled[finder]):.3f}",
            "" if finder == "glia" else scores.difference(pooled["glia"], pooled[finder]),
        ]
        for finder, by_set in ranks.items()
    ]
    scores.table(title, [*header, "All", "glia's lead (95%)"], rows)
