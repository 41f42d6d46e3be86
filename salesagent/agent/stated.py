"""What a model or its program has written into its SQL, as against what the database found."""

import re
from dataclasses import replace
from typing import Any, cast

import sqlglot
from sqlglot import exp

from salesagent.checks.figures.sheets import number_in
from salesagent.results import Result
from salesagent.spelling import unused_name

_COMPARED = re.compile(r"(\w{1,60})[\"`]?\s*(?:[<>=]+|like\s|in\s*\()\s*(?:'((?:[^']|'')*)'|(-?\d[\d.]*))", re.I)
_FROM_DATA = (exp.Column, exp.Star, exp.AggFunc, exp.Window)


def literals_in(sql: str) -> dict[str, Any]:
    """The values that it compares columns with, by column."""
    found: dict[str, Any] = {}
    for column, text, number in _COMPARED.findall(sql):
        found[unused_name(column, found)] = int(number) if number.isdigit() else number or text.replace("''", "'")
    return found


def as_label(name: str, value: Any) -> Any:
    """A number that is the caller's own word must not pass for a tool's."""
    number = number_in(value)
    return value if number is None or (re.search("year|period", name) and 1900 < number < 2100) else f"{name} {value}"


def without_stated(result: Result, dialect: str) -> list[Result]:
    """What is left, if anything, without the stated columns."""
    if not (stated := stated_columns(result, dialect)):
        return [result]
    kept = [n for n in range(len(result.columns)) if n not in stated]
    return [result_with(result, kept)] if kept else []


def with_stated_blank(result: Result, dialect: str | None) -> Result:
    """Every other cell keeps its place, for a figure to point at."""
    if not (stated := stated_columns(result, dialect)):
        return result
    return replace(result, rows=[tuple(None if n in stated else v for n, v in enumerate(row)) for row in result.rows])


def stated_columns(result: Result, dialect: str | None) -> set[int]:
    """Those whose numbers were selected as constants, or from no table."""
    if result.query or result.title:  # code wrote the SQL
        return set()
    try:
        tree = cast(exp.Query, sqlglot.parse_one(result.sql, dialect))
    except (sqlglot.errors.SqlglotError, RecursionError):  # the guard's parser takes a little more
        return set()
    named = {cte.alias for cte in tree.find_all(exp.CTE)}
    reads = any(table.name and table.name not in named for table in tree.find_all(exp.Table))
    selected = [part for select in tree.find_all(exp.Select) for part in select.expressions]
    constants = {part.alias.casefold() for part in selected if not part.find(*_FROM_DATA)}
    constants -= {part.alias_or_name.casefold() for part in selected if part.find(exp.AggFunc)}
    places = {n for n, part in enumerate(tree.selects) if not part.find(*_FROM_DATA) and not tree.is_star}
    return {
        n
        for n, name in enumerate(result.columns)
        if (not reads or name.casefold() in constants or n in places)
        and any(as_label(name, row[n]) is not row[n] for row in result.rows)
    }


def result_with(result: Result, columns: list[int]) -> Result:
    rows = [tuple(row[n] for n in columns) for row in result.rows]
    return replace(result, columns=[result.columns[n] for n in columns], rows=rows)
