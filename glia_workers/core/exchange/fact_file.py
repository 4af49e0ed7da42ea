"""Reading a file of facts: NDJSON, or JSON as an array or as objects over several lines."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import BinaryIO, TypeVar

from glia_workers.core import limits
from glia_workers.core.errors import InputError
from glia_workers.core.text.decoding import decode

Item = TypeVar("Item")

# Spaces, commas, byte order marks and DOS's end-of-file mark may stand between values.
_VALUE_START = re.compile(r"[^\s,\ufeff\x1a]")
_CONFLICT_MARKERS = ("<<<<<<<", "=======", ">>>>>>>", "|||||||")


def read_bytes(path: Path) -> bytes:
    """Read a file, or raise InputError if it is unreadable or over the import limit."""
    try:
        with path.open("rb") as file:
            return read_stream(file, str(path))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error


def read_stream(stream: BinaryIO, name: str) -> bytes:
    """Read a stream to its end, or raise InputError once it is over the import limit."""
    blocks, size = [], 0
    while block := stream.read(2**20):
        blocks.append(block)
        if (size := size + len(block)) > limits.IMPORT_BYTES:
            raise InputError(f"{name} is over the limit of {limits.IMPORT_BYTES:,} bytes; split it")
    return b"".join(blocks)


def text_of(data: bytes, name: str) -> str:
    """Decode a file's bytes, or raise InputError if they are binary."""
    text = decode(data)
    if text is None:
        raise InputError(f"{name} is not a text file")
    return text


def read(data: bytes, name: str, convert: Callable[[dict[str, object]], Item]) -> list[Item]:
    """Convert every object in a file, or raise an InputError that names the first bad line."""
    return list(objects(text_of(data, name), name, convert))


def objects(text: str, name: str, convert: Callable[[dict[str, object]], Item]) -> Iterator[Item]:
    """Convert the objects in a text one by one. An InputError names the line at fault."""
    for position, value in _values(text, name):
        try:
            if not isinstance(value, dict):
                raise InputError('expected an object like {"content": "…"}')
            item = convert(value)
        except InputError as error:
            raise _error_at(name, text, position, str(error)) from None
        yield item


def line(row: Mapping[str, object]) -> str:
    """Return a row as one line of NDJSON."""
    text = json.dumps(row, ensure_ascii=False, separators=(",", ":"))
    # Escape the characters that some readers take for line ends, and terminals for commands.
    return re.sub("[\x7f-\x9f\u2028\u2029]", lambda found: f"\\u{ord(found[0]):04x}", text) + "\n"


def _values(text: str, name: str) -> Iterator[tuple[int, object]]:
    """Yield each JSON value in a text with its position. An outer array yields its items."""
    decoder = json.JSONDecoder(parse_constant=lambda _: None)
    position, in_array = 0, False
    while found := _VALUE_START.search(text, position):
        position = found.start()
        if text[position] == ("]" if in_array else "["):
            position, in_array = position + 1, not in_array
            continue
        if text.startswith(_CONFLICT_MARKERS, position):
            raise _error_at(name, text, position, "a git conflict marker; resolve the merge first")
        try:
            value, end = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            # In an export that is one long object, the line on which it starts says little.
            where = f" on line {error.lineno}" if "\n" in text[position : error.pos] else ""
            reason = f"not valid JSON ({error.msg.removesuffix(' at')}){where}"
            raise _error_at(name, text, position, reason) from None
        except (RecursionError, ValueError):
            reason = f"a number is too long, or nesting is deeper than {limits.JSON_DEPTH} levels"
            raise _error_at(name, text, position, reason) from None
        yield position, value
        position = end
    if in_array:
        raise _error_at(name, text, len(text), "the array is never closed; is the file cut short?")


def _error_at(name: str, text: str, position: int, reason: str) -> InputError:
    """Return an error that names the line of a position in the text."""
    line = text.count("\n", 0, position) + 1
    return InputError(f"{name}, line {line}: {reason}")
