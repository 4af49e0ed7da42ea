"""Reading tags as people type them, and merging two people's edits of them."""

import re
from collections.abc import Iterator, Sequence

from glia_workers.core.model import labels

# Commas and semicolons of several scripts, line breaks, and the space between two hashtags.
_SEPARATOR = re.compile(r"[,;\n\t\u3001\uff64\uff0c\uff1b\u060c\u061b]|\s(?=[#\uff03])")
_HASH_SIGNS = "#\uff03"


def parse(text: str, known: Sequence[str] = ()) -> list[str]:
    """Return the tags in a text such as `#auth #billing` or `auth, billing`.

    A tag that is `known`, as the edited fact's own are, stays as it is whatever it has in it.
    """
    if text.lstrip().startswith("["):
        return labels.parse(text)
    return labels.parse(_tags_in(text, known))


def merged(before: Sequence[str], ours: Sequence[str], theirs: Sequence[str]) -> list[str]:
    """Return their tags, with those that we added to `before`, and without those we removed."""
    kept = (tag for tag in theirs if tag in ours or tag not in before)
    return list(dict.fromkeys([*kept, *(tag for tag in ours if tag not in before)]))


def _tags_in(text: str, known: Sequence[str]) -> Iterator[str]:
    whole = "|".join(map(re.escape, sorted(known, key=len, reverse=True)))
    parts = re.split(rf"(?:^|(?<=,)) ?({whole}) ?(?=,|$)", text) if known else [text]
    for number, part in enumerate(parts):
        if number % 2:
            yield part
        else:
            yield from (tag.strip().lstrip(_HASH_SIGNS) for tag in _SEPARATOR.split(part))
