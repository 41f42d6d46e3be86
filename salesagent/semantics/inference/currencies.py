"""Where revenue has been converted into one currency, the amounts beside it may not have been."""

from salesagent.semantics.formulas import measures_in
from salesagent.semantics.inference.star import Star
from salesagent.semantics.model import Inferred


def drop_unconverted(star: Star, found: Inferred) -> None:
    """Their sums would add different currencies."""
    fields = [item for place in star.sale_tables for item in place.fields]
    converted = [item.sql for item in fields if star.money.currency and item.has(star.money.currency.lower())]
    if not any(sql in star.money.readings[0].sql for sql in converted):
        return
    if not any(item.has("currency") and not item.has("rate") and len(set(item.values)) > 1 for item in fields):
        return
    mixed = {
        name
        for name, metric in found.metrics.items()
        if metric.unit == "money"
        and metric.fact in {place.name for place in star.sale_tables}
        and not any(sql in metric.aggregate[1] for sql in converted)
    }
    offered = {name for doubt in found.doubts for option in doubt.options for name in option.metrics.values()}
    found.metrics = {
        name: metric
        for name, metric in found.metrics.items()
        if name in offered or (mixed - offered).isdisjoint(measures_in(name, found.metrics))
    }
