"""Facts that come without a tie get one later, and ties travel with their facts."""

import json
import shutil

import pytest

from glia_workers import Memory
from glia_workers.core.recall.annotate.ties.late import LateTies
from glia_workers.tasks.jobs import tie as tie_jobs
from tests.support import git, repository, sql, write

OLD = {"limits.py": "MAX_RETRIES = 3\n\n\ndef drain_spool():\n    return MAX_RETRIES\n"}
NEW = {"limits.py": "MAX_RETRIES = 5\n"}
FACTS = {"retries": "MAX_RETRIES is 3.", "spool": "Run `drain_spool` before a deploy."}
REASONS = {
    "retries": "`MAX_RETRIES` was 3, is 5",
    "spool": "limits.py:drain_spool no longer exists",
}


def reasons(memory):
    return {fact.id: fact.doubt_reason for fact in memory.list() if fact.doubt >= 0.5}


def change(root):
    write(root, NEW)
    git(root, "commit", "-qam", "Retry more")


@pytest.fixture
def learned_before_any_scan(root, memory):
    repository(root, OLD)
    for id, content in FACTS.items():
        memory.learn(content, id=id)
    return memory


def test_a_fact_with_no_tie_is_judged_from_its_commit_and_is_not_rewritten(
    root, learned_before_any_scan
):
    memory = learned_before_any_scan
    before = memory.export()
    change(root)
    memory.scan()
    assert reasons(memory) == REASONS
    assert memory.export() == before and [fact.revision for fact in memory.list()] == [1, 1]
    assert memory.jobs() == []
    memory.confirm("spool")
    memory.scan()
    assert list(reasons(memory)) == ["retries"]


def test_a_later_tie_leads_from_the_code_to_its_fact(learned_before_any_scan):
    memory = learned_before_any_scan
    memory.scan()
    assert reasons(memory) == {}
    assert [hit.id for hit in memory.show("limits.py:drain_spool").facts] == ["spool"]


def test_a_lasting_reader_notices_the_first_tie_that_is_made_later(root, memory):
    def has_later_ties(reader):
        with reader._read({}) as read:
            return read.annotator.tied_code.has_later_ties()

    write(root, OLD)
    memory.scan()
    with Memory.open(root) as reader:
        assert not has_later_ties(reader)
        memory.import_facts([{"id": "spool", "content": FACTS["spool"]}])
        assert has_later_ties(reader)


def test_an_imported_fact_is_tied_to_the_checkout(root, memory):
    write(root, OLD)
    memory.scan()
    memory.import_facts({"id": id, "content": content} for id, content in FACTS.items())
    write(root, NEW)
    memory.scan()
    assert reasons(memory) == REASONS


def test_facts_of_many_pages_are_tied_over_several_jobs_and_the_forgotten_lose_their_ties(
    root, memory, monkeypatch
):
    monkeypatch.setattr(tie_jobs, "_PAGE", 2)
    monkeypatch.setattr(tie_jobs, "_JOB_SECONDS", 0)
    write(root, OLD)
    memory.import_facts({"id": id, "content": f"Run `drain_spool` on host {id}."} for id in "ebdac")

    def tied():
        memory.scan()
        rows = sql(root / ".glia/index.db", "SELECT fact FROM ties WHERE tie NOT NULL ORDER BY 1")
        return "".join(id for (id,) in rows)

    assert tied() == "abcde"
    memory.forget("a", "e")
    assert tied() == "bcd"


def test_tying_leaves_the_wal_free_and_passes_over_a_fact_that_is_erased_meanwhile(
    root, memory, monkeypatch
):
    write(root, OLD)
    memory.scan()
    tie, blocked = LateTies.tie, []

    def erase_the_other(self, fact):
        with Memory.open(root) as other:
            other.forget(*(FACTS.keys() - {fact.id}), purge=True)
        blocked.append(sql(root / ".glia/store.db", "PRAGMA wal_checkpoint(TRUNCATE)")[0][0])
        return tie(self, fact)

    monkeypatch.setattr(LateTies, "tie", erase_the_other)
    memory.import_facts({"id": id, "content": content} for id, content in FACTS.items())
    assert (blocked, len(memory.list()), memory.jobs()) == ([0], 1, [])


def test_a_stale_fact_whose_old_code_is_unknown_stays_doubtful(root, memory):
    write(root, NEW)
    fact = {"id": "old", "content": "It is low.", "about": "limits.py", "anchors": ["0" * 12]}
    memory.import_facts([fact])
    memory.scan()
    assert reasons(memory) == {"old": "limits.py has changed; see limits.py:1-1"}


def test_ties_go_through_the_brain_file_an_export_and_a_backup(root, memory, tmp_path):
    write(root, OLD)
    memory.scan()
    for id, content in FACTS.items():
        memory.learn(content, id=id)
    memory.snapshot()
    backup = memory.backup(tmp_path / "facts.db.zst")
    # Release 0.1.0 would take a key that it does not know for an edit, and keeps `anchors`.
    line = json.loads((root / "brain.ndjson").read_text().splitlines()[0])
    assert set(line) == {"id", "content", "layer", "anchors", "version"}
    ways = {
        "brain": lambda other: shutil.copy(root / "brain.ndjson", tmp_path / "brain"),
        "export": lambda other: other.import_facts(memory.export()),
        "backup": lambda other: other.restore(backup.path),
    }
    for name, bring in ways.items():
        write(tmp_path / name, NEW)
        with Memory.open(tmp_path / name) as other:
            bring(other)
            other.scan()
            assert reasons(other) == REASONS, name
            assert other.export() == memory.export(), name
