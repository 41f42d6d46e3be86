"""Tells whether an amount that stands beside a tax, or a tax rate, has the tax in it."""

from dataclasses import replace
from statistics import median

from salesagent.semantics.inference.amounts import Amount, Sample
from salesagent.semantics.inference.numbers import Numbers, is_tax_rate, read_numbers
from salesagent.semantics.inference.survey import Place
from salesagent.spelling import name_words

_SAYS_UNTAXED = "net subtotal revenue turnover sale excl ex excluding bef before pre extended good"
_LEAST_ROWS = 5


def tax_rate_of(place: Place) -> Numbers | None:
    """As a fraction."""
    named = [f for f in place.fields if f.has("tax vat") and not f.is_key and not f.has("amount total value exempt is")]
    named += [f for f in place.fields if f.words in (("rate",), ("percent",)) and {"tax", "vat"} & set(place.words)]
    for column in filter(None, map(read_numbers, named)):
        most = max(column.values, default=0)
        if 0 < most <= 30 and (column.field.has("rate percent") or most < 0.3 or (is_tax_rate(column) and most != 1)):
            return column.divided(100) if most >= 1 else column
    return None


def less_tax(amount: Amount, tax: Numbers) -> Amount:
    sample = [None if a is None else a - (t or 0) for a, t in zip(amount.sample, tax.sample, strict=True)]
    words = f"{amount.words}, less {tax.field.column.name}"
    return Amount(amount.name, f"({amount.sql} - coalesce({tax.sql}, 0))", words, sample)


def readings_beside_tax(column: Numbers, tax: Numbers | None) -> list[Amount]:
    """Of an amount that no price bears out: the one that the data shows to be untaxed, or else both."""
    amount, rate = Amount.of(column), tax_rate_of(column.field.place)
    if column.field.has(_SAYS_UNTAXED):
        return [amount]
    if tax and any(tax.values) and not is_tax_rate(tax):
        untaxed = less_tax(amount, tax)
        fitting = [option for option in (amount, untaxed) if is_taxed(option, tax, rate)]
        # A fifth of an amount is also a quarter of the rest, but fees are quoted without tax.
        if len(fitting) == 1 or (
            fitting and name_words(column.field.column.name) in (["fee"], ["fee", "amount"], ["sell"])
        ):
            return fitting[:1]
    elif rate:
        words = f"{amount.words}, less tax at {rate.field.column.name}"
        untaxed = Amount(amount.name, f"{amount.sql} / (1 + coalesce({rate.sql}, 0))", words)
        if column.field.has("incl inc including"):
            return [untaxed]
    else:
        return [amount]
    return [amount, replace(untaxed, name="less_tax")]


def without_included_tax(amount: Amount, tax: Numbers | None, *, says_so: bool) -> Amount:
    """A shop's prices have the tax in them, so an amount may have it though it is the quantity times the price."""
    if not tax or is_tax_rate(tax) or tax.sql in amount.sql or len(amount.sample) != len(tax.sample):
        return amount
    untaxed, rate = less_tax(amount, tax), tax_rate_of(tax.field.place)
    is_included = (says_so or is_taxed(untaxed, tax, rate)) and not is_taxed(amount, tax, rate)
    return untaxed if is_included else amount


def borne_out_by_tax(before: Amount, options: list[Amount], tax: Numbers | None) -> Amount | None:
    """The one way of taking a discount off an amount that leaves what the tax was charged on."""
    if not tax or is_tax_rate(tax):
        return None
    rate, fitting = tax_rate_of(tax.field.place), []
    for option in (option for option in options if len(option.sample) == len(before.sample) == len(tax.sample)):
        changed = [None if own == whole else own for own, whole in zip(option.sample, before.sample, strict=True)]
        # Less a fifth, an amount that was taxed at 15% looks as if it were taxed at 20%.
        usual = _rates(before.sample, tax, [own is None for own in changed])
        is_as_usual = not usual or _rates(changed, tax, [True] * len(changed)) & usual
        own = rate or _steady_rate(before.sample, tax, [amount is None for amount in changed])
        fitting += [option] * bool(is_as_usual and is_taxed(replace(option, sample=changed), tax, own))
    return fitting[0] if len(fitting) == 1 else None


def _steady_rate(base: Sample, tax: Numbers, counts: list[bool]) -> Numbers | None:
    """A local sales tax, such as 8.6%, is no round rate. The rows without a discount show it."""
    rows = [(a, t) for a, t, is_counted in zip(base, tax.sample, counts, strict=True) if a and t and is_counted]
    share = round(median(t / a for a, t in rows), 5) if len(rows) >= 30 else 0
    is_steady = share and all(abs(a * share - t) <= 0.011 for a, t in rows)
    return replace(tax, sample=[share] * len(tax.sample)) if is_steady else None


def _rates(base: Sample, tax: Numbers, counts: list[bool]) -> set[int]:
    rows = zip(base, tax.sample, counts, strict=True)
    return {round(400 * paid / amount) for amount, paid, is_counted in rows if amount and paid and is_counted}


def is_taxed(base: Amount, tax: Numbers, rate: Numbers | None) -> bool:
    """Whether the tax is this amount times the stated rate or, if none is stated, times a round one."""
    rates = rate.sample if rate else [None] * len(tax.sample)
    rows = [(a, t, r) for a, t, r in zip(base.sample, tax.sample, rates, strict=False) if a and t and abs(a) >= 20]
    fits = [abs(a * (r or round(400 * t / a) / 400) - t) <= 0.011 for a, t, r in rows]
    return len(fits) >= (1 if rate else _LEAST_ROWS) and sum(fits) >= 0.9 * len(fits)
