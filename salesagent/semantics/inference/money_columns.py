"""Which of a sale's columns are its price, quantity, amounts, discounts, extras and cost."""

from dataclasses import replace
from statistics import median

from salesagent.semantics.inference.amounts import Amount
from salesagent.semantics.inference.costs import cost_columns, cost_of_the_line, is_what_was_paid, listed_cost
from salesagent.semantics.inference.discounts import (
    Discount,
    is_named_as_rate,
    read_discount,
)
from salesagent.semantics.inference.numbers import Numbers, first_numbers, read_numbers
from salesagent.semantics.inference.order_numbers import is_of_the_order, is_on_first_lines_only
from salesagent.semantics.inference.price_lists import in_force
from salesagent.semantics.inference.prices import (
    find_price,
    is_for_the_line,
    may_hold_a_price,
)
from salesagent.semantics.inference.quantities import (
    charged_for,
    find_quantity,
    may_count_units,
    priced_elsewhere,
    time_charged,
)
from salesagent.semantics.inference.roles import Role, amount_rank, taxes_in, with_role
from salesagent.semantics.inference.several_discounts import whole_discount
from salesagent.semantics.inference.several_prices import CHARGED, SETTLED
from salesagent.semantics.inference.signs import is_a_bare_record
from salesagent.semantics.inference.stored_amounts import (
    in_one_currency,
    without_totals,
)
from salesagent.semantics.inference.survey import Field, Place


class MoneyColumns:
    def __init__(
        self,
        fact: Place,
        product: Place | None = None,
        header: Place | None = None,
        order: Field | None = None,
        costs: Place | None = None,
    ):
        """`order` is the order's number, in a table that has no header. `costs` has them by more than the product."""
        self._costs = costs or product
        self._fact = fact
        self._product = product
        self._header = header
        self._order = order
        self._price = find_price(fact, self._listed_price())
        self._quantity = find_quantity(fact, self._price)
        if not (self._quantity or self._price or with_role(fact, "amount")):  # a timesheet, whose job has the rate
            self._quantity = time_charged(fact, self._listed_price()) or priced_elsewhere(fact, self._listed_price())

    def _amount_columns(self) -> list[Numbers]:
        """Those that may hold the line's amount, likeliest first."""
        counted = self._quantity and self._quantity.field
        columns = self._per_line([item for item in with_role(self._fact, "amount") if item is not counted])
        columns = [c for c in columns if not (self._is_after_fees(c, columns) or self._is_far_from_the_price(c))]
        if self._price and (charged := charged_for(self._fact, self._price)) and not columns:
            columns = [] if charged[1].field.has(f"paid {SETTLED}") else [charged[1]]
        return without_totals(in_one_currency(columns), self._extras() if columns[1:] else [])

    def _per_line(self, items: list[Field]) -> list[Numbers]:
        """Without those that repeat the order's value on its lines."""
        return [numbers for item in items if not is_of_the_order(item, self._order) and (numbers := read_numbers(item))]

    def _is_after_fees(self, net: Numbers, amounts: list[Numbers]) -> bool:
        """What a payment service pays out is not the revenue: its fee is a cost."""
        fees = [item for item in self._fact.fields if item.has("fee commission")] if net.field.has("net") else []
        for fee in filter(None, map(read_numbers, fees)):
            sample = [None if n is None else n + abs(f or 0) for n, f in zip(net.sample, fee.sample, strict=True)]
            before = replace(Amount.of(net), sample=sample)
            if any(before.agrees_with(Amount.of(other), fee.sample) for other in amounts if other is not net):
                return True
        return False

    def _is_far_from_the_price(self, column: Numbers) -> bool:
        """An amount with a strange name, such as gross_income, is the sale's only if the price bears it out."""
        if not self._price or amount_rank(column.field) > 1:
            return False
        pairs = zip(column.sample, self._extended(self._price).sample, strict=False)
        shares = [own / priced for own, priced in pairs if own is not None and priced]
        is_unrelated = len({round(share, 2) for share in shares}) > 25 and not with_role(self._fact, "discount")
        is_unrelated = (
            is_unrelated and self._price.field.has(CHARGED) and not self._quantity
        )  # as a trade-in's value is
        return bool(shares) and (is_unrelated or not 0.5 < abs(median(shares)) < 2)

    def _gross(self, *, use_catalogue: bool) -> Amount | None:
        if self._price:
            return self._extended(self._price)
        if not use_catalogue or may_hold_a_price(self._fact, self._quantity):
            return None
        listed = self._in_force("price") or self._listed_price()
        is_one_each = self._header or is_a_bare_record(self._fact)
        if not listed or not (self._quantity or (is_one_each and not may_count_units(self._fact))):
            return None
        unsure = "the sales hold no price, so the product's is used"
        words = listed.field.reference + listed.remark if listed.remark else f"today's {listed.field.reference}"
        each = Amount("gross", listed.sql, words, unsure=unsure)
        return each.times(self._quantity) if self._quantity else each

    def _in_force(self, role: Role) -> Numbers | None:
        return in_force(role, self._product, [self._fact, *filter(None, [self._header])])

    def _listed_price(self) -> Numbers | None:
        fees = [item for item in self._product.fields if item.words == ("fee",)] if self._product else []
        return first_numbers(with_role(self._product, "price") or fees) if self._product else None

    def _extended(self, price: Numbers) -> Amount:
        amount, span = Amount.of(price), time_charged(self._fact, price)
        if span and self._quantity and span.field is not self._quantity.field:  # two diggers for three days
            amount = amount.times(span)
        return amount.times(self._quantity) if self._quantity and not is_for_the_line(price, self._quantity) else amount

    def _discounts(self, gross: Amount | None, stored: list[Amount]) -> list[Discount]:
        named = with_role(self._fact, "discount")
        named = [item for item in named if item.words[:2] == ("line", "item")] or named
        named = [item for item in named if any(item.values)] or named
        column = first_numbers(named, prefer="amount value total", avoid="percent rate incl")
        if not column:
            return []
        rates = [item for item in named if item.has("percent rate")]
        is_money = not is_named_as_rate(column) and len({value for value in column.values if abs(value) > 1}) > 12
        is_money = is_money or (column.field.has("amount") and is_on_first_lines_only(column.field, self._order))
        if is_money and is_of_the_order(column.field, self._order):
            return []
        whole = gross and whole_discount(self._per_line(named) if named[1:] else [column], gross, self._quantity)
        netted = [amount for amount in stored if gross and not amount.agrees_with(gross)]
        if whole and gross and (not netted or any(map(whole.taken_off(gross).agrees_with, netted))):
            return [whole]
        options = read_discount(column, gross, self._quantity, stored)
        return options[-1:] if rates else options  # beside a rate, it is money

    def _extras(self) -> list[Numbers]:
        return self._per_line(self._charged_beside())

    def _charged_beside(self) -> list[Field]:
        """What a line may be charged beside its goods."""
        return [item for item in with_role(self._fact, "extra") if not item.has("profit refund commission")]

    def _tax(self) -> Numbers | None:
        taxes = [item for item in taxes_in(self._fact) if not item.has("rate")]
        taxes.sort(key=lambda item: item.has("incl inc including ex excl excluding"))
        return next(iter(self._per_line(taxes)), None)

    def _cost(self, revenue: Amount) -> Amount | None:
        own, listed = cost_columns(self._fact, self._price), cost_columns(self._costs, self._price)
        own = [item for item in own if not is_what_was_paid(item, revenue, self._tax())]
        return cost_of_the_line(own, listed, self._quantity, revenue) or listed_cost(
            self._in_force("cost"), listed, self._quantity
        )
