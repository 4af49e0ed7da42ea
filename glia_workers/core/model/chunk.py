"""The chunk: one definition or passage of a file."""

from typing import NamedTuple


class Chunk(NamedTuple):
    """One definition or passage of a file, with its symbol and its first and last line."""

    # Unique in its file. Edits elsewhere can change only the suffix (`~2`) of a repeated name.
    id: str
    symbol: str
    lines: tuple[int, int]  # counted from 1
    content: str
