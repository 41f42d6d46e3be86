"""Tells from the data whether a discount is a rate, an amount, or an amount on each unit."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from salesagent.semantics.inference.amounts import Amount, product
from salesagent.semantics.inference.naming import is_understood
from salesagent.semantics.inference.numbers import Numbers, read_numbers
from salesagent.semantics.inference.roles import amount_rank, is_a_factor, role_of
from salesagent.semantics.inference.several_prices import SETTLED
from salesagent.semantics.inference.survey import Field, Place

_WAYS_TO_PAY = "paid payment cash card gift insurance insurer financed credit credited wallet"


@dataclass(frozen=True)
class Discount:
    value: Amount  # money, or a fraction if it is a rate
    is_rate: bool = False
    between: tuple[str, str] = ("", "")  # the SQL of two amounts, if it is their difference

    def given_away(self, gross: Amount) -> Amount:
        value = self.value
        if not self.is_rate:
            return value
        return Amount(value.name, f"{gross.sql} * {value.sql}", value.words, product(gross.sample, value.sample))

    def taken_off(self, gross: Amount) -> Amount:
        sql = f"{gross.sql} * (1 - {self.value.sql})" if self.is_rate else f"({gross.sql} - {self.value.sql})"
        sql = self.between[1] if gross.sql == self.between[0] else sql
        pairs = zip(gross.sample, self.given_away(gross).sample, strict=False)
        sample = [None if full is None else full - (off or 0) for full, off in pairs]
        return Amount(f"with_{self.value.name}", sql, f"{gross.words}, less {self.value.words}", sample, gross.unsure)


def is_named_as_rate(column: Numbers) -> bool:
    return column.is_percent or column.field.has("percent rate ratio")


def read_discount(
    column: Numbers, gross: Amount | None, quantity: Numbers | None, stored: list[Amount]
) -> list[Discount]:
    """Every reading that the data leaves open. `stored` are the amounts that the table itself holds."""
    if special := _as_a_factor(column) or _in_two_scales(column):
        return [special]
    name, sizes = column.field.column.name, [abs(value or 0) for value in column.sample]
    is_negative = min(column.values, default=0) < 0 >= max(column.values)
    sql = f"abs(coalesce({column.sql}, 0))" if is_negative else f"coalesce({column.sql}, 0)"
    scale = 100 if column.is_percent or max(sizes) > 1 else 1
    fraction = sql if scale == 1 else f"{sql} / {column.field.place.survey.dialect.fraction(100)}"
    as_rate = Discount(
        Amount("discount_as_rate", fraction, f"the rate in {name}", [s / scale for s in sizes]), is_rate=True
    )
    as_amount = Discount(Amount("discount_as_amount", sql, name, sizes))
    per_unit = Discount(as_amount.value.times(quantity)) if quantity else as_amount
    netted = [amount for amount in stored if gross and not amount.agrees_with(gross, where=sizes)]
    for option in (as_rate, as_amount, per_unit):  # a stored amount shows how it was taken off
        if gross and any(amount.agrees_with(option.taken_off(gross), where=sizes) for amount in netted):
            return [option]
    is_per_unit = gross and 2 * _different_rates(per_unit, gross) < _different_rates(as_amount, gross)
    is_per_unit = is_per_unit and len(set(sizes) - {0}) > 3  # a voucher, too, comes to one rate for each price
    is_per_unit = is_per_unit or bool(gross and quantity and _goes_with_the_price(sizes, gross, quantity))
    if column.field.has("each") or (quantity and column.field.words[1:] in _per(quantity)):
        return [per_unit]
    if column.field.has("comp comped"):  # one dish of three may be on the house
        return [as_amount]
    if column.field.has("amount value total cent") or column.currency:
        return [per_unit if column.field.has("unit") or is_per_unit else as_amount]
    if is_named_as_rate(column) or scale == 1:
        return [as_rate]
    if not gross:
        return [as_amount]
    if max(sizes) > 100 or any(size % 0.5 for size in sizes):  # nobody gives 7.43 percent
        return [per_unit if is_per_unit else as_amount]
    exceeds_the_sale = any(full and 0 < full < size for full, size in zip(gross.sample, sizes, strict=False))
    is_whole = "int" in column.field.column.type.lower() and column.field.has("discount")
    return [as_rate] if exceeds_the_sale or is_whole else [as_rate, as_amount]


def _per(quantity: Numbers) -> list[tuple[str, ...]]:
    return [("per", "unit"), ("per", "piece"), ("per", *quantity.field.words)]


def _as_a_factor(column: Numbers) -> Discount | None:
    if not is_a_factor(column.field):
        return None
    words, sample = f"what {column.field.column.name} takes off", [1 - (left or 1) for left in column.sample]
    rate = Amount("discount_as_rate", f"(1 - coalesce({column.sql}, 1))", words, sample)
    return Discount(rate, is_rate=True)


def _in_two_scales(column: Numbers) -> Discount | None:
    """Typed by hand, ten percent is 10 on some rows and 0.1 on others."""
    fractions, percents = {v for v in column.values if 0 < v < 1}, {v for v in column.values if v >= 1}
    if len(fractions) < 2 or len(percents) > 12 or not {round(100 * v, 6) for v in fractions} <= percents:
        return None
    hundred = column.field.place.survey.dialect.fraction(100)
    sql = f"CASE WHEN {column.sql} >= 1 THEN {column.sql} / {hundred} ELSE coalesce({column.sql}, 0) END"
    sample = [v / 100 if v and v >= 1 else v or 0 for v in column.sample]
    return Discount(Amount("discount_as_rate", sql, f"the rate in {column.field.column.name}", sample), is_rate=True)


def is_yet_to_come_off(amount: Amount, discount: Discount) -> bool | None:
    """Of the only amount that a table has. None if the values do not tell.

    Before its discount, an amount is one that other rows have too, and the discount is a round share of it.
    """
    rows = [(own, off or 0) for own, off in zip(amount.sample, discount.value.sample, strict=False) if own]
    usual = {round(own, 2) for own, off in rows if not off}
    rows = [(own, off) for own, off in rows if off and (off < 1 or not discount.is_rate)]

    def fit(wholes: list[float]) -> list[float]:
        shares = [200 * off / whole for whole, (_, off) in zip(wholes, rows, strict=True) if whole]
        are_round = sum(abs(share - round(share)) < 0.05 for share in shares) * (not discount.is_rate)
        return [sum(round(whole, 2) in usual for whole in wholes) / len(rows), are_round / len(rows)]

    if len(rows) < 20:
        return None
    restored = [own / (1 - off) if discount.is_rate else own + off for own, off in rows]
    for as_stored, as_restored in zip(fit([own for own, _ in rows]), fit(restored), strict=True):
        if max(as_stored, as_restored) > max(0.6, 1.5 * min(as_stored, as_restored)):
            return as_stored > as_restored
    return None


def unnamed_discounts(fact: Place, gross: Amount) -> Iterator[Discount]:
    """Columns whose names say nothing, and whose values look like discounts: often none, and otherwise round."""
    plain = (item for item in fact.fields if not (item.is_key or role_of(item)))
    unknown = (
        f for f in plain if not is_understood(tuple(word for word in f.words if word not in ("percent", "rate")))
    )
    for column in filter(None, map(read_numbers, unknown)):
        sizes = {value or 0 for value in column.sample}
        percents = {round(size * 100, 6) for size in sizes} if max(sizes) < 1 else sizes
        if len(sizes) > 2 and min(sizes) == 0 and all(size % 2.5 == 0 and size <= 50 for size in percents):
            yield from read_discount(replace(column, is_percent=max(sizes) > 1), None, None, [])
        elif _comes_to_round_shares(column, gross):
            yield Discount(Amount("discount_as_amount", f"coalesce({column.sql}, 0)", column.field.column.name))
    for column in filter(None, map(read_numbers, filter(_is_a_strange_amount, fact.fields))):
        if column.sql not in gross.sql and _is_now_and_then_a_part(column, gross):
            sql, name = f"coalesce({column.sql}, 0)", column.field.column.name
            yield Discount(Amount(f"{column.field.words[0]}_off", sql, name))


def _is_a_strange_amount(item: Field) -> bool:
    """Such as a goodwill_amount. A way of paying takes nothing off."""
    return role_of(item) == "amount" and amount_rank(item) == 1 and not item.has(f"{SETTLED} {_WAYS_TO_PAY}")


def _is_now_and_then_a_part(column: Numbers, gross: Amount) -> bool:
    """On a few rows, and there a round share of the sale, or all of it."""
    rows = [(off or 0, full) for off, full in zip(column.sample, gross.sample, strict=False) if full and full > 0]
    percents = [100 * off / full for off, full in rows if off]
    are_round = all(0 < percent < 100.1 and abs(percent - round(percent)) < 0.13 for percent in percents)
    return 5 <= len(percents) < 0.5 * len(rows) and are_round


def _comes_to_round_shares(column: Numbers, gross: Amount) -> bool:
    rows = [(off or 0, full) for off, full in zip(column.sample, gross.sample, strict=False) if full and full > 10]
    percents = [100 * off / full for off, full in rows if off]
    are_round = all(0.5 < percent <= 50.1 and abs(2 * percent - round(2 * percent)) < 0.25 for percent in percents)
    return 20 <= len(percents) < 0.9 * len(rows) and are_round


def _goes_with_the_price(sizes: list[float], gross: Amount, quantity: Numbers) -> bool:
    """Each price has its own discount, which is the same however many were bought. A voucher suits any price."""
    rows = zip(gross.sample, quantity.sample, sizes, strict=False)
    given = [(round(full / count, 2), count, off) for full, count, off in rows if full and count and off]
    of_one = {(price, off) for price, count, off in given if count == 1}
    of_several = [(price, off) in of_one for price, count, off in given if count > 1]
    prices, amounts = {price for price, _ in of_one}, {off for _, off in of_one}
    is_its_own = len(amounts) > max(3, len(of_one) / 2) and len(of_one) < 2 * len(prices)
    return is_its_own and len(of_several) >= 10 and sum(of_several) > 0.8 * len(of_several)


def _different_rates(discount: Discount, gross: Amount) -> int:
    """Read rightly, discounts come to a few round shares of the price."""
    pairs = zip(discount.value.sample, gross.sample, strict=False)
    return len({round(off / full, 2) for off, full in pairs if off and full})
