"""Making patterns that find a word quickly, since every scanned file pays for each search."""

import re

_LETTERS_BY_RARITY = "zqjkxwvbyghfmpudclonrisate"


def keyword(word: str) -> str:
    """Return a pattern that ends where a word in lower case does, but may start inside it.

    `re` stops at each occurrence of a pattern's first letter, so this starts at the rarest one.
    """
    rarest = next(word.index(letter) for letter in _LETTERS_BY_RARITY if letter in word)
    return f"{re.escape(word[rarest:])}(?<={re.escape(word)})"
