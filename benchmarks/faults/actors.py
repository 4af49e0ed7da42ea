"""The users: each is a process that acts until it is killed, and keeps its own record."""

import itertools
import json
import random
import shutil
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from benchmarks.faults.conversations import talker
from glia_workers import GliaError, Memory

Record = Callable[..., None]

WORDS = "order invoice session token cache retry export ledger parcel tariff quota signal".split()  # noqa: SIM905
FOLDERS, FILES = 5, 8
CONTESTED = "everyones-"  # the start of the ids that all the checkouts of a team write to


def source(chance: random.Random) -> str:
    names = ["_".join(chance.sample(WORDS, 2)) for _ in range(chance.randint(2, 14))]
    return "".join(
        f"def {name}(item):\n    return {chance.choice(names)}(item) + {chance.randrange(99)}\n\n\n"
        for name in names
    )


def writer(root: Path, name: str, chance: random.Random, record: Record) -> None:
    """Every write has a text of its own, so the history shows how often each took effect."""
    memory = Memory.open(root)
    for number in itertools.count():
        id = f"{name}-{number}" if chance.random() < 0.7 else f"{name}-key{chance.randrange(4)}"
        if memory.is_shared and chance.random() < 0.2:
            id = f"{CONTESTED}{chance.randrange(3)}"
        text = f"Write {number} of {name} on the {' '.join(chance.sample(WORDS, 3))}."
        record(event="try", id=id, text=text)
        try:
            said = memory.learn(text, id=id, wait=chance.random() < 0.3)
            record(event="ack", text=text, status=said.status)
        except GliaError as error:
            record(event="refused", text=text, why=str(error))
        time.sleep(chance.uniform(0, 0.12))


def reader(root: Path, name: str, chance: random.Random, record: Record) -> None:
    memory = Memory.open(root)
    while True:
        if chance.random() < 0.1:  # as a one-shot command would
            memory.close()
            memory = Memory.open(root)
        memory.recall(" ".join(chance.sample(WORDS, 2)))
        record(event="read")
        time.sleep(chance.uniform(0, 0.3))


def editor(root: Path, name: str, chance: random.Random, record: Record) -> None:
    while True:
        folder = root / "src" / f"part{chance.randrange(FOLDERS)}"
        path, roll = folder / f"file{chance.randrange(FILES)}.py", chance.random()
        with suppress(OSError):  # the disk may be full
            folder.mkdir(exist_ok=True)
            if roll < 0.45:
                path.write_text(source(chance))
            elif roll < 0.8:
                path.with_suffix(".new").write_text(source(chance))
                path.with_suffix(".new").replace(path)
            elif roll < 0.97:
                path.unlink(missing_ok=True)
            elif (other := folder.with_name(f"part{chance.randrange(FOLDERS)}")) != folder:
                shutil.rmtree(other, ignore_errors=True)
                folder.rename(other)
            record(event="edit")
        time.sleep(chance.uniform(0, 0.3))


def main(role: str, root: str, records: str, name: str, seed: str) -> None:
    with Path(records, f"{name}.ndjson").open("ab", buffering=0) as file:

        def record(**fields: object) -> None:
            file.write(json.dumps(fields).encode() + b"\n")

        act = {"writer": writer, "reader": reader, "editor": editor, "talker": talker}[role]
        try:
            act(Path(root), name, random.Random(f"{seed} {name}"), record)
        except Exception as error:
            record(event="error", role=role, why=repr(error))
            raise


if __name__ == "__main__":
    main(*sys.argv[1:])
