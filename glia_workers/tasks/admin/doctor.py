"""Health checks. They change nothing, and each finding that is not ok says what to run."""

import shlex
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field

from glia_workers.core.backup import archive
from glia_workers.core.errors import GliaError, RefusedError
from glia_workers.core.model.validation import has_credential
from glia_workers.core.project.paths import Project, scope_flag
from glia_workers.core.store import checks
from glia_workers.core.store.code_index.store import Index
from glia_workers.core.store.facts.store import FactStore
from glia_workers.core.store.sqlite.database import check_pages
from glia_workers.core.stores import BackupStores, Stores
from glia_workers.core.system import git
from glia_workers.tasks.admin import conversation_upkeep, disk_checks, status
from glia_workers.tasks.admin.finding import ERROR, OK, WARNING, Finding
from glia_workers.tasks.facts.inbox import Inbox
from glia_workers.tasks.index import upgrade
from glia_workers.tasks.jobs import embed
from glia_workers.tasks.pipeline.auto_backup import is_due
from glia_workers.tasks.process import presence

_LISTED_IDS = 20  # in one finding
_SILENT_SECONDS = 30  # a process with no heartbeat for this long gets a warning
_OLD_BACKUP_SECONDS = 86_400  # a backup this old gets a warning, if facts have changed


@dataclass(frozen=True, slots=True)
class Health:
    """The report of `glia doctor`: every finding, and what was repaired."""

    ok: bool  # no finding is an error
    findings: list[Finding]
    digest: str | None  # with `deep`, if the stores are sound
    repaired: list[str] = field(default_factory=list)


def examine(stores: Stores, *, deep: bool) -> Health:
    """Run every health check. With `deep`, verify all stored data and compute the digest."""
    findings = [_store(store, deep=deep) for store in stores.existing_facts()]
    if stores.index.exists():
        findings.append(_store(stores.index, deep=deep))
    if stores.facts["project"].is_shared:
        findings.append(_server(stores.facts["project"], deep))
    is_sound = all(finding.level != ERROR for finding in findings)
    digest = _digest(stores) if deep and is_sound else None
    findings += _credentials(stores)
    findings += conversation_upkeep.findings(stores, deep=deep)
    if not isinstance(stores, BackupStores):
        project = stores.project
        findings += [*_project(stores), *_queue(project, deep), _processes(project)]
        findings += [*_backups(stores), disk_checks.wal(project)]
        findings += [disk_checks.file_systems(project), disk_checks.space(project)]
        findings += [*_commits(stores, deep), *_embeddings(stores, deep)]
    return Health(all(finding.level != ERROR for finding in findings), findings, digest)


def _server(store: FactStore, deep: bool) -> Finding:
    """Check that the team's server answers, and with `deep` that the replica matches it."""
    role = ""
    try:
        if deep:
            store.verify()
        else:
            store.require_current()
        store.require_writable()
    except GliaError as error:
        if store.fault or not isinstance(error, RefusedError):
            return Finding("server", ERROR, str(error))
        role = ", read-only"
    team = store.membership()
    assert team
    return Finding("server", OK, f"{team.project or 'no facts yet'} on {team.server}{role}")


def _commits(stores: Stores, deep: bool) -> Iterator[Finding]:
    """Check the commit index, if there is one, for damage and for commits that it lacks."""
    if not stores.commits.exists():
        return
    try:
        if deep:
            stores.commits.verify()
        with stores.commits.read() as snapshot:
            count, state = snapshot.count(), snapshot.state
    except GliaError as error:
        yield Finding("commit index", ERROR, str(error))
        return
    if state.problem:
        yield Finding("commit index", WARNING, state.problem)
        return
    unread = f", and {state.unread:,} still to read" if state.unread else ""
    cut = "; raise `max_commits` for older ones" if state.is_cut else ""
    yield Finding("commit index", OK, f"{count:,} {'verified' if deep else 'stored'}{unread}{cut}")


def _embeddings(stores: Stores, deep: bool) -> Iterator[Finding]:
    """Check the embeddings, if they are on. Recall works without them, so none is an error."""
    try:
        now = embed.state(stores)
        if now.on and deep:
            stores.vectors.verify()
    except GliaError as error:
        yield Finding("embeddings", WARNING, str(error))
        return
    if now.on:
        detail = now.problem or f"{now.embedded:,} of {now.total:,}, by {now.model}"
        yield Finding("embeddings", WARNING if now.problem else OK, detail)


def _store(store: FactStore | Index, *, deep: bool) -> Finding:
    """Check one store for damage and for unused space."""
    name = store.title
    try:
        with store.read() as snapshot:
            if deep:
                checks.check_everything(snapshot)
            elif store.reader.schema.precious:
                check_pages(snapshot.connection, quick=True)
            count, free = snapshot.corpus.size, snapshot.free_bytes()
    except GliaError as error:
        return Finding(name, ERROR, str(error))
    if free > disk_checks.LARGE_BYTES:
        return Finding(name, WARNING, f"{free / 1e6:,.0f} MB are unused; run `glia compact`")
    return Finding(name, OK, f"{count:,} {'verified' if deep else 'stored'}")


def _credentials(stores: Stores) -> Iterator[Finding]:
    """Look for credentials that older rules let into a fact or its history."""
    for store in stores.existing_facts():
        ids: dict[str, None] = {}
        with suppress(GliaError), store.read_offline() as snapshot:  # its own finding reports that
            ids = {fact.id: None for fact in snapshot.every_wording() if has_credential(fact)}
        if ids:
            listed = shlex.join(list(ids)[:_LISTED_IDS])
            yield Finding(
                "credentials",
                WARNING,
                f"{store.scope} facts that hold what looks like a credential, now or in their "
                f"history: {len(ids):,}. Check each with `glia history ID`, change the credential, "
                f"and erase them with `glia forget --purge --scope {store.scope} -- {listed}`",
            )


def _project(stores: Stores) -> Iterator[Finding]:
    """Check for bad project files, a refusing git, lost or hidden facts, and a missing index."""
    for problem in status.problems(stores.project):
        yield Finding("project files", ERROR, problem)
    if distrust := git.distrust(stores.project.root):
        yield Finding("git", WARNING, distrust)
    for note in stores.lost_notes():
        yield Finding("lost facts", ERROR, note)
    for note in stores.hidden_notes():
        yield Finding("hidden facts", WARNING, note)
    if not stores.index.exists():
        yield Finding("code index", WARNING, "there is none; run `glia scan`")


def _queue(project: Project, deep: bool) -> Iterator[Finding]:
    """Check for failed or stuck jobs, and for bad files in the inbox."""
    try:
        backlog = status.backlog(project, verify=deep)
        stuck = status.jobs(project, "retrying", 1)
    except GliaError as error:
        yield Finding("queue", ERROR, str(error))
        return
    has_worker = any(process.role == "worker" for process in presence.running(project))
    if backlog.failed:
        advice = "`glia jobs` shows why, and `glia jobs retry` runs them again"
        yield Finding("queue", ERROR, f"failed jobs: {backlog.failed:,}; {advice}")
    elif stuck:
        yield Finding("queue", WARNING, f"jobs are held up: {stuck[0].error}; see `glia jobs`")
    elif backlog.waiting and not has_worker:
        yield Finding("queue", WARNING, f"{backlog.waiting:,} waiting, no worker; run `glia scan`")
    else:
        yield Finding("queue", OK, f"{backlog.unfinished:,} to do")
    for problem in Inbox(project.inbox).problems().values():
        yield Finding("inbox", WARNING, f"{problem}; mend it or remove it from {project.inbox}")


def _processes(project: Project) -> Finding:
    """Check that running processes are current and respond, and that a watcher has a worker."""
    if advice := upgrade.advice(project):
        return Finding("watcher", WARNING, advice)
    running = presence.running(project)
    roles = {process.role for process in running}
    if silent := [p for p in running if p.silent_seconds > _SILENT_SECONDS]:
        who = f"the {silent[0].role} (process {silent[0].pid})"
        return Finding("watcher", WARNING, f"{who} does not respond; run `glia down`, then `up`")
    if "watcher" not in roles:
        return Finding("watcher", OK, "not running; `glia up --detach` would follow every save")
    if "worker" not in roles:
        return Finding("watcher", WARNING, "running with no worker; run `glia worker`")
    return Finding("watcher", OK, "running")


def _backups(stores: Stores) -> Iterator[Finding]:
    """Check that each fact store's last backup is intact and recent enough."""
    for store in stores.existing_facts():
        name, last = f"{store.scope} backup", stores.shelves[store.scope].latest()
        again = f"run `glia backup{scope_flag(store.scope)}`"
        if last and not archive.is_intact(last):
            yield Finding(name, ERROR, f"the last one, {last.path}, is damaged; {again}")
            continue
        told = f"the last was at {last.created_at[:19]}Z" if last else "there is none yet"
        try:
            is_behind = is_due(store, last, _OLD_BACKUP_SECONDS)
        except GliaError:
            is_behind = False  # the store's own finding says what is wrong
        if is_behind:
            yield Finding(name, WARNING, f"{told}, and facts have changed; {again}")
        else:
            yield Finding(name, OK, told)


def _digest(stores: Stores) -> str:
    """Return the digest of the code index and the project's facts."""
    both: list[Index | FactStore] = [stores.index, stores.facts["project"]]
    with ExitStack() as stack:
        return checks.digest(*(stack.enter_context(s.read()) for s in both if s.exists()))
