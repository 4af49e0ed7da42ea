"""A user who talks to an agent, and the audit of what the conversation store kept of that."""

import itertools
import json
import random
import time
from collections import Counter
from collections.abc import Callable, Collection
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import apsw

from glia_workers import GliaError, Memory

STEPS = ("storing", "stored", "forgetting")  # inside a commit, after it, and inside a forget
_TURNS = 4  # in each conversation


def talker(root: Path, name: str, chance: random.Random, record: Callable[..., None]) -> None:
    """Each transcript grows by halves of lines, and is deleted once it is known to be stored."""
    memory, folder = Memory.open(root), root.with_name("transcripts")
    for number in itertools.count():
        session = f"{name}-{number}"
        path, texts = folder / f"{session}.jsonl", []
        try:
            folder.mkdir(exist_ok=True)
            for turn in range(_TURNS):
                texts.append(f"Turn {turn} of {session}.")
                row = {"type": "user", "sessionId": session, "uuid": texts[-1]}
                line = json.dumps(row | {"message": {"content": texts[-1]}}) + "\n"
                for half in (line[:40], line[40:]):
                    with path.open("a") as file:
                        file.write(half)
                    time.sleep(chance.uniform(0, 0.1))
                done = memory.import_facts(path, wait=turn == _TURNS - 1)
                if not done.failed:
                    record(event="said", texts=texts, path=str(path), queued=bool(done.queued))
            if not done.failed and chance.random() < 0.3:
                record(event="forgetting", session=session)
                memory.forget_conversations(session)
                record(event="forgot", session=session)
                memory.import_facts(path)
            if not done.failed:
                path.unlink()
        except (GliaError, OSError) as error:  # a lock, or a full disk
            record(event="refused", why=str(error))
            time.sleep(0.2)


@dataclass(frozen=True, slots=True)
class Audit:
    turns_acknowledged: int
    conversations_forgotten: int
    turns_lost: list[str]
    turns_doubled_or_out_of_order: list[str]
    forgotten_but_kept: list[str]

    @property
    def wrong(self) -> list[str]:
        return [*self.turns_lost, *self.turns_doubled_or_out_of_order, *self.forgotten_but_kept]


def audit(records: Path, store: Path, only_queued: Collection[str]) -> Audit:
    """Compare the talkers' own records with the store's tables, read without the product."""
    events = [
        json.loads(line)
        for path in sorted(records.glob("talker*.ndjson"))
        for line in path.read_text().splitlines()
    ]
    stored = []
    if store.exists():
        query = """SELECT session, position, text FROM turns
            JOIN conversations ON conversations.row = conversation"""
        with closing(apsw.Connection(str(store), flags=apsw.SQLITE_OPEN_READONLY)) as connection:
            stored = list(connection.execute(query))
    may_be_gone, gone = (
        {e["session"] for e in events if e["event"] == kind} for kind in ("forgetting", "forgot")
    )
    owed = {
        text
        for e in events
        if e["event"] == "said" and Path(e["path"]).stem not in may_be_gone
        if not (e["queued"] and e["path"] in only_queued)
        for text in e["texts"]
    }
    counts = Counter(text for _, _, text in stored)
    return Audit(
        turns_acknowledged=len(owed),
        conversations_forgotten=len(gone),
        turns_lost=sorted(owed - counts.keys()),
        turns_doubled_or_out_of_order=[
            text
            for session, position, text in stored
            if counts[text] > 1 or text != f"Turn {position - 1} of {session}."
        ],
        forgotten_but_kept=sorted(gone & {session for session, _, _ in stored}),
    )
