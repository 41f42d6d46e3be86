"""Brings the many ways to write a clause to the one that the checks read."""

from dataclasses import replace

from sqlglot import exp
from sqlglot.transforms import eliminate_semi_and_anti_joins

from salesagent.checks.queries.model import Join, Query, Rows, Source
from salesagent.checks.queries.syntax import bare

_GROUPINGS = (exp.Rollup, exp.Cube, exp.GroupingSets, exp.Tuple)


def cte_as_written(body: exp.Expr) -> exp.Expr:
    """sqlglot wraps a CTE's VALUES in a SELECT, under a name that the query never gave."""
    inner = body.args["from_"].this if body.args.get("from_") else None
    is_wrapped = isinstance(inner, exp.Values) and inner.alias == "_values" and not inner.args["alias"].this.meta
    return inner if inner and is_wrapped else body


def derived(query: Query) -> Source:
    return Source("", list(query.names), query=query)


def rows_of(joins: list[Join], where: list[exp.Expr]) -> Rows:
    if len(joins) > 1 and joins[1].side == "RIGHT":
        joins[:2] = [Join(joins[1].source), Join(joins[0].source, "LEFT", joins[1].on)]
    if Rows(tuple(joins)).keeps_order:
        return Rows(tuple(joins), tuple(where))
    inner = [test for join in joins if not join.side for test in join.on]
    return Rows(tuple(join if join.side else replace(join, on=()) for join in joins), (*inner, *where))


def grouping_terms(node: exp.Expr) -> list[exp.Expr]:
    """Of a ROLLUP or the like, those of the finest groups."""
    parts = map(bare, node.iter_expressions())
    return [term for part in parts for term in (grouping_terms(part) if isinstance(part, _GROUPINGS) else [part])]


def align_by_name(left: Query, right: Query) -> None:
    """For UNION BY NAME: both get every column, in one order."""
    names = list(dict.fromkeys(left.names + right.names))
    for query in (left, right):
        for block in query.blocks:
            own = dict(zip(query.names, block.outputs, strict=True))
            block.outputs = [own.get(name, exp.Null()) for name in names]
        query.names = names


def without_semi_joins(select: exp.Select) -> exp.Expr:
    """Those with an ON become EXISTS."""
    has_one = any(join.kind in ("SEMI", "ANTI") for join in select.args.get("joins") or [])
    return eliminate_semi_and_anti_joins(select.copy()) if has_one else select
