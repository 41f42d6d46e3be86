"""Works out a sale's amount, and its discount and cost, from the columns and from how their values agree."""

from copy import copy
from dataclasses import dataclass, field, replace
from statistics import median

from salesagent.semantics.inference.amounts import Amount, Sample, product
from salesagent.semantics.inference.costs import cost_columns, cost_of_the_line, is_what_was_paid, listed_cost
from salesagent.semantics.inference.discounts import (
    Discount,
    is_named_as_rate,
    is_yet_to_come_off,
    read_discount,
    unnamed_discounts,
)
from salesagent.semantics.inference.numbers import Numbers, first_numbers, is_tax_rate, read_numbers
from salesagent.semantics.inference.price_lists import in_force
from salesagent.semantics.inference.prices import (
    find_price,
    is_for_one_unit,
    is_for_the_line,
    may_hold_a_price,
)
from salesagent.semantics.inference.quantities import (
    charged_for,
    find_quantity,
    further_count,
    may_be_charged_for,
    may_count_units,
    pieces_in_each,
    shipped_instead,
    time_charged,
)
from salesagent.semantics.inference.roles import Role, amount_rank, role_of, taxes_in, with_role
from salesagent.semantics.inference.sales import is_of_the_order
from salesagent.semantics.inference.several_discounts import whole_discount
from salesagent.semantics.inference.several_prices import as_likely
from salesagent.semantics.inference.stored_amounts import (
    as_income,
    credit_less_debit,
    filled_in,
    has_on_top,
    in_one_currency,
    signed_as,
    sum_of_charges,
    with_further_charges,
    without_totals,
)
from salesagent.semantics.inference.survey import Field, Place
from salesagent.semantics.inference.taxes import (
    borne_out_by_tax,
    less_tax,
    readings_beside_tax,
    tax_rate_of,
    without_included_tax,
)
from salesagent.spelling import name_words


@dataclass
class Money:
    readings: list[Amount] = field(default_factory=list)  # of revenue; several if the data cannot tell
    others: list[Amount] = field(default_factory=list)  # further amounts, such as one before discounts
    quantity: Numbers | None = None
    price: Numbers | None = None
    discounts: Amount | None = None
    priced: Amount | None = None  # quantity times price, where the readings take a discount off that
    cost: Amount | None = None
    currency: str | None = None


class MoneyFinder:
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

    def priced_by(self, price: Numbers, quantity: Numbers) -> Money:
        """For columns that may be the price and the quantity, whatever they are called."""
        self._price, self._quantity = price, quantity
        return self.find()

    def find(self) -> Money:
        columns = self._amount_columns()
        in_all = None if self._price else sum_of_charges(columns) or credit_less_debit(columns)
        columns = [] if in_all else columns
        stored = list(map(Amount.of, columns))
        gross = in_all or self._gross(use_catalogue=not stored)
        if (
            not gross
            and columns
            and columns[0].field.has("gross extended subtotal before pre list")
            and not columns[0].field.has("net")
        ):
            gross = stored[0]
        priced, gross = gross, self._before_discount(gross, stored) if gross else None
        discounts = self._discounts(gross, [*stored, *filter(None, [priced])])
        ways = [option.taken_off(gross or stored[0]) for option in discounts if gross or stored]
        taxed = borne_out_by_tax(gross or stored[0], ways, self._tax()) if ways else None
        discounts = [discounts[ways.index(taxed)]] if taxed else discounts
        discount = discounts[0] if len(discounts) == 1 else None
        money = Money(quantity=self._quantity, price=self._price)
        if stored:
            ways = [amount for option in discounts for amount in self._among_stored(columns, gross, option)]
            money.readings = list({way.sql: way for way in ways}.values()) or self._among_stored(columns, gross, None)
            if not gross and not self._header and money.readings == stored:
                money.readings = readings_beside_tax(columns[0], self._tax()) if len(stored) == 1 else stored
            if taxed and not gross and money.readings[0] == stored[0]:
                money.readings, gross = [taxed], stored[0]
            elif net := self._unnamed_net(money.readings[0]):
                money.readings = [net]
            elif discount and not gross and money.readings == stored[:1]:
                money.readings = self._beside_a_discount(columns[0], discount)
                gross = stored[0] if len(money.readings) == 1 and money.readings != stored[:1] else None
            elif gross and not discounts and money.readings == [gross]:
                money.readings += [unnamed.taken_off(gross) for unnamed in unnamed_discounts(self._fact, gross)]
            if self._quantity and not self._price and len(columns) == 1 and is_for_one_unit(columns[0], self._quantity):
                money.readings = [replace(money.readings[0].times(self._quantity), name="by_unit"), *money.readings]
            money.others = [amount for amount in stored if amount not in money.readings]
        elif gross:
            money.readings = [option.taken_off(gross) for option in discounts]
            money.priced = gross if discounts else None
            money.readings = money.readings or [
                gross,
                *(d.taken_off(gross) for d in unnamed_discounts(self._fact, gross)),
            ]
            if priced and discount and gross is not priced:  # the net price is as it was rounded
                money.readings, money.priced = [priced], None
                discount = Discount(replace(discount.value, sql=f"({gross.sql} - {priced.sql})", sample=()))
            money.readings += self._by_other_counts(money.readings[0]) + self._by_other_prices()
            money.readings += with_further_charges(money.readings[0], self._fact)
        if not money.readings:
            return money
        if discount and (gross or not discount.is_rate):
            money.discounts = discount.given_away(gross or money.readings[0])
            net = money.readings[0]
            if gross and discount.is_rate and net in stored and net.agrees_with(discount.taken_off(gross)):
                money.discounts = replace(money.discounts, sql=f"{gross.sql} - {net.sql}")  # as each line was rounded
        if self._price and gross and len(money.readings) == 1 and money.readings[0] in stored:
            money.readings = [filled_in(money.readings[0], discount.taken_off(gross) if discount else gross)]
        money.readings = [as_income(signed_as(self._quantity, amount)) for amount in money.readings]
        if rate := self._order_discount_rate():
            own, more = money.discounts, rate.given_away(money.readings[0])
            money.discounts = (
                Amount("discounts", f"{own.sql} + {more.sql}", f"{own.words} and {more.words}") if own else more
            )
            money.priced = money.priced or (gross if money.readings == [gross] and not own else None)
            money.readings = [replace(rate.taken_off(amount), name=amount.name) for amount in money.readings]
        if self._price and len(money.readings) == 1:
            says_so = self._price.field.has("incl inc including")
            money.readings = [without_included_tax(money.readings[0], self._tax(), says_so=says_so)]
        money.cost = self._cost(money.readings[0])
        money.currency = next((n.currency for n in [*columns[:1], self._price, self._listed_price()] if n), None)
        return money

    def _amount_columns(self) -> list[Numbers]:
        """Those that may hold the line's amount, likeliest first."""
        counted = self._quantity and self._quantity.field
        columns = self._per_line([item for item in with_role(self._fact, "amount") if item is not counted])
        columns = [c for c in columns if not (self._is_after_fees(c, columns) or self._is_far_from_the_price(c))]
        if self._price and (charged := charged_for(self._fact, self._price)) and not columns:
            columns = [charged[1]]
        return without_totals(in_one_currency(columns), self._extras() if columns[1:] else [])

    def _by_other_counts(self, amount: Amount) -> list[Amount]:
        """What else the price may have been multiplied by, where no stored amount shows it."""
        price, quantity = self._price, self._quantity
        if not price:
            return []
        other = shipped_instead(quantity) if quantity else may_be_charged_for(self._fact)
        on_its_own = copy(self)
        on_its_own._header = None  # whose discount is yet to come off each reading
        readings = on_its_own.priced_by(price, other).readings[:1] if other else []
        pieces = pieces_in_each(quantity, price, self._product) or further_count(quantity) if quantity else None
        by_piece = [replace(amount.times(pieces), name="by_piece")] if pieces else []
        return [*(replace(each, name="as_shipped" if quantity else "by_measure") for each in readings), *by_piece]

    def _by_other_prices(self) -> list[Amount]:
        others = as_likely(self._price) if self._price and not self._price.remark else []
        priced = [replace(self._extended(other), name=f"at_{'_'.join(other.field.words)}") for other in others]
        return [next((off.taken_off(each) for off in self._discounts(each, [])), each) for each in priced]

    @staticmethod
    def _beside_a_discount(column: Numbers, discount: Discount) -> list[Amount]:
        """What is called revenue or a total is after discounts. A fee or a charge may as well be before them."""
        amount = Amount.of(column)
        is_before = False if column.field.has("net revenue") else is_yet_to_come_off(amount, discount)
        is_a_charge = not {"fee", "charge"}.isdisjoint(name_words(column.field.column.name))
        if is_before is None and is_a_charge and not column.field.has("total") and any(discount.value.sample):
            return [amount, discount.taken_off(amount)]
        return [discount.taken_off(amount) if is_before else amount]

    def _unnamed_net(self, amount: Amount) -> Amount | None:
        """A column of any name that is this amount less the tax, or less the discount."""
        plain = [f for f in self._fact.fields if f.column.kind == "number" and not (f.is_key or role_of(f))]
        parts = [self._tax(), *map(read_numbers, with_role(self._fact, "discount"))] if plain else []
        for part in (part for part in parts if part and any(part.values)):
            less = Discount(Amount.of(part)).taken_off(amount)
            for other in map(Amount.of, filter(None, map(read_numbers, plain))):
                if other.agrees_with(less, part.sample) and not other.agrees_with(amount, part.sample):
                    return other
        return None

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
        return bool(shares) and not 0.5 < abs(median(shares)) < 2

    def _gross(self, *, use_catalogue: bool) -> Amount | None:
        if self._price:
            return self._extended(self._price)
        if not use_catalogue or may_hold_a_price(self._fact, self._quantity):
            return None
        listed = self._in_force("price") or self._listed_price()
        if not listed or not (self._quantity or (self._header and not may_count_units(self._fact))):
            return None
        unsure = "the sales hold no price, so the product's is used"
        words = listed.field.reference + listed.remark if listed.remark else f"today's {listed.field.reference}"
        each = Amount("gross", listed.sql, words, unsure=unsure)
        return each.times(self._quantity) if self._quantity else each

    def _in_force(self, role: Role) -> Numbers | None:
        return in_force(role, self._product, [self._fact, *filter(None, [self._header])])

    def _listed_price(self) -> Numbers | None:
        return first_numbers(with_role(self._product, "price")) if self._product else None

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
        if is_money and is_of_the_order(column.field, self._order):
            return []
        whole = gross and whole_discount(self._per_line(named) if named[1:] else [column], gross, self._quantity)
        netted = [amount for amount in stored if gross and not amount.agrees_with(gross)]
        if whole and gross and (not netted or any(map(whole.taken_off(gross).agrees_with, netted))):
            return [whole]
        options = read_discount(column, gross, self._quantity, stored)
        return options[-1:] if rates else options  # beside a rate, it is money

    def _before_discount(self, gross: Amount, stored: list[Amount]) -> Amount:
        """A price that is the list price less the discount must not have it taken off again."""
        prices = [self._extended(numbers) for numbers in map(read_numbers, with_role(self._fact, "price")) if numbers]
        for full in [*prices, *stored]:
            for discount in self._discounts(full, [gross]) if not full.agrees_with(gross) else ():
                if discount.taken_off(full).agrees_with(gross, discount.value.sample):
                    return full
        return gross

    def _without_tax(self, column: Numbers, net: Amount | None) -> Amount:
        """Tax is in an amount that says so, or that is the `net` amount plus the tax."""
        amount = Amount.of(column)
        if net and self._is_charged_on_top(amount, net):
            return net
        if not (tax := self._tax()):
            return amount
        untaxed = less_tax(amount, tax)
        says_so = column.field.has("incl inc including") and not is_tax_rate(tax)
        is_shown = net and untaxed.agrees_with(net, tax.sample) and not amount.agrees_with(net, tax.sample)
        return untaxed if says_so or is_shown else amount

    def _is_charged_on_top(self, amount: Amount, net: Amount) -> bool:
        """Whether it is the net amount with shipping as well as any tax, or with tax at the row's rate."""
        charged: list[Sample] = [column.sample for column in self._extras() if not is_tax_rate(column)]
        if rate := tax_rate_of(self._fact):
            charged += [product(net.sample, rate.sample)] * (not self._tax() or is_tax_rate(self._tax() or rate))
        is_tax_alone = len(charged) == 1 and not rate and self._tax()
        return has_on_top(amount, net, charged) and not is_tax_alone

    def _extras(self) -> list[Numbers]:
        """What a line may be charged beside its goods."""
        return self._per_line([f for f in with_role(self._fact, "extra") if not f.has("profit refund commission")])

    def _tax(self) -> Numbers | None:
        taxes = [item for item in taxes_in(self._fact) if not item.has("rate")]
        taxes.sort(key=lambda item: item.has("incl inc including ex excl excluding"))
        return next(iter(self._per_line(taxes)), None)

    def _order_discount_rate(self) -> Discount | None:
        """A rate on the header, which each line can bear."""
        column = first_numbers(with_role(self._header, "discount")) if self._header else None
        options = read_discount(column, None, None, []) if column and any(column.values) else []
        return options[0] if options and options[0].is_rate else None

    def _among_stored(self, columns: list[Numbers], gross: Amount | None, discount: Discount | None) -> list[Amount]:
        stored, ranks = list(map(Amount.of, columns)), [amount_rank(column.field) for column in columns]
        is_called_revenue = ranks[0] >= 5
        if gross and not is_called_revenue:
            # The column that is price times quantity less the discount has no tax or shipping in it.
            net, where = (discount.taken_off(gross), discount.value.sample) if discount else (gross, None)
            if agreeing := next((amount for amount in stored if amount.agrees_with(net, where)), None):
                return [self._after_further_discount(agreeing, stored)]
            if discount and (undiscounted := next((a for a in stored if a.agrees_with(gross, where)), None)):
                return [discount.taken_off(undiscounted)]
        rivals = [a for a, rank in zip(stored, ranks, strict=True) if rank == ranks[0] and not a.agrees_with(stored[0])]
        rivals = [amount for amount in rivals if "tax" in stored[0].name or "tax" not in amount.name]
        untaxed = discount.taken_off(gross) if gross and discount else gross
        return [self._without_tax(columns[0], untaxed), *rivals[:2]]

    def _after_further_discount(self, net: Amount, stored: list[Amount]) -> Amount:
        """A line may also hold its part of a discount on the whole invoice, and its amount after that."""
        for part in filter(None, map(read_numbers, with_role(self._fact, "discount"))):
            less = Discount(Amount.of(part)).taken_off(net)
            for amount in stored:
                if amount.agrees_with(less, part.sample) and not amount.agrees_with(net, part.sample):
                    return amount
        return net

    def _cost(self, revenue: Amount) -> Amount | None:
        own, listed = cost_columns(self._fact, self._price), cost_columns(self._costs, self._price)
        own = [item for item in own if not is_what_was_paid(item, revenue, self._tax())]
        return cost_of_the_line(own, listed, self._quantity, revenue) or listed_cost(
            self._in_force("cost"), listed, self._quantity
        )
