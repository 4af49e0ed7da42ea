"""The project that a server serves, and the agents that are connected to it."""

import os
import threading
import time
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from glia_workers.client.memory import Memory
from glia_workers.core.errors import GliaError, InputError
from glia_workers.core.project.paths import STATE_FOLDER, Project
from glia_workers.core.recall.results import Hit
from glia_workers.core.store.facts.records import Learned

# A small project is indexed in this time, and an agent's first question deserves an answer.
_SETTLING_SECONDS = 5.0
_MOST_INQUIRIES = 1000  # a connection over HTTP may never say that it has gone


class Inquiry(NamedTuple):
    """A connection's last recall, which explains what it fetches or judges next."""

    query: str
    found: frozenset[str]
    used: list[str]


class _AgentMemory(Memory):
    """A memory whose notes keep their codes, so that a tool can choose among them."""

    def _shown(self, notes: Iterable[str]) -> list[str]:
        return list(notes)


class Workspace:
    def __init__(self, project: Project, *, named: bool) -> None:
        self.project = project
        self.memory = _AgentMemory(project)
        self._named = named
        self._stack = ExitStack()
        self._lock = threading.Lock()
        self._kept_since: float | None = None
        self.sessions: set[str] = set()  # those that have working facts
        self.inquiries: dict[str, Inquiry] = {}
        self.keep_current()

    def asked(self, session: str, query: str, hits: Sequence[Hit]) -> None:
        with self._lock:
            self.inquiries.pop(session, None)
            self.inquiries[session] = Inquiry(query, frozenset(hit.id for hit in hits), [])
            if len(self.inquiries) > _MOST_INQUIRIES:
                del self.inquiries[next(iter(self.inquiries))]

    @property
    def is_certain(self) -> bool:
        """A client may start its servers anywhere, and no folder is indexed by accident."""
        marks = (self.project.root / name for name in (STATE_FOLDER, ".git"))
        return self._named or any(map(os.path.lexists, marks))

    def keep_current(self) -> None:
        with self._lock:
            if self._kept_since is None and self.is_certain:
                self._kept_since = time.monotonic()
                self._stack.enter_context(self.memory.kept_current())

    def index_notes(self) -> list[str]:
        """Why an answer about code may be incomplete."""
        if self._kept_since is None:
            return [f"{self.project.root} is no git repository; glia_scan would index it."]
        try:
            while (behind := self.memory.behind()) != 0:
                if time.monotonic() > self._kept_since + _SETTLING_SECONDS:
                    break
                time.sleep(0.05)
        except GliaError as error:
            return [f"The index may be out of date: {error}"]
        if behind is None:
            return ["The index is catching up: ask again in a few seconds."]
        return [f"The index is catching up: {behind:,} files to go."] if behind else []

    def end(self, session: str) -> None:
        if session in self.sessions:
            self.sessions.discard(session)
            with suppress(GliaError):  # they are hidden from everyone, and expire
                self.memory.end_session(session)

    def close(self) -> None:
        with self._stack:
            for session in list(self.sessions):
                self.end(session)
        self.memory.close()


@dataclass(frozen=True, slots=True)
class Agent:
    """Who is calling a tool."""

    workspace: Workspace
    session: str
    author: str | None
    may_write: bool = True
    is_remote: bool = False

    @property
    def memory(self) -> Memory:
        return self.workspace.memory

    def scope(self, asked: str | None) -> str | None:
        """A token is for one project, and the global facts are its owner's own."""
        if self.is_remote and asked == "global":
            raise InputError("global facts are not served over HTTP")
        return "project" if self.is_remote else asked

    def working_id(self, id: str) -> str:
        """Two agents may each have a note called "plan"."""
        return f"{id.removesuffix(f'@{self.session}')}@{self.session}"

    def use(self, hit: Hit, verdict: str, query: str | None = None) -> Learned:
        if hit.layer == "working":
            return Learned(hit.id, verdict)  # it will not last long enough to learn from
        last, beside = self.workspace.inquiries.get(self.session), []
        if last and hit.id in last.found and query in (None, last.query):
            query, beside = last.query, [id for id in last.used if id != hit.id][-3:]
            last.used.extend([hit.id] * (verdict != "unhelpful"))
        say = partial(
            self.memory.feedback,
            hit.id,
            verdict,
            query=query,
            scope=hit.scope,
            wait=verdict != "fetched",
        )
        with suppress(InputError):  # one of the others has gone since
            return say(beside=beside)[0]
        return say()[0]

    def find(self, id: str, scope: str | None = None) -> Hit | None:
        """A lasting memory before this connection's note of the same name."""
        scope = self.scope(scope)
        for name in (id, self.working_id(id)):
            with suppress(InputError):
                found = self.memory.fetch(name, scope=scope)
                if found.layer != "working" or found.session == self.session:
                    return found
        return None
