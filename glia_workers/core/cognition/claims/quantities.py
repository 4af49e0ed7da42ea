"""Amounts with units, times of day and dates, as exact fractions.

People mean 1,000 or 1,024 by "kilo", and 30 days or a twelfth of 365 by "month". So an amount has
two readings, and amounts differ only if they do under both.
"""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from glia_workers.core.cognition.claims import lexicon as lex

Words = list[str]  # as in `clauses`, whose patterns a recall would otherwise have to compile
Readings = tuple[Fraction, Fraction]

_DAY = 86_400  # seconds
# Each unit's name, with its sort and its size under both readings.
_UNITS: dict[str, tuple[str, Readings]] = {
    name: (sort, (Fraction(sizes[0]), Fraction(sizes[-1])))
    for sort, table in {
        "time": {
            "ns nanosecond": ["1e-9"],
            "µs microsecond": ["1e-6"],
            "ms millisecond": ["1e-3"],
            "s sec second": ["1"],
            "min minute": ["60"],
            "h hr hour": ["3600"],
            "d day": [f"{_DAY}"],
            "week": [f"{7 * _DAY}"],
            "fortnight": [f"{14 * _DAY}"],
            "month": [f"{30 * _DAY}", f"{365 * _DAY}/12"],
            "year yr": [f"{360 * _DAY}", f"{365 * _DAY}"],
        },
        "bytes": {
            "bit": ["1/8"],
            "byte": ["1"],
            **{
                f"{letter}b {letter}ib {letter}i {word}byte": [f"{1000**n}", f"{1024**n}"]
                for n, (letter, word) in enumerate(
                    zip("kmgt", ("kilo", "mega", "giga", "tera"), strict=True), 1
                )
            },
        },
        "length": {
            "mm": ["1e-3"],
            "cm": ["1e-2"],
            "metre meter": ["1"],
            "km kilometre kilometer": ["1e3"],
            "mile": ["1609.344"],
            "inch inches": ["0.0254"],
            "foot feet ft": ["0.3048"],
        },
        "mass": {"mg": ["1e-3"], "g gram": ["1"], "kg kilogram kilo": ["1e3"]},
        "volume": {"ml": ["1e-3"], "litre liter": ["1"]},
        "share": {"% percent": ["1e-2"]},
        "usd": {"$ dollar usd": ["1"], "cent": ["1e-2"]},
        "eur": {"€ euro eur": ["1"]},
        "gbp": {"£ gbp": ["1"]},
        "frequency": {"hz": ["1"], "khz": ["1e3"], "mhz": ["1e6"], "ghz": ["1e9"]},
        "bit rate": {"bps": ["1"], "kbps": ["1e3", "1024"], "mbps": ["1e6", "1048576"]},
        "voltage": {"mv": ["1e-3"], "v volt": ["1"]},
        "current": {"ma": ["1e-3"], "amp": ["1"]},
        "pixels": {"px pixel": ["1"]},
    }.items()
    for names, sizes in table.items()
    for name in names.split()
}
_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBERS = {word: n for n, word in enumerate(_SMALL.split())}
_NUMBERS |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_SCALES = {"k": 10**3, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_PERIODS = {"hourly": "hour", "daily": "day", "nightly": "day", "weekly": "week"}
_PERIODS |= {"monthly": "month", "yearly": "year", "annually": "year"}
_TIMES = {"once": 1, "twice": 2}
# The plain words with which a quantity can begin. All others are passed over at once.
_OPENERS = {*_NUMBERS, *_PERIODS, *_TIMES, *lex.MONTHS}
_OPENERS |= {"every", "half", "a", "an", "noon", "midnight"}
_AMOUNT = re.compile(
    r"([$€£]?)(-?[0-9]{1,18}(?:,[0-9]{3}){0,6}(?:\.[0-9]{1,12})?(?:e-?[0-9]{1,2})?)-?([a-zµ%]*)"
)
_CLOCK = re.compile(r"(\d\d?)(?::(\d\d))?(am|pm)?")


class Quantity(NamedTuple):
    """An amount, a time of day or a date, and where it stands in a list of words."""

    start: int
    end: int  # past its last word
    sort: str  # "#" alone for a bare number
    value: tuple[str, ...]


def found_in(words: Words) -> Iterator[Quantity]:
    """Yield the quantities in a list of words, from left to right."""
    lowered, done = [word.lower() for word in words], 0
    for at, word in enumerate(lowered):
        if at < done or (word.isalpha() and word not in _OPENERS):
            continue
        if found := _date(words, at) or _clock(lowered, at) or _amount(lowered, at):
            yield found
            done = found.end


def number(word: str) -> Fraction | None:
    """Return the value of a bare number in words, digits or hexadecimal, or else None."""
    if all(part in _NUMBERS for part in word.split("-")):
        return Fraction(sum(_NUMBERS[part] for part in word.split("-")))
    if re.fullmatch("0x[0-9a-f]{1,16}", word.lower()):
        return Fraction(int(word, 16))
    found = _AMOUNT.fullmatch(word)
    return Fraction(found[2].replace(",", "")) if found and found[2] == word else None


def unit(word: str) -> tuple[str, Readings] | None:
    """Return the sort and the size of a unit, singular or plural, or None for any other word."""
    return _UNITS.get(word) or (_UNITS.get(word.removesuffix("s")) if len(word) > 2 else None)


def _amount(words: Words, start: int) -> Quantity | None:
    """Read the amount or the period that begins at `start`, with its unit, if there is one."""
    word, at = words[start], start + 1
    after = [*words[at : at + 2], "", ""]
    if word in _PERIODS and after[0] in ("", *lex.PREPOSITIONS):
        return _numeric(start, at, "period", _UNITS[_PERIODS[word]][1])
    if word == "every":
        inner = _amount(words, at) if after[0] else None
        if inner and inner.sort == "#time":
            return Quantity(start, inner.end, "#period", inner.value)
        named = unit(after[0])
        return _numeric(start, at + 1, "period", named[1]) if named and named[0] == "time" else None
    unit_name, amount = "", number(word)
    if word == "half" and after[0] in ("a", "an") and unit(after[1]):
        amount, at = Fraction(1, 2), at + 1
    elif (word, after[0]) == ("a", "quarter") or (word, after[0]) == ("half", "of"):
        amount, unit_name, at = Fraction(25 if word == "a" else 50), "%", at + 1
    elif word in ("a", "an") and len(after[0]) > 2 and unit(after[0]):
        amount = Fraction(1) if after[0] != "second" or not after[1] else None
    elif word in _TIMES:
        amount, unit_name = Fraction(_TIMES[word]), "times"
    elif amount is None and (found := _AMOUNT.fullmatch(word)):
        amount, unit_name = Fraction(found[2].replace(",", "")), found[1] or found[3]
        if found[3] in _SCALES:
            amount, unit_name = amount * _SCALES[found[3]], found[1]
    if amount is None:
        return None
    if at < len(words) and words[at] in _SCALES:
        amount, at = amount * _SCALES[words[at]], at + 1
    if not unit_name and at < len(words) and (unit(words[at]) or words[at] == "times"):
        unit_name, at = words[at], at + 1
    if unit_name not in ("", "times") and not unit(unit_name):
        return None
    sort, sizes = unit(unit_name) or ("", (Fraction(1), Fraction(1)))
    readings = (amount * sizes[0], amount * sizes[1])
    more = _amount(words, at) if sort == "time" and "".join(words[at:])[:1].isdigit() else None
    if more and more.sort == "#time":  # 1 hour 30 minutes
        extra = tuple(map(Fraction, more.value))
        readings, at = (readings[0] + extra[0], readings[1] + extra[1]), more.end
    return _per_time(words, start, at, sort, readings, unit_name == "times")


def _per_time(
    words: Words, start: int, end: int, sort: str, readings: Readings, is_times: bool
) -> Quantity:
    """Finish an amount, making it a rate or a period if words like "per minute" follow.

    Only rates per minute or less are converted to seconds, because one limit an hour and another a
    day can both hold.
    """
    for at in range(end, min(end + 2, len(words) - 1)):
        named = unit(words[at + 1]) if words[at] in ("per", "a", "an") else None
        if named and named[0] == "time":
            if is_times and readings[0]:
                spans = (named[1][0] / readings[0], named[1][1] / readings[1])
                return _numeric(start, at + 2, "period", spans)
            if named[1][0] <= 60:
                rates = (readings[0] / named[1][0], readings[1] / named[1][1])
                return _numeric(start, at + 2, f"{sort or ''.join(words[end:at])} rate", rates)
            return _numeric(
                start, at + 2, f"{sort or ''.join(words[end:at])}/{named[1][0]}", readings
            )
    return _numeric(start, end, "times" if is_times else sort, readings)


def _clock(words: Words, start: int) -> Quantity | None:
    """Read the time of day that begins at `start`, in minutes after midnight, if there is one."""
    word, end = {"noon": "12:00", "midnight": "0:00"}.get(words[start], words[start]), start + 1
    if words[end : end + 1] in (["am"], ["pm"]):
        word, end = word + words[end], end + 1
    found = _CLOCK.fullmatch(word)
    if not found or not (found[2] or found[3]):
        return None
    minutes = int(found[1]) * 60 + int(found[2] or 0)
    if found[3]:
        minutes = minutes % 720 + (720 if found[3] == "pm" else 0)
    is_ambiguous = not found[3] and len(found[1]) == 1  # 3:30 may be in the afternoon
    readings = (Fraction(minutes), Fraction(minutes + 720 if is_ambiguous else minutes))
    zone = "".join(w for w in words[end : end + 1] if lex.CLASSES.get(w) == "zone")
    return _numeric(start, end + 1 if zone else end, f"clock {zone}", readings)


def _date(words: Words, start: int) -> Quantity | None:
    """Read the date that begins at `start`, as month, day and year, if there is one."""
    if iso := re.fullmatch(r"(\d{4})-0?(\d+)-0?(\d+)", words[start]):
        return Quantity(start, start + 1, "date", (iso[2], iso[3], iso[1]))
    month = day = year = ""
    end = start
    for word in words[start : start + 3]:
        ordinal = re.fullmatch(r"0?(\d\d?)(?:st|nd|rd|th)?", word)
        if not month and word.istitle() and word.lower() in lex.MONTHS:
            month = lex.MONTHS[word.lower()]
        elif ordinal and not day:
            day = ordinal[1]
        elif month and re.fullmatch(r"\d{4}", word):
            year = word
        else:
            break
        end += 1
    if not day and words[start - 1 : start] != ["in"]:
        return None  # April and Jun are people too
    parts = (month, day, year) if day else (month,)
    return Quantity(start, end, "date", tuple(filter(None, parts))) if month else None


def _numeric(start: int, end: int, sort: str, readings: Readings) -> Quantity:
    """Build a quantity that is compared as a number, which the `#` before its sort marks."""
    return Quantity(start, end, f"#{sort}".strip(), tuple(map(str, readings)))
