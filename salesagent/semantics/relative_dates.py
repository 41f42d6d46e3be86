"""Keeps a verified question's periods relative: "last quarter" means the last one on the day that it is asked."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date
from typing import Any

from salesagent.errors import Refused
from salesagent.semantics.period_phrases import parse_period
from salesagent.semantics.periods import DAY, Calendar, Period
from salesagent.semantics.query import MetricQuery

_EDGES: dict[str, Callable[[date, date], str]] = {
    "first day of": lambda start, end: str(start),
    "day after": lambda start, end: str(end),
    "last day of": lambda start, end: str(end - DAY),
    "day before": lambda start, end: str(start - DAY),
    "month of": lambda start, end: str(start)[:7],
    "year of": lambda start, end: str(start)[:4],
}
_PLACEHOLDER = re.compile(rf"\{{(?:today|({'|'.join(_EDGES)}) ([^{{}}]+))\}}")
_DATE = re.compile(r"(?<![\w.-])(?:19|20)\d\d(?:-\d\d){0,2}(?![\d.])|(?<![\w.])(?:19|20)\d\d[01]\d[0-3]\d(?![\w.])")
_CLOCK = re.compile(r"'now'|\bnow\(|\bcurrent_(?:date|timestamp)\b", re.IGNORECASE)
_MOST_WORDS = 8
_ADVICE = "Name the period in the question in plain words, such as `last quarter` or `2025`, and ask it again."


def with_dates(sql: str, calendar: Calendar) -> str:
    """Fill in each `{today}`, `{first day of last quarter}` and the like."""

    def filled(match: re.Match[str]) -> str:
        period = parse_period(match[2] or "today", calendar)
        if not (period and period.start):
            raise Refused(f"{match[0]} names no period that has a start. Write it like {{first day of last month}}.")
        return _EDGES[match[1] or "first day of"](period.start, period.end or calendar.today + DAY)

    return _PLACEHOLDER.sub(filled, sql)


def with_placeholders(sql: str, question: str, calendar: Calendar) -> str:
    """The inverse of `with_dates`. Raises `Refused` for a date that may be relative, but to nothing in the question."""
    periods = dict(_periods_in(question, calendar))
    moving = {phrase: period for phrase, period in periods.items() if _is_relative(phrase, calendar)}
    fixed = {text for phrase in periods.keys() - moving.keys() for text in _edges(periods[phrase], calendar).values()}

    def placeholder(match: re.Match[str]) -> str:
        names = [
            f"{{{edge} {phrase}}}"
            for phrase, period in moving.items()
            for edge, text in _edges(period, calendar).items()
            if text == match[0]
        ]
        is_fixed = match[0] in fixed or match[0] in question
        if is_fixed and not names:
            return match[0]
        names += ["{today}"] * (match[0] == str(calendar.today))
        # Two names for one date, such as the first day of this month and of this year, will part later.
        if is_fixed or len({_later(name, calendar) for name in names}) != 1:
            raise Refused(f"I cannot tell how the date {match[0]} in the SQL moves with the calendar. {_ADVICE}")
        return names[0]

    relative = _DATE.sub(placeholder, sql)
    if moving and relative == sql and not _CLOCK.search(sql):
        raise Refused(f'I cannot tell where "{next(iter(moving))}" is in the SQL, so it would not move. {_ADVICE}')
    return relative


def in_words(query: MetricQuery, question: str, calendar: Calendar) -> dict[str, Any]:
    """For a semantic file: only what differs from the defaults, with the periods as they were asked."""
    periods = dict(_periods_in(question, calendar))
    defaults = MetricQuery(()).as_json()
    given = {name: value for name, value in query.as_json().items() if value != defaults[name]}
    for name, period in (("period", query.period), ("compare", query.compare)):
        if isinstance(period, Period) and period != Period():
            span = _span(period, calendar)
            phrase = next((phrase for phrase, named in periods.items() if _span(named, calendar) == span), None)
            if not phrase and name == "compare" and query.period.start and query.period.end:
                others = {"previous period": query.period.previous(), "last year": query.period.earlier("year")}
                phrase = next((words for words, other in others.items() if _span(other, calendar) == span), None)
            if not phrase:
                raise Refused(f"I cannot tell which words of the question stand for {period.dates}. {_ADVICE}")
            # As a comparison, "last year" means a year before the period.
            is_whole_year = name == "compare" and phrase == "last year" and phrase in periods
            given[name] = "previous year" if is_whole_year else phrase
    return given


def _periods_in(question: str, calendar: Calendar) -> Iterator[tuple[str, Period]]:
    """The longest phrases first, from left to right."""
    words = re.findall(r"[\w/-]+", re.sub(r"['\u2019]s\b", "", question.lower()))
    start = 0
    while start < len(words):
        for end in range(min(len(words), start + _MOST_WORDS), start, -1):
            if (period := parse_period(phrase := " ".join(words[start:end]), calendar)) and period != Period():
                yield phrase, period
                break
        start = end if period else start + 1


def _span(period: Period, calendar: Calendar) -> tuple[date | None, date | None]:
    cut = calendar.to_date(period)
    return cut.start, cut.end


def _edges(period: Period, calendar: Calendar) -> dict[str, str]:
    if not period.start:
        return {}
    end = period.end or calendar.today + DAY
    # A quarter's year comes with a quarter's number, which would stay behind.
    applies = {"month of": period.grain == "month", "year of": period.grain == "year" and period.start.month == 1}
    return {edge: text(period.start, end) for edge, text in _EDGES.items() if applies.get(edge, True)}


def _is_relative(phrase: str, calendar: Calendar) -> bool:
    return parse_period(phrase, calendar) != parse_period(phrase, _years_on(calendar))


def _later(placeholder: str, calendar: Calendar) -> str:
    return with_dates(placeholder, _years_on(calendar))


def _years_on(calendar: Calendar) -> Calendar:
    return replace(calendar, today=calendar.today + DAY * 900)
