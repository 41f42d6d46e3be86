"""Defines revenue. Of several readings each is a metric, and the first is assumed until the user says."""

from dataclasses import replace

from salesagent.formatting import capitalized
from salesagent.semantics.inference import adjustments, coupons, currencies, headers, net_prices, order_discounts
from salesagent.semantics.inference.amounts import Amount
from salesagent.semantics.inference.dates import date_among_several
from salesagent.semantics.inference.discounts import read_discount
from salesagent.semantics.inference.metrics import Metrics
from salesagent.semantics.inference.naming import DEALS
from salesagent.semantics.inference.roles import role_of
from salesagent.semantics.inference.star import Star
from salesagent.semantics.inference.survey import Field, Place
from salesagent.semantics.inference.totals import totals_of
from salesagent.semantics.model import Doubt, Inferred, Option, spoken
from salesagent.spelling import name_words

ASSUMPTION = ", assumed to be the right one of several"


def add_revenue(star: Star, metrics: Metrics, found: Inferred) -> None:
    total = next(iter(totals_of(star.header)), None) if star.header else None
    net_prices.keep_as_charged(star)
    adjustments.multiply_by_the_orders_span(star)
    adjustments.multiply_by_a_surcharge(star)
    if total:
        headers.settle_discounts(star)
    headers.settle_by_the_header(star, total)
    rebate = order_discounts.beyond_the_lines(star)
    unexplained, is_pressing = headers.unexplained_total(star) if total and not rebate else (None, False)
    if rebate and (order_discounts.take_from_a_column(star, rebate) or order_discounts.share_out(star, rebate)):
        rebate = None
    if not (total or rebate or star.money.discounts):
        coupons.take_off(star)
    if not (rebate or star.money.discounts or star.money.readings[1:]):
        star.money.discounts = star.money.below_the_list
    adjustments.take_out_included_tax(star)
    adjustments.take_out_the_orders_tax(star)
    adjustments.zero_free_lines(star)
    own = [*star.money.readings, *currencies.at_an_unexplained_rate(star)]
    is_of_deals = star.sale_tables[-1].words[-1] in DEALS
    metrics.add_sum(
        "revenue", star.fact, own[0], synonyms=_names_of_revenue(star.fact, own[0]) + ["bookings"] * is_of_deals
    )
    revenue = found.metrics["revenue"]
    is_left_out = order_discounts.are_left_out(star)
    if dated_by := date_among_several(star.sale_tables, found.facts[star.fact.name]):
        revenue.description = f"{revenue.description}, dated by {dated_by}"
    if is_left_out and (part := order_discounts.shared_out_in_an_export(star)):
        revenue.sum, revenue.description = f"({revenue.sum} - {part.sql})", f"{revenue.description}, less {part.words}"
        star.money.discounts = replace(part, words=part.words.removeprefix("its part of "))
    elif is_left_out:
        revenue.description = f"{revenue.description}, before discounts on a whole order"
        star.money.discounts = None
    if total and not unexplained:
        metrics.add_sum("order_total", total.field.place, Amount.of(total))
    if len(own) == 1 and not (rebate or unexplained):
        return
    names = [metrics.add_sum(f"revenue_{way.name}" if own[1:] else "line_revenue", star.fact, way) for way in own]
    if unexplained:
        names.append(metrics.add_sum("order_total_revenue", unexplained.field.place, Amount.of(unexplained)))
    if rebate:  # no line bears it, so revenue can be given with it or without
        may_be_a_rate = order_discounts.may_be_a_rate(rebate)
        if may_be_a_rate:
            (rate,) = read_discount(replace(rebate, is_percent=True), None, None, [])
            names.append(metrics.add_sum("revenue_with_discount_as_rate", star.fact, rate.taken_off(own[0])))
        synonyms = ["discounts"] * (not star.money.discounts and not may_be_a_rate)
        taken_off = metrics.add_sum("order_discounts", rebate.field.place, Amount.of(rebate), synonyms=synonyms)
        words = f"{found.metrics[names[0]].description}, less {rebate.field.reference}"
        formula = f"{names[0]} - {taken_off}"
        names.append(metrics.add("revenue_after_order_discounts", formula=formula, unit="money", description=words))
    doubt_revenue(found, [{"revenue": name} for name in names], is_pressing=is_pressing or bool(rebate))


def why_implausible(star: Star, found: Inferred) -> str | None:
    """Mostly empty amounts are a part. Those that nearly cancel out are a ledger's, with its other side."""
    amount = star.money.readings[0]
    is_sparse = 2 * amount.sample.count(None) > len(amount.sample) >= 100
    if is_sparse and any(_is_filled_in(other, amount) for other in star.fact.fields):
        return f"Most rows of {star.fact.name} have no {amount.words}, so it is not all of the revenue."
    plus, minus = (sum(value for value in amount.sample if value and sign * value > 0) for sign in (1, -1))
    is_explained = any(star.fact.name in standing.facts and " IN (" in standing.exclude for standing in found.filters)
    if len(amount.sample) >= 100 and -minus > 0.8 * plus > 0 and not is_explained:
        return f"The values of {amount.words} in {star.fact.name} nearly cancel out, so not all of them are sales."
    return None


def _is_filled_in(item: Field, amount: Amount) -> bool:
    """Whether it holds money on the rows that lack the amount."""
    is_money = role_of(item) in ("amount", "price") or (role_of(item) and item.has("fee"))
    gaps = [own for own, assumed in zip(item.sample, amount.sample, strict=False) if assumed is None]
    return bool(is_money) and sum(map(bool, gaps)) > 0.9 * len(gaps) and item.sql not in amount.sql


def doubt_revenue(found: Inferred, ways: list[dict[str, str]], *, is_pressing: bool) -> None:
    """Each way names the metrics that would stand for revenue, and for any others that go with it."""
    options = [Option(label=capitalized(found.metrics[way["revenue"]].description or ""), metrics=way) for way in ways]
    for name in ways[0]:
        found.metrics[name].description = f"{found.metrics[name].description}".removesuffix(ASSUMPTION) + ASSUMPTION
    question = "Revenue can be read in several ways here."
    doubt = Doubt(subject="revenue", question=question, assumption=ASSUMPTION, options=options, is_pressing=is_pressing)
    found.doubts = [*(other for other in found.doubts if other.subject != doubt.subject), doubt]


def _names_of_revenue(fact: Place, amount: Amount) -> list[str]:
    """Such as "room revenue", after its column, and "internet sales", after its table."""
    is_named = amount.name.count("_") == 1 and amount.name.endswith(("_revenue", "_sale"))
    is_a_series = fact.words[0] in ("daily", "weekly", "monthly", "quarterly", "yearly", "annual")
    is_a_kind = fact.words[1:][-1:] == ("sale",) and not is_a_series
    is_paid = fact.words == ("payment",)
    charges = [word for word in name_words(amount.words.partition(",")[0]) if word in ("premium", "rent", "tuition")]
    charges += [" ".join(name_words(amount.words))] * (bool(charges) and " " not in amount.words)
    return charges + [spoken(amount.name)] * is_named + [" ".join(fact.words)] * (is_a_kind or is_paid)
