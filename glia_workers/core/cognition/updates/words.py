"""The words of a clause that carry its meaning, each with the part that it plays."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from glia_workers.core.cognition.claims import lexicon as claims
from glia_workers.core.cognition.claims import quantities
from glia_workers.core.cognition.updates import lexicon as lex
from glia_workers.core.cognition.updates import rivals
from glia_workers.core.hdm.english import BASE_FORMS

# The parts of a clause. A lead comes before the subject, as in "On Windows, …".
LEAD, SUBJECT, VERB, REST = "lead", "subject", "verb", "rest"

_TOKEN = re.compile(
    r"`[^`]+`|(?:[$€£~#@]|\.{0,2}/|\.(?=[a-z])|--?(?=\w))?\w+(?:(?:[-./:@+=]+|,(?=\d{3}))\w+)*"
    r"[%/+#]*|[,=]"
)
_VERSION = re.compile(r"v?\d{1,9}(?:\.\d{1,9})*(?:\.x)?\+?")
_FUNCTION_WORDS = (
    lex.AUXILIARIES
    | lex.NEGATIONS
    | lex.PRONOUNS
    | lex.DETERMINERS
    | lex.PREPOSITIONS
    | lex.ADVERBS
    | lex.CONJUNCTIONS
    | {",", "=", "me", "nowadays"}
)
_BEFORE_A_VERB = lex.AUXILIARIES | {"not", "never", "now", "always", "only", "still", "also", "="}
_LIMITS = ("max", "maximum", "min", "minimum")
_ONWARDS = frozenset(["newer", "later", "higher", "up", "above", "more"])
_PARTICIPLES = frozenset(["set", "run", "put", "cut", "split", "read", "rebuilt", "rewritten"])
_OPENERS = lex.DETERMINERS | lex.PRONOUNS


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
    start, verb = _subject(written, lowered) if has_verb else (0, -1)
    main = _main_verb(written, verb) if verb >= 0 else -1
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
        elif (low in _FUNCTION_WORDS or (low in lex.BOUNDS and low not in _LIMITS)) and not (
            at and written[at].isupper() and len(low) > 1
        ):
            phrase += 1
            if low in lex.PREPOSITIONS and (after not in lex.CONDITIONS):
                after = "with" if low == "using" else low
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
            meant = [part for part in parts if part.lower() not in _FUNCTION_WORDS]
            return tuple(each for part in meant for each in _parts(part, is_first))
    has_capital = text[1:] != low[1:] or (text != low and not is_first)
    is_name = bool(kind) or has_capital or written != text or not text.replace("-", "").isalpha()
    return ((lex.stem(low.rstrip("/") or low), text, is_name, kind),)


def _amounts(written: list[str], lowered: list[str]) -> dict[int, quantities.Quantity]:
    """Return the amounts and versions in a clause, by the position of their first word."""
    if lex.AMOUNT_WORDS.isdisjoint(lowered) and not any(
        w.lstrip("$€£v")[:1].isdigit() for w in lowered
    ):
        return {}
    found = {each.start: each for each in quantities.found_in(written)}
    found = {at: each for at, each in found.items() if lowered[at : each.end] != ["once"]}
    for at, (before, word) in enumerate(pairwise(written), 1):
        is_bare = at not in found or found[at].sort == "#"
        if is_bare and _VERSION.fullmatch(word):
            is_product = before not in _FUNCTION_WORDS and (
                before.lower() == "version"
                or (before != before.lower() and at > 1 and "_" not in before)
            )
            if is_product or rivals.kind_of(before) or at not in found:
                parts = tuple(re.findall(r"\d+", word))
                found[at] = quantities.Quantity(at, at + 1, "#version", parts)
    return found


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


def _subject(written: list[str], lowered: list[str]) -> tuple[int, int]:
    """Return where a clause's subject starts and where its verb does, or -1 if it has none.

    The two are equal in a command, and in a note that leaves out "we".
    """
    start = 0
    if lowered and lowered[0] in lex.PREPOSITIONS | {"since"}:  # "On Windows, the player…"
        ends = [at + 1 for at, word in enumerate(lowered) if word == ","]
        ends += [at for at, word in enumerate(lowered) if at > 1 and word in _OPENERS]
        start = ends[0] if ends else min(2, len(lowered))
    if start >= len(lowered):
        return 0, -1
    if _is_command(written[start:], lowered[start:]):
        return start, start
    guess = -1
    for at in range(start + 1, len(lowered)):
        word, before = lowered[at], lowered[at - 1]
        if word in lex.CONDITIONS or word in ("that", "which", "who"):
            if guess >= 0:
                break
        elif (
            (word in _BEFORE_A_VERB and at + 1 < len(lowered))
            or _is_passive_get(lowered, at)
            or (before in lex.PRONOUNS and word not in _FUNCTION_WORDS)
        ):
            # In "the job fails and is retried", the guess is right; in "test runs are slow", wrong.
            is_sure = guess >= 0 and not _FUNCTION_WORDS.isdisjoint(lowered[guess:at])
            return start, guess if is_sure and lowered[guess + 1] not in ("of", "for") else at
        elif _may_be_verb(written, lowered, at) and (
            guess < 0 or (guess == at - 1 and lex.stem(word) in lex.VERBS and word[-1] != "s")
        ):
            guess = at
    return start, guess


def _is_passive_get(lowered: list[str], at: int) -> bool:
    """Return whether a word is "get" before a participle, where it means "is"."""
    return lowered[at] in ("get", "gets") and _is_participle("".join(lowered[at + 1 : at + 2]))


def _is_participle(word: str) -> bool:
    return word.endswith(("ed", "ing")) or word in BASE_FORMS or word in _PARTICIPLES


def _is_command(written: list[str], lowered: list[str]) -> bool:
    """Return whether a clause starts with its verb."""
    first, second = lowered[0], "".join(lowered[1:2])
    if first in ("always", "never", "do", "please", "only", "now"):
        return first != "only" or lex.stem(second) in lex.VERBS
    if first in _FUNCTION_WORDS or not first.isalpha() or first.endswith("ing"):
        return False
    if first in lex.CHANGE_WORDS or first in ("use", "prefer"):
        return True
    if first.endswith("s") or second in lex.AUXILIARIES:
        return False
    if second in lex.DETERMINERS:
        return True
    has_object = written[1:] and (written[1] != second or second[0] == "`")
    is_alone = not any(
        word in lex.AUXILIARIES
        or (lex.stem(word) in lex.VERBS and _may_be_verb(written, lowered, at))
        for at, word in enumerate(lowered[2:], 2)
    )
    return lex.stem(first) in lex.VERBS and (bool(has_object) or is_alone)


def _may_be_verb(written: list[str], lowered: list[str], at: int) -> bool:
    """Return whether a word can be the verb of the words before it, by its form and neighbours."""
    word, before = lowered[at], lowered[at - 1]
    if word in _FUNCTION_WORDS or before in _FUNCTION_WORDS or word != written[at]:
        return False
    if not word.isalpha() or word.endswith("ing"):
        return False
    following = "".join(written[at + 1 : at + 2])
    is_plain = following.isalpha() and following.islower() and not following.endswith("ly")
    ends_phrase = following in _FUNCTION_WORDS or not is_plain
    if word.endswith("ed") or word in BASE_FORMS:
        return ends_phrase or word in lex.CHANGE_WORDS
    agrees = _is_plural(word) != _is_plural(before) or (
        _is_plural(word) and before != written[at - 1]
    )
    return agrees and (lex.stem(word) in lex.VERBS or (ends_phrase and following not in ("of", "")))


def _is_plural(word: str) -> bool:
    return word.endswith("s") and not word.endswith(("ss", "us", "is"))


def _main_verb(written: list[str], first: int) -> int:
    """Return the position of the verb that follows any auxiliaries, or -1 for "is" and "has"."""
    last = ""
    for at in range(first, len(written)):
        word = written[at] if at else written[at].lower()
        if word in lex.AUXILIARIES or word == "=":
            last = word
        elif _is_passive_get(written, at):
            last = "is"
        elif word not in lex.ADVERBS and word not in lex.NEGATIONS:
            if word in _FUNCTION_WORDS or not (word.isalpha() and word.islower()):
                return -1
            needs_participle = last in lex.BE or last in ("has", "have", "had", "=")
            return at if _is_participle(word) or not needs_participle else -1
    return -1


def opposite(word: Word) -> str | None:
    """Return the stem of the word that a word denies, as "disabled" denies "enabled"."""
    text = word.text.lower()
    prefixed = re.fullmatch(r"un(?!der|i)(\w{3,}(?:ed|ble))", text)
    denied = claims.OPPOSITES.get(text) or (prefixed and prefixed[1])
    return lex.stem(denied) if denied else None
