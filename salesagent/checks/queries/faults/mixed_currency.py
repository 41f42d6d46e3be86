"""Amounts in different currencies are added."""

from collections.abc import Iterator

from sqlglot import exp

from salesagent.checks.queries.currency import names_currency, path_to_currency, with_currency
from salesagent.checks.queries.inspection import Inspection
from salesagent.checks.queries.keys import Fixed
from salesagent.checks.queries.lineage import calls, ingredients, stored_ingredients
from salesagent.checks.queries.measures import Measure
from salesagent.checks.queries.model import Ref, Rows, Source, refs
from salesagent.checks.queries.syntax import ancestors, guards, is_present, value_parts
from salesagent.checks.queries.vocabulary import (
    CURRENCY_WORDS,
    concept,
    is_exchange_rate,
    is_key_name,
    says,
    stem,
)
from salesagent.results import Finding

_MIXED = (
    "SELECT 1 FROM probed GROUP BY {keys} HAVING count(DISTINCT upper(trim(CAST({currency} AS varchar)))) > 1 LIMIT 1"
)
_MONEY = """
    amount total subtotal price revenue sale turnover value cost cogs fee freight shipping tax vat profit net gross
    paid payment refund refunded charge spend spent balance commission discount cent mrr arr tip due billed local
"""
_COUNTED = "quantity count ratio point weight day score item"


def mixed_currency(inspection: Inspection) -> Iterator[Finding]:
    for measure in inspection.all_measures:
        if measure.adds and (finding := _check(inspection, measure)):
            yield finding


def _check(inspection: Inspection, measure: Measure) -> Finding | None:
    for node in value_parts(measure.value):
        amount = _local_amount(node, measure) if isinstance(node, exp.Column) else None
        if not amount or not amount.source.table:
            continue
        path = path_to_currency(amount.source.table, inspection.catalog)
        if path is None:
            continue
        if not (found := with_currency(measure.rows, refs(node)[0].source, amount.source.table, path)):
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
    if not amount or calls(node, "count"):
        return None
    products = (part for part in (*ancestors(node), *ingredients(node)) if isinstance(part, exp.Mul | exp.Div))
    return None if any(_changes_unit(product, measure) for product in products) else amount


def _changes_unit(product: exp.Mul | exp.Div, measure: Measure) -> bool:
    is_ratio = isinstance(product, exp.Div) and any(_is_money(r, measure) for r in stored_ingredients(product.right))
    read = refs(product) + stored_ingredients(product)
    is_from_rate_table = any(says(ref.source.title, "fx rate exchange currency") for ref in read)
    is_from_rate_table = is_from_rate_table or any(_lists_rates(ref.source, measure.rows) for ref in read)
    return is_ratio or is_from_rate_table or any(is_exchange_rate(r.name) or names_currency(r.name) for r in read)


def _lists_rates(source: Source, rows: Rows) -> bool:
    """Rows that the query spells out and joins by currency hold rates, whatever they are called."""
    if not source.query or any(block.rows.sources for block in source.query.blocks):
        return False
    ties = (test for test in rows.conditions if source in rows.among(test))
    return any(names_currency(ref.name) for test in ties for ref in refs(test) + stored_ingredients(test))


def _is_money(ref: Ref, measure: Measure) -> bool:
    name = ref.name
    may_be_a_fraction = measure.function == "avg" and stem(name) == ("discount",)
    is_a_count = says(name, "rate percent") or (says(name, _COUNTED) and not says(name, "price cost amount"))
    is_in_units = says(name, "unit") and not says(name, "price cost amount value")
    is_other = is_a_count or is_in_units or may_be_a_fraction or is_key_name(name) or says(name, CURRENCY_WORDS)
    return says(name, _MONEY) and not is_other
