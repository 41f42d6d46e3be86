"""The sums, averages and counts of a query, each with the rows that it runs over."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from sqlglot import exp

from salesagent.checks.queries.keys import equalities
from salesagent.checks.queries.model import Block, Rows, query_of, refs
from salesagent.checks.queries.simplifying import seen_from_inside
from salesagent.checks.queries.syntax import SUMS, arguments, call_name, is_row_value, label_of, window_of


@dataclass(frozen=True, eq=False)
class Measure:
    call: exp.Expr  # as the query has it
    value: exp.Expr  # what each row brings; 1 for count(*)
    rows: Rows
    keys: list[exp.Expr]  # the rows that agree on these make one number
    distinct: bool
    label: str
    is_of_groups: bool  # as in sum(sum(x)) OVER ()

    @property
    def function(self) -> str:
        return call_name(self.call)

    @property
    def adds(self) -> bool:
        return self.function in SUMS

    def inside(self, block: Block) -> "Measure | None":
        """The same measure over the rows of a SELECT that makes up its only source."""
        source = self.rows.sources[0]
        outer = [*self.rows.where, *self.keys, self.value]
        if block.limit or block.qualify or any(query_of(part) for node in outer for part in node.walk()):
            return None
        where, keys = ([seen_from_inside(n, source, block) for n in nodes] for nodes in (self.rows.where, self.keys))
        if not all(map(is_row_value, where + keys)):
            return None
        value = seen_from_inside(self.value, source, block)
        return replace(self, value=value, rows=block.rows.narrowed(*where), keys=keys)

    def inner_blocks(self) -> list[Block]:
        query = self.rows.sources[0].query if len(self.rows.sources) == 1 else None
        return query.blocks if query and query.only_appends else []


def measures(block: Block) -> list[Measure]:
    found: dict[exp.Expr, Measure] = {}
    for node in block.nodes():
        if call_name(node) in SUMS | {"count"}:
            whole = window_of(node) or (node.parent if isinstance(node.parent, exp.Filter) else node)
            found.setdefault(whole, _measure(node, block))
    return [each for measure in found.values() for each in _at_every_level(measure)]


def group_keys(block: Block) -> list[exp.Expr]:
    """Those of GROUP BY, and what a correlated subquery is run for each value of."""
    rows = block.rows
    tied = [own for own, other in equalities(rows) if rows.is_correlated(other) and not rows.is_correlated(own)]
    return block.keys + tied


def _measure(call: exp.Expr, block: Block) -> Measure:
    value = next(iter(arguments(call)), exp.Star())
    distinct = isinstance(value, exp.Distinct)
    value = value.expressions[0] if distinct else value
    value = exp.Literal.number(1) if isinstance(value, exp.Star) else value.copy()
    keys = group_keys(block)
    if window := window_of(call):
        keys = ([] if block.grouped else keys) + (window.args.get("partition_by") or [])
    rows = block.rows.narrowed(call.parent.expression.this) if isinstance(call.parent, exp.Filter) else block.rows
    return Measure(call, value, rows, keys, distinct, label_of(call), is_of_groups=bool(window) and block.grouped)


def _at_every_level(measure: Measure) -> Iterator[Measure]:
    """Through the subqueries that pass rows on but could not be merged, such as a UNION ALL."""
    yield measure
    alone = _over_its_own_source(measure)
    for block in alone.inner_blocks():
        if block.keeps_rows and (inner := alone.inside(block)) and is_row_value(inner.value):
            yield from _at_every_level(inner)


def _over_its_own_source(measure: Measure) -> Measure:
    """Without the other sources. Rows that those could tell apart, or filter apart, count as separate groups."""
    rows, owners = measure.rows, measure.rows.among(measure.value)
    if len(owners) != 1 or len(rows.sources) == 1:
        return measure
    own = [test for test in rows.conditions if rows.among(test) == owners]
    shared = [test for test in rows.conditions if rows.among(test) != owners]
    keys = [ref.node() for ref in refs(*shared, *measure.keys) if ref.source is owners[0]]
    return replace(measure, rows=Rows.of(owners[0]).narrowed(*own), keys=keys)
