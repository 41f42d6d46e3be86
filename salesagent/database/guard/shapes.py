"""Readings of a query's outline, as sqlglot builds it."""

from sqlglot import exp

from salesagent.database.guard.scope import Cte

QUERIES = (exp.Select, exp.SetOperation, exp.Subquery, exp.Values, exp.Pivot)


def parts_of(node: exp.Expr, skip: set[str]) -> list[exp.Expr]:
    return [child for child in node.iter_expressions() if child.arg_key not in skip]


def is_recursive_arm(arm: exp.Expr, cte: Cte) -> bool:
    """Anywhere else, the CTE's name would reach a stored table of that name."""
    union = cte.node.this
    return arm.parent is union and isinstance(union, exp.Union) and not union.args.get("by_name")


def search_and_cycle(cte: exp.CTE) -> list[exp.Expr]:
    # sqlglot hangs them on the WITH, and not on the query that they follow.
    return parts_of(cte.parent, {"expressions"}) if cte.parent and cte is cte.parent.expressions[-1] else []


def is_join_group(node: exp.Subquery) -> bool:
    """Whether the brackets hold FROM items, as in `(a JOIN b)`, and not a query."""
    inner = node.this
    if isinstance(inner, exp.Subquery):
        return bool(inner.alias or inner.args.get("joins")) or is_join_group(inner)
    return not isinstance(inner, QUERIES) or (isinstance(inner, exp.Values) and bool(inner.args.get("joins")))
