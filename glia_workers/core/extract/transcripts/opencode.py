"""OpenCode's database, which holds all its conversations. It is only ever opened read-only."""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import apsw

from glia_workers.core.errors import InputError, UnavailableError
from glia_workers.core.extract.transcripts import edits, rows
from glia_workers.core.extract.transcripts.rows import Row, Said
from glia_workers.core.model.conversation import SPEAKERS

CLIENT = "opencode"

_WAIT_MILLISECONDS = 2000  # for OpenCode's own lock
# The table of sessions in each version, newest first, with its table of messages and any other.
_VERSIONS = {"session_v2": ("session_message",), "session": ("message", "part")}


class Session(NamedTuple):
    """One conversation in the database."""

    id: str
    folder: str | None


def may_be_its_database(path: Path) -> bool:
    """Return whether a database may be OpenCode's, without leaving side files beside another's."""
    if Path(f"{path}-wal").exists():  # its tables may be only there
        return True
    with _opened(path, "?immutable=1") as database:
        return bool(_session_tables(database))


def sessions(path: Path, since: int = 0) -> list[Session]:
    """Return the conversations that changed from a time on, without those of sub-agents."""
    with _opened(path) as database:
        found = {
            id: Session(id, rows.text_or_none(folder))
            for table in reversed(_session_tables(database))
            for id, folder in database.execute(
                f"""SELECT id, directory FROM {table} AS s WHERE coalesce(parent_id, '') = ''
                AND EXISTS (
                    SELECT 1 FROM {_VERSIONS[table][0]}
                    WHERE session_id = s.id AND time_updated >= ?
                ) ORDER BY rowid""",
                (since,),
            )
            if isinstance(id, str)
        }
    return list(found.values())


def read(path: Path, session: str, since: int) -> tuple[str | None, list[Said], int]:
    """Return a session's folder, its messages that changed from a time on, and the latest time.

    A session that was carried over to version 2 is read from there.
    """
    with _opened(path) as database, database:
        for table in _session_tables(database):
            query = f"SELECT directory FROM {table} WHERE id = ? AND coalesce(parent_id, '') = ''"
            for (folder,) in database.execute(query, (session,)).fetchall():
                reader = _read_version_2 if table == "session_v2" else _read_version_1
                found = list(reader(database, session, since))
                latest = max((at for at, _ in found if isinstance(at, int)), default=since)
                return rows.text_or_none(folder), [said for _, said in found], latest
    return None, [], since


def _read_version_1(
    database: apsw.Connection, session: str, since: int
) -> Iterator[tuple[object, Said]]:
    changed = """SELECT id, time_created, time_updated, data FROM message
        WHERE session_id = ?1 AND (time_updated >= ?2 OR id IN (
            SELECT message_id FROM part WHERE session_id = ?1 AND time_updated >= ?2
        )) ORDER BY time_created, id"""
    for id, created, updated, data in database.execute(changed, (session, since)).fetchall():
        message = _object(data)
        if message.get("role") in SPEAKERS and message.get("summary") is not True:
            query = "SELECT data FROM part WHERE message_id = ? ORDER BY id"
            parts = [_object(part) for (part,) in database.execute(query, (id,))]
            yield updated, Said(message["role"], rows.words_of(parts), created, id, _edited(parts))


def _read_version_2(
    database: apsw.Connection, session: str, since: int
) -> Iterator[tuple[object, Said]]:
    changed = """SELECT id, type, time_created, time_updated, data FROM session_message
        WHERE session_id = ? AND time_updated >= ? AND type IN ('user', 'assistant') ORDER BY seq"""
    for id, speaker, created, updated, data in database.execute(changed, (session, since)):
        message = _object(data)
        content = message.get("text") or message.get("content")
        files = _edited(content)
        match message:
            case {"snapshot": {"files": list(changed_files)}}:
                files += changed_files
        yield updated, Said(speaker, rows.words_of(content), created, id, files)


def _edited(parts: object) -> list[object]:
    paths: list[object] = []
    for part in parts if isinstance(parts, list) else ():
        match part:
            case {"type": "patch", "files": list(files)}:
                paths += files
            case {"type": "tool", "state": {"input": arguments, "status": "completed"}}:
                paths += edits.edited_by(part.get("tool") or part.get("name"), arguments)
    return paths


def _object(data: object) -> Row:
    """Parse a column of JSON. One that is damaged counts as empty."""
    try:
        found = json.loads(data) if isinstance(data, str | bytes) else None
    except (ValueError, RecursionError):
        return {}
    return found if isinstance(found, dict) else {}


def _session_tables(database: apsw.Connection) -> list[str]:
    query = "SELECT name FROM sqlite_schema WHERE type = 'table'"
    names = {name for (name,) in database.execute(query)}
    return [table for table, others in _VERSIONS.items() if names >= {table, *others}]


@contextmanager
def _opened(path: Path, options: str = "") -> Iterator[apsw.Connection]:
    flags = apsw.SQLITE_OPEN_READONLY | apsw.SQLITE_OPEN_URI
    try:
        with closing(apsw.Connection(path.absolute().as_uri() + options, flags=flags)) as database:
            database.set_busy_timeout(_WAIT_MILLISECONDS)
            database.execute("PRAGMA trusted_schema=OFF")
            yield database
    except apsw.BusyError as error:
        raise UnavailableError(f"another program has locked {path}") from error
    except (apsw.Error, UnicodeError) as error:
        raise InputError(f"cannot read the database {path}: {error}") from error
