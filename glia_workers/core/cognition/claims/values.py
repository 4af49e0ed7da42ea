"""Claims that give an attribute its one value: an amount, or a name."""

import re
from collections.abc import Iterator

from glia_workers.core.cognition.claims import lexicon as lex
from glia_workers.core.cognition.claims import quantities
from glia_workers.core.cognition.claims.claim import Claim
from glia_workers.core.cognition.claims.clauses import Clause, Words, base, key, stems
from glia_workers.core.cognition.claims.quantities import Quantity

_BOUNDS = {
    "<=": ("at most", "up to", "under", "below", "within", "less than", "fewer than"),
    ">=": ("at least", "over", "above", "more than", "longer than", "greater than"),
}
_ESTIMATES = {"about", "around", "between", "or", "and", "~", "only", "extra", "more", "first"}
# "The size limit is 5 MB" says no more than "the limit is 5 MB".
_NAMES_OF_SORTS = {
    "#bytes": {"size"},
    "#frequency": {"speed", "rate", "frequency"},
    "#time": {"duration", "period", "time", "delay"},
    "#period": {"frequency", "schedule"},
    "#": {"count", "number"},
}
_VERSION = re.compile(r"v?([0-9]{1,9}(?:\.[0-9]{1,9})*)(?:\.x)?")
_HAVING_A_VERSION = {
    "run",
    "use",
    "pinned",
    "require",
    "need",
    "ship",
    "target",
    "on",
    "built",
    "has",
    "have",
}
_HAVING_A_VERSION |= {"build", "compile", "compiled"}
_NUMBERED = {"port", "floor", "room", "level", "code", "status", "uid", "gid", "gate", "version"}
_NUMBERED |= {
    "pin",
    "gpio",
    "channel",
    "slot",
    "bus",
    "seat",
    "platform",
    "priority",
    "tier",
    "vlan",
    "address",
    "offset",
    "index",
}
_SCHEDULING = {"is", "are", "hold", "held", "run", "happen", "due", "scheduled", "start", "go"}
_MANY_VALUED = stems(lex.MANY_VALUED)


def amounts(clause: Clause) -> Iterator[Claim]:
    rest = clause.rest
    found = list(quantities.found_in(rest))
    if version := _version(clause):
        yield version
        return
    # Of several, the others must be settings, as in "30 seconds for 2 replicas".
    if not found or any(rest[q.start - 1] not in ("for", "on", "in") for q in found[1:]):
        return
    amount, before, after = found[0], rest[: found[0].start], rest[found[0].end :]
    if _ESTIMATES.intersection([*before[-1:], *after[:1]]) or not _is_a_value(clause, amount):
        return
    sign, phrase = next(
        (
            (sign, phrase.split())
            for sign, phrases in _BOUNDS.items()
            for phrase in phrases
            if before[-len(phrase.split()) :] == phrase.split()
        ),
        ("=", []),
    )
    before = before[: len(before) - len(phrase)]
    before = before[:-1] if before[-1:] == ["after"] else before
    words = [*clause.subject, clause.verb, *before, *after]
    if clause.verb in ("finishes", "completes") and amount.sort == "#time":
        words.remove(clause.verb)
    if "after" in rest[amount.start - 1 : amount.start]:  # deleted after a week, kept for a week
        words = ["kept" if lex.SYNONYMS.get(word) == "delete" else word for word in words]
    if sign != "=" and not amount.sort.startswith("#"):
        return
    if clause.verb in lex.BE and not before and len(after) == 1 and amount.sort == "#":
        yield Claim(key(clause.subject, clause.setting), f"#{key(after)}", sign, amount.value)
    stated = [(words, sign)] if "can" not in words or phrase else []
    if phrase in (["at", "most"], ["up", "to"], ["at", "least"]):  # that states the limit itself
        stated.append(([*words, "max" if sign == "<=" else "min"], "="))
    if amount.sort == "#" and clause.verb in lex.BE and len(rest) == 1 and _is_a_person(clause):
        yield from amounts(clause._replace(rest=[*rest, "years", "old"]))
    if amount.sort == "#period":  # "every minute", and "the interval is a minute"
        yield Claim(key([*words, "interval"], clause.setting), "#time", sign, amount.value)
    unnamed = {"rate"} if "rate" in amount.sort else _NAMES_OF_SORTS.get(amount.sort, set())
    for said, relation in stated:
        for named in (said, [word for word in said if word not in unnamed]):
            yield Claim(key(named, clause.setting), amount.sort, relation, amount.value)


def names(clause: Clause) -> Iterator[Claim]:
    if not clause.is_whole or {"and", "or", "also", "can"}.intersection(clause.rest):
        return
    for words, value in _readings(clause):
        if sorted_as := named(value):
            yield Claim(key(words, clause.setting), sorted_as[0], "=", sorted_as[1])
            return


def named(value: Words) -> tuple[str, tuple[str, ...]] | None:
    """A value's sort and parts. Only values of one sort are compared."""
    words = [word for word in value if word.lower() not in lex.DETERMINERS | lex.ADVERBS]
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
    return ("name" if all(map(_is_a_name, words[:1])) or len(words) == 1 else "phrase"), parts


def _readings(clause: Clause) -> Iterator[tuple[Words, Words]]:
    """The words of an attribute and those of its value, the likeliest reading first."""
    subject, verb = clause.subject, clause.verb
    said = [word for word in (verb, *clause.rest) if word not in lex.ADVERBS]
    while len(said) > 1 and said[0] in lex.AUXILIARIES and said[1] in (*lex.BE, "been"):
        del said[0]
    is_copula = said[:1] != [] and said[0] in (*lex.BE, "been")
    if len(said) <= is_copula:
        return
    head, *tail = said[is_copula:]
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
    everything = [head, *tail]
    rivals = [word for word in everything if lex.CLASSES.get(word.lower()) in lex.RIVALS]
    if len(rivals) == 1 and not stems([head]) & _MANY_VALUED and not any(quantities.found_in(tail)):
        yield [*subject, *(word for word in everything if word not in rivals)], rivals
    if tail[-2:-1] in (["on"], ["every"]) and _SCHEDULING.intersection(
        [base(head), head if not is_copula or len(tail) > 1 else verb]
    ):
        yield from _weekday([*subject, *everything[:-1]], tail[-1:])
    if (
        is_copula
        and head.endswith("ed")
        and tail[:1] == ["in"]
        and not stems([head]) & _MANY_VALUED
    ):
        value, after = _phrase(tail[1:])
        if (found := named(value)) and found[0].startswith("unit"):
            yield [*subject, "unit", *after], value
    if is_copula:
        yield from _equated(subject, everything)


def _equated(subject: Words, said: Words) -> Iterator[tuple[Words, Words]]:
    """What follows "is"."""
    if not subject:
        return
    if said[0] in ("in", "at", "on", "under"):
        value, after = _phrase(said[1:])
        yield from _weekday([*subject, *after], value)
        if value and all(map(_is_a_name, value)):
            yield [*subject, lex.PLACE, *after], value
        elif len(value) == 2 and value[0].islower() and _is_a_name(value[1]):  # room 4B
            yield [*subject, value[0], *after], value[1:]
        elif len(value) == 3 and value[0] == "the" and value[2] != "team":  # the blue cluster
            yield [*subject, value[2], *after], value[1:2]
        elif len(value) == 1 and quantities.unit(value[0]):
            yield [*subject, "unit", *after], value
        return
    value, after = _phrase(said)
    is_a_model = len(value) == 2 and _is_a_name(value[1]) and re.search(r"\d", value[1])
    value = value[1:] if is_a_model and value[0] in ("a", "an") else value  # an STM32
    if not value or value[0] in ("a", "an"):
        return
    if (
        value[0] == "the"
        and len(subject) <= 2
        and all(map(_is_a_name, subject))
        and subject[0] not in ("The", "Our")
    ):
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
    elif all(map(_is_a_name, value)) and (is_attribute or (is_thing and not is_adjective)):
        if not is_attribute and value[-1].isupper():  # "the cache is Redis", and "is LRU"
            yield [*subject, "@acronym", *after], value
        elif not (is_adjective and "-" in last):
            yield [*subject, *after], value
    elif is_attribute and not is_adjective and not value[0].endswith(("ed", "ing", "ly")):
        is_short = len(value) == 1 or (value[0] == "the" and last == "team")
        if is_short and after[:1] in ([], ["in"], ["for"], ["on"]) and last not in lex.AFFIRMING:
            yield [*subject, *after], value


def _weekday(words: Words, value: Words) -> Iterator[tuple[Words, Words]]:
    if (found := named(value)) and found[0] == "weekday":
        yield words, value


def _phrase(words: Words) -> tuple[Words, Words]:
    """A noun phrase, and what follows it."""
    ends = lex.PREPOSITIONS | {"default"}
    end = next((at for at, word in enumerate(words) if at and word in ends), len(words))
    return words[:end], words[end:]


def _is_a_person(clause: Clause) -> bool:
    name, *others = clause.subject or [""]
    return not others and name.istitle() and name.lower() not in lex.ATTRIBUTES | _NUMBERED


def _is_a_name(word: str) -> bool:
    return quantities.number(word) is None and (
        not word.islower() or bool(re.search(r"[\d/._@]", word))
    )


def _version(clause: Clause) -> Claim | None:
    """`Postgres 15`, `version 2`, `4.2.1`."""
    rest, words = clause.rest, clause.words
    if stems(clause.subject) & stems(["tests", "CI", "matrix", "suite"]) and "on" in rest:
        return None  # they may well run on several
    is_said = bool({"version", "release"}.intersection(word.lower() for word in words))
    for at, word in enumerate(rest):
        found = _VERSION.fullmatch(word)
        after = rest[at + 1 :]
        is_least = after[:1] == ["or"] and after[1:2] in (
            ["newer"],
            ["later"],
            ["higher"],
            ["above"],
        )
        after = after[2 * is_least :]
        if not found or (after and after[0] not in lex.PREPOSITIONS | lex.ADVERBS):
            continue
        label = rest[at - 1] if at else ""
        is_labelled = bool(label) and label.lower() not in (
            *lex.PREPOSITIONS,
            *lex.ADVERBS,
            "version",
        )
        before = {base(word).replace("running", "run") for word in (clause.verb, *rest[:at])}
        has_one = before & _HAVING_A_VERSION or (clause.verb in lex.BE and at == 1)
        if (
            label.lower() in (_NUMBERED - {"version"}) | lex.MONTHS.keys()
            or stems(before) & _MANY_VALUED
        ):
            return None
        if (is_labelled and has_one and (_is_a_name(label) or "." in word or is_said)) or (
            not is_labelled and (is_said or word.count(".") == 2 or word[0] == "v")
        ):
            named = [*clause.subject, clause.verb, *rest[:at], *after, "version"]
            kept = [word for word in named if base(word) not in _HAVING_A_VERSION]
            parts = tuple(found[1].split("."))
            return Claim(key(kept, clause.setting), "version", ">=" if is_least else "=", parts)
    return None


def _is_a_value(clause: Clause, amount: Quantity) -> bool:
    """And not a label, as in "ticket 12", or one of many, as in "returns 404"."""
    rest = clause.rest
    label, after = "".join(rest[: amount.start][-1:]), rest[amount.end :]
    said = stems([clause.verb, *rest[: amount.start]])
    if amount.sort == "date" or amount.sort.startswith("#clock"):
        return not said & _MANY_VALUED
    if amount.sort != "#":
        return True
    if label.lower() in _NUMBERED:
        return not said & _MANY_VALUED or "exposed" in rest
    is_counting = bool(after) and after[0] not in lex.PREPOSITIONS | lex.ADVERBS
    if is_counting:
        return not _is_a_name(label or "x") and not (rest[amount.start] == "one" and "of" in after)
    if rest[amount.start] == "one" and after[:1] == ["of"]:
        return False
    if base(clause.verb) == "return":
        return bool(after or clause.setting)
    return label in (
        "",
        "be",
        "to",
        "at",
        "on",
        "of",
        "most",
        "least",
        "than",
        "under",
        "over",
        *lex.ADVERBS,
    )
