"""Works out a sale's amount, and its discount and cost, from the columns and from how their values agree."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import median

from salesagent.semantics.inference.numbers import Numbers, read_numbers
from salesagent.semantics.inference.roles import amount_rank, with_role
from salesagent.semantics.inference.sales import is_of_the_order
from salesagent.semantics.inference.survey import Field, Place

Sample = Sequence[float | None]


@dataclass(frozen=True)
class Amount:
    """A value for each row of the fact."""

    name: str  # for when there are several readings
    sql: str
    words: str
    sample: Sample = ()
    unsure: str | None = None


@dataclass
class Money:
    readings: list[Amount] = field(default_factory=list)  # of revenue; several if the data cannot tell
    others: list[Amount] = field(default_factory=list)  # further amounts, such as one before discounts
    quantity: Numbers | None = None
    discounts: Amount | None = None
    cost: Amount | None = None
    currency: str | None = None


class MoneyFinder:
    def __init__(self, fact: Place, product: Place | None, order: Field | None) -> None:
        self._fact = fact
        self._product = product
        self._order = order
        self._quantity = self._first(with_role(fact, "quantity"), prefer="ordered order sold")
        self._price = self._first(
            with_role(fact, "price"), prefer="sale selling sold actual net unit", avoid="list retail standard"
        )

    def find(self) -> Money:
        amounts = [
            numbers
            for item in sorted(with_role(self._fact, "amount"), key=lambda item: -amount_rank(item))
            if not is_of_the_order(item, self._order) and (numbers := read_numbers(item))
        ]
        gross = self._gross(use_catalogue=not amounts)
        discounts = self._discount_readings(gross, amounts)
        money = Money(quantity=self._quantity, discounts=discounts[0] if len(discounts) == 1 else None)
        stored = [Amount("_".join(n.field.words), n.sql, n.field.column.name, n.sample) for n in amounts]
        if stored:
            money.readings = self._choose(stored, amounts, gross, money.discounts)
            money.others = [amount for amount in stored if amount not in money.readings]
        elif gross:
            money.readings = [_less(gross, discount) for discount in discounts] or [gross]
        money.cost = self._cost(money.readings[0]) if money.readings else None
        money.currency = next((numbers.currency for numbers in [*amounts[:1], self._price] if numbers), None)
        return money

    def _first(self, items: list[Field], prefer: str = "", avoid: str = "") -> Numbers | None:
        ranked = sorted(items, key=lambda item: item.has(avoid) - item.has(prefer))
        return next(filter(None, map(read_numbers, ranked)), None)

    def _gross(self, *, use_catalogue: bool) -> Amount | None:
        quantity, price = self._quantity, self._price
        if price and not quantity:
            return Amount("gross", price.sql, price.field.column.name, price.sample)
        if price and quantity:
            words = f"{quantity.field.column.name} times {price.field.column.name}"
            return Amount("gross", f"{quantity.sql} * {price.sql}", words, _times(quantity.sample, price.sample))
        if quantity and use_catalogue and self._product and (listed := self._first(with_role(self._product, "price"))):
            words = f"{quantity.field.column.name} times today's {listed.field.reference}"
            return Amount(
                "gross",
                f"{quantity.sql} * {listed.sql}",
                words,
                unsure="the sales hold no price, so the product's is used",
            )
        return None

    def _choose(
        self, stored: list[Amount], amounts: list[Numbers], gross: Amount | None, discount: Amount | None
    ) -> list[Amount]:
        net = _less(gross, discount) if gross and discount else gross
        best = amount_rank(amounts[0].field)
        # The column that is price times quantity less the discount has no tax or shipping in it.
        if net and (best < 5 and (agreeing := [a for a in stored if _agreement(a.sample, net.sample) > 0.9])):
            if not (discount and gross and _is_undiscounted(agreeing[0], gross, discount)):
                return agreeing[:1]
        if best < 4 and gross and discount and _is_undiscounted(stored[0], gross, discount):
            return [_less(stored[0], discount)]
        rivals = [
            a
            for a, n in zip(stored, amounts, strict=True)
            if amount_rank(n.field) == best and _agreement(a.sample, stored[0].sample) < 1
        ]
        return [stored[0], *rivals[:2]]

    def _discount_readings(self, gross: Amount | None, amounts: list[Numbers]) -> list[Amount]:
        """The money given away on each row, in every way that the data leaves open."""
        columns = [n for item in with_role(self._fact, "discount") if (n := read_numbers(item))]
        if not (column := max(columns, key=lambda n: n.field.has("amount value total"), default=None)):
            return []
        item, name, values = column.field, column.field.column.name, [abs(v) for v in column.values if v]
        sql = f"coalesce({column.sql}, 0)"
        if min(column.values, default=0) < 0 and max(column.values) <= 0:
            sql = f"-{sql}"
        own = [abs(value or 0) for value in column.sample]
        as_amount = Amount("discount_as_amount", sql, name, own)
        is_rate = column.is_percent or item.has("percent rate ratio")
        if is_of_the_order(item, self._order) and not is_rate and max(values, default=0) > 1 and len(set(values)) > 12:
            return []  # the order's discount, repeated on its lines
        if not gross:
            is_fraction = is_rate or (max(values, default=0) <= 1 and not item.has("amount"))
            return [] if is_fraction else [as_amount]
        scale = 100 if column.is_percent or max(values, default=0) > 1 else 1
        rate_sql = sql if scale == 1 else f"{sql} / 100.0"
        as_rate = Amount(
            "discount_as_rate",
            f"{gross.sql} * {rate_sql}",
            f"the rate in {name}",
            _times(gross.sample, [v / scale for v in own]),
        )
        options = [as_rate, as_amount]
        if quantity := self._quantity:
            options.append(
                Amount(
                    "discount_per_unit", f"{quantity.sql} * {sql}", f"{name} on each unit", _times(quantity.sample, own)
                )
            )
        for stored in amounts:  # a stored amount shows how the discount was taken off
            for option in options:
                if _agreement(stored.sample, _less(gross, option).sample, where=own) > 0.9:
                    return [option]
        if item.has("amount value total cent"):
            return [options[-1] if item.has("unit") else as_amount]
        if is_rate or scale == 1:
            return [as_rate]
        return self._judge(column, gross, options)

    def _judge(self, column: Numbers, gross: Amount, options: list[Amount]) -> list[Amount]:
        """A discount above 1 with a name that says nothing: percent, or money?"""
        as_rate, as_amount = options[:2]
        values = {abs(value) for value in column.values if value}
        if max(values) > 100 or any(value * 2 != int(value * 2) for value in values):
            shares = [
                {round(d / g, 2) for d, g in zip(o.sample, gross.sample, strict=False) if d and g} for o in options[1:]
            ]
            is_per_unit = len(shares) > 1 and len(shares[1]) * 2 < len(shares[0])
            return [options[2] if is_per_unit else as_amount]
        exceeds_sale = any(d and g and d > g > 0 for d, g in zip(as_amount.sample, gross.sample, strict=False))
        if exceeds_sale or "int" in column.field.column.type.lower():
            return [as_rate]
        return [as_rate, as_amount]

    def _cost(self, revenue: Amount) -> Amount | None:
        own = self._first(with_role(self._fact, "cost"), prefer="total cogs")
        cost = own or (self._product and self._first(with_role(self._product, "cost"), prefer="unit standard"))
        if not cost:
            return None
        item, quantity = cost.field, self._quantity
        is_per_unit = (
            not own
            or item.has("unit each price")
            or (not item.has("total cogs line extended") and self._is_per_unit(cost, revenue))
        )
        if quantity and is_per_unit:
            return Amount(
                "cost", f"{quantity.sql} * {cost.sql}", f"{quantity.field.column.name} times {item.reference}"
            )
        return Amount("cost", cost.sql, item.reference)

    def _is_per_unit(self, cost: Numbers, revenue: Amount) -> bool:
        """Under the right reading, cost is a steadier share of revenue, whatever the quantity."""
        rows = [
            (c / r, q)
            for c, r, q in zip(
                cost.sample, revenue.sample, self._quantity.sample if self._quantity else (), strict=False
            )
            if c and r and q and r > 0
        ]
        return bool(rows) and _spread([share * q for share, q in rows]) < _spread([share for share, _ in rows])


def _less(gross: Amount, discount: Amount) -> Amount:
    sample = [None if g is None else g - (d or 0) for g, d in zip(gross.sample, discount.sample, strict=False)]
    rate = discount.sql.removeprefix(f"{gross.sql} * ")
    sql = (
        f"{gross.sql} * (1 - {rate})" if rate != discount.sql else f"{gross.sql} - {discount.sql}".replace("- -", "+ ")
    )
    return Amount(f"with_{discount.name}", sql, f"{gross.words}, less {discount.words}", sample, gross.unsure)


def _times(first: Sample, second: Sample) -> Sample:
    return [None if a is None or b is None else a * b for a, b in zip(first, second, strict=False)]


def _agreement(first: Sample, second: Sample, where: Sample | None = None) -> float:
    """The share of rows on which the two are the same to the cent."""
    pairs = [
        (a, b)
        for a, b, w in zip(first, second, where or [1] * len(first), strict=False)
        if a is not None and b is not None and w
    ]
    return sum(abs(a - b) <= 0.011 + abs(a) * 1e-3 for a, b in pairs) / len(pairs) if pairs else 0


def _is_undiscounted(stored: Amount, gross: Amount, discount: Amount) -> bool:
    return _agreement(stored.sample, gross.sample, where=discount.sample) > 0.9


def _spread(values: list[float]) -> float:
    middle = median(values)
    return sum(abs(value - middle) for value in values) / abs(middle) if middle else float("inf")
