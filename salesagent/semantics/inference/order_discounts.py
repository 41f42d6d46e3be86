"""Money that is taken off a whole order, and each line's part of it."""

from dataclasses import replace
from itertools import islice

from salesagent.semantics.inference.amounts import Amount
from salesagent.semantics.inference.discounts import is_named_as_rate
from salesagent.semantics.inference.numbers import Numbers, first_numbers, read_numbers
from salesagent.semantics.inference.order_numbers import is_of_the_order
from salesagent.semantics.inference.roles import role_of, with_role
from salesagent.semantics.inference.star import Star
from salesagent.semantics.inference.totals import by_order, extras_beside, mostly_equal, subsets, totals_of


def beyond_the_lines(star: Star) -> Numbers | None:
    """What the header takes off, unless the lines have had it taken off already."""
    if not star.header or star.money.before_the_orders_rate:  # its amount only says the same
        return None
    column = first_numbers(sorted(with_role(star.header, "discount"), key=lambda f: -f.variety), avoid="percent rate")
    if not column or is_named_as_rate(column) or max(map(abs, column.values)) <= 1:
        return None
    if max(column.values) <= 0:
        column = replace(column, sql=f"abs({column.sql})")
    totals = [total.sql for total in totals_of(star.header)]
    of_the_lines = [star.money.readings[0].sql, star.money.discounts.sql if star.money.discounts else "0"]
    rows = [row for row in by_order(star, of_the_lines, [column.sql, *totals]) if row[2]]
    sums_up_the_lines = mostly_equal((row[1], row[2]) for row in rows)
    lines_are_net = any(mostly_equal((row[0] + row[2], row[3 + n]) for row in rows) for n in range(len(totals)))
    return None if rows and (sums_up_the_lines or lines_are_net) else column


def may_be_a_rate(discount: Numbers) -> bool:
    """A bare discount of 0, 10 or 20."""
    are_round = all(0 <= size <= 50 and size % 2.5 == 0 for size in discount.values)
    return are_round and discount.field.words == ("discount",) and not discount.currency


def take_from_a_column(star: Star, discount: Numbers) -> bool:
    """Lines may hold their amounts after it too, and those show which lines it came off."""
    money = star.money
    before = money.readings[0]
    for after in money.others if len(money.readings) == 1 and not money.discounts else ():
        difference = f"{before.sql} - {after.sql}"
        rows = [(row[0], row[1]) for row in by_order(star, [difference], [discount.sql]) if row[1]]
        if rows and mostly_equal(rows):
            money.readings, money.others = [after], [before, *(a for a in money.others if a is not after)]
            money.discounts = Amount("discounts", difference, f"{before.words} less {after.words}")
            return True
    return False


def share_out(star: Star, discount: Numbers) -> bool:
    """Take it off the lines in proportion to their amounts, if the header's total shows that it came off them."""
    money = star.money
    if len(money.readings) > 1 or not (whole := _sum_of_the_lines(star, discount)):
        return False
    before, name = money.readings[0], discount.field.reference
    part = f"{before.sql} * coalesce({star.fact.survey.dialect.fraction(1)} * {discount.sql} / nullif({whole}, 0), 0)"
    money.readings = [replace(before, sql=f"({before.sql} - {part})", words=f"{before.words}, less its part of {name}")]
    own = money.discounts
    money.discounts = (
        Amount("discounts", f"{own.sql} + {part}", f"{own.words} and {name}")
        if own
        else Amount("discounts", part, name)
    )
    return True


def _sum_of_the_lines(star: Star, discount: Numbers) -> str | None:
    """As SQL over the header alone: its total, without tax and shipping, and before the discount."""
    assert star.header
    due = filter(None, (read_numbers(item) for item in star.header.fields if item.has("due payable")))
    errors: dict[str, float] = {}  # a total that was rounded off fits too, but less well
    for total in [*totals_of(star.header)[:3], *due]:
        extras = extras_beside(total)
        rows = by_order(star, [star.money.readings[0].sql], [discount.sql, total.sql, *extras])
        if not (rows := [row for row in rows if row[1] > 0.1 + row[0] / 500]):
            break
        for chosen in subsets(range(3, len(rows[0]))):
            pairs = [(row[0], row[1] + row[2] - sum(row[n] for n in chosen)) for row in rows]
            if mostly_equal(pairs, share=1):
                sql = f"{total.sql} + {discount.sql}" + "".join(f" - coalesce({extras[n - 3]}, 0)" for n in chosen)
                errors[sql] = round(max(abs(lines - whole) for lines, whole in pairs), 1)
        if 0 in errors.values():
            break
    return min(errors, key=errors.__getitem__, default=None)


def shared_out_in_an_export(star: Star) -> Amount | None:
    """Each line's part, where there is no header, and an order's lines come to its subtotal plus its discount."""
    own = [item for item in star.fact.fields if star.order and is_of_the_order(item, star.order)]
    discount = first_numbers([item for item in own if role_of(item) == "discount" and item.has("amount")])
    subtotal = first_numbers([item for item in own if item.words == ("subtotal",)])
    lines = star.money.readings[0]
    if not (star.order and discount and subtotal) or star.money.readings[1:] or star.money.discounts:
        return None
    sums = f"SELECT sum({lines.sql}), max({subtotal.sql}) + max({discount.sql}) FROM {star.fact.source}"
    rows = star.fact.survey.rows(f"{sums} GROUP BY {star.order.sql} HAVING max({discount.sql}) > 0", scans=[star.fact])
    if not rows or not mostly_equal(((float(a or 0), float(b or 0)) for a, b in rows), share=0.98):
        return None
    one = star.fact.survey.dialect.fraction(1)
    share = f"coalesce({one} * {discount.sql} / nullif({subtotal.sql} + {discount.sql}, 0), 0)"
    if len(subtotal.values) < len(subtotal.sample):
        if not star.first_line:
            return None
        share = share.replace(f"{star.fact.sql}.", f"{star.first_line.sql}.")
    return Amount("discounts", f"{lines.sql} * {share}", f"its part of {discount.field.column.name}")


def are_left_out(star: Star) -> bool:
    """Whether there are some in a table with no header, where no line can be given its part of them."""
    named = [] if star.header else with_role(star.fact, "discount")
    columns = (read_numbers(item) for item in named if is_of_the_order(item, star.order) and item.has("amount"))
    is_priced = not star.money.others and any(
        f.sql in star.money.readings[0].sql for f in with_role(star.fact, "price")
    )
    unused = (c for c in columns if c and any(c.values) and c.sql not in star.money.readings[0].sql)
    return is_priced and not all(_is_that_of_the_lines(column, star) for column in unused)


def _is_that_of_the_lines(whole: Numbers, star: Star) -> bool:
    """Whether an order's discount only adds up those that its lines have."""
    if not (star.order and star.money.discounts):
        return False
    sums: dict[object, tuple[float, float]] = {}
    for order, own, of_all in islice(
        zip(star.order.sample, star.money.discounts.sample, whole.sample, strict=False), 1_000
    ):
        so_far, stated = sums.get(order, (0, 0))
        sums[order] = so_far + (own or 0), of_all or stated
    pairs = [pair for pair in sums.values() if pair[1]]
    return bool(pairs) and mostly_equal(pairs)
