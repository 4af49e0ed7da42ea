"""Rewriting a chunk of a file as the plain words that a sentence model was trained on.

Punctuation, keywords and repeated names would use up most of the tokens that the model reads.
Without them code takes half the time to embed, and ranks no worse.
"""

import re
from pathlib import PurePosixPath

from glia_workers.core.model.glyph import Role

_PROSE = (Role.DOCS, Role.CHANGELOG, Role.TRANSLATION)
_MOST_WORDS = 48  # of a chunk of code, with its names; that is about 64 tokens
_MOST_COMMENT_WORDS = 28  # of those, so that the code's own words have room
_READ = 4000  # characters of a chunk in which those words are looked for
_COMMENT = re.compile(
    r'"""(.*?)(?:"""|\Z)|(?<!\S)/\*(.*?)(?:\*/|\Z)'
    r"|(?<!\S)(?:#++|//++!?|--) (?!type:|noqa|eslint)([^\n]*)",
    re.DOTALL,
)
_WORD = re.compile(r"[^\x00-/:-@\[-`{-\x7f]+")  # ASCII letters and digits, and all beyond ASCII
_BETWEEN_PARTS = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_KEYWORDS = frozenset(
    """and any as async await catch class cls const def elif else except false fn for from func
    function if import in int is let new nil none not null or pass private pub public return self
    static str this true try type typeof undefined var void""".split()  # noqa: SIM905
)


def chunk_text(path: str, role: int, symbol: str, content: str) -> str:
    """Return what the model reads of a chunk: its place and name, and then what it says.

    Prose is left as it is. Code gives its comments first, and then each of its other words once.
    """
    file = PurePosixPath(path)
    place, name = _words(f"{file.parent.name} {file.stem}"), _words(symbol)
    heading, content = f"{' '.join(place)}: {' '.join(name)}.", content[:_READ]
    if role in _PROSE:
        return " ".join([heading, *content.split()])
    comments = " ".join(map("".join, _COMMENT.findall(content))).split()
    comments = [word for word in comments if _WORD.search(word)][:_MOST_COMMENT_WORDS]
    said = _KEYWORDS.union(place, name, _words(" ".join(comments)))
    others = [word for word in dict.fromkeys(_words(content)) if len(word) > 1 and word not in said]
    room = max(_MOST_WORDS - len(place) - len(name), 0)
    return " ".join([heading, *(comments + others)[:room]])


def _words(text: str) -> list[str]:
    """Return the words of a text in lower case, with `readHTTPHeader` as three."""
    return _WORD.findall(_BETWEEN_PARTS.sub(" ", text).lower())
