"""Rows that share the sales' table, and are plans, purchases, trials, or parts of another line."""

from collections import Counter
from collections.abc import Iterator

from salesagent.database.dialect import words as word_set
from salesagent.semantics.inference import flags, headers
from salesagent.semantics.inference.naming import concept_of
from salesagent.semantics.inference.star import Star
from salesagent.semantics.inference.status_columns import excluding
from salesagent.semantics.inference.survey import Field
from salesagent.semantics.inference.totals import mostly_equal
from salesagent.semantics.model import StandingFilter
from salesagent.spelling import phrase_key

Marked = Iterator[tuple[StandingFilter, Field]]  # each with the column that it tests

_SOLD = word_set("sell sale sales sold")
_STILL_SOLD = _SOLD | word_set("free gift sample comp promo bonus return refund exchange replacement")
# What the sales are called, and what stands beside them in the same column.
_OPPOSITES = {
    word_set("actual actuals act ist"): word_set("budget bud bgt forecast fcst fct fc reforecast plan target quota"),
    _SOLD: word_set("buy purchase purchases bought"),
    word_set("production prod live"): word_set("sandbox test staging dev"),
}


_VERSIONS = word_set("original revised latest annual rolling final v fy q")


def beside_the_actual_sales(star: Star) -> Marked:
    """By a column of any name, if each of its values is the one or the other."""
    places = [*star.sale_tables, *(p for p in star.lookups if p.parent in star.sale_tables and not p.concept)]
    for item in (f for place in places for f in place.fields if f.column.kind == "text" and f not in star.joined):
        keys = {value: phrase_key(str(value)).split() for value in set(item.values[:2_000])}
        for sales, others in _OPPOSITES.items() if 1 < len(keys) <= 8 else ():
            real = {value for value, words in keys.items() if words and set(words) <= sales}
            rest = [{word for word in keys[value] if word.isalpha()} - _VERSIONS for value in keys.keys() - real]
            if real and rest and all(words and words <= others for words in rest):
                yield excluding(item, sorted(keys.keys() - real)), item


def movements_beside_the_sales(star: Star) -> Marked:
    """A stock ledger names its sales as such. Under another name, it has no amount on its other kinds of row."""
    amounts = star.money.readings[0].sample
    kinds = (f for f in star.fact.fields if f.column.kind == "text" and f.has("type kind action movement event"))
    is_of_stock = not {"stock", "inventory"}.isdisjoint(star.fact.words)
    for item in kinds if None in amounts or is_of_stock else ():
        with_amount = {value for value, amount in zip(item.sample, amounts, strict=False) if amount is not None}
        unpriced = [value for value, rows in Counter(item.values).items() if rows >= 10 and value not in with_amount]
        unpriced = list(set(item.values)) if is_of_stock else unpriced
        moved = [value for value in unpriced if _STILL_SOLD.isdisjoint(phrase_key(str(value)).split())]
        if moved and any(phrase_key(str(value)) in _SOLD for value in with_amount):
            yield excluding(item, sorted(moved)), item


def postings_that_are_no_revenue(star: Star) -> Marked:
    """A hotel's table of posting codes says which are, beside those for tax and payments."""
    for place in (star.fact, *(p for p in star.lookups if p.parent is star.fact)):
        for item in (f for f in place.fields if set(f.words) - {"is", "yn", "flag"} == {"revenue"} and f.words[1:]):
            if flags.is_yes_or_no(item) and len(set(item.values)) > 1:
                description = f"rows not marked by {item.column.name} don't count"
                yield StandingFilter(description=description, exclude=f"NOT ({flags.is_set(item)})"), item


def noted_as_void(star: Star) -> Marked:
    """QuickBooks keeps a voided invoice, with no amount and a memo that says so."""
    for item in (f for place in star.sale_tables for f in place.fields if f.has("memo") and f.column.kind == "text"):
        if voided := sorted({value for value in item.values if phrase_key(str(value)) in ("void", "voided")}):
            yield excluding(item, voided), item
        if any(str(value).startswith("VOID: ") for value in item.values):
            description = f"rows whose {item.column.name} begins with VOID: don't count"
            yield StandingFilter(description=description, exclude=f"substr({item.sql}, 1, 5) = 'VOID:'"), item


def parts_of_lines(star: Star) -> Marked:
    """Lines that hang on another one repeat its quantity or its amount. Total lines repeat the order's."""
    if (quantity := star.money.quantity) and headers.has_total_lines(star):
        description = f"lines with no {quantity.field.column.name}, which repeat the order's total, don't count"
        yield StandingFilter(description=description, exclude=f"{quantity.sql} IS NULL"), quantity.field
    amounts = star.money.readings[0].sample
    is_of_lines = star.header or (star.order and star.order.variety < 1)  # a renewal repeats its parent order too
    parents = (f for f in star.fact.fields if f.is_key and f.has("parent") and concept_of(f.stem) != "order")
    for item in (item for item in parents if item.values and is_of_lines):
        of_parts: dict[object, float] = {}
        for parent, amount in ((p, a) for p, a in zip(item.sample, amounts, strict=False) if p):
            of_parts[parent] = of_parts.get(parent, 0) + (amount or 0)
        own = dict(zip(star.fact.fields[0].sample, amounts, strict=False))
        pairs = [(total, whole) for parent, total in of_parts.items() if (whole := own.get(parent))]
        if of_parts and (not any(of_parts.values()) or (pairs[2:] and mostly_equal(pairs))):
            description = f"lines with a {item.column.name} don't count"
            yield StandingFilter(description=description, exclude=flags.is_filled(item)), item
