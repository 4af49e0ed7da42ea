"""What a fact store has learned beside its facts, as one snapshot sees it."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

import apsw

from glia_workers.core.cognition.claims.claim import Claim
from glia_workers.core.cognition.consistency import Said
from glia_workers.core.cognition.lifecycle import Life
from glia_workers.core.cognition.usage import Usage
from glia_workers.core.errors import DamagedError
from glia_workers.core.hdm.regions import Region
from glia_workers.core.store import glyphs
from glia_workers.core.store.facts import claims, usage
from glia_workers.core.store.sqlite.rows import fetch

_LASTING = "live AND coalesce(f.record ->> 'layer', '') != 'working'"


class Cognition:
    def __init__(self, connection: apsw.Connection) -> None:
        self._connection = connection
        found = fetch(connection, "SELECT tick, thought, rules FROM activity")
        if len(found) != 1:
            raise DamagedError("its count of activity is missing")
        self.tick: int = found[0][0]
        self.thought: int = found[0][1]
        self.rules: int = found[0][2]

    @cached_property
    def has_usage(self) -> bool:
        return bool(self._connection.execute("SELECT EXISTS (SELECT 1 FROM usage)").get)

    def usage(self, ids: Iterable[str] | None = None) -> dict[str, Usage]:
        return usage.read(self._connection, ids) if self.has_usage else {}

    def cued(self, shares: Mapping[str, float], most: int) -> dict[str, Usage]:
        return self.usage(usage.cued(self._connection, shares, most)) if self.has_usage else {}

    def born(self, ids: Iterable[str]) -> dict[str, int]:
        """When these facts' texts were learned. An episode does not replace an earlier one."""
        query = (
            "SELECT id, tick FROM facts WHERE id IN (SELECT value FROM json_each(?))"
            " AND coalesce(record ->> 'layer', '') != 'episodic'"
        )
        return dict(fetch(self._connection, query, (json.dumps([*ids]),)))

    def bindings(self, id: str) -> list[Region]:
        owner = usage.owner(self._connection, id) if self.has_usage else None
        return glyphs.owned_regions(self._connection, owner) if owner else []

    def claims(self, around: str | None = None) -> list[Said]:
        connection = self._connection
        return claims.around(connection, around) if around else claims.shared(connection)

    def tier(self, id: str) -> int:
        query = "SELECT tier FROM tiers JOIN facts f ON f.row = fact WHERE id = ?"
        return int(self._connection.execute(query, (id,)).get or 0)

    def tiers_by_glyph(self) -> dict[int, int]:
        """Of all but the active facts."""
        query = "SELECT g.row, tier FROM tiers JOIN glyphs g ON g.owner = fact"
        return dict(fetch(self._connection, query))

    def tags(self, glyph_rows: Sequence[int]) -> list[list[str]]:
        rows = self._connection.execute(
            "SELECT record -> 'tags' FROM glyphs g JOIN facts f ON f.row = g.owner"
            " WHERE g.row IN (SELECT value FROM json_each(?))",
            (json.dumps(glyph_rows),),
        )
        return [json.loads(text or "[]") for (text,) in rows]

    def lives(self) -> Iterator[tuple[Life, int]]:
        """Each lasting fact, with the tier that it has now."""
        for id, tick, pinned, used, tier in self._connection.execute(
            "SELECT f.id, tick, f.record ->> 'pinned', u.record, tier FROM facts f"
            f" LEFT JOIN usage u ON u.id = f.id LEFT JOIN tiers ON fact = f.row WHERE {_LASTING}"
        ):
            known = usage.parsed(id, used) if used else Usage()
            yield Life(id, (tick, *known.ticks), known.trust, bool(pinned)), tier or 0

    def check(self) -> None:
        """Raise DamagedError unless the claims can be read and all that follows from usage does."""
        connection, used = self._connection, self.usage()
        self.claims()
        cues = fetch(connection, "SELECT id, term, weight FROM cues LEFT JOIN usage ON row = usage")
        if set(cues) != {(id, *cue) for id, each in used.items() for cue in each.cues.items()}:
            raise DamagedError("its cues do not match its usage")
        for id, each in used.items():
            bound = {r.target for region in self.bindings(id) for r in region.relationships}
            if bound != each.partners.keys():
                raise DamagedError(f"the partners of {id!r} are not bound")
        for id, magnitude in connection.execute("SELECT id, magnitude FROM glyphs"):
            if magnitude != used.get(id, Usage()).magnitude:
                raise DamagedError(f"the magnitude of {id!r} does not match its usage")

    def set_tiers(self, tiers: Mapping[str, int], thought: int) -> None:
        """As of the tick `thought`. A fact that was learned or used since then stays active."""
        connection, row = self._connection, "SELECT row FROM facts WHERE id = ?1"
        used = usage.read(connection, tiers)
        kept = [
            (id, t)
            for id, t in tiers.items()
            if max(used.get(id, Usage()).ticks, default=0) <= thought
        ]
        connection.executemany(f"DELETE FROM tiers WHERE fact = ({row})", [(id,) for id, _ in kept])
        connection.executemany(
            "INSERT INTO tiers SELECT row, ?2 FROM facts WHERE id = ?1 AND ?2 AND tick <= ?3"
            " AND record ->> 'pinned' IS NULL",
            [(*pair, thought) for pair in kept],
        )
        connection.execute("UPDATE activity SET thought = ?1 WHERE thought != ?1", (thought,))

    def set_claims(self, by_row: Mapping[int, Sequence[Claim]], rules: int) -> None:
        for row, made in by_row.items():
            claims.write(self._connection, row, made)
        self._connection.execute("UPDATE activity SET rules = ?", (rules,))
