"""Holds a row's sums of money against each other. Their arithmetic says more than their names do."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import reduce
from itertools import combinations, product

from salesagent.semantics.inference.amounts import Amount, undercuts
from salesagent.semantics.inference.discounts import Discount
from salesagent.semantics.inference.lexicon import CARRIAGE_WORDS
from salesagent.semantics.inference.numbers import Numbers, is_tax_rate
from salesagent.semantics.inference.roles import role_of
from salesagent.semantics.inference.several_prices import CHARGED, LISTED, NEVER_CHARGED, SETTLED
from salesagent.semantics.inference.stored_amounts import has_on_top, in_all, plus
from salesagent.semantics.inference.survey import Field
from salesagent.semantics.inference.taxes import is_taxed, less_tax

_NO_SALE = f"{SETTLED} paid return returned profit margin commission target budget point weight estimate estimated"
PASSED_ON = (
    f"{CARRIAGE_WORDS} handling haul card payment processing transaction platform service "
    "booking tax vat environmental recycling disposal permit stripe paypal marketplace referral fba merchant "
    "gateway bank"
)
_MOST_EXTRAS = 4


def may_be_a_sum(item: Field) -> bool:
    """Of what the row sold."""
    role = role_of(item)
    is_a_fee = role == "extra" and item.has("fee") and not item.has(CARRIAGE_WORDS)
    is_plain = role is None and item.column.kind == "number" and not item.is_key
    is_plain = is_plain and (len(set(item.values)) > 12 or item.words[1:] == ("charge",))
    return role == "amount" or ((is_a_fee or is_plain) and not item.has(_NO_SALE))


@dataclass(frozen=True)
class Sums:
    stored: list[Amount]
    worked_out: list[Amount]  # such as the quantity times each price
    extras: list[Numbers]  # tax, shipping and the like
    discounts_on: Callable[[Amount], list[Discount]]

    def within_a_total(self, assumed: Amount) -> Amount | None:
        """The amount that a total comes from by adding the tax and any other extras, or that `assumed` comes from.

        Fees for work, such as for a rush, stay in it.
        """
        nets = (
            [*self.stored, *self.worked_out, *(d.taken_off(full) for full, d in self._discounted())]
            if self.extras
            else []
        )
        for chosen in self._some_extras():
            passed_on = [extra for extra in chosen if not is_for_work(extra)]
            is_telling = len(passed_on) < len(chosen) or any(extra.field.has("tax vat") for extra in chosen)
            free = (net for net in (assumed, *nets) if not any(extra.sql == net.sql for extra in chosen))
            on_top = [extra.sample for extra in chosen]
            for net, total in product(free, [assumed, *self.stored * is_telling]):
                if has_on_top(total, net, on_top):
                    return net if len(passed_on) == len(chosen) else reduce(less_tax, passed_on, total)
        return None

    def borne_out(self, readings: list[Amount]) -> Amount | None:
        """The one of several that some total comes from, with or without extras."""
        rows = [len(set(row)) > 1 for row in zip(*(reading.sample for reading in readings), strict=False)]
        on_top = [in_all([extra.sample for extra in some]) for some in self._some_extras()]
        totals = [total for total in self.stored if all(total.sql not in reading.sql for reading in readings)]
        fitting = [r for r in readings if any(t.agrees_with(plus(r, more), rows) for t in totals for more in on_top)]
        return fitting[0] if len(fitting) == 1 and any(rows) else None

    def after_its_discount(self, amount: Amount) -> Amount | None:
        """If a total shows that one came off. A month that was free bore no tax, so the tax alone cannot."""
        totals = [other for other in self.stored if other != amount and _is_called(other, "total")]
        for discount, total, extras in product(self.discounts_on(amount), totals, self._some_extras()):
            net, rows = discount.taken_off(amount), discount.value.sample
            on_top = in_all([extra.sample for extra in extras])
            after, before = plus(net, on_top), plus(amount, on_top)
            if any(rows) and total.agrees_with(after, rows) and not total.agrees_with(before, rows):
                return net
        return None

    def charged_instead(self, assumed: Amount) -> Amount | None:
        """One that is the same where there was no discount, and less where there was."""
        taxes = [extra for extra in self.extras if extra.field.has("tax vat") and not is_tax_rate(extra)][:1]
        # What is above the quantity times the only price may as well hold a surcharge.
        is_the_sum = _is_called(assumed, "sale amount total") and not _is_called(assumed, f"gross {LISTED}")
        is_at_a_price = not is_the_sum or any(map(assumed.agrees_with, self.worked_out))
        priced = (amount for amount in self.worked_out if is_at_a_price and not _is_called(amount, NEVER_CHARGED))
        # Any part of a total, such as what was paid by card, is all of it on many rows too.
        is_listed = _is_called(assumed, f"gross before {LISTED}")
        named = (amount for amount in self.stored if is_listed or _is_called(amount, f"after {CHARGED}"))
        unsettled = (amount for amount in named if not _is_called(amount, f"{_NO_SALE} payment applied"))
        lower = (other for other in (*unsettled, *priced) if undercuts(other.sample, assumed.sample))
        lower = (other for other in lower if not self._is_a_part(other, assumed))
        is_the_base = any(is_taxed(assumed, tax, None) for tax in taxes)
        return next((other for other in lower if not is_the_base or is_taxed(other, taxes[0], None)), None)

    def discounts_in(self, net: Amount) -> Amount | None:
        """By the amount that the row's discounts came off."""
        for full, discount in self._discounted():
            if discount.taken_off(full).agrees_with(net) and not full.agrees_with(net):
                return _difference(full, net) if discount.is_rate else discount.value
        return None

    def below_the_list(self, net: Amount) -> Amount | None:
        """Where no discount is stored. Two rates of tax would also make one amount less than another on some rows."""
        for full in (*self.worked_out, *self.stored):
            shares = {round(own / all_, 2) for own, all_ in zip(net.sample, full.sample, strict=False) if own and all_}
            is_with_extras = any(
                has_on_top(full, net, [extra.sample for extra in some]) for some in self._some_extras()
            )
            may_be_taxed = len(shares) < 4 and _is_called(full, "gross incl inc total")
            is_listed = _is_called(full, LISTED) or (_is_called(full, "gross") and bool(self.extras))
            is_more = is_with_extras or may_be_taxed or self._is_a_part(net, full)
            if undercuts(net.sample, full.sample, 0 if is_listed else 0.1) and not is_more:
                return _difference(full, net)
        return None

    def _is_a_part(self, part: Amount, whole: Amount) -> bool:
        """Parts come to the whole job wherever it had no labour, and yet are not the job after a discount."""
        rest = (other for other in self.stored if other != part and _is_called(other, "amount total sale revenue fee"))
        return any(has_on_top(whole, part, [other.sample]) for other in rest)

    def _some_extras(self) -> Iterator[tuple[Numbers, ...]]:
        """Every choice of them, the largest first."""
        extras = [extra for extra in self.extras if not is_tax_rate(extra)][:_MOST_EXTRAS]
        return (chosen for size in range(len(extras), 0, -1) for chosen in combinations(extras, size))

    def _discounted(self) -> Iterator[tuple[Amount, Discount]]:
        for full in (*self.stored, *self.worked_out):
            yield from ((full, discount) for discount in self.discounts_on(full))


def is_for_work(extra: Numbers) -> bool:
    return "fee" in extra.field.words[1:] and not extra.field.has(PASSED_ON) and min(extra.values) >= 0


def _is_called(amount: Amount, words: str) -> bool:
    return not set(words.split()).isdisjoint(amount.name.split("_"))


def _difference(full: Amount, net: Amount) -> Amount:
    return replace(
        net, name="discounts", sql=f"({full.sql} - {net.sql})", words=f"{full.words} less {net.words}", sample=()
    )
