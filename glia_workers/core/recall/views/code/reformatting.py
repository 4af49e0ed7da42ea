"""Telling a commit that only reformats code from one that changes it."""

import re
from pathlib import Path

from glia_workers.core.extract import fingerprint
from glia_workers.core.store.commits.tables import StoredCommit
from glia_workers.core.system import git, git_log

_SWEEPING = 100  # a commit with more files than this is not about any one of them
_MANY = 10  # with this many files, a subject that speaks of formatting is believed
_OF_FORMATTING = re.compile(
    r"""^style\b | \b(re-?format\w* | formatting | formatter | re-?indent\w* | whitespace | lint\w*
    | code.?style | pre-commit | line.endings | prettier | gofmt | rustfmt | cargo.fmt
    | clang-format | eslint | isort | pyupgrade | autopep8 | pep.?8 | yapf | ruff
    | (run|ran|apply|with).black)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_LAYOUT = b" \t\r\n\f\\'\"(),;"  # what a formatter may add or take away


def ignored_revisions(root: Path) -> frozenset[str]:
    """Return the commits that the repository lists as reformatting, for `git blame` to skip."""
    return frozenset(git_log.hashes_in((git.top(root) or root) / ".git-blame-ignore-revs"))


def is_bulk(commit: StoredCommit) -> bool:
    """Return whether a commit's size and subject show that it swept over its files."""
    count, subject = commit.files.count("\0"), commit.message.partition("\n")[0]
    return count > _SWEEPING or (count >= _MANY and bool(_OF_FORMATTING.search(subject)))


def is_all(path: str, before: bytes | None, after: bytes | None) -> bool:
    """Return whether reformatting is all that happened between two versions of a text."""
    if before is None or after is None:
        return False
    if before.translate(None, _LAYOUT) != after.translate(None, _LAYOUT):
        return False
    # Those characters can matter, as in `(a + b) * c`. Only a lexer can tell, and it is slower.
    old, new = (text.decode(errors="replace") for text in (before, after))
    name = fingerprint.lexed_as(path, new)
    return fingerprint.tokens(name, old) == fingerprint.tokens(name, new)
