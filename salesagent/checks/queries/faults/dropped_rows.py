"""An inner join drops fact rows with a NULL or orphan key from a total."""

from collections.abc import Iterator

from salesagent.checks.queries.inspection import Inspection
from salesagent.checks.queries.keys import Fixed, connected, links
from salesagent.checks.queries.measures import Measure
from salesagent.checks.queries.model import Ref, Rows, Source, refs
from salesagent.checks.queries.syntax import branches, is_null, value_parts
from salesagent.checks.queries.vocabulary import concept, is_own_key, is_own_name
from salesagent.results import Finding

_LOST = (
    "SELECT count(*), sum(CASE WHEN {lost} THEN 1 ELSE 0 END) FROM probed HAVING max(CASE WHEN {lost} THEN 1 END) = 1"
)


def dropped_rows(inspection: Inspection) -> Iterator[Finding]:
    seen: set[tuple[Source, Source]] = set()
    for measure in inspection.measures:
        for pairs in _lookups(measure.rows):
            join = pairs[0][0].source, pairs[0][1].source
            if join not in seen and (beyond := _side_that_only_describes(inspection, measure, pairs)):
                seen.add(join)
                if finding := _check(inspection, measure, pairs, beyond):
                    yield finding


def _lookups(rows: Rows) -> Iterator[list[tuple[Ref, Ref]]]:
    """The inner joins by which a row finds the one row that describes it, as pairs of its column and the key."""
    joins: dict[tuple[Source, Source], list[tuple[Ref, Ref]]] = {}
    for own, key in links(rows.without(lambda test: test not in rows.where)):
        joins.setdefault((own.source, key.source), []).append((own, key))
    for (fact, target), pairs in joins.items():
        if not target.table or target.table is fact.table or rows.is_optional(target):
            continue
        names, keys = [own.name for own, _ in pairs], [key.name for _, key in pairs]
        is_to_key = target.table.has_key_within(keys) or (len(keys) == 1 and is_own_key(target.table, keys[0]))
        # From its own key, a join asks which rows have a counterpart, such as the orders with a shipment.
        is_from_key = fact.table is not None and len(names) == 1 and is_own_key(fact.table, names[0])
        if is_to_key and not is_from_key:
            yield pairs


def _side_that_only_describes(inspection: Inspection, measure: Measure, pairs: list[tuple[Ref, Ref]]) -> set[Source]:
    """The looked-up table and all that hangs on it. Empty if the query means to take only rows that have a match."""
    rows, (own, key) = measure.rows, pairs[0]
    ties = [set(rows.among(test)) for test in rows.conditions]
    beyond = connected(key.source, [tie for tie in ties if tie != {own.source, key.source}])
    inner_ties = [set(rows.among(test)) for test in rows.where]
    tests = [test for part in value_parts(measure.value) for test, _ in branches(part) if test]
    is_filtered = any(len(tie) == 1 and tie <= beyond for tie in inner_ties) or beyond & set(rows.among(*tests))
    counted = set(refs(measure.value))
    is_about_match = bool(counted) and all(ref.source in beyond or ref == own for ref in counted)
    if own.source in beyond or is_filtered or is_about_match:
        return set()
    is_broken_down = bool(beyond & set(rows.among(*measure.keys)))
    is_ranking = is_broken_down and bool(inspection.block.limit or inspection.block.having)
    return set() if is_ranking or any(_lists_each(measure, source) for source in beyond) else beyond


def _lists_each(measure: Measure, source: Source) -> bool:
    """A figure for each customer or product is right whatever belongs to none of them."""
    if concept(source.table) not in ("customer", "rep", "product", "supplier", "order"):
        return False
    is_by_name = any(is_own_name(ref) for ref in refs(*measure.keys) if ref.source is source)
    fixed = Fixed(measure.rows, measure.keys)
    is_by_key = any(fixed.has(key.node()) for _, key in links(measure.rows) if _is_key_of(key, source))
    return is_by_name or is_by_key or source in fixed.sources


def _is_key_of(ref: Ref, source: Source) -> bool:
    return ref.source is source and source.table is not None and is_own_key(source.table, ref.name)


def _is_unique(inspection: Inspection, columns: list[Ref]) -> bool:
    rows, keys = Rows.of(columns[0].source), [column.node() for column in columns]
    repeated = "SELECT 1 FROM probed GROUP BY {keys} HAVING count(*) > 1 LIMIT 1"
    return Fixed(rows, keys).is_one_row or not inspection.prober.witness(rows, repeated, keys=keys)


def _check(
    inspection: Inspection, measure: Measure, pairs: list[tuple[Ref, Ref]], beyond: set[Source]
) -> Finding | None:
    own, key = pairs[0]
    target = key.source
    facts = measure.rows.only(set(measure.rows.sources) - beyond)
    assert target.table
    # Against a sample of the other table, every key would look like an orphan.
    if inspection.prober.is_large(target) and not target.table.has_key_within(key.name for _, key in pairs):
        rows, lost = facts, is_null(own.node())
    else:
        rows = facts.left_joined(target, ((left.node(), right.node()) for left, right in pairs))
        lost = is_null(key.node())
    reply = inspection.prober.witness(rows, _LOST, lost=lost)
    if not reply or target in reply.sampled or (reply.sampled and rows.is_optional(own.source)):
        return None
    total, missing = reply.rows[0]
    # Such as a coupon, which most orders lack.
    is_optional_extra = 2 * missing > total and bool(beyond & set(measure.rows.among(*measure.keys, measure.value)))
    if is_optional_extra or not _is_unique(inspection, [key for _, key in pairs]):
        return None
    return Finding(
        "dropped_rows",
        f"The inner join to {target.title} leaves rows of {own.source.title} out of {inspection.show(measure.call)}: "
        f"their {own.name} is NULL or has no match. Use LEFT JOIN, with COALESCE to label those rows, or drop the "
        f"join. If only matched rows are wanted, say so with WHERE {inspection.show(key.node())} IS NOT NULL.",
        reply.confirmed,
    )
