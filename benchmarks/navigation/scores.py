"""Judging the callers that a system claims, and listing where it is wrong."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from benchmarks.navigation.truth import Definition, Site, Truth

Claims = Mapping[str, set[Site]]  # by key; a definition that a system does not know is absent

HEADER = ("Recall", "Precision", "Right", "Missed", "False", "Unjudged")
HEADER += ("Mean recall of a definition", "Definitions not found")
_EXAMPLES = 3  # lines printed for each definition that has mistakes
_LINE_CHARACTERS = 120


class Verdict(NamedTuple):
    """The lines that call one definition or are claimed to, sorted by who is right."""

    definition: Definition
    is_found: bool
    right: set[Site]
    missed: set[Site]
    false: set[Site]
    unjudged: set[Site]  # claimed where the referee has no opinion


def by_name(truth: Truth, asked: Sequence[Definition]) -> Claims:
    """Return the baseline's claims: every call of a definition's name."""
    return {d.key: {call.site for call in truth.calls_named.get(d.name, ())} for d in asked}


def judge(truth: Truth, definition: Definition, claims: Claims) -> Verdict:
    """Compare a system's callers of one definition with the referee's."""
    real, claimed = truth.callers[definition.key], claims.get(definition.key, set())
    unjudged = {
        site
        for site in claimed - real
        if site.path not in truth.files
        or any(call.resolves == "unresolved" for call in truth.possible_calls(definition, site))
    }
    return Verdict(
        definition,
        is_found=definition.key in claims,
        right=claimed & real,
        missed=real - claimed,
        false=claimed - real - unjudged,
        unjudged=unjudged,
    )


def row(verdicts: Sequence[Verdict]) -> list[str]:
    """Return the figures under HEADER. Recall and precision are pooled over call sites."""
    right = sum(len(v.right) for v in verdicts)
    missed = sum(len(v.missed) for v in verdicts)
    false = sum(len(v.false) for v in verdicts)
    unjudged = sum(len(v.unjudged) for v in verdicts)
    return [
        f"{right / (right + missed):.3f}",
        f"{right / (right + false):.3f}" if right + false else "",
        *(f"{count:,}" for count in (right, missed, false, unjudged)),
        f"{mean(len(v.right) / len(v.right | v.missed) for v in verdicts):.3f}",
        f"{sum(not v.is_found for v in verdicts):,}",
    ]


def print_misses(root: Path, verdicts: Sequence[Verdict], listed: Claims, limit: int) -> None:
    """Print the definitions with the most missed callers. `listed` has uncertain callers too."""
    kinds: Counter[str] = Counter()
    for verdict in verdicts:
        kinds[verdict.definition.kind] += len(verdict.missed)
    print("\nMissed:", ", ".join(f"{count} {kind}" for kind, count in kinds.most_common()))
    for verdict in sorted((v for v in verdicts if v.missed), key=lambda v: -len(v.missed))[:limit]:
        definition, total = verdict.definition, len(verdict.right | verdict.missed)
        note = definition.kind if verdict.is_found else f"{definition.kind}, not found"
        print(f"\n{len(verdict.missed)} of {total} missed: {definition.key} ({note})")
        for site in _examples(verdict.missed):
            is_listed = site in listed.get(definition.key, ())
            _print_line(root, site, "uncertain" if is_listed else "absent")


def print_false_callers(root: Path, verdicts: Sequence[Verdict], truth: Truth, limit: int) -> None:
    """Print the definitions with the most false callers, and what those lines really call."""
    for verdict in sorted((v for v in verdicts if v.false), key=lambda v: -len(v.false))[:limit]:
        print(f"\n{len(verdict.false)} false: {verdict.definition.key}")
        for site in _examples(verdict.false):
            calls = truth.possible_calls(verdict.definition, site)
            really = {answer for call in calls for answer in call.targets or [call.resolves]}
            _print_line(root, site, ", ".join(sorted(really)) or "no call of that name")


def _examples(sites: set[Site]) -> list[Site]:
    """Return a few sites that are far apart, so that they differ."""
    return sorted(sites)[:: max(len(sites) // _EXAMPLES, 1)][:_EXAMPLES]


def _print_line(root: Path, site: Site, note: str) -> None:
    lines = (root / site.path).read_text("utf-8", "replace").split("\n")
    text = lines[site.line - 1].strip()[:_LINE_CHARACTERS]
    print(f"    {site.path}:{site.line}  {text}  [{note}]")
