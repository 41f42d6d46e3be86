"""What declared keys and equalities prove without a look at the data."""

from collections.abc import Iterable, Iterator

from sqlglot import exp

from salesagent.checks.queries.model import Block, Ref, Rows, Source, ref_of, refs
from salesagent.checks.queries.syntax import bare, call_name, is_row_value


def equalities(rows: Rows) -> Iterator[tuple[exp.Expr, exp.Expr]]:
    """Each one both ways round."""
    for test in map(bare, rows.conditions):
        if isinstance(test, exp.EQ | exp.NullSafeEQ) and not isinstance(test.right, exp.Any):
            yield bare(test.left), bare(test.right)
            yield bare(test.right), bare(test.left)


def links(rows: Rows) -> Iterator[tuple[Ref, Ref]]:
    """The equalities between columns of two of its sources, both ways round."""
    for left, right in equalities(rows):
        one, other = ref_of(left), ref_of(right)
        if one and other and one.source is not other.source and {one.source, other.source} <= set(rows.sources):
            yield one, other


def connected(start: Source, groups: Iterable[Iterable[Source]]) -> set[Source]:
    """The sources that can be reached from `start`, if those of each group reach one another."""
    reached, pending = {start}, [set(group) for group in groups]
    while touching := [group for group in pending if group & reached and group - reached]:
        reached.update(*touching)
    return reached


class Fixed:
    """What can have only one value, once some values or the rows of some sources are given."""

    def __init__(self, rows: Rows, values: Iterable[exp.Expr] = (), sources: Iterable[Source] = ()) -> None:
        self._rows = rows
        self._values = set(map(bare, values))
        self.sources = set(sources)
        pairs = list(equalities(rows))
        progress = -1
        while progress < (progress := len(self._values) + len(self.sources)):
            self._values |= {left for left, right in pairs if self.has(right)}
            self.sources |= {s for s in rows.sources if s not in self.sources and self._has_one_row(s)}

    @property
    def is_one_row(self) -> bool:
        return self.sources.issuperset(self._rows.sources)

    def has(self, node: exp.Expr) -> bool:
        return bare(node) in self._values or (is_row_value(node) and all(map(self._has_column, refs(node))))

    def _has_column(self, ref: Ref) -> bool:
        is_constant_here = ref.source not in self._rows.sources
        return is_constant_here or ref.source in self.sources or ref in map(ref_of, self._values)

    def _has_one_row(self, source: Source) -> bool:
        given = [ref for ref in map(ref_of, self._values) if ref and ref.source is source]
        if source.table:
            return source.table.has_key_within(ref.name for ref in given)
        block = source.query.only_block if source.query else None
        return block is not None and _gives_one_row(block, [block.outputs[ref.position] for ref in given])


def _gives_one_row(block: Block, given: list[exp.Expr]) -> bool:
    if block.limit == exp.Literal.number(1):
        return True
    fixed = Fixed(block.rows, given)
    keys = [block.keys] * block.grouped + [block.distinct_on or block.outputs] * block.distinct
    picked = [test.this for test in map(bare, block.qualify) if isinstance(test, exp.EQ) and test.right.is_number]
    for value in map(bare, given + picked):
        if isinstance(value, exp.Window) and call_name(value.this) == "row_number":
            keys.append(value.args.get("partition_by") or [])
    return fixed.is_one_row or any(all(map(fixed.has, key)) for key in keys)
