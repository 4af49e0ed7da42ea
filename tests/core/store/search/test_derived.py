"""What a reader keeps between queries is bounded, and never changes an answer."""

import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from glia_workers import Memory
from glia_workers.core.store.search import derived
from glia_workers.core.store.search.derived import Derived
from tests.support import write

QUERIES = ("session token", "token 1.2.3", "#auth token", "Rechnung token", "walrus")


def answers(memory, **filters):
    found = (memory.recall(query, explain=True, **filters) for query in QUERIES)
    return [(each.hits, each.notes) for each in found]


def first_answers(root, **filters):
    """What a reader says that has kept nothing, even from one query to the next."""
    with pytest.MonkeyPatch.context() as patch, Memory.open(root) as fresh:
        patch.setattr(Derived, "get", lambda self, key, work_out: work_out())
        return answers(fresh, **filters)


@pytest.fixture
def shop(root, memory, small_segments):
    write(root, {f"{n}.py": f"def token_{n}(session):\n    return '1.2.{n}'\n" for n in range(12)})
    memory.scan()
    memory.learn("A session token lasts an hour since 1.2.3.", id="hour", tags=["auth"])
    memory.learn("Die Rechnungen sind nicht mit dem Token verbunden.", id="bills")
    return memory


def test_a_lasting_reader_answers_as_a_new_one_after_each_write_by_another(root, shop):
    def save(files):
        write(root, files)
        shop.scan()

    writes = [
        lambda: shop.learn("The walrus has a token.", id="walrus"),
        lambda: shop.learn("The walrus has left.", id="walrus"),
        lambda: shop.forget("hour"),
        lambda: save({"0.py": "def walrus():\n    pass\n", "new.py": "token = session\n"}),
    ]
    with Memory.open(root) as reader:
        before = answers(reader)
        for change in writes:
            change()
            now = answers(reader)
            assert now != before and now == answers(reader) == first_answers(root)
            before = now


def test_one_askers_filters_and_session_leave_no_trace_in_anothers_answers(root, shop):
    answers(shop)
    shop.learn("Trying a walrus as the token.", layer="working", session="mine")
    for filters in ({"session": "mine"}, {}, {"tags": ["auth"]}, {"path": "3.py"}, {}):
        assert answers(shop, **filters) == first_answers(root, **filters)


def test_threads_share_a_reader_whose_cache_keeps_filling_up(root, shop, monkeypatch):
    expected = first_answers(root)
    monkeypatch.setattr(derived, "_MOST_BYTES", 10_000)
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(answers, [shop] * 8)) == [expected] * 8


def test_a_value_is_worked_out_once_even_if_it_is_false():
    cache = Derived()
    assert [cache.get("key", work_out) for work_out in (bool, object)] == [False, False]


@pytest.mark.parametrize("items", [1, 10_000])
def test_the_cache_is_bounded_whether_its_entries_are_many_or_large(monkeypatch, items):
    monkeypatch.setattr(derived, "_MOST_BYTES", 500_000)
    cache = Derived()
    tracemalloc.start()
    try:
        for n in range(3000):
            cache.get((f"term{n}", "groups"), lambda: (np.empty(items), np.empty(items)))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 750_000
