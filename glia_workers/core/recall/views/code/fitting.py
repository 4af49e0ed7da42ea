"""Fitting what `show` says of code into a budget, and writing it as short text."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from glia_workers.core.recall.navigation.graph import Caller, Symbol
from glia_workers.core.recall.navigation.reach import ReachingTest
from glia_workers.core.recall.results import Hit
from glia_workers.core.recall.views.code.naming import SECTION
from glia_workers.core.recall.views.code.results import Choices, CoChange, ShownCode, ShownFile

Entry = Hit | Symbol | Caller | ReachingTest | CoChange | str

BUDGET = 4000  # tokens, for the text of `glia show` and for a reply of `glia_show`
# The lists that say more than a name of each entry.
IN_FULL = ("facts", "outline", "members", "choices", "commits", "changes_with")
_FIRST_SHARE = 5  # entries that each list gets before any gets more
_MOST_TESTS = 10  # entries of a list about tests, even if there is room for more
_FACT_CHARACTERS = 600


@dataclass(slots=True)
class Section:
    """One list of an answer, and how much of it is shown."""

    key: str  # the list's name in the JSON
    title: str
    entries: Sequence[Entry]
    is_of_tests: bool = False
    shown: int = 0

    @property
    def cut(self) -> int:
        return len(self.entries) - self.shown


def sections_of(shown: ShownCode) -> list[Section]:
    """Return the lists that are not empty, from the one that matters most. None is shown yet."""
    if isinstance(shown, Choices):
        return [Section("choices", f"{shown.name} may mean", shown.choices)]
    if isinstance(shown, ShownFile):
        found = [
            Section("outline", "Outline", shown.outline),
            *_apart_from_tests("importers", "Imported by", shown.importers),
            Section("imports", "Imports", shown.imports),
        ]
    else:
        found = [
            Section("members", "Members", shown.members),
            *_apart_from_tests("callers", "Called by", shown.callers),
            *_apart_from_tests("used_by", "Used by", shown.used_by),
            Section("bases", "Extends", shown.bases),
            Section("subtypes", "Extended or overridden by", shown.subtypes),
            Section("callees", "Calls", shown.callees),
            Section("tests", "Reached by tests", shown.tests, True),
        ]
    every = [Section("facts", "Facts", shown.facts), *found]
    every.append(Section("commits", "Shaped by commits", shown.commits))
    every.append(Section("changes_with", "Usually changes with", shown.changes_with))
    return sorted((each for each in every if each.entries), key=lambda each: each.is_of_tests)


def fit(
    sections: Sequence[Section], room: int, cost: Callable[[Entry], int], source: int = 0
) -> int:
    """Set how much of each list is shown in `room` tokens, and return the tokens for the source.

    The source needs `source` tokens. Up to half the room is kept for it, and it also gets what
    the lists leave.
    Lists about tests get nothing until all else is whole.
    """
    for_source = min(source, room // 2)
    room -= for_source

    def fill(section: Section, most: int) -> None:
        nonlocal room
        for entry in section.entries[section.shown : most]:
            if (price := cost(entry)) > room:
                return
            room -= price
            section.shown += 1

    main = [section for section in sections if not section.is_of_tests]
    for section in main:
        fill(section, _FIRST_SHARE)
    # Callers go first, since nothing else says what a change would break.
    for section in sorted(main, key=lambda each: each.key != "callers"):
        fill(section, len(section.entries))
    more = min(source - for_source, room)
    for_source, room = for_source + more, room - more
    if not any(section.cut for section in main):
        for section in (each for each in sections if each.is_of_tests):
            fill(section, _MOST_TESTS)
    return for_source


def lines_of(sections: Sequence[Section], home: str | None) -> Iterator[str]:
    """Yield the shown entries under their titles. `home` is the file that they are said of."""
    for section in sections:
        count = f"{section.shown} of " if section.cut else ""
        yield f"{section.title} ({count}{len(section.entries)}):"
        entries = section.entries[: section.shown]
        if section.key in IN_FULL:
            yield from (f"  {_in_full(entry, section.key, home)}" for entry in entries)
        else:
            for path, alike in groupby(entries, _path_of):
                yield f"  {path}{', '.join(map(briefly, alike))}"
    listed = (entry for section in sections for entry in section.entries[: section.shown])
    if any(isinstance(entry, Caller) and not entry.certain for entry in listed):
        yield "A ? marks a call that may be of another definition with this name."


def briefly(entry: Entry) -> str:
    """Return an entry in a few words, without its file."""
    match entry:
        case Caller():
            return f"{entry.line}{'' if entry.certain else '?'} {entry.symbol or ''}".rstrip()
        case ReachingTest():
            through = f" via {entry.through}" if entry.through else ""
            return f"{entry.line} {entry.symbol or ''}".rstrip() + through
        case Symbol():
            return f"{entry.lines[0]} {entry.symbol}"
        case CoChange():
            return f"{entry.source} ({entry.together} of {entry.of} commits)"
        case Hit() if entry.is_past:
            links = f" ({'; '.join(entry.links)})" if entry.linked else ""
            return f"[{entry.id}] {(entry.at or '')[:10]} {entry.author}: {entry.content}{links}"
        case Hit():
            remarks = f" ({'; '.join(entry.remarks)})" if entry.remarks else ""
            return f"[{entry.id}] {fact_excerpt(entry)}{remarks}"
    return entry


def fact_excerpt(fact: Hit) -> str:
    """Return the start of a fact's text, on one line."""
    text = " ".join(fact.content[: 2 * _FACT_CHARACTERS].split())
    is_whole = len(text) <= _FACT_CHARACTERS and len(fact.content) <= 2 * _FACT_CHARACTERS
    return text if is_whole else f"{text[:_FACT_CHARACTERS]}…"


def _in_full(entry: Entry, key: str, home: str | None) -> str:
    """Return an entry that has a line to itself."""
    if not isinstance(entry, Symbol):
        return briefly(entry)
    if key == "choices":
        return f"{entry.source}:{entry.symbol}  {entry.signature}".rstrip(": ")
    place = f"{entry.lines[0]}" if entry.source == home else f"{entry.source}:{entry.lines[0]}"
    if entry.kind == SECTION:
        return f"{place} {entry.symbol}"
    depth = entry.symbol.count(".") if key == "outline" else 0
    return f"{'  ' * depth}{place} {entry.signature or entry.symbol.rpartition('.')[2]}"


def _path_of(entry: Entry) -> str:
    return "" if isinstance(entry, str) else f"{entry.source}: "


def _apart_from_tests(key: str, title: str, callers: Sequence[Caller]) -> list[Section]:
    """Return a list of places as two: those in the product, and those in its tests."""
    return [
        Section(key, title, [each for each in callers if not each.in_test]),
        Section(key, f"{title} tests", [each for each in callers if each.in_test], True),
    ]
