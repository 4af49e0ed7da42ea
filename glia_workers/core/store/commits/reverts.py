"""Linking each revert to the commit that it reverted."""

import json
import re
from collections.abc import Mapping

import apsw

from glia_workers.core.store.sqlite.rows import IN_LIST, fetch
from glia_workers.core.system.git_log import Commit

_NAMED = re.compile(r"\b[Rr]evert(?:s|ed|ing)?:?\s+(?:commit\s+)?([0-9a-f]{7,64})\b")
_QUOTED = re.compile(r'(?:Revert|Reapply) "(.+)"|[Rr]evert: (.+)')
_MOST_NAMED = 50  # in one message
_SUBJECT = "substr(message, 1, instr(message || char(10), char(10)) - 1)"


def add(connection: apsw.Connection, commits: Mapping[int, Commit]) -> None:
    """Record what those of these commits that are reverts say that they revert."""
    for row, commit in commits.items():
        if "evert" in commit.message:
            quoted = _QUOTED.match(commit.message)
            subject = quoted and (quoted[1] or quoted[2])
            named = list(dict.fromkeys(_NAMED.findall(commit.message)))[:_MOST_NAMED]
            said = [(row, hash, subject) for hash in named or ([None] if subject else [])]
            connection.executemany("INSERT INTO reverts VALUES (?, ?, ?, NULL)", said)


def link(connection: apsw.Connection) -> None:
    """Find the target of each revert that has none.

    It is the commit whose hash is named. A rebase or a squash changes that hash, and the target is
    then the latest commit before the revert that has the quoted subject.
    """
    connection.execute("""
        DELETE FROM reverts WHERE row NOT IN (SELECT row FROM hashes);
        UPDATE reverts SET target = (
            SELECT row FROM hashes WHERE hash BETWEEN named AND named || 'g'
        ) WHERE target IS NULL OR target NOT IN (SELECT row FROM hashes)""")
    query = """SELECT reverts.rowid, row, at, subject FROM reverts JOIN commits USING (row)
        WHERE target IS NULL AND subject NOT NULL"""
    if not (unlinked := fetch(connection, query)):
        return
    query = f"SELECT {_SUBJECT} AS subject, at, row FROM commits WHERE subject {IN_LIST}"
    having: dict[str, list[tuple[int, int]]] = {}
    for subject, at, row in fetch(connection, query, (json.dumps([r[3] for r in unlinked]),)):
        having.setdefault(subject, []).append((at, row))
    for id, row, at, subject in unlinked:
        if earlier := [each for each in having.get(subject, ()) if each < (at, row)]:
            query = "UPDATE reverts SET target = ? WHERE rowid = ?"
            connection.execute(query, (max(earlier)[1], id))
