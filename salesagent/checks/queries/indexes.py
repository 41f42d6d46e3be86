"""How the keys and indexes of a large table lead to a few of its rows."""

from collections.abc import Container

from sqlglot import exp

from salesagent.checks.queries.keys import links
from salesagent.checks.queries.model import Rows, Source, ref_of, refs
from salesagent.checks.queries.syntax import RANGES, bare
from salesagent.database.catalog import Table
from salesagent.database.dialect import Dialect


def sample_order(table: Table, dialect: Dialect) -> list[str]:
    """Columns by which both ends of a table can be read without scanning it."""
    if table.has_rowid:
        return list(dialect.implicit_columns[:1])
    is_visible = set(table.primary_key) <= {column.name for column in table.visible_columns}
    return [dialect.quote(name) for name in table.primary_key if is_visible]


def looked_up(rows: Rows, large: Container[Table]) -> set[Source]:
    """The tables that need no sample, because an index leads to their few rows from those of another source."""
    found: dict[Source, Source] = {}
    pairs = [] if rows.keeps_order else list(links(rows))
    start = next((s for s in rows.sources if s.table in large and seeks_in(s, rows)), None)
    for target, other in dict.fromkeys((one.source, other.source) for one, other in pairs):
        if not target.table or target is start or found.get(other) is target:
            continue
        own = [one for one, partner in pairs if (one.source, partner.source) == (target, other)]
        is_by_key = target.table.has_key_within(ref.name for ref in own)
        is_by_index = other is start and any(ref.stored and ref.stored.indexed for ref in own)
        if (is_by_key or is_by_index) and (rows.is_optional(target) or not rows.is_optional(other)):
            found[target] = other
    return set(found)


def seeks_in(source: Source, rows: Rows) -> list[exp.Expr]:
    """The query's filters on one indexed column of the source. They make a better sample than its two ends."""
    tests = [] if rows.is_optional(source) else [test for test in rows.where if is_seek(test, source)]
    return [test for test in tests if refs(test) == refs(tests[0])]


def is_seek(test: exp.Expr, source: Source) -> bool:
    """Whether an index of the source finds the rows that pass this test."""
    test = bare(test)
    if not isinstance(test, (exp.EQ, exp.In, exp.Is, *RANGES)) or test.args.get("negate") or test.find(exp.Subquery):
        return False
    ref = ref_of(test.this)
    return ref is not None and refs(test) == [ref] and ref.source is source and bool(ref.stored and ref.stored.indexed)
