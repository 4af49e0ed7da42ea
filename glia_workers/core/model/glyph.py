"""The glyph: one fact or one chunk of a file, in the form that is stored and searched."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum

from glia_workers.core.hdm.binding import Relationship
from glia_workers.core.hdm.encoding import Vector
from glia_workers.core.hdm.regions import UNIT_MAGNITUDE


class Field(StrEnum):
    """Where a term was found. The value is its prefix in the search index."""

    BODY = ""
    NAME = "^"  # a chunk's symbol or heading; a fact's id, tags and source
    PATH = "/"
    LABEL = "%"  # a whole tag or author, or a mark
    DEFINES = "="  # the exact name of a definition, or the id of a fact
    MENTIONS = ">"  # the exact name at the far end of a relationship


class Role(IntEnum):
    """What a file is for. The values are stored."""

    SOURCE = 0
    TEST = 1
    DOCS = 2
    CONFIG = 3
    GENERATED = 4
    EXAMPLE = 5
    CHANGELOG = 6
    TRANSLATION = 7
    DECLARATION = 8
    ASSET = 9


@dataclass(frozen=True, slots=True)
class Entry:
    """What the search index knows of a glyph, so that ranking reads no text."""

    terms: dict[str, int]  # prefixed by field
    length: int
    role: int  # a chunk's Role, or the position of a fact's layer in LAYERS
    session: int = 0  # a hash; 0 for none
    order: int = 0  # a fact's first stamp
    at: int = 0  # seconds since 1970
    expires: int = 0  # likewise; 0 for never


@dataclass(frozen=True, slots=True, eq=False)
class Glyph:
    id: str  # unique within its file or fact
    content: str
    vector: Vector
    entry: Entry
    symbol: str = ""
    lines: tuple[int, int] = (0, 0)
    links: tuple[Relationship, ...] = ()  # a fact's; those of chunks are kept by file
    magnitude: int = UNIT_MAGNITUDE
