"""Prices and costs that a table keeps for each product and date from which they held."""

from dataclasses import replace

from salesagent.database.dialect import words as word_set
from salesagent.semantics.inference.dates import date_in, find_date
from salesagent.semantics.inference.numbers import Numbers, first_numbers
from salesagent.semantics.inference.roles import Role, with_role
from salesagent.semantics.inference.survey import Field, Place

_OF_LISTS = word_set("price pricing cost rate tariff")
# Any other word, as in competitor_prices, makes them someone else's, or those of only some sales.
_OF_THE_USUAL = word_set("list history hist change log book card standard unit sale selling yearly annual by year")


def in_force(role: Role, product: Place | None, sale_tables: list[Place]) -> Numbers | None:
    """That of the day of each sale. It has no sample."""
    if not (product and len(product.via) == 1):
        return None
    for place in (Place(product.survey, table) for table in product.survey.tables if table is not product.table):
        if not _lists_the_usual(place, product):
            continue
        keys = [f for f in place.fields if f.is_key and f.stem not in ((), place.words)]
        starts = [f for f in place.fields if f.has("from start effective eff since") and not f.has("to end until")]
        starts = starts or [f for f in place.fields if f.has("year") and not f.has("fiscal financial")]
        if not (len(keys) == 1 and _is_of(keys[0], product) and len(starts) == 1 and keys[0].variety < 1):
            continue
        pairs = list(zip(keys[0].sample, starts[0].sample, strict=True))
        amount, sold = first_numbers(with_role(place, role), prefer="unit standard"), find_date(sale_tables).date
        since = _first_day(starts[0])
        if amount and sold and since and len(set(pairs)) == len(pairs):
            held = f"{keys[0].sql} = {product.via[0].sql} AND {since} <= {sold}"
            sql = f"(SELECT {amount.sql} FROM {place.source} WHERE {held} ORDER BY {since} DESC LIMIT 1)"
            if today := first_numbers(with_role(product, role), prefer="unit standard"):
                sql = f"coalesce({sql}, {today.sql})"
            elif not set(product.via[0].values) <= set(keys[0].values):
                continue
            return replace(amount, sql=sql, sample=[], remark=" on the day")
    return None


def _lists_the_usual(place: Place, product: Place) -> bool:
    words = set(place.words)
    return bool(words & _OF_LISTS) and words <= _OF_LISTS | _OF_THE_USUAL | {
        *product.words,
        *product.role,
        "product",
        "item",
    }


def _first_day(item: Field) -> str | None:
    is_a_year = item.has("year") and item.column.kind == "number"
    return (
        item.place.survey.dialect.call("make_date", f"CAST({item.sql} AS integer)", "1", "1")
        if is_a_year
        else date_in(item)
    )


def _is_of(key: Field, product: Place) -> bool:
    return key.words == product.via[0].words or key.stem == product.words
