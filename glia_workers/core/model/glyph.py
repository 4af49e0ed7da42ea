"""The glyph: one fact or one chunk of a file, in the form that is stored and searched."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum

from glia_workers.core.hdm.binding import Relationship
from glia_workers.core.hdm.encoding import Vector
from glia_workers.core.hdm.regions import UNIT_MAGNITUDE


class Field(StrEnum):
    """The part of a glyph in which a term was found. The value is its prefix in the index."""

    BODY = ""
    NAME = "^"  # a chunk's symbol or heading; a fact's id, tags and source
    PATH = "/"
    LABEL = "%"  # a whole tag or author, or a mark
    DEFINES = "="  # the exact name of a definition, or the id of a fact
    MENTIONS = ">"  # the exact name at the far end of a relationship


class Role(IntEnum):
    """The purpose of a file, such as source, test or documentation. The values are stored."""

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
    """A glyph's data in the search index, which lets ranking work without reading any text."""

    terms: dict[str, int]  # prefixed by field
    length: int
    role: int  # a chunk's Role, or the position of a fact's layer in LAYERS
    session: int = 0  # a hash of the session's name; 0 for none
    order: int = 0  # a fact's first stamp
    at: int = 0  # seconds since 1970
    expires: int = 0  # seconds since 1970; 0 for never


@dataclass(frozen=True, slots=True, eq=False)
class Glyph:
    """A fact or a chunk, with the vector and the index entry by which it is found."""

    id: str  # unique within its file or fact
    content: str
    vector: Vector
    entry: Entry
    symbol: str = ""
    lines: tuple[int, int] = (0, 0)
    links: tuple[Relationship, ...] = ()  # only for a fact; a chunk's are stored with its file
    magnitude: int = UNIT_MAGNITUDE
