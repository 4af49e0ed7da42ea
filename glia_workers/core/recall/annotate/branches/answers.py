"""What git has been found to say about facts, kept so that the next read need not ask it again.

It is a cache in the state folder: losing it, or failing to write it, costs only time.
"""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from glia_workers.core.project.paths import STATE_FOLDER
from glia_workers.core.system import file_stat, files

_FILE = "branch-answers.json"
_HEADS_KEPT = 4  # enough to switch between a few branches
ORDINARY = ""  # the answer for a fact that is not unmerged


class Answers:
    """The answers for one commit. An unmerged fact's answer names what else it depends on."""

    def __init__(self, root: Path, head: str, is_ancestor: Callable[[str], bool]) -> None:
        self._path = root / STATE_FOLDER / _FILE
        self._head = head
        self._is_ancestor = is_ancestor
        self._by_head = dict(_read(self._path, file_stat.at(self._path)))
        self._known = self._by_head.pop(head, None)
        self._new: dict[str, str] = {}

    def get(self, question: object) -> str | None:
        """Return the answer to a question, which may be any JSON value, if it is known."""
        if self._known is None:
            # Work that had arrived in a commit has arrived in all that follow it.
            earlier = next(filter(self._is_ancestor, reversed(self._by_head)), "")
            inherited = self._by_head.get(earlier, {}).items()
            self._known = {}
            self._new = {key: answer for key, answer in inherited if answer == ORDINARY}
        key = _key(question)
        return self._new.get(key, self._known.get(key))

    def put(self, question: object, answer: str) -> None:
        self._new[_key(question)] = answer

    def save(self) -> None:
        """Write the answers if there are new ones, and the project has a state folder."""
        if not self._new:
            return
        every = [*self._by_head.items(), (self._head, (self._known or {}) | self._new)]
        with suppress(OSError), files.scratch(self._path.parent) as draft:
            draft.write_text(json.dumps(dict(every[-_HEADS_KEPT:])))
            draft.replace(self._path)


def _key(question: object) -> str:
    return hashlib.sha256(json.dumps(question).encode()).hexdigest()[:16]


@lru_cache(8)
def _read(path: Path, stat: str) -> dict[str, dict[str, str]]:
    """Return the answers in a file, by commit. A warm reader parses each state of it once."""
    with suppress(OSError, ValueError, AttributeError, TypeError):
        stored = json.loads(path.read_bytes()) if stat and path.is_file() else {}
        return {head: dict(answers) for head, answers in stored.items() if head.isalnum()}
    return {}
