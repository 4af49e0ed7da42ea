"""The MCP tools. Each tool's docstring and fields are sent to the model on every turn."""

import time
from abc import abstractmethod
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from typing import Any, ClassVar, Literal

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, model_validator

from glia_workers.client.mcp import code_replies, learn_replies, replies, reviewing
from glia_workers.client.mcp.arguments import Labels, is_placeholder
from glia_workers.client.mcp.replies import Reply
from glia_workers.client.mcp.workspace import Agent
from glia_workers.core.errors import GliaError, InputError, UnknownSymbolError
from glia_workers.core.limits import SMALLEST_BUDGET
from glia_workers.core.model import past_ids
from glia_workers.core.model.fact import Fact
from glia_workers.core.model.note import Note, NoteCode
from glia_workers.core.project import links
from glia_workers.core.recall.results import Hit, ShownPast
from glia_workers.core.recall.views.code.results import ShownCode

# How long a scan runs before it is left to the workers. Clients give up after a minute or so.
_SCAN_SECONDS = 25
_FILTERS = {"kind", "tags", "layer", "scope", "path", "author", "since", "until", "branch"}

Layer = Literal["semantic", "episodic", "procedural", "working"]
Scope = Literal["project", "global"]


class Tool(BaseModel):
    """One call of a tool. Its fields are the arguments, and the class's name names the tool."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)
    writes: ClassVar[bool] = False
    destroys: ClassVar[bool] = False
    # The arguments in which a word such as "null" may be meant, so that `run` must judge it.
    verbatim: ClassVar[tuple[str, ...]] = ()

    project: str | None = Field(None, description="Its folder, if asked for")

    @model_validator(mode="before")
    @classmethod
    def _without_unused(cls, given: dict[str, Any]) -> dict[str, Any]:
        """Leave out the arguments that a model filled without meaning to give them."""
        return {name: value for name, value in given.items() if cls._may_be_meant(name, value)}

    @classmethod
    def _may_be_meant(cls, name: str, value: object) -> bool:
        has_its_type = isinstance(value, str) or (name == "tags" and isinstance(value, list))
        return not is_placeholder(value) or (name in cls.verbatim and has_its_type and value != "")

    @abstractmethod
    def run(self, agent: Agent) -> Reply:
        """Carry out this call for an agent."""


class Recall(Tool):
    """Search this project's code, facts and past. Use before reading files or deciding."""

    verbatim = ("query", "tags", "path", "author", "branch")
    query: str = Field("", description="Omit to list facts")
    top_k: int = Field(
        5,
        ge=1,
        le=50,
        validation_alias=AliasChoices("top_k", "limit"),
        description="Past hits are extra",
    )
    adapt: bool = Field(False, description="Count the best hits as used")
    explore: bool = Field(False, description="Add callers, callees, linked facts")
    kind: Literal["fact", "code", "commit", "conversation"] | None = None
    tags: Labels = []
    layer: Layer | None = None
    scope: Scope | None = None
    path: str | None = Field(None, description="Folder or glob")
    author: str | None = None
    since: str | None = Field(None, description="Date or 7d")
    until: str | None = None
    branch: str | None = None

    def run(self, agent: Agent) -> Reply:
        if self.path:
            links.indexed_path(agent.workspace.project, self.path)  # raises if it is outside
        notes = agent.workspace.index_notes() if self.kind in (None, "code") else []
        query, filters = _words(self.query), self._filters(agent)
        adapt = self.adapt and agent.may_write
        recall = partial(agent.memory.recall, limit=self.top_k, explore=self.explore, adapt=adapt)
        found = recall(query, session=agent.session, **filters)
        if query and is_placeholder(query) and not found.hits and self._is_filtered():
            query, found = "", recall("", session=agent.session, **filters)
        reply = replies.of_recall(found, replies.TOKENS_PER_HIT * max(self.top_k, 5))
        agent.workspace.record_recall(agent.session, query, found.hits)
        return reply.with_related(found.related).with_notes(_joined_notes(notes, found.notes))

    def _filters(self, agent: Agent) -> dict[str, Any]:
        """Return the filters. One such as the tag "null" counts only if a hit really has it."""
        given = self.model_dump(include=_FILTERS)
        given.update(scope=agent.scope(self.scope), past=agent.past)
        meant = {name: value for name, value in given.items() if not is_placeholder(value)}
        probe = partial(agent.memory.recall, _words(self.query), limit=1, session=agent.session)
        for name, value in given.items():
            if value and name not in meant and probe(**meant, **{name: value}).hits:
                meant[name] = value
        return meant

    def _is_filtered(self) -> bool:
        return not all(is_placeholder(getattr(self, name)) for name in _FILTERS)


class Context(Tool):
    """Facts and code on a topic, within a token budget. No query: what to know at start."""

    verbatim = ("query",)
    query: str = ""
    budget: int = Field(1000, ge=SMALLEST_BUDGET, le=20_000)

    def run(self, agent: Agent) -> Reply:
        notes = agent.workspace.index_notes()
        query, scope = _words(self.query), agent.scope(None)
        context = partial(agent.memory.context, scope=scope, past=agent.past, session=agent.session)
        found = context(query, budget=self.budget)
        if query and is_placeholder(query) and not found.ids:
            query, found = "", context(budget=self.budget)
        budget = self.budget
        while budget > SMALLEST_BUDGET and (cost := replies.tokens(found.text)) > self.budget:
            budget = max(min(budget, found.tokens) * self.budget // cost, SMALLEST_BUDGET)
            found = context(query, budget=budget)
        reply = Reply(found.text or "Nothing is known.", {"text": found.text})
        return reply.with_notes(_joined_notes(notes, found.notes))


class Learn(Tool):
    """Remember one decision, convention, pitfall or procedure that the code does not show."""

    writes = True
    verbatim = ("content", "id", "tags")
    content: str
    source: str | None = None
    id: str | None = Field(None, description="Reuse to update")
    replaces: str | None = Field(None, description="Id of a fact it outdates or repeats")
    if_revision: int | None = Field(None, ge=0, description="Only if still at this revision")
    tags: Labels | None = None
    layer: Layer | None = Field(None, description="working: this conversation only")
    about: str | None = Field(None, description="path[:symbol]; stale when that code changes")
    scope: Scope | None = None
    outcome: str | None = Field(None, description="Of an episode")
    pinned: bool = Field(False, description="Give it at every start")

    def run(self, agent: Agent) -> Reply:
        given = self._meant()
        id = given["id"]
        old = agent.find(id, self.scope) if id else None
        replaced = self._replaced(agent)
        home = old or replaced
        scope = agent.scope(self.scope or (home.scope if home else None)) or "project"
        given.update(scope=scope, author=agent.author, replaces=replaced and replaced.id)
        if id and self.layer == "working":
            given.update(id=agent.working_id(id), scope="project")
        elif old and not self.layer:
            given["id"] = old.id
        elif not old and "@mcp-" in (id or ""):
            raise InputError(f"{id!r} is another agent's working fact")
        given["session"] = self._session(agent, old)
        if self.layer == "working":
            agent.workspace.sessions.add(agent.session)
        done = agent.memory.learn(**given)
        reply = learn_replies.of_learned(
            done, self.layer, lambda other: agent.memory.fetch(other, scope=scope).content
        )
        return reply.with_notes(agent.memory.notes(writing=True))

    def _session(self, agent: Agent, old: Hit | None) -> str | None:
        """Return the session to record, which tells the agents of one client apart."""
        if not self.layer and old and (old.content, old.author) == (self.content, agent.author):
            return None  # to repeat a fact is not to take it over
        is_in_order = (self.layer or (old and old.layer)) in ("working", "episodic")
        return agent.session if is_in_order else f"agent-{agent.session}"

    def _replaced(self, agent: Agent) -> Hit | None:
        """Return the fact that the call replaces, if it names one, or raise InputError."""
        if not self.replaces:
            return None
        found = agent.find_loosely(self.replaces, self.scope)
        if not found or found.kind != "fact":
            raise InputError(f"there is no fact {self.replaces!r} to replace; nothing was learned")
        return found

    def _meant(self) -> dict[str, Any]:
        """Return the arguments for `Memory.learn`, without an id or tags such as "null".

        Such an id counts only beside a revision, which shows that the agent has read that fact.
        An empty list of tags stays, since it removes the tags of a fact that is updated.
        """
        given = self.model_dump(exclude={"project"})
        given["pinned"] = self.pinned or None  # some models fill in every argument
        if is_placeholder(self.id) and not self.if_revision:
            given.update(id=None, if_revision=None)
        if self.tags and is_placeholder(self.tags):
            given["tags"] = None
        return given


class _ToolWithId(Tool):
    """A tool that acts on one fact or chunk."""

    verbatim = ("id",)
    id: str
    scope: Scope | None = None

    def target(self, agent: Agent, *, takes_past: bool = False) -> Hit:
        """Return the fact or chunk that the call names, or raise InputError.

        `takes_past` says that the past was searched too, so an id of it is merely unknown.
        """
        find = agent.find if is_placeholder(self.id) else agent.find_loosely  # not "null-checks"
        if hit := find(self.id, self.scope):
            return hit
        mistake = None if takes_past else past_ids.mistaken(self.id)
        raise InputError(mistake or f"there is no memory {self.id!r}; take an id from glia_recall")


class Show(_ToolWithId):
    """A hit in full; a definition with its callers, tests and facts; or a file's outline."""

    id: str = Field(description="An id, SYMBOL, PATH:SYMBOL or PATH")
    offset: int = Field(0, ge=0)
    part: str | None = Field(None, description="A list that was cut")

    def run(self, agent: Agent) -> Reply:
        known = agent.find(self.id, self.scope)
        may_be_code = known.kind == "code" if known else not is_placeholder(self.id)
        # Asking for the notes also waits for a new watcher's first scan.
        notes = agent.workspace.index_notes() if may_be_code else []
        code = self._code(agent) if may_be_code else None
        if code is None:
            return self._page(agent, known or self.target(agent, takes_past=True))
        if isinstance(code, ShownPast):
            return replies.of_page(code, self.offset).with_notes(code.notes)
        if self.part:
            return code_replies.of_list(code, self.part, self.offset)
        if isinstance(code, Hit):
            if self.offset:
                return self._page(agent, code)
            self._count_use(agent, code)
        return code_replies.of_code(code).with_notes(_joined_notes(notes, code.notes))

    def _page(self, agent: Agent, hit: Hit) -> Reply:
        """Return one page of a hit's text, with none of the lists that code has."""
        self._count_use(agent, hit)
        return replies.of_page(hit, self.offset)

    def _count_use(self, agent: Agent, hit: Hit) -> None:
        """Record that the hit was fetched, unless this call only continues an earlier one."""
        if agent.may_write and not (self.offset or self.part):
            with suppress(GliaError):  # a sandbox may forbid writing, and reading must go on
                agent.use(hit, "fetched")

    def _code(self, agent: Agent) -> ShownCode | ShownPast | None:
        """Return the code or the past that the call names, unless it names a fact or nothing."""
        try:
            shown = agent.memory.show(self.id, scope=agent.scope(self.scope), past=agent.past)
        except UnknownSymbolError:
            raise
        except InputError:
            return None
        return None if isinstance(shown, Fact) else shown


class Forget(_ToolWithId):
    """Forget a wrong or outdated fact. The user can undo it."""

    writes = destroys = True

    def run(self, agent: Agent) -> Reply:
        found = self.target(agent)
        if found.kind == "code":
            raise InputError("code follows the files; list one in .gliaignore to leave it out")
        done = agent.memory.forget(found.id, scope=found.scope)
        return Reply(f"forgot {found.id}", {"ids": done.ids})


class Feedback(_ToolWithId):
    """Judge a hit. confirm: it still holds. outdated: it no longer does. both_hold: with its \
rival. success, failure: of a procedure. dismiss, accept: an item to review."""

    writes = True
    verdict: Literal[
        "helpful",
        "unhelpful",
        "confirm",
        "outdated",
        "both_hold",
        "success",
        "failure",
        "pin",
        "unpin",
        "dismiss",
        "accept",
    ]
    query: str | None = Field(None, description="Default: the last recall's")
    other: str | None = Field(None, description="Its successor, or what also holds")

    def run(self, agent: Agent) -> Reply:
        if self.verdict in ("dismiss", "accept"):
            return reviewing.settle(agent, self.id, self.verdict, self.scope)
        if self.verdict == "confirm" and "," in self.id and not agent.find(self.id, self.scope):
            each = (self.model_copy(update={"id": id.strip()}) for id in self.id.split(","))
            return reviewing.confirm(agent, [one.target(agent) for one in each if one.id])
        return self._judge(agent, self.target(agent))

    def _judge(self, agent: Agent, found: Hit) -> Reply:
        memory = agent.memory
        if self.verdict in ("helpful", "unhelpful"):
            done = agent.use(found, self.verdict, self.query)
        elif found.kind == "code":
            raise InputError(f"{self.verdict} is for facts, and this is code")
        elif self.verdict == "confirm":
            done = memory.confirm(found.id, scope=found.scope)
        elif self.verdict in ("pin", "unpin"):
            done = memory.pin(found.id, self.verdict == "pin", scope=found.scope)
        elif self.verdict in ("success", "failure"):
            done = memory.outcome(found.id, worked=self.verdict == "success", scope=found.scope)
        elif self.verdict == "outdated" and self.other:
            done = memory.supersede(found.id, by=self.other, scope=found.scope)
        elif self.verdict == "outdated":
            (done,) = memory.feedback(found.id, "outdated", scope=found.scope)
        elif rival := self.other or found.updated_by or next(iter(found.conflicts), None):
            done = memory.both_hold(found.id, rival, scope=found.scope)
        else:
            raise InputError(
                f"{found.id} has no conflict; name the fact that also holds as `other`"
            )
        return Reply(f"{done.status} {done.id}", asdict(done))


class Scan(Tool):
    """Index files now. Seldom needed: saves are followed."""

    writes = True
    path: str = "."
    force: bool = False

    def run(self, agent: Agent) -> Reply:
        deadline = time.monotonic() + _SCAN_SECONDS

        def stop_at_deadline(done: int, total: int) -> None:
            if done < total and time.monotonic() > deadline:
                raise TimeoutError

        try:
            done = agent.memory.scan(
                self.path, force=self.force, workers=1, progress=stop_at_deadline
            )
        except TimeoutError:
            agent.workspace.keep_current()
            reply = Reply("Indexing goes on in the background.", {"finished": False})
            return reply.with_notes(agent.workspace.index_notes())
        kinds = ("added", "changed", "removed", "skipped", "failed")
        counts = {kind: len(getattr(done, kind)) for kind in kinds} | {"unchanged": done.unchanged}
        text = ", ".join(f"{number:,} {kind}" for kind, number in counts.items())
        notes = [f"{job.about}: {job.error}" for job in done.failed[:3]]
        reply = Reply(text, {"finished": True, **counts})
        return reply.with_notes([*notes, *filter(None, [done.unmerged])])


class Status(Tool):
    """What is stored, whether the index is current, and what needs review."""

    review: bool = Field(False, description="List doubtful, conflicting and duplicate facts")

    def run(self, agent: Agent) -> Reply:
        notes = agent.workspace.index_notes()
        if self.review:
            return reviewing.listed(agent).with_notes(notes)
        now = agent.memory.status(review=False)
        data: dict[str, Any] = {k: getattr(now, k) for k in ("project", "facts", "files", "chunks")}
        data |= {"current": not notes, "queued": now.jobs.unfinished, "failed": now.jobs.failed}
        notes += [*now.problems, *(f"{job.about}: {job.error}" for job in now.troubled)]
        data["to_review"] = reviewing.count(agent)
        notes += ["Pass review=true for what needs a decision."] if data["to_review"] else []
        text = "\n".join(f"{key}: {value}" for key, value in data.items())
        return Reply(text, data).with_notes(notes + agent.memory.notes(writing=True))


TOOLS: dict[str, type[Tool]] = {
    f"glia_{tool.__name__.lower()}": tool
    for tool in (Recall, Context, Learn, Show, Forget, Feedback, Scan, Status)
}


def _words(query: str) -> str:
    """Return a query, or "" if it asks for everything."""
    return query if query.replace("*", "").strip() else ""


def _joined_notes(of_index: list[str], of_memory: list[str]) -> list[str]:
    """Join a reply's notes. While the watcher is catching up, nobody needs advice to scan."""
    scans = {n for n in of_memory if isinstance(n, Note) and n.code is NoteCode.SCAN_NEEDED}
    return of_index + [note for note in of_memory if not (of_index and note in scans)]
