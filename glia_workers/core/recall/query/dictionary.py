"""Whether a word is ordinary English, by the word list of pyspellchecker.

Its `SpellChecker` takes a quarter of a second to load, so the list is searched as the text that
it is: a JSON object with one word on each line, in alphabetical order.
"""

from bisect import bisect_left
from functools import cache


def is_english(word: str) -> bool:
    """Return whether a word, in any case, is in the dictionary. The first call loads it."""
    text, wanted = _word_list(), word.lower().encode()

    def word_after(offset: int) -> bytes:
        start = text.index(b'\n"', offset) + 2
        return text[start : text.index(b'"', start)]

    return word_after(bisect_left(range(text.rindex(b'\n"')), wanted, key=word_after)) == wanted


@cache
def _word_list() -> bytes:
    import gzip
    from pkgutil import get_data

    return gzip.decompress(get_data("spellchecker", "resources/en.json.gz") or b"")
