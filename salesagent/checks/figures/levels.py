"""The cells, totals and averages that a sentence can be speaking of."""

import statistics
from collections.abc import Iterator
from itertools import takewhile

from salesagent.checks.figures.claims import Claim, scopes_of
from salesagent.checks.figures.groups import groups, wider_scopes
from salesagent.checks.figures.quantities import Quantity, Traced, amount, cell, mean
from salesagent.checks.figures.series import Scope, Series
from salesagent.checks.figures.sheets import TIME, YEAR, Rows
from salesagent.checks.figures.tokens import numerals_in
from salesagent.spelling import singular

# A model is shown about this many rows. Among thousands, some cell would match any short number.
_ROWS_SHOWN = 50
_FLAT_VERBS = {"was", "were", "is", "are", "had", "have", "made", "came", "totalled", "totaled", "totals"}
_FLAT_OTHERS = {"there", "we", "our", "the", "a", "of", "to", "in", "all", "total", "overall", ","}
_EACH = {"each", "every", "all", "both"}


def levels(claim: Claim, series: Series, traced: Traced) -> Iterator[Quantity]:
    if claim.wording.bound and any(token.key in ("no", "none") for token in claim.wording.before[2:]):
        return  # no one value can back "no region is under $5,000"
    is_free = _is_free_of_inherited(claim, series, traced)
    scopes = [*claim.scopes, *_freed_scopes(claim, series)] if is_free else claim.scopes
    for scope in scopes:
        if _may_be_earlier_column(claim, series, scope, is_free):
            yield from _cells(claim, series, series.rows(scope))
    is_of_each = _bound_on_each(claim) and any(token.key in ("each", "every") for token in claim.wording.before)
    if series.is_key or (is_of_each and not claim.says("average", "total", "whole")):
        return
    yield from _given_total(claim, series)
    for rows, which in groups(claim, series, list(dict.fromkeys([*scopes, *claim.topics, *wider_scopes(claim)]))):
        yield from _summaries(claim, series, rows, which)
    for other in claim.served[-1:] if not claim.own else ():  # "$11.8M, or $984K a month"
        if other in traced and traced[other].kind == "level" and traced[other].series is series:
            yield from _summaries(claim, series, traced[other].parts[0][1], "")


def _is_free_of_inherited(claim: Claim, series: Series, traced: Traced) -> bool:
    """In "April had 27, up from 18", April has its figure, so 18 is another row's."""
    if claim.sentence.is_row or claim.inherited.keys() <= claim.own.keys():
        return False
    given = (traced[other].series for other in claim.served if other in traced and traced[other].kind == "level")
    has_its_own = any(other and other.measures_like(series) for other in given)
    marker = claim.wording.marker
    is_start = marker.has("from") and (has_its_own or claim.says("rise", "fall") or not claim.served)
    return (
        is_start
        or marker.has("versus")
        or claim.wording.says_nearby("another", "earlier")
        or (has_its_own and not claim.own)
    )


def _freed_scopes(claim: Claim, series: Series) -> list[Scope]:
    """Both ends of a move over time still belong to the name that moves."""
    is_over_time = bool(series.period or series.sheet.times) or any(s.is_earlier for s in (series, *series.peers))
    is_end = is_over_time and (claim.wording.marker.has("from", "to") or bool(claim.own.keys() & {TIME, YEAR}))
    names = {axis: named for axis, named in claim.inherited.items() if is_end and axis not in (TIME, YEAR)}
    return scopes_of(names | claim.own)


def _may_be_earlier_column(claim: Claim, series: Series, scope: Scope, is_free: bool) -> bool:
    """Last year's column is not this year's figure."""
    has_year = any(mention.period and mention.period.year for mention in scope)
    is_said = claim.says("earlier", "versus", "from") or claim.sentence.is_row
    return not series.is_earlier or has_year or is_free or is_said


def _speaks_of_all_rows(claim: Claim, series: Series) -> bool:
    """As in "averaged $12k" or "overall, 54%", which no single row's cell can back."""
    if series.pools:  # a quotient is that of the totals, unless a word points at some row
        points = claim.sentence_says("top", "bottom", "from", "to", "versus", "between", "earlier")
        return not (points or claim.recalled or claim.sentence.mentions)
    if series.adds_up:
        return claim.wording.marker.has("average") or _is_flat_statement(claim)
    return claim.says("whole") and not (claim.sentence_says("top", "bottom", "every", "per") or claim.sentence.mentions)


def _is_flat_statement(claim: Claim) -> bool:
    """As in "There were 30 orders" or "Total revenue was $5M", where no word could point at one row."""
    sentence, wording = claim.sentence, claim.wording
    if claim.owners or claim.recalled or claim.served or sentence.is_row or sentence.heading:
        return False
    following = takewhile(lambda token: token.key not in (":", "."), sentence.tokens)
    words = {
        token.key for token in following if token is not claim.numeral and singular(token.key) not in wording.measure
    }
    return bool(words & _FLAT_VERBS) and words <= _FLAT_VERBS | _FLAT_OTHERS


def _bound_on_each(claim: Claim) -> int:
    """1 in "every region passed $5,000", -1 in "all are under $5,000", and otherwise 0."""
    is_of_each = any(token.has("every") and token.key in _EACH for token in claim.wording.before)
    is_of_some = (claim.sentence_says("rest") or claim.says("top", "bottom")) and not (
        claim.excluded or _size_of_end(claim)
    )
    return claim.wording.bound * (is_of_each and not is_of_some)


def _size_of_end(claim: Claim) -> int:
    """As in "the top three are each over $5,000" or "the other four are under $5,000"."""
    ends = ("top",) if claim.wording.bound > 0 else ("bottom", "rest")
    is_said = any(token.has(*ends) for token in claim.wording.before)
    return next((numeral.whole_number or 0 for numeral in numerals_in(claim.wording.before)), 0) * is_said


def _names_another_table(claim: Claim, series: Series) -> bool:
    """A region's figure is not a rep's, unless its query was about that rep."""
    sheet = series.sheet
    owners = [mention.names for mentions in claim.owners.values() for mention in mentions if not mention.period]
    is_about_one = any(sheet.rows_with(names) or any(map(sheet.speaks_of, names)) for names in owners)
    return bool(owners and not is_about_one and sheet.size > 1 and sheet.names.keys() - {TIME, *sheet.filters})


def _cells(claim: Claim, series: Series, rows: Rows) -> Iterator[Quantity]:
    if len(rows) > 1 and _speaks_of_all_rows(claim, series):
        return iter(())
    if _names_another_table(claim, series):
        named = {row for mention in claim.sentence.mentions for row in series.sheet.rows_with(mention.names)}
        rows = tuple(row for row in rows if row in named)
    if side := _bound_on_each(claim):  # only the row that is nearest to it can back it
        rows = series.ranked[::side][:size] if (size := _size_of_end(claim)) else rows
        rows = () if claim.excluded else tuple(sorted(rows, key=lambda row: side * abs(series.at(row)))[:1])
    if len(rows) > _ROWS_SHOWN:
        rows = _shown_or_exact(claim, series, rows)
    return (cell(series, row) for row in rows if not (claim.sentence.lists_stranger and series.sheet.describe(row)))


def _shown_or_exact(claim: Claim, series: Series, rows: Rows) -> Rows:
    """Of many rows: those that a model is shown, the two extremes, and any that a long figure matches."""
    near = [row for size, step in claim.numeral.values for row in series.near(size, step)] if claim.is_precise else []
    if len(rows) == len(series.filled):
        return (*rows[:_ROWS_SHOWN], series.ranked[0], series.ranked[-1], *near)
    return (*rows[:_ROWS_SHOWN], min(rows, key=series.at), max(rows, key=series.at), *(r for r in near if r in rows))


def _given_total(claim: Claim, series: Series) -> Iterator[Quantity]:
    """A total that came with a cut result, which its rows cannot give."""
    if series.given_total is not None and series.sheet.is_cut and not claim.names_a_row:
        yield Quantity(series.given_total, "level", f"total of {series.name}", ((series, ()),))


def _weights(series: Series) -> list[Series]:
    """What an average may be weighted by. A rate takes its denominator, which is larger than its numerator."""
    sums = [other for other in series.peers if other.sheet is series.sheet and other.adds_up]
    if not series.is_rate:
        return sums
    kinds = ([other for other in sums if other.is_money == is_money] for is_money in (True, False))
    return [max(kind, key=lambda other: other.total(other.filled)) for kind in kinds if kind]


def _summaries(claim: Claim, series: Series, rows: Rows, which: str) -> Iterator[Quantity]:
    """Of a cut result, only groups with a name of their own are known to be complete."""
    if len(rows) < 2 or (series.sheet.is_cut and not which):
        return
    if total := amount(series, rows, which, are_known=True):
        yield total
    of_what = f"{series.name}{which and f' for {which}'}"
    parts = ((series, rows),)
    if claim.says("average", "per"):
        yield mean(series, rows, which)
    if claim.says("median"):
        yield Quantity(statistics.median(map(series.at, rows)), "level", f"median of {of_what}", parts)
    if not series.adds_up and (claim.says("average", "whole", "total", "group") or not claim.owners):
        for weights in _weights(series):
            if weight := weights.total(rows):
                weighted = sum(series.at(row) * weights.at(row) for row in rows) / weight
                yield Quantity(weighted, "level", f"average of {of_what}, weighted by {weights.name}", parts)
