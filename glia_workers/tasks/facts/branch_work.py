"""Recording, as a fact is learned on a branch, which of that branch's work it is about."""

import sys
from collections.abc import Iterator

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
        spans = list(_spans(fact, Anchors(index, root))) if index and diff.files else []
        work = diff.work_about(
            Subject(fact.content, spans), refs.branch or _name(stores, refs.head)
        )
    if work:
        return [work.encoded()]
    # With no entry, a clone that has more of the history judges the fact by its commit.
    return [GENERAL] if refs.branch and not is_cut_off else None


def _spans(fact: Fact, anchors: Anchors) -> Iterator[tuple[str, int, int]]:
    """Yield the lines of the code that a fact is about."""
    if fact.about and fact.anchors:
        path, symbol = split_anchor(fact.about)
        if not symbol:
            yield path, 0, sys.maxsize
        elif place := anchors.locate(fact):
            yield place.path, *place.lines
    # A tie to a whole class or file is too wide to say that the fact is about a change in it.
    for tied in sure_places(ties_of(fact.content, fact.ties)):
        if tied.symbol and not tied.is_whole and (place := anchors.find(tied.about)):
            own = [part for part in anchors.parts(place) if part.symbol == place.symbol]
            yield from ((place.path, *part.lines) for part in own)


def _name(stores: Stores, head: str) -> str:
    """Name the work of a detached HEAD: by a branch that ends there, or else by its commit."""
    how = ("--points-at", head, "--format=%(refname:short)", "refs/heads")
    names = (git.run(stores.project.root, "for-each-ref", *how) or "").split()
    refs = Refs(git.top(stores.project.root) or stores.project.root)
    return next((name for name in names if not refs.is_default(name)), head[:12])
