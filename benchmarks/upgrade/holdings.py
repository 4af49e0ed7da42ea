"""python holdings.py fill|queue|read

Fills the memory of the current folder, or prints what it holds. Either release can run this, since
it uses only what 0.1.0 promised.
"""

import json
import random
import sys
from collections import defaultdict
from contextlib import closing, suppress
from dataclasses import asdict
from pathlib import Path

import apsw

from glia_workers import GliaError, Memory

PLACES = 40  # anchored facts for each suffix of file
OUTDATED = "trial_limits.py"  # the one file that changes after its fact was learned
QUEUED = {f"queued-{n}": f"Parcel {n} of the backlog was accepted." for n in range(3)}
# What the upgrade may add to: a new fingerprint is a revision, with an event.
_GROWING = ("anchors", "about", "revision", "updated_at")


def fill(memory: Memory) -> list[str]:
    """Learn facts about real code of every kind, with history. Return the anchored ones' ids."""
    Path(OUTDATED).write_text("def most_uploads():\n    return 5\n")
    memory.scan()
    anchored = []
    for number, about in enumerate(_places(memory)):
        with suppress(GliaError):  # a name that several definitions have
            text = f"Whoever edits `{about}` asks its owner first."
            anchored.append(memory.learn(text, id=f"code-{number}", about=about).id)
    for id in anchored[::7]:
        memory.learn(f"{memory.show(id).content} It is delicate.", id=id, tags=["care"])
    memory.confirm(anchored[1])
    memory.learn("Five uploads run at once.", id="outdated", about=f"{OUTDATED}:most_uploads")
    memory.learn("Deploys are on Tuesdays.", id="deploys", pinned=True, links=[anchored[0]])
    memory.learn("Release", id="release", steps=["Tag", "Push"])
    memory.outcome("release", worked=True)
    memory.learn("A mistake.", id="gone")
    memory.learn("I like short answers.", id="mine", scope="global")
    memory.snapshot()
    memory.forget("gone")
    memory.feedback(["deploys"], query="when do we ship")
    memory.backup()
    Path(OUTDATED).write_text("def most_uploads():\n    return 9\n")
    memory.scan()
    memory.think()
    memory.snapshot()
    return anchored


def _places(memory: Memory) -> list[str]:
    """Choose files and definitions from the index, evenly among the suffixes."""
    by_suffix = defaultdict(list)
    query = "SELECT DISTINCT path, symbol FROM glyphs JOIN files ON files.row = owner ORDER BY 1, 2"
    path = next(memory.root.glob(".glia/**/index.db"))
    with closing(apsw.Connection(str(path), flags=apsw.SQLITE_OPEN_READONLY)) as index:
        for name, symbol in index.execute(query):
            if name not in (OUTDATED, ".gitattributes"):  # a snapshot adds to the latter
                by_suffix[Path(name).suffix].append(f"{name}:{symbol}" if symbol else name)
    sample = random.Random(0).sample
    return [each for found in by_suffix.values() for each in sample(found, min(PLACES, len(found)))]


def queue(memory: Memory) -> list[str]:
    return [memory.learn(text, id=id, wait=False).status for id, text in QUEUED.items()]


def read(memory: Memory) -> dict:
    """Return each fact with its history, and the history of the one that was forgotten."""
    facts = {fact.id: asdict(fact) for fact in memory.list()}
    history = {id: list(map(asdict, memory.history(id))) for id in [*facts, "gone"]}
    return {"facts": facts, "history": history}


def losses(then: dict, now: dict) -> list[str]:
    """List what `read` once gave that is missing or different now, and any new doubt."""
    found = []
    for id, old in then["facts"].items():
        new = now["facts"].get(id, {})
        kept = [key for key in old if key not in (*_GROWING, "stale_reason", "confidence")]
        found += [f"{id}.{k}: {old[k]} is {new.get(k)}" for k in kept if old[k] != new.get(k)]
        if not set(old["anchors"]) <= set(new.get("anchors", ())):
            found.append(f"{id} has lost a fingerprint")
        was_marked = old["stale"] or old["superseded_by"] or old["conflicts"]
        if new.get("doubt", 0) >= 0.5 and not was_marked:
            found.append(f"{id} is doubtful: {new['doubt_reason']}")
    for id, events in then["history"].items():
        if _outline(now["history"].get(id, [])[: len(events)]) != _outline(events):
            found.append(f"{id} has another history")
    return found


def _outline(events: list[dict]) -> list[tuple]:
    return [(e["event"], e["stamp"], e["fact"] and e["fact"]["content"]) for e in events]


if __name__ == "__main__":
    with Memory.open(".") as opened:
        print(json.dumps({"fill": fill, "queue": queue, "read": read}[sys.argv[1]](opened)))
