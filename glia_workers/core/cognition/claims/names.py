"""Claims that give an attribute its one value by name: a place, an owner, a format."""

import re
from collections.abc import Iterator

from glia_workers.core.cognition.claims import lexicon as lex
from glia_workers.core.cognition.claims import quantities
from glia_workers.core.cognition.claims.claim import Claim
from glia_workers.core.cognition.claims.clauses import MANY_VALUED, Clause, Words, base, key, stems

# After these words, "on Monday" or "every Monday" says when something happens.
_SCHEDULING = {"is", "are", "hold", "held", "run", "happen", "due", "scheduled", "start", "go"}
_NO_PART_OF_A_VALUE = lex.DETERMINERS | lex.ADVERBS


def names(clause: Clause) -> Iterator[Claim]:
    """Yield at most one claim, from the likeliest reading of a clause that names a value."""
    if not clause.is_whole or {"and", "or", "also", "can"}.intersection(clause.rest):
        return
    for words, value in _readings(clause):
        if sorted_as := named(value):
            yield Claim(key(words, clause.setting), sorted_as[0], "=", sorted_as[1])
            return


def named(value: Words) -> tuple[str, tuple[str, ...]] | None:
    """Return a value's sort and its parts, or None if it is too vague or long to compare.

    Only values of one sort are compared.
    """
    words = [word for word in value if word.lower() not in _NO_PART_OF_A_VALUE]
    lowered = [word.lower() for word in words]
    if not 0 < len(words) <= 4 or lex.VAGUE.intersection(lowered):
        return None
    last = lowered[-1]
    if re.fullmatch(r"(africa|america|asia|australia|europe|pacific|us)/\w+", last):
        return "zone", (last,)
    if len(words) == 1 and ("/" in last or re.fullmatch(r".*\w\.[a-z]{1,5}", last)):
        return "path", tuple(filter(None, last.removeprefix("./").split("/")))
    if len(last) > 2 and not last[0].isdigit() and (unit := quantities.unit(last)):
        is_money = unit[0] in ("usd", "eur", "gbp")
        return f"unit of {'money' if is_money else unit[0]}", (f"{unit[1][0]} {unit[0]}",)
    if last == "time" and len(words) > 1:
        return "zone", tuple(lowered[:-1])
    group = lex.CLASSES.get(last) or lex.CLASSES.get(last.removesuffix("s"))
    if group and len(words) == 1:
        return group, tuple(stems(["utc" if last == "gmt" else last])) or (last,)
    parts = tuple(part for word in lowered for part in sorted(stems([word]) or [word]))
    return ("name" if is_a_name(words[0]) or len(words) == 1 else "phrase"), parts


def _readings(clause: Clause) -> Iterator[tuple[Words, Words]]:
    """Yield the ways to split a clause into an attribute and its value, the likeliest first."""
    subject, verb = clause.subject, clause.verb
    said = [word for word in (verb, *clause.rest) if word not in lex.ADVERBS]
    while len(said) > 1 and said[0] in lex.AUXILIARIES and said[1] in (*lex.BE, "been"):
        del said[0]
    is_copula = bool(said) and said[0] in (*lex.BE, "been")
    predicate = said[1:] if is_copula else said
    if not predicate:
        return
    head, *tail = predicate
    if (head, "-") in lex.ONE_VALUED and is_copula:
        value, after = _phrase(tail)
        yield [*subject, "name", *after], value
    for at, word in enumerate(tail):
        if (attribute := lex.ONE_VALUED.get((head, word))) is not None:
            value, after = _phrase(tail[at + 1 :])
            if rival := [word for word in value if lex.CLASSES.get(word.lower()) in lex.RIVALS]:
                value = rival
            if head == "moved":
                yield from _weekday([*subject, *after], value)
            yield [*subject, attribute, *tail[:at], *after], value
            return
    if head in ("owns", "own", "leads") and not is_copula:
        yield [*tail, head], subject
    if base(head) in ("use", "get") and not is_copula:
        value, after = _phrase(tail)
        if after[:1] == ["as"] or (after[:1] == ["for"] and len(value) == 1):
            yield [*subject, *after], value
    rivals = [word for word in predicate if lex.CLASSES.get(word.lower()) in lex.RIVALS]
    if len(rivals) == 1 and not stems([head]) & MANY_VALUED and not any(quantities.found_in(tail)):
        yield [*subject, *(word for word in predicate if word not in rivals)], rivals
    is_scheduled = _SCHEDULING & {base(head), head if not is_copula or len(tail) > 1 else verb}
    if is_scheduled and tail[-2:-1] in (["on"], ["every"]):
        yield from _weekday([*subject, *predicate[:-1]], tail[-1:])
    if is_copula and head.endswith("ed") and tail[:1] == ["in"] and not stems([head]) & MANY_VALUED:
        value, after = _phrase(tail[1:])
        if (found := named(value)) and found[0].startswith("unit"):
            yield [*subject, "unit", *after], value
    if is_copula:
        yield from _equated(subject, predicate)


def _equated(subject: Words, said: Words) -> Iterator[tuple[Words, Words]]:
    """Yield the readings of "SUBJECT is SAID", each as an attribute and its value."""
    if not subject:
        return
    if said[0] in ("in", "at", "on", "under"):
        value, after = _phrase(said[1:])
        yield from _weekday([*subject, *after], value)
        if value and all(map(is_a_name, value)):
            yield [*subject, lex.PLACE, *after], value
        elif len(value) == 2 and value[0].islower() and is_a_name(value[1]):  # room 4B
            yield [*subject, value[0], *after], value[1:]
        elif len(value) == 3 and value[0] == "the" and value[2] != "team":  # the blue cluster
            yield [*subject, value[2], *after], value[1:2]
        elif len(value) == 1 and quantities.unit(value[0]):
            yield [*subject, "unit", *after], value
        return
    value, after = _phrase(said)
    is_a_model = len(value) == 2 and is_a_name(value[1]) and re.search(r"\d", value[1])
    value = value[1:] if is_a_model and value[0] in ("a", "an") else value  # an STM32
    if not value or value[0] in ("a", "an"):
        return
    is_proper_noun = all(map(is_a_name, subject)) and subject[0] not in ("The", "Our")
    if value[0] == "the" and len(subject) <= 2 and is_proper_noun:
        yield said, subject  # Ann is the lead
        return
    last = value[-1].lower()
    is_attribute = bool(lex.ATTRIBUTES.intersection(re.split(r"[\s_]", " ".join(subject).lower())))
    is_thing = subject[0].lower() in lex.DETERMINERS
    is_adjective = (value[-1].islower() or "-" in last or last.endswith("ful")) and (
        last in lex.ADJECTIVES or last in lex.OPPOSITES or last.endswith(lex.ADJECTIVE_ENDINGS)
    )
    if lex.CLASSES.get(last) in ("colour", "weekday") and len(value) == 1:
        yield [*subject, *after], value
    elif all(map(is_a_name, value)) and (is_attribute or (is_thing and not is_adjective)):
        if not is_attribute and value[-1].isupper():  # "the cache is Redis", and "is LRU"
            yield [*subject, "@acronym", *after], value
        elif not (is_adjective and "-" in last):
            yield [*subject, *after], value
    elif is_attribute and not is_adjective and not value[0].endswith(("ed", "ing", "ly")):
        is_short = len(value) == 1 or (value[0] == "the" and last == "team")
        if is_short and after[:1] in ([], ["in"], ["for"], ["on"]) and last not in lex.AFFIRMING:
            yield [*subject, *after], value


def _weekday(words: Words, value: Words) -> Iterator[tuple[Words, Words]]:
    """Yield the reading only if its value is a day of the week."""
    if (found := named(value)) and found[0] == "weekday":
        yield words, value


def _phrase(words: Words) -> tuple[Words, Words]:
    """Split words into the noun phrase that they start with, and what follows it."""
    ends = lex.PREPOSITIONS | {"default"}
    end = next((at for at, word in enumerate(words) if at and word in ends), len(words))
    return words[:end], words[end:]


def is_a_name(word: str) -> bool:
    """Return whether a word looks like a name: no number, and not a plain lower-case word."""
    is_plain = word.islower() and not re.search(r"[\d/._@]", word)
    return quantities.number(word) is None and not is_plain
