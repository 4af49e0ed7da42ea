"""Hits for a person: in colour on a terminal, and as the same plain lines in a pipe."""

from collections.abc import Sequence
from dataclasses import replace

from glia_workers.client.cli import output, remote
from glia_workers.core.recall.results import Hit, ShownPast
from glia_workers.core.recall.views.excerpt import best_window

_LINES = 8  # lines shown of each hit, without --full
_WIDTH = 400  # characters shown of each line of code, without --full

_Heading = tuple[str, str]


def show(hits: Sequence[Hit], query: str, *, full: bool) -> None:
    """Print each hit under a heading: whole if `full`, else the lines that best match the query."""
    for hit in hits:
        lines = output.plain(hit.content).split("\n")
        start = 0 if full else best_window(lines, query, _LINES)
        shown = lines if full else lines[start : start + _LINES]
        if hit.lines and not full:
            shown = [line if len(line) <= _WIDTH else line[:_WIDTH] + "…" for line in shown]
        left_out = len(lines) - len(shown)
        footer = f"… {output.count(left_out, 'more line')} (--full)" if left_out else ""
        _draw(hit, _heading(hit, _score(hit)), shown, start, footer)


def show_named(hit: Hit) -> None:
    """Print a hit whole. It was asked for by name, so it has no score."""
    _draw(hit, _heading(hit, None), output.plain(hit.content).split("\n"), 0, "")


def show_past(shown: ShownPast) -> None:
    """Print a commit or a part of a conversation whole, and then all its files."""
    output.notes(shown.notes)
    show_named(replace(shown, files=[]))
    if shown.files:
        output.say(f"{output.count(len(shown.files), 'file')}:")
    for file in shown.files:
        output.say(f"  {output.inline(file)}")


def _score(hit: Hit) -> str:
    parts = " ".join(f"{part:+.2f} {name}" for name, part in (hit.explain or {}).items())
    return f"({hit.score:.2f} = {parts.lstrip('+')})" if parts else f"({hit.score:.2f})"


def _heading(hit: Hit, score: str | None) -> _Heading:
    """Return the two parts of a hit's heading: its title, and its details with the score."""
    if hit.lines:
        title, details = f"{hit.source}:{hit.lines[0]}-{hit.lines[1]}", [hit.symbol]
    elif hit.is_past:
        title = f"{hit.kind} {hit.id}"
        details = [hit.at and output.when(hit.at)[:16], hit.author, hit.source, hit.branch]
    else:
        title = f"fact {hit.id}"
        unusual = [name for name in (hit.scope, hit.layer) if name not in ("project", "semantic")]
        details = [*unusual, *(f"#{tag}" for tag in hit.tags), hit.author, hit.at, hit.source]
    via = f"← {hit.via.relation} {hit.via.id}" if hit.via else None
    labels = filter(None, [*details, *hit.remarks, score, via])
    return output.line(title, 1000), "  ".join(output.line(label, 300) for label in labels)


def _draw(hit: Hit, heading: _Heading, lines: Sequence[str], start: int, footer: str) -> None:
    """Print some lines of a hit, of which the first is at the index `start` in its text."""
    first = hit.lines[0] + start if hit.lines else None
    if output.is_terminal():
        _draw_in_colour(heading, hit.source or "", lines, first, footer)
    else:
        _draw_plainly(heading, lines, first, footer)


def _draw_plainly(heading: _Heading, lines: Sequence[str], first: int | None, footer: str) -> None:
    """Print a hit as plain text. `first` is the number of its first line, or None for a fact."""
    output.say("  ".join(filter(None, heading)))
    for offset, line in enumerate(lines):
        output.say((f"{first + offset:>6} {line}" if first else f"    {line}").rstrip())
    output.say(f"    {footer}\n" if footer else "")


def _draw_in_colour(
    heading: _Heading, source: str, lines: Sequence[str], first: int | None, footer: str
) -> None:
    """Print a hit in colour, or have the process in which the command was typed do that."""
    drawing = (heading, source, lines, first, footer)
    if typed_in := remote.current.get():
        typed_in.steps.append(("colour", drawing))
        return
    from glia_workers.client.cli import colour  # rich is slow to import

    colour.draw(*drawing)
