"""Shares, differences, changes and ratios of what a sentence is about."""

from collections.abc import Iterator

from salesagent.checks.figures.claims import Claim
from salesagent.checks.figures.evidence import Evidence
from salesagent.checks.figures.levels import Traced, describe, named_groups
from salesagent.checks.figures.pairs import (
    Pair,
    column_pairs,
    implied_pairs,
    is_about,
    named_pairs,
    premise_pairs,
    stated_pairs,
    wholes,
)
from salesagent.checks.figures.periods import length_in_days
from salesagent.checks.figures.quantities import Kind, Quantity, amount, cell
from salesagent.checks.figures.series import Series
from salesagent.checks.figures.wording import DIRECTIONS


def derived(claim: Claim, evidence: Evidence, stated: Traced) -> Iterator[Quantity]:
    """`stated` are the figures that this sentence and the one before have given."""
    measured = [series for series in evidence.series if not series.is_key]
    if claim.numeral.unit == "percent":
        for series in measured:
            yield from _shares(claim, series, stated)
            yield from _shares_of_change(claim, series)
    for pair in stated_pairs(claim, stated):
        yield from _compare(claim, pair)
    for series in measured:
        for pair in (*named_pairs(claim, series), *column_pairs(claim, series), *premise_pairs(claim, series, stated)):
            yield from _compare(claim, pair)
        if _speaks_of_change(claim) or claim.numeral.unit == "times":
            for pair in implied_pairs(claim, series):
                yield from _compare(claim, pair)
        yield from _per_unit_of_time(claim, series)


def _speaks_of_change(claim: Claim) -> bool:
    is_said = claim.says("change", "by", "versus", "earlier", *DIRECTIONS) or bool(claim.wording.direction.sign)
    return is_said or (claim.wording.is_bare and claim.sentence_says("change", "versus", *DIRECTIONS))


def _speaks_of_share(claim: Claim) -> bool:
    return claim.says("share") or any(token.has("of") for token in claim.wording.after[:1])


def _shares(claim: Claim, series: Series, stated: Traced) -> Iterator[Quantity]:
    if series.is_rate:
        yield from _complements(claim, series)
    if series.is_rate or not series.adds_up or _is_share_of_another(claim, series, stated):
        return
    parts = [(amount(series, series.rows(scope), describe(scope)), scope) for scope in claim.topics]
    others = [amount(series, rows, which, are_known=True) for rows, which in named_groups(claim, series)]
    others += [q for q in stated.values() if q.series is series and q.kind == "level" and _is_latest(claim, q, stated)]
    if not claim.names_a_row:
        others += [cell(series, row) for row in series.ranked[:1] * claim.says("top")]
        others += [cell(series, row) for row in series.ranked[-1:] * claim.says("bottom")]
        others += _farthest_share(claim, series) if claim.says("every") else []
    for part, scope in [*parts, *((other, scope) for other in others for scope in claim.scopes[:2])]:
        for whole in wholes(claim, series, scope) if part else ():
            if part and whole.value and (part.parts != whole.parts or not part.is_cell):
                yield _joined(part.value / whole.value, "share", "{} as a share of {}", part, whole)


def _is_share_of_another(claim: Claim, series: Series, stated: Traced) -> bool:
    """In "$600k, or 32% of the total", the share is one of dollars."""
    given = [stated[other].series for other in claim.served if other in stated and stated[other].kind == "level"]
    says_no_more = all(token.roles or not token.key.isalpha() for token in claim.wording.after)
    is_bare = says_no_more and not claim.own and not claim.wording.measure and not claim.says("thing")
    return is_bare and bool(given) and not any(other and other.measures_like(series) for other in given)


def _farthest_share(claim: Claim, series: Series) -> list[Quantity]:
    """That each has about a third holds if it does for the row that is farthest from it."""
    meant = [series.total(series.filled) * size / 100 for size, _ in claim.numeral.values[:1]]
    ends = series.ranked[:1] + series.ranked[-1:]
    return [cell(series, max(ends, key=lambda row: abs(series.at(row) - size))) for size in meant if ends]


def _shares_of_change(claim: Claim, series: Series) -> Iterator[Quantity]:
    """As in "drove 83% of the growth", and "lost a quarter of its sales"."""
    if not (_speaks_of_share(claim) and claim.sentence_says("rise", "fall", "change")):
        return
    for one, two in column_pairs(claim, series):
        if not (timed := in_time_order(one.quantity, two.quantity)) or _are_columns(*timed):
            continue
        later, base = timed
        step = _joined(later.value - base.value, "difference", "{} less {}", later, base)
        totals = [amount(part, part.filled) for part, _ in step.parts]
        if totals[0] and totals[1] and (whole := totals[0].value - totals[1].value):
            yield Quantity(step.value / whole, "share", f"{step.words}, as a share of the whole change", step.parts)
        if base.value and claim.sentence_says("rise" if step.value > 0 else "fall"):
            yield Quantity(step.value / base.value, "share", f"{step.words}, as a share of the latter", step.parts)


def _is_latest(claim: Claim, quantity: Quantity, stated: Traced) -> bool:
    """Whether it is the figure beside the percentage, as in "$37,809 (28.6%)"."""
    nearest = min(stated, key=lambda other: abs(other.numeral.start - claim.numeral.start))
    return stated[nearest] is quantity and (not claim.own or is_about(claim, [quantity]))


def _complements(claim: Claim, series: Series) -> Iterator[Quantity]:
    if claim.says("rest", "not") and not series.is_change:
        for rows in map(series.rows, claim.topics):
            for factor in series.percent_factors if len(rows) == 1 else ():
                rate = cell(series, rows[0])
                yield Quantity(1 - rate.value * factor / 100, "share", f"100% less {rate.words}", rate.parts)


def _per_unit_of_time(claim: Claim, series: Series) -> Iterator[Quantity]:
    days = next((token.roles["duration"] for token in claim.wording.after[:3] if token.has("duration")), 0)
    for scope in claim.topics if days and series.adds_up else ():
        total = amount(series, series.rows(scope), describe(scope))
        if total and total.period and total.period.year and (units := round(length_in_days(total.period) / days)):
            yield Quantity(total.value / units, "level", f"{total.words}, divided by {units}", total.parts)


def _compare(claim: Claim, pair: Pair) -> Iterator[Quantity]:
    one, two = pair[0].quantity, pair[1].quantity
    if not _are_comparable(one, two):
        yield from _combine(claim, one, two)
        return
    is_rate = bool(one.series and one.series.is_rate)
    if (claim.says("group", "total", "whole") or (claim.is_precise and _are_periods(one, two))) and not is_rate:
        yield _joined(one.value + two.value, "level", "{} plus {}", one, two)
    is_change = _speaks_of_change(claim)
    for subject, base in _orders(claim, pair):
        is_one_row = _are_columns(subject, base) and subject.parts[0][1] == base.parts[0][1]
        is_remainder = is_one_row and _names_neither(claim, subject, base)  # such as profit, or deals lost
        if is_change or claim.is_precise or claim.numeral.unit == "points" or is_remainder:
            yield _joined(subject.value - base.value, "difference", "{} less {}", subject, base)
        if base.value and is_change and (claim.wording.direction.is_size or not _speaks_of_share(claim)):
            yield _joined((subject.value - base.value) / abs(base.value), "change", "{} against {}", subject, base)
    for top, bottom in _orders(claim, pair, of_ratio=True):
        if bottom.value and (claim.numeral.unit == "times" or _speaks_of_share(claim) or _are_columns(top, bottom)):
            yield _joined(top.value / bottom.value, "ratio", "{} divided by {}", top, bottom)
        if bottom.value and _are_columns(top, bottom) and 0 < top.value < bottom.value and _names_margin(claim):
            yield _joined(1 - top.value / bottom.value, "share", "what {} leaves of {}", top, bottom)
    if _are_columns(one, two):
        yield from _combine(claim, one, two)


def _names_neither(claim: Claim, *columns: Quantity) -> bool:
    """A word that both columns have, such as "units", picks neither."""
    return all(column.series and claim.wording.measure <= column.series.words for column in columns)


def _names_margin(claim: Claim) -> bool:
    return claim.says("rest", "not") or any(token.key.startswith("marg") for token in claim.wording.clause)


def _combine(claim: Claim, one: Quantity, two: Quantity) -> Iterator[Quantity]:
    """Different measures give an amount for each, or a product."""
    # What has a column of its own is not the product of two others.
    is_own = not claim.wording.measure or any(q.series and claim.wording.measure & q.series.words for q in (one, two))
    if any(quantity.series and quantity.series.is_rate for quantity in (one, two)) and one.is_cell and two.is_cell:
        rate, base = (one, two) if one.series and one.series.is_rate else (two, one)
        is_part = claim.is_precise or bool(base.series and base.series.is_count and claim.numeral.whole_number)
        for factor in rate.series.percent_factors if rate.series and is_part and is_own else ():
            yield Quantity(
                rate.value * factor / 100 * base.value,
                "quotient",
                f"{rate.words} times {base.words}",
                rate.parts + base.parts,
            )
        return
    is_each = claim.says("per", "average")
    for top, bottom in ((one, two), (two, one)):
        if bottom.value and is_each:
            yield _joined(top.value / bottom.value, "quotient", "{} divided by {}", top, bottom)
    if (
        is_own
        and claim.is_precise
        and any(not quantity.series or not quantity.series.adds_up for quantity in (one, two))
    ):
        yield _joined(one.value * two.value, "quotient", "{} times {}", one, two)


def _are_comparable(one: Quantity, two: Quantity) -> bool:
    if "count" in (one.kind, two.kind) or "quotient" in (one.kind, two.kind):
        return one.kind == two.kind
    if not (one.series and two.series):
        return True
    currencies = one.series.currency(one.parts[0][1]) | two.series.currency(two.parts[0][1])
    first, second = ((s.is_rate, s.is_count, s.is_change) for s in (one.series, two.series))
    are_unlike = first != second if one.series.is_money or two.series.is_money else first[::2] != second[::2]
    is_sum_and_mean = _are_columns(one, two) and one.series.is_mean != two.series.is_mean
    return not (are_unlike or is_sum_and_mean) and len(currencies) < 2


def _are_periods(one: Quantity, two: Quantity) -> bool:
    """Whether they are one measure in two columns or results."""
    return one.series is not two.series and not _are_columns(one, two) and bool(one.series and two.series)


def _are_columns(one: Quantity, two: Quantity) -> bool:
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
    return is_same_column or (_are_columns(one, two) and bool(one.period))


def _joined(value: float, kind: Kind, pattern: str, one: Quantity, two: Quantity) -> Quantity:
    return Quantity(value, kind, pattern.format(one.words, two.words), one.parts + two.parts)
