"""Narrowing a recall or a listing. Filters apply before anything is ranked or cut."""

import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypedDict

import numpy as np
from numpy.typing import NDArray

from glia_workers.core.cognition.lifecycle import TIERS
from glia_workers.core.errors import InputError
from glia_workers.core.model import labels, rules
from glia_workers.core.model.fact import LAYERS, split_anchor
from glia_workers.core.model.glyph_builder import PINNED, label_terms, session_key
from glia_workers.core.model.kinds import KINDS
from glia_workers.core.project.paths import SCOPES
from glia_workers.core.recall.query.path_pattern import PathPattern
from glia_workers.core.store.code_index.store import IndexSnapshot
from glia_workers.core.store.facts.snapshot import FactSnapshot
from glia_workers.core.store.search.corpus import Corpus
from glia_workers.core.text import times

_CHOICES = {"kind": KINDS, "layer": LAYERS, "scope": SCOPES, "tier": TIERS}
_FOR_EVER = 2**62  # seconds
Mask = NDArray[np.bool_]


class FilterKeywords(TypedDict, total=False):
    """The fields of `Filters`, as keyword arguments of the methods that take filters."""

    kind: str | None
    tags: Iterable[str]
    layer: str | None
    path: str | None
    author: str | None
    since: times.Moment | None
    until: times.Moment | None
    scope: str | None
    session: str | None
    branch: str | None
    commit: str | None
    pinned: bool
    tier: str | None
    as_of: times.Moment | None


@dataclass(frozen=True, slots=True)
class Filters:
    """The checked filters of one read. They turn into a mask over each store's glyphs."""

    kind: str | None = None
    tags: Iterable[str] = ()  # a fact needs all of them
    layer: str | None = None
    path: str | None = None  # a file, folder or glob; for a fact, its source or anchor
    author: str | None = None
    since: times.Moment | None = None
    until: times.Moment | None = None
    scope: str | None = None
    session: str | None = None  # shows that session's working facts, and hides nothing
    branch: str | None = None
    commit: str | None = None  # a hash, or the start of one
    pinned: bool = False
    tier: str | None = None
    as_of: times.Moment | None = None
    at_any_depth: bool = False  # whether `path` may start in any folder
    # For `path`: the present anchors of the project's facts whose code has moved, by glyph row.
    moved: Mapping[int, str] = field(default_factory=dict, compare=False)
    stamp: int = field(init=False, default=0)  # the time of `as_of`, or else now, in microseconds
    _pattern: PathPattern = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if (value := getattr(self, name)) not in (None, *choices):
                raise InputError(f"there is no {name} {value!r}; choose from {', '.join(choices)}")
        now = time.time_ns() // 1000
        object.__setattr__(self, "stamp", times.stamp_at(self.as_of) if self.as_of else now)
        object.__setattr__(self, "tags", tuple(labels.parse(self.tags or ())))
        folders = "**/" if self.at_any_depth else ""
        object.__setattr__(self, "_pattern", PathPattern(folders + (self.path or "")))
        for moment in filter(None, [self.since, self.until]):
            times.bound(moment, end=False)  # a bad date is refused even if there are no facts

    @property
    def wants_code(self) -> bool:
        """Whether code can pass. A filter that only facts have, such as a tag, excludes it."""
        return self.kind in (None, "code") and self.scope != "global" and not self._has_fact_filter

    @property
    def narrows_facts(self) -> bool:
        """Whether any filter chooses among the facts of a store."""
        return self._has_fact_filter or bool(self.path)

    @property
    def _has_fact_filter(self) -> bool:
        named = self.tags or self.layer or self.author or self.branch or self.commit or self.pinned
        return bool(named or self.tier or self.since or self.until or self.as_of)

    def wants_facts(self, scope: str) -> bool:
        return self.kind in (None, "fact") and self.scope in (None, scope)

    def wants_past(self, kind: str) -> bool:
        """Return whether commits or conversations can pass. They count as the episodic layer."""
        is_for_facts = self.tags or self.pinned or self.tier or self.layer not in (None, "episodic")
        return self.kind in (None, kind) and self.scope != "global" and not is_for_facts

    def period(self) -> tuple[int, int]:
        """Return the first and last second that `since`, `until` and `as_of` let pass."""
        first = times.bound(self.since, end=False).instant if self.since else -_FOR_EVER
        last = times.bound(self.until, end=True).instant if self.until else _FOR_EVER
        return first, min(last, self.stamp // 10**6) if self.as_of else last

    def covers(self, path: str) -> bool:
        """Return whether a file passes the path filter."""
        return not self.path or self._pattern.matches(path)

    def chunks(self, snapshot: IndexSnapshot) -> Mask:
        """Mark the chunks that pass the filters."""
        if not self.path:
            return snapshot.corpus.alive
        files = [file.row for file in snapshot.files() if self._pattern.matches(file.path)]
        return snapshot.corpus.alive & np.isin(snapshot.corpus.group, files)

    def visible(self, snapshot: FactSnapshot) -> Mask:
        """Mark the facts that are neither expired nor another session's working facts."""
        corpus = snapshot.corpus
        if corpus.derived.get((Filters, "all visible"), lambda: _are_all_visible(corpus)):
            return corpus.alive
        is_open = corpus.role != LAYERS.index("working")
        mask: Mask = corpus.alive & (is_open | (corpus.group == session_key(self.session)))
        mask &= (corpus.expires == 0) | (corpus.expires > self.stamp // 10**6)
        return mask

    def facts(self, snapshot: FactSnapshot) -> Mask:
        """Mark the visible facts that pass the filters."""
        corpus, mask = snapshot.corpus, self.visible(snapshot).copy()
        if self.layer:
            mask &= corpus.role == LAYERS.index(self.layer)
        if self.since:
            mask &= _within(snapshot, times.bound(self.since, end=False), np.greater_equal)
        if self.until:
            mask &= _within(snapshot, times.bound(self.until, end=True), np.less_equal)
        labels = label_terms(self.tags, self.author)
        for term in [*labels, PINNED] if self.pinned else labels:
            labelled = np.zeros_like(mask)
            labelled[corpus.postings(term).positions] = True
            mask &= labelled

        def having(name: str, passes: Callable[[Any], bool]) -> Mask:
            """Mark the facts that have a field with this name, whose value passes a test."""
            rows = [row for row, value in snapshot.by_glyph(name).items() if passes(value)]
            return np.isin(corpus.glyph, rows)

        if self.path:
            mask &= np.isin(corpus.glyph, self._facts_under_path(snapshot))
        if self.branch:
            mask &= having("branch", lambda branch: branch == self.branch)
        if self.commit:
            mask &= having("commit", lambda commit: commit.startswith(self.commit))
        if self.tier:
            mask &= tiers(snapshot) == TIERS.index(self.tier)
        if self.as_of:
            mask &= having("stamp", lambda stamp: stamp <= self.stamp)
        return mask

    def path_matches(self, index: IndexSnapshot | None, facts: Iterable[FactSnapshot]) -> bool:
        """Return whether the path filter matches any file, or any fact's source or anchor."""
        if index and any(self._pattern.matches(file.path) for file in index.files()):
            return True
        return any(map(self._facts_under_path, facts))

    def _facts_under_path(self, snapshot: FactSnapshot) -> list[int]:
        """Return the glyph rows of the facts whose source or anchor passes the path filter."""
        anchors, sources = snapshot.by_glyph("about").items(), snapshot.by_glyph("source").items()
        moved = self.moved.items() if snapshot.scope == "project" else ()
        rows = [row for row, about in (*anchors, *moved) if self._matches_about(about)]
        return rows + [row for row, source in sources if self._pattern.matches(source)]

    def _matches_about(self, about: str) -> bool:
        """Return whether the path filter names what a fact is about, or a file in its globs."""
        named = rules.globs(split_anchor(about)[0])
        return any(map(self._pattern.matches, named)) or rules.covers(about, self.path or "")


def _are_all_visible(corpus: Corpus) -> bool:
    """Return whether no fact is a working one or ever expires, so that anyone may see them all."""
    return not (corpus.expires.any() or (corpus.role == LAYERS.index("working")).any())


def _within(snapshot: FactSnapshot, bound: times.Bound, compare: np.ufunc) -> Mask:
    """Mark the facts whose time is on the right side of a bound.

    A fact that is dated with no zone, such as by a bare day, belongs to that day in every zone.
    """
    corpus = snapshot.corpus
    passes: Mask = compare(corpus.at, bound.instant)
    unsure = np.flatnonzero(corpus.alive & (passes != compare(corpus.at, bound.on_the_clock)))
    if len(unsure):
        owners = [glyph.owner for glyph in snapshot.glyphs(corpus.glyph[unsure].tolist())]
        versions = snapshot.versions(owners)
        dates = [versions[owner].fact.at for owner in owners]
        passes[unsure] ^= np.array([bool(at) and not times.has_zone(str(at)) for at in dates])
    return passes


def tiers(snapshot: FactSnapshot) -> NDArray[np.int64]:
    """Return each glyph's tier, as an index into TIERS."""
    placed, glyphs = snapshot.cognition.tiers_by_glyph(), snapshot.corpus.glyph
    return np.array([placed.get(row, 0) for row in glyphs.tolist()], np.int64)
