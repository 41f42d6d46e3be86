"""Brings the many ways to write a clause to the one that the checks read."""

from dataclasses import replace

from sqlglot import exp
from sqlglot.transforms import eliminate_semi_and_anti_joins

from salesagent.checks.queries.model import Join, Query, Rows, Source
from salesagent.checks.queries.syntax import bare, call, split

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


def without_asof_joins(select: exp.Expr) -> exp.Expr:
    """Those with an ON become a lateral subquery for the one nearest row."""
    if not any(join.method == "ASOF" for join in select.args.get("joins") or []):
        return select
    select = select.copy()
    for join in select.args["joins"]:
        name, on = join.this.alias_or_name, join.args.get("on")
        bound = next((test for test in split(on) if isinstance(test, exp.GT | exp.GTE | exp.LT | exp.LTE)), None)
        own = [side for side in bound.iter_expressions() if name in exp.column_table_names(side)] if bound else []
        if join.method == "ASOF" and bound and len(own) == 1:
            is_latest = isinstance(bound, exp.GT | exp.GTE) == (own[0] is bound.right)
            nearest = (
                exp.select("*").from_(join.this).where(on).order_by(exp.Ordered(this=own[0].copy(), desc=is_latest))
            )
            join.replace(exp.Join(this=nearest.limit(1).subquery(name), side=join.side))
    return select


def as_aggregation(node: exp.Expr) -> exp.Select | None:
    """A PIVOT as the GROUP BY that gives the same numbers. Its columns differ, so no other query can read it."""
    source = node.args["from_"].this if node.args.get("from_") and not node.args.get("joins") else None
    if isinstance(node, exp.Pivot):
        pivot, source, spread, values = node, node.this, node.expressions, node.args.get("using")
    elif source and len(source.args.get("pivots") or []) == 1:
        pivot = source.args["pivots"][0]
        spread, values = pivot.args["fields"], pivot.expressions
    else:
        return None
    if pivot.args.get("unpivot") or not source:
        return None
    source, values = source.copy(), values or [call("count", exp.Star())]
    source.set("pivots", None)
    keys = [item.this if isinstance(item, exp.In) else item for item in spread]
    if group := pivot.args.get("group"):
        keys += group.expressions
    else:  # by every column that is not added up
        added = {column.name for value in values for column in value.find_all(exp.Column)}
        keys.append(exp.Star(except_=[exp.column(name) for name in added]))
    select = exp.select(*(item.copy() for item in (*keys, *values))).from_(source)
    if where := node.args.get("where"):
        select = select.where(where.this.copy())
    for item in spread:
        if (
            isinstance(item, exp.In)
            and item.expressions
            and all(value.unalias().is_string for value in item.expressions)
        ):
            select = select.where(item.this.isin(*(value.unalias() for value in item.expressions)))
    select.set("group", exp.Group(all=True))
    select.set("with_", node.args["with_"].copy() if node.args.get("with_") else None)
    return select


def nested_queries(node: exp.Expr) -> list[exp.Expr]:
    """The outermost ones within it."""

    def is_query(part: exp.Expr) -> bool:
        is_pivot = isinstance(part, exp.Pivot) and part.this is not None
        return part is not node and (is_pivot or isinstance(part, exp.Select | exp.SetOperation))

    return list(filter(is_query, node.walk(prune=is_query)))
