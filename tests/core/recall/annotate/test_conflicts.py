import pytest

from benchmarks.costs import chain, cycle, link, values
from glia_workers.core.store.facts import claims
from tests.support import run


def learn_all(memory, texts):
    memory.import_facts([{"id": f"f{n}", "content": text} for n, text in enumerate(texts)])


@pytest.fixture
def components_read(monkeypatch):
    keys, connected = [], claims.connected
    monkeypatch.setattr(claims, "connected", lambda db, key: keys.append(key) or connected(db, key))
    return keys


def test_a_context_reads_a_chain_once_for_all_of_its_facts(memory, components_read):
    learn_all(memory, chain(100))
    assert len(memory.context().ids) > 10
    assert len(components_read) == 1


def test_adding_to_the_end_of_a_chain_does_not_read_it(memory, components_read):
    learn_all(memory, chain(20))
    assert memory.learn(link(20, 21)).conflicts == []
    assert components_read == []


def test_a_long_cycle_is_one_conflict_of_which_each_fact_names_a_few(root, memory):
    learn_all(memory, cycle(200))
    (conflict,) = memory.conflicts()
    assert len(conflict.ids) == 200
    assert {len(fact.conflicts) for fact in memory.list()} == {10}
    assert memory.show("f0").conflicts == [id for id in conflict.ids if id != "f0"][:10]
    assert len(run(root, "list").stdout) < 200 * 300


def test_each_of_many_values_conflicts_with_the_newest(memory):
    learn_all(memory, values(200))
    newest = memory.learn("The svc0 timeout is 999 seconds.").id
    assert len(memory.conflicts()) == 200
    assert memory.show("f0").conflicts == memory.show("f199").conflicts == [newest]
    assert max(len(fact.conflicts) for fact in memory.list()) == 10


def test_many_long_cycles_name_a_linear_number_of_facts(memory):
    rails = [link(start + n, start + n + 1) for start in (0, 1000) for n in range(100)]
    rungs = [link(n, 1000 + n).replace(" 5 ", f" {n + 1} ") for n in range(100)]
    learn_all(memory, rails + rungs)
    sizes = [len(conflict.ids) for conflict in memory.conflicts()]
    assert 300 < sum(sizes) <= 11 * 300
