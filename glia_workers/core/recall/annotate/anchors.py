"""Facts tied to code. Staleness is worked out when reading, from this checkout's files."""

import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from glia_workers.core.errors import InputError, UnknownSymbolError
from glia_workers.core.model.chunk import Chunk
from glia_workers.core.model.fact import Fact, split_anchor
from glia_workers.core.model.ties import ties_of
from glia_workers.core.recall.annotate.current_files import CurrentFiles
from glia_workers.core.recall.annotate.moves import Moves
from glia_workers.core.recall.annotate.places import Place
from glia_workers.core.recall.annotate.ties.versions import version_of
from glia_workers.core.store.code_index.store import IndexSnapshot
from glia_workers.core.store.facts.snapshot import FactSnapshot
from glia_workers.core.system import git

__all__ = ["GONE", "Anchors", "Place"]

GONE = "gone"  # the fingerprint of code that is not there, once someone has confirmed that


class Anchors:
    """Finds the code that facts are about, as it is now, and tells if it has changed."""

    def __init__(
        self,
        index: IndexSnapshot,
        root: Path,
        *,
        as_indexed: bool = False,
        search_disk: bool = False,
    ) -> None:
        """`CurrentFiles` explains `as_indexed`, and `Moves` explains `search_disk`."""
        self.files = CurrentFiles(index, root, as_indexed=as_indexed)
        self._index = index
        self._root = root
        self._moves = Moves(self.files, search_disk=search_disk)
        self._followed: dict[tuple[str, ...], Place | None] = {}

    def resolve(self, path: str, symbol: str) -> Place:
        """Return the place that a user named, or raise InputError with the near matches."""
        file = self._index.file(path)
        if file is None or file.state.skipped:
            why = f"is not indexed ({file.state.skipped})" if file else "is no indexed file"
            hint = "" if file else _did_you_mean(path, [each.path for each in self._index.files()])
            raise InputError(f"{path} {why}{hint}")
        current = self.files.places(path)
        places = current.named(symbol) if current else []
        if len(places) == 1:
            return places[0]
        if places:
            choices = ", ".join(place.symbol for place in places)
            raise InputError(f"{symbol} is ambiguous in {path}; choose from {choices}")
        symbols = sorted({chunk.symbol for chunk in self._index.chunks(file.row)} - {""})
        listed = [*symbols[:5], "…"] if len(symbols) > 5 else symbols
        some = f"; it has {', '.join(listed)}" if symbols else ""
        hint = _did_you_mean(symbol, symbols) or some
        raise UnknownSymbolError(f"{path} defines no {symbol}{hint}")

    def locate(self, fact: Fact) -> Place | None:
        """Return where a fact's code is now, changed or not, or None if it cannot be found."""
        return self.find(fact.about or "", fact.anchors)

    def find(self, about: str, anchors: Sequence[str] = ()) -> Place | None:
        """Return where `PATH` or `PATH:SYMBOL` is now. Its fingerprints help if it has moved."""
        path, symbol = split_anchor(about)
        # A copy elsewhere does not excuse a change in the place that the fact names.
        if (file := self.files.places(path)) and (here := file.at(symbol)):
            return here
        if (key := (about, *anchors)) not in self._followed:
            is_in_sight = not self._is_left_out(path)
            self._followed[key] = self._moves.follow(path, symbol, anchors) if is_in_sight else None
        return self._followed[key]

    def moved(self, store: FactSnapshot) -> dict[int, str]:
        """Return the present `about` of each fact whose code has moved, by its glyph's row."""
        with store.guard():
            named = {row: split_anchor(about) for row, about in store.by_glyph("about").items()}
        with self._index.guard():
            present = self._index.symbols_in(list({path for path, _ in named.values()}))
        present |= {(path, "") for path, _ in present}
        rows = [row for row, place in named.items() if place not in present]
        with store.guard():
            owners = {glyph.owner: glyph.row for glyph in store.glyphs(rows)}
            facts = {owners[row]: each.fact for row, each in store.versions(list(owners)).items()}
        return {row: now for row, fact in facts.items() if (now := self.new_about(fact))}

    def new_about(self, fact: Fact) -> str | None:
        """Return what a fact's code is called now, or None unless it has moved."""
        if not fact.about or not self._may_have_changed(fact, fact.about):
            return None
        place = self.locate(fact)
        return place.about if place and place.about != fact.about else None

    def is_out_of_sight(self, fact: Fact) -> bool:
        """Return whether a sparse checkout leaves out the file that a fact is about."""
        return self._is_left_out(split_anchor(fact.about or "")[0])

    def can_judge(self, about: str) -> bool:
        """Return whether the absence of some code would mean that it is gone.

        It would not if its file is ignored or outside a sparse checkout.
        """
        path = split_anchor(about)[0]
        if not self.files.indexed(path) and os.path.lexists(self._root / path):
            return self.files.places(path) is not None
        return not self._is_left_out(path)

    def staleness(self, fact: Fact) -> str | None:
        """Say how a fact's code has changed, or return None if it has not.

        Code counts as unchanged if it is as it was at any time when the fact was confirmed.
        """
        if not fact.about or not self._may_have_changed(fact, fact.about):
            return None
        place = self.locate(fact)
        if place is None:
            may_be_unread = self.files.unread and self.files.is_behind(split_anchor(fact.about)[0])
            is_known = GONE not in fact.anchors and not may_be_unread
            return f"{fact.about} no longer exists" if is_known else None
        if place.matches(fact.anchors) or self.was_lost(fact, place):
            return None
        return f"{fact.about} has changed; see {place.path}:{place.lines[0]}-{place.lines[1]}"

    def _may_have_changed(self, fact: Fact, about: str) -> bool:
        """Return whether a fact's code must be looked at. In a fresh clone, that means parsing."""
        path = split_anchor(about)[0]
        ties = [] if self.files.indexed(path) else ties_of(fact.content, fact.ties)
        if any(
            path in tie.files and version_of(tie.files, self.files) == tie.digest for tie in ties
        ):
            return False
        return bool(fact.anchors) and self.can_judge(about) and not self._is_binary(about)

    def _is_binary(self, path: str) -> bool:
        """Return whether a file is here and has no text. Release 0.1.0 took some PDFs for text."""
        file = self.files.indexed(path)
        return bool(file and file.state.skipped == "binary") and os.path.lexists(self._root / path)

    def is_unchanged(self, fact: Fact) -> bool:
        """Return whether a fact's code is here, and as it was when the fact was stated."""
        place = self.locate(fact) if fact.about and fact.anchors else None
        return place is not None and place.matches(fact.anchors)

    def was_lost(self, fact: Fact, place: Place) -> bool:
        """Return whether a fact was confirmed while release 0.1.0 could not find it this place.

        The next scan ties it to that place.
        """
        file = self.files.indexed(place.path) if GONE in fact.anchors else None
        return bool(file and file.state.hash.startswith("1-") and place.about != fact.about)

    def parts(self, place: Place) -> list[Chunk]:
        """Return the chunks that a place consists of."""
        file = self.files.places(place.path)
        return file.parts(place.symbol) if file else []

    def _is_left_out(self, path: str) -> bool:
        return not os.path.lexists(self._root / path) and path in self._left_out

    @cached_property
    def _left_out(self) -> set[str]:
        return git.outside_sparse_checkout(self._root)


def _did_you_mean(wanted: str, choices: list[str]) -> str:
    """Return the end of an error message that suggests near matches, if there are any."""
    from difflib import get_close_matches

    last = wanted.rsplit("/", 1)[-1]
    near = get_close_matches(wanted, choices, 5) or [c for c in choices if last in c][:5]
    return f"; did you mean {', '.join(near)}?" if near else ""
