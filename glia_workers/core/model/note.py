"""Notes: what whoever asks should know beside the answer."""

from enum import Enum, auto
from typing import Self


class NoteCode(Enum):
    """What a note is about, so that a front end can choose among notes without reading them."""

    SCAN_NEEDED = auto()  # the memory is behind the files, and a scan would mend that
    INDEX_OUTDATED = auto()  # an earlier release read the files, and a scan reads them again
    FACTS_MISSING = auto()  # some facts are deleted, hidden, or on a server that is out of reach
    QUERY = auto()  # how the query was understood
    DEGRADED = auto()  # an optional part did not work


class Note(str):
    """A sentence with a code. Programs are given it as plain text."""

    code: NoteCode

    def __new__(cls, text: str, code: NoteCode = NoteCode.DEGRADED) -> Self:
        note = super().__new__(cls, text)
        note.code = code
        return note
