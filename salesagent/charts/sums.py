"""Whether a column's values add up to a whole, as those of a pie, a stack or a waterfall must."""

import math
import re
from contextlib import suppress

from salesagent.charts.columns import Column
from salesagent.results import Result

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
    if result.query and not result.title:  # the planner totals whatever adds up
        return False
    if column.unit == "percent" or "%" in column.name or _NOT_SUMS.intersection(column.words):
        return False
    return bool(result.title) or not result.sql or _is_summed(result.sql, column)


def is_selection(result: Result) -> bool:
    """Whether the query keeps only some groups, such as the top five."""
    if query := result.query:
        return bool((query.get("ranking") or {}).get("limit") or query.get("thresholds"))
    return bool(re.search(r"\b(limit|having|qualify|fetch|row_number|rank|dense_rank)\b", result.sql, re.I))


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
