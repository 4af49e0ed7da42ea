"""The database of embeddings. It is apart from the stores: derived, large, and of one model.

A vector is kept by the hash of its text, so that a rebuilt index, a restored store or another
worktree costs nothing. A *tie* gives a glyph its vector. It names the glyph by its store's epoch
and its own row, which together are never reused.
"""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

import apsw
import numpy as np
from numpy.typing import NDArray

from glia_workers.core.embedding.model import Floats, Model
from glia_workers.core.errors import DamagedError
from glia_workers.core.store.sqlite.database import Database, check_pages
from glia_workers.core.store.sqlite.migrations import Schema
from glia_workers.core.store.sqlite.rows import column, fetch

SCHEMA = Schema(
    name="store of embeddings",
    application_id=int.from_bytes(b"GLIv"),
    migrations=(
        """
        CREATE TABLE model (record TEXT NOT NULL, centre BLOB NOT NULL, is_on INTEGER NOT NULL);
        CREATE TABLE vectors (
            row INTEGER PRIMARY KEY, hash BLOB NOT NULL UNIQUE, data BLOB NOT NULL
        );
        CREATE TABLE stores (path BLOB PRIMARY KEY, epoch TEXT NOT NULL);
        CREATE TABLE ties (
            row INTEGER PRIMARY KEY AUTOINCREMENT,  -- so that a reader loads only what is new
            epoch TEXT NOT NULL,
            glyph INTEGER NOT NULL,
            vector INTEGER NOT NULL,
            UNIQUE (epoch, glyph)
        );
        CREATE INDEX ties_in_order ON ties (epoch, row);
        """,
    ),
    remedy="run `glia embeddings on` to start again",
    page_size=16384,
    precious=False,
)
_LOADED_AT_ONCE = 8192  # vectors that one query reads
Rows = NDArray[np.int64]


@dataclass(frozen=True, slots=True, eq=False)
class Setup:
    """The embedding model that a project uses, its `passages.centre`, and whether it is on."""

    model: Model
    centre: Floats
    is_on: bool


class Loaded(NamedTuple):
    """One store's vectors, as far as a reader has read them."""

    identity: tuple[str, str]  # of the model's vectors in this file, and the store's epoch
    last: int  # the newest row of `ties` that has been read
    glyphs: Rows
    matrix: NDArray[np.int8]


class Vectors:
    """The database of one project's embeddings."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.reader = Database(path, SCHEMA, writable=False)
        self.writer = Database(path, SCHEMA, writable=True)

    def setup(self) -> Setup | None:
        """Return the recorded setup, or None if embeddings were never turned on."""
        if not self.path.exists():
            return None
        with self.reader.read() as connection:
            found = fetch(connection, "SELECT record, centre, is_on FROM model")
            if not found:
                return None
            record, centre, is_on = found[0]
            try:
                return Setup(Model(**json.loads(record)), np.frombuffer(centre, "<f4"), bool(is_on))
            except (ValueError, TypeError) as error:
                raise DamagedError("its model cannot be read") from error

    def switch(self, setup: Setup) -> None:
        """Record a setup. If its model is another, delete all vectors in the same transaction."""
        with self.writer.write(patience=30) as connection:
            if not _is_current(connection, setup.model):
                connection.execute("DELETE FROM ties; DELETE FROM vectors")
            connection.execute("DELETE FROM model")
            values = (json.dumps(asdict(setup.model)), setup.centre.astype("<f4").tobytes())
            connection.execute("INSERT INTO model VALUES (?, ?, ?)", (*values, setup.is_on))

    def tied(self, epoch: str) -> Rows:
        """Return the rows of the glyphs that have a vector, in the store with this epoch."""
        with self.reader.read() as connection:
            query = "SELECT json_group_array(glyph) FROM ties WHERE epoch = ?"
            return np.array(json.loads(connection.execute(query, (epoch,)).get), np.int64)

    def cached(self, model: Model, hashes: Iterable[bytes]) -> dict[bytes, bytes]:
        """Return this model's stored vectors for these hashes of texts, as far as there are any."""
        with self.reader.read() as connection:
            if not _is_current(connection, model):
                return {}
            query = "SELECT hash, data FROM vectors WHERE hash = ?"
            return dict(pair for hash in hashes for pair in fetch(connection, query, (hash,)))

    def load(self, setup: Setup, epoch: str, known: Loaded | None) -> Loaded:
        """Return the vectors of the store with this epoch, reading only what `known` lacks."""
        with self.reader.read() as connection:
            # A file that was deleted and made again counts its rows afresh.
            identity = (f"{setup.model.identity} {self.path.stat().st_ino}", epoch)
            newest = connection.execute("SELECT max(row) FROM ties").get or 0
            if known is None or known.identity != identity or known.last > newest:
                empty = np.zeros((0, len(setup.centre)), np.int8)
                known = Loaded(identity, 0, np.zeros(0, np.int64), empty)
            if not _is_current(connection, setup.model):
                return known
            glyphs, blocks, last = [known.glyphs], [known.matrix], known.last
            while rows := fetch(
                connection,
                "SELECT t.row, glyph, data FROM ties t JOIN vectors v ON v.row = vector"
                f" WHERE epoch = ? AND t.row > ? ORDER BY t.row LIMIT {_LOADED_AT_ONCE}",
                (epoch, last),
            ):
                data = np.frombuffer(b"".join(row[2] for row in rows), np.int8)
                if data.size != len(rows) * len(setup.centre):
                    raise DamagedError("a vector has the wrong size")
                blocks.append(data.reshape(len(rows), -1))
                glyphs.append(np.array([row[1] for row in rows]))
                last = rows[-1][0]
        if last == known.last:
            return known
        return Loaded(identity, last, np.concatenate(glyphs), np.concatenate(blocks))

    def add(
        self, model: Model, epoch: str, hashes: Mapping[int, bytes], data: Mapping[bytes, bytes]
    ) -> None:
        """Tie glyphs to vectors, unless the model was changed while they were being made."""
        with self.writer.write() as connection:
            if _is_current(connection, model):
                query = "INSERT OR IGNORE INTO vectors VALUES (NULL, ?, ?)"
                connection.executemany(query, data.items())
                connection.executemany(
                    "INSERT OR IGNORE INTO ties SELECT NULL, ?, ?, row FROM vectors WHERE hash = ?",
                    [(epoch, *pair) for pair in hashes.items()],
                )

    def untie(self, store: Path, epoch: str, gone: Sequence[int]) -> None:
        """Untie the glyphs that are `gone`, and all those of any deleted or replaced store."""
        with self.writer.write() as connection:
            query = "INSERT OR REPLACE INTO stores VALUES (?, ?)"
            connection.execute(query, (os.fsencode(store), epoch))
            for path in column(connection, "SELECT path FROM stores"):
                if not Path(os.fsdecode(path)).exists():
                    connection.execute("DELETE FROM stores WHERE path = ?", (path,))
            connection.execute("DELETE FROM ties WHERE epoch NOT IN (SELECT epoch FROM stores)")
            query = "DELETE FROM ties WHERE epoch = ? AND glyph = ?"
            connection.executemany(query, [(epoch, glyph) for glyph in gone])

    def prune(self, spare: int) -> None:
        """Delete the vectors that no glyph has, except for the newest `spare` of them."""
        with self.writer.write(patience=30) as connection:
            connection.execute(
                "DELETE FROM vectors WHERE row IN (SELECT row FROM vectors"
                " WHERE row NOT IN (SELECT vector FROM ties) ORDER BY row DESC LIMIT -1 OFFSET ?)",
                (spare,),
            )

    def verify(self) -> None:
        """Raise DamagedError if SQLite finds a fault in the file."""
        with self.reader.read() as connection:
            check_pages(connection)

    def close(self) -> None:
        self.reader.close()
        self.writer.close()


def _is_current(connection: apsw.Connection, model: Model) -> bool:
    """Return whether the stored vectors are this model's."""
    record = connection.execute("SELECT record FROM model").get
    return bool(record) and Model(**json.loads(record)).identity == model.identity
