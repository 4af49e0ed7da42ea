from datetime import UTC, date, datetime, timedelta

import pytest

from glia_workers.core.recall.query.dates import Period, periods


def days(text):
    epoch = date(1970, 1, 1)
    return [tuple(str(epoch + timedelta(day)) for day in period[:2]) for period in periods(text)]


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("on 8 May, 2023", "2023-05-08", "2023-05-08"),
        ("Aug. 15th 2023", "2023-08-15", "2023-08-15"),
        ("in February 2024", "2024-02-01", "2024-02-29"),
        ("during 2022", "2022-01-01", "2022-12-31"),
        ("from 2023-01-05 to 2023-02", "2023-01-05", "2023-02-28"),
        ("between November and February 2024", "2023-11-01", "2024-02-29"),
        ("from January to March 2023", "2023-01-01", "2023-03-31"),
        ("between march 2023 and may", "2023-03-01", "2023-05-31"),
        ("from November 2022 to February", "2022-11-01", "2023-02-28"),
        ("from 29 February to June 2023", "2023-02-28", "2023-06-30"),
        ("the week before 9 June 2023", "2023-06-02", "2023-06-09"),
    ],
)
def test_a_date_or_a_range_is_read(text, first, last):
    assert days(text) == [(first, last)]


def test_a_month_with_no_year_means_every_year():
    assert periods("in January") == [Period(0, 30, yearly=True)]
    assert periods("from December to January") == [Period(335, 365, True), Period(0, 30, True)]


def test_relative_days_count_from_today():
    assert days("yesterday")[0][0] == str(datetime.now(UTC).date() - timedelta(1))


@pytest.mark.parametrize(
    "text",
    [
        "May I merge?",
        "this may fail",
        "port 2000",
        "raise it to 2048",
        "on 31 February 2023",
        "2023-19-01",
    ],
)
def test_what_only_looks_like_a_date_is_none(text):
    assert periods(text) == []
