"""Recording, as a fact is learned on a branch, which of that branch's work it is about."""

import sys
from collections.abc import Iterator
from pathlib import Path

from glia_workers.core.model.branch_work import GENERAL
from glia_workers.core.model.fact import Draft, Fact, split_anchor
from glia_workers.core.model.ties import sure_places, ties_of
from glia_workers.core.recall.annotate.anchors import Anchors
from glia_workers.core.stores import Stores
from glia_workers.core.system import git
from glia_workers.core.system.git_refs import Refs


def entries(stores: Stores, draft: Draft, old: Fact | None) -> list[str] | None:
    """Return the `work` field for a draft that has its anchors, or None if it needs none.

    On the default branch this starts no process.
    """
    root = stores.project.root
    checkout = git.top(root)
    refs = Refs(checkout) if checkout else None
    if not refs or not refs.head or (refs.branch and refs.is_default(refs.branch)):
        return None
    from glia_workers.core.recall.annotate.branches.branch_diff import BranchDiff
    from glia_workers.core.recall.annotate.branches.evidence import Subject

    fact = draft.over(old) if old else draft.as_fact()
    if fact.layer == "working":
        return None
    with stores.index.read_if(needed=False) as index:
        diff = BranchDiff(root, refs.head, refs.default_tips, on_disk=True, index=index)
        if is_cut_off := not (refs.default_tips and diff.base):  # as in a shallow clone
            diff = BranchDiff(root, refs.head, [refs.head], on_disk=True, index=index)
        subject = Subject(fact.content)
        if index and diff.files:
            anchors = Anchors(index, root)
            spans, inferred = _spans(fact, anchors), list(_inferred(fact, anchors))
            files = {path for tie in ties_of(fact.content, fact.ties[-1:]) for path in tie.files}
            subject = Subject(fact.content, spans, inferred, list(_stated_values(fact)), files)
        work = diff.work_about(subject, refs.branch or _name(root, refs))
    if work:
        return [work.encoded()]
    # With no entry, a clone that has more of the history judges the fact by its commit.
    return [GENERAL] if refs.branch and not is_cut_off else None


def _spans(fact: Fact, anchors: Anchors) -> list[tuple[str, int, int]]:
    """Return the lines of the code that a fact's `about` names."""
    if not fact.about or not fact.anchors:
        return []
    path, symbol = split_anchor(fact.about)
    if not symbol:
        return [(path, 0, sys.maxsize)]
    return [(place.path, *place.lines)] if (place := anchors.locate(fact)) else []


def _inferred(fact: Fact, anchors: Anchors) -> Iterator[tuple[str, int, int]]:
    """Yield the lines of the definitions that a fact is tied to, without those of their members."""
    for tied in sure_places(ties_of(fact.content, fact.ties)):
        if tied.symbol and (place := anchors.find(tied.about)):
            own = [part for part in anchors.parts(place) if part.symbol == place.symbol]
            yield from ((place.path, *part.lines) for part in own)


def _stated_values(fact: Fact) -> Iterator[tuple[str, str]]:
    """Yield the names and literals of a fact's tie that it states, and its dependencies."""
    from glia_workers.core.recall.annotate.ties.mentions import Mentions
    from glia_workers.core.recall.annotate.ties.values import is_stated

    said = Mentions(fact.content)
    for tie in ties_of(fact.content, fact.ties[-1:]):
        yield from tie.dependencies.items()
        for place in tie.places[:1]:
            yield from (each for each in place.values.items() if is_stated(each[1], said))


def _name(root: Path, refs: Refs) -> str:
    """Name the work of a detached HEAD: by a branch that ends there, or else by its commit."""
    how = ("--points-at", "HEAD", "--format=%(refname:short)", "refs/heads")
    names = (git.run(root, "for-each-ref", *how) or "").split()
    return next((name for name in names if not refs.is_default(name)), str(refs.head)[:12])
