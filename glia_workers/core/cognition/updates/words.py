"""The words of a clause that carry its meaning, each with the part that it plays."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from glia_workers.core.cognition.claims import lexicon as claims
from glia_workers.core.cognition.claims import quantities
from glia_workers.core.cognition.updates import grammar, rivals
from glia_workers.core.cognition.updates import lexicon as lex

# The parts of a clause. A lead comes before the subject, as in "On Windows, …".
LEAD, SUBJECT, VERB, REST = "lead", "subject", "verb", "rest"

_TOKEN = re.compile(
    r"`[^`]+`|(?:[$€£~#@]|\.{0,2}/|\.(?=[a-z])|--?(?=\w))?\w+(?:(?:[-./:@+=]+|,(?=\d{3}))\w+)*"
    r"[%/+#]*|[,=]"
)
_VERSION = re.compile(r"v?\d{1,9}(?:\.\d{1,9})*(?:\.x)?\+?")
_LONGEST_AMOUNT = 6  # words
_LIMITS = ("max", "maximum", "min", "minimum")
_ONWARDS = frozenset(["newer", "later", "higher", "up", "above", "more"])


@dataclass(slots=True, eq=False)
class Word:
    """A word, a span of code or an amount. It is not changed once its clause has been read."""

    stem: str
    text: str  # as written
    is_name: bool = False  # a proper noun or a piece of code
    kind: str = ""  # of a value: see `rivals`; the kind of an amount starts with "#"
    amount: tuple[str, ...] = ()
    bound: str = ""  # of an amount: "max", "min", "about", or "" if it is exact
    part: str = REST
    after: str = ""  # the preposition of its phrase
    phrase: int = 0  # words that stand side by side have the same number


def split(text: str) -> list[str]:
    """Split a text into words, spans of code and commas."""
    return _TOKEN.findall(text)


def read(written: list[str], *, has_verb: bool = True) -> list[Word]:
    """Return the words of a clause that carry meaning. Without `has_verb` it is a noun phrase."""
    lowered = [word.lower() for word in written]
    start, verb = grammar.subject(written, lowered) if has_verb else (0, -1)
    main = grammar.main_verb(written, verb) if verb >= 0 else -1
    amounts = _amounts(written, lowered)
    found: list[Word] = []
    after, phrase, skip_to = "", 0, 0
    for at, low in enumerate(lowered):
        if at in (start, verb):
            after, phrase = "", phrase + 1
        if at < skip_to:
            continue
        if amount := amounts.get(at):
            skip_to, text = amount.end, " ".join(lowered[at : amount.end])
            kind = amount.sort if amount.sort.startswith("#") else f"#{amount.sort}"
            words = [Word(f"{kind} {amount.value}", text, False, kind, amount.value)]
            words[0].bound = _bound(lowered, amount)
        elif (low in lex.FUNCTION_WORDS or (low in lex.BOUNDS and low not in _LIMITS)) and not (
            at and written[at].isupper() and len(low) > 1
        ):
            phrase += 1
            if low in lex.PREPOSITIONS and (after not in lex.CONDITIONS):
                after = "with" if low in ("using", "via") else low
            continue
        else:
            words = [Word(*each) for each in _parts(written[at], at == 0 and has_verb)]
        part = VERB if at == main else LEAD if at < start else SUBJECT if at < verb else REST
        for word in words:
            word.part, word.after, word.phrase = part, after, phrase
        phrase += part == VERB
        found += words
    return found


@lru_cache(maxsize=1 << 13)
def _parts(written: str, is_first: bool) -> tuple[tuple[str, str, bool, str], ...]:
    """Return the stem, text, `is_name` and kind of a word, or of each part of a hyphenated one."""
    text = written.strip("`").removesuffix("()") or written
    kind, low = rivals.kind_of(text), text.lower()
    if not kind and written == text and "-" in text.strip("-"):
        parts = text.split("-")
        if text[1:] == low[1:] and all(part.isalpha() and len(part) > 1 for part in parts):
            meant = [part for part in parts if part.lower() not in lex.FUNCTION_WORDS]
            return tuple(each for part in meant for each in _parts(part, is_first))
    has_capital = text[1:] != low[1:] or (text != low and not is_first)
    is_name = bool(kind) or has_capital or written != text or not text.replace("-", "").isalpha()
    return ((lex.stem(low.rstrip("/") or low), text, is_name, kind),)


def _amounts(written: list[str], lowered: list[str]) -> dict[int, quantities.Quantity]:
    """Return the amounts and versions in a clause, by the position of their first word."""
    found, end = {}, 0
    for at, word in enumerate(lowered):
        is_article = word in ("a", "an") and not lex.AMOUNT_WORDS.isdisjoint(
            lowered[at + 1 : at + 2]
        )
        if at >= end and (is_article or _may_start_amount(word)):
            amount = _first_amount(tuple(written[at : at + _LONGEST_AMOUNT]))
            if amount and lowered[at : at + amount.end] != ["once"]:
                end = at + amount.end
                found[at] = amount._replace(start=at, end=end)
    for at, (before, word) in enumerate(pairwise(written), 1):
        is_bare = at not in found or found[at].sort == "#"
        if is_bare and _VERSION.fullmatch(word):
            is_name = before != before.lower() and at > 1 and "_" not in before
            is_product = is_name or "version" in lowered[:at]
            if is_product or rivals.kind_of(before) or at not in found:
                parts = tuple(re.findall(r"\d+", word))
                found[at] = quantities.Quantity(at, at + 1, "#version", parts)
    return found


@lru_cache(maxsize=1 << 13)
def _may_start_amount(word: str) -> bool:
    is_word = word.partition("-")[0] in lex.AMOUNT_WORDS or word in claims.MONTHS
    return is_word or word.lstrip("$€£-")[:1].isdigit()


@lru_cache(maxsize=1 << 10)
def _first_amount(written: tuple[str, ...]) -> quantities.Quantity | None:
    """Return the amount that some words start with, if they do."""
    found = next(quantities.found_in(list(written)), None)
    return found if found and found.start == 0 else None


def _bound(lowered: list[str], amount: quantities.Quantity) -> str:
    """Return whether the words around an amount make it a bound or an estimate."""
    before = [word for word in lowered[: amount.start] if word not in ("than", "of")]
    if before and before[-1] in lex.BOUNDS:
        return lex.BOUNDS[before[-1]]
    if "between" in before:
        return "about"
    after = lowered[amount.end : amount.end + 2]
    if after[1:] and after[0] in ("or", "and") and after[1] in _ONWARDS:
        return "min"
    return next((stem for word in before if (stem := lex.stem(word)) in ("max", "min")), "")


def opposite(word: Word) -> str | None:
    """Return the stem of the word that a word denies, as "disabled" denies "enabled"."""
    text = word.text.lower()
    prefixed = re.fullmatch(r"un(?!der|i)(\w{3,}(?:ed|ble))", text)
    if word.part == VERB and text == "paid":  # which is then not the opposite of "free"
        return None
    denied = claims.OPPOSITES.get(text) or (prefixed and prefixed[1])
    return lex.stem(denied) if denied else None
