"""A sum, an average or a count runs over rows that a join repeated."""

from collections.abc import Iterator
from itertools import islice, takewhile

from sqlglot import exp

from salesagent.checks.queries.inspection import Inspection
from salesagent.checks.queries.keys import Fixed, links
from salesagent.checks.queries.lineage import calls, stored_ingredients
from salesagent.checks.queries.measures import Measure
from salesagent.checks.queries.model import Rows, Source, refs
from salesagent.checks.queries.prober import Reply
from salesagent.checks.queries.syntax import (
    arguments,
    bare,
    branches,
    call_name,
    guards,
    is_present,
    is_row_value,
    value_parts,
)
from salesagent.checks.queries.vocabulary import (
    concept,
    has_quantity,
    is_own_name,
    is_per_unit,
    says,
    stem,
    subject,
    words_of,
)
from salesagent.database.dialect import words
from salesagent.results import Finding
from salesagent.semantics.inference.naming import concept_of

_REPEATED = "SELECT 1 FROM probed GROUP BY {keys}, {row} HAVING count(*) > 1 LIMIT 1"
# If a group holds one row of the source, an average is right, and a count is of the repeats: a customer's orders.
_REPEATED_AMONG_OTHERS = (
    "SELECT 1 FROM (SELECT count(*) AS times, count(*) OVER (PARTITION BY {keys}) AS members "
    "FROM probed GROUP BY {keys}, {row}) AS counted WHERE times > 1 AND members > 1 LIMIT 1"
)
_REPEATED_IN_UNITS = (
    "SELECT 1 FROM (SELECT count(*) OVER (PARTITION BY {keys}, {row}) AS times "
    "FROM probed GROUP BY {keys}, {row}, {units}) AS counted WHERE times > 1 LIMIT 1"
)
_COUNT_WORDS = words("count cnt number total n of nb all active new unique distinct result value c")
_QUALIFIERS = words("with without per by in from who that having for")


def join_fanout(inspection: Inspection) -> Iterator[Finding]:
    for outer in inspection.measures:
        for measure, units in [(outer, []), *_over_collapsed_rows(outer)]:
            if not measure.distinct and len(measure.rows.sources) > 1:
                findings = (_check(inspection, measure, term, units) for term in _terms(measure.value))
                yield from islice(filter(None, findings), 1)


def _over_collapsed_rows(measure: Measure) -> Iterator[tuple[Measure, list[exp.Expr]]]:
    """A sum over a DISTINCT or a GROUP BY, with the values that tell its rows apart. Too many leave repeats."""
    for block in measure.inner_blocks() if measure.adds else []:
        units = block.keys if block.grouped else (block.distinct_on or block.outputs) * block.distinct
        inner = measure.inside(block) if units and not block.having else None
        if inner and refs(inner.value) and all(map(is_row_value, [inner.value, *units])):
            yield inner, [unit for unit in units if refs(unit)]


def _terms(value: exp.Expr) -> list[exp.Expr]:
    """The amounts that a value adds up. Each may belong to another table."""
    value = bare(value)
    if arms := branches(value):
        parts = [arm for _, arm in arms]
    elif isinstance(value, exp.Add | exp.Sub):
        parts = [value.left, value.right]
        # A price less a cost, or the days between two dates, is one fact about the pair of rows.
        if not all(map(_is_amount, parts)):
            return [value]
    elif isinstance(value, exp.Cast | exp.Neg) or call_name(value) in ("coalesce", "ifnull", "round", "abs"):
        parts = arguments(value)[:1] if isinstance(value, exp.Anonymous) else [value.this]
    else:
        return [] if isinstance(value, exp.Null) or (value.is_number and not float(value.to_py())) else [value]
    return [term for part in parts for term in _terms(part)]


def _is_amount(value: exp.Expr) -> bool:
    columns = stored_ingredients(value)
    are_numbers = all(ref.stored and ref.stored.kind == "number" for ref in columns)
    is_benchmark = calls(value, "avg", "min", "max")
    return are_numbers and not is_benchmark and not all(is_per_unit(ref.name) for ref in columns)


def _check(inspection: Inspection, measure: Measure, term: exp.Expr, units: list[exp.Expr]) -> Finding | None:
    rows = measure.rows.narrowed(*guards(term))
    owners = rows.among(*(part for part in value_parts(term) if isinstance(part, exp.Column)))
    is_count = measure.function == "count" or not owners
    if is_count:
        owners = _counted(measure, term, owners)
    elif _is_shared_out(term) or _is_price_of_each_row(measure, term, owners):
        return None
    # The term is sound if it has a row of its own in any one of the sources that it draws on.
    reach = {owner: Fixed(rows, measure.keys, [owner]) for owner in owners}
    if not owners or any(fixed.is_one_row or (units and all(map(fixed.has, units))) for fixed in reach.values()):
        return None
    owners.sort(key=lambda owner: -len(reach[owner].sources))
    may_stand_alone = (is_count or measure.function == "avg") and len(owners) == 1
    if may_stand_alone and any(is_own_name(ref) for ref in refs(*measure.keys) if ref.source is owners[0]):
        return None
    template = _REPEATED_IN_UNITS if units else _REPEATED_AMONG_OTHERS if may_stand_alone else _REPEATED
    confirmed = True
    for owner in owners:
        if not (reply := _repeats(inspection, rows, measure, term, owner, template, units)):
            return None
        confirmed &= reply.confirmed
    repeating = [source for source in rows.sources if source not in reach[owners[0]].sources]
    return Finding("join_fanout", _message(inspection.show(measure.call), owners[0], repeating, is_count), confirmed)


def _message(call: str, repeated: Source, repeating: list[Source], is_count: bool) -> str:
    others = " and ".join(source.title for source in repeating)
    fix = (
        f"Count DISTINCT values of the key of {repeated.title}, or name the column after what it does count."
        if is_count
        else f"Aggregate {others} to one row per join key in a subquery before joining, or test it with EXISTS, "
        "or complete the join condition. SUM(DISTINCT ...) is no fix: it drops equal amounts."
    )
    return (
        f"{call} takes rows of {repeated.title} more than once, "
        f"because the join repeats each of them for every matching row of {others}. {fix}"
    )


def _repeats(
    inspection: Inspection,
    rows: Rows,
    measure: Measure,
    term: exp.Expr,
    owner: Source,
    template: str,
    units: list[exp.Expr],
) -> Reply | None:
    present = [is_present(term)] if refs(term) else []
    if rows.is_optional(owner):
        present += [is_present(own.node()) for own, _ in links(rows) if own.source is owner][:1]
    return inspection.prober.witness(
        rows.narrowed(*present),
        template,
        # Which of its rows are picked has little bearing on whether the join repeats them.
        aside=lambda test: rows.among(test) == [owner] and test not in present,
        is_likely=measure.function == "sum" and not units and _joins_all_children(rows, measure, owner),
        keys=measure.keys,
        row=owner.identity(),
        units=units,
    )


def _joins_all_children(rows: Rows, measure: Measure, owner: Source) -> bool:
    """Whether a declared key leads to the owner from a table that nothing else in the query narrows down."""
    for own, other in links(rows):
        child = own.source.table
        if child and other.source is owner and not child.has_key_within([own.name]):
            is_declared = any(key.target is owner.table and key.columns == (own.name,) for key in child.foreign_keys)
            read = [ref for ref in refs(*rows.conditions, *measure.keys) if ref.source is own.source]
            if is_declared and read == [own]:
                return True
    return False


def _is_shared_out(term: exp.Expr) -> bool:
    """An amount that is divided by a count of rows is being spread over its repeats."""
    divisors = [part.right for part in value_parts(term) if isinstance(part, exp.Div)]
    return any(calls(divisor, "count") for divisor in divisors)


def _is_price_of_each_row(measure: Measure, term: exp.Expr, owners: list[Source]) -> bool:
    """Where rows have no quantity, each is one unit, and the sum of their looked-up prices is their worth."""
    columns = stored_ingredients(term)
    is_price = bool(columns) and all(is_per_unit(ref.name) for ref in columns)
    is_price_list = all(owner.table and concept(owner.table) != "order" for owner in owners)
    has_units = any(map(has_quantity, measure.rows.sources))
    return measure.function != "avg" and is_price and is_price_list and not has_units


def _counted(measure: Measure, term: exp.Expr, owners: list[Source]) -> list[Source]:
    """The sources whose rows a count may be meant to count. Its label decides, and else its column."""
    sources = measure.rows.sources
    named = [w for w in takewhile(lambda w: w not in _QUALIFIERS, words_of(measure.label)) if w not in _COUNT_WORDS]
    if says(measure.label, "pair combination"):
        return []
    if says(measure.label, "line row sold ordered purchased time"):
        return sources
    if not named:
        return owners or sources
    noun = named[-1]
    subjects = {source: subject(source.table) for source in sources if source.table}
    if same := [source for source, about in subjects.items() if about[-1:] == (noun,)]:
        return [source for source in same if source in owners] or same
    # A sale or an item can be an order, a line or a product.
    meant = None if noun in ("sale", "item", "purchase", "transaction") else concept_of((noun,))
    alike = [source for source in sources if meant and concept(source.table) == meant]
    names_its_column = any(stem(ref.name)[-1:] == (noun,) for ref in refs(term))
    return alike or (owners if names_its_column else sources)
