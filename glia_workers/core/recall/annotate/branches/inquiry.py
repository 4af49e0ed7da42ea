"""Searching a checkout's files and history for some work, whichever way it may have come."""

import json
import sys
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from glia_workers.core.model.branch_work import Work
from glia_workers.core.model.fact import Fact, split_anchor
from glia_workers.core.recall.annotate.branches import marks
from glia_workers.core.recall.annotate.branches.answers import ORDINARY, Answers
from glia_workers.core.recall.annotate.branches.marks import History, Text
from glia_workers.core.recall.annotate.current_files import parse
from glia_workers.core.recall.annotate.places import FilePlaces
from glia_workers.core.system import git, git_diff
from glia_workers.core.system.git_refs import Refs

if TYPE_CHECKING:
    from glia_workers.core.recall.annotate.branches.branch_diff import BranchDiff


class Inquiry:
    """One read's questions about work on other branches. Each is put to git at most once."""

    def __init__(self, root: Path, refs: Refs) -> None:
        self._root = root
        self._refs = refs
        self._head = str(refs.head)
        self._is_ancestor = cache(self._is_ancestor_of_head)
        self._on_disk = cache(lambda path: Text(git_diff.text_on_disk(root, path)))
        self._history = cache(self._history_of)
        self._diff = cache(self._diff_to)
        self._last_tip = cache(refs.last_tip)
        self.answers = Answers(root, self._head, self._is_ancestor)

    def has(self, work: Work) -> bool:
        """Return whether the checkout has some work, or once had it."""
        if marks.are_shown(work.marks, self._on_disk):
            return True
        return not self._recalled(work.encoded(), work.branch, lambda: not self._has_had(work))

    def lacks_work_of(self, fact: Fact, branch: str) -> bool:
        """Return whether a fact with no record of its work is about work that has not arrived."""
        question = [fact.content, fact.about, fact.commit, branch, self._last_tip(branch)]
        return self._recalled(question, branch, lambda: self._lacks_work_of(fact, branch))

    def _recalled(self, question: object, branch: str, is_lacking: Callable[[], bool]) -> bool:
        """Return whether work is lacking. That it is holds until its branch or HEAD moves."""
        answer = self.answers.get(question)
        if answer == ORDINARY:
            return False
        lacking = f"lacking at {self._last_tip(branch)}"
        if answer != lacking:
            answer = lacking if is_lacking() else ORDINARY
            self.answers.put(question, answer)
        return answer == lacking

    def _has_had(self, work: Work) -> bool:
        """Return whether the work came with its commit, its content, its branch or its fact."""
        if (work.is_committed and self._is_ancestor(work.commit)) or self._was_shown(work):
            return True
        return self._has_revised(work) or work.encoded() in self._committed_entries

    def _was_shown(self, work: Work) -> bool:
        """Return whether the commits since the branch left have made the work's marks."""
        return marks.are_shown(work.marks, lambda path: self._history(work.base, path))

    def _has_revised(self, work: Work) -> bool:
        """Return whether what the branch later made of the same files has arrived."""
        tip = self._last_tip(work.branch)
        if not tip or (tip.startswith(work.commit) and work.marks):
            return False
        if self._is_ancestor(tip):
            start = work.base if work.is_committed else work.commit
            return bool(git_diff.between(self._root, start, tip, list(work.marks)))
        final = self._diff(tip, work.base).work_in(work.marks, work.branch)
        return final is not None and self._was_shown(final)

    def _lacks_work_of(self, fact: Fact, branch: str) -> bool:
        from glia_workers.core.recall.annotate.branches.evidence import Subject

        # The work may not have been committed yet when the fact was learned.
        for end in dict.fromkeys(filter(None, [fact.commit, self._last_tip(branch)])):
            diff = self._diff(end, self._head)
            if diff.files:
                subject = Subject(fact.content, self._spans(fact, end, diff))
                if work := diff.work_about(subject, branch):
                    return not self._has_had(work)
        return False

    def _spans(self, fact: Fact, commit: str, diff: "BranchDiff") -> list[tuple[str, int, int]]:
        """Return the lines that a fact's code has in a commit, if the branch changed its file."""
        path, symbol = split_anchor(fact.about or "")
        if not fact.anchors or all(file.path != path for file in diff.files):
            return []
        if not symbol:
            return [(path, 0, sys.maxsize)]
        (text,) = git_diff.texts_at(self._root, [(commit, path)])
        place = FilePlaces(path, parse(path, text or "").chunks).at(symbol)
        return [(path, *place.lines)] if place else []

    def _is_ancestor_of_head(self, commit: str) -> bool:
        return git.run(self._root, "merge-base", "--is-ancestor", commit, self._head) is not None

    def _history_of(self, base: str, path: str) -> History:
        return History(git_diff.since(self._root, base, self._head, [path]))

    def _diff_to(self, end: str, other: str) -> "BranchDiff":
        """Return what a commit has that another lacks, apart from the default branch's work."""
        from glia_workers.core.recall.annotate.branches.branch_diff import BranchDiff

        whole = BranchDiff(self._root, end, [other, *self._refs.default_tips])
        # Only the point where they parted counts, as the default branch may have the work by now.
        return BranchDiff(self._root, end, [whole.base]) if whole.base else whole

    @cached_property
    def _committed_entries(self) -> set[str]:
        """The work of the facts that HEAD shares, which were written only beside that work.

        A shallow clone has no other sign of work that was changed after it arrived.
        """
        how = ("-h", "-o", "-E", "--no-color", "--no-line-number", "--no-column")
        where = (self._head, "--", "brain.ndjson", "brain-facts")
        found = git.run(self._root, "grep", *how, r'"~work ([^"\\]|\\.)*"', *where) or ""
        return {_unescaped(line).removeprefix("~work ") for line in found.split("\n")}


def _unescaped(literal: str) -> str:
    try:
        return str(json.loads(literal))
    except ValueError:
        return ""
