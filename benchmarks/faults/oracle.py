"""The audit: the writers' own records against the store's tables, read without the product."""

import json
from collections import Counter
from collections.abc import Collection
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import apsw

from benchmarks.faults.actors import CONTESTED


@dataclass(frozen=True, slots=True)
class Audit:
    acknowledged: int
    refused: int  # the writer was told so, during a lock or a full disk
    lost: list[str]
    lost_with_a_deleted_queue: int  # only ever acknowledged as queued; the documented exception
    applied_twice: list[str]
    out_of_order: list[str]  # facts that do not hold the last write that reached them
    reads: int
    edits: int
    errors: list[str]  # any exception in a reader, and any but GliaError in a writer

    @property
    def wrong(self) -> list[str]:
        return [*self.lost, *self.applied_twice, *self.out_of_order, *self.errors]


class Tables(NamedTuple):
    history: list[tuple[str, str | None, int]]  # each event's fact, text and stamp
    facts: dict[str, str]


def in_sqlite(store: Path) -> Tables:
    with closing(apsw.Connection(str(store), flags=apsw.SQLITE_OPEN_READONLY)) as connection:
        return Tables(
            list(connection.execute("SELECT fact, record ->> 'content', stamp FROM history")),
            dict(connection.execute("SELECT id, record ->> 'content' FROM facts")),
        )


def in_postgres(url: str) -> Tables:
    from benchmarks.postgres import sql

    rows = "FROM (SELECT kind, value::json AS v FROM glia_rows) AS given WHERE kind ="
    text = "(v ->> 'record')::json ->> 'content'"
    return Tables(
        sql(url, f"SELECT v ->> 'fact', {text}, (v ->> 'stamp')::bigint {rows} 'event'"),
        dict(sql(url, f"SELECT v ->> 'id', {text} {rows} 'fact'")),
    )


def audit(records: Path, tables: Tables, only_queued: Collection[str]) -> Audit:
    events: list[dict[str, Any]] = [
        json.loads(line)
        for path in sorted(records.glob("*.ndjson"))
        for line in path.read_text().splitlines()
    ]
    acks = {e["text"]: e["status"] for e in events if e["event"] == "ack"}
    history, facts = tables

    # No two writes share a text. A second application would repeat one, or add a row with none.
    effects = Counter(text for _, text, _ in history)
    missing = [text for text in acks if not effects[text]]
    lost = [text for text in missing if not (acks[text] == "queued" and text in only_queued)]
    last = {e["id"]: e["text"] for e in events if e["event"] == "try" and effects[e["text"]]}
    # Across queues, the later stamp wins.
    by_stamp = sorted(history, key=lambda event: event[2])
    last |= {id: text for id, text, _ in by_stamp if id.startswith(CONTESTED)}
    counts = Counter(event["event"] for event in events)
    return Audit(
        acknowledged=len(acks),
        refused=counts["refused"],
        lost=lost,
        lost_with_a_deleted_queue=len(missing) - len(lost),
        applied_twice=sorted({id for id, text, _ in history if text is None or effects[text] > 1}),
        out_of_order=[id for id, text in last.items() if facts.get(id) != text],
        reads=counts["read"],
        edits=counts["edit"],
        errors=[f"{e['role']}: {e['why']}" for e in events if e["event"] == "error"],
    )


def crashes(records: Path) -> list[str]:
    log = (records / "stderr.log").read_text(errors="replace")
    _, mark, rest = log.partition("Traceback")
    return [f"a process crashed: {mark}{rest[:3000]}"] if mark else []
