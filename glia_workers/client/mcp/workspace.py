"""The project that a server serves, and the agents that are connected to it."""

import os
import threading
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass

from glia_workers.client.memory import Memory
from glia_workers.core.errors import GliaError, InputError
from glia_workers.core.project import STATE_FOLDER, Project
from glia_workers.core.recall.results import Hit

# A small project is indexed in this time, and an agent's first question deserves an answer.
_SETTLING_SECONDS = 5.0


class Workspace:
    def __init__(self, project: Project, *, named: bool) -> None:
        self.project = project
        self.memory = Memory(project)
        self._named = named
        self._stack = ExitStack()
        self._lock = threading.Lock()
        self._kept_since: float | None = None
        self.sessions: set[str] = set()  # those that have working facts
        self.keep_current()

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
            return ["The index is catching up: no watcher has checked the files yet."]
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

    def fetch(self, id: str) -> Hit:
        with suppress(InputError):
            return self.memory.fetch(self.working_id(id), scope=self.scope(None))
        with suppress(InputError):
            found = self.memory.fetch(id, scope=self.scope(None))
            if found.layer != "working" or found.session == self.session:
                return found
        raise InputError(f"there is no memory {id!r}; take an id from glia_recall")
