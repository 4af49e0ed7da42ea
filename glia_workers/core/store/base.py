"""What the fact store and the code index have in common.

The contract: `read()` gives a consistent snapshot and takes no lock. A change is prepared from a
snapshot and names the revision it was based on. `commit()` applies those changes whose basis still
holds, all in one transaction, and returns the rest to be prepared again.
"""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import ClassVar, Generic, NamedTuple, TypeVar

import apsw

from glia_workers.core.errors import DamagedError, FormatError
from glia_workers.core.hdm import encoding
from glia_workers.core.hdm.binding import Relationship
from glia_workers.core.hdm.regions import Region
from glia_workers.core.model.glyph import Glyph
from glia_workers.core.store import glyphs
from glia_workers.core.store.search import postings
from glia_workers.core.store.search.corpus import Corpus, Reusable
from glia_workers.core.store.sqlite.database import Database, OutdatedError
from glia_workers.core.store.sqlite.migrations import Schema, Step
from glia_workers.core.store.sqlite.rows import IN_LIST, column, fetch


class Basis(NamedTuple):
    """The state that a change was prepared from: a store's epoch, and a file's or fact's revision.

    The revision is 0 if the file or fact did not exist.
    """

    epoch: str
    revision: int


class Stored(NamedTuple):
    """A glyph as it is read from its row."""

    row: int
    owner: int  # the row of its file or fact
    id: str
    symbol: str
    first_line: int
    last_line: int
    vector: bytes
    content: str


# A cross join keeps the order of the list.
_GLYPHS_IN_ORDER = (
    f"SELECT g.{', g.'.join(Stored._fields)} FROM json_each(?) CROSS JOIN glyphs g ON row = value"
)


class Cache:
    """The search index that a store's snapshots share, with the store's `guard` for errors."""

    def __init__(self, database: Database) -> None:
        self.guard = database.guard
        self.version = Basis("", 0)
        self.reusable = Reusable()
        self.corpus: Corpus | None = None
        self.graph: object = None  # what navigation has worked out, which it checks is current
        self.reach: object = None  # and the answers that it has given from that


class Snapshot(ABC):
    """One consistent read of a store. Each kind of store adds what its glyphs are made from."""

    embedded_tokens: ClassVar[int]  # how much of a glyph's text an embedding model is given
    roles_not_embedded: ClassVar[tuple[int, ...]] = ()

    def __init__(self, connection: apsw.Connection, cache: Cache) -> None:
        self.connection = connection
        self.cache = cache
        self.guard = cache.guard  # lets a reader of several stores name the one that is damaged
        meta = fetch(connection, "SELECT epoch, revision, stamp, encoder FROM meta")
        if len(meta) != 1:
            raise DamagedError("its revision is missing")
        self.epoch: str = meta[0][0]
        self.revision: int = meta[0][1]
        self.stamp: int = meta[0][2]
        if meta[0][3] != encoding.VERSION:
            raise FormatError(
                f"{connection.filename} uses the encoder {meta[0][3]}, which this glia does not "
                "have; upgrade glia-workers and restart this process"
            )

    @property
    def corpus(self) -> Corpus:
        """The search index at this revision, which is read only if the cache has another."""
        cache, version = self.cache, Basis(self.epoch, self.revision)
        if cache.corpus is None or cache.version != version:
            if cache.version.epoch != self.epoch:
                cache.reusable = Reusable()
            with self.guard():
                try:
                    cache.corpus, cache.version = Corpus(self.connection, cache.reusable), version
                except (ValueError, TypeError, LookupError) as error:
                    raise DamagedError(f"its search index cannot be read: {error}") from error
        cache.corpus.connection = self.connection
        return cache.corpus

    def glyphs(self, rows: Iterable[int]) -> list[Stored]:
        """Return the glyphs with these rows, in the same order."""
        wanted = list(rows)
        found = fetch(self.connection, _GLYPHS_IN_ORDER, (json.dumps(wanted),))
        if len(found) < len(wanted):
            raise DamagedError("its search index names a glyph that is not there")
        return list(map(Stored._make, found))

    def text(self, row: int) -> str:
        """Return the text of the glyph with this row."""
        text = self.connection.execute("SELECT content FROM glyphs WHERE row = ?", (row,)).get
        if not isinstance(text, str):
            raise DamagedError("its search index names a glyph that is not there")
        return text

    def texts_containing(self, part: str, rows: Sequence[int]) -> list[tuple[int, str]]:
        """Return the row and text of each of these glyphs that has `part`, which is lower case."""
        text = "content" if part == part.upper() else "lower(content)"  # digits have no case
        query = f"SELECT row, content FROM glyphs WHERE row {IN_LIST} AND instr({text}, ?)"
        return fetch(self.connection, query, (json.dumps(rows), part))

    def owners(self, glyph_rows: Sequence[int]) -> set[int]:
        """Return the rows of the files or facts that these glyphs belong to."""
        query = f"SELECT owner FROM glyphs WHERE row {IN_LIST}"
        return set(column(self.connection, query, json.dumps(glyph_rows)))

    def regions(self, owner: int) -> list[Region]:
        """Return the regions that one file or fact owns."""
        return glyphs.owned_regions(self.connection, owner)

    def relationships(self, owner: int) -> list[Relationship]:
        """Return the relationships that are bound into one file's or one fact's regions."""
        return [each for region in self.regions(owner) for each in region.relationships]

    def regions_naming(self, owner: int, name: str) -> list[Region]:
        """Return an owner's regions that may have this name at either end of a relationship."""
        query = "SELECT row FROM regions WHERE owner = ? AND instr(relationships, ?)"
        ending = json.dumps(name, ensure_ascii=False)[1:]  # so a longer name may match too
        return glyphs.read_regions(self.connection, column(self.connection, query, owner, ending))

    @abstractmethod
    def places(self, owners: Sequence[int]) -> dict[int, str]:
        """Return where each owner's glyphs are from: a file's path, or a fact's scope."""

    @abstractmethod
    def texts_to_embed(self, stored: Sequence[Stored], *, code_in_words: bool) -> list[str]:
        """Return what an embedding model is to read of each of these glyphs."""

    @abstractmethod
    def derive_glyphs(self) -> Iterator[tuple[int, int, Sequence[Glyph]]]:
        """Build every glyph again from its text, for a check to compare with what is stored.

        Yields each owner's row, the row of its file (`glyphs.SHARED` for none), and its glyphs.
        """

    @abstractmethod
    def knowledge(self) -> Iterator[str]:
        """Yield what the digest covers, in an order that does not depend on how it was written."""

    def check_own_tables(self) -> None:  # noqa: B027 - a store may have no more to check
        """Raise DamagedError if what this kind of store keeps beside its glyphs is wrong."""

    def count(self, table: str) -> int:
        return int(self.connection.execute(f"SELECT count(*) FROM {table}").get)

    def free_bytes(self) -> int:
        """Return the size of the file's unused pages, which compacting would give back."""
        query = "SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size"
        return int(self.connection.execute(query).get)

    def relationship_count(self) -> int:
        query = "SELECT total(json_array_length(relationships)) FROM regions"
        return int(self.connection.execute(query).get)


View = TypeVar("View", bound=Snapshot)
Change = TypeVar("Change")


class Store(ABC, Generic[View, Change]):
    """A database of glyphs, which is read in snapshots and changed by commits.

    Threads may share it. Nothing is opened or created until it is needed.
    """

    title: str  # what `doctor` calls it

    def __init__(self, path: Path, schema: Schema, before_migration: Step | None = None) -> None:
        self.path = path
        self.reader = Database(path, schema, writable=False)
        self.writer = Database(path, schema, writable=True, before_migration=before_migration)
        self._cache = Cache(self.reader)

    def exists(self) -> bool:
        return self.path.exists()

    def create(self) -> None:
        """Create the file, or bring it to the current format. Takes no lock if neither is due."""
        with self.writer.read():
            pass

    @contextmanager
    def read(self) -> Iterator[View]:
        """Yield a snapshot, after migrating the file if it has an older format."""
        with ExitStack() as stack:
            try:
                connection = stack.enter_context(self.reader.read())
            except OutdatedError:
                self.writer.close()
                self.create()
                connection = stack.enter_context(self.reader.read())
            yield self._view(connection, self._cache)

    def commit(self, changes: Sequence[Change]) -> list[Change]:
        """Apply what is still current, and return what was prepared from an older revision."""
        if not changes:
            return []
        with self.writing() as snapshot:
            return self._apply(snapshot, changes)

    @contextmanager
    def writing(self) -> Iterator[View]:
        """Yield a snapshot under the write lock. All that is written to it is one revision."""
        with self.writer.write() as connection:
            before = connection.total_changes()
            yield self._view(connection, Cache(self.writer))
            if connection.total_changes() != before:
                postings.seal(connection)
                connection.execute("UPDATE meta SET revision = revision + 1")

    def close(self) -> None:
        # The writer goes last: only it can fold the WAL into the file.
        self.reader.close()
        self.writer.close()

    @abstractmethod
    def _view(self, connection: apsw.Connection, cache: Cache) -> View:
        """Wrap a connection that is in a transaction in this store's kind of snapshot."""

    @abstractmethod
    def _apply(self, snapshot: View, changes: Sequence[Change]) -> list[Change]:
        """Write the changes whose basis still holds, and return the others."""
