from datetime import UTC, datetime

import pytest

from glia_workers.core.text.relative_times import extent

WEDNESDAY = datetime(2031, 3, 5, 10)


@pytest.mark.parametrize(
    ("words", "first", "last"),
    [
        ("today", 5, 5),
        (" Yesterday", 4, 4),
        ("monday", 3, 3),
        ("wednesday", 5, 5),
        ("last saturday", 1, 1),
        ("this week", 3, 5),
        ("this month", 1, 5),
    ],
)
def test_a_named_day_is_included_whole(words, first, last):
    expected = datetime(2031, 3, first), datetime(2031, 3, last, 23, 59, 59, 999_999)
    assert extent(words, WEDNESDAY) == expected


@pytest.mark.parametrize(
    ("words", "days"),
    [("now", 0), ("3 days ago", 3), ("two.weeks.ago", 14), ("last week", 7), ("last month", 28)],
)
def test_an_age_is_one_instant(words, days):
    first, last = extent(words, WEDNESDAY)
    assert first == last
    assert (WEDNESDAY.astimezone(UTC) - first).total_seconds() == days * 86_400
