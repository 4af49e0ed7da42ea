"""What every store promises. A new engine gets a driver here."""

import tempfile
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glia_workers.core.backup.shelf import Shelf
from glia_workers.core.errors import DamagedError
from glia_workers.core.extract.file_reader import Content
from glia_workers.core.model.fact import Draft
from glia_workers.core.mutations import files, learn
from glia_workers.core.project.paths import Project
from glia_workers.core.project.team_settings import Team
from glia_workers.core.store import checks
from glia_workers.core.store.code_index.store import Index
from glia_workers.core.store.facts.store import FactStore
from glia_workers.core.team.store import TeamStore
from tests.support import delete_database, sql
from tests.systems import deletes_open_files

STAMPS = count(1)


class FactDriver:
    open = FactStore

    @staticmethod
    def change(store, key, text):
        stamp = next(STAMPS)
        with store.read() as snapshot:
            return learn.Learn(f"job{stamp}", stamp, Draft(text, key)).prepare(snapshot)


class IndexDriver:
    open = Index

    @staticmethod
    def change(store, key, text):
        with store.read() as snapshot:
            old = snapshot.file(f"{key}.py")
        content = None if text is None else Content("", text, text)
        refresh = files.Refresh(f"{key}.py", next(STAMPS))
        return files.prepare(store, refresh, snapshot.epoch, old, content)


class TeamDriver(FactDriver):
    """Each store that it opens is another machine's replica of the project that the path names."""

    def __init__(self, url):
        self.url = url

    def open(self, path):
        root = Path(tempfile.mkdtemp(dir=path.parent))
        team = Team(self.url, str(path))
        return TeamStore(Project(root, root, root, team), Shelf(root / "backups", "project"))


@pytest.fixture(params=["facts", "index", "postgres"])
def driver(request):
    if request.param == "postgres":
        return TeamDriver(request.getfixturevalue("cluster").url())
    return FactDriver if request.param == "facts" else IndexDriver


@pytest.fixture
def store(driver, tmp_path, small_segments):
    with closing(driver.open(tmp_path / "test.db")) as opened:
        opened.create()
        yield opened


def holding(store, term):
    with store.read() as snapshot:
        rows = snapshot.corpus.glyph[snapshot.corpus.postings(term).positions]
        return sorted(glyph.content for glyph in snapshot.glyphs(rows.tolist()))


def verify(store):
    with store.read() as snapshot:
        checks.check_regions(snapshot)
        checks.check_glyphs(snapshot)


def test_a_stale_change_is_rejected_and_succeeds_when_prepared_again(driver, store, tmp_path):
    slow = driver.change(store, "a", "word slow")
    with closing(driver.open(tmp_path / "test.db")) as other:
        assert other.commit([driver.change(other, "a", "word quick")]) == []
    assert store.commit([slow]) == [slow]
    assert holding(store, "word") == ["word quick"]
    assert store.commit([driver.change(store, "a", "word slow")]) == []
    assert holding(store, "word") == ["word slow"]


def test_unrelated_writers_never_conflict(driver, store):
    changes = [driver.change(store, key, f"word {key}") for key in "abc"]
    assert [store.commit([change]) for change in changes] == [[], [], []]
    assert len(holding(store, "word")) == 3


@deletes_open_files
def test_a_change_prepared_for_an_earlier_file_is_rejected(driver, store):
    change = driver.change(store, "a", "word")
    delete_database(store.path)
    assert store.commit([change]) == [change]


def test_a_snapshot_does_not_move_and_the_next_one_sees_the_commit(driver, store, tmp_path):
    with closing(driver.open(tmp_path / "test.db")) as other:
        with store.read() as snapshot:
            other.commit([driver.change(other, "a", "word")])
            assert snapshot.count("glyphs") == 0
        assert holding(store, "word") == ["word"]


def test_a_damaged_region_stops_the_commit_and_nothing_of_it_is_written(driver, store):
    store.commit([driver.change(store, "a", "word old")])
    sql(store.path, "UPDATE regions SET total = zeroblob(2048)")
    with (
        pytest.raises(DamagedError, match=r"\.db is damaged.*not the sum.*doctor"),
        store.writer.guard(),
    ):
        store.commit([driver.change(store, "a", "word new")])
    assert holding(store, "word") == ["word old"]


WORDS = ["red", "green", "blue"]
texts = st.lists(st.sampled_from(WORDS), min_size=1, max_size=3).map(
    lambda words: "(".join(words) + ")" * (len(words) - 1)
)
batches = st.dictionaries(st.integers(0, 40).map(str), texts | st.none(), max_size=20)


@settings(max_examples=15)
@given(sequence=st.lists(batches, max_size=6))
def test_any_sequence_of_writes_leaves_exactly_what_was_written(driver, small_segments, sequence):
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(driver.open(Path(folder, "s"))) as store,
        closing(driver.open(Path(folder, "s"))) as other,
    ):
        store.create()
        model = {}
        for batch in sequence:
            batch = {k: text for k, text in batch.items() if text or driver is IndexDriver}
            assert store.commit([driver.change(store, *item) for item in batch.items()]) == []
            model |= batch
            for word in WORDS:
                assert holding(other, word) == sorted(
                    t for t in model.values() if word in (t or "")
                )
        verify(store)
        verify(other)
        if driver is IndexDriver:
            store.commit([driver.change(store, key, None) for key in model])
            with store.read() as snapshot:
                tables = ("files", "glyphs", "regions", "pending", "blocks", "segments", "slots")
                assert [snapshot.count(table) for table in tables] == [0] * len(tables)


def test_editing_one_function_rewrites_only_its_glyph(tmp_path):
    with closing(Index(tmp_path / "index.db")) as index:
        index.create()
        text = "def a():\n    return 1\n\ndef b():\n    return 2\n"
        index.commit([IndexDriver.change(index, "m", text)])
        before = dict(sql(index.path, "SELECT id, row FROM glyphs"))
        index.commit([IndexDriver.change(index, "m", text.replace("return 1", "x = 3\n    x"))])
        assert sql(
            index.path, "SELECT id, row = ?, first_line FROM glyphs ORDER BY id", before["b"]
        ) == [("a", 0, 1), ("b", 1, 5)]
