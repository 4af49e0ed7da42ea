"""Giving one row a line to a transcript that an editor or `jq` has saved otherwise."""

import codecs
import io
import json
import re
from collections.abc import Iterator
from functools import partial
from typing import IO, Any

_CHUNK = 2**16  # bytes
_BETWEEN_ROWS = re.compile(r"[\s\[\],]*")
_first_value = json.JSONDecoder(strict=False).raw_decode


def with_line_feeds(file: IO[bytes]) -> IO[bytes]:
    """Return the content of a file whose lines end in a carriage return alone."""
    chunks = iter(partial(file.read, _CHUNK), b"")
    return io.BufferedReader(_Joined(chunk.replace(b"\r", b"\n") for chunk in chunks))


def one_row_a_line(file: IO[bytes], longest: int) -> IO[bytes]:
    """Return the rows of a JSON array, or rows that are each spread over many lines.

    Nothing marks where a damaged or overlong row ends, so it is the last line that is given.
    """
    return io.BufferedReader(_Joined(_rows(file, longest)))


def _rows(file: IO[bytes], longest: int) -> Iterator[bytes]:
    decode = codecs.getincrementaldecoder("utf-8-sig")("replace").decode
    text, done = "", 0
    while True:
        start = gap.end() if (gap := _BETWEEN_ROWS.match(text, done)) else done
        try:
            _, done = _first_value(text, start)
        except (ValueError, RecursionError):
            text, done = text[start:], 0
            # Reading as much again keeps the cost of a long row in proportion to its length.
            if len(text) >= longest or not (more := file.read(max(len(text), _CHUNK))):
                yield _as_line(text)
                return
            text += decode(more)
        else:
            yield _as_line(text[start:done])


def _as_line(row: str) -> bytes:
    return row.encode().replace(b"\n", b" ") + b"\n"


class _Joined(io.RawIOBase):
    """Pieces of bytes, read as one file."""

    def __init__(self, pieces: Iterator[bytes]) -> None:
        self._pieces = pieces
        self._piece = io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not (size := self._piece.readinto(buffer)) and (piece := next(self._pieces, b"")):
            self._piece = io.BytesIO(piece)
        return size
