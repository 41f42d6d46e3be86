"""Holds an order's own total and discount against the sums of its lines."""

from collections.abc import Iterator
from itertools import combinations

from salesagent.semantics.inference.amounts import Amount
from salesagent.semantics.inference.discounts import Discount, is_named_as_rate
from salesagent.semantics.inference.numbers import Numbers, first_numbers, read_numbers
from salesagent.semantics.inference.revenue import MoneyFinder
from salesagent.semantics.inference.roles import role_of, with_role
from salesagent.semantics.inference.sales import is_of_the_order
from salesagent.semantics.inference.star import Star
from salesagent.semantics.inference.taxes import tax_rate_of

_COMPARED_ORDERS = 200


def find_price_by_totals(star: Star) -> None:
    """Lines with no price or amount may have it under another name, such as "cost". The header's total shows it."""
    fact, quantity = star.fact, star.money.quantity
    if not (star.header and quantity) or with_role(fact, "price") or with_role(fact, "amount"):
        return
    totals = list(filter(None, map(read_numbers, with_role(star.header, "amount"))))[:2]
    others = [f for f in fact.fields if f.column.kind == "number" and not f.is_key and role_of(f) in ("cost", None)]
    for price in filter(None, map(read_numbers, others[:4])):
        money = MoneyFinder(fact, star.product, star.header).priced_by(price)
        if any(_comes_to(star, amount, total) for amount in money.readings for total in totals):
            star.money = money
            return


def _comes_to(star: Star, amount: Amount, total: Numbers) -> bool:
    rows = [row for row in _by_order(star, [amount.sql], [total.sql, *_extras(total)]) if row[1]]
    return (bool(rows) and _adds_up(rows)) or _comes_to_when_taxed(star, amount, total)


def _comes_to_when_taxed(star: Star, amount: Amount, total: Numbers) -> bool:
    """At the rate that the lines or their header state."""
    for rate in filter(None, map(tax_rate_of, star.sale_tables)):
        taxed = f"({amount.sql}) * (1 + coalesce({rate.sql}, 0))"
        rows = _by_order(star, [amount.sql, taxed], [total.sql, *_extras(total)])
        if (rows := [row[1:] for row in rows if abs(row[1] - row[0]) > 0.1]) and _adds_up(rows):
            return True
    return False


def discount_beyond_the_lines(star: Star) -> Numbers | None:
    """Money that the header takes off the whole order, unless the lines have had it taken off already."""
    if not star.header:
        return None
    column = first_numbers(with_role(star.header, "discount"))
    if not column or is_named_as_rate(column) or max(column.values) <= 1:
        return None
    totals = [numbers.sql for numbers in map(read_numbers, with_role(star.header, "amount")) if numbers]
    of_the_lines = [star.money.readings[0].sql, star.money.discounts.sql if star.money.discounts else "0"]
    rows = [row for row in _by_order(star, of_the_lines, [column.sql, *totals]) if row[2]]
    sums_up_the_lines = _mostly_equal((row[1], row[2]) for row in rows)
    lines_are_net = any(_mostly_equal((row[0] + row[2], row[3 + n]) for row in rows) for n in range(len(totals)))
    return None if rows and (sums_up_the_lines or lines_are_net) else column


def has_discounts_on_whole_orders(star: Star) -> bool:
    """In one table, where no line can be given its part of them."""
    named = [] if star.header else with_role(star.fact, "discount")
    columns = (read_numbers(item) for item in named if is_of_the_order(item, star.order) and item.has("amount"))
    is_priced = not star.money.others and any(
        f.sql in star.money.readings[0].sql for f in with_role(star.fact, "price")
    )
    return is_priced and any(c and any(c.values) and c.sql not in star.money.readings[0].sql for c in columns)


def is_before_tax(star: Star) -> bool:
    """Whether some total is shown to be the revenue with the tax on top."""
    revenue, whole = star.money.readings[0], star.sale_tables[-1]
    totals = filter(None, map(read_numbers, with_role(whole, "amount")))
    if star.header and any(_comes_to_when_taxed(star, revenue, total) for total in totals):
        return True
    taxes = [item for place in star.sale_tables for item in with_role(place, "extra") if item.has("tax vat")]
    if not (tax := first_numbers(taxes, prefer="amount total")):
        return False
    is_of_the_line = tax.field.place is star.fact and not is_of_the_order(
        tax.field, None if star.header else star.order
    )
    for total in filter(None, map(read_numbers, with_role(whole, "amount"))):
        if star.header:
            others = [sql for sql in _extras(total) if sql not in {item.sql for item in taxes}]
            lines, header = [revenue.sql, tax.sql][: 1 + is_of_the_line], [tax.sql][is_of_the_line:]
            rows = _by_order(star, lines, [*header, total.sql, *others])
        else:
            is_shared = is_of_the_order(total.field, star.order)
            keys = star.order.sample if star.order and is_shared else range(len(total.sample))
            sums: dict[object, list[float]] = {}
            for key, earned, taxed, paid in zip(keys, revenue.sample, tax.sample, total.sample, strict=False):
                row = sums.setdefault(key, [0, 0, paid or 0])
                row[:2] = row[0] + (earned or 0), row[1] * is_of_the_line + (taxed or 0)
            rows = list(sums.values())
        if (rows := [[row[0] + row[1], *row[2:]] for row in rows if row[1] > 0.1]) and _adds_up(rows):
            return True
    return False


def has_total_lines(star: Star) -> bool:
    """Whether lines with no quantity repeat the sum of their order's other lines."""
    quantity, amount = star.money.quantity, star.money.readings[0].sql
    if not (star.header and quantity):
        return False
    sums = [f"CASE WHEN {quantity.sql} IS {test} THEN {amount} END" for test in ("NULL", "NOT NULL")]
    rows = [row for row in _by_order(star, sums, []) if row[0]]
    return bool(rows) and _mostly_equal((row[0], row[1]) for row in rows)


def readings_that_add_up(star: Star, total: Numbers) -> list[Amount]:
    """The one reading of the lines that comes to the header's total, where readings differ. Failing that, all."""
    money = star.money
    options = list(money.readings)
    if money.discounts and money.discounts.sql not in options[0].sql and len(options) == 1:
        options.append(Discount(money.discounts).taken_off(options[0]))  # the stored amount may be before it
    if len(options) == 1:
        return options
    count = len(options)
    rows = _by_order(star, [option.sql for option in options], [total.sql, *_extras(total)])
    rows = [row for row in rows if max(row[:count]) - min(row[:count]) > 0.05 + abs(row[count]) / 500]
    fitting = [option for n, option in enumerate(options) if rows and _adds_up([[r[n], *r[count:]] for r in rows])]
    return fitting if len(fitting) == 1 else money.readings


def is_another_reading(star: Star, total: Numbers) -> bool:
    """Whether the header's total is near the sum of its lines, but not that sum plus shipping or tax."""
    is_near = False
    for amount in star.money.readings:
        rows = [row for row in _by_order(star, [amount.sql], [total.sql, *_extras(total)]) if row[1]]
        if not rows or _adds_up(rows) or _comes_to_when_taxed(star, amount, total):
            return False
        if any(item.has("tax vat") for item in star.fact.fields) and all(row[1] >= row[0] - 0.05 for row in rows):
            return False  # it includes the lines' tax
        is_near |= 0.5 < sum(row[0] for row in rows) / (sum(row[1] for row in rows) or 1) < 2
    return is_near


def _extras(total: Numbers) -> list[str]:
    """What else may be in the total."""
    others = [item for item in total.field.place.fields if not item.is_key and not item.has("date time year month")]
    others = sorted((item for item in others if role_of(item) != "discount"), key=lambda item: role_of(item) != "extra")
    return [numbers.sql for numbers in map(read_numbers, others) if numbers and numbers.sql != total.sql][:5]


def _adds_up(rows: list[list[float]]) -> bool:
    """Each row has the sum of an order's lines, its total, and its extras."""
    extras = range(2, len(rows[0]))
    return any(
        _mostly_equal((row[0] + sum(row[n] for n in chosen), row[1]) for row in rows)
        for size in range(len(extras) + 1)
        for chosen in combinations(extras, size)
    )


def _by_order(star: Star, of_the_lines: list[str], of_the_header: list[str]) -> list[list[float]]:
    assert star.header
    key, survey = star.header.key[0], star.fact.survey
    listed = ", ".join(map(survey.dialect.literal, key.values[:_COMPARED_ORDERS]))
    selected = ", ".join([*(f"sum({sql})" for sql in of_the_lines), *(f"max({sql})" for sql in of_the_header)])
    sql = f"SELECT {selected} {star.source_with()} WHERE {key.sql} IN ({listed}) GROUP BY {key.sql}"
    return [[float(value or 0) for value in row] for row in survey.rows(sql, scans=star.sale_tables) or []]


def _mostly_equal(pairs: Iterator[tuple[float, float]]) -> bool:
    gaps = [abs(abs(a) - abs(b)) - abs(b) / 1000 for a, b in pairs]
    return sum(gap <= 0.05 for gap in gaps) >= 0.9 * len(gaps)
