"""Telling a generated string from words and names."""

import re
from functools import lru_cache
from string import ascii_lowercase

# For each letter from a to z, those that often follow it. These 320 of the 676 pairs make up 98.5%
# of the pairs in the words of four large programs, so every second pair of random letters is rare.
_FOLLOWERS = """bcdfgiklmnprstuvwxy aceijlorsuy acehiklorstuy abdeijlorsuy abcdefghilmnopqrstuvwxy
    aefilortuy aeghilmnorsu aeioprtuy abcdefgklmnoprstvxz aeou aeisw abcdefilopstuvy abeilmopsuy
    acdefgiklmnopstuvy abcdefgiklmnoprstuvw adehiloprstuy lu abcdefgiklmnoprstuvwy
    acefhiklmnopqrstuwy acdefhilmoprstuwy abcdefgilmnoprst aeiov aehinorsw aceipt eilmnopst ae"""
_COMMON_PAIRS = {
    first + second
    for first, followers in zip(ascii_lowercase, _FOLLOWERS.split(), strict=True)
    for second in followers
}
_JOINERS = re.compile(r"[-_./:\s]+")
# Terms of the trade that would look random, in any case and inside any name.
_TERMS = re.compile(
    r"sha-?(?:1|224|256|384|512)|(?:base|b|u?int|float)(?:16|32|64)|[hre]s(?:256|512)|aes(?:128|256)"
    r"|x509|(?:ed|x)25519|pbkdf2|pkcs\d\d?|argon2(?:id)?|oauth2?|utf-?8|uuid\d?|md5|hmac|jw[tk]|json"
    r"|https?|mysql|aws|regexp?",
    re.IGNORECASE,
)
_RANDOM_FROM = 0.3  # names score about 0.1, and random strings 0.5 to 0.8


def is_random(text: str) -> bool:
    """Return whether a text changes between letters, cases, digits and signs as words do not."""
    parts = _JOINERS.split(without_terms(text))
    scores = [score for part in parts for score in map(_surprise, part, part[1:])]
    return bool(scores) and sum(scores) >= _RANDOM_FROM * len(scores)


def without_terms(text: str) -> str:
    """Return a text with `_` for each term such as `sha256` or `base64`."""
    return _TERMS.sub("_", text)


@lru_cache(maxsize=2**14)
def _surprise(first: str, second: str) -> float:
    """Return how unusual it is, from 0 to 1, for these characters to be neighbours in a name."""
    if first.isdigit() and second.isdigit():
        return 0.2
    if not (first.isalpha() and second.isalpha()):
        return 1
    pair = (first + second).lower()
    is_common = pair in _COMMON_PAIRS or not pair.isascii()
    if first.islower() and second.isupper():
        return 0.6 if is_common else 0.8
    return 0 if is_common else 1
