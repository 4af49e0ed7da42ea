"""Reading a call's arguments as models really send them."""

import re
from typing import Annotated

from pydantic import BeforeValidator

from glia_workers.core.model import labels

_NOTHING = re.compile(r"""[\s"'\[\]{}]*+(null|none|nil|undefined)?[\s"'\[\]{}]*+""", re.IGNORECASE)
# An escaped backslash or a whole pair is matched too, so that neither is taken for a lone half.
_ESCAPES = re.compile(
    r"\\(?:\\|ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(?P<half>ud[89a-f][0-9a-f]{2}))",
    re.IGNORECASE,
)


def is_placeholder(value: object) -> bool:
    """Return whether a value is one of those with which models fill an argument that is unused.

    They are null, empty text, a word such as "null" or "None", and a list of nothing but those.
    """
    if isinstance(value, list):
        return all(map(is_placeholder, value))
    if isinstance(value, str):
        return bool(_NOTHING.fullmatch(value))
    return value is None or value == {}


def with_whole_characters(message: str) -> str:
    """Return JSON in which each escape of a lone surrogate is replaced by U+FFFD.

    A client that cuts text in the middle of an emoji sends one, and the SDK's parser would refuse
    the whole message.
    """
    return _ESCAPES.sub(lambda found: r"\ufffd" if found["half"] else found[0], message)


def _as_labels(value: object) -> object:
    """Return the labels in a list, a text or a number. Anything else is left to be refused."""
    if isinstance(value, str):
        return labels.parse(value)
    items = value if isinstance(value, list) else [value]
    is_flat = all(item is None or type(item) in (str, int, float) for item in items)
    return labels.parse(items) if is_flat else value


Labels = Annotated[list[str], BeforeValidator(_as_labels)]
