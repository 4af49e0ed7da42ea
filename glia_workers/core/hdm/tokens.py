"""Text to search terms: identifiers split, case and accents folded, words stemmed.

Terms are stored, so any change to what this module yields needs a new `encoding.VERSION`.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, groupby, pairwise

from glia_workers.core.hdm import stemming
from glia_workers.core.hdm.english import BASE_FORMS, STOP_WORDS
from glia_workers.core.hdm.memo import memo

# Every character beyond ASCII counts as part of a word. `word_terms`, which is cached, splits it.
_WORD = re.compile(r"[cCfF](?:\+\+|#)(?!\w)|[^\x00-/:-@\[-^`{-\x7f]+")
# C#, F# and C++, the only ASCII words that hold punctuation other than the underscore.
_SHARP, _PLUS_PLUS = re.compile(r"#(?<=[cCfF]#)"), re.compile(r"\+\+(?<=[cCfF]..)")
# A table for `bytes.translate` that turns ASCII punctuation into spaces.
_SEPARATORS = bytes(b if b > 127 or chr(b).isalnum() or chr(b) == "_" else 32 for b in range(256))
# One part of an identifier: `URLs`, `HTTP`, `Server` or `2`.
_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
# Scripts written without spaces: Thai, Lao, Myanmar, Khmer, kana and Han. Hangul has spaces but
# glues particles to its words, so it is searched the same way.
_UNSPACED = (
    (0x0E00, 0x0EFF),
    (0x1000, 0x109F),
    (0x1780, 0x17FF),
    (0x3005, 0x30FF),
    (0x3400, 0x9FFF),
    (0xAC00, 0xD7AF),
    (0x20000, 0x323AF),
)
# Latin, Greek and Cyrillic accents, and the optional vowel points of Hebrew and Arabic.
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\ufe00-\ufe0f]")
_STROKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_LONGEST_TERM = 80  # beyond this a word is encoded data, and its start is enough to find it

_ENGLISH, _RUSSIAN = stemming.of("english"), stemming.of("russian")


def words(text: str) -> list[str]:
    """Return the words and identifiers of a text, as written."""
    if _SHARP.search(text) or _PLUS_PLUS.search(text):
        return _WORD.findall(text)
    # The rest finds what `_WORD` does, but faster.
    spaced = text.encode(errors="surrogatepass").translate(_SEPARATORS)
    if spaced.isascii():
        return spaced.decode().split()
    return list(filter(None, spaced.decode(errors="surrogatepass").split(" ")))


def terms(text: str) -> list[str]:
    """Return the search terms of a text, in order and with repeats."""
    return list(chain.from_iterable(map(word_terms, words(text))))


@memo(1 << 15)
def word_terms(word: str) -> tuple[str, ...]:
    """Return the terms of one word: `QuerySets` gives `queri`, `set` and the whole, `queryset`."""
    if not word.isascii():
        return tuple(_unicode_terms(word))
    if word.isalpha() and word.islower():  # most words have one part, and need no splitting
        return (_ENGLISH(BASE_FORMS.get(word) or word[:_LONGEST_TERM]),)
    return _identifier_terms(word)


def fold(text: str) -> str:
    """Remove case and accents, so that `Müller`, its decomposed form and `muller` are equal."""
    if text.isascii():
        return text.lower()
    return _strip_accents(text.casefold()).translate(_STROKED)


def is_unspaced(letter: str) -> bool:
    """Return whether a letter belongs to a script whose words cannot be split at spaces."""
    point = ord(letter)
    return point >= _UNSPACED[0][0] and any(low <= point <= high for low, high in _UNSPACED)


def _strip_accents(text: str) -> str:
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))


def _identifier_terms(word: str) -> tuple[str, ...]:
    """Return the stem of each part of an ASCII word and, if it has several, of the whole."""
    if word[-1] in "+#":
        return (word.lower(),)
    parts = _PART.findall(word[:_LONGEST_TERM])
    if len(parts) > 1:
        parts.append("".join(parts))
    return tuple(map(_stem, parts))


@memo(1 << 15)
def _stem(written: str) -> str:
    word = written.lower()
    return _ENGLISH(BASE_FORMS.get(word, word))


def _unicode_terms(word: str) -> Iterator[str]:
    """Yield the terms of a non-ASCII word. Unspaced scripts give each letter and each pair."""
    for script, letters in groupby(unicodedata.normalize("NFKC", word), _script):
        run = "".join(letters)
        if script == "unspaced":
            yield from run
            yield from map("".join, pairwise(run))
        elif script == "spaced":
            yield from _spaced_terms(run)


@lru_cache(maxsize=1 << 14)
def _script(letter: str) -> str | None:
    """Return "spaced" or "unspaced" for a letter, or None for a character that separates words."""
    if letter != "_" and unicodedata.category(letter)[0] not in "LMN":
        return None
    return "unspaced" if is_unspaced(letter) else "spaced"


def _spaced_terms(run: str) -> Iterator[str]:
    """Yield the terms of a run of letters in a spaced script.

    A run that folds to ASCII is treated as an identifier. Of the others, only Russian is stemmed.
    """
    plain = _strip_accents(run)
    if not plain.isascii() and fold(run).isascii():
        plain = fold(run)
    if plain and plain.isascii():
        yield from _identifier_terms(plain)
        return
    for part in re.findall(r"[^_\s]+", run[:_LONGEST_TERM].casefold()):
        if "а" <= part[0] <= "я":
            part = _RUSSIAN(part)
        yield from fold(part).split()


STOP_TERMS = frozenset(map(_stem, STOP_WORDS))
