"""Printing: results to stdout, all else to stderr. Stored text never controls the terminal."""

import dataclasses
import json
import sys
from collections.abc import Iterable, Mapping, Sequence

import click

from glia_workers.client.cli import remote

# Control characters, line separators, and the overrides that reorder text on a terminal.
_UNSAFE = (
    *range(9),
    *range(11, 32),
    *range(127, 160),
    *range(0x2028, 0x202F),
    *range(0x2066, 0x206A),
)
_ESCAPES = {code: chr(code).encode("unicode_escape").decode() for code in _UNSAFE}


def plain(text: str) -> str:
    """Escape the characters that could control a terminal. Tabs and newlines stay."""
    return text.translate(_ESCAPES)


def inline(value: object) -> str:
    """Escape a value such as an id, newlines included, so that it cannot forge a line."""
    return plain(str(value)).replace("\n", "\\n")


def line(text: str, width: int = 100) -> str:
    """Return a text on one line, escaped, and shortened to `width` if need be."""
    flat = plain(" ".join(text[: 4 * width].split()))
    return flat if len(flat) <= width else flat[: width - 1] + "…"


def is_terminal() -> bool:
    """Return whether the user's stdout is a terminal."""
    typed_in = remote.current.get()
    return typed_in.is_terminal if typed_in else bool(sys.stdout and sys.stdout.isatty())


def _echo(text: str, *, err: bool = False) -> None:
    """Print a line, or keep it for the process in which the command was typed."""
    if typed_in := remote.current.get():
        typed_in.steps.append(("stderr" if err else "stdout", text))
    else:
        click.echo(text, err=err)


def say(text: str = "") -> None:
    """Print a result on stdout."""
    _echo(plain(text))


def note(text: str) -> None:
    """Print a remark on stderr."""
    _echo(plain(text), err=True)


def notes(texts: Iterable[str]) -> None:
    """Print each of a result's notes on stderr, after "Note:"."""
    for text in texts:
        note(f"Note: {inline(text)}")


def dump(value: object) -> None:
    """Print a value as JSON, indented on a terminal. A dataclass becomes an object."""
    indent = 2 if is_terminal() else None
    _echo(json.dumps(value, default=dataclasses.asdict, indent=indent))


def result(value: object, text: str, as_json: bool) -> None:
    """Print `value` as JSON if that was asked for, and otherwise `text`."""
    if as_json:
        dump(value)
    else:
        say(text)


def table(rows: Iterable[Sequence[object]]) -> None:
    """Print rows on stdout in aligned columns."""
    cells = [[inline(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        _echo("  ".join(map(str.ljust, row, widths)).rstrip())


def count(number: int, noun: str) -> str:
    """Return a number with its noun, such as "1 fact" or "1,200 facts"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def nonzero(counts: Mapping[str, int]) -> list[str]:
    """Return a phrase such as "3 added" for each count that is not 0."""
    return [f"{number:,} {name}" for name, number in counts.items() if number]


def size(number: int) -> str:
    """Return a number of bytes in kB or MB."""
    return f"{number / 1e6:,.1f} MB" if number >= 1e6 else f"{number / 1e3:,.0f} kB"


def when(moment: str) -> str:
    """Return a stored ISO time in the user's time zone, to the second."""
    from datetime import datetime

    return datetime.fromisoformat(moment).astimezone().strftime("%Y-%m-%d %H:%M:%S")
