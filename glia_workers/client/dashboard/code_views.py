"""What the page can ask about a file or a definition, and for the map."""

from dataclasses import asdict, replace

from glia_workers.client.dashboard import highlight
from glia_workers.client.dashboard.routes import PREVIEW, Json, Offset, Questions
from glia_workers.client.dashboard.search_views import excerpt, path_of
from glia_workers.core.recall.results import Hit
from glia_workers.core.recall.views.code.opening import Opened
from glia_workers.core.recall.views.code.results import Choices

_LINES = 2000  # of code on a page; colouring more would be felt
_NEIGHBOURS = 100  # on a page of one relation in the map


class CodeViews(Questions):
    """The routes that open code and follow its relations."""

    def code(
        self, id: str, line: Offset | None = None, offset: Offset | None = None, q: str = ""
    ) -> Json:
        """Return what `show` says of some code but for its history, and a page of its lines.

        That page starts at `offset`, or else holds `line`. The words of the query `q` are marked.
        """
        opened = self._memory.code(id, line)
        if isinstance(opened, Choices):
            return asdict(opened)
        code, every = opened.code, opened.code.content.split("\n")
        if offset is None:
            offset = line - code.lines[0] if line and code.lines else 0
        start = min(max(offset, 0), len(every) - 1) // _LINES * _LINES
        return asdict(opened.shown) | {
            "id": code.id,
            "kind": opened.kind,
            "lines": code.lines,
            "owner": opened.owner,
            "content": None,
            "facts": list(map(_shortened, opened.shown.facts)),
            "painted": highlight.lines("\n".join(every[start : start + _LINES]), code.source, q),
            "offset": start,
            "total": len(every),
            "size": _LINES,
        }

    def code_history(self, id: str, line: Offset | None = None) -> Json:
        """Return the commits that shaped some code, and the conversations that edited its file."""
        opened = self._background.code(id, line)
        if isinstance(opened, Choices):
            return asdict(opened)
        shown = self._background.with_history(replace(opened.shown, notes=[]))
        assert not isinstance(shown, Choices)
        editing = self._background.editing(str(shown.source))
        return {
            "commits": shown.commits,
            "changes_with": shown.changes_with,
            "conversations": [each._asdict() for each in editing],
            "notes": shown.notes,
        }

    def chunk(self, id: str, q: str = "") -> Json:
        """Return one hit whole, coloured, with the words of the query `q` marked."""
        hit = _hit(self._memory.opened(id))
        return asdict(hit) | {"painted": highlight.lines(hit.content, path_of(hit), q)}

    def map(
        self, id: str, scope: str | None = None, relation: str | None = None, offset: Offset = 0
    ) -> Json:
        """Return a fact or some code, the first hits in each of its relations, and their totals.

        One `relation` can be had in long pages instead.
        """
        centre = self._memory.opened(id, scope)
        wanted = {relation: slice(offset, offset + _NEIGHBOURS)} if relation else {}
        around = self._memory.neighbours(centre, wanted)
        return {
            "centre": excerpt(_hit(centre), ""),
            "around": list(map(_shortened, around.hits)),
            "totals": around.totals,
            "size": _NEIGHBOURS,
            "notes": centre.shown.notes if isinstance(centre, Opened) else [],
        }


def _hit(opened: Hit | Opened) -> Hit:
    return opened.code if isinstance(opened, Opened) else opened


def _shortened(hit: Hit) -> Hit:
    return replace(hit, content=hit.content[:PREVIEW])
