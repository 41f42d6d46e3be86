"""What two quantities give: a difference, a change, a ratio, a sum or a product."""

from collections.abc import Iterator

from salesagent.checks.figures.claims import Claim
from salesagent.checks.figures.mentions import Mention
from salesagent.checks.figures.pairs import (
    Pair,
)
from salesagent.checks.figures.quantities import Quantity, joined
from salesagent.checks.figures.tokens import at


def compare(claim: Claim, pair: Pair) -> Iterator[Quantity]:
    one, two = pair[0].quantity, pair[1].quantity
    if not _are_comparable(one, two):
        yield from _combine(claim, one, two)
        return
    is_rate = bool(one.series and one.series.is_rate)
    is_whole = claim.says("group", "total", "whole") or (claim.wording.marker.has("of") and are_columns(one, two))
    if (is_whole or (claim.is_precise and _are_periods(one, two) and _may_span(claim, one, two))) and not is_rate:
        yield joined(one.value + two.value, "level", "{} plus {}", one, two)
    is_change = claim.speaks_of_change
    for subject, base in _orders(claim, pair):
        is_one_row = are_columns(subject, base) and subject.parts[0][1] == base.parts[0][1]
        is_remainder = is_one_row and _names_neither(claim, subject, base)  # such as profit, or deals lost
        if is_change or claim.is_precise or claim.numeral.unit == "points" or is_remainder:
            yield joined(subject.value - base.value, "difference", "{} less {}", subject, base)
        if base.value and is_change and (claim.wording.direction.is_size or not claim.speaks_of_share):
            yield joined((subject.value - base.value) / abs(base.value), "change", "{} against {}", subject, base)
        if claim.says("compound", "average") and claim.sentence_says("rise", "fall", "compound"):
            yield from _yearly_change(subject, base)
    for top, bottom in _orders(claim, pair, of_ratio=True):
        if bottom.value and (
            claim.numeral.unit == "times" or _is_part_of_other(claim, pair) or are_columns(top, bottom)
        ):
            yield joined(top.value / bottom.value, "ratio", "{} divided by {}", top, bottom)
        if bottom.value and are_columns(top, bottom) and 0 < top.value < bottom.value and _names_margin(claim):
            yield joined(1 - top.value / bottom.value, "share", "what {} leaves of {}", top, bottom)
    if are_columns(one, two):
        yield from _combine(claim, one, two)


def _yearly_change(later: Quantity, base: Quantity) -> Iterator[Quantity]:
    years = later.period.year - base.period.year if later.period and base.period else 0
    if years > 1 and later.value > 0 < base.value:
        yield joined(
            (later.value / base.value) ** (1 / years) - 1, "change", "{} against {}, for each year", later, base
        )


def _is_part_of_other(claim: Claim, pair: Pair) -> bool:
    """As in "East makes 31% of West's revenue", but not "West and East make 44% of revenue"."""
    is_pointed_at = any(side.is_reference for side in pair) or pair[0].quantity.series is not pair[1].quantity.series
    is_named = any(
        isinstance(token, Mention) or token.has("pronoun", "group") or token.key == "that"
        for token in claim.wording.after
    )
    is_half_its = claim.numeral.spelled and at(claim.wording.after, 0).has("pronoun")
    return (claim.speaks_of_share or is_half_its) and (is_pointed_at or is_named)


def _names_neither(claim: Claim, *columns: Quantity) -> bool:
    """A word that both columns have, such as "units", picks neither."""
    return all(column.series and claim.wording.measure <= column.series.words for column in columns)


def _names_margin(claim: Claim) -> bool:
    return claim.says("rest", "not") or any(
        token.key.startswith(("marg", "keep", "kept", "retain")) for token in claim.wording.clause
    )


def _combine(claim: Claim, one: Quantity, two: Quantity) -> Iterator[Quantity]:
    """Different measures give an amount for each, or a product."""
    # What has a column of its own is not the product of two others.
    is_own = not claim.wording.measure or any(q.series and claim.wording.measure & q.series.words for q in (one, two))
    if any(quantity.series and quantity.series.is_rate for quantity in (one, two)) and one.is_cell and two.is_cell:
        rate, base = (one, two) if one.series and one.series.is_rate else (two, one)
        is_part = claim.is_precise or bool(base.series and base.series.is_count and claim.numeral.whole_number)
        for factor in rate.series.percent_factors if rate.series and is_part and is_own else ():
            yield joined(rate.value * factor / 100 * base.value, "quotient", "{} times {}", rate, base)
        return
    is_each = claim.says("per", "average")
    for top, bottom in ((one, two), (two, one)):
        if bottom.value and is_each:
            yield joined(top.value / bottom.value, "quotient", "{} divided by {}", top, bottom)
    has_a_price = any(not quantity.series or not quantity.series.adds_up for quantity in (one, two))
    if is_own and claim.is_precise and has_a_price:
        yield joined(one.value * two.value, "quotient", "{} times {}", one, two)


def _are_comparable(one: Quantity, two: Quantity) -> bool:
    if "count" in (one.kind, two.kind) or "quotient" in (one.kind, two.kind):
        return one.kind == two.kind
    if not (one.series and two.series):
        return True
    currencies = one.series.currency(one.parts[0][1]) | two.series.currency(two.parts[0][1])
    first, second = ((s.is_rate, s.is_count, s.is_change) for s in (one.series, two.series))
    are_unlike = first != second if one.series.is_money or two.series.is_money else first[::2] != second[::2]
    is_sum_and_mean = are_columns(one, two) and one.series.is_mean != two.series.is_mean
    return not (are_unlike or is_sum_and_mean) and len(currencies) < 2


def _are_periods(one: Quantity, two: Quantity) -> bool:
    """Whether they are one measure in two columns or results."""
    return one.series is not two.series and not are_columns(one, two) and bool(one.series and two.series)


def _may_span(claim: Claim, *parts: Quantity) -> bool:
    """Unless the sentence names the period of one alone: December's figure is not that of two Decembers."""
    named = [mention.period for mention in claim.sentence.mentions if mention.period]
    return len({not part.period or any(map(part.period.overlaps, named)) for part in parts}) == 1


def are_columns(one: Quantity, two: Quantity) -> bool:
    return bool(one.series and two.series and not one.series.measures_like(two.series))


def in_time_order(one: Quantity, two: Quantity) -> tuple[Quantity, Quantity] | None:
    """The later and the earlier, if they are of different times."""
    if one.series and two.series and one.series.is_earlier != two.series.is_earlier:
        return (two, one) if one.series.is_earlier else (one, two)
    if one.period and two.period and not one.period.overlaps(two.period):
        return (one, two) if one.period > two.period else (two, one)
    return None


def _orders(claim: Claim, pair: Pair, *, of_ratio: bool = False) -> list[tuple[Quantity, Quantity]]:
    """Subject and base. Both orders where the sentence leaves it open."""
    both = [pair, pair[::-1]]
    direction = claim.wording.direction
    timed = in_time_order(pair[0].quantity, pair[1].quantity)
    is_move = direction.is_move or (claim.numeral.spelled and claim.numeral.unit == "times" and not claim.rivals)

    def where(holds: list[bool]) -> list[tuple[Quantity, Quantity]]:
        return [(one.quantity, two.quantity) for (one, two), held in zip(both, holds, strict=True) if held]

    marked = where([two.is_reference and not one.is_reference for one, two in both])
    if timed and is_move:
        return [timed]
    if marked:
        return marked
    by_subject = where([one.is_subject and not two.is_subject for one, two in both])
    if timed and (direction.sign or not of_ratio):
        return [timed, *(by_subject if direction.sign and not claim.numeral.sign else [])]
    if direction.is_move and direction.is_size and _have_times(pair):
        return []  # two rows of one time have not risen or fallen
    return by_subject or where([True, True])


def _have_times(pair: Pair) -> bool:
    one, two = pair[0].quantity, pair[1].quantity
    is_same_column = one.series is two.series and bool(one.series and one.series.sheet.names)
    return is_same_column or (are_columns(one, two) and bool(one.period))
