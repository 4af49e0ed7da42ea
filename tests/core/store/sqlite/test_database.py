import multiprocessing
from contextlib import closing
from dataclasses import replace

import pytest

from glia_workers.core.errors import (
    DamagedError,
    FormatError,
    GliaError,
    StatementError,
    UnavailableError,
)
from glia_workers.core.store.sqlite.database import Database
from glia_workers.core.store.sqlite.migrations import Schema
from tests.support import glia, obeying_permissions, report, sql
from tests.systems import deletes_open_files, needs_modes, not_on_windows

ONE = Schema("test", 7, ("CREATE TABLE t (a); INSERT INTO t VALUES (1)",), "start again")


def opened(path, *migrations, writable=True):
    schema = replace(ONE, migrations=(*ONE.migrations, *migrations))
    return closing(Database(path, schema, writable=writable))


def values(database):
    with database.read() as connection:
        return connection.execute("SELECT * FROM t").fetchall()


def test_each_migration_commits_with_its_own_version(tmp_path):
    with opened(tmp_path / "db") as old:
        assert values(old) == [(1,)]
    good, bad = "INSERT INTO t VALUES (2)", "INSERT INTO t VALUES (3); SELECT nonsense"
    with opened(tmp_path / "db", good, bad) as broken, pytest.raises(GliaError):
        values(broken)
    with opened(tmp_path / "db", good, "INSERT INTO t VALUES (4)") as mended:
        assert values(mended) == [(1,), (2,), (4,)]


def test_a_migration_may_be_a_function_and_is_undone_whole_if_it_fails(tmp_path):
    def double(connection):
        for (a,) in connection.execute("SELECT a FROM t").fetchall():
            connection.execute("INSERT INTO t VALUES (?)", (2 * a,))

    def fail_halfway(connection):
        double(connection)
        raise KeyError

    with opened(tmp_path / "db") as old:
        values(old)
    with opened(tmp_path / "db", double, fail_halfway) as broken, pytest.raises(KeyError):
        values(broken)
    with opened(tmp_path / "db", double) as new:
        assert values(new) == [(1,), (2,)]


@pytest.mark.parametrize(
    "statement", ["SELEC 1", "SELECT b FROM t", "SELECT a FROM u", "SELECT a FROM t WHERE a = ?"]
)
def test_a_mistake_in_our_sql_is_not_called_damage(tmp_path, statement):
    with (
        opened(tmp_path / "db") as database,
        pytest.raises(StatementError, match="a fault of its own"),
        database.read() as connection,
    ):
        connection.execute(statement)


@pytest.mark.parametrize("harm", ["DROP TABLE t", "ALTER TABLE t RENAME a TO b"])
def test_a_lost_table_or_column_is_damage_and_its_own_file_is_blamed(tmp_path, harm):
    with opened(tmp_path / "harmed") as harmed, opened(tmp_path / "sound") as sound:
        values(harmed)
        sql(harmed.path, harm)
        with (
            pytest.raises(DamagedError, match="harmed is damaged"),
            harmed.read() as connection,
            sound.read(),
        ):
            connection.execute("SELECT a FROM t")


def test_a_full_disk_is_named_though_sqlite_has_rolled_back_by_itself(tmp_path):
    with opened(tmp_path / "db") as database:
        with pytest.raises(UnavailableError, match="disk is full"), database.write() as connection:
            connection.pragma("max_page_count", 5)
            connection.execute("INSERT INTO t VALUES (zeroblob(100000))")
        assert values(database) == [(1,)]


def test_a_running_process_stops_using_a_file_that_a_newer_one_has_migrated(tmp_path):
    with opened(tmp_path / "db") as old, opened(tmp_path / "db", "ALTER TABLE t ADD b") as new:
        values(old)
        values(new)
        with pytest.raises(FormatError, match="restart"), old.write() as connection:
            connection.execute("DELETE FROM t")
        assert values(new) == [(1, None)]


def test_an_interrupted_write_is_rolled_back(tmp_path):
    with opened(tmp_path / "db") as database:
        with pytest.raises(KeyboardInterrupt), database.write() as connection:
            connection.execute("DELETE FROM t")
            raise KeyboardInterrupt
        assert values(database) == [(1,)]


def test_precious_commits_are_synced_in_wal_mode_and_deleted_text_is_overwritten(tmp_path):
    with opened(tmp_path / "db") as database, database.write() as connection:
        names = ("journal_mode", "synchronous", "secure_delete")
        assert [connection.pragma(name) for name in names] == ["wal", 2, 1]


@deletes_open_files
def test_a_deleted_file_is_made_again_without_the_old_ones_side_files(tmp_path):
    with opened(tmp_path / "db") as first, opened(tmp_path / "db") as second:
        with first.write() as connection:
            connection.execute("INSERT INTO t VALUES ('old')")
        (tmp_path / "db").unlink()
        for database in (second, first):
            with database.write() as connection:
                connection.execute("INSERT INTO t VALUES ('new')")
        assert values(second) == [(1,), ("new",), ("new",)]


@pytest.mark.parametrize("content", [b"", b"not a database, " * 100])
def test_a_file_that_is_not_ours_is_reported_and_left_alone(tmp_path, content):
    (tmp_path / "db").write_bytes(content)
    with opened(tmp_path / "db") as database, pytest.raises(DamagedError, match="start again"):
        values(database)
    assert (tmp_path / "db").read_bytes() == content


@pytest.mark.filterwarnings("ignore:.*fork")
@not_on_windows("Windows has no fork")
def test_a_forked_child_keeps_its_commits_after_its_parent_closes(root, memory):
    context = multiprocessing.get_context("fork")
    has_written, parent_closed = context.Event(), context.Event()

    def child():
        memory.learn("one")
        has_written.set()
        parent_closed.wait()
        memory.learn("two")

    memory.learn("zero")
    process = context.Process(target=child)
    process.start()
    assert has_written.wait(30)
    memory.close()
    parent_closed.set()
    process.join()
    assert sql(root / ".glia/store.db", "SELECT count(*) FROM facts") == [(3,)]


@pytest.mark.parametrize("writer_is_running", [True, False])
@needs_modes
def test_recall_works_where_nothing_can_be_written_and_learn_says_why_not(
    root, memory, writer_is_running
):
    memory.learn("The sandbox can read this.")
    if not writer_is_running:
        memory.close()
    for path in [*(root / ".glia").rglob("*"), root / ".glia"]:
        path.chmod(0o500 if path.is_dir() else 0o400)
    sandbox = {"preexec_fn": obeying_permissions}
    assert len(report(root, "recall", "sandbox", **sandbox)["hits"]) == 1
    assert report(root, "status", **sandbox)["facts"] == 1
    assert "not accepted: cannot write to" in glia(root, "learn", "x", code=1, **sandbox).stderr
