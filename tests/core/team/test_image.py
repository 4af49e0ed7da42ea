"""Starting a new checkout from the image that the server keeps."""

import pytest

from benchmarks.postgres import sql
from glia_workers.core.store.facts import writes
from glia_workers.core.team import image, image_rows
from tests.support import digest

FACTS = [{"id": f"n{n}", "content": f"The timeout of job{n % 9} is {n} s."} for n in range(70)]
IMAGE = "FROM glia_rows WHERE kind = 'image'"


@pytest.fixture(autouse=True)
def small_images(monkeypatch):
    monkeypatch.setattr(image, "FEWEST_ROWS", 50)
    monkeypatch.setattr(image, "_PART_BYTES", 20_000)


@pytest.fixture
def derived(monkeypatch):
    """The ids of the facts that replicas derive from rows."""
    ids, real = [], writes.derive

    def derive(connection, versions):
        ids.extend(version.fact.id for version in versions.values())
        real(connection, versions)

    monkeypatch.setattr(writes, "derive", derive)
    return ids


def answer(memory):
    return [(hit.id, hit.score) for hit in memory.recall("timeout of job4", limit=20).hits]


def test_a_new_checkout_derives_only_what_is_newer_than_the_image(ann, bob, machine, derived):
    local = machine("local", GLIA_DATABASE_URL="")
    for memory in (ann, local):
        memory.import_facts(FACTS)
        memory.learn("The timeout of job4 is long.", id="late")
        memory.forget("n4")
    assert answer(bob) == answer(local) and sorted(derived) == ["late", "n4"]
    assert digest(bob) == digest(local)
    bob.learn("Bob can write.", id="bobs")
    assert ann.show("bobs").content == "Bob can write."


def test_a_push_leaves_an_image(machine, derived):
    machine("ann", GLIA_DATABASE_URL="").import_facts(FACTS)
    (ann := machine("ann")).push_facts()
    derived.clear()
    assert answer(machine("bob")) == answer(ann) and not derived


def test_a_replica_that_is_far_behind_takes_the_image_and_one_that_is_near_does_not(
    ann, bob, machine, derived, database
):
    ann.learn("First.")
    bob.recall("first")
    for start in range(0, 70, 14):
        ann.import_facts(FACTS[start : start + 14])
    ann.import_facts({"content": f"Note {n}."} for n in range(20))
    derived.clear()
    assert answer(bob) == answer(ann) and not derived
    for n in range(5):
        ann.learn(f"Later {n}.")
    assert answer(bob) == answer(ann) and len(derived) == 5
    assert len(sql(database, f"SELECT DISTINCT left(key, 16) {IMAGE}")) == 2  # no older parts


def test_a_purge_deletes_the_image_and_one_that_is_being_sent(ann, bob, database, monkeypatch):
    ann.import_facts(FACTS)
    assert sql(database, f"SELECT 1 {IMAGE}")
    bob.forget("n1", purge=True)
    assert not sql(database, f"SELECT 1 {IMAGE}")
    real = image._parts

    def interrupted(*arguments):
        parts = real(*arguments)
        yield next(parts)
        bob.forget("n2", purge=True)
        yield from parts

    with monkeypatch.context() as patch:
        patch.setattr(image, "_parts", interrupted)
        ann.think()
    assert bob.history("n2")[-1].event == "purged" and not sql(database, f"SELECT 1 {IMAGE}")
    ann.think()
    assert sql(database, f"SELECT 1 {IMAGE} AND key = 'current'")


def test_a_damaged_image_is_passed_over_and_a_repair_does_not_use_it(
    ann, machine, database, derived
):
    ann.import_facts(FACTS)
    for number, damage in enumerate(("reverse(value)", "'{'")):
        key = "= 'current'" if number else "LIKE '% 1'"
        sql(database, f"UPDATE glia_rows SET value = {damage} WHERE kind = 'image' AND key {key}")
        derived.clear()
        assert answer(machine(f"new{number}")) == answer(ann) and len(derived) == 70
    ann.think()
    before = sql(database, f"SELECT value {IMAGE} AND key = 'current'")
    derived.clear()
    ann._live.facts["project"].repair(print)
    assert len(derived) == 70
    assert [] != sql(database, f"SELECT value {IMAGE} AND key = 'current'") != before


def test_the_draft_of_a_sender_that_died_gives_way_in_time(ann, database, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(image_rows, "_FINISH", "SELECT 1")
        ann.import_facts(FACTS)
    left = sql(database, f"SELECT key {IMAGE} ORDER BY key")
    ann.think()
    assert sql(database, f"SELECT key {IMAGE} ORDER BY key") == left and ("draft",) in left
    sql(database, "UPDATE glia_rows SET position = position - 400 WHERE key = 'draft'")
    ann.think()
    keys = sql(database, f"SELECT key {IMAGE}")
    assert ("current",) in keys and set(keys).isdisjoint(left)
