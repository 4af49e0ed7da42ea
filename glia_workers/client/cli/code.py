"""A file or a definition for a person or an agent, as `glia show` prints it."""

from dataclasses import replace

from glia_workers.client.cli import hits, output
from glia_workers.core.recall.navigation.graph import Symbol
from glia_workers.core.recall.views.code import fitting
from glia_workers.core.recall.views.code.results import ShownCode, ShownDefinition, ShownFile
from glia_workers.core.recall.views.context import estimate_tokens

_TOKENS_PER_PLACE = 4  # a rough share of the path, which the entries in one file have in common


def show(shown: ShownCode, *, full: bool) -> None:
    """Print the code and its lists: whole if `full`, else as much as fits the budget."""
    output.notes(shown.notes)
    sections = fitting.sections_of(shown)
    source = shown.content.split("\n") if isinstance(shown, ShownDefinition) else []
    kept = len(source)
    if full:
        for section in sections:
            section.shown = len(section.entries)
    else:
        room = fitting.fit(sections, fitting.BUDGET, _cost, sum(map(_line_cost, source)))
        kept = _lines_within(source, room)
    home = None
    if isinstance(shown, ShownDefinition):
        home = shown.source
        hits.show_named(replace(shown, content="\n".join(source[:kept])))
    elif isinstance(shown, ShownFile):
        home = shown.source
        output.say(f"{output.inline(home)}  {output.count(shown.lines[1], 'line')}")
    for line in fitting.lines_of(sections, home):
        output.say(output.inline(line))
    cut = {"line": len(source) - kept, "item": sum(section.cut for section in sections)}
    if amounts := [output.count(number, noun) for noun, number in cut.items() if number]:
        output.say(f"Cut: {' and '.join(amounts)}. --full or --json has everything.")


def _cost(entry: fitting.Entry) -> int:
    signature = entry.signature if isinstance(entry, Symbol) else ""
    return estimate_tokens(f"{fitting.briefly(entry)} {signature}") + _TOKENS_PER_PLACE


def _line_cost(line: str) -> int:
    return estimate_tokens(line) + 2  # for its number


def _lines_within(lines: list[str], room: int) -> int:
    """Return how many of the first lines fit in `room` tokens, and at least one."""
    for count, line in enumerate(lines):
        if (room := room - _line_cost(line)) < 0:
            return max(count, 1)
    return len(lines)
