"""Times that are named from the present, such as `yesterday`, `3 days ago` or `last week`."""

import re
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from glia_workers.core.errors import InputError

_DAYS_BACK = {"tomorrow": -1, "today": 0, "yesterday": 1}
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_COUNTS = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_COUNTS |= {"seven": 7, "eight": 8, "nine": 9, "ten": 10, "eleven": 11, "twelve": 12}
_UNITS = {
    "seconds": "second sec s",
    "minutes": "minute min m",
    "hours": "hour hr h",
    "days": "day d",
    "weeks": "week wk w",
    "months": "month mo",
    "years": "year yr y",
}
_UNIT_NAMED = {name: unit for unit, names in _UNITS.items() for name in names.split()}
_AGE = re.compile(
    r"(?:the )?(?:(?P<last>last|past) )?"
    rf"(?:(?P<digits>\d{{1,4}}) ?|(?P<word>{'|'.join(_COUNTS)}) )?"
    rf"(?P<unit>{'|'.join(_UNIT_NAMED)})(?:(?<=[a-z]{{2}})s)?(?: ago)?"
)


def extent(text: str, now: datetime) -> tuple[datetime, datetime] | None:
    """Return the first and last microsecond that some words name, or None if they name no time.

    `now` is local and has no zone, and so are days, weeks, months and years. An age is one instant,
    and "last week" is the same as "a week ago", as in git.
    """
    words = " ".join(re.split(r"[\s._]+", text.strip().lower()))
    if words == "now":
        return now.astimezone(UTC), now.astimezone(UTC)
    if days := _days(words, now.date()):
        return datetime.combine(days[0], time.min), datetime.combine(days[1], time.max)
    age = _AGE.fullmatch(words)
    if not age or not (age["last"] or age["digits"] or age["word"]):
        return None
    if age["unit"] == "m" and "M" in text:
        raise InputError(f"{text!r} is ambiguous; write minutes or months")
    from dateutil.relativedelta import relativedelta  # slow to import, and seldom needed

    span: dict[str, Any] = {
        _UNIT_NAMED[age["unit"]]: int(age["digits"] or _COUNTS[age["word"] or "a"])
    }
    try:
        then = now.astimezone(UTC) - relativedelta(**span)
    except ValueError:
        raise InputError(f"the date {text!r} is out of range") from None
    return then, then


def _days(words: str, today: date) -> tuple[date, date] | None:
    """Return the first and last day of words such as "yesterday", "friday" or "this month"."""
    if words in _DAYS_BACK:
        day = today - timedelta(_DAYS_BACK[words])
        return day, day
    if (name := words.removeprefix("last ")) in _WEEKDAYS:
        back = (today.weekday() - _WEEKDAYS.index(name)) % 7
        day = today - timedelta(back or (0 if name == words else 7))
        return day, day
    starts = {
        "this week": today - timedelta(today.weekday()),
        "this month": today.replace(day=1),
        "this year": today.replace(month=1, day=1),
    }
    return (starts[words], today) if words in starts else None
