from contextlib import ExitStack, closing

import pytest

from glia_workers.core.store.sqlite import wal
from glia_workers.core.store.sqlite.database import Database, size_of
from glia_workers.core.store.sqlite.migrations import Schema

SCHEMA = Schema("test", 7, ("CREATE TABLE t (a); INSERT INTO t VALUES (0)",), "start again")
MEGABYTE = 2**20


@pytest.fixture
def writer(tmp_path):
    with closing(Database(tmp_path / "db", SCHEMA, writable=True)) as database:
        write_a_megabyte(database)
        yield database


@pytest.fixture
def reader(writer):
    with closing(Database(writer.path, SCHEMA, writable=False)) as database:
        yield database


def write_a_megabyte(database):
    """Commit so much, and return the size of the WAL."""
    with database.write(sync=False) as connection:
        connection.execute("UPDATE t SET a = randomblob(?)", (MEGABYTE,))
    return size_of(database.path, "-wal")


def test_the_wal_stays_short_though_every_commit_meets_a_reader(writer, reader, monkeypatch):
    reading, sizes = ExitStack(), []

    def let_the_reader_finish(self, tries):
        reading.close()
        return True

    monkeypatch.setattr(Database, "_wait_for_lock", let_the_reader_finish)
    monkeypatch.setattr(wal, "WAIT_SECONDS", 60)
    writer.close()  # so that it opens with this way of waiting
    for _ in range(60):
        with reading:
            reading.enter_context(reader.read())
            sizes.append(write_a_megabyte(writer))
    assert wal.LONG_BYTES <= max(sizes) < wal.LONG_BYTES + 3 * MEGABYTE


def test_a_long_read_fails_no_commit_and_the_wal_can_be_shortened_after_it(
    writer, reader, monkeypatch
):
    with monkeypatch.context() as patch, reader.read() as connection:
        patch.setattr(wal, "WAIT_SECONDS", 0.01)
        before = connection.execute("SELECT a FROM t").get
        sizes = [write_a_megabyte(writer) for _ in range(30)]
        assert sizes[-1] > wal.LONG_BYTES
        assert connection.execute("SELECT a FROM t").get == before
    writer.shorten_wal()
    with reader.read():
        assert write_a_megabyte(writer) <= wal.KEPT_BYTES


def test_a_read_that_never_ends_delays_a_commit_only_when_the_wal_has_doubled():
    sizes = range(0, 1000 * MEGABYTE, MEGABYTE)
    delayed = [size // MEGABYTE for size in sizes[1:] if wal.has_outgrown(size - MEGABYTE, size)]
    assert delayed == [24, 48, 96, 192, 384, 768]
