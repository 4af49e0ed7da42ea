from functools import partial

from glia_workers import Memory
from glia_workers.client.mcp import readers


def test_a_second_reader_exists_only_while_calls_overlap_and_for_a_while_after(root, monkeypatch):
    pool = readers.Readers(partial(Memory.open, root))
    with pool.lent() as first, pool.lent() as second:
        assert first is not second
    with pool.lent() as again, pool.lent() as spare:
        assert (again, spare) == (first, second)
    monkeypatch.setattr(readers, "_IDLE_SECONDS", 0)
    with pool.lent() as again:
        assert again is first
    with pool.lent() as again, pool.lent() as spare:
        assert (again is first, spare is second) == (True, False)
    pool.close()
