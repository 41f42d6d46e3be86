"""Figures about the rows themselves: how many there are, and how long a time they cover."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from salesagent.checks.figures.claims import Claim, by_axis
from salesagent.checks.figures.evidence import Evidence
from salesagent.checks.figures.limits import rows_passing
from salesagent.checks.figures.periods import length_in_days, span
from salesagent.checks.figures.quantities import Quantity, Traced
from salesagent.checks.figures.ranks import ranks
from salesagent.checks.figures.series import Series
from salesagent.checks.figures.sheets import TIME, Rows, Sheet
from salesagent.checks.figures.tokens import at


def counts(claim: Claim, evidence: Evidence, neighbours: list[Claim], traced: Traced) -> Iterator[Quantity]:
    """`neighbours` are the figures of its sentence."""
    wording, size = claim.wording, claim.numeral.whole_number
    if claim.numeral.unit == "rank" or (size and at(wording.before, 0).has("rank")):
        yield from ranks(claim, evidence)
    if size is None:
        return
    if wording.is_picking and any(size <= sheet.size for sheet in evidence.sheets):
        yield _count(size, "number of rows picked")
    if wording.is_duration:
        yield from _durations(claim, evidence)
    if _counts_a_measure(claim, evidence):
        return
    for named in (*claim.owners.values(), *by_axis(claim.sentence.mentions).values()):
        if len(named) > 1 and (claim.numeral.spelled or claim.says("group", "every", "rest", "whole")):
            yield _count(len(named), "number of names given")
    for other in neighbours:
        for _, rows in traced[other].parts[:1] if other in traced else ():
            if len(rows) > 1 and traced[other].kind != "count":
                yield _count(len(rows), f"number of rows in the {traced[other].words}")
    for column, names in evidence.filter_values.items():
        yield _count(len(names), f"number of values of {column} that were queried")
    for sheet in evidence.sheets:
        if not sheet.is_cut:
            yield from _of_sheet(claim, sheet)
    for series in evidence.series_for(claim):
        if max(size, 2) <= series.sheet.size and not series.sheet.is_cut and not series.sheet.is_top:
            yield from _of_series(claim, series, neighbours)


def _count(size: int, words: str, series: Series | None = None, rows: Rows = ()) -> Quantity:
    return Quantity(size, "count", words, ((series, rows),) if series else ())


def _counts_a_measure(claim: Claim, evidence: Evidence) -> bool:
    """With a column of orders at hand, "4 orders" is not the number of rows."""
    named = claim.wording.measure
    return bool(named) and any(named == series.words and series.is_count for series in evidence.series)


def _of_sheet(claim: Claim, sheet: Sheet) -> Iterator[Quantity]:
    is_these = claim.sentence_says("group", "top", "bottom") or at(claim.wording.before, 0).has("every", "filler")
    if sheet.is_top and not is_these:
        return
    picks = [rows for scope in claim.scopes if (rows := sheet.rows_with_all(mention.names for mention in scope))]
    is_of_all = not claim.own or claim.wording.marker.has("of") or claim.says("whole", "every")
    if is_of_all or all(len(rows) in (1, sheet.size) for rows in picks):
        yield Quantity(sheet.size, "count", "number of rows", sheet=sheet)
    for rows in picks:
        if len(rows) > 1:
            yield Quantity(len(rows), "count", "number of rows with that name", sheet=sheet)
    for column, names in sheet.names.items():
        if len(names) > 1 and column != TIME:
            yield Quantity(len(names), "count", f"number of different values of {column}", sheet=sheet)
    if sheet.rows_by_period:
        yield Quantity(len(sheet.rows_by_period), "count", "number of periods", sheet=sheet)
    if claim.says("rest") or at(claim.wording.after, 0).has("more"):
        named = by_axis([*claim.sentence.mentions] or claim.recalled).values()
        for taken in (*map(len, named), *claim.sizes, 1):
            yield Quantity(sheet.size - taken, "count", "number of the other rows", sheet=sheet)


def _of_series(claim: Claim, series: Series, neighbours: list[Claim]) -> Iterator[Quantity]:
    for scope in claim.scopes:
        if 1 < len(rows := series.rows(scope)) < series.sheet.size:
            yield _count(len(rows), f"number of rows with {series.name}", series, rows)
    for other in neighbours:
        if other is not claim and (passing := rows_passing(other, series)) is not None:
            yield _count(len(passing), f"number of rows whose {series.name} passes the limit", series, passing)
    if empty := series.amounts.count(0):
        if claim.says("not", "every"):
            yield _count(empty, f"number of rows with no {series.name}", series)
        if not claim.says("not"):
            yield _count(series.sheet.size - empty, f"number of rows with some {series.name}", series)
    signs = {1 if role in ("rise", "more") else -1 for role in claim.roles & {"rise", "more", "fall", "less", "loss"}}
    if not signs and (claim.says("premise") or series.has_losses):
        signs = {-1 if claim.says("not") else 1}  # as in "three met their quota" or "two are profitable"
    for sign in signs:
        for words, steps in _steps(claim, series):
            moves = [sign * step > 0 for step in steps]
            yield _count(sum(moves), f"number of rows {'above' if sign > 0 else 'below'} {words}", series)
            for moved, run in groupby(moves) if series.sheet.times else ():
                if moved:
                    yield _count(len(list(run)), f"length of a run in {series.name}", series)


def _steps(claim: Claim, series: Series) -> Iterator[tuple[str, list[float]]]:
    """What each row can be said to be above or below, and by how much."""
    values = list(map(series.at, series.filled))
    if series.is_change or series.has_losses:
        yield f"zero in {series.name}", values
    elif series.sheet.times:
        yield f"the period before in {series.name}", [later - earlier for earlier, later in pairwise(values)]
    if claim.says("average") and values:
        mean = sum(values) / len(values)
        yield f"the average of {series.name}", [value - mean for value in values]
    for other in series.peers:
        if series.is_measured_against(other):
            yield f"{other.name} in {series.name}", [series.at(row) - other.at(row) for row in series.filled]


def _durations(claim: Claim, evidence: Evidence) -> Iterator[Quantity]:
    days = next(token.roles["duration"] for token in claim.wording.after if token.has("duration"))
    named = [mention.period for mention in (*claim.sentence.mentions, *claim.recalled) if mention.period]
    periods = [*named, *([span(named)] if named else [])]
    for sheet in evidence.sheets:
        periods += [sheet.period] if sheet.period else []
        periods += [span(list(sheet.rows_by_period))] if sheet.rows_by_period and not sheet.is_cut else []
    periods += [series.period for series in evidence.series if series.period]
    periods += [span(periods)] if periods else []
    for period in periods:
        yield _count(round(length_in_days(period) / days), "length of the period")
    if len(named) > 1:
        yield _count(round((length_in_days(span(named)) - length_in_days(named[0])) / days), "time between the dates")
