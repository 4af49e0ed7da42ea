"""What a kind of database holds, and bringing a file up to its current format."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass

import apsw

Step = Callable[[apsw.Connection], None]  # a function that is run on an open database


@dataclass(frozen=True, slots=True)
class Schema:
    """A kind of database. A file's format version is the number of migrations applied to it."""

    name: str
    application_id: int
    # Each is an SQL script, or a function for what SQL cannot do, such as deriving terms again.
    migrations: tuple[str | Step, ...]
    remedy: str  # what to run when the file is damaged
    page_size: int = 4096
    precious: bool = True  # commits are synced and deleted text is overwritten
    oldest_readable: int | None = None  # the oldest format that is read without being migrated

    def migrate(self, connection: apsw.Connection, up_to: int | None = None) -> None:
        """Apply the migrations that a database lacks.

        Each commits with its own version number, so that a kill leaves a whole format, and only
        one of several processes applies it.
        """
        connection.transaction_mode = "IMMEDIATE"
        for version, migration in enumerate(self.migrations[:up_to], 1):
            with connection:
                if connection.pragma("user_version") < version:
                    if callable(migration):
                        migration(connection)
                    else:
                        connection.execute(migration).fetchall()
                    connection.pragma("user_version", version)

    def matches(self, connection: apsw.Connection) -> bool:
        """Return whether a database has all the tables and indexes of its format, unaltered."""
        query = "SELECT sql FROM sqlite_schema"
        with closing(apsw.Connection(":memory:")) as model:
            self.migrate(model, up_to=connection.pragma("user_version"))
            return set(model.execute(query)) <= set(connection.execute(query))
