"""A fact store's cognition: the usage, claims and tiers that it keeps beside its facts."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

import apsw

from glia_workers.core.cognition.claims.claim import Claim
from glia_workers.core.cognition.consistency import FactClaim
from glia_workers.core.cognition.lifecycle import FactActivity
from glia_workers.core.cognition.usage import Usage
from glia_workers.core.errors import DamagedError
from glia_workers.core.hdm.regions import Region
from glia_workers.core.store.facts import claims, usage
from glia_workers.core.store.sqlite.rows import IN_LIST, column, fetch

# The facts that are placed in tiers: all live ones but the working facts.
_LASTING = "live AND coalesce(f.record ->> 'layer', '') != 'working'"


class Cognition:
    """The usage, claims and tiers of a fact store, as one snapshot sees them."""

    def __init__(self, connection: apsw.Connection) -> None:
        self._connection = connection
        found = fetch(connection, "SELECT tick, thought, rules FROM activity")
        if len(found) != 1:
            raise DamagedError("its count of activity is missing")
        self.tick: int = found[0][0]  # learns and uses so far
        self.thought: int = found[0][1]  # the tick at which facts were last placed in tiers
        self.rules: int = found[0][2]  # the version of the rules that read the claims

    @cached_property
    def has_usage(self) -> bool:
        """Whether any memory has been used."""
        return bool(self._connection.execute("SELECT EXISTS (SELECT 1 FROM usage)").get)

    def usage(self, ids: Iterable[str] | None = None) -> dict[str, Usage]:
        """Return the usage of these memories, or of all. One that was never used is left out."""
        return usage.read(self._connection, ids) if self.has_usage else {}

    def cued(self, shares: Mapping[str, float], most: int) -> dict[str, Usage]:
        """Return the usage of the memories with the most weight on these terms."""
        return self.usage(usage.cued(self._connection, shares, most)) if self.has_usage else {}

    def learned_ticks(self, ids: Iterable[str]) -> dict[str, int]:
        """Return the tick at which each fact's text was learned.

        Episodes are left out, because one does not replace an earlier one.
        """
        not_episode = "coalesce(record ->> 'layer', '') != 'episodic'"
        query = f"SELECT id, tick FROM facts WHERE id {IN_LIST} AND {not_episode}"
        return dict(fetch(self._connection, query, (json.dumps([*ids]),)))

    def bindings(self, id: str) -> list[Region]:
        """Return the regions that bind a memory to those that were used with it."""
        return usage.bindings(self._connection, id) if self.has_usage else []

    def claims(self) -> list[FactClaim]:
        """Return every claim that may be in a conflict, newest first."""
        return claims.shared(self._connection)

    def claims_of(self, id: str) -> list[FactClaim]:
        """Return those of one fact's claims that may be in a conflict."""
        return claims.contestable(self._connection, id)

    def claims_around(self, key: str) -> list[FactClaim]:
        """Return the claims about a key and about all that relations join to it, newest first."""
        return claims.connected(self._connection, key)

    def tier(self, id: str) -> int:
        """Return a fact's tier, as a position in `lifecycle.TIERS`."""
        query = "SELECT tier FROM tiers JOIN facts f ON f.row = fact WHERE id = ?"
        return int(self._connection.execute(query, (id,)).get or 0)

    def tiers_by_glyph(self) -> dict[int, int]:
        """Return the tier of each fact that is not active, by the row of its glyph."""
        query = "SELECT g.row, tier FROM tiers JOIN glyphs g ON g.owner = fact"
        return dict(fetch(self._connection, query))

    def tags(self, glyph_rows: Sequence[int]) -> list[list[str]]:
        """Return the tags of these glyphs' facts, one list for each, in no particular order."""
        query = "SELECT record -> 'tags' FROM glyphs g JOIN facts f ON f.row = g.owner"
        found = column(self._connection, f"{query} WHERE g.row {IN_LIST}", json.dumps(glyph_rows))
        return [json.loads(text or "[]") for text in found]

    def lives(self) -> Iterator[tuple[FactActivity, int]]:
        """Yield what decides each lasting fact's tier, with the tier that it has."""
        for id, tick, pinned, used, tier in self._connection.execute(
            "SELECT f.id, tick, f.record ->> 'pinned', u.record, tier FROM facts f"
            f" LEFT JOIN usage u ON u.id = f.id LEFT JOIN tiers ON fact = f.row WHERE {_LASTING}"
        ):
            known = usage.parse(id, used) if used else Usage()
            yield FactActivity(id, (tick, *known.ticks), known.trust, bool(pinned)), tier or 0

    def check(self) -> None:
        """Raise DamagedError if a claim is unreadable, or what is derived from usage is wrong."""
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
        """Store tiers that were worked out at the tick `thought`.

        A fact that was learned or used since then stays active.
        """
        connection = self._connection
        used = usage.read(connection, tiers)
        idle = [id for id in tiers if max(used.get(id, Usage()).ticks, default=0) <= thought]
        usage.make_active(connection, idle)
        connection.executemany(
            "INSERT INTO tiers SELECT row, ?2 FROM facts WHERE id = ?1 AND ?2 AND tick <= ?3"
            " AND record ->> 'pinned' IS NULL",
            [(id, tiers[id], thought) for id in idle],
        )
        connection.execute("UPDATE activity SET thought = ?1 WHERE thought != ?1", (thought,))

    def set_claims(self, by_row: Mapping[int, Sequence[Claim]], rules: int) -> None:
        """Replace these facts' claims, and record which version of the rules the store is at."""
        for row, made in by_row.items():
            claims.write(self._connection, row, made)
        self._connection.execute("UPDATE activity SET rules = ?", (rules,))
