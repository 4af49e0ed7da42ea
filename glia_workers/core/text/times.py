"""Converting dates as people write them. With no zone, a fact's is UTC and a filter's is local."""

import re
import warnings
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple

from glia_workers.core.errors import InputError
from glia_workers.core.text import relative_times

Moment = str | int | float | date

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


class Bound(NamedTuple):
    """One end of a filter's range of time, in seconds since 1970."""

    instant: int
    on_the_clock: int  # its local date and time read as UTC, as `seconds` reads those with no zone


def iso(value: Moment) -> str:
    """Return a date or a time in ISO 8601, keeping its zone. A date stays a date."""
    if isinstance(value, date):
        return value.isoformat()
    text = str(value).strip()
    try:
        if re.fullmatch(r"\d{9,13}(\.\d+)?", text):
            number = float(text)
            since_1970 = number / 1000 if number > 1e11 else number  # a large one is milliseconds
            return datetime.fromtimestamp(since_1970, UTC).isoformat()
        return (date if len(text) <= 10 else datetime).fromisoformat(text).isoformat()
    except (ValueError, OverflowError):
        return _parse_free_form(text)


def seconds(moment: str) -> int:
    """Return the seconds since 1970 of a value that `iso` returned."""
    parsed = datetime.fromisoformat(moment)
    return int((parsed if parsed.tzinfo else parsed.replace(tzinfo=UTC)).timestamp())


def has_zone(moment: str) -> bool:
    """Return whether a value that `iso` returned names its zone."""
    return datetime.fromisoformat(moment).tzinfo is not None


def bound(value: Moment, *, end: bool) -> Bound:
    """Return a filter's limit from a date, a time, an age like `7d`, or words like `yesterday`.

    With `end`, a day means its last second, so that the whole day is included.
    """
    first, last = _extent(value)
    moment = (last if end else first).replace(microsecond=0)
    on_the_clock = seconds(moment.isoformat())
    try:
        return Bound(int(moment.timestamp()), on_the_clock)
    except (ValueError, OverflowError, OSError):  # the system has no zone for such a year
        return Bound(on_the_clock, on_the_clock)


def deadline(value: Moment) -> str:
    """Return an expiry in ISO 8601, from a date, a time or a span from now like `7d`."""
    span = _span(value)
    return iso(value) if span is None else (datetime.now(UTC) + span).isoformat(timespec="seconds")


def stamp_at(value: Moment) -> int:
    """Return the last stamp within a value that `bound` takes."""
    _, last = _extent(value)
    try:
        return int(last.replace(microsecond=0).timestamp()) * 10**6 + last.microsecond
    except (ValueError, OverflowError, OSError):
        raise InputError(f"the date {last.date()} is out of range") from None


def from_stamp(stamp: int, *, exact: bool = False) -> str:
    """Return a stamp (microseconds since 1970) in ISO 8601, to the second unless `exact`."""
    moment = datetime.fromtimestamp(stamp // 10**6, UTC).replace(microsecond=stamp % 10**6)
    return moment.isoformat(timespec="microseconds" if exact else "seconds")


def _extent(value: Moment) -> tuple[datetime, datetime]:
    """Return the first and last microsecond of a filter's value. With no zone, they are local."""
    if (span := _span(value)) is not None:
        then = datetime.now(UTC) - span
        return then, then
    if isinstance(value, str) and (named := relative_times.extent(value, datetime.now())):
        return named
    text = iso(value)
    first = datetime.fromisoformat(text)
    if "T" not in text:
        return first, datetime.combine(first, time.max)
    return first, first if "." in text else first.replace(microsecond=time.max.microsecond)


def _span(value: Moment) -> timedelta | None:
    """Parse a span like `7d`. Return None for any other value."""
    span = re.fullmatch(r"(\d{1,4})([smhdw])", value) if isinstance(value, str) else None
    return timedelta(**{_UNITS[span[2]]: int(span[1])}) if span else None


def _parse_free_form(text: str) -> str:
    """Convert a date like `31 March 2024` to ISO 8601. Refuse a partial or ambiguous one."""
    from dateutil import parser  # slow to import, and ISO dates do not need it

    year_first = bool(re.match(r"\d{4}\D", text))
    # Whatever the text leaves out comes from the default, so two defaults show what is missing.
    early, late = datetime(2000, 1, 1), datetime(2004, 3, 3, 1)
    try:
        with warnings.catch_warnings(action="error"):
            first, second = parser.parse(text, default=early), parser.parse(text, default=late)
            swapped = parser.parse(text, default=early, dayfirst=not year_first)
        first.utcoffset()
    except (ValueError, OverflowError, Warning):
        raise InputError(f"{text[:80]!r} is not a date; write it like 2024-03-31T14:00Z") from None
    if first.date() != second.date():
        raise InputError(f"the date {text!r} needs a year, a month and a day, like 2024-03-31")
    if first != swapped:
        choices = f"{first.date()} or {swapped.date()}"
        raise InputError(f"the date {text!r} is ambiguous; write {choices}")
    return first.isoformat() if first.hour == second.hour else first.date().isoformat()
