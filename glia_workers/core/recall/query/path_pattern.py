"""What a path filter matches: a file, a folder with all that is below it, or a glob."""

import re
from fnmatch import translate

from glia_workers.core import limits
from glia_workers.core.errors import InputError

_LONGEST_GLOB = 4096  # characters
_MOST_CHARACTERS = 50_000  # in all the readings of one glob, which double with each choice
_BRACES = re.compile(r"\{([^{},]*+,[^{}]*+)\}")
_ANY_FOLDERS = re.compile(r"(?<![^/])\*\*/")
_BRACKETS = re.compile(r"\[++[^\[\]/]*+\]?")
_ESCAPED_BRACKET = re.compile(r"\\([\[\]])")


class PathPattern:
    """A path filter, ready to be matched against paths from the project's root.

    `*` and `?` match any characters, even `/`. `**/` matches any folders or none, `{a,b}` matches
    either, and `[ab]` matches one of those characters or else itself, as in `trips/[id]/`.
    """

    def __init__(self, written: str) -> None:
        self._path = written.removeprefix("./").rstrip("/")
        self._glob = None
        if any(sign in self._path for sign in "*?[{"):
            globs = [glob + below for glob in _plain_globs(self._path) for below in ("", "/*")]
            self._glob = re.compile("|".join(map(translate, globs)))

    def matches(self, path: str) -> bool:
        """Return whether the pattern names this file or a folder above it."""
        if self._path in (".", "") or f"{path}/".startswith(f"{self._path}/"):
            return True
        return bool(self._glob and self._glob.match(path))


def _plain_globs(pattern: str) -> list[str]:
    """Return every reading of a pattern as a glob that `fnmatch` knows, and the pattern itself."""
    limits.require_within("the glob", len(pattern), _LONGEST_GLOB)
    size = 0
    globs = [_ESCAPED_BRACKET.sub(r"\1", pattern)]
    for readings in (_brace_readings, _folder_readings, _bracket_readings):
        waiting, globs = [(glob, 0) for glob in globs], []
        while waiting:
            glob, start = waiting.pop()
            if not (found := readings(glob, start)):
                globs.append(glob)
            waiting += found
            size += sum(len(reading) + 1 for reading, _ in found)
            if size > _MOST_CHARACTERS:
                raise InputError(f"the glob {pattern[:80]!r} has too many choices; simplify it")
    return list(dict.fromkeys([pattern, *globs]))


# Each of these finds the first choice at or after `start`. It returns the glob for each way to
# choose, with the place from which to go on.


def _brace_readings(glob: str, start: int) -> list[tuple[str, int]]:
    if not (match := _BRACES.search(glob, start)):
        return []
    # Braces nest, and the innermost are found first, so the search starts over.
    return [(_replaced(match, choice)[0], 0) for choice in match[1].split(",")]


def _folder_readings(glob: str, start: int) -> list[tuple[str, int]]:
    match = _ANY_FOLDERS.search(glob, start)
    return [_replaced(match, ""), _replaced(match, "*/")] if match else []


def _bracket_readings(glob: str, start: int) -> list[tuple[str, int]]:
    if not (match := _BRACKETS.search(glob, start)):
        return []
    return [_replaced(match, match[0]), _replaced(match, match[0].replace("[", "[[]"))]


def _replaced(match: re.Match[str], text: str) -> tuple[str, int]:
    """Return a glob with `text` in place of a match, and the place where that text ends."""
    head = match.string[: match.start()] + text
    return head + match.string[match.end() :], len(head)
