"""The backup file: three zstd frames, so that `zstd -d` alone gives back the SQLite database.

    a skippable frame    a JSON header, which a listing reads without unpacking anything
    an ordinary frame    the database, with zstd's checksum
    a skippable frame    the SHA-256 of all that comes before it

zstd's streaming decoders accept a truncated file without complaint. The last frame is what proves
that the file is whole.
"""

import hashlib
import json
import struct
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path
from typing import BinaryIO

from glia_workers.core.errors import FormatError, InputError
from glia_workers.core.project.paths import DATABASE_NAMES
from glia_workers.core.store import schema
from glia_workers.core.store.conversations import tables
from glia_workers.core.store.sqlite.migrations import Schema

CONVERSATIONS = "conversations"  # the `scope` of a backup of the conversation store
_VERSION = 1  # of this file format
_FRAME = struct.Struct("<II")  # a skippable frame's magic number and size
_MAGIC = 0x184D2A5A  # one of the numbers that mark a skippable frame
_TRAILER = _FRAME.size + 32  # bytes in the last frame
_LONGEST_HEADER = 2**16  # bytes
_BLOCK = 2**20  # bytes that are hashed, or packed by one thread, at a time
_LEVEL = 2  # of compression; zstd's usual 3 takes twice as long, and saves 6%


@dataclass(frozen=True, slots=True)
class Backup:
    """A description of one backup file."""

    path: str
    created_at: str
    reason: str  # manual, automatic, before-restore or before-migration
    scope: str
    facts: int  # or conversations
    format: int  # of the store inside
    epoch: str
    revision: int
    bytes: int = 0
    intact: bool = True  # only a listing checks this


def schema_of(scope: str) -> Schema:
    """Return the kind of database that a backup with this scope holds."""
    return tables.CONVERSATIONS if scope == CONVERSATIONS else schema.FACTS


def write(database: Path, about: Backup, destination: Path, *, threads: int = 0) -> None:
    """Pack a database file into a backup, with `about` as its header.

    `threads` is how many threads compress it. With 0, the calling thread does.
    """
    import zstandard

    fields = {k: v for k, v in asdict(about).items() if k not in ("path", "bytes", "intact")}
    header = json.dumps({"glia_backup": _VERSION, **fields}).encode()
    settings = zstandard.ZstdCompressionParameters.from_level(
        _LEVEL, write_checksum=True, write_content_size=True, threads=threads, job_size=_BLOCK
    )
    compressor = zstandard.ZstdCompressor(compression_params=settings)
    with database.open("rb") as source, destination.open("wb+") as file:
        file.write(_FRAME.pack(_MAGIC, len(header)) + header)
        compressor.copy_stream(source, file, size=database.stat().st_size)
        digest = _hash(file, file.tell())
        file.write(_FRAME.pack(_MAGIC, len(digest)) + digest)


def describe(path: Path) -> Backup:
    """Return what a backup's header says. The rest of the file is not checked."""
    with _open(path) as file:
        return _header(file, path)


def unpack(path: Path, destination: Path) -> Backup:
    """Verify every byte of a backup, write its database out, and return its description."""
    import zstandard

    with _open(path) as file:
        about = _header(file, path)
        start = file.tell()
        if not _is_whole(file, about):
            raise refusal(path, "it is cut short or damaged")
        if about.format > len(schema_of(about.scope).migrations):
            raise _too_new(path)
        file.seek(start)
        try:
            with destination.open("wb") as output:
                zstandard.ZstdDecompressor().copy_stream(file, output)
        except zstandard.ZstdError as error:
            raise refusal(path, f"it cannot be unpacked ({error})") from error
    return about


def is_intact(about: Backup) -> bool:
    """Return whether a backup's bytes are those that were written."""
    with suppress(InputError, OSError), _open(Path(about.path)) as file:
        return _is_whole(file, about)
    return False


def _is_whole(file: BinaryIO, about: Backup) -> bool:
    """Return whether the file ends with the hash of all that comes before."""
    digest = _hash(file, max(about.bytes - _TRAILER, 0))
    return file.read() == _FRAME.pack(_MAGIC, len(digest)) + digest


def refusal(path: Path, reason: str) -> InputError:
    """Return the error that says why a file cannot be used as a backup."""
    return InputError(f"{path} is not a usable backup: {reason}; see `glia backup --list`")


def _too_new(path: Path) -> FormatError:
    return FormatError(f"{path} was written in a newer format; upgrade glia-workers to read it")


def _open(path: Path) -> BinaryIO:
    """Open a file that may be a backup, or raise InputError."""
    if not path.is_file():
        raise refusal(path, "there is no such file")
    if path.name in DATABASE_NAMES:  # opening one would drop our locks on it
        raise refusal(path, "it is a live database")
    try:
        return path.open("rb")
    except OSError as error:
        raise refusal(path, str(error.strerror)) from error


def _header(file: BinaryIO, path: Path) -> Backup:
    """Read and check the header, and leave the file positioned after it."""
    start = file.read(_FRAME.size)
    if not start:
        raise refusal(path, "it is empty")
    magic, length = _FRAME.unpack(start.ljust(_FRAME.size, b"\0"))
    if magic != _MAGIC or length > _LONGEST_HEADER:
        raise refusal(path, "it was not written by `glia backup`, or its start is damaged")
    try:
        fields = dict(json.loads(file.read(length)))
        if fields.pop("glia_backup") > _VERSION:
            raise _too_new(path)
        known = {name: value for name, value in fields.items() if name in Backup.__slots__}
        about = Backup(str(path), bytes=path.stat().st_size, **known)
        datetime.fromisoformat(about.created_at)
        bytes.fromhex(about.epoch)  # it becomes part of a file name
    except (ValueError, TypeError, KeyError):
        raise refusal(path, "it is cut short or damaged") from None
    return about


def _hash(file: BinaryIO, length: int) -> bytes:
    """Hash a file's first `length` bytes, and leave it positioned after them."""
    hasher = hashlib.sha256()
    file.seek(0)
    while length and (block := file.read(min(length, _BLOCK))):
        length -= len(block)
        hasher.update(block)
    return hasher.digest()
