"""Amounts in different currencies are added."""

from collections.abc import Iterator

from sqlglot import exp

from salesagent.checks.queries.inspection import Inspection
from salesagent.checks.queries.keys import Fixed
from salesagent.checks.queries.lineage import ingredients, origin, stored_ingredients
from salesagent.checks.queries.measures import Measure
from salesagent.checks.queries.model import Join, Ref, Rows, Source, refs
from salesagent.checks.queries.syntax import ancestors, call_name, guards, is_present, value_parts
from salesagent.checks.queries.vocabulary import (
    CURRENCY_WORDS,
    concept,
    is_exchange_rate,
    is_key_name,
    is_own_key,
    says,
    stem,
    subject,
)
from salesagent.database.catalog import Catalog, ForeignKey, Table
from salesagent.results import Finding

_MIXED = (
    "SELECT 1 FROM probed GROUP BY {keys} HAVING count(DISTINCT upper(trim(CAST({currency} AS varchar)))) > 1 LIMIT 1"
)
_MONEY = """
    amount total subtotal price revenue sale turnover value cost cogs fee freight shipping tax vat profit net gross
    paid payment refund refunded charge spend spent balance commission discount cent mrr arr tip due billed local
"""
_COUNTED = "quantity count ratio point weight day score item"
_FARTHEST = 2  # from a return to its line, and on to the order


def mixed_currency(inspection: Inspection) -> Iterator[Finding]:
    for measure in inspection.all_measures:
        if measure.adds and (finding := _check(inspection, measure)):
            yield finding


def _check(inspection: Inspection, measure: Measure) -> Finding | None:
    for node in value_parts(measure.value):
        amount = _local_amount(node, measure) if isinstance(node, exp.Column) else None
        if not amount or not amount.source.table:
            continue
        path = _path_to_currency(amount.source.table, inspection.catalog)
        if path is None:
            continue
        if not (found := _with_currency(measure.rows, refs(node)[0].source, amount.source.table, path)):
            inner = (measure.inside(block) for block in measure.inner_blocks() if not block.keeps_rows)
            return next(filter(None, (_check(inspection, each) for each in inner if each)), None)
        rows, currency = found
        rows = rows.narrowed(*guards(node), is_present(node))
        if currency in refs(*inspection.block.having) or Fixed(rows, measure.keys).has(currency.node()):
            continue
        if reply := inspection.prober.witness(rows, _MIXED, keys=measure.keys, currency=currency.node()):
            return Finding(
                "mixed_currency",
                f"{inspection.show(measure.call)} adds amounts in different currencies, as {currency.title} shows. "
                f"Group by {currency.name}, filter to one currency, or convert each amount before adding.",
                # That a customer or a store has a currency does not prove that the amounts are kept in it.
                reply.confirmed and (not path or concept(path[-1].target) not in ("customer", "store", "rep")),
            )
    return None


def _local_amount(node: exp.Expr, measure: Measure) -> Ref | None:
    """The stored amount behind a column, unless the query converts it or makes a ratio of it."""
    amount = next((ref for ref in stored_ingredients(node) if _is_money(ref, measure)), None)
    if not amount or any(call_name(part) == "count" for part in ingredients(node)):
        return None
    products = (part for part in (*ancestors(node), *ingredients(node)) if isinstance(part, exp.Mul | exp.Div))
    return None if any(_changes_unit(product, measure) for product in products) else amount


def _changes_unit(product: exp.Mul | exp.Div, measure: Measure) -> bool:
    is_ratio = isinstance(product, exp.Div) and any(_is_money(r, measure) for r in stored_ingredients(product.right))
    read = refs(product) + stored_ingredients(product)
    is_from_rate_table = any(says(ref.source.title, "fx rate exchange currency") for ref in read)
    is_from_rate_table = is_from_rate_table or any(_lists_rates(ref.source, measure.rows) for ref in read)
    return is_ratio or is_from_rate_table or any(is_exchange_rate(r.name) or _names_currency(r.name) for r in read)


def _lists_rates(source: Source, rows: Rows) -> bool:
    """Rows that the query spells out and joins by currency hold rates, whatever they are called."""
    if not source.query or any(block.rows.sources for block in source.query.blocks):
        return False
    ties = (test for test in rows.conditions if source in rows.among(test))
    return any(_names_currency(ref.name) for test in ties for ref in refs(test) + stored_ingredients(test))


def _is_money(ref: Ref, measure: Measure) -> bool:
    name = ref.name
    may_be_a_fraction = measure.function == "avg" and stem(name) == ("discount",)
    is_a_count = says(name, "rate percent") or (says(name, _COUNTED) and not says(name, "price cost amount"))
    is_in_units = says(name, "unit") and not says(name, "price cost amount value")
    is_other = is_a_count or is_in_units or may_be_a_fraction or is_key_name(name) or says(name, CURRENCY_WORDS)
    return says(name, _MONEY) and not is_other


def _names_currency(name: str) -> bool:
    is_another = says(name, "rate amount total price preferred default base reporting home to target")
    return says(name, "currency") and not is_another and stem(name)[-1] in ("currency", "iso", "name")


def _currency_name(table: Table) -> str | None:
    return next((column.name for column in table.visible_columns if _names_currency(column.name)), None)


def _path_to_currency(table: Table, catalog: Catalog, steps: int = _FARTHEST) -> list[ForeignKey] | None:
    """The keys that lead to the table that says which currency this one's amounts are in. Empty if it says so."""
    if _currency_name(table):
        return []
    paths = []
    for key in _parents(table, catalog) if steps else []:
        # What a product or a supplier is priced in says nothing of what it was sold in.
        is_candidate = key.target is not table and concept(key.target) not in ("product", "supplier")
        if is_candidate and (rest := _path_to_currency(key.target, catalog, steps - 1)) is not None:
            paths.append([key, *rest])
    return min(paths, key=lambda path: (concept(path[-1].target) != "order", len(path)), default=None)


def _parents(table: Table, catalog: Catalog) -> list[ForeignKey]:
    """By the declared keys, or where there are none by the names."""
    if table.foreign_keys:
        return table.foreign_keys
    own = [c.name for c in table.visible_columns if is_key_name(c.name) and stem(c.name) not in ((), subject(table))]
    return [
        ForeignKey((name,), other, (key.name,))
        for name in own
        for other in catalog.visible_tables
        if other is not table and other.kind != "view"
        for key in other.visible_columns[:2]
        if (key.name == name or (not stem(key.name) and stem(name) == subject(other))) and is_own_key(other, key.name)
    ]


def _with_currency(rows: Rows, source: Source, table: Table, path: list[ForeignKey]) -> tuple[Rows, Ref] | None:
    """The column that holds the currency, and the rows with any table joined that it takes to reach it."""
    holder = path[-1].target if path else table
    name = _currency_name(holder)
    assert name
    for candidate in sorted(rows.sources, key=lambda other: other is not source):
        if candidate.table is holder:
            return rows, Ref(candidate, candidate.names.index(name))
        for position in range(len(candidate.names)) if candidate.query else ():
            stored = origin(candidate.column(position))
            if stored and stored.source.table is holder and stored.name == name:
                return rows, Ref(candidate, position)
    if source.table is not table:
        return None
    for key in path:
        parent = Source.of_table(key.target, key.target.name)
        own, theirs = source.named(key.columns), parent.named(key.target_columns)
        if not own or not theirs:
            return None
        on = tuple(exp.EQ(this=left, expression=right) for left, right in zip(own, theirs, strict=True))
        rows, source = Rows((*rows.joins, Join(parent, "LEFT", on)), rows.where), parent
    return rows, Ref(source, source.names.index(name))
