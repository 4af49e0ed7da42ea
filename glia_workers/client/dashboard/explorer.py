"""How the dashboard reads code, commits and conversations. It is no part of the public API."""

import builtins
from collections.abc import Iterable, Mapping
from pathlib import Path

from glia_workers.client.memory import Memory
from glia_workers.core.errors import InputError, ProjectError
from glia_workers.core.model.kinds import PAST_KINDS
from glia_workers.core.recall.past.conversations import dialogue
from glia_workers.core.recall.past.conversations.dialogue import Dialogue, Editing
from glia_workers.core.recall.past.search import Past
from glia_workers.core.recall.results import Hit, ShownPast, Via, fact_hit
from glia_workers.core.recall.views.code import shaping
from glia_workers.core.recall.views.code.opening import Opened, open_code
from glia_workers.core.recall.views.code.results import Choices, ShownCode
from glia_workers.core.recall.views.neighbours import Neighbours, neighbours


class Explorer(Memory):
    """A memory that opens things whole, for a person to read."""

    def code(self, name: str, line: int | None = None) -> Opened | Choices:
        """Return all of the file or the definition so named, or else what the name may mean."""
        with self._read({}) as reader:
            found = open_code(name, line, reader, self._project)
        self._upgrading_if_old(found.shown if isinstance(found, Opened) else found)
        return found

    def opened(self, id: str, scope: str | None = None) -> Hit | Opened:
        """Return the fact with this id, or else the code so named."""
        try:
            self._stores.locate(id, scope, whole_id=True)
        except InputError:
            if any(sign in id for sign in "#:") or self.indexed([id]):
                if isinstance(found := self.code(id), Choices):
                    raise InputError(f"{id!r} names several places in the code") from None
                return found
        return fact_hit(self._fact(id, scope), 1.0)

    def neighbours(self, centre: Hit | Opened, wanted: Mapping[str, slice]) -> Neighbours:
        """Return the first few in each of a memory's relations, or those that are `wanted`."""
        with self._read({}) as reader:
            return neighbours(centre, reader, wanted)

    def with_history(self, shown: ShownCode) -> ShownCode:
        """Add to some code the commits that shaped it, and the files that change with it."""
        with self._read({"kind": "code"}) as reader:
            return shaping.with_history(shown, self._stores, reader.code) if reader.code else shown

    def indexed(self, paths: Iterable[str]) -> builtins.list[str]:
        """Return those of some paths that are in the index, and so can be opened."""
        with self._read({"kind": "code"}) as reader:
            files = map(reader.code.file, paths) if reader.code else ()
            return [file.path for file in files if file and not file.state.skipped]

    def path_filter(self, typed: str) -> str:
        """Return the path filter that someone means by what they have typed so far.

        A leading `/` is the project's root, unless the whole path leads into the project. What is
        neither a path nor the end of one, as `utils/jwt` for `src/utils/jwt.ts`, is a part of one.
        """
        path = typed.strip()
        if path.startswith("/") and not Path(path).is_relative_to(self.root):
            path = path.lstrip("/")
        try:
            with self._read({"path": path}) as reader:
                is_found = reader.filters.path_matches(reader.code, reader.facts)
        except (ProjectError, OSError, ValueError):
            raise InputError(f"{typed[:200]!r} is no path in the project {self.root}") from None
        return path if is_found or path.startswith(("/", "./", "../")) else f"*{path}*"

    def commit(self, id: str) -> ShownPast:
        """Return the commit whose hash starts so, with its links."""
        found = Past(self._stores, PAST_KINDS).show(id)
        if found is None or found.kind != "commit":
            raise InputError(f"the index has no commit {id!r}; run `glia scan` if it is new")
        return found

    def links_of(self, conversation: str) -> builtins.list[Via]:
        """Return a conversation's links to the commits that it made."""
        found = Past(self._stores, PAST_KINDS).show(conversation)
        return found.linked if found else []

    def dialogue(self, id: str, offset: int | None, size: int) -> Dialogue:
        """Return a page of a conversation: from `offset`, or else around the turn so named."""
        if not self._stores.conversations.exists():
            raise dialogue.missing(id)
        with self._stores.conversations.read() as snapshot:
            return dialogue.page(snapshot, id, offset, size)

    def editing(self, path: str) -> builtins.list[Editing]:
        """Return the conversations that edited a file, the latest first."""
        if not self._stores.conversations.exists():
            return []
        with self._stores.conversations.read() as snapshot:
            return dialogue.editing(snapshot, path)
