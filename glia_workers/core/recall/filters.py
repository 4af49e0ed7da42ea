"""Narrowing a recall or a listing. Filters apply before anything is ranked or cut."""

from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

from glia_workers.core import times
from glia_workers.core.errors import InputError
from glia_workers.core.fact import LAYERS
from glia_workers.core.indexing import label_terms, session_key
from glia_workers.core.project import SCOPES
from glia_workers.core.store.facts import FactSnapshot
from glia_workers.core.store.index import IndexSnapshot

KINDS = ("fact", "code")
Mask = NDArray[np.bool_]


class FilterKeywords(TypedDict, total=False):
    """The fields of `Filters`, as the keywords of whatever takes them."""

    kind: str | None
    tags: Iterable[str]
    layer: str | None
    path: str | None
    author: str | None
    since: times.Moment | None
    until: times.Moment | None
    scope: str | None
    session: str | None


@dataclass(frozen=True, slots=True)
class Filters:
    kind: str | None = None
    tags: Iterable[str] = ()  # a fact needs all of them
    layer: str | None = None
    path: str | None = None  # a file, folder or glob; for a fact, its source
    author: str | None = None
    since: times.Moment | None = None
    until: times.Moment | None = None
    scope: str | None = None
    session: str | None = None  # shows that session's working facts, and hides nothing

    def __post_init__(self) -> None:
        for name, choices in (("kind", KINDS), ("layer", LAYERS), ("scope", SCOPES)):
            if (value := getattr(self, name)) not in (None, *choices):
                raise InputError(f"there is no {name} {value!r}; choose from {', '.join(choices)}")
        tags = self.tags.split(",") if isinstance(self.tags, str) else self.tags or ()
        object.__setattr__(self, "tags", tuple(tag.strip() for tag in tags if tag.strip()))

    @property
    def wants_code(self) -> bool:
        return self.kind != "fact" and self.scope != "global" and not self._is_about_facts

    @property
    def narrows_facts(self) -> bool:
        return self._is_about_facts or bool(self.path)

    @property
    def _is_about_facts(self) -> bool:
        return bool(self.tags or self.layer or self.author or self.since or self.until)

    def wants_facts(self, scope: str) -> bool:
        return self.kind != "code" and self.scope in (None, scope)

    def chunks(self, snapshot: IndexSnapshot) -> Mask:
        corpus = snapshot.corpus
        if not self.path:
            return corpus.alive
        files = [file.row for file in snapshot.files() if self._covers(file.path)]
        return corpus.alive & np.isin(corpus.group, files)

    def facts(self, snapshot: FactSnapshot) -> Mask:
        corpus = snapshot.corpus
        is_visible = corpus.role != LAYERS.index("working")
        mask: Mask = corpus.alive & (is_visible | (corpus.group == session_key(self.session)))
        if self.layer:
            mask &= corpus.role == LAYERS.index(self.layer)
        if self.since:
            mask &= corpus.at >= times.bound(self.since, end=False)
        if self.until:
            mask &= corpus.at <= times.bound(self.until, end=True)
        for term in label_terms(self.tags, self.author):
            labelled = np.zeros_like(mask)
            labelled[corpus.postings(term).positions] = True
            mask &= labelled
        if self.path:
            rows = [row for row, source in snapshot.sources() if self._covers(source)]
            mask &= np.isin(corpus.glyph, rows)
        return mask

    def _covers(self, path: str) -> bool:
        pattern = (self.path or "").removeprefix("./").rstrip("/")
        if pattern in (".", "") or f"{path}/".startswith(f"{pattern}/"):
            return True
        return fnmatchcase(path, pattern) or fnmatchcase(path, f"{pattern}/*")
