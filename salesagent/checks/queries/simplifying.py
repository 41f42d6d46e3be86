"""Merges plain subqueries into the SELECTs that use them, so that a check sees the tables behind a CTE or a view."""

from collections.abc import Iterable
from dataclasses import replace

from sqlglot import exp

from salesagent.checks.queries.model import Block, Join, Query, Rows, Source, query_of, ref_of, refs
from salesagent.checks.queries.syntax import EXTREMES, call_name, enclosed, is_row_value

_MOST_NODES_COPIED = 400  # an expression that each step uses twice doubles with every merge


def simplify(query: Query) -> None:
    for block in query.blocks:
        _drop_unused_outputs(block)
        for inner in block.subqueries():
            simplify(inner)
        for source in block.rows.sources:
            _merge(block, source)


def seen_from_inside(node: exp.Expr, source: Source, inner: Block) -> exp.Expr:
    """The expression, with the source's columns replaced by what one of its SELECTs puts in them."""

    def replaced(part: exp.Expr) -> exp.Expr:
        ref = ref_of(part) if isinstance(part, exp.Column) else None
        if not ref or ref.source is not source:
            return part
        value = enclosed(inner.outputs[ref.position])
        if "label" in part.meta:
            value.meta["label"] = part.meta["label"]
        return value

    return node.transform(replaced)


def _drop_unused_outputs(block: Block) -> None:
    """A fault in a column that nothing reads spoils no number."""
    read = {*refs(*block.expressions), *block.rows.lateral}
    for source in block.rows.sources:
        if source.query and source.query.only_appends:
            _keep_outputs(source.query, {ref.position for ref in read if ref.source is source})
    for node in block.nodes():
        if isinstance(node, exp.Exists) and (query := query_of(node.this)) and query.only_appends:
            _keep_outputs(query, set())


def _keep_outputs(query: Query, positions: set[int]) -> None:
    for block in query.blocks:
        for position, output in enumerate(block.outputs):
            # A lone min or max decides which row SQLite takes the other columns from.
            if position not in positions and not block.distinct and call_name(output) not in EXTREMES:
                block.outputs[position] = exp.Null()


def _merge(block: Block, source: Source) -> None:
    inner = source.query.only_block if source.query and not source.query.outer else None
    place = block.rows.sources.index(source)
    join = block.rows.joins[place]
    if not inner or not _is_plain(inner) or block.rows.keeps_order or _is_read_by_subquery(block, source):
        return
    first, *rest = inner.rows.joins
    if not join.side:
        joins, where = [replace(first, crossed=join.crossed), *rest], inner.rows.where
    elif not rest and all(ref_of(output) or isinstance(output, exp.Null) for output in inner.outputs):
        joins, where = [Join(first.source, join.side, (*join.on, *inner.rows.where))], ()
    else:
        return  # its computed columns would no longer be NULL where the outer join finds no row

    def rewritten(nodes: Iterable[exp.Expr]) -> list[exp.Expr]:
        return [seen_from_inside(node, source, inner) for node in nodes]

    joins = [*block.rows.joins[:place], *joins, *block.rows.joins[place + 1 :]]
    joins = [replace(join, on=tuple(rewritten(join.on))) for join in joins]
    block.rows = Rows(tuple(joins), (*where, *rewritten(block.rows.where)))
    for clause in (block.outputs, block.keys, block.having, block.qualify, block.order, block.distinct_on):
        clause[:] = rewritten(clause)


def _is_plain(block: Block) -> bool:
    is_short = all(len(list(output.walk())) <= _MOST_NODES_COPIED for output in block.outputs)
    has_movable_rows = bool(block.rows.joins) and not block.rows.keeps_order
    return block.keeps_rows and has_movable_rows and is_short and all(map(is_row_value, block.outputs))


def _is_read_by_subquery(block: Block, source: Source) -> bool:
    read = [ref for query in block.subqueries() for ref in query.outer]
    read += refs(*(other.function for other in block.rows.sources if other.function))
    return any(ref.source is source for ref in read)
