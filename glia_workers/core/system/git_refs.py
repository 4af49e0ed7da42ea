"""Where a repository's branches point, read from git's own files so that no process is started."""

import os
import re
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from glia_workers.core.system import git

USUAL_DEFAULTS = ("main", "master", "trunk")
_HASH = re.compile("[0-9a-f]{40,64}")
_LOG_BYTES = 1_000_000  # of the end of HEAD's log, which is some thousands of entries
_MOVE = re.compile(r"^(\w+) [^\t\n]*\tcheckout: moving from (\S+) to (\S+)$", re.MULTILINE)


class Refs:
    """The branches of the repository that a checkout belongs to, each read once."""

    def __init__(self, checkout: Path) -> None:
        self._checkout = checkout
        self._own, self._common = git.folders_of(checkout)

    @cached_property
    def branch(self) -> str | None:
        """The branch that is checked out or is being rebased, or None if there is none."""
        if self._table is not None:
            return git.head(self._checkout).get("branch")
        names = ("HEAD", "rebase-merge/head-name", "rebase-apply/head-name")
        texts = (_text(self._own / name).removeprefix("ref: ").strip() for name in names)
        return next((t.removeprefix("refs/heads/") for t in texts if t.startswith("refs/")), None)

    @cached_property
    def head(self) -> str | None:
        """The commit that is checked out, or None if there is none yet."""
        text = _text(self._own / "HEAD").strip()
        if self._table is not None:
            return git.head(self._checkout).get("commit")
        return text if _HASH.fullmatch(text) else self._commit(text.removeprefix("ref: "))

    def is_default(self, branch: str) -> bool:
        """Return whether a branch is one that work is merged into in the end."""
        return branch in USUAL_DEFAULTS or branch == self._other_default

    @cached_property
    def default_tips(self) -> list[str]:
        """The last commits of the default branch, here and on the remotes."""
        names = dict.fromkeys(filter(None, [*USUAL_DEFAULTS, self._other_default]))
        return list(dict.fromkeys(tip for name in names for tip in self.tips(name)))

    def tips(self, branch: str) -> list[str]:
        """Return the last commit of a branch here, and then on each remote."""
        names = [f"refs/heads/{branch}", *(f"refs/remotes/{r}/{branch}" for r in self._remotes)]
        return list(dict.fromkeys(filter(None, map(self._commit, names))))

    def last_tip(self, branch: str) -> str | None:
        """Return a branch's last commit or, if it is deleted, the one at which it was left."""
        left = (commit for commit, name, _ in reversed(self._moves) if name == branch)
        return next(iter(self.tips(branch)), None) or next(left, None)

    @cached_property
    def _other_default(self) -> str | None:
        """The default branch by the remote's word or, with no usual one, the first one used."""
        named = _text(self._common / "refs/remotes/origin/HEAD").strip()
        if named.startswith(start := "ref: refs/remotes/origin/"):
            return named.removeprefix(start)
        if any(map(self.tips, USUAL_DEFAULTS)):
            return None
        first = _MOVE.search(_text(self._common / "logs/HEAD", _LOG_BYTES))
        return first[2] if first else _text(self._common / "HEAD").strip().partition("heads/")[2]

    @cached_property
    def _moves(self) -> list[tuple[str, str, str]]:
        """Each recent switch of this checkout: the commit and the branch left, and the next."""
        return _MOVE.findall(_text(self._own / "logs/HEAD", -_LOG_BYTES))

    @cached_property
    def _remotes(self) -> list[str]:
        return re.findall(
            r'(?m)^\[remote "([^"\n]+)"\]', _text(self._common / "config", _LOG_BYTES)
        )

    def _commit(self, ref: str) -> str | None:
        """Return the commit that a full name such as `refs/heads/main` points to."""
        if not ref.startswith("refs/") or ".." in ref or "\\" in ref:
            return None
        if _HASH.fullmatch(loose := _text(self._common / ref).strip()):
            return loose
        listing = self._packed if self._table is None else self._table
        end = listing.find(f" {ref}\n")
        found = listing[listing.rfind("\n", 0, end) + 1 : end] if end > 0 else ""
        return found if _HASH.fullmatch(found) else None

    @cached_property
    def _packed(self) -> str:
        return _text(self._common / "packed-refs", 2**31)

    @cached_property
    def _table(self) -> str | None:
        """What git lists, if the repository keeps its references in a table that only git reads."""
        is_table = os.path.lexists(self._common / "reftable")
        return git.run(self._checkout, "show-ref") or "" if is_table else None


def _text(file: Path, most: int = 1000) -> str:
    """Return the first bytes of a regular file, or with a negative count its last. Else ""."""
    with suppress(OSError, ValueError):
        if file.is_file():
            size = file.stat().st_size
            with file.open("rb") as opened:
                opened.seek(max(size + most, 0) if most < 0 else 0)
                return git.decoded(opened.read(min(abs(most), size)))
    return ""
