"""One project's rows on the server.

A writer locks the project's row, and takes the next revision from it, until it commits. So
revisions are in the order of commits, with no gaps, and a reader who has seen one has missed none
before it. A sequence would not give that: a lower number can commit later.
"""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from glia_workers.core.errors import FormatError, RefusedError
from glia_workers.core.project.team_settings import Team, named
from glia_workers.core.store.sqlite.database import LOCK_SECONDS
from glia_workers.core.team import link
from glia_workers.core.team.rows import IMAGE, Commit, Counters, Row, State

Pages = Iterator[list[Row]]

# A released migration is never edited: a change of format appends another.
_MIGRATIONS = (
    """
    CREATE TABLE glia_projects (
        id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
        name text NOT NULL UNIQUE,
        revision bigint NOT NULL DEFAULT 0,
        replaced bigint NOT NULL DEFAULT 0,
        stamp bigint NOT NULL DEFAULT 0,
        tick bigint NOT NULL DEFAULT 0,
        thought bigint NOT NULL DEFAULT 0
    );
    CREATE TABLE glia_aliases (
        alias text PRIMARY KEY,
        project integer NOT NULL REFERENCES glia_projects ON DELETE CASCADE
    );
    CREATE TABLE glia_commits (
        project integer REFERENCES glia_projects ON DELETE CASCADE,
        revision bigint,
        mark text NOT NULL,
        PRIMARY KEY (project, revision)
    );
    CREATE TABLE glia_rows (
        project integer REFERENCES glia_projects ON DELETE CASCADE,
        kind text,
        key text,
        revision bigint NOT NULL,
        position bigint NOT NULL,
        value text NOT NULL,
        PRIMARY KEY (project, kind, key)
    );
    CREATE INDEX glia_rows_in_order ON glia_rows (project, revision, position);
    """,
    "SELECT 1",  # a record may have the `ADDED_FIELDS` of `core/model/fact`
)
PAGE = 2000  # rows in one round trip
_LONG_SECONDS = 600  # the time allowed for a large step, such as replacing everything
# After this long the server ends a silent writer, so that it cannot hold up the team.
_HOLDING_SECONDS = 15
_SETUP_LOCK = int.from_bytes(b"GLIA")  # the advisory lock for creating tables and projects
_STATE = """
SELECT (SELECT version FROM glia_format), revision, replaced, stamp, tick, thought,
    (SELECT mark FROM glia_commits c WHERE c.project = p.id AND c.revision = p.revision),
    (SELECT mark FROM glia_commits c WHERE c.project = p.id AND c.revision = %(ours)s)
FROM glia_projects p WHERE id = %(project)s
"""
_ADD = """
INSERT INTO glia_rows
SELECT %(project)s, kind, key, %(revision)s, %(sent)s + position, value
FROM ROWS FROM (json_array_elements_text(%(kinds)s), json_array_elements_text(%(keys)s),
    json_array_elements_text(%(values)s)) WITH ORDINALITY AS given (kind, key, value, position)
ON CONFLICT (project, kind, key) DO UPDATE
SET revision = excluded.revision, position = excluded.position, value = excluded.value;
"""
_CLEAR = """
DELETE FROM glia_rows WHERE project = %(project)s;
UPDATE glia_projects SET replaced = %(revision)s WHERE id = %(project)s
"""
_DROP_IMAGE = f"DELETE FROM glia_rows WHERE project = %(project)s AND kind = '{IMAGE}';"
_BEGIN = f"BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = {LOCK_SECONDS * 1000:.0f}"
_LOCK = "SELECT id FROM glia_projects WHERE id = %(project)s FOR UPDATE"
_COMMIT = """
INSERT INTO glia_commits VALUES (%(project)s, %(revision)s, %(mark)s);
UPDATE glia_projects SET revision = %(revision)s, stamp = greatest(stamp, %(stamp)s),
    tick = %(tick)s, thought = %(thought)s WHERE id = %(project)s;
COMMIT
"""


class Server:
    """One project on the team's server. Only one thread may use it at a time."""

    def __init__(self, team: Team, aliases: Sequence[str], new_name: Callable[[], str]) -> None:
        self._team, self._aliases, self._new_name = team, list(aliases), new_name
        self._link = link.Link(team, self._forget_project)
        self._project: int | None = None
        self._is_discovered = False  # on this connection: a server may come back changed
        self._has_tables = False
        self.name = team.name
        self.may_write = True
        self.has_upgraded = False  # whether this object has migrated an earlier release's tables

    def state(self, ours: Commit) -> State:
        """Return the project's state, as a replica at the commit `ours` sees it."""
        if not self._is_discovered or self._project is None:
            self._discover()
        if self._project is not None:
            state = self._read_state(ours)
            if self._is_discovered and state:
                return state
            self._discover()  # the connection was new, or the project has been deleted
        found = self._read_state(ours) if self._project is not None else None
        return found or State(has_ours=ours == Commit())

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Make all reads inside the block see the server at one commit."""
        with self._link.transaction("BEGIN ISOLATION LEVEL REPEATABLE READ", {}):
            yield

    @contextmanager
    def locked(self, *, for_long: bool = False) -> Iterator[None]:
        """Hold the project's write lock. Nothing is changed unless `commit` is called."""
        holding = _LONG_SECONDS if for_long else _HOLDING_SECONDS
        begin = f"""{_BEGIN};
        SET LOCAL idle_in_transaction_session_timeout = '{holding}s';
        SELECT set_config('synchronous_commit', 'on', true)
            WHERE current_setting('synchronous_commit') = 'off';
        {_LOCK}"""
        while True:
            if not self._is_discovered or self._project is None:
                self._discover()
            self.require_writable()
            if self._project is None:
                self._register()
            with self._link.transaction(begin, {"project": self._project}) as found:
                if found and self._is_discovered:
                    yield
                    return
            self._is_discovered = False

    def rows(self, after: int) -> Pages:
        """Yield the rows that changed after a revision, in the order of commits.

        Call it within a transaction.
        """
        query = f"""SELECT revision, position, kind, key, value FROM glia_rows
        WHERE project = %(project)s AND (revision, position) > (%(revision)s, %(position)s)
        ORDER BY revision, position LIMIT {PAGE}"""
        last = {"project": self._project, "revision": after + 1, "position": 0}
        while self._project is not None:
            found = self._link.run(query, last, patience=60)
            yield [Row(*row[2:]) for row in found]
            if len(found) < PAGE:
                return
            last |= {"revision": found[-1][0], "position": found[-1][1]}

    def has_rows(self, many: float, after: int, up_to: int) -> bool:
        """Return whether more than so many rows were last changed between two revisions."""
        query = """SELECT 1 FROM glia_rows WHERE project = %(project)s
        AND revision > %(after)s AND revision <= %(up_to)s OFFSET %(many)s LIMIT 1"""
        return bool(self.ask(query, {"after": after, "up_to": up_to, "many": int(many)}))

    def ask(
        self, query: str, values: link.Values | None = None, patience: float = link.WAIT_SECONDS
    ) -> link.Rows:
        """Run a query, in which `project` is the id that `state` has found."""
        return self._link.run(query, {"project": self._project, **(values or {})}, patience)

    def change(self, script: str, values: link.Values, patience: float) -> link.Rows:
        """Run a script under the project's lock and commit it, with no new revision.

        The server has all of it before it takes the lock, so a slow line holds nobody up.
        """
        return self.ask(f"{_BEGIN}; {_LOCK}; {script}; COMMIT", values, patience)

    def commit(
        self, head: Commit, pages: Pages, counters: Counters, *, is_purge: bool = False
    ) -> Commit:
        """Send rows, commit them as the revision after `head`, and return that commit."""
        new = Commit(head.revision + 1, os.urandom(8).hex())
        values = {"project": self._project, **new._asdict(), **counters._asdict()}
        self._send(values, pages, _DROP_IMAGE + _COMMIT if is_purge else _COMMIT, link.WAIT_SECONDS)
        return new

    def replace_rows(self, head: Commit, pages: Pages) -> None:
        """Put these rows in place of all others. Nobody else sees them until `commit`."""
        values = {"project": self._project, "revision": head.revision + 1}
        self._link.run(_CLEAR, values, _LONG_SECONDS)
        self._send(values, pages, "", _LONG_SECONDS)

    def require_writable(self) -> None:
        """Raise RefusedError if this role cannot write on the server."""
        if not self.may_write:
            self._discover()  # a standby may have been promoted, or the role granted more
        if not self.may_write:
            what = "only read" if self._has_tables else "not create glia's tables"
            raise RefusedError(f"this role may {what} on {self._team.server}")

    def close(self) -> None:
        self._link.close()

    def _send(self, values: link.Values, pages: Pages, then: str, patience: float) -> None:
        """Send pages of rows, and then run the script `then`.

        The last page, which is usually the only one, shares its round trip with that script.
        """
        sent, page = 0, next(pages, [])
        for following in pages:
            self._link.run(_ADD, {**values, **_columns(page, sent)}, _LONG_SECONDS)
            sent, page = sent + len(page), following
        self._link.run(_ADD + then, {**values, **_columns(page, sent)}, patience)

    def _forget_project(self) -> None:
        """Note that the connection is new, so that the project is looked up again."""
        self._is_discovered = False

    def _read_state(self, ours: Commit) -> State | None:
        """Return the project's state, or None if its row is gone."""
        found = self._link.run(_STATE, {"project": self._project, "ours": ours.revision})
        if not found:
            return None
        version, revision, replaced, *counters, head_mark, our_mark = found[0]
        self._require_known_format(version)
        head = Commit(revision, head_mark or "")
        return State(head, Counters(*counters), (our_mark or "") == ours.mark, replaced)

    def _discover(self) -> None:
        """Find the project, and what this role may do. A project is created only by a write."""
        ((self._has_tables, self.may_write),) = self._link.run(
            """SELECT rows IS NOT NULL, current_setting('transaction_read_only') = 'off'
                AND coalesce(has_table_privilege(rows, 'INSERT'),
                    has_schema_privilege(current_schema(), 'CREATE'), false)
            FROM to_regclass('glia_rows') AS rows"""
        )
        self._project, self._is_discovered = None, True
        if not self._has_tables:
            return
        ((version,),) = self._link.run("SELECT version FROM glia_format")
        self._require_known_format(version)
        known = self._find_project()
        is_behind = known < len(self._aliases) or version < len(_MIGRATIONS)
        if self._project and is_behind and self.may_write and not self._link.in_transaction:
            self._register()

    def _find_project(self) -> int:
        """Look the project up by its aliases, and return how many of them the server has."""
        found = self._link.run(
            """SELECT id, name FROM glia_aliases JOIN glia_projects ON id = project
            WHERE alias = ANY (%(aliases)s) ORDER BY array_position(%(aliases)s::text[], alias)""",
            {"aliases": self._aliases},
        )
        if found:
            self._project, self.name = found[0]
        return len(found)

    def _register(self) -> None:
        """Create whatever is missing: the tables, the project, and its aliases."""
        run = self._link.run
        begin = "BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock(%(lock)s)"
        with self._link.transaction(begin, {"lock": _SETUP_LOCK}):
            # Not `to_regclass`, whose cache can still deny a table made while we waited.
            if not self._has_tables and not run(
                "SELECT 1 FROM pg_tables"
                " WHERE tablename = 'glia_format' AND schemaname = current_schema()"
            ):
                run("CREATE TABLE glia_format AS SELECT 0 AS version")
            ((version,),) = run("SELECT version FROM glia_format")
            self._require_known_format(version)
            for number, script in enumerate(_MIGRATIONS[version:], version + 1):
                run(f"{script}; UPDATE glia_format SET version = {number}", None, _LONG_SECONDS)
            self._project = None
            self._find_project()
            if self._project is None:
                query = "INSERT INTO glia_projects (name) VALUES (%(name)s) RETURNING id, name"
                ((self._project, self.name),) = run(query, {"name": self._new_name()})
            run(
                """INSERT INTO glia_aliases SELECT unnest(%(aliases)s::text[]), %(project)s
                ON CONFLICT DO NOTHING; COMMIT""",
                {"aliases": [*self._aliases, named(str(self.name))], "project": self._project},
            )
        self._has_tables = self._is_discovered = True
        self.has_upgraded |= 0 < version < len(_MIGRATIONS)

    def _require_known_format(self, version: int) -> None:
        if version > len(_MIGRATIONS):
            raise FormatError(
                f"{self._team.server} has format {version} and this glia knows format "
                f"{len(_MIGRATIONS)} at most; upgrade glia-workers and restart this process"
            )


def _columns(page: Sequence[Row], sent: int) -> dict[str, object]:
    """Return the values that `_ADD` needs for a page. `sent` counts the rows sent before it."""
    # As JSON, which is ten times as quick to write as the driver's arrays.
    columns = ([row[column] for row in page] for column in range(3))
    kinds, keys, values = (json.dumps(each, ensure_ascii=False) for each in columns)
    return {"kinds": kinds, "keys": keys, "values": values, "sent": sent}
