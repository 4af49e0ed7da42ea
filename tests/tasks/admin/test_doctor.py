import shlex
from types import SimpleNamespace

import psutil
import pytest

from glia_workers import GliaError
from glia_workers.core.model import validation
from glia_workers.core.project.paths import Project
from glia_workers.tasks.admin import disk_checks
from tests.support import digest, glia, modules, report, run, sql, write
from tests.systems import file_size_limit

HARMS = [
    "UPDATE regions SET total = zeroblob(2048) WHERE row = 1",
    "UPDATE regions SET glyph_count = glyph_count + 1",
    "DELETE FROM regions",
    "UPDATE glyphs SET vector = zeroblob(512) WHERE row = 2",
    "UPDATE glyphs SET vector = x'00' WHERE row = 2",
    "UPDATE glyphs SET content = 'other' WHERE row = 2",
    "DELETE FROM glyphs WHERE row = 2",
    "DELETE FROM blocks",
    "UPDATE segments SET terms = replace(terms, ' order ', ' ordes ')",
    "DELETE FROM pending",
    "UPDATE liveness SET bits = x'7f'",
    "UPDATE slots SET slot = 0",
    "DELETE FROM segments",
    "DELETE FROM meta",
]


@pytest.fixture
def filled(root, memory, small_segments):
    write(root, modules(3))
    memory.scan()
    memory.import_facts({"id": f"k{n}", "content": f"Order {n} shipped."} for n in range(20))
    memory.learn("Order 0 was returned.", id="k0")
    memory.learn("Forgotten.", id="gone", links=["k0"])
    memory.forget("gone")
    memory.close()
    return memory


def errors(health):
    return [finding.detail for finding in health.findings if finding.level == "error"]


def spoil_page(path, table):
    ((page, size),) = sql(
        path,
        "SELECT rootpage, page_size FROM sqlite_schema, pragma_page_size WHERE name = ?",
        table,
    )
    with path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)


def assert_found_and_repaired(memory, harm):
    before, facts = digest(memory), memory.list()
    memory.close()
    harm()
    memory.close()
    (found,) = errors(memory.doctor(deep=True))
    assert "glia doctor --repair" in found
    health = memory.doctor(repair=True)
    assert (health.ok, health.digest, len(health.repaired)) == (True, before, 1)
    assert memory.list() == facts


@pytest.mark.parametrize(  # the two stores share these tables, and their checks
    ("name", "harm"), [("store.db", harm) for harm in HARMS] + [("index.db", h) for h in HARMS[::3]]
)
def test_damage_to_anything_derived_is_found_and_repaired(root, filled, name, harm):
    assert_found_and_repaired(filled, lambda: sql(root / ".glia" / name, harm))


@pytest.mark.parametrize(
    "harm", ["DELETE FROM facts WHERE id = 'k0'", "UPDATE facts SET record = '{' WHERE id = 'k0'"]
)
def test_a_lost_fact_comes_back_from_its_history(root, filled, harm):
    assert_found_and_repaired(filled, lambda: sql(root / ".glia/store.db", harm))


@pytest.mark.parametrize(
    ("name", "table"),
    [("store.db", "glyphs"), ("store.db", "facts_by_likeness"), ("index.db", "files")],
)
def test_a_broken_page_is_found_and_repaired(root, filled, name, table):
    assert_found_and_repaired(filled, lambda: spoil_page(root / ".glia" / name, table))


@pytest.mark.parametrize("garbled", [b"Order 9", b"Order \xff"])
@pytest.mark.parametrize("copy", [0, 1, 2])
def test_one_altered_byte_in_any_copy_of_a_fact_is_found_and_never_believed(
    root, filled, copy, garbled
):
    def alter():
        store = root / ".glia/store.db"
        pieces = store.read_bytes().split(b"Order 0 was returned")
        assert len(pieces) == 4  # its row, its history and its glyph
        joints = [b"Order 0 was returned"] * 3 + [b""]
        joints[copy] = garbled + b" was returned"
        store.write_bytes(b"".join(p + joint for p, joint in zip(pieces, joints, strict=True)))

    assert_found_and_repaired(filled, alter)


def test_the_command_succeeds_when_its_repair_did(root, filled):
    """In a process of its own, since `glia` collects garbage more rarely than Python does."""
    sql(root / ".glia/store.db", "UPDATE glyphs SET content = 'other' WHERE row = 2")
    glia(root, "doctor", "--repair")


def test_damage_to_the_global_store_does_not_advise_restoring_the_project(home, filled):
    write(home, {"store.db": "garbage" * 99})
    with pytest.raises(GliaError, match="restore latest --global"):
        filled.recall("order")


def test_repair_changes_nothing_rather_than_drop_a_fact(root, filled):
    store = root / ".glia/store.db"
    spoil_page(store, "history")
    before = store.read_bytes()
    with pytest.raises(GliaError, match=r"unchanged; run `glia restore latest`"):
        filled.doctor(repair=True)
    filled.close()
    assert store.read_bytes() == before
    filled.restore("latest")
    assert len(filled.list()) == 20


def test_a_damaged_queue_is_replaced_and_its_facts_are_rescued(root, filled):
    filled.learn("Only queued.", wait=False)
    filled.close()
    spoil_page(root / ".glia/queue.db", "jobs_by_key")
    assert "queue.db is damaged" in run(root, "doctor", "--deep", code=1).stdout
    assert report(root, "doctor", "--repair")["ok"]
    assert filled.list()[-1].content == "Only queued."


def test_a_fact_that_met_a_damaged_store_waits_for_the_repair(root, filled):
    sql(root / ".glia/store.db", HARMS[0])
    with pytest.raises(GliaError, match=r"safe in the queue.*doctor --repair"):
        filled.learn("Patient.")
    assert filled.doctor(repair=True).ok
    assert filled.list()[-1].content == "Patient."


def test_damage_is_blamed_on_the_right_file(root, filled):
    spoil_page(root / ".glia/store.db", "glyphs")
    with pytest.raises(GliaError, match=r"store\.db is damaged"):
        filled.recall("order shipped")


def test_each_warning_says_what_to_run(root, filled, monkeypatch):
    assert {finding.level for finding in filled.doctor().findings} == {"ok"}
    filled.learn("Waiting.", wait=False)
    write(root, {".glia/inbox/bad.json": "{"})
    mount = SimpleNamespace(mountpoint=str(root), fstype="nfs4", opts="rw")
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: [mount])
    monkeypatch.setattr(disk_checks, "LARGE_BYTES", 100)
    warned = {f.check: f.detail for f in filled.doctor().findings if f.level == "warning"}
    assert "glia scan" in warned["queue"]
    assert "glia compact" in warned["WAL"]
    assert "bad.json" in warned["inbox"]
    assert "on nfs4" in warned["file system"]
    mount.fstype, mount.opts = "NTFS", "rw,remote"  # a drive that Windows has mapped
    assert "on a network share" in disk_checks.file_systems(Project.find(root)).detail


def test_compact_gives_back_what_deletions_freed(root, memory):
    write(root, modules(60))
    memory.learn("Stays.")
    memory.scan()
    write(root, {".gliaignore": "pkg/"})
    memory.scan()
    before = digest(memory)
    done = memory.compact()
    assert done.bytes_after < done.bytes_before / 3
    assert digest(memory) == before


def test_a_full_disk_is_an_error(root, memory):
    no_room = file_size_limit(100_000)
    memory.learn("Walruses migrate.")
    assert "is full" in glia(root, "doctor", code=1, preexec_fn=no_room).stdout


def test_a_credential_that_older_rules_let_through_is_found_until_it_is_purged(
    root, memory, monkeypatch
):
    key = "password=" + "fake0" * 3
    with monkeypatch.context() as older:
        older.setattr(validation, "_clean", lambda what, text, *_: text)
        for id in ("reworded", "forgotten", "-odd id"):
            memory.learn(f"Sign in with {key}", id=id)
        memory.learn("In a label.", id="label", source=key)
    memory.learn("Sign in as usual.", id="reworded")
    memory.forget("forgotten")
    assert "redacted in one place" in memory.learn(f"Or {key}", id="new").notes[0]
    assert memory.learn("It reads [REDACTED] there.", id="mention").notes == []
    (finding,) = [f for f in memory.doctor().findings if f.check == "credentials"]
    assert "fake0" not in finding.detail
    run(root, *shlex.split(finding.detail.split("`")[-2])[1:])
    assert [fact.id for fact in memory.list()] == ["new", "mention"]
    assert "credentials" not in [finding.check for finding in memory.doctor().findings]
