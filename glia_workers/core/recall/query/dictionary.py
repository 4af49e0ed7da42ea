"""Whether a word is ordinary English, and how common, by the word list of pyspellchecker.

Its `SpellChecker` takes a quarter of a second to load, so the list is searched as the text that
it is: a JSON object with one word and its count on each line, in alphabetical order.
"""

from bisect import bisect_left
from functools import cache, lru_cache

_WORDS_COUNTED = 1.6e9  # about the sum of the list's counts


def is_english(word: str) -> bool:
    """Return whether a word, in any case, is in the dictionary. The first call loads it."""
    return frequency(word) > 0


@lru_cache(maxsize=4096)
def frequency(word: str) -> float:
    """Return a word's share of everyday English, or 0 if it is not in the dictionary."""
    text, wanted = _word_list(), word.lower().encode()

    def entry_after(offset: int) -> tuple[bytes, bytes]:
        start = text.index(b'\n"', offset) + 2
        found, _, count = text[start : text.index(b"\n", start)].partition(b'":')
        return found, count

    offsets = range(text.rindex(b'\n"'))
    found, count = entry_after(bisect_left(offsets, wanted, key=lambda at: entry_after(at)[0]))
    return int(count.strip(b" ,")) / _WORDS_COUNTED if found == wanted else 0.0


@cache
def _word_list() -> bytes:
    import gzip
    from pkgutil import get_data

    return gzip.decompress(get_data("spellchecker", "resources/en.json.gz") or b"")
