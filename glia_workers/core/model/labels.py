"""Reading a list of labels, such as tags, in whichever form it was given."""

import ast
import json
import re
from collections.abc import Iterable
from contextlib import suppress


def parse(value: str | Iterable[object]) -> list[str]:
    """Return the labels in a list, in text with commas or semicolons, or in an array as text.

    Every path to the store reads labels with this, so that what one stores another can ask for.
    The items of a list are never split. Labels are stripped, and empty ones and repeats dropped.
    """
    items = items_in(value) if isinstance(value, str) else value
    labels = (str(item).strip() for item in items if item is not None)
    return list(dict.fromkeys(filter(None, labels)))


def items_in(text: str) -> list[object]:
    """Return the items of an array written as JSON or as Python, or else split the text."""
    if text.lstrip().startswith("["):
        for read in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                items = read(text.strip())
                if isinstance(items, list) and all(_is_scalar(item) for item in items):
                    return items
    return list(re.split("[,;]", text))


def _is_scalar(item: object) -> bool:
    return isinstance(item, str | int | float | None)
