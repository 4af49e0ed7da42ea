"""The audit: the writers' own records against the store's tables, read without the product."""

import json
from collections import Counter
from collections.abc import Collection
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import apsw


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


def audit(records: Path, store: Path, only_queued: Collection[str]) -> Audit:
    events: list[dict[str, Any]] = [
        json.loads(line)
        for path in sorted(records.glob("*.ndjson"))
        for line in path.read_text().splitlines()
    ]
    acks = {e["text"]: e["status"] for e in events if e["event"] == "ack"}
    with closing(apsw.Connection(str(store), flags=apsw.SQLITE_OPEN_READONLY)) as connection:
        history = list(connection.execute("SELECT fact, record ->> 'content' FROM history"))
        facts = dict(connection.execute("SELECT id, record ->> 'content' FROM facts"))

    # No two writes share a text. A second application would repeat one, or add a row with none.
    effects = Counter(text for _, text in history)
    missing = [text for text in acks if not effects[text]]
    lost = [text for text in missing if not (acks[text] == "queued" and text in only_queued)]
    last = {e["id"]: e["text"] for e in events if e["event"] == "try" and effects[e["text"]]}
    counts = Counter(event["event"] for event in events)
    return Audit(
        acknowledged=len(acks),
        refused=counts["refused"],
        lost=lost,
        lost_with_a_deleted_queue=len(missing) - len(lost),
        applied_twice=sorted({id for id, text in history if text is None or effects[text] > 1}),
        out_of_order=[id for id, text in last.items() if facts.get(id) != text],
        reads=counts["read"],
        edits=counts["edit"],
        errors=[f"{e['role']}: {e['why']}" for e in events if e["event"] == "error"],
    )
