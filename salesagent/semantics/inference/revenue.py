"""Works out a sale's amount and its discount from how the values of its columns agree."""

from copy import copy
from dataclasses import dataclass, field, replace

from salesagent.semantics.inference import charges
from salesagent.semantics.inference.amounts import Amount, Sample, product
from salesagent.semantics.inference.discounts import (
    Discount,
    is_yet_to_come_off,
    read_discount,
    unnamed_discounts,
)
from salesagent.semantics.inference.further_charges import with_further_charges
from salesagent.semantics.inference.identities import Sums, may_be_a_sum
from salesagent.semantics.inference.money_columns import MoneyColumns
from salesagent.semantics.inference.numbers import Numbers, first_numbers, is_tax_rate, read_numbers
from salesagent.semantics.inference.order_numbers import is_of_the_order
from salesagent.semantics.inference.prices import (
    is_for_one_unit,
    may_be_for_the_party,
    of_one_unit,
)
from salesagent.semantics.inference.quantities import (
    further_count,
    may_be_charged_for,
    pieces_in_each,
    shipped_instead,
)
from salesagent.semantics.inference.roles import amount_rank, is_named_as_a_part, role_of, with_role
from salesagent.semantics.inference.several_prices import SETTLED, as_likely, is_for_reference
from salesagent.semantics.inference.stored_amounts import (
    added,
    as_income,
    charges_among,
    credit_less_debit,
    filled_in,
    has_on_top,
    in_one_currency,
    signed_as,
    sum_of_charges,
    without_carriage,
)
from salesagent.semantics.inference.survey import Field
from salesagent.semantics.inference.taxes import (
    borne_out_by_tax,
    less_tax,
    readings_beside_tax,
    tax_rate_of,
    without_included_tax,
)
from salesagent.spelling import name_words

_MOST_SUMS = 8


@dataclass
class Money:
    readings: list[Amount] = field(default_factory=list)  # of revenue; several if the data cannot tell
    others: list[Amount] = field(default_factory=list)  # further amounts, such as one before discounts
    quantity: Numbers | None = None
    price: Numbers | None = None
    discounts: Amount | None = None
    priced: Amount | None = None  # quantity times price, where the readings take a discount off that
    below_the_list: Amount | None = None  # stands for the discounts, unless some are found in another table
    before_the_orders_rate: "Money | None" = None  # if one was taken off, which the lines may have had already
    cost: Amount | None = None
    currency: str | None = None


class MoneyFinder(MoneyColumns):
    def priced_by(self, price: Numbers, quantity: Numbers) -> Money:
        """For columns that may be the price and the quantity, whatever they are called."""
        self._price, self._quantity = price, quantity
        return self.find()

    def find(self) -> Money:
        columns = self._amount_columns()
        in_all = None if self._price else sum_of_charges(columns) or credit_less_debit(columns)
        parts = None if in_all or self._is_priced_by_the_unit() else charges.side_by_side(self._fact)
        in_all = in_all or parts
        columns, self._price = ([], None) if in_all else (columns, self._price)
        stored = list(map(Amount.of, columns))
        priced = in_all or self._gross(use_catalogue=not stored)
        priced = priced or (stored[0] if columns and _is_named_as_gross(columns[0].field) else None)
        gross = self._before_discount(priced, stored) if priced else None
        discounts = self._discounts(gross, [*stored, *filter(None, [priced])])
        ways = [option.taken_off(gross or stored[0]) for option in discounts if gross or stored]
        taxed = borne_out_by_tax(gross or stored[0], ways, self._tax()) if ways else None
        discounts = [discounts[ways.index(taxed)]] if taxed else discounts
        money = Money(quantity=self._quantity, price=self._price)
        if stored:
            gross = self._read_stored(money, columns, gross, discounts, taxed)
            if len(discounts) == 1:
                money.discounts = _given_away(discounts[0], gross, money.readings[0], stored)
        elif gross and priced:
            self._read_priced(money, gross, priced, discounts)
        if money.readings and not parts:
            self._cross_check(money, is_called_revenue=bool(columns) and amount_rank(columns[0].field) >= 5)
        self._go_by_a_total(money)
        if not money.readings:
            return money
        if self._price and gross and len(money.readings) == 1 and money.readings[0] in stored:
            money.readings = [
                filled_in(money.readings[0], discounts[0].taken_off(gross) if len(discounts) == 1 else gross)
            ]
        money.readings = [as_income(signed_as(self._quantity, amount)) for amount in money.readings]
        self._take_off_the_orders_rate(money, gross)
        if (self._price or gross) and len(money.readings) == 1:
            says_so = (self._price or columns[0]).field.has("incl inc including") if self._price or columns else False
            money.readings = [without_included_tax(money.readings[0], self._tax(), says_so=says_so)]
        money.cost = self._cost(money.readings[0])
        money.currency = next((n.currency for n in [*columns[:1], self._price, self._listed_price()] if n), None)
        return money

    def _is_priced_by_the_unit(self) -> bool:
        return bool(self._price and self._quantity and self._price.field.has("unit each per rate price hourly daily"))

    def _go_by_a_total(self, money: Money) -> None:
        """Where names have left it open, or have led to a total with the tax in it, or to one charge of several."""
        is_settled = len(money.readings) == 1 and "revenue" in money.readings[0].name and not money.others
        fields = [item for item in self._fact.fields if not is_of_the_order(item, self._order)]
        net = None if is_settled else charges.by_their_total(fields, money.readings)
        if net and (money.readings[1:] or not any(map(net.agrees_with, money.readings))):
            money.readings, money.priced, money.below_the_list = [net], None, None
            given = [option.value for option in self._discounts(None, []) if not option.is_rate]
            money.discounts = next(iter(given), None)
        elif net and _is_as_rounded(net, money.readings[0]):
            money.readings = [net]

    def _read_stored(
        self,
        money: Money,
        columns: list[Numbers],
        gross: Amount | None,
        discounts: list[Discount],
        taxed: Amount | None,
    ) -> Amount | None:
        """Returns the amount before discounts, which may turn out to be the stored one."""
        stored = list(map(Amount.of, columns))
        ways = [amount for option in discounts for amount in self._among_stored(columns, gross, option)]
        money.readings = list({way.sql: way for way in ways}.values()) or self._among_stored(columns, gross, None)
        if not gross and not self._header and money.readings == stored:
            money.readings = readings_beside_tax(columns[0], self._tax()) if len(stored) == 1 else stored
        if taxed and not gross and money.readings[0] == stored[0]:
            money.readings, gross = [taxed], stored[0]
        elif net := self._unnamed_net(money.readings[0]):
            money.readings = [net]
        elif len(discounts) == 1 and not gross and money.readings == stored[:1]:
            money.readings = self._beside_a_discount(columns[0], discounts[0])
            gross = stored[0] if len(money.readings) == 1 and money.readings != stored[:1] else None
        elif gross and not discounts and money.readings == [gross]:
            money.readings += [unnamed.taken_off(gross) for unnamed in unnamed_discounts(self._fact, gross)]
        if not gross and money.readings == stored[:1] and columns[0].field.has("total"):
            money.readings = [without_carriage(stored[0], self._extras())]
        if self._quantity and not self._price and len(columns) == 1 and is_for_one_unit(columns[0], self._quantity):
            money.readings = [replace(money.readings[0].times(self._quantity), name="by_unit"), *money.readings]
        if money.readings == stored and len(stored) == 1 and not gross and is_named_as_a_part(columns[0].field):
            money.readings = with_further_charges(stored[0], self._fact, is_a_part=True)
        money.others = [amount for amount in stored if amount not in money.readings]
        return gross

    def _read_priced(self, money: Money, gross: Amount, priced: Amount, discounts: list[Discount]) -> None:
        """`priced` is at the price that was charged, and `gross` at the one that any discount came off."""
        if len(discounts) == 1 and gross is not priced:  # the net price is as it was rounded
            money.readings = [priced]
            money.discounts = replace(discounts[0].value, sql=f"({gross.sql} - {priced.sql})", sample=())
        elif discounts:
            money.readings, money.priced = [option.taken_off(gross) for option in discounts], gross
            money.discounts = None if discounts[1:] else discounts[0].given_away(gross)
        else:
            money.readings = [gross, *(unnamed.taken_off(gross) for unnamed in unnamed_discounts(self._fact, gross))]
        first = money.readings[0]
        money.readings += self._by_other_counts(first) + self._by_other_prices()
        whole = with_further_charges(first, self._fact, is_a_part=not self._price)
        if self._price and not (whole[1:] or money.readings[1:]) and whole[0] is not first:
            first, money.priced = whole[0], None
        money.readings += whole[-1:]
        money.readings = [first, *(other for other in money.readings[1:] if other.sql != first.sql)]

    def _take_off_the_orders_rate(self, money: Money, gross: Amount | None) -> None:
        """A rate on the header, which each line can bear."""
        column = first_numbers(with_role(self._header, "discount")) if self._header else None
        options = read_discount(column, None, None, []) if column and any(column.values) else []
        if not (options and (rate := options[0]).is_rate):
            return
        money.before_the_orders_rate = replace(money)
        own, more = money.discounts, rate.given_away(money.readings[0])
        money.discounts = (
            Amount("discounts", f"{own.sql} + {more.sql}", f"{own.words} and {more.words}") if own else more
        )
        money.priced = money.priced or (gross if money.readings == [gross] and not own else None)
        money.readings = [replace(rate.taken_off(amount), name=amount.name) for amount in money.readings]

    def _cross_check(self, money: Money, *, is_called_revenue: bool) -> None:
        columns = self._per_line(list(filter(may_be_a_sum, self._fact.fields))[:_MOST_SUMS])
        factors = [numbers.field for numbers in (self._quantity, self._price) if numbers]
        columns = [column for column in in_one_currency(columns) if column.field not in factors]
        columns = [column for column in columns if not self._is_after_fees(column, columns)]
        prices = [p for p in map(read_numbers, with_role(self._fact, "price")) if p and all(p.sample)]
        prices = [price for price in prices if not is_for_reference(price.field, self._price)]
        parts = [c for c in columns if is_named_as_a_part(c.field) or c.field.words[1:] == ("charge",)]
        worked_out = [
            *map(self._extended, map(of_one_unit, prices)),
            *filter(None, [sum_of_charges(charges_among(columns))]),
            *([added(parts)] if parts[1:] else []),
        ]
        extras = list(filter(None, map(read_numbers, self._charged_beside())))  # an order's may be on its first line
        sums = Sums(list(map(Amount.of, columns)), worked_out, extras, lambda full: self._discounts(full, []))
        assumed = money.readings[0]
        if not (is_called_revenue and len(money.readings) == 1):
            lower = None if money.discounts else sums.charged_instead(assumed)
            net = sums.within_a_total(assumed) or (lower if money.readings[1:] in ([], [lower]) else None)
            net = net or (sums.borne_out(money.readings) if money.readings[1:] else None)
            discounted = sums.after_its_discount(net) if net and net in sums.stored else None
            net = discounted or net
            if net and (money.readings[1:] or discounted or not net.agrees_with(assumed)):
                money.readings, money.priced = [net], None
                money.others = [a for a in (assumed, *money.others) if a in sums.stored and a != net]
                money.discounts = sums.discounts_in(net) or money.discounts
        if len(money.readings) == 1 and not money.discounts:
            money.discounts = sums.discounts_in(money.readings[0])
            money.below_the_list = sums.below_the_list(money.readings[0])

    def _by_other_counts(self, amount: Amount) -> list[Amount]:
        """What else the price may have been multiplied by, where no stored amount shows it."""
        price, quantity = self._price, self._quantity
        if not price:
            return []
        other = shipped_instead(quantity) if quantity else may_be_charged_for(self._fact)
        on_its_own = copy(self)
        on_its_own._header = None  # whose discount is yet to come off each reading
        readings = on_its_own.priced_by(price, other).readings[:1] if other else []
        readings = [replace(each, name="as_shipped" if quantity else "by_measure") for each in readings]
        pieces = pieces_in_each(quantity, price, self._product) or further_count(quantity) if quantity else None
        by_piece = [replace(amount.times(pieces), name="by_piece")] if pieces else []
        if quantity and may_be_for_the_party(price, quantity):
            whole = replace(Amount.of(price), name="for_the_party")
            readings.append(next((off.taken_off(whole) for off in self._discounts(whole, [])), whole))
        return [*readings, *by_piece]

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
        if columns[0].field.has("billed invoiced"):
            rivals = [amount for amount in rivals if not columns[stored.index(amount)].field.has(f"paid {SETTLED}")]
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


def _is_as_rounded(stored: Amount, worked_out: Amount) -> bool:
    """What was billed has whole cents, where a weight times a price has not."""
    has_fractions = [any(abs(100 * v - round(100 * v)) > 0.01 for v in a.sample if v) for a in (stored, worked_out)]
    return has_fractions == [False, True] and None not in stored.sample


def _is_named_as_gross(item: Field) -> bool:
    return item.has("gross extended subtotal before pre list") and not item.has("net")


def _given_away(discount: Discount, gross: Amount | None, net: Amount, stored: list[Amount]) -> Amount | None:
    if not discount.is_rate or not gross:
        return None if discount.is_rate else discount.value
    given, rate = discount.given_away(gross), discount.value.sql
    if net not in stored:
        return given
    if net.agrees_with(discount.taken_off(gross)):
        return replace(given, sql=f"{gross.sql} - {net.sql}")  # as each line was rounded
    return replace(given, sql=f"{net.sql} * {rate} / nullif(1 - {rate}, 0)")  # the gross lacks some factor
