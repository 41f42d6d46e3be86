"""Holds an order's own total against the sums of its lines."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from itertools import combinations, permutations, repeat
from statistics import fmean

from salesagent.semantics.inference.amounts import Amount
from salesagent.semantics.inference.discounts import Discount
from salesagent.semantics.inference.lexicon import CARRIAGE_WORDS
from salesagent.semantics.inference.numbers import Numbers, first_numbers, is_tax_rate, read_numbers
from salesagent.semantics.inference.order_numbers import is_of_the_order
from salesagent.semantics.inference.revenue import Money, MoneyFinder
from salesagent.semantics.inference.roles import TAX_PARTS, amount_rank, role_of, taxes_in, with_role
from salesagent.semantics.inference.star import Star
from salesagent.semantics.inference.stored_amounts import added
from salesagent.semantics.inference.taxes import is_taxed, tax_rate_of
from salesagent.semantics.inference.totals import adds_up, by_order, extras_beside, mostly_equal, totals_of


def find_amount_by_totals(star: Star) -> None:
    """A line's price or quantity may go by any name, such as "cost" or "hours". The header's total shows which."""
    fact, money = star.fact, star.money
    totals = totals_of(star.header)[:2] if star.header and not with_role(fact, "amount") else []

    def adds_up_to_one(found: Money) -> bool:
        return any(_comes_to(star, amount, total) for amount in found.readings[:1] for total in totals)

    if not totals or adds_up_to_one(money):
        return
    plain = [f for f in fact.fields if f.column.kind == "number" and not f.is_key and not f.has("line sequence date")]
    unnamed = [numbers for numbers in map(read_numbers, plain) if numbers and role_of(numbers.field) != "discount"][:5]
    for price, quantity in permutations(unnamed, 2):
        if role_of(price.field) != "quantity" and role_of(quantity.field) in ("quantity", None):
            is_price_first = (
                role_of(price.field) or role_of(quantity.field) or fmean(price.values) > fmean(quantity.values)
            )
            found = MoneyFinder(fact, star.product, star.header).priced_by(price, quantity)
            if is_price_first and adds_up_to_one(found):
                star.money = found
                return


def _comes_to(star: Star, amount: Amount, total: Numbers) -> bool:
    rows = [row for row in by_order(star, [amount.sql], [total.sql, *extras_beside(total)]) if row[1]]
    return (bool(rows) and adds_up(rows)) or _comes_to_when_taxed(star, amount, total)


def _comes_to_when_taxed(star: Star, amount: Amount, total: Numbers) -> bool:
    """At the rate that the lines or their header state."""
    for rate in filter(None, map(tax_rate_of, star.sale_tables)):
        taxed = f"({amount.sql}) * (1 + coalesce({rate.sql}, 0))"
        extras = extras_beside(total)
        extras += [f"{sql} * (1 + coalesce({rate.sql}, 0))" for sql in extras[:1] if rate.field.place is star.header]
        rows = by_order(star, [amount.sql, taxed], [total.sql, *extras])
        if (rows := [row[1:] for row in rows if abs(row[1] - row[0]) > 0.1]) and adds_up(rows):
            return True
    return _is_said_to_be_taxed(star, amount, total)


def _is_said_to_be_taxed(star: Star, amount: Amount, total: Numbers) -> bool:
    """A total that is named as including tax, and is the same few percent above the lines of every order."""
    is_named_so = total.field.has("inc incl including with") and total.field.has("tax vat")
    rows = by_order(star, [amount.sql], [total.sql]) if is_named_so else []
    shares = [paid / earned for earned, paid in rows if earned > 20]
    return bool(shares) and min(shares) > 1.02 and max(shares) < min(1.3, min(shares) + 0.002)


def is_before_tax(star: Star) -> bool:
    """Whether the tax is shown to be a rate of the revenue, or some total to be the revenue with the tax on top."""
    revenue, whole = star.money.readings[0], star.sale_tables[-1]
    with_tax = [other for other in star.money.others if other.name.endswith(("including_vat", "including_tax"))]
    if revenue.sample and any(sum(filter(None, revenue.sample)) < sum(filter(None, a.sample)) for a in with_tax):
        return True
    due = (read_numbers(item) for item in whole.fields if item.words == ("total", "due"))
    totals = totals_of(whole) + list(filter(None, due))
    if not totals and not with_role(star.fact, "amount") and any(map(tax_rate_of, star.sale_tables)):
        return not any(item.has("inc incl including gross") for item in with_role(star.fact, "price"))
    if star.header and any(_comes_to_when_taxed(star, revenue, total) for total in totals):
        return True
    taxes = [item for place in star.sale_tables for item in taxes_in(place)]
    if not (tax := first_numbers(taxes, prefer="amount total")):
        return False
    is_of_the_line = tax.field.place is star.fact and not is_of_the_order(
        tax.field, None if star.header else star.order
    )
    if is_of_the_line and revenue.sample and not is_tax_rate(tax) and is_taxed(revenue, tax, tax_rate_of(star.fact)):
        return True
    if is_taxed_on_top(star, revenue, tax) or (not totals[1:] and _is_the_subtotal(star, revenue)):
        return True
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


def _is_the_subtotal(star: Star, revenue: Amount) -> bool:
    subtotal = first_numbers([item for item in star.sale_tables[-1].fields if item.words == ("subtotal",)])
    rows = by_order(star, [revenue.sql], [subtotal.sql]) if subtotal and star.header else []
    return bool(rows) and adds_up(rows)


def is_taxed_on_top(star: Star, revenue: Amount, tax: Numbers, further: Sequence[str] = ()) -> bool:
    """Whether a sale's own tax is a round rate of its lines, with any `further` ones and perhaps its shipping."""
    whole = star.sale_tables[-1]
    if tax.field.place is not whole or is_tax_rate(tax):
        return False
    carriage = first_numbers([f for f in with_role(whole, "extra") if f.has(CARRIAGE_WORDS)])
    if star.header:
        sums = by_order(star, [revenue.sql], [tax.sql, carriage.sql if carriage else "0", *further])
    else:
        each = zip(revenue.sample, tax.sample, carriage.sample if carriage else repeat(0), strict=False)
        sums = [[value or 0 for value in row] for row in each]
    taxes = replace(tax, sample=[row[1] for row in sums])
    bases = ([row[0] + sum(row[start:]) for row in sums] for start in (2, 3))
    return any(is_taxed(replace(revenue, sample=base), taxes, None) for base in bases)


def has_total_lines(star: Star) -> bool:
    """Whether lines with no quantity repeat the sum of their order's other lines."""
    quantity, amount = star.money.quantity, star.money.readings[0].sql
    if not (star.header and quantity):
        return False
    sums = [f"CASE WHEN {quantity.sql} IS {test} THEN {amount} END" for test in ("NULL", "NOT NULL")]
    rows = [row for row in by_order(star, sums, []) if row[0]]
    return bool(rows) and mostly_equal((row[0], row[1]) for row in rows)


def settle_discounts(star: Star) -> None:
    """Totals show that discounts in a table of their own came off the lines, or that the prices are net already."""
    money, listed = star.money, star.listed_discounts
    totals = totals_of(star.header)[:4] if star.header and len(money.readings) == 1 else []

    def borne_out_by(amount: Amount, discounts: Amount) -> list[Numbers]:
        sums = (by_order(star, [discounts.sql, amount.sql], [t.sql, *extras_beside(t)]) for t in totals)
        discounted = ([row[1:] for row in rows if row[0] > 0.1 + row[1] / 500] for rows in sums)
        return [total for total, rows in zip(totals, discounted, strict=True) if rows and adds_up(rows)]

    if (
        listed
        and not money.discounts
        and (column := first_numbers([f for f in listed.fields if f.words == ("amount",)]))
    ):
        for scaled in (column, column.divided(100)):  # such a table does not say that it holds cents
            given = Amount("discounts", f"coalesce({scaled.sql}, 0)", column.field.reference)
            if borne_out_by(net := Discount(given).taken_off(money.readings[0]), given):
                money.readings, money.discounts = [net], given
                return
    if money.priced and money.discounts and totals[1:] and not borne_out_by(money.readings[0], money.discounts):
        charged = [total.field for total in borne_out_by(money.priced, money.discounts)]
        if {item.has("subtotal") for item in charged} == {True, False} and not all(
            f.has("subtotal gross") for f in charged
        ):
            money.readings = [replace(money.priced, words=f"{money.priced.words}, which is after discounts,")]


def settle_by_the_header(star: Star, total: Numbers | None) -> None:
    """By its total, or else by what its tax was charged on."""
    money, open_before = star.money, len(star.money.readings) > 1
    if (unrated := money.before_the_orders_rate) and not open_before and _is_net_already(star, unrated.readings[0]):
        money.readings, money.priced = unrated.readings, None
        money.discounts, money.before_the_orders_rate = None, None
    money.readings = _readings_that_add_up(star, total) if total else money.readings
    if money.readings[1:] and star.header and (tax := first_numbers(taxes_in(star.header))):
        taxed = [amount for amount in money.readings if is_taxed_on_top(star, amount, tax)]
        money.readings = taxed if len(taxed) == 1 else money.readings
    if open_before and len(money.readings) == 1 and money.priced and not money.discounts:
        net = money.readings[0]
        words = net.words.removeprefix(f"{money.priced.words}, less ")
        money.discounts = Amount("discounts", f"{money.priced.sql} - {net.sql}", words)


def _is_net_already(star: Star, lines: Amount) -> bool:
    """Whether lines that are named as net come to the header's net total, also where it has a discount."""
    nets = [total for total in totals_of(star.sale_tables[-1]) if total.field.has("net")][:1]
    rows = (
        by_order(star, [lines.sql, star.money.readings[0].sql], [nets[0].sql]) if nets and "net" in lines.name else []
    )
    pairs = [(row[0], row[2]) for row in rows if row[0] - row[1] > 0.1]
    return bool(pairs) and mostly_equal(pairs)


def _readings_that_add_up(star: Star, total: Numbers) -> list[Amount]:
    """The one reading of the lines that comes to the header's total, where readings differ. Failing that, all."""
    money = star.money
    options = list(money.readings)
    if money.discounts and money.discounts.sql not in options[0].sql and len(options) == 1 and not money.priced:
        options.append(Discount(money.discounts).taken_off(options[0]))  # the stored amount may be before it
    if len(options) == 1 and money.quantity and not money.price and "price" in options[0].name:
        options.append(options[0].times(money.quantity))  # a line_price may be that of one unit
    if len(options) == 1:
        return options
    count = len(options)
    rows = by_order(star, [option.sql for option in options], [total.sql, *extras_beside(total)])
    rows = [row for row in rows if max(row[:count]) - min(row[:count]) > 0.05 + abs(row[count]) / 500]
    fitting = [option for n, option in enumerate(options) if rows and adds_up([[r[n], *r[count:]] for r in rows])]
    return fitting if len(fitting) == 1 else money.readings


def unexplained_total(star: Star) -> tuple[Numbers | None, bool]:
    """A total that tax, shipping and discounts do not explain, and whether it speaks against the lines."""
    assert star.header
    totals, money = totals_of(star.header)[:3], star.money
    if _are_its_parts(star, totals):
        return None, False
    if short := next((total for total in totals if _falls_short(star, total)), None):
        return short, True
    totals += [total for place in star.extensions for total in totals_of(place)[:1]]
    gross = [replace(net, sql=f"{net.sql} + {money.discounts.sql}") for net in money.readings if money.discounts]
    if any(
        _comes_to(star, amount, total) for amount in [*money.readings, *gross, *money.others[:2]] for total in totals
    ):
        return None, False
    with_other_lines = copy(star)  # such as those for tax
    with_other_lines.other_lines = []
    if star.other_lines and _comes_to(with_other_lines, money.readings[0], totals[0]):
        return None, False
    tax = first_numbers(taxes_in(star.fact))
    of_the_lines = [money.readings[0].sql, tax.sql if tax and not is_tax_rate(tax) else "0"]
    rows = [row for row in by_order(star, of_the_lines, [totals[0].sql]) if row[2]]
    has_their_tax = any(item.has(f"tax vat {TAX_PARTS}") for item in star.fact.fields)
    share = sum(row[0] for row in rows) / (sum(row[2] for row in rows) or 1)
    is_near = 0.5 < share < 2
    if not rows or (is_near and has_their_tax and all(paid >= earned + taxed - 0.05 for earned, taxed, paid in rows)):
        return None, False
    is_a_count = money.quantity and _comes_to(star, Amount.of(money.quantity), totals[0])
    may_be_revenue = is_near or (amount_rank(totals[0].field) > 1 and not is_a_count)
    return (totals[0] if may_be_revenue else None), not 0.75 < share < 1.33


def _are_its_parts(star: Star, totals: list[Numbers]) -> bool:
    """As one total for parts and one for labour are, which together come to the lines."""
    sums = [added(list(pair)).sql for pair in combinations(totals, 2) if pair[0].field.place is star.header]
    rows = by_order(star, [star.money.readings[0].sql], sums) if sums else []
    return any(rows and mostly_equal((row[0], row[1 + n]) for row in rows) for n in range(len(sums)))


def _falls_short(star: Star, total: Numbers) -> bool:
    """Less than the lines on some orders and equal or more on the rest, it has had discounts that the lines lack."""
    if len(star.money.readings) > 1 or amount_rank(total.field) < 2:
        return False
    tax = first_numbers(taxes_in(total.field.place))
    sums = by_order(star, [star.money.readings[0].sql], [total.sql, tax.sql if tax and not is_tax_rate(tax) else "0"])
    is_taxed = any(taxed > 0.1 and abs(paid - taxed - earned) < 0.05 for earned, paid, taxed in sums)
    rows = [(earned, paid - taxed * is_taxed) for earned, paid, taxed in sums if earned > 0 and paid > 0]
    short = [row for row in rows if 0.5 * row[0] <= row[1] < 0.99 * row[0] - 0.05]
    is_noise = any(not 0.4 < row[1] / row[0] < 3 for row in rows)
    return not is_noise and max(2, 0.1 * len(rows)) <= len(short) <= 0.7 * len(rows)
