"""The chunk: one definition or passage of a file."""

from typing import NamedTuple


class Chunk(NamedTuple):
    id: str  # unique in its file; edits elsewhere in it change only the ~2 of a namesake
    symbol: str
    lines: tuple[int, int]  # counted from 1
    content: str
