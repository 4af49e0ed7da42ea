"""Health checks. They only read, and each finding that is not ok says what to run."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from glia_workers.core.backup import archive
from glia_workers.core.errors import GliaError, RefusedError
from glia_workers.core.project.paths import Project, scope_flag
from glia_workers.core.store import checks
from glia_workers.core.store.code_index.store import Index
from glia_workers.core.store.facts.store import FactStore
from glia_workers.core.store.sqlite.database import check_pages, size_of
from glia_workers.core.stores import BackupStores, Stores
from glia_workers.tasks.admin import status
from glia_workers.tasks.facts.inbox import Inbox
from glia_workers.tasks.jobs import embed
from glia_workers.tasks.pipeline.auto_backup import is_due
from glia_workers.tasks.process import presence

OK, WARNING, ERROR = "ok", "warning", "error"
_LARGE_BYTES = 64 * 2**20  # a WAL or unused space above this size gets a warning
_SILENT_SECONDS = 30  # a process with no heartbeat for this long gets a warning
_OLD_BACKUP_SECONDS = 86_400  # a backup this old gets a warning, if facts have changed
# WAL needs shared memory and working locks, which these file systems do not give across machines.
_UNSAFE = {"9p", "afpfs", "afs", "ceph", "cifs", "davfs", "drvfs", "glusterfs", "lustre", "nfs"}
_UNSAFE |= {"nfs4", "rclone", "s3fs", "smb3", "smbfs", "sshfs", "vboxsf", "virtiofs", "webdav"}


@dataclass(frozen=True, slots=True)
class Finding:
    """The result of one health check. Its level is "ok", "warning" or "error"."""

    check: str
    level: str
    detail: str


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
    if not isinstance(stores, BackupStores):
        project = stores.project
        findings += [*_project(stores), *_queue(project, deep), _processes(project)]
        findings += [*_backups(stores), _wal(project), _file_systems(project)]
        findings += _embeddings(stores, deep)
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
    if free > _LARGE_BYTES:
        return Finding(name, WARNING, f"{free / 1e6:,.0f} MB are unused; run `glia compact`")
    return Finding(name, OK, f"{count:,} {'verified' if deep else 'stored'}")


def _project(stores: Stores) -> Iterator[Finding]:
    """Check for bad project files, lost or hidden facts, and a missing index."""
    for problem in status.problems(stores.project):
        yield Finding("project files", ERROR, problem)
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
    """Check that running processes respond, and that a watcher has a worker."""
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


def _wal(project: Project) -> Finding:
    """Check that no write-ahead log has grown too large."""
    paths = (project.store("project"), project.store("global"), project.index, project.queue)
    size, path = max((size_of(path, "-wal"), path) for path in paths)
    if size > _LARGE_BYTES:
        fix = "close any program that has kept it open, then run `glia compact`"
        return Finding("WAL", WARNING, f"that of {path} has grown to {size / 1e6:,.0f} MB; {fix}")
    return Finding("WAL", OK, f"the largest is {size / 1e6:.1f} MB")


def _file_systems(project: Project) -> Finding:
    """Check that the databases are on file systems where SQLite's WAL is safe."""
    mounts = {Path(part.mountpoint): part.fstype for part in psutil.disk_partitions(all=True)}
    kinds = []
    for folder, move in ((project.state, "the project"), (project.home, "GLIA_HOME")):
        kind = next((mounts[p] for p in (folder, *folder.parents) if p in mounts), "unknown")
        kinds.append(kind)
        if kind.lower().removeprefix("fuse.") in _UNSAFE:
            problem = f"{folder} is on {kind}, where WAL is unsafe"
            advice = f"run `glia backup` and move {move} to a local disk"
            return Finding("file system", WARNING, f"{problem}; {advice}")
    return Finding("file system", OK, ", ".join(dict.fromkeys(kinds)))


def _digest(stores: Stores) -> str:
    """Return the digest of the code index and the project's facts."""
    both: list[Index | FactStore] = [stores.index, stores.facts["project"]]
    with ExitStack() as stack:
        return checks.digest(*(stack.enter_context(s.read()) for s in both if s.exists()))
