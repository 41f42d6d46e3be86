"""An engine that allows it picks an arbitrary value beside an aggregate."""

from collections.abc import Iterator

from sqlglot import exp

from salesagent.checks.queries.inspection import Inspection
from salesagent.checks.queries.keys import Fixed
from salesagent.checks.queries.measures import group_keys
from salesagent.checks.queries.model import refs
from salesagent.checks.queries.syntax import EXTREMES, call_name, is_aggregate, is_fold, is_row_value
from salesagent.results import Finding

_VARIES = "SELECT 1 FROM probed GROUP BY {keys} HAVING count(DISTINCT {value}) > 1 AND {having} LIMIT 1"
_NOT_VALUES = (exp.Ordered, exp.Order, exp.Where, exp.WindowSpec, exp.If, exp.Var)


def ungrouped_column(inspection: Inspection) -> Iterator[Finding]:
    block = inspection.block
    if not block.grouped or _follows_an_extreme(inspection):
        return
    keys = group_keys(block)
    loose = [value for node in block.outputs + block.having for value in _row_values(node) if value not in keys]
    fixed = Fixed(block.rows, keys) if loose else None
    having = [test for test in block.having if not any(_row_values(test))]
    for value in dict.fromkeys(value for value in loose if fixed and not fixed.has(value)):
        if reply := inspection.prober.witness(block.rows, _VARIES, keys=keys, value=value, having=having):
            yield Finding(
                "ungrouped_column",
                f"{inspection.show(value)} is neither grouped nor aggregated, and it differs within a group, so the "
                "value of one arbitrary row stands for them all. Add it to GROUP BY, aggregate it, or leave it out.",
                reply.confirmed,
            )


def _follows_an_extreme(inspection: Inspection) -> bool:
    """Beside a single min or max, SQLite takes the other columns from the row that has it."""
    return len({node for node in inspection.nodes if call_name(node) in EXTREMES and is_aggregate(node)}) == 1


def _row_values(node: exp.Expr) -> Iterator[exp.Expr]:
    """The largest parts that are read from a single row."""
    if is_fold(node) or call_name(node) == "grouping":
        return
    is_window_function = isinstance(node.parent, exp.Window | exp.Filter) and node.arg_key == "this"
    if not is_window_function and not isinstance(node, _NOT_VALUES) and is_row_value(node):
        yield from [node] if refs(node) else []
    else:
        for child in node.iter_expressions():
            yield from _row_values(child)
