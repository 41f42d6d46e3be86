"""A bare end date on a timestamp loses the last day."""

import re
from collections.abc import Iterator

from sqlglot import exp

from salesagent.checks.queries.indexes import sample_order
from salesagent.checks.queries.inspection import Inspection
from salesagent.checks.queries.lineage import origin, stored_ingredients
from salesagent.checks.queries.model import Ref, Rows, refs
from salesagent.checks.queries.syntax import arguments, bare, call_name, is_row_value, literal_text, user_of
from salesagent.checks.queries.vocabulary import is_about_time
from salesagent.results import Finding

_DAY, _LAST_DAY = "substr(CAST({moment} AS varchar), 1, 10)", "substr(CAST({end} AS varchar), 1, 10)"
_END_IS_BARE = "substr(CAST({end} AS varchar), 12, 8) IN ('', '00:00:00', '23:59:59')"
_LOST = f"SELECT 1 FROM probed WHERE {_DAY} = {_LAST_DAY} AND {{moment}} > {{end}} AND {_END_IS_BARE} LIMIT 1"
_TIMES_AROUND_END = (
    f"SELECT max(CASE WHEN {_DAY} >= {_LAST_DAY} THEN 1 ELSE 0 END) FROM probed "
    "WHERE substr(CAST({moment} AS varchar), 11, 9) LIKE '_%:%' "
    "AND substr(CAST({moment} AS varchar), 12, 8) <> '00:00:00' "
    "AND substr(CAST({end} AS varchar), 12, 8) IN ('', '00:00:00')"
)


def date_boundary(inspection: Inspection) -> Iterator[Finding]:
    for node in inspection.nodes:
        for moment, end in _ends(node):
            column = _timestamp(inspection, moment)
            if not column or not is_row_value(node) or not _may_be_bare(inspection, column, end, node):
                continue
            if (confirmed := _loses_rows(inspection, node, column, moment, end)) is not None:
                yield Finding(
                    "date_boundary",
                    f"{column.title} holds times of day, and the date that it is compared with stands for the "
                    "start of that day, so the rows of the last day are left out. Use a half-open range: "
                    f"{column.name} >= the first day AND {column.name} < the day after the last.",
                    confirmed,
                )


def _ends(node: exp.Expr) -> list[tuple[exp.Expr, exp.Expr]]:
    """What is bounded from above, with its inclusive bound."""
    if isinstance(node, exp.Between):
        return [(node.this, node.args["high"])]
    if isinstance(node, exp.GT) and isinstance(user_of(node)[0], exp.Not):
        return [(node.left, node.right)]
    if isinstance(node, exp.In):
        return [(node.this, item) for item in node.expressions[:3]]
    if isinstance(node, exp.LTE | exp.GTE | exp.EQ):
        ways = {exp.LTE: [(node.left, node.right)], exp.GTE: [(node.right, node.left)]}
        return ways.get(type(node), [(node.left, node.right), (node.right, node.left)])
    return []


def _timestamp(inspection: Inspection, node: exp.Expr) -> Ref | None:
    """The stored column, if the value may have a time of day."""
    node = bare(node)
    if call_name(node) == "datetime" or (isinstance(node, exp.Cast) and "TIME" in node.to.sql()):
        node = next(iter(arguments(node)), node)
    ref = origin(node)
    if not ref or not ref.stored or ref.stored.kind not in ("date", "text"):
        return None
    return None if ref.stored.type == "date" and not inspection.dialect.loosely_typed else ref


def _may_be_bare(inspection: Inspection, column: Ref, end: exp.Expr, comparison: exp.Expr) -> bool:
    text = literal_text(end)
    if text is None:
        columns = stored_ingredients(end)
        is_computed = is_about_time(column) and not isinstance(bare(end), exp.Literal | exp.Null | exp.Any | exp.All)
        return is_computed and all(map(is_about_time, columns)) and not any(map(_is_declared_timestamp, columns))
    start = literal_text(comparison.args["low"]) if isinstance(comparison, exp.Between) else None
    if start and start < text and start.endswith("-01") and text.endswith("-01"):
        return False  # from one first of a month to another, the last day is not wanted
    # As text, 2025-03-31T09:00 comes after 2025-03-31 23:59:59.
    is_text = inspection.dialect.loosely_typed or (column.stored and column.stored.kind == "text")
    time_of_day = "( 23:59:59)?" if is_text else ""
    return bool(re.fullmatch(rf"\d{{4}}-\d\d-\d\d{time_of_day}", text))


def _is_declared_timestamp(ref: Ref) -> bool:
    return ref.stored is not None and "time" in ref.stored.type.lower()


def _loses_rows(inspection: Inspection, node: exp.Expr, column: Ref, moment: exp.Expr, end: exp.Expr) -> bool | None:
    """True if the data shows it, False if it is likely, and None if there is no sign of it."""
    block, prober = inspection.block, inspection.prober
    rows = block.rows.without_test_of(node)
    if not prober.is_large(column.source) or refs(end):
        return True if prober.witness(rows, _LOST, moment=moment, end=end) else None
    # A sample is unlikely to hold the day itself, but a large table with later rows has rows on that day too.
    reply = prober.ask(Rows.of(column.source), _TIMES_AROUND_END, moment=column.node(), end=end)
    reaches_end = reply.rows[0][0] if reply else None
    assert column.source.table
    saw_latest_rows = bool(sample_order(column.source.table, inspection.dialect))
    return None if reaches_end is None or (not reaches_end and saw_latest_rows) else bool(reaches_end)
