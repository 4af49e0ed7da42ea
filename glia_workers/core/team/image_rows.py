"""The image on the server: one replica's backup, from which other replicas can start.

It is kept among the project's rows, so it needs no other table or grant. Those rows have revision
0, so no replica fetches them as changes. One describes the `current` image, one the `draft` that
is being sent, and the others are their parts.

A purge or a restore deletes them all in its own commit. A draft is begun before its backup is
taken, and can be added to only while its row is there, so no image outlives a text that it holds.
"""

from __future__ import annotations

import os
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from glia_workers.core.team.rows import IMAGE, Commit

if TYPE_CHECKING:
    from glia_workers.core.team.server import Server

_PATIENCE = 60  # seconds for one statement, which may carry a part over a slow line
_ABANDONED_SECONDS = 300  # a draft that has not grown for so long gives way to another
_OWN = f"project = %(project)s AND kind = '{IMAGE}'"
_HEADS = "('current', 'draft')"  # each value begins with a name, as do the keys of its parts
_NOW = "extract(epoch FROM now())::bigint"  # a draft's `position` is when it last grew
_IS_DRAFT = f"EXISTS (SELECT FROM glia_rows WHERE {_OWN} AND key = 'draft' AND value = %(name)s)"
_BEGIN = f"""
DELETE FROM glia_rows WHERE {_OWN} AND key = 'draft' AND position < {_NOW} - {_ABANDONED_SECONDS};
INSERT INTO glia_rows VALUES (%(project)s, '{IMAGE}', 'draft', 0, {_NOW}, %(name)s)
    ON CONFLICT DO NOTHING;
DELETE FROM glia_rows WHERE {_OWN} AND key NOT IN {_HEADS} AND split_part(key, ' ', 1) NOT IN (
    SELECT split_part(value, ' ', 1) FROM glia_rows WHERE {_OWN} AND key IN {_HEADS}
);
SELECT {_IS_DRAFT}"""
_ADD = f"""
INSERT INTO glia_rows SELECT %(project)s, '{IMAGE}', %(key)s, 0, 0, %(part)s WHERE {_IS_DRAFT}
    ON CONFLICT DO NOTHING;
UPDATE glia_rows SET position = {_NOW} WHERE {_OWN} AND key = 'draft' AND value = %(name)s;
SELECT {_IS_DRAFT}"""
_FINISH = f"""
DELETE FROM glia_rows WHERE {_OWN} AND key != 'draft' AND split_part(key, ' ', 1) != %(name)s
    AND {_IS_DRAFT};
UPDATE glia_rows SET key = 'current', value = %(image)s
    WHERE {_OWN} AND key = 'draft' AND value = %(name)s"""
_GIVE_UP = f"""DELETE FROM glia_rows
WHERE {_OWN} AND (key = 'draft' AND value = %(name)s OR split_part(key, ' ', 1) = %(name)s)"""


class Image(NamedTuple):
    """A description of an image."""

    name: str  # random
    parts: int
    facts: int
    commit: Commit  # the one that it is a copy of


def current(server: Server) -> Image | None:
    """Describe the project's image, if it has one whose description can be read."""
    found = server.ask(f"SELECT value FROM glia_rows WHERE {_OWN} AND key = 'current'")
    try:
        name, parts, facts, revision, mark = found[0][0].split()
        return Image(name, int(parts), int(facts), Commit(int(revision), mark))
    except (IndexError, ValueError):
        return None


def parts(server: Server, image: Image) -> Iterator[bytes]:
    """Yield an image's bytes. They are cut short if it is deleted meanwhile."""
    query = f"SELECT value FROM glia_rows WHERE {_OWN} AND key = %(key)s"
    for number in range(image.parts):
        if not (found := server.ask(query, {"key": f"{image.name} {number}"}, _PATIENCE)):
            return
        yield b64decode(found[0][0])


class Draft:
    """An image on its way to the server. Each step holds the project's lock only for a moment."""

    def __init__(self, server: Server) -> None:
        self._server, self._name = server, os.urandom(8).hex()

    def begin(self) -> bool:
        """Return whether this is now the project's draft. It is not if another is being sent."""
        return self._step(_BEGIN)

    def send(self, parts: Iterable[bytes], facts: int, commit: Commit) -> None:
        """Send the parts and make them the current image, unless the draft has been deleted."""
        sent = 0
        for part in parts:
            if not self._step(_ADD, key=f"{self._name} {sent}", part=b64encode(part).decode()):
                return
            sent += 1
        self._step(_FINISH, image=f"{self._name} {sent} {facts} {commit.revision} {commit.mark}")

    def give_up(self) -> None:
        """Delete what was sent, so that another draft need not wait."""
        self._step(_GIVE_UP)

    def _step(self, script: str, **values: str) -> bool:
        """Run a script, and return whether it says that this is still the project's draft."""
        found = self._server.change(script, {"name": self._name, **values}, _PATIENCE)
        return found == [(True,)]
