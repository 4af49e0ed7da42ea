"""The project that a server serves, and the agents that are connected to it."""

import os
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from glia_workers.client.hooks.serving import answering_hooks
from glia_workers.client.mcp.readers import Readers
from glia_workers.client.memory import Memory
from glia_workers.core.errors import AmbiguousIdError, GliaError, InputError
from glia_workers.core.model.kinds import PAST_KINDS
from glia_workers.core.project.paths import STATE_FOLDER, Project, enclosing_project
from glia_workers.core.recall.results import Hit
from glia_workers.core.store.facts.records import Learned
from glia_workers.tasks.index import quick_look
from glia_workers.tasks.process import presence

# How long after the watcher starts a call waits for the index. A small project is done by then.
_SETTLING_SECONDS = 5.0
# If there is an index, the watcher and workers start this much later, unless a call finds it out of
# date. Their imports would otherwise take the cores from the first answers.
_HEAD_START_SECONDS = 1.0
_MOST_SESSIONS = 1000  # whose last recall is kept; an HTTP connection may never say it has gone

# Returns a context in which something more is done for a project, such as answering commands.
Sideline = Callable[[Project], AbstractContextManager[object]]


class LastRecall(NamedTuple):
    """A connection's last recall, which explains what it fetches or judges next."""

    query: str
    found: frozenset[str]  # the ids of its hits
    used: list[str]  # those that the agent has since fetched or found helpful


class _AgentMemory(Memory):
    """A memory whose notes keep their codes, so that a tool can choose among them."""

    _serving_since = time.time_ns() // 1000

    def _for_caller(self, notes: Iterable[str]) -> list[str]:
        return list(notes)

    def is_current_before_any_watcher(self) -> bool:
        """Return whether no watcher has checked the files yet, but none of them has changed."""
        if any(p.role == "watcher" and p.ready for p in presence.running(self._project)):
            return False
        return quick_look.finds_no_change(self._live)


class Workspace:
    """One project's memory, with the state that a server keeps for its connections."""

    def __init__(self, project: Project, *, named: bool, sideline: Sideline = nullcontext) -> None:
        self.project = project
        self.memory = _AgentMemory(project)
        self._readers = Readers(partial(_AgentMemory, project))
        self._named = named
        self._sideline = sideline
        self._stack = ExitStack()
        self._lock = threading.Lock()
        self._is_serving = False
        self._watching_since: float | None = None
        self._head_start = threading.Timer(_HEAD_START_SECONDS, self._watch)
        self._head_start.daemon = True
        self.sessions: set[str] = set()  # those that have working facts
        self.last_recalls: dict[str, LastRecall] = {}
        self.keep_current()

    def memory_for(self, *, writing: bool) -> AbstractContextManager[Memory]:
        """Lend a memory for one call. Those that write share one, and a reader gets its own."""
        return nullcontext(self.memory) if writing else self._readers.lent()

    def has_folder(self, folder: Path) -> bool:
        """Return whether a folder is in this project, and not in another that lies within it."""
        if not self.is_known_project or not folder.is_dir():
            return False
        return self.project.root in (folder, enclosing_project(folder))

    def record_recall(self, session: str, query: str, hits: Sequence[Hit]) -> None:
        """Remember a session's last recall, and drop the oldest if too many are kept."""
        with self._lock:
            self.last_recalls.pop(session, None)
            self.last_recalls[session] = LastRecall(query, frozenset(hit.id for hit in hits), [])
            if len(self.last_recalls) > _MOST_SESSIONS:
                del self.last_recalls[next(iter(self.last_recalls))]

    @property
    def is_known_project(self) -> bool:
        """Whether the folder is surely a project: it was named, or has a memory or a repository.

        A client may start its servers anywhere, and no folder may be indexed by accident.
        """
        marks = (self.project.root / name for name in (STATE_FOLDER, ".git"))
        return self._named or any(map(os.path.lexists, marks))

    def keep_current(self) -> None:
        """If the folder is surely a project, keep it indexed and answer hooks until `close`."""
        with self._lock:
            if self._is_serving or not self.is_known_project:
                return
            self._is_serving = True
            self._stack.enter_context(answering_hooks(self.project, self._readers.lent))
            self._stack.enter_context(self._sideline(self.project))
        if self.project.index.exists():
            self._head_start.start()
        else:
            self._watch()

    def _watch(self) -> float:
        """Start a watcher and workers unless that is done, and return when it was."""
        with self._lock:
            if self._watching_since is None:
                self._watching_since = time.monotonic()
                self._stack.enter_context(self.memory.kept_current())
            return self._watching_since

    def index_notes(self) -> list[str]:
        """Say why an answer about code may be incomplete, after a short wait for a new watcher."""
        if not self._is_serving:
            advice = "Pass your project's folder as `project`; glia_scan would index this one"
            return [f"{self.project.root} is no git repository. {advice}."]
        try:
            if not self.project.state.exists():  # it was deleted, and the watcher waits for it
                with suppress(GliaError):
                    self.project.make_folders()
            if self.memory.is_current_before_any_watcher():
                return []
            settled_at = self._watch() + _SETTLING_SECONDS
            while (behind := self.memory.behind()) != 0:
                if time.monotonic() > settled_at:
                    break
                time.sleep(0.05)
        except GliaError as error:
            return [f"The index may be out of date: {error}"]
        if behind is None:
            return ["The index is catching up: ask again in a few seconds."]
        return [f"The index is catching up: {behind:,} files to go."] if behind else []

    def end_session(self, session: str) -> None:
        """Clear a session's working facts, if it has any."""
        if session in self.sessions:
            self.sessions.discard(session)
            with suppress(GliaError):  # if they stay, nobody sees them, and they expire
                self.memory.end_session(session)

    def close(self) -> None:
        """End every session, let the watcher and workers go, and close the memory."""
        self._head_start.cancel()
        if self._head_start.is_alive():
            self._head_start.join()
        with self._stack:
            for session in list(self.sessions):
                self.end_session(session)
        self._readers.close()
        self.memory.close()


def folder_named(name: str, start: Path) -> Path:
    """Return the folder that a call gives as its `project`. A relative one begins at `start`."""
    try:
        return (start / Path(name).expanduser()).resolve()
    except (ValueError, RuntimeError) as error:
        raise InputError(f"the project {name!r} is not a folder: {error}") from None


@dataclass(frozen=True, slots=True)
class Agent:
    """The caller of a tool: its connection, its name and what it is allowed to do."""

    workspace: Workspace
    session: str
    author: str | None
    may_write: bool = True
    is_remote: bool = False
    lent: Memory | None = None  # by the workspace, for the call that is running

    @property
    def memory(self) -> Memory:
        return self.lent or self.workspace.memory

    @property
    def past(self) -> tuple[str, ...]:
        """The kinds of past that the agent may see. Conversations are never served over HTTP."""
        return ("commit",) if self.is_remote else PAST_KINDS

    def scope(self, wanted: str | None) -> str | None:
        """Return the scope to use for the one that the agent wants.

        A remote agent gets only the project: its token is for that, and the global facts are the
        owner's own.
        """
        if self.is_remote and wanted == "global":
            raise InputError("global facts are not served over HTTP")
        return "project" if self.is_remote else wanted

    def working_id(self, id: str) -> str:
        """Add the session to a working fact's id, since two agents may each have a "plan"."""
        return f"{id.removesuffix(f'@{self.session}')}@{self.session}"

    def use(self, hit: Hit, verdict: str, query: str | None = None) -> Learned:
        """Record that the agent fetched or judged a hit.

        If its last recall found the hit, the use is tied to that query and to the hits used before.
        """
        if hit.layer == "working":
            return Learned(hit.id, verdict)  # it will not last long enough to learn from
        last, beside = self.workspace.last_recalls.get(self.session), []
        if last and hit.id in last.found and query in (None, last.query):
            query, beside = last.query, [id for id in last.used if id != hit.id][-3:]
            if verdict != "unhelpful":
                last.used.append(hit.id)
        wait = verdict != "fetched"
        send = partial(self.memory.feedback, query=query, scope=hit.scope, wait=wait)
        with suppress(InputError):  # a hit in `beside` has gone since it was used
            return send(hit.id, verdict, beside=beside)[0]
        return send(hit.id, verdict)[0]

    def find(self, id: str, scope: str | None = None) -> Hit | None:
        """Return what has this whole id, or else this session's working fact so named."""
        scope = self.scope(scope)
        for name in (id, self.working_id(id)):
            with suppress(InputError):
                found = self.memory.fetch(name, scope=scope)
                if found.id == name and self._may_see(found):
                    return found
        return None

    def find_loosely(self, id: str, scope: str | None = None) -> Hit | None:
        """Return what `find` does, or else the fact whose id starts so, or the code so named.

        Raise AmbiguousIdError if several ids start so.
        """
        if found := self.find(id, scope):
            return found
        try:
            found = self.memory.fetch(id, scope=self.scope(scope))
        except AmbiguousIdError:
            raise
        except InputError:
            return None
        return found if self._may_see(found) else None

    def _may_see(self, hit: Hit) -> bool:
        return hit.layer != "working" or hit.session == self.session
