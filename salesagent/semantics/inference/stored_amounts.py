"""Makes one amount of those that a row stores: in two currencies, in parts, with gaps or without its sign."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from salesagent.database.dialect import words as word_set
from salesagent.semantics.inference.amounts import Amount, Sample
from salesagent.semantics.inference.lexicon import CARRIAGE_WORDS
from salesagent.semantics.inference.naming import CURRENCY_WORDS
from salesagent.semantics.inference.numbers import Numbers
from salesagent.semantics.inference.roles import amount_rank
from salesagent.semantics.inference.taxes import less_tax

_CHARGES = word_set("labor labour part material food beverage drink regular overtime")


def in_one_currency(columns: list[Numbers]) -> list[Numbers]:
    """Of net_local and net_eur, only the second can be added up over rows of several currencies."""
    converted = [column for column in columns if column.currency]
    named = (item for column in columns[:1] for item in column.field.place.fields if item.has("currency"))
    is_mixed = any(item.column.kind == "text" and len(set(item.values)) > 1 for item in named)
    is_mixed = is_mixed or any(_is_converted_from(other, column) for column in converted for other in columns)
    return converted if is_mixed and len({column.currency for column in converted}) == 1 else columns


def _is_converted_from(local: Numbers, converted: Numbers) -> bool:
    """As amt_usd is from amt, where it is always filled in, and is the same on just the sales in dollars."""
    own = tuple(word for word in local.field.words if word not in ("local", "original"))
    is_named_so = own == tuple(word for word in converted.field.words if word not in CURRENCY_WORDS)
    pairs = [pair for pair in zip(local.sample, converted.sample, strict=True) if pair[0]]
    return is_named_so and all(other for _, other in pairs) and len({own == other for own, other in pairs}) == 2


def has_on_top(whole: Amount, net: Amount, charges: Sequence[Sample]) -> bool:
    """Whether it is the net amount plus these charges, on the rows that have any."""
    on_top = in_all(charges)
    return whole.agrees_with(plus(net, on_top), on_top) and not whole.agrees_with(net, on_top)


def plus(net: Amount, on_top: Sequence[float]) -> Amount:
    """Only its sample, to hold against others."""
    pairs = zip(net.sample, on_top, strict=False)
    return replace(net, sample=[None if own is None else own + more for own, more in pairs])


def in_all(charges: Sequence[Sample]) -> list[float]:
    return [sum(value or 0 for value in row) for row in zip(*charges, strict=False)]


def without_totals(columns: list[Numbers], extras: list[Numbers]) -> list[Numbers]:
    """Without any that is another of them with the tax or the shipping on top, and ranks no lower by its name."""

    def is_more_than(whole: Numbers, part: Numbers) -> bool:
        choices = (chosen for size in (1, 2, 3) for chosen in combinations(extras[:4], size))
        return any(has_on_top(Amount.of(whole), Amount.of(part), [e.sample for e in chosen]) for chosen in choices)

    alike = [column for column in columns if amount_rank(column.field) == amount_rank(columns[0].field)]
    return [c for c in columns if not (c in alike and any(is_more_than(c, other) for other in alike))]


def signed_as(quantity: Numbers | None, amount: Amount) -> Amount:
    """Goods that came back may have a negative quantity, and an amount that has lost its sign or has two."""
    pairs = list(zip(quantity.sample, amount.sample, strict=False)) if quantity else []
    returned = [own for count, own in pairs if count and count < 0 and own]
    if not (quantity and len(returned) >= 3 and min(returned) > 0):
        return amount
    sql = f"CASE WHEN {quantity.sql} < 0 THEN -abs({amount.sql}) ELSE {amount.sql} END"
    sample = [-own if own and count and count < 0 else own for count, own in pairs]
    return replace(
        amount, sql=sql, words=f"{amount.words}, negative where {quantity.field.column.name} is,", sample=sample
    )


def as_income(amount: Amount) -> Amount:
    """A ledger keeps income on the credit side, and so as negative numbers."""
    values = list(filter(None, amount.sample))
    if len(values) < 50 or sum(value < 0 for value in values) < 0.85 * len(values):
        return amount
    sample = [value and -value for value in amount.sample]
    return replace(amount, sql=f"-({amount.sql})", words=f"{amount.words}, with its sign turned,", sample=sample)


def filled_in(stored: Amount, priced: Amount) -> Amount:
    """A column that was added later is empty on the older rows."""
    gaps = sum(own is None and bool(other) for own, other in zip(stored.sample, priced.sample, strict=False))
    if not (gaps and stored.agrees_with(priced)):
        return stored
    sample = [other if own is None else own for own, other in zip(stored.sample, priced.sample, strict=True)]
    return Amount(
        stored.name, f"coalesce({stored.sql}, {priced.sql})", f"{stored.words} (or else {priced.words})", sample
    )


def charges_among(columns: list[Numbers]) -> list[Numbers]:
    return [column for column in columns if _CHARGES.intersection(column.field.words)]


def sum_of_charges(columns: list[Numbers]) -> Amount | None:
    """Such as labour and parts, where no column holds their total."""
    kinds = [_CHARGES.intersection(column.field.words) for column in columns]
    if len(columns) < 2 or not all(kinds) or len(set().union(*kinds)) != len(columns):
        return None
    return added(columns)


def credit_less_debit(columns: list[Numbers]) -> Amount | None:
    """A day book has a column for each side, and sales are on the credit side."""
    by_side = {side: c for c in columns for side in ("cr credit", "dr debit") if c.field.has(side)}
    if not len(by_side) == len(columns) == 2:
        return None
    credit, debit = by_side["cr credit"], by_side["dr debit"]
    sample = [(own or 0) - (less or 0) for own, less in zip(credit.sample, debit.sample, strict=True)]
    words = f"{credit.field.column.name} less {debit.field.column.name}"
    return (
        Amount("gross", f"(coalesce({credit.sql}, 0) - coalesce({debit.sql}, 0))", words, sample)
        if sum(sample) > 0
        else None
    )


def added(columns: list[Numbers]) -> Amount:
    sql = " + ".join(f"coalesce({column.sql}, 0)" for column in columns)
    sample = [sum(value or 0 for value in row) for row in zip(*(column.sample for column in columns), strict=True)]
    return Amount("gross", f"({sql})", " plus ".join(column.field.column.name for column in columns), sample)


def without_carriage(total: Amount, extras: list[Numbers]) -> Amount:
    """A total holds the postage if it comes to round sums only once that is taken off."""
    for carriage in (column for column in extras if column.field.has(CARRIAGE_WORDS)):
        rows = [(whole, part) for whole, part in zip(total.sample, carriage.sample, strict=True) if whole and part]
        gained = sum(_is_round(whole - part) - _is_round(whole) for whole, part in rows)
        if gained > max(20, len(rows) / 3):
            return less_tax(total, carriage)
    return total


def _is_round(amount: float) -> bool:
    return round(100 * amount) % 25 == 0
