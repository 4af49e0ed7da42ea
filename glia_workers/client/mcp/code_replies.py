"""Replies of `glia_show` about a file or a definition, within a budget."""

from dataclasses import asdict
from typing import Any

from glia_workers.client.mcp import replies
from glia_workers.client.mcp.replies import Reply
from glia_workers.core.errors import InputError
from glia_workers.core.recall.navigation.graph import Symbol
from glia_workers.core.recall.results import Hit
from glia_workers.core.recall.views.code import fitting
from glia_workers.core.recall.views.code.fitting import Entry, Section
from glia_workers.core.recall.views.code.results import (
    Choices,
    ShownCode,
    ShownDefinition,
    ShownFile,
)

_FRAME = 250  # tokens that are kept for the keys and the notes
_NO_LISTS = ("name", "source", "lines", "notes")


def of_code(shown: ShownCode) -> Reply:
    """Return as much of an answer as fits, and say how to get each list that was cut."""
    sections, room = fitting.sections_of(shown), fitting.BUDGET - _FRAME
    if isinstance(shown, ShownDefinition):
        room = fitting.fit(sections, room, _cost, replies.tokens(shown.content[: 8 * room]))
        hit = Hit(**{name: getattr(shown, name) for name in Hit.__slots__})
        head = replies.of_page(hit, 0, room)
    else:
        fitting.fit(sections, room, _cost)
        head = _heading(shown)
    return _with_lists(head, sections, shown, 0)


def of_list(shown: ShownCode, key: str, offset: int) -> Reply:
    """Return one of an answer's lists from the entry `offset`."""
    lists = {name: getattr(shown, name) for name in shown.__slots__ if name not in _NO_LISTS}
    if key not in lists:
        raise InputError(f"there is no part {key!r}; choose from {', '.join(lists)}")
    section = Section(key, f"{key} from {offset}", lists[key][offset:])
    fitting.fit([section], fitting.BUDGET - _FRAME, _cost)
    return _with_lists(Reply("", {key: []}), [section], shown, offset)


def _heading(shown: ShownFile | Choices) -> Reply:
    if isinstance(shown, Choices):
        return Reply("Pass one of these as the id.", {})
    text = " ".join(f"{shown.source}, {shown.lines[1]} lines".split())
    return Reply(text, {"source": shown.source, "lines": shown.lines})


def _with_lists(head: Reply, sections: list[Section], shown: ShownCode, offset: int) -> Reply:
    """Add the shown entries to a reply, with a note for each list that was cut."""
    home = None if isinstance(shown, Choices) else shown.source
    data: dict[str, Any] = {"callers": []} if "content" in head.data else {}
    cut: dict[str, int] = {}
    for section in sections:
        entries = section.entries[: section.shown]
        data.setdefault(section.key, []).extend(
            _data(entry, section.key, home) for entry in entries
        )
        if section.cut:
            cut[section.key] = cut.get(section.key, 0) + section.cut
    notes = [
        f"{count:,} more in {key}; pass part={key} and offset={offset + len(data[key])}."
        for key, count in cut.items()
    ]
    lines = (line.replace("\n", " ") for line in fitting.lines_of(sections, home))
    text = "\n".join(filter(None, [head.text, *lines]))
    return Reply(text, head.data | data | ({"cut": cut} if cut else {})).with_notes(notes)


def _cost(entry: Entry) -> int:
    return replies.tokens(_data(entry)) + 1


def _data(entry: Entry, list_key: str = "outline", home: str | None = None) -> object:
    """Return an entry with the keys of `show --json`, except those that say nothing new."""
    if isinstance(entry, str):
        return entry
    if isinstance(entry, Hit) and entry.is_past:
        commit = {"id": entry.id, "at": (entry.at or "")[:10], "author": entry.author}
        return (
            commit | {"content": entry.content} | ({"remarks": entry.links} if entry.links else {})
        )
    if isinstance(entry, Hit):
        fact = {"id": entry.id, "content": fitting.fact_excerpt(entry), "remarks": entry.remarks}
        return {key: value for key, value in fact.items() if value}
    fields = asdict(entry)
    if isinstance(entry, Symbol):
        is_in_full = list_key in fitting.IN_FULL
        fields["kind"] = None if entry.signature else entry.kind
        fields["signature"] = entry.signature if is_in_full else None
        fields["source"] = None if is_in_full and entry.source == home else entry.source
    return {key: value for key, value in fields.items() if value or key == "certain"}
