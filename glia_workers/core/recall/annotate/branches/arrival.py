"""Whether this checkout has the work that a fact is about.

The cheapest sign is tried first. A fact of the default branch or of this one, a general fact, and
one whose work shows in the files start no process. For the rest, git is asked once for each HEAD.
"""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from glia_workers.core.model.branch_work import Work, works_of
from glia_workers.core.model.fact import Fact
from glia_workers.core.recall.annotate.anchors import Anchors
from glia_workers.core.system import git
from glia_workers.core.system.git_refs import USUAL_DEFAULTS, Refs

if TYPE_CHECKING:
    from glia_workers.core.recall.annotate.branches.inquiry import Inquiry


class Branches:
    """Tells which facts are unmerged in one checkout, as it is during one read."""

    def __init__(self, root: Path, anchors: Anchors | None) -> None:
        self._root = root
        self._anchors = anchors
        self._inquiry: Inquiry | None = None

    def unmerged(self, fact: Fact) -> str | None:
        """Return the branch that a fact belongs to, if this checkout lacks that work."""
        if fact.work:
            works = works_of(fact.work)
            is_here = not works or any(map(self._has, works))
            return None if is_here else works[-1].branch
        if not fact.branch or fact.branch in USUAL_DEFAULTS or fact.layer == "working":
            return None
        return fact.branch if self._lacks_unrecorded_work(fact, fact.branch) else None

    def close(self) -> None:
        """Keep what git has said for the next read."""
        if self._inquiry:
            self._inquiry.answers.save()

    def _has(self, work: Work) -> bool:
        refs = self._refs
        return not refs or work.branch == refs.branch or self._asking(refs).has(work)

    def _lacks_unrecorded_work(self, fact: Fact, branch: str) -> bool:
        """Judge a fact that has only a branch and a commit, as those of release 0.1.0 do."""
        refs = self._refs
        if not refs or branch == refs.branch or refs.is_default(branch):
            return False
        if not git.is_hash(fact.commit):
            return False
        if self._anchors and self._anchors.is_unchanged(fact):
            return False
        return self._asking(refs).lacks_work_of(fact, branch)

    @cached_property
    def _refs(self) -> Refs | None:
        """The repository's branches, or None if there is no repository, or no commit yet."""
        checkout = git.top(self._root)
        refs = Refs(checkout) if checkout else None
        return refs if refs and refs.head else None

    def _asking(self, refs: Refs) -> "Inquiry":
        if self._inquiry is None:
            from glia_workers.core.recall.annotate.branches.inquiry import Inquiry  # seldom needed

            self._inquiry = Inquiry(self._root, refs)
        return self._inquiry
