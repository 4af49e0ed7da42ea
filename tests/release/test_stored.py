"""What a release stored opens whole. Each `format-*` folder is from one, and never changes."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import apsw
import pytest

from glia_workers import Memory
from glia_workers.core.store import schema
from glia_workers.core.store.conversations.tables import CONVERSATIONS
from glia_workers.tasks.jobs.kinds import WORKER_KINDS
from glia_workers.tasks.jobs.tally import TALLY
from glia_workers.tasks.queue import ledger
from tests import transcripts
from tests.release.stored import CODE, ON_A_BRANCH, conversations, holdings, proposals, withheld
from tests.support import sql, write

RELEASES = sorted(Path(__file__).parent.glob("format-*"))


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request, root):
    write(root, CODE | ON_A_BRANCH)
    (root / ".glia").mkdir()
    return request.param


def expected_of(release):
    return json.loads((release / "expected.json").read_bytes())


def within(now, then):
    """`now` without the keys that later releases added."""
    if isinstance(then, dict) and isinstance(now, dict):
        return {key: within(now[key], value) for key, value in then.items() if key in now}
    if isinstance(then, list) and isinstance(now, list) and len(now) == len(then):
        return list(map(within, now, then))
    return now


def assert_whole(memory, release):
    expected = expected_of(release)
    for key in ("conversations", "proposals"):
        expected.pop(key, None)
    if grounds := expected.pop("withheld", None):
        assert withheld(memory) == grounds
    assert within(holdings(memory) | {"export": memory.export()}, expected) == expected
    assert memory.doctor(deep=True).ok
    assert memory.learn("Token expiry is in ticks.", id="expiry").revision == 3


def test_a_store(root, memory, release):
    shutil.copy(release / "store.db", root / ".glia")
    assert_whole(memory, release)


def test_a_backup(root, memory, release):
    with Memory.open(root, backup=release / "backup.db.zst") as copy:
        assert copy.export() == expected_of(release)["export"]
    memory.restore(release / "backup.db.zst")
    assert_whole(memory, release)


def test_a_teams_server(root, cluster, release, monkeypatch):
    from benchmarks import postgres

    url = cluster.new_database()
    postgres.sql(url, (release / "team.sql").read_text("utf-8"))
    monkeypatch.setenv("GLIA_DATABASE_URL", url)
    monkeypatch.setenv("GLIA_PROJECT", "stored")
    with Memory.open(root) as memory:
        assert_whole(memory, release)


@pytest.mark.parametrize(
    ("release", "layout"),
    [(each, "file") for each in RELEASES] + [(each, "folder") for each in RELEASES[1:]],
    ids=lambda value: getattr(value, "name", value),
    indirect=["release"],
)
def test_a_snapshot(root, memory, release, layout):
    if layout == "file":
        shutil.copy(release / "brain.ndjson", root)
    else:
        shutil.copytree(release / "as-folder", root, dirs_exist_ok=True)
    memory.scan()
    by_id = {record["id"]: record for record in expected_of(release)["export"]}
    del by_id["release"]["successes"]  # a snapshot has no counts
    assert {record["id"]: record for record in memory.export()} == by_id
    assert not memory.list(stale=True)
    assert not memory.snapshot().changed


def test_a_queue(root, memory, release):
    for name in ("store.db", "queue.db"):
        shutil.copy(release / name, root / ".glia")
    assert len(memory.jobs()) == (8 if release.name == "format-1" else 18)
    assert [job.content for job in memory.jobs(state="failed")] == ["It had failed."]
    assert memory.retry_jobs() == []
    memory.scan()
    memory.think()
    assert [memory.show(id).content for id in ("failed", "merged")] == [
        "It had failed.",
        "A teammate's.",
    ]
    assert (memory.show("queued").links, memory.show("queued").uses) == (["expiry"], 1)
    if release.name != "format-1":
        assert memory.show("short").pinned
        assert "a-new-fingerprint" in memory.show("module").anchors
    memory._pipeline.drain([TALLY.name])  # which only a worker runs
    assert memory.jobs() == []


@pytest.mark.parametrize("release", RELEASES[1:], ids=lambda folder: folder.name, indirect=True)
def test_conversations_and_their_backup(root, memory, release, tmp_path):
    expected = expected_of(release)["conversations"]
    shutil.copy(release / "conversations.db", root / ".glia")
    assert conversations(memory) == expected
    memory.import_facts(transcripts.claude_code(tmp_path, "forgotten", root, transcripts.TALK))
    assert list(conversations(memory)) == list(expected)
    assert proposals(memory) == expected_of(release)["proposals"] != []
    write(tmp_path / "other", CODE)
    with Memory.open(tmp_path / "other") as other:
        other.restore_conversations(release / "conversations.db.zst")
        assert conversations(other) == expected


def test_the_present_formats_have_a_folder(tmp_path):
    precious = {"store.db": schema.FACTS, "conversations.db": CONVERSATIONS}
    for name, now in {**precious, "queue.db": ledger.SCHEMA}.items():
        copy = shutil.copy(RELEASES[-1] / name, tmp_path)
        assert sql(copy, "PRAGMA user_version") == [(len(now.migrations),)]
        with closing(apsw.Connection(str(copy))) as connection:
            assert now.matches(connection), f"the tables of {name} have changed"
    queued = {kind for (kind,) in sql(tmp_path / "queue.db", "SELECT kind FROM jobs")}
    assert queued == set(WORKER_KINDS)  # the others need a language model
