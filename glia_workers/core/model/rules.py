"""Rules: facts whose `about` is a list of globs, such as `src/**/*.ts, !**/*.test.ts`."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import lru_cache

from glia_workers.core.model.fact import Fact

TAG = "rule"  # by which the search index finds the rules, without reading every fact
_SEPARATOR = ", "
EVERY_FILE = ("*", "**", "**/*", "**/*.*")
_BRACES = re.compile(r"\{([^{}]*)\}")
_MOST_CHOICES = 256  # that one glob's braces are expanded to, since each pair multiplies them


def about(patterns: Iterable[str]) -> str:
    """Return the `about` of a rule that applies to these globs."""
    tidied = []
    for pattern in patterns:
        glob = re.sub(", +", ",", pattern).replace("\\", "/").removeprefix("./").lstrip("/")
        tidied.append(f"{glob}**" if glob.endswith("/") else glob)
    return _SEPARATOR.join(dict.fromkeys(filter(None, tidied)))


def globs(about: str) -> list[str]:
    """Return the paths or globs that an `about` names, without those that it excludes."""
    return [glob for glob in about.split(_SEPARATOR) if not glob.startswith("!")]


def covers(about: str, path: str) -> bool:
    """Return whether a path matches one of the globs in an `about`, and none that starts with !."""
    path = path.removeprefix("./")
    if not re.search("[*?{,]", about):  # one file or folder, in whose name brackets are plain
        return f"{path}/".startswith(f"{about}/")
    matched = [glob for glob in about.split(_SEPARATOR) if _matches(glob.removeprefix("!"), path)]
    return bool(matched) and not any(glob.startswith("!") for glob in matched)


def for_file(facts: Iterable[Fact], path: str) -> list[Fact]:
    """Return the rules among some facts that single out a file. A rule for every file does not."""
    narrow = (fact for fact in facts if TAG in fact.tags and fact.about not in EVERY_FILE)
    return [fact for fact in narrow if fact.about and covers(fact.about, path)]


def _matches(glob: str, path: str) -> bool:
    """Return whether a glob matches a path, or a folder above it."""
    names = path.split("/")
    return any(_matches_names(choice, names) for choice in _choices(glob))


def _matches_names(glob: str, names: list[str]) -> bool:
    """Match a glob that has no braces against the names in a path, without backtracking."""
    parts = glob.split("/") if "/" in glob else ["**", glob]  # a lone name matches at any depth
    matched = {0}  # each number of names that the parts so far can match
    for part in parts:
        if part == "**":
            matched = set(range(min(matched), len(names) + 1))
        else:
            fits = (n for n, name in enumerate(names) if name == part or fnmatchcase(name, part))
            matched = {n + 1 for n in fits if n in matched}
        if not matched:
            return False
    return len(names) in matched or parts[-1] != "*"  # `src/*` stays out of deeper folders


@lru_cache(maxsize=1024)
def _choices(glob: str) -> tuple[str, ...]:
    """Expand a glob's braces: `*.{ts,tsx}` gives `*.ts` and `*.tsx`."""
    pending, done = [glob], list[str]()
    while pending and len(done) < _MOST_CHOICES:
        text = pending.pop()
        if braces := _BRACES.search(text):
            before, after = text[: braces.start()], text[braces.end() :]
            pending += [before + choice + after for choice in braces[1].split(",")]
        else:
            done.append(text)
    return tuple(done)
