"""Reading a short fact's sentences as statements that can be compared with another fact's."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from glia_workers.core.cognition.updates import grammar, idioms, retirements, words
from glia_workers.core.cognition.updates import lexicon as lex
from glia_workers.core.cognition.updates.retirements import Reach, Retirement
from glia_workers.core.cognition.updates.screening import VAGUE
from glia_workers.core.cognition.updates.words import REST, SUBJECT, VERB, Word

# A longer text is a document, of which one changed sentence says little.
_MOST_SENTENCES, _MOST_WORDS = 4, 45
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s+|\n+")
_CLAUSE_END = re.compile(
    r"; |: | [—–-]+ |—|,? but |, and | and (?=(?:we|it|they|now not|the \w+ (?:is|are)) )"
)
_REASON = re.compile(
    r",? (?:because|so that|due to|thanks to|in order to)\b[^;]*|, (?:so|which|since) [^;]*"
)
_ASIDE = re.compile(r" ?\((?!\))([^()]*)\)")
_CONSTANT = re.compile(r"`?[A-Za-z]\w*_\w+`?")
_LABEL = re.compile(r"(?i)^(?:[-*•] |(?:note|update|decision|reminder|important|correction): )")
# Ways to say that something has changed, which all become "now".
_LATELY = re.compile(
    r"(?i)\b(?:these days|from now on|going forward|as of \S+(?: \d+)?|(?:last|this) (?:week|month|"
    r"year|sprint|quarter)|^since (?-i:[A-Z\d]\S*|v\d\S*|yesterday)(?: \d[\d.]*)?|"
    r"since (?-i:[A-Z\d])\S*$),?"
)
_PHRASE = re.compile(
    "(?i)"
    + "|".join(
        ("" if "'" in p[:2] else r"\b") + rf"{p}\b"
        for p in sorted(lex.PHRASES, key=len, reverse=True)
    )
)
_SIGNS_OF_PHRASES = frozenset(max(phrase.split(), key=len) for phrase in lex.PHRASES)
_HYPHENATED_TIME = re.compile(r"\b(?:an? )?(\w+)-(?=(?:second|minute|hour|day|week|month|year)\b)")
_INTENTION = re.compile(
    r"\b(?:plan(?:s|ned|ning)? (?:to|is to|on)|going to|may be|decided against|not only)\b"
)
_PAST = frozenset(["was", "were", "had", "did", "formerly", "previously", "originally", "until"])
_VERBAL = lex.AUXILIARIES | {"=", "never", "always"}  # a clause with one of these has a verb
_HABIT = frozenset(["is", "are", "be", "get", "gets"])  # before "moved", these tell of no change


class Clause:
    """One thing that a sentence asserts or denies."""

    def __init__(
        self, found: list[Word], form: Sequence[str] = (), *, denied: bool = False
    ) -> None:
        """`form` is its main clause as written, in lower case."""
        self.words = found
        self.stems = frozenset(word.stem for word in found)
        self.subject = [word for word in found if word.part == SUBJECT]
        self.verb = next((w.stem for w in found if w.part == VERB), "")  # "" for "is" and "has"
        self.is_denied = denied
        has_be, has_have = not lex.BE.isdisjoint(form), "has" in form or "have" in form
        self.is_sentence = bool(self.verb) or not _VERBAL.isdisjoint(form)
        self.is_passive = bool(self.verb) and has_be
        verb = next((word.text for word in found if word.part == VERB), "")
        self.is_past = not has_be and grammar.is_past(verb)
        self.is_indefinite = not self.verb and ("a" in form or "an" in form)  # it says "is a"
        # After "can" or "has", what follows may be one of several.
        self.is_open = "can" in form or "may" in form or (has_have and not self.verb)


class Retired(NamedTuple):
    """The words of a `Retirement`."""

    old: list[Word]
    new: list[Word]
    reach: Reach


class Statement(NamedTuple):
    """What one sentence says of the present, and what it says has been given up."""

    clauses: list[Clause]
    words: list[Word]  # of all its clauses
    retired: list[Retired]
    tells_change: bool  # it has a word such as "now" or "moved"
    adds: bool  # it has a word such as "also"
    is_exclusive: bool  # it has "only"
    constant: str  # a name in brackets, which the sentence gives the value of
    is_whole: bool  # nothing of its text was left out, such as a reason or a question


@lru_cache(maxsize=1 << 9)
def statements(text: str) -> tuple[Statement, ...]:
    """Return the statements of a short text. Questions, hedges and blocks of code make none."""
    if "```" in text:
        return ()
    sentences = [each for each in _SENTENCE_END.split(text.replace("’", "'")) if each.strip()]
    if len(sentences) > _MOST_SENTENCES:
        return ()
    found = tuple(filter(None, map(_statement, sentences)))
    return (
        found if len(found) == len(sentences) else tuple(s._replace(is_whole=False) for s in found)
    )


def _statement(sentence: str) -> Statement | None:
    """Read one sentence, or return None if it asserts nothing."""
    if sentence.rstrip().endswith(("?", ":")) or sentence.count(" ") > _MOST_WORDS:
        return None
    sentence, reasons = _REASON.subn("", _plainly(sentence))
    lowered = words.split(sentence.lower())
    if not lex.HEDGES.isdisjoint(lowered) or _INTENTION.search(sentence.lower()):
        return None
    if VAGUE.match(sentence):
        return None
    present, given_up = retirements.split(sentence)
    if given_up and _is_undecided(sentence, given_up[0]):
        return None
    tells_change = any(each.reach != Reach.CONTRAST for each in given_up) or any(
        word in lex.CHANGE_WORDS and (word.startswith("now") or before not in _HABIT)
        for before, word in zip(["", *lowered], lowered, strict=False)
    )
    asides = _ASIDE.findall(present)
    parts = _CLAUSE_END.split(_ASIDE.sub(_kept_aside, present) if asides else present)
    clauses = [clause for part in parts if (clause := _clause(part, tells_change))]
    return Statement(
        clauses,
        [word for clause in clauses for word in clause.words],
        [Retired(_phrase(old), _phrase(new), reach) for old, new, reach in given_up],
        tells_change,
        not lex.ADDING.isdisjoint(lowered),
        "only" in lowered,
        next((aside.strip("`").lower() for aside in asides if _CONSTANT.fullmatch(aside)), ""),
        not reasons and not asides and len(clauses) == len(parts),
    )


def _plainly(sentence: str) -> str:
    """Turn the many ways to say a thing into the one that the rules know."""
    sentence = _LABEL.sub("", " ".join(sentence.split()).rstrip(".!"))
    if "'" in sentence or not _SIGNS_OF_PHRASES.isdisjoint(words.split(sentence.lower())):
        sentence = _PHRASE.sub(lambda match: lex.PHRASES.get(match[0].lower(), ""), sentence)
    sentence = _LATELY.sub("now", idioms.plainly(sentence)).replace(" ;", ";")
    return _HYPHENATED_TIME.sub(r"\1 ", sentence) if "-" in sentence else sentence


def _is_undecided(sentence: str, given_up: Retirement) -> bool:
    """Return whether a sentence foresees, denies or limits a change: "we have not switched"."""
    sentence = sentence.lower()
    before = sentence.partition(given_up.old.lower())[0]
    is_refusal = re.search(r"\b(?:not|never) \w+(?<!ed) $", before)  # "do not use"
    if is_refusal or given_up.reach == Reach.CONTRAST:
        return bool(re.search(r"\b(?:if|when|unless|can|may|without|directly)\b", sentence))
    before = re.sub(r"\b(?:was|were) once $", "", before)  # which means "used to be"
    return bool(re.search(r"\b(?:not|never|will|if|when|once|before|should)\b[^;:,]*$", before))


def _kept_aside(aside: re.Match[str]) -> str:
    """Keep what is in brackets if it limits the sentence, as "(in staging)" does."""
    said = aside[1].lower().split()
    limits = said and (said[0] in lex.LIMITING or lex.stem(said[0]) in lex.SETTINGS)
    return f" {aside[1]}" if limits else ""


def _phrase(text: str) -> list[Word]:
    return words.read(words.split(text), has_verb=False)


def _clause(text: str, tells_change: bool) -> Clause | None:
    """Read one clause. Return None if it is empty or about the past, or its denial is unclear."""
    written = words.split(text.removeprefix("now ").removeprefix("Now "))
    lowered = [word.lower() for word in written]
    is_result = tells_change and any(word.endswith(("ed", "en", "lt")) for word in lowered)
    if not _PAST.isdisjoint(lowered) and not is_result:
        return None
    if lowered[-1:] in (["on"], ["off"]) and lex.BE.intersection(lowered[-3:]):
        written[-1] = "enabled" if lowered[-1] == "on" else "disabled"
    found = words.read(written)
    if tells_change:
        found = [word for word in found if not _dates_a_change(word)]
    main = _main_clause(lowered)
    denials = [
        at for at, word in enumerate(written) if (word if at else word.lower()) in lex.NEGATIONS
    ]
    if not found or len(denials) > 1 or not set(denials) <= set(main):
        return None
    is_denied, form = bool(denials), lowered[main.start : main.stop]
    said = [word for word in found if word.part in (VERB, REST) and not word.after]
    # Only the predicate can deny: in "the private API is slow", "private" says which API.
    predicate = said[:1] if len(said) == 1 or (said and said[0].part == VERB) else []
    for word in [*predicate, *(word for word in said[1:] if word.text.endswith("ly"))]:
        if denied := words.opposite(word):
            word.stem, is_denied = denied, not is_denied
    if "must" in form:
        found.append(Word(lex.stem("must"), "must", phrase=-1))
    return Clause(found, form, denied=is_denied)


def _main_clause(lowered: list[str]) -> range:
    """Return the positions of a clause's words, without a condition before or after them."""
    start = (
        lowered.index(",") if lowered[:1] and lowered[0] in lex.CONDITIONS and "," in lowered else 0
    )
    rest = range(start + 1, len(lowered))
    ends = (at for at in rest if lowered[at] in lex.CONDITIONS or lowered[at] in ("that", "who"))
    return range(start, next(ends, len(lowered)))


def _dates_a_change(word: Word) -> bool:
    is_time = word.text.lower() in lex.TIME_WORDS or word.kind == "#date"
    return is_time and word.after in ("in", "") and word.part != SUBJECT
