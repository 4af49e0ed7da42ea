"""Finding the mentions of files and folders that are gone."""

import os
import posixpath
from collections.abc import Iterator, Sequence

from glia_workers.core.extract import roles
from glia_workers.core.model.glyph import Role
from glia_workers.core.recall.views.review.instructions import mentions
from glia_workers.core.recall.views.review.instructions.checkout import Checkout, by_name, name_of
from glia_workers.core.recall.views.review.instructions.history import History, Version
from glia_workers.core.recall.views.review.instructions.mentions import Gone, Line, Mention
from glia_workers.core.system import git

# A `config.json` that was once among the tests' data is not the one that a line means.
_ASIDE = (Role.TEST, Role.EXAMPLE, Role.GENERATED)


def gone(lines: Sequence[Line], checkout: Checkout, history: History) -> Iterator[Gone]:
    """Yield each mention of a path that git once tracked and that is there no more."""
    found = (mention for line in lines for mention in mentions.paths(line))
    missing = [mention for mention in found if _is_missing(mention, checkout)]
    if not missing:
        return
    deleted = {v.path: v for v in reversed(history.versions) if v.is_deleted}
    namesakes = by_name(deleted)
    for mention in missing:
        path = _old_path(mention, namesakes.get(name_of(_readings(mention)[0]), set()), checkout)
        if path is None or checkout.ignores(path):
            continue
        inside = (v for v in history.versions if f"{v.path}/".startswith(f"{path}/"))
        last = next(version for version in inside if version.is_deleted)
        if _may_be_short(mention, checkout) and not _meant_old(mention, path, last, history):
            continue
        commit = history.removal(last)
        now = _moved_to(path, last, history.renames(commit), checkout)
        yield Gone(mention, path if path == last.path else f"{path}/", path, commit, now=now)


def _readings(mention: Mention) -> list[str]:
    """Return what a path means from its file's folder, from the folder it rules, and the root."""
    line, written = mention.line, mention.written.lstrip("/")
    folders = dict.fromkeys([posixpath.dirname(line.file), line.folder, ""])
    return [posixpath.normpath(posixpath.join(folder, written)) for folder in folders]


def _ending(mention: Mention) -> str | None:
    """Return a mention as the end of a longer path, unless it says where it starts."""
    return None if mention.written.startswith(("/", "./", "../")) else _readings(mention)[-1]


def _is_missing(mention: Mention, checkout: Checkout) -> bool:
    if mention.written.startswith("/") and not mention.before.endswith(("](", "`")):
        return False
    inside = [path for path in _readings(mention) if not path.startswith("../")]
    if not inside or any(checkout.has(p) or os.path.lexists(checkout.root / p) for p in inside):
        return False
    end = _ending(mention)
    return not (end and "/" not in end and checkout.ending(end))  # a name alone may be anywhere


def _old_path(mention: Mention, namesakes: set[str], checkout: Checkout) -> str | None:
    """Return the path that a mention meant, of those that had a file deleted."""
    if mention.written.startswith("/") and "." not in name_of(mention.written):
        return None  # it is as likely to be a route, or a command of the agent's
    if exact := next((path for path in _readings(mention) if path in namesakes), None):
        return exact
    end = _ending(mention)
    is_sample = mention.line.is_code and roles.role(mention.written, "") in _ASIDE
    if end is None or is_sample or checkout.ending(end):
        return None
    fitting = (path for path in sorted(namesakes) if path.endswith(f"/{end}"))
    is_aside = roles.role(end, "") in _ASIDE
    return next((p for p in fitting if is_aside or roles.role(p, "") not in _ASIDE), None)


def _may_be_short(mention: Mention, checkout: Checkout) -> bool:
    """Return whether a path such as `app/main.py` may be short for `src/app/main.py`."""
    end = _ending(mention)
    return bool(end and checkout.ending(end))


def _meant_old(mention: Mention, old: str, last: Version, history: History) -> bool:
    """Return whether a path was there when its line was committed or, failing that, of late."""
    if written := history.first_with(mention.written, mention.line.file):
        return git.run(history.root, "cat-file", "-e", f"{written}:./{old}") is not None
    return history.is_recent(last)


def _moved_to(path: str, last: Version, renames: dict[str, str], checkout: Checkout) -> str | None:
    """Return where a file or a folder is now, if git saw it move or only one path ends like it."""
    new, rest = renames.get(last.path, ""), last.path.removeprefix(path)
    if new and new.endswith(rest) and checkout.has(now := new.removesuffix(rest)):
        return now
    longer = checkout.ending(path)
    return longer[0] if len(longer) == 1 else None
