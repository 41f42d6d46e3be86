from datetime import date, timedelta

import pytest

from salesagent.semantics.period_phrases import parse_period
from salesagent.semantics.periods import Calendar

CALENDAR = Calendar(date(2026, 5, 13))  # a Wednesday

# Phrases, then the first and the last day.
CASES = """
today: 2026-05-13 2026-05-13
yesterday: 2026-05-12 2026-05-12
this week, wtd, week to date: 2026-05-11 2026-05-13
last week, the previous week, a week ago: 2026-05-04 2026-05-10
this month, MTD, so far this month, since the start of the month: 2026-05-01 2026-05-13
last month, April, apr 2026, 2026-04, 4/2026, the month of April, this past month: 2026-04-01 2026-04-30
June, last June, June last year, jun '25, june of 2025: 2025-06-01 2025-06-30
last quarter, Q1, q1 2026, 2026-Q1, 1Q26, the first quarter, first quarter of this year, jan-mar: 2026-01-01 2026-03-31
Q4, Q4 last year, the last quarter of 2025, 2 quarters ago, the quarter before last: 2025-10-01 2025-12-31
this year, ytd, year-to-date, 2026 so far, since January, since the beginning of the year: 2026-01-01 2026-05-13
last year, 2025, FY25, calendar 2025, the 2025 fiscal year, all of 2025, last yr: 2025-01-01 2025-12-31
2025 ytd, last year to date: 2025-01-01 2025-05-13
H2 2025, the second half of last year, the last 6 months of 2025, Q3 to Q4 2025: 2025-07-01 2025-12-31
the last 30 days, past month, the past thirty days: 2026-04-13 2026-05-12
last 12 months, ttm, the past year, trailing twelve months: 2025-05-01 2026-04-30
last 2 full years, 2024 to 2025, 2024-2025, between 2024 and 2025: 2024-01-01 2025-12-31
November to February, from Nov 2025 through Feb 2026, Nov to Feb 2026: 2025-11-01 2026-02-28
March 1 to 15, 2026-03-01 to 2026-03-15, between 1 March and 15th of March 2026: 2026-03-01 2026-03-15
March 15 2026, 15/3/2026, 3/15/2026, the 15th of March: 2026-03-15 2026-03-15
after March, since April, from April to now, April onwards: 2026-04-01 2026-05-13
before 2026, prior to January, up to December, through the end of 2025: - 2025-12-31
all time, ever, to date: - -
"""


def days(period):
    return [str(day or "-") for day in (period.start, period.end and period.end - timedelta(1))]


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        (phrase, line.split(": ")[1].split())
        for line in CASES.strip().splitlines()
        for phrase in line.split(": ")[0].split(", ")
    ],
)
def test_a_phrase_names_these_days(phrase, expected):
    assert days(parse_period(phrase, CALENDAR)) == expected


@pytest.mark.parametrize(
    "phrase",
    ["3/4/2026", "31 February 2026", "Q5", "H3", "last 0 days", "2026 to 2024", "summer", "last", "9999 years ago"],
)
def test_anything_else_is_no_period(phrase):
    assert parse_period(phrase, CALENDAR) is None


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("this year", "2025-10-01 2026-05-13"),
        ("last quarter", "2026-01-01 2026-03-31"),
        ("Q1 FY26", "2025-10-01 2025-12-31"),
        ("2025", "2025-01-01 2025-12-31"),
        ("last calendar year", "2025-01-01 2025-12-31"),
        ("November FY26", "2025-11-01 2025-11-30"),
    ],
)
def test_with_a_fiscal_year_from_october(phrase, expected):
    assert days(parse_period(phrase, Calendar(CALENDAR.today, fiscal_year_start=10))) == expected.split()


def test_the_previous_period_of_a_month_to_date_ends_with_its_month():
    assert days(parse_period("mtd", Calendar(date(2026, 3, 30))).previous()) == ["2026-02-01", "2026-02-28"]
