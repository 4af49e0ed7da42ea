"""Switching ranking signals off, to measure what each is worth."""

from collections.abc import Iterator
from contextlib import contextmanager

from glia_workers import Memory


@contextmanager
def without(memory: Memory, *signals: str) -> Iterator[None]:
    """Within the block, this memory ranks without these signals."""
    usual, memory._ranker = memory._ranker, memory._ranker.without(*signals)
    try:
        yield
    finally:
        memory._ranker = usual
