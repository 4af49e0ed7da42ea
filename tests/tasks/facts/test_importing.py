"""Importing many facts at once."""

import json

import pytest

from glia_workers import Memory
from glia_workers.core.errors import InputError
from glia_workers.core.model import validation
from glia_workers.core.mutations import bulk
from glia_workers.core.store.facts.bulk import Creations
from glia_workers.core.text.redaction import MARK
from glia_workers.tasks.facts import importing
from glia_workers.tasks.process import children
from tests.core.text.redaction_samples import HARMLESS, PASSWORD_SYNTAXES, RANDOM
from tests.support import digest, sql, until
from tests.systems import KILLED

# An import that kills itself in its third commit, or between that and the acknowledgement.
DOOMED = """
import itertools, psutil, sys
from glia_workers import Memory
from glia_workers.core.store.search import postings
from glia_workers.tasks.jobs.learn import LEARN
from glia_workers.tasks.queue.ledger import Ledger
object.__setattr__(LEARN, "batch", 70)
owner, name = {"commit": (postings, "add"), "ack": (Ledger, "ack")}[sys.argv[3]]
real, calls = getattr(owner, name), itertools.count(1)
die = psutil.Process().kill
setattr(owner, name, lambda *given: real(*given) if next(calls) < 3 else die())
Memory.open(sys.argv[1]).import_facts(sys.argv[2])
"""
# Each table of a fact store, without the stamps, job ids and rows that differ from run to run.
TABLES = (
    "SELECT id, revision, confirmations, writes, live, ancestors, published, tick, likeness,"
    " record, stamp = first_stamp FROM facts",
    "SELECT fact, revision, event, record FROM history",
    "SELECT fact, status, revision FROM applied",
    "SELECT key, id, c.stamp = f.stamp, claim FROM claims c JOIN facts f ON f.row = fact",
    "SELECT g.id, magnitude, vector, content FROM glyphs g JOIN facts f ON f.row = owner",
    "SELECT id, relationships, total FROM regions JOIN facts f ON f.row = owner",
)


def facts(count):
    return [
        {
            "content": f"The timeout of queue{n % 40} is {n} seconds.",
            **({"id": f"note-{n}", "tags": ["ops", f"t{n % 3}"]} if n % 2 else {"author": "Ann"}),
            **({"links": ["note-1"], "claims": [f"size {n} = 3 MB"]} if n % 7 == 0 else {}),
            **({"layer": "episodic", "at": "2025-03-01", "mood": "calm"} if n % 11 == 0 else {}),
        }
        for n in range(count)
    ]


def tables(root):
    return [sorted(sql(root / ".glia/store.db", query)) for query in TABLES]


def test_facts_that_are_written_in_bulk_get_the_rows_of_single_writes(tmp_path, monkeypatch):
    given = facts(120)
    given += [{"content": given[1]["content"]}, given[2], {"content": "Known.", "id": "twin"}]
    given += [{"content": "Known."}, {"content": "Changed.", "id": "old"}]
    given += [{"content": "Back.", "id": "gone"}, {"content": "password=hunter2hunter2"}]
    results, written = [], []
    monkeypatch.setattr(
        Creations, "write", lambda *a, real=Creations.write: written.append(real(*a))
    )
    for name, batches in (("bulk", [given]), ("single", [[fact] for fact in given])):
        (root := tmp_path / name).mkdir()
        with Memory.open(root) as memory:
            for id, text in {"known": "Known.", "old": "Old.", "gone": "Gone."}.items():
                memory.learn(text, id=id)
            memory.forget("gone")
            created = sum(memory.import_facts(batch).created for batch in batches)
            hits = memory.recall("timeout of queue7", limit=20).hits
            results.append((created, digest(memory), tables(root), [hit.id for hit in hits]))
    assert results[0] == results[1] and results[0][0] == 123 and len(written) == 1
    assert "hunter2" not in str(results[0])


def test_a_fact_that_is_learned_while_its_import_is_prepared_is_not_overwritten(
    root, memory, monkeypatch
):
    def overtaken(*arguments):
        prepared = Creations(*arguments)
        monkeypatch.setattr(bulk, "Creations", Creations)
        with Memory.open(root) as other:
            other.learn("Learned later.", id="note-1")
        return prepared

    monkeypatch.setattr(bulk, "Creations", overtaken)
    assert memory.import_facts(facts(100)).created == 100
    assert [event.event for event in memory.history("note-1")].count("created") == 1
    assert memory.show("note-1").content == "Learned later." and digest(memory)


@pytest.mark.parametrize("step", ["commit", "ack"])
def test_an_import_that_is_killed_half_way_is_finished_with_each_fact_once(
    root, tmp_path, memory, start, monkeypatch, step
):
    monkeypatch.setenv("GLIA_LEASE_SECONDS", "1")
    (file := tmp_path / "facts.json").write_text(json.dumps(facts(350)))
    assert start(file, step, script=DOOMED).wait() == KILLED
    assert len(tables(root)[0]) == {"commit": 140, "ack": 210}[step]
    memory.scan()
    assert len(tables(root)[1]) == 350 and not memory.jobs() and digest(memory)
    assert memory.import_facts(file).unchanged == 350


def test_a_helper_applies_the_facts_of_a_large_import_and_stops_with_it(root, monkeypatch):
    monkeypatch.setattr(importing, "_FACTS_FOR_A_HELPER", 100)
    monkeypatch.setenv("GLIA_WORKERS", "2")
    helpers, spawn = [], children.spawn_helper
    monkeypatch.setattr(
        children, "spawn_helper", lambda *a: helpers.append(spawn(*a)) or helpers[-1]
    )
    with Memory.open(root) as memory:
        done = memory.import_facts(facts(100), progress=lambda *_: until(lambda: not memory.jobs()))
        assert done.created == 100 and digest(memory)
    assert [helper.poll() for helper in helpers] == [0]


def test_facts_that_are_checked_together_are_redacted_as_each_is_alone():
    texts = [text.replace("§", RANDOM[:16]) for text in PASSWORD_SYNTAXES[:80] + HARMLESS[:80]]
    given = [{"content": text, "tags": [text], "source": f" {text}"} for text in texts]
    alone = [validation.draft(fact) for fact in given]
    assert list(validation.drafts(given)) == alone
    assert sum(MARK in each.content for each in alone) > 50


def test_the_first_bad_line_of_a_long_file_is_named(memory):
    lines = [json.dumps(fact) for fact in facts(600)]
    lines[10] = '{"id": "x", "deleted": true}'
    lines[300], lines[310] = '{"content": "Fine.", "pinned": "yes"}', "{"
    with pytest.raises(InputError, match='line 301: "pinned" must be true or false'):
        memory.import_facts("\n".join(lines).encode())
    assert not memory.export()
