"""What the page can ask of a search."""

from dataclasses import asdict, replace

from glia_workers.client.dashboard import highlight, typed_tags
from glia_workers.client.dashboard.routes import PREVIEW, Json, Offset, Questions
from glia_workers.core.model.note import Note, NoteCode
from glia_workers.core.recall.query.parser import is_blank
from glia_workers.core.recall.results import Hit

_HITS = 10  # on a page
_DEEPEST = 100  # the most hits that paging reaches, unless the query has no words


class SearchViews(Questions):
    """The route that searches."""

    def search(
        self,
        q: str,
        offset: Offset = 0,
        kind: str | None = None,
        scope: str | None = None,
        layer: str | None = None,
        tags: str = "",
        path: str | None = None,
    ) -> Json:
        """Return a page of hits for the query `q`, whose last word may be unfinished.

        With no `kind`, `past` has the best few commits and conversations. `indexed` says which of
        the files that the hits changed can be opened.
        """
        end = offset + _HITS if is_blank(q) else min(offset + _HITS, _DEEPEST)
        found = self._memory.recall(
            q,
            limit=end + 1,
            explain=True,
            unfinished=True,
            kind=kind,
            scope=scope,
            layer=layer,
            tags=typed_tags.parse(tags),
            path=path and self._memory.path_filter(path),
        )
        goes_on = len(found.hits) > end
        is_cut = goes_on and end == _DEEPEST and not is_blank(q)
        cut = [f"only the best {_DEEPEST} hits are listed; more words or a filter reach the rest"]
        hits, notes = found.hits[offset:end], found.notes
        if goes_on and is_blank(q):  # a listing says how many it gave, which is not what a page has
            notes = [n for n in notes if not (isinstance(n, Note) and n.code is NoteCode.QUERY)]
        return {
            "hits": [excerpt(hit, q) for hit in hits],
            "indexed": self._memory.indexed({path for hit in hits for path in hit.files}),
            "past": [excerpt(hit, q) for hit in found.past],
            "more": goes_on and not is_cut,
            "size": _HITS,
            "notes": notes + (cut if is_cut else []),
        }


def excerpt(hit: Hit, query: str) -> Json:
    """Return a hit for a list: its text shortened, and its best lines coloured."""
    start, painted, left_out = highlight.excerpt(hit.content, path_of(hit), query)
    shown = {"painted": painted, "start": start, "left_out": left_out}
    return asdict(replace(hit, content=hit.content[:PREVIEW])) | shown


def path_of(hit: Hit) -> str | None:
    """Return the path of a hit of code, or None for any other."""
    return hit.source if hit.lines else None
