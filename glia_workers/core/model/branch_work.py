"""The work on a branch that a fact is about, in a form that any checkout can be searched for.

It is stored as one short JSON array in `Fact.work`, and holds hashes and names but no code.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from glia_workers.core import limits
from glia_workers.core.model.fact import Draft, Fact

GENERAL = "general"  # the entry of a fact that was learned on a branch and is not about its work
_KEPT = 2  # entries for one fact, which may have been stated on several branches
_LONGEST = limits.LABEL_CHARACTERS - 10  # which leaves room for the brain file's prefix
_HASH = re.compile("[0-9a-f]{7,64}")


@dataclass(frozen=True, slots=True)
class Work:
    """Some changes on a branch, committed or not."""

    branch: str
    base: str  # the commit at which the branch left the default one
    commit: str  # the one that was checked out
    is_committed: bool  # whether that commit has all of these changes
    marks: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by path; see `branches/marks`

    def encoded(self) -> str:
        """Return the work as it is stored. If that is too long, it loses its last files."""
        marks = {path: " ".join(some) for path, some in self.marks.items()}
        row = [self.branch[:200], self.base[:16], self.commit[:16], int(self.is_committed), marks]
        text = json.dumps(row, ensure_ascii=False, separators=(",", ":"))
        fewer = dict(list(self.marks.items())[:-1])
        return text if len(text) <= _LONGEST else replace(self, marks=fewer).encoded()


def works_of(entries: Sequence[str]) -> list[Work]:
    """Decode a fact's entries. There is no work if any says that the fact is general."""
    return [] if GENERAL in entries else [work for work in map(_decoded, entries) if work]


def restated(old: Fact, draft: Draft) -> list[str]:
    """Return a fact's entries after it is said again in the same words.

    Saying it where it is about no unmerged work makes it general. Saying a general fact on another
    branch leaves it so.
    """
    if not (draft.branch or draft.commit):
        return draft.work or old.work
    new = draft.work or []
    if not works_of(new):
        return [GENERAL] if old.work else []
    if not works_of(old.work):
        return new if old.branch == draft.branch else old.work
    branches = {work.branch for work in works_of(new)}
    others = [work.encoded() for work in works_of(old.work) if work.branch not in branches]
    return [*others, *new][-_KEPT:]


@lru_cache(4096)
def _decoded(text: str) -> Work | None:
    """Parse a stored entry. It may have been edited by hand, or come from a later release."""
    try:
        branch, base, commit, is_committed, marks = json.loads(text)
        if not (_HASH.fullmatch(base) and _HASH.fullmatch(commit) and branch.isprintable()):
            return None
        by_path = {path: tuple(some.split()) for path, some in marks.items() if path.isprintable()}
        return Work(branch, base, commit, bool(is_committed), by_path)
    except (ValueError, TypeError, AttributeError):
        return None
