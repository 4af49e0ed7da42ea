"""The days, months, years and ranges that a query names."""

import calendar
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?\b"
_YEAR = r"(?:19|20)\d\d\b"
_DATE = re.compile(
    rf"""\b(?:(?P<iso>(?:19|20)\d\d-[01]\d(?:-[0-3]\d)?)(?!\d)
    | (?:(?P<before>{_DAY})\s+(?:of\s+)?)?(?P<month>{_MONTH})(?:\s+(?P<after>{_DAY}))?
      (?:,?\s*(?:of\s+)?(?P<year>{_YEAR}))?
    | (?P<alone>{_YEAR}))""",
    re.VERBOSE | re.IGNORECASE,
)
_LAST_WORD = re.compile(r"(\w+)\W*$")
_PREPOSITIONS = {"in", "of", "during", "since", "before", "after", "until", "between", "from"}
_PREPOSITIONS |= {"early", "late", "mid", "last", "this"}
_JOINING = {"and", "to", "through"}  # these introduce a date only after another date
_RANGE_WORDS = {"to", "until", "through", "-", "–"}  # these make one period of two dates
_RELATIVE = re.compile(
    r"\b(?:(today|yesterday)|(?:last|past|this)\s+(\d{1,3}\s+)?(day|week|month|year)s?"
    r"|(\d{1,3})\s+(day|week|month|year)s?\s+ago)\b",
    re.IGNORECASE,
)
_DAYS_IN = {"day": 1, "week": 7, "month": 31, "year": 366}
_EPOCH = date(1970, 1, 1)
_ANY_YEAR = 2000  # stands in when none is named; a leap year, so that every day is in it
_MOST_PERIODS = 8  # in one query
_UNBOUNDED = 100_000  # days that stand for a period with no start or no end


class Period(NamedTuple):
    """A range of days that includes both ends.

    Days count from 1970. A `yearly` period recurs in every year, and counts from 1 January.
    """

    first: int
    last: int
    yearly: bool = False


def periods(text: str) -> list[Period]:
    """Return the periods that a text names. Relative ones count only if it has no other date."""
    found: list[Period] = []
    previous_end, opens_range = 0, False
    for match in _DATE.finditer(text):
        lead = _LAST_WORD.search(text, max(match.start() - 16, 0), match.start())
        word = lead[1].lower() if lead else ""
        # "May I…" and "port 2000" are no dates. A lone month or year needs a preposition.
        is_lone = not (match["iso"] or match["before"] or match["after"] or match["year"])
        is_led = word in _PREPOSITIONS or (found and word in _JOINING)
        precedes_verb = word == "this" or (word == "and" and not opens_range)
        is_verb = match["month"] == "may" and precedes_verb
        if (is_lone and (is_verb or not is_led)) or not (period := _period(match)):
            continue
        gap = text[previous_end : match.start()].strip().lower()
        if found and (gap in _RANGE_WORDS or (opens_range and gap == "and")):
            period = _spanning(found.pop(), period)
        elif not period.yearly:
            period = _open_ended(period, word, text[max(match.start() - 24, 0) : match.start()])
        found.append(period)
        previous_end, opens_range = match.end(), word == "between"
    found = [part for period in found for part in _split_at_new_year(period)]
    return (found or [_relative(match) for match in _RELATIVE.finditer(text)])[:_MOST_PERIODS]


def days_of_year(days: NDArray[np.int64]) -> NDArray[np.int64]:
    """Convert days since 1970 to the days of a yearly period, in which February has 29."""
    dates = days.astype("datetime64[D]")
    months = dates.astype("datetime64[M]")
    starts = np.cumsum([0, *(calendar.monthrange(_ANY_YEAR, month)[1] for month in range(1, 12))])
    day_of_month = (dates - months).astype(np.int64)
    return np.asarray(starts[months.astype(np.int64) % 12] + day_of_month)


def _period(match: re.Match[str]) -> Period | None:
    """Return the day, month or year that `_DATE` matched, or None if there is no such date."""
    if match["iso"]:
        year, month, day, *_ = (*map(int, match["iso"].split("-")), 0)
    else:
        year = int(match["year"] or match["alone"] or 0)
        name = match["month"]
        month = _MONTHS.index(name[:3].casefold()) + 1 if name and name.isascii() else 0
        day = int(re.sub(r"\D", "", match["before"] or match["after"] or "0"))
    with suppress(ValueError):
        origin, known = (_EPOCH, year) if year else (date(_ANY_YEAR, 1, 1), _ANY_YEAR)
        first = date(known, month or 1, day or 1)
        last = date(known, month or 12, day or calendar.monthrange(known, month or 12)[1])
        return Period((first - origin).days, (last - origin).days, yearly=not year)
    return None


def _spanning(start: Period, end: Period) -> Period:
    """Join two dates into a range. One without a year takes it from the other.

    Examples are "between May and July 2023" and "from May 2023 to July".
    """
    if start.yearly and not end.yearly:
        earlier = (day for day in _in_nearby_years(start.first, end.last) if day <= end.last)
        return Period(max(earlier), end.last)
    if end.yearly and not start.yearly:
        later = (day for day in _in_nearby_years(end.last, start.first) if day >= start.first)
        return Period(start.first, min(later))
    return Period(start.first, end.last, start.yearly)


def _in_nearby_years(yearly_day: int, day: int) -> Iterator[int]:
    """Yield the date of `yearly_day` in the year of `day`, and in the years on either side."""
    named, middle = date(_ANY_YEAR, 1, 1) + timedelta(yearly_day), (_EPOCH + timedelta(day)).year
    for year in range(middle - 1, middle + 2):
        longest = calendar.monthrange(year, named.month)[1]
        yield (date(year, named.month, min(named.day, longest)) - _EPOCH).days


def _split_at_new_year(period: Period) -> list[Period]:
    """Split a yearly period such as November to February into a year's end and its start."""
    if period.yearly and period.first > period.last:
        return [period._replace(last=365), period._replace(first=0)]
    return [period]


def _open_ended(period: Period, word: str, lead: str) -> Period:
    """Extend a period backwards or forwards if `word` is before, until, after or since.

    It has no bound on that side, unless the text in `lead` gives one, as in "the week before".
    """
    unit = re.search(r"(day|week|month|year)(?:end)?s?\W+\w+\W*$", lead.lower())
    reach = max(_DAYS_IN[unit[1]], 7) if unit else _UNBOUNDED  # "days before" reaches a week
    if word in ("before", "until"):
        return Period(period.first - reach, period.last if word == "until" else period.first)
    if word in ("after", "since"):
        return Period(period.first if word == "since" else period.last, period.last + reach)
    return period


def _relative(match: re.Match[str]) -> Period:
    """Return the period of a phrase such as "yesterday", "3 days ago" or "last week"."""
    today = (datetime.now(UTC).date() - _EPOCH).days
    if match[1]:
        day = today if match[1].casefold() == "today" else today - 1
        return Period(day, day)
    if match[4]:
        unit = _DAYS_IN.get(match[5].casefold(), 1)
        day = today - int(match[4]) * unit
        return Period(day - unit // 2, day + unit // 2)
    # "Last week" may be the past seven days or the week before this one, so it covers both.
    implied = 2 if match[0].lower().startswith("last") else 1
    count = int(match[2] or implied)
    return Period(today - count * _DAYS_IN.get(match[3].casefold(), 1), today)
