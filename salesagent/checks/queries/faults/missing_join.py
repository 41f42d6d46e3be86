"""Two tables are crossed by accident."""

from collections.abc import Iterator
from itertools import permutations

from sqlglot import exp

from salesagent.checks.queries.inspection import Inspection
from salesagent.checks.queries.keys import Fixed, connected
from salesagent.checks.queries.model import Rows, Source, query_of
from salesagent.checks.queries.prober import Reply
from salesagent.checks.queries.syntax import RANGES, bare, split
from salesagent.checks.queries.vocabulary import is_key_name, stem, subject
from salesagent.results import Finding


def missing_join(inspection: Inspection) -> Iterator[Finding]:
    rows = inspection.block.rows
    if len(rows.sources) < 2:
        return
    islands = [island for island in _islands(inspection) if _holds_data(island) and not Fixed(island).is_one_row]
    if len(islands) < 2 or _is_grid(inspection, islands):
        return
    crossed = [(island, reply) for island in islands if (reply := _second_row(inspection, island))][:2]
    if len(crossed) > 1:
        one, other = (" and ".join(source.title for source in island.sources) for island, _ in crossed)
        yield Finding(
            "missing_join",
            f"No condition links {one} to {other}, so each row of one is paired with every row of the other, "
            "and sums and counts are multiplied. Join them on their key with JOIN ... ON; a condition that is "
            "part of an OR links only some of the rows. If every pair is wanted, write CROSS JOIN.",
            all(reply.confirmed for _, reply in crossed),
        )


def _islands(inspection: Inspection) -> list[Rows]:
    """The groups of sources that nothing ties to each other."""
    rows = inspection.block.rows
    ties = [tie for test in rows.conditions for tie in _ties(test, rows)]
    # A comparison or a subquery among the results relates the rows too, as in sum(CASE WHEN day <= month_end ...).
    for node in (node for output in inspection.block.outputs for node in output.walk()):
        if isinstance(node, exp.Predicate) or query_of(node):
            ties.append(set(rows.among(node)))
    for source in rows.sources:
        read = [ref.node() for ref in source.query.outer] if source.query else filter(None, [source.function])
        ties.append({source, *rows.among(*read)})
    islands: list[set[Source]] = []
    for source in rows.sources:
        if not any(source in island for island in islands):
            islands.append(connected(source, ties))
    return [rows.only(island) for island in islands]


def _ties(test: exp.Expr, rows: Rows) -> list[set[Source]]:
    """The sets of sources that a condition relates. Under OR, those that every alternative relates."""
    test = bare(test)
    if isinstance(test, exp.And):
        return [tie for part in split(test) for tie in _ties(part, rows)]
    if not isinstance(test, exp.Or):
        return [set(rows.among(test))]
    alternatives = [_ties(part, rows) for part in split(test, exp.Or)]
    if not any(isinstance(part, exp.And) for part in split(test, exp.Or)):  # as in a.k = b.k OR b.k IS NULL
        return [tie for ties in alternatives for tie in ties]
    return [set.intersection(*(connected(source, ties) for ties in alternatives)) for source in rows.among(test)]


def _holds_data(island: Rows) -> bool:
    """Lists that the query makes up, such as scenarios or a series of months, are there to be crossed."""
    return any(source.table or (source.query and source.query.tables()) for source in island.sources)


def _is_grid(inspection: Inspection, islands: list[Rows]) -> bool:
    """Whether all pairs are wanted: they are asked for, and nothing is totalled over tables that belong together."""
    rows = inspection.block.rows
    are_lists = all(_is_list(source) for island in islands for source in island.sources)
    is_asked_for = are_lists or any(join.crossed for join in rows.joins)
    adds_up = any(not measure.distinct for measure in inspection.measures)
    return is_asked_for and not (adds_up and any(_could_be_joined(*pair) for pair in permutations(islands, 2)))


def _could_be_joined(one: Rows, other: Rows) -> bool:
    """Whether a declared key or a column's name leads from one to a table of the other."""
    tables = [source.table for source in other.sources if source.table]
    keys = [key for source in one.sources if source.table for key in source.table.foreign_keys]
    named = {stem(name)[-1:] for source in one.sources for name in source.names if is_key_name(name)}
    return any(key.target in tables for key in keys) or any(subject(table)[-1:] in named for table in tables)


def _is_list(source: Source) -> bool:
    return source.query is not None and all(block.distinct for block in source.query.blocks)


def _second_row(inspection: Inspection, island: Rows) -> Reply | None:
    return inspection.prober.witness(
        island,
        "SELECT 1 FROM (SELECT count(*) AS n FROM (SELECT 1 FROM probed LIMIT 2) AS head) AS counted WHERE n > 1",
        aside=lambda test: isinstance(test, RANGES),
        is_likely=not island.where and any(source.table for source in island.sources),
    )
