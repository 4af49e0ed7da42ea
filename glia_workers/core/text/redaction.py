"""Keeping credentials out of the queue, the stores and the logs.

Recognition is by shape and by the words around a value, so it is a safety net: a plain word in free
prose can pass. The modules of `credentials` each find one kind, in time linear in the text.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import PurePosixPath

from glia_workers.core.text.credentials import (
    assignments,
    commands,
    headers,
    names,
    tables,
    tokens,
    urls,
)
from glia_workers.core.text.credentials.values import MARK, Span

__all__ = ["MARK", "is_secret_file", "redact", "redact_each"]

_SECRET_FILE = re.compile(
    r"""\.env(rc|[.-].*)? | .*\.env | id_(rsa|dsa|ecdsa|ed25519)(_\w+)?
    | .*\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfstate|tfstate\.backup)
    | [._]netrc | \.(npmrc|pypirc|pgpass|htpasswd|git-credentials) | credentials(\.json)?""",
    re.VERBOSE | re.IGNORECASE,
)
_REST_OF_LINE = re.compile(r"[ \t:=]*+(.+)")
# Goes between texts that are looked at together. Nothing is known to follow a name before it, so
# one at the end of a text is as suspect as it would be alone.
_BETWEEN = "\0\n\n"

# A replacement changes the surroundings of its neighbours, so a text that changed is read again.
_MOST_READINGS = 5
# Judging a value is slow. After this many names in one text, each loses the rest of its line.
_MOST_JUDGED = 20_000


def is_secret_file(path: str) -> bool:
    """Return whether a file's name shows that it holds keys. Such a file is never read."""
    return bool(_SECRET_FILE.fullmatch(PurePosixPath(path).name))


def redact(text: str) -> str:
    """Replace credentials with `MARK`. Every line keeps its number."""
    for _ in range(_MOST_READINGS):
        if text == (text := _replaced(text, _credentials(text))):
            break
    return text


def redact_each(texts: Sequence[str]) -> list[str]:
    """Redact many short texts, several times faster than one by one.

    One look at them all finds those with a suspect name or a credential's shape. Only those are
    redacted, each by itself, because what a name's value is depends on the text around it.
    """
    joined = _BETWEEN.join(texts)
    lowered = _lowered(joined)
    starts = list(accumulate((len(text) + len(_BETWEEN) for text in texts), initial=0))
    safe = list(texts)
    signs = [
        *((name.start, name.end) for name in names.find(joined, lowered)),
        *tokens.find(joined, lowered),
        *urls.find(joined),
        *headers.find(joined, lowered),
        *commands.find(joined, lowered, []),
    ]
    spans = ((bisect_right(starts, start) - 1, bisect_right(starts, end)) for start, end in signs)
    for place in {place for first, after in spans for place in range(first, after)}:
        safe[place] = redact(texts[place])
    return safe


def _lowered(text: str) -> str:
    """Return a text in lower case. Unlike `text.lower()`, it keeps each character at its place."""
    return text.encode("ascii", "replace").lower().decode()


def _credentials(text: str) -> list[Span]:
    """Return the spans of the credentials in a text, in order. They may overlap."""
    lowered = _lowered(text)
    found = sorted(names.find(text, lowered))
    suspects = found[:_MOST_JUDGED]
    return sorted(
        [
            *tokens.find(text, lowered),
            *urls.find(text),
            *headers.find(text, lowered),
            *commands.find(text, lowered, suspects),
            *assignments.find(text, suspects),
            *tables.find(text, suspects),
            *_ends_of_lines(text, found[_MOST_JUDGED:]),
        ]
    )


def _ends_of_lines(text: str, suspects: list[names.Name]) -> Iterator[Span]:
    """Yield the span of all that follows each name on its line."""
    done = 0
    for name in suspects:
        if name.end >= done and (rest := _REST_OF_LINE.match(text, name.end)):
            yield rest.span(1)
            done = rest.end()


def _replaced(text: str, spans: list[Span]) -> str:
    """Return a text with `MARK` for each span, or for each group of spans that overlap."""
    pieces, done = [], 0
    for start, end in spans:
        if start >= done:
            pieces += [text[done:start], MARK]
        pieces.append("\n" * text.count("\n", max(start, done), end))
        done = max(done, end)
    return "".join([*pieces, text[done:]])
