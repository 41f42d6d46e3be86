"""Whether a column's values add up to a whole, as those of a pie, a stack or a waterfall must."""

import math
import re
from contextlib import suppress

from salesagent.charts.columns import TIME_WORDS, Column
from salesagent.results import Result
from salesagent.spelling import name_words

_KEEPS_SOME = re.compile(r"\b(limit|having|qualify|fetch|row_number|rank|dense_rank)\b", re.I)
_NOT_SUMS = set(
    "avg average mean median min minimum max maximum rate ratio pct percent percentage share per price aov asp margin"
    " score rating distinct unique cumulative running rolling moving growth index age days stddev".split()
)


def adds_up(result: Result, column: Column) -> bool:
    if column.name in result.totals:
        return True
    if {"share", "pct", "percent", "percentage"}.intersection(column.words):
        total = math.fsum(number or 0 for number in column.numbers)
        return any(math.isclose(total, whole, rel_tol=0.002) for whole in (1, 100))
    if result.query:  # the planner totals whatever adds up
        return False
    if _is_of_an_analysis(result):  # its groups may overlap, but money adds up over periods
        is_over_time = result.columns[0] in TIME_WORDS and result.columns[1:2] == [column.name]
        is_money = column.unit not in (None, "number", "percent")
        return is_over_time and is_money and not _NOT_SUMS.intersection(name_words(result.title))
    if column.unit == "percent" or "%" in column.name or _NOT_SUMS.intersection(column.words):
        return False
    return not result.sql or _is_summed(result.sql, column)


def is_selection(result: Result) -> bool:
    """Whether the query keeps only some groups, such as the top five."""
    if query := result.query:
        return bool((query.get("ranking") or {}).get("limit") or query.get("thresholds"))
    return not _is_of_an_analysis(result) and bool(_KEEPS_SOME.search(result.sql))


def _is_of_an_analysis(result: Result) -> bool:
    """Its rows were worked out by code, so its SQL says nothing of them."""
    return bool(result.title and result.units)


def _is_summed(sql: str, column: Column) -> bool:
    """Follows the column back through its aliases, since `avg(total) AS sales` hides behind its name."""
    import sqlglot
    from sqlglot import exp

    tree = None
    for dialect in ("postgres", "sqlite", "duckdb", "mysql"):
        with suppress(sqlglot.errors.SqlglotError):
            tree = tree or sqlglot.parse_one(sql, dialect=dialect)
    if not isinstance(tree, exp.Query):
        return False
    by_place = [] if tree.is_star else tree.selects[column.place : column.place + 1]
    pending = [*by_place, exp.column(column.name)]
    aliases = list(tree.find_all(exp.Alias))
    while pending:
        for node in pending.pop().walk():
            is_ratio = isinstance(node, exp.Div) and node.expression.find(exp.Column, exp.AggFunc)
            is_other = isinstance(node, exp.AggFunc) and not isinstance(node, exp.Sum | exp.Count)
            if is_ratio or is_other or isinstance(node, exp.Window | exp.Distinct):
                return False
            if isinstance(node, exp.Column):
                pending += [alias for alias in aliases if alias.alias.casefold() == node.name.casefold()]
                aliases = [alias for alias in aliases if alias.alias.casefold() != node.name.casefold()]
    return True
