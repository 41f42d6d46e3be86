"""An export that gives the customer, the address or the date on an order's first line only."""

from salesagent.semantics.inference import sale_columns
from salesagent.semantics.inference.candidates import Candidate
from salesagent.semantics.inference.star import Star
from salesagent.semantics.inference.status_columns import is_status
from salesagent.semantics.inference.survey import Field
from salesagent.semantics.model import Fact


def describe_the_rest(star: Star, of_orders: list[Field], fact: Fact) -> list[Candidate]:
    """The dimensions among `of_orders`, read from the first line. So are the fact's date and currency, if need be."""
    totals = (item for item in of_orders if item.has("total subtotal"))
    total = max(totals, key=lambda item: len(item.values), default=None)
    first = star.joins.to_first_lines(star.order, total) if star.order and total else None
    if any(item.sql in (fact.date or "") for item in of_orders):
        fact.date = fact.date.replace(f"{star.fact.sql}.", f"{first.sql}.") if first and fact.date else None
        fact.unsure = fact.unsure if first else "only an order's first line has one"
    if not first:
        return []
    star.first_line = first
    if fact.currency and any(item.sql == fact.currency for item in of_orders):
        fact.currency = fact.currency.replace(f"{star.fact.sql}.", f"{first.sql}.")
    names = {item.column.name for item in of_orders if not is_status(item)}
    return list(sale_columns.of_sale_table(first, [f for f in first.fields if f.column.name not in names], "order"))
