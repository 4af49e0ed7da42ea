"""Converting dates as people write them. A time with no zone counts as UTC unless noted."""

import re
import warnings
from datetime import UTC, date, datetime, timedelta

from glia_workers.core.errors import InputError

Moment = str | int | float | date

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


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


def bound(value: Moment, *, end: bool) -> int:
    """Return a filter's limit, in seconds since 1970, from a date, a time or an age like `7d`.

    With `end`, a date means its last second, so that the whole day is included.
    """
    if span := _span(value):
        return int((datetime.now(UTC) - span).timestamp())
    moment = iso(value)
    return seconds(moment) + (86_399 if end and "T" not in moment else 0)


def deadline(value: Moment) -> str:
    """Return an expiry in ISO 8601, from a date, a time or a span from now like `7d`."""
    span = _span(value)
    return (datetime.now(UTC) + span).isoformat(timespec="seconds") if span else iso(value)


def stamp_at(value: Moment) -> int:
    """Return the last stamp within a date or a time, or the stamp at an age like `7d`.

    A value with no zone is in the machine's zone, because times are shown in that zone.
    """
    if span := _span(value):
        return int((datetime.now(UTC) - span).timestamp() * 1e6)
    moment = iso(value)
    precision = 1 if "." in moment else 10**6
    duration = precision if "T" in moment else 86_400 * 10**6  # in microseconds
    try:
        return round(datetime.fromisoformat(moment).timestamp() * 1e6) + duration - 1
    except (ValueError, OverflowError):
        raise InputError(f"the date {moment} is out of range") from None


def from_stamp(stamp: int, *, exact: bool = False) -> str:
    """Return a stamp (microseconds since 1970) in ISO 8601, to the second unless `exact`."""
    moment = datetime.fromtimestamp(stamp // 10**6, UTC).replace(microsecond=stamp % 10**6)
    return moment.isoformat(timespec="microseconds" if exact else "seconds")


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
