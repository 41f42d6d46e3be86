"""Shares, differences, changes and ratios of what a sentence is about."""

from collections.abc import Iterator
from itertools import chain

from salesagent.checks.figures.claims import Claim
from salesagent.checks.figures.comparing import compare
from salesagent.checks.figures.evidence import Evidence
from salesagent.checks.figures.groups import describe
from salesagent.checks.figures.implied import implied_pairs
from salesagent.checks.figures.pairs import column_pairs, named_pairs, premise_pairs, stated_pairs
from salesagent.checks.figures.periods import length_in_days
from salesagent.checks.figures.quantities import Quantity, Traced, amount, joined
from salesagent.checks.figures.series import Series
from salesagent.checks.figures.shares import shares, shares_of_change
from salesagent.spelling import singular


def derived(claim: Claim, evidence: Evidence, stated: Traced) -> Iterator[Quantity]:
    """`stated` are the figures that this sentence and the one before have given."""
    measured = [series for series in evidence.series_for(claim) if not series.is_key]
    if claim.numeral.unit == "percent":
        for series in measured:
            yield from shares(claim, series, stated)
            yield from shares_of_change(claim, series)
    for pair in stated_pairs(claim, stated):
        yield from compare(claim, pair)
    yield from _per_thing(claim, stated)
    for series in measured:
        is_comparing = claim.speaks_of_change or claim.numeral.unit == "times"
        implied = implied_pairs(claim, series) if is_comparing else ()
        for pair in chain(
            named_pairs(claim, series), column_pairs(claim, series), premise_pairs(claim, series, stated), implied
        ):
            yield from compare(claim, pair)
        yield from _per_unit_of_time(claim, series)


def _per_thing(claim: Claim, stated: Traced) -> Iterator[Quantity]:
    """A difference that was just given, such as a profit, for each of what another column counts."""
    said = {singular(token.key) for token in claim.wording.after}
    for gap in (quantity for quantity in stated.values() if quantity.kind == "difference" and quantity.parts):
        series, rows = gap.parts[0]
        named = (other for other in series.peers if other.sheet is series.sheet and other.words <= said)
        for count in (amount(other, rows) for other in named if other.is_number_of_things):
            if count and count.value:
                yield joined(gap.value / count.value, "quotient", "({}) divided by {}", gap, count)


def _per_unit_of_time(claim: Claim, series: Series) -> Iterator[Quantity]:
    days = next((token.roles["duration"] for token in claim.wording.after[:3] if token.has("duration")), 0)
    for scope in claim.topics if days and series.adds_up else ():
        total = amount(series, series.rows(scope), describe(scope))
        if total and total.period and total.period.year and (units := round(length_in_days(total.period) / days)):
            yield Quantity(total.value / units, "level", f"{total.words}, divided by {units}", total.parts)
