"""Streaming the lines of a transcript, which may be gigabytes long and still being written."""

import codecs
import io
import json
import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, cast

import zstandard

from glia_workers.core.errors import InputError
from glia_workers.core.extract.transcripts import reflowing
from glia_workers.core.extract.transcripts.rows import Row
from glia_workers.core.model.conversation import Bookmark, digest
from glia_workers.core.system import file_stat

# A longer line is skipped. Parsing takes several times its size, and words are never so many.
LONGEST_LINE = 24 * 2**20
_BUFFER = 2**16  # bytes
_PROOF_BYTES = 256  # from each end of what was read, by which a rewritten file is told
_START_BYTES = 4096  # which tell how a file is stored
_ZSTD = b"\x28\xb5\x2f\xfd"
# Gemini CLI used to write one object over many lines, and `jq` writes both forms.
_ARRAY_OR_SPREAD_OUT = re.compile(rb"\s*(?:\[\s*\{|\{[ \t]*[\r\n]\s*\")")
_DECODER = json.JSONDecoder(strict=False)
_MOST_OBJECTS_TRIED = 20  # in a damaged line; each try may read to its end


class TooLargeError(InputError):
    """A file cannot be streamed, and is too large to be read whole."""


class Lines:
    """An open transcript. `offset` is where the lines that were taken end."""

    def __init__(self, file: IO[bytes], stream: IO[bytes]) -> None:
        self._file = file
        self._stream = stream  # the same as `file`, unless that must be unpacked or decoded
        self.stat = os.fstat(file.fileno())
        self.offset = 0
        self.too_long = 0  # the number of lines that were skipped

    def resume(self, bookmark: Bookmark) -> bool:
        """Go on from a bookmark. Return False, and stay at the start, if the file is another."""
        if not bookmark.proof or bookmark.proof != self._proof(bookmark.offset):
            return False
        self.offset = bookmark.offset
        if self._stream is self._file:
            self._file.seek(self.offset)
        else:
            self._stream = io.BytesIO()  # it was read to its end
        return True

    def proof(self, *, is_at_end: bool) -> str:
        """Return what a bookmark needs to resume here. A packed file has it only at the end."""
        return self._proof(self.offset) if is_at_end or self._stream is self._file else ""

    def __iter__(self) -> Iterator[bytes]:
        """Yield each line. A last one that is half written is left for the next reading."""
        readline = self._stream.readline
        while line := readline(LONGEST_LINE):
            size = len(line)
            if line[-1:] == b"\n" or (size < LONGEST_LINE and parse(line) is not None):
                self.offset += size
                yield line
                continue
            while line and line[-1:] != b"\n" and size >= LONGEST_LINE:
                size += len(line := readline(_BUFFER))
            if line[-1:] != b"\n":
                return
            self.offset += size
            self.too_long += 1

    def _proof(self, offset: int) -> str:
        if self._stream is not self._file:
            return file_stat.of(self.stat)
        position, ends = self._file.tell(), []
        for start in (0, max(offset - _PROOF_BYTES, 0)):
            self._file.seek(start)
            ends.append(self._file.read(min(offset, _PROOF_BYTES)).hex())
        self._file.seek(position)
        return digest(*ends).hex()


@contextmanager
def opened(path: Path) -> Iterator[Lines]:
    """Open a transcript. Raise InputError if it cannot be read, now or later in the block."""
    try:
        with ExitStack() as stack:
            file = stack.enter_context(path.open("rb", _BUFFER))
            yield Lines(file, _as_utf8_lines(file, path))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except zstandard.ZstdError as error:
        raise InputError(f"cannot unpack {path}: {error}") from error


def parse(line: bytes) -> Row | None:
    """Return the JSON object on a line, or None if it has none."""
    try:
        row = _DECODER.decode(line.decode("utf-8", "replace").removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        return None
    return row if isinstance(row, dict) else None


def row_after_a_cut(line: bytes) -> Row | None:
    """Return the row that ends a damaged line, as when a client was killed and later went on."""
    text, start = line.decode("utf-8", "replace").rstrip(), 0
    for _ in range(_MOST_OBJECTS_TRIED):
        if (start := text.find('{"', start + 1)) < 0:
            break
        with suppress(ValueError, RecursionError):
            row, end = _DECODER.raw_decode(text, start)
            if end == len(text):
                return dict(row)
            start = end - 1
    return None


def _as_utf8_lines(file: IO[bytes], path: Path) -> IO[bytes]:
    """Return a file's content as UTF-8 with one object a line. Usually that is the file itself."""
    start = file.read(_START_BYTES)
    file.seek(0)
    if start.startswith(_ZSTD):
        unpacked = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
        return io.BufferedReader(cast("io.RawIOBase", unpacked), _BUFFER)
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # from PowerShell
        if os.fstat(file.fileno()).st_size >= LONGEST_LINE:
            limit = f"{LONGEST_LINE // 2**20} MB"
            raise TooLargeError(f"{path} is over {limit}, so it must be UTF-8 with one row a line")
        file = io.BytesIO(file.read().decode("utf-16", "replace").encode())
    return in_lines(file)


def in_lines(file: IO[bytes]) -> IO[bytes]:
    """Return UTF-8 content with one row a line, however its rows are laid out."""
    start = file.read(_START_BYTES).removeprefix(codecs.BOM_UTF8)
    file.seek(0)
    if _ARRAY_OR_SPREAD_OUT.match(start):
        return reflowing.one_row_a_line(file, LONGEST_LINE)
    if b"\n" not in start and start.startswith(b"{"):
        start = file.readline(LONGEST_LINE)
        file.seek(0)
    return reflowing.with_line_feeds(file) if b"}\r{" in start else file
