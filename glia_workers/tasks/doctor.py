"""Health checks. Each finding says what to run."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass

from glia_workers.core.errors import GliaError
from glia_workers.core.store import checks
from glia_workers.core.store.facts import FactStore
from glia_workers.core.store.index import Index
from glia_workers.core.store.stores import Stores
from glia_workers.tasks import status


@dataclass(frozen=True, slots=True)
class Finding:
    check: str
    level: str  # ok, warning or error
    detail: str


@dataclass(frozen=True, slots=True)
class Health:
    ok: bool  # no finding is an error
    findings: list[Finding]
    digest: str | None  # with `deep`, if the stores are sound


def examine(stores: Stores, *, deep: bool) -> Health:
    findings = [
        _store("facts", stores.facts["project"], deep),
        _store("code index", stores.index, deep),
        *_queue(stores),
    ]
    ok = all(finding.level != "error" for finding in findings)
    return Health(ok, findings, _digest(stores) if deep and ok else None)


def _store(name: str, store: FactStore | Index, deep: bool) -> Finding:
    if not store.exists():
        return Finding(name, "warning", f"{store.path} is missing; run `glia scan`")
    try:
        with store.read() as snapshot:
            if deep:
                checks.check_pages(snapshot)
                checks.check_regions(snapshot)
                checks.check_glyphs(snapshot)
            return Finding(name, "ok", f"{snapshot.corpus.size:,} stored")
    except GliaError as error:
        return Finding(name, "error", str(error))


def _queue(stores: Stores) -> Iterator[Finding]:
    backlog = status.backlog(stores.project)
    if backlog.failed:
        yield Finding("queue", "error", f"{backlog.failed:,} jobs have failed; see `glia jobs`")
    else:
        yield Finding("queue", "ok", f"{backlog.unfinished:,} jobs to do")


def _digest(stores: Stores) -> str:
    facts, index = stores.facts["project"], stores.index
    with ExitStack() as stack:
        return checks.digest(
            stack.enter_context(index.read()) if index.exists() else None,
            stack.enter_context(facts.read()) if facts.exists() else None,
        )
