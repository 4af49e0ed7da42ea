"""Code: file MRR@10 on released packages, with each signal off, and what exploring adds."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from benchmarks.ablation import without
from benchmarks.ranking import peers, scores, sets, unbinding
from benchmarks.ranking.scores import Results
from glia_workers import Memory

SIGNALS = ("compound", "name", "symbol", "path", "exact path", "file", "role")
SIGNALS += ("spelling", "inflection", "number", "variety")
SETS = ("issues", "mistyped", "names", "paths", "documents")


def run(data: Path, cache: Path) -> None:
    results: Results = defaultdict(lambda: defaultdict(list))
    recovered = []
    for (registry, package), issues in sets.code_questions(data).items():
        root, group = sets.unpacked(registry, package, cache), issues[0].group
        asked = dict(
            zip(SETS, (issues, sets.mistyped(issues), *sets.lookups(root, group)), strict=False)
        )
        if (documents := Path(__file__).with_name(f"{group}-documents.ndjson")).exists():
            asked["documents"] = sets.labelled(documents, group)
        texts = peers.chunks(root)
        for peer, build in peers.PEERS.items():
            _measure(results, peer, build(texts), asked)
        with Memory.open(root) as memory:
            memory.scan()
            _measure(results, "glia", partial(files, memory), asked)
            for signal in SIGNALS:
                with without(memory, signal):
                    _measure(results, signal, partial(files, memory), asked)
            _measure_first_page(results, memory, issues)
        recovered.append([group, *unbinding.measure(root)])
    _report(results)
    scores.table("Unbinding", ["Package", "Relationships", "Names", "Recovered"], recovered)


def files(memory: Memory, query: str, limit: int, *, explore: bool = False) -> list[str]:
    return [str(hit.source) for hit in memory.recall(query, limit=limit, explore=explore).hits]


def _measure(
    results: Results, system: str, rank: peers.Ranker, asked: dict[str, list[sets.Question]]
) -> None:
    for name, questions in asked.items():
        for question in questions:
            value = scores.reciprocal_rank(question, rank(question.text, 50))
            results[system, name][question.group].append(value)


def _measure_first_page(results: Results, memory: Memory, issues: Sequence[sets.Question]) -> None:
    """The share of the changed files that are among ten hits, which is what a user sees."""
    for question in issues:
        name = "several files" if len(question.relevant) > 1 else "one file"
        found = {"default": files(memory, question.text, 10)}
        found["explore"] = files(memory, question.text, 10, explore=True)
        with without(memory, "variety"):
            found["no variety"] = files(memory, question.text, 10)
        for system, paths in found.items():
            results[system, name]["all"].append(scores.recall_at_10(question, paths))


def _report(results: Results) -> None:
    systems = ["glia", *peers.PEERS]
    rows = [
        [
            f"{group} ({len(values)})",
            *(f"{scores.mean({'': results[s, 'issues'][group]}):.3f}" for s in systems),
        ]
        for group, values in results["glia", "issues"].items()
    ]
    rows += [[name, *(scores.interval(results[s, name]) for s in systems)] for name in SETS]
    scores.table("Code", ["File MRR@10", *systems], rows)
    scores.table(
        "Code without each signal",
        ["Without", *SETS],
        (
            [s, *(scores.difference(results[s, n], results["glia", n]) for n in SETS)]
            for s in SIGNALS
        ),
    )
    others = ("explore", "no variety")
    scores.table(
        "The first ten hits",
        ["Share of changed files", "default", *others],
        (
            [
                f"{name} ({len(results['default', name]['all'])})",
                scores.interval(results["default", name]),
                *(scores.difference(results[s, name], results["default", name]) for s in others),
            ]
            for name in ("several files", "one file")
        ),
    )
