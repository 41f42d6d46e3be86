"""Holds an order's own total against the sums of its lines."""

from dataclasses import replace

from salesagent.semantics.inference.amounts import Amount
from salesagent.semantics.inference.discounts import Discount
from salesagent.semantics.inference.numbers import Numbers, first_numbers, is_tax_rate, read_numbers
from salesagent.semantics.inference.revenue import MoneyFinder
from salesagent.semantics.inference.roles import amount_rank, role_of, with_role
from salesagent.semantics.inference.sales import is_of_the_order
from salesagent.semantics.inference.star import Star
from salesagent.semantics.inference.taxes import tax_rate_of
from salesagent.semantics.inference.totals import adds_up, by_order, extras_beside, mostly_equal, totals_of


def find_price_by_totals(star: Star) -> None:
    """Lines with no price or amount may have it under another name, such as "cost". The header's total shows it."""
    fact, quantity = star.fact, star.money.quantity
    if not (star.header and quantity) or with_role(fact, "price") or with_role(fact, "amount"):
        return
    totals = totals_of(star.header)[:2]
    others = [f for f in fact.fields if f.column.kind == "number" and not f.is_key and role_of(f) in ("cost", None)]
    for price in filter(None, map(read_numbers, others[:4])):
        money = MoneyFinder(fact, star.product, star.header).priced_by(price)
        if any(_comes_to(star, amount, total) for amount in money.readings for total in totals):
            star.money = money
            return


def _comes_to(star: Star, amount: Amount, total: Numbers) -> bool:
    rows = [row for row in by_order(star, [amount.sql], [total.sql, *extras_beside(total)]) if row[1]]
    return (bool(rows) and adds_up(rows)) or _comes_to_when_taxed(star, amount, total)


def _comes_to_when_taxed(star: Star, amount: Amount, total: Numbers) -> bool:
    """At the rate that the lines or their header state."""
    for rate in filter(None, map(tax_rate_of, star.sale_tables)):
        taxed = f"({amount.sql}) * (1 + coalesce({rate.sql}, 0))"
        rows = by_order(star, [amount.sql, taxed], [total.sql, *extras_beside(total)])
        if (rows := [row[1:] for row in rows if abs(row[1] - row[0]) > 0.1]) and adds_up(rows):
            return True
    return False


def is_before_tax(star: Star) -> bool:
    """Whether some total is shown to be the revenue with the tax on top."""
    revenue, whole = star.money.readings[0], star.sale_tables[-1]
    totals = totals_of(whole)
    if star.header and any(_comes_to_when_taxed(star, revenue, total) for total in totals):
        return True
    taxes = [item for place in star.sale_tables for item in with_role(place, "extra") if item.has("tax vat")]
    if not (tax := first_numbers(taxes, prefer="amount total")):
        return False
    is_of_the_line = tax.field.place is star.fact and not is_of_the_order(
        tax.field, None if star.header else star.order
    )
    for total in totals:
        if star.header:
            others = [sql for sql in extras_beside(total) if sql not in {item.sql for item in taxes}]
            lines, header = [revenue.sql, tax.sql][: 1 + is_of_the_line], [tax.sql][is_of_the_line:]
            rows = by_order(star, lines, [*header, total.sql, *others])
        else:
            is_shared = is_of_the_order(total.field, star.order)
            keys = star.order.sample if star.order and is_shared else range(len(total.sample))
            sums: dict[object, list[float]] = {}
            for key, earned, taxed, paid in zip(keys, revenue.sample, tax.sample, total.sample, strict=False):
                row = sums.setdefault(key, [0, 0, paid or 0])
                row[:2] = row[0] + (earned or 0), row[1] * is_of_the_line + (taxed or 0)
            rows = list(sums.values())
        if (rows := [[row[0] + row[1], *row[2:]] for row in rows if row[1] > 0.1]) and adds_up(rows):
            return True
    return False


def has_total_lines(star: Star) -> bool:
    """Whether lines with no quantity repeat the sum of their order's other lines."""
    quantity, amount = star.money.quantity, star.money.readings[0].sql
    if not (star.header and quantity):
        return False
    sums = [f"CASE WHEN {quantity.sql} IS {test} THEN {amount} END" for test in ("NULL", "NOT NULL")]
    rows = [row for row in by_order(star, sums, []) if row[0]]
    return bool(rows) and mostly_equal((row[0], row[1]) for row in rows)


def readings_that_add_up(star: Star, total: Numbers) -> list[Amount]:
    """The one reading of the lines that comes to the header's total, where readings differ. Failing that, all."""
    money = star.money
    options = list(money.readings)
    if money.discounts and money.discounts.sql not in options[0].sql and len(options) == 1:
        options.append(Discount(money.discounts).taken_off(options[0]))  # the stored amount may be before it
    if len(options) == 1:
        return options
    count = len(options)
    rows = by_order(star, [option.sql for option in options], [total.sql, *extras_beside(total)])
    rows = [row for row in rows if max(row[:count]) - min(row[:count]) > 0.05 + abs(row[count]) / 500]
    fitting = [option for n, option in enumerate(options) if rows and adds_up([[r[n], *r[count:]] for r in rows])]
    return fitting if len(fitting) == 1 else money.readings


def unexplained_total(star: Star) -> Numbers | None:
    """A total of the header that is near the sum of its lines, but that tax, shipping and discounts do not explain."""
    assert star.header
    totals = totals_of(star.header)[:3]
    money = star.money
    gross = [replace(net, sql=f"{net.sql} + {money.discounts.sql}") for net in money.readings if money.discounts]
    if any(_comes_to(star, amount, total) for amount in [*money.readings, *gross] for total in totals):
        return None
    tax = first_numbers([item for item in with_role(star.fact, "extra") if item.has("tax vat")])
    for total in totals[:1]:
        of_the_lines = [money.readings[0].sql, tax.sql if tax and not is_tax_rate(tax) else "0"]
        rows = [row for row in by_order(star, of_the_lines, [total.sql]) if row[2]]
        has_their_tax = any(item.has("tax vat") for item in star.fact.fields)
        if rows and not (has_their_tax and all(paid >= earned + taxed - 0.05 for earned, taxed, paid in rows)):
            return total if 0.5 < sum(row[0] for row in rows) / (sum(row[2] for row in rows) or 1) < 2 else None
    return None


def total_short_of_the_lines(star: Star) -> Numbers | None:
    """Less than the lines on some orders and not on others, it has had discounts that are recorded somewhere else."""
    assert star.header
    for total in totals_of(star.header)[:3] if len(star.money.readings) == 1 else ():
        rows = [row for row in by_order(star, [star.money.readings[0].sql], [total.sql]) if min(row) > 0]
        short = [row for row in rows if 0.5 * row[0] <= row[1] < 0.99 * row[0] - 0.05]
        if amount_rank(total.field) > 1 and max(2, 0.1 * len(rows)) <= len(short) <= 0.7 * len(rows):
            return total
    return None
