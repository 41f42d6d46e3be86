"""The cells, totals and averages that a sentence can be speaking of."""

import statistics
from collections.abc import Iterator
from itertools import takewhile

from salesagent.checks.figures.claims import Claim, by_axis, scopes_of, widenings
from salesagent.checks.figures.mentions import Mention, period_mention
from salesagent.checks.figures.periods import Period, span
from salesagent.checks.figures.quantities import Quantity, amount, cell
from salesagent.checks.figures.series import Scope, Series
from salesagent.checks.figures.sheets import TIME, YEAR, Rows
from salesagent.formatting import listing
from salesagent.spelling import singular

Traced = dict[Claim, Quantity]
Group = tuple[Rows, str]  # rows, and what to call them

# A model is shown about this many rows. Among thousands, some cell would match any short number.
_ROWS_SHOWN = 50
_FLAT_VERBS = {"was", "were", "is", "are", "had", "have", "made", "came", "totalled", "totaled", "totals"}
_FLAT_OTHERS = {"there", "we", "our", "the", "a", "of", "to", "in", "all", "total", "overall", ","}
_EACH = {"each", "every", "all", "both"}
_EVER = Period((1, 1, 1), (9999, 12, 31))


def levels(claim: Claim, series: Series, traced: Traced) -> Iterator[Quantity]:
    is_free = _is_free_of_inherited(claim, series, traced)
    scopes = [*claim.scopes, *_freed_scopes(claim, series)] if is_free else claim.scopes
    for scope in scopes:
        if _may_be_earlier_column(claim, series, scope, is_free):
            yield from _cells(claim, series, series.rows(scope))
    if series.is_key:
        return
    yield from _given_total(claim, series)
    for rows, which in _groups(claim, series, list(dict.fromkeys([*scopes, *claim.topics, *wider_scopes(claim)]))):
        yield from _summaries(claim, series, rows, which)
    for other in claim.served[-1:] if not claim.own else ():  # "$11.8M, or $984K a month"
        if other in traced and traced[other].kind == "level" and traced[other].series is series:
            yield from _summaries(claim, series, traced[other].parts[0][1], "")


def named_groups(claim: Claim, series: Series) -> Iterator[Group]:
    """Several rows that the sentence takes together: a list of names, a range, "the top three" or "the rest"."""
    is_together = claim.says("group", "total", "whole", "rest", "average")
    lists = [by_axis(claim.sentence.mentions), by_axis(claim.recalled)] if is_together else []
    found: list[Group] = []
    for axes in (claim.owners, claim.inherited, *lists):
        for axis, mentions in axes.items():
            if len(mentions) > 1 or claim.says("since", "until"):
                found += _together(claim, series, axis, mentions)
    found += _leading(claim, series)
    yield from found
    if claim.excluded and not series.sheet.result.truncated:
        left_out = {row for mention in claim.excluded for row in series.picked_by(mention) or ()}
        if left_out:
            yield tuple(row for row in series.filled if row not in left_out), "the other rows"
    if claim.says("rest"):
        named = [(series.rows((mention,)), "") for mention in [*claim.sentence.mentions, *claim.recalled][:8]]
        for rows, _ in [*found, *named, (series.ranked[:1], "")]:
            if rows and not series.sheet.result.truncated:
                taken = set(rows)
                yield tuple(row for row in series.filled if row not in taken), "the other rows"


def may_total(claim: Claim, series: Series) -> bool:
    """The total of a top list is not the whole, so the sentence must say that it means these rows."""
    sheet = series.sheet
    return not sheet.is_top or claim.sentence.is_row or sheet.size in claim.sizes or claim.sentence_says("group")


def describe(scope: Scope) -> str:
    return ", ".join(min(mention.names) if len(mention.names) == 1 else mention.key.title() for mention in scope)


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
    is_over_time = bool(series.period or series.sheet.times or series.is_earlier)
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
    is_of_some = claim.sentence_says("rest", "top", "bottom") and not claim.excluded  # which rows, it does not say
    return {"over": 1, "under": -1}.get(claim.wording.hedge or "", 0) * (is_of_each and not is_of_some)


def _names_another_table(claim: Claim, series: Series) -> bool:
    """A region's figure is not a rep's, unless its query was about that rep."""
    sheet = series.sheet
    owners = [mention.names for mentions in claim.owners.values() for mention in mentions if not mention.period]
    is_about_one = any(sheet.rows_with(names) or any(name in sheet.result.sql for name in names) for names in owners)
    return bool(owners and not is_about_one and sheet.size > 1 and sheet.names.keys() - {TIME, *sheet.filters})


def _cells(claim: Claim, series: Series, rows: Rows) -> Iterator[Quantity]:
    if len(rows) > 1 and _speaks_of_all_rows(claim, series):
        return iter(())
    if _names_another_table(claim, series):
        named = {row for mention in claim.sentence.mentions for row in series.sheet.rows_with(mention.names)}
        rows = tuple(row for row in rows if row in named)
    if side := _bound_on_each(claim):  # only the row that is nearest to it can back it
        rows = () if claim.excluded else tuple(sorted(rows, key=lambda row: side * abs(series.at(row)))[:1])
    if len(rows) > _ROWS_SHOWN:
        ranked = series.ranked if len(rows) == len(series.filled) else sorted(rows, key=series.at)
        near = (
            [row for size, step in claim.numeral.values for row in series.near(size, step)] if claim.is_precise else []
        )
        allowed = set(rows) if near else set()
        rows = (*rows[:_ROWS_SHOWN], ranked[0], ranked[-1], *(row for row in near if row in allowed))
    return (cell(series, row) for row in rows if not (claim.sentence.lists_stranger and series.sheet.describe(row)))


def _given_total(claim: Claim, series: Series) -> Iterator[Quantity]:
    """A total that came with a cut result, which its rows cannot give."""
    if series.given_total is not None and series.sheet.result.truncated and not claim.names_a_row:
        yield Quantity(series.given_total, "level", f"total of {series.name}", ((series, ()),))


def wider_scopes(claim: Claim) -> list[Scope]:
    """The scopes of a whole that the figure's row is part of, as in "30 of 95 orders"."""
    wording = claim.wording
    follows_measure = any(singular(token.key) in wording.measure for token in wording.before[:2])  # "revenue of"
    is_whole = wording.marker.has("of") and not follows_measure
    if not (is_whole or claim.says("whole") or (claim.says("total", "average", "median") and _is_apart(claim))):
        return scopes_of(claim.own) if claim.own and claim.served else []
    # The period in the figure's own clause still holds: "all orders in March" is not the year's.
    kept = set() if is_whole or wording.marker.has("versus") else set(claim.own.get(TIME, claim.own.get(YEAR, [])))
    return [wider for scope in claim.scopes for wider in widenings(scope) if not kept or not kept.isdisjoint(wider)]


def _is_apart(claim: Claim) -> bool:
    """Whether "total" or "average" speaks of all rows, unlike in "West's total"."""
    return not claim.names_a_row or claim.wording.marker.has("versus", "more", "less", "average")


def _groups(claim: Claim, series: Series, scopes: list[Scope]) -> Iterator[Group]:
    for scope in scopes:
        rows = series.rows(scope)
        if len(rows) < len(series.filled):
            yield rows, describe(scope) if not series.sheet.result.truncated else ""
        elif may_total(claim, series):
            yield rows, ""
        if claim.wording.marker.has("from", "to", "versus") or claim.says("earlier", "top", "bottom"):
            yield from _unnamed_periods(series, scope)
    yield from named_groups(claim, series)


def _unnamed_periods(series: Series, scope: Scope) -> Iterator[Group]:
    """As in "went from $1.02M to $1.18M", where each period has several rows."""
    periods = series.periods(scope) if not series.sheet.result.truncated else []
    for period in dict.fromkeys(periods[:1] + periods[-2:]) if len(periods) > 1 else ():
        yield (
            series.rows((*scope, period_mention(period))),
            "the first period" if period == periods[0] else "a later period",
        )


def _together(claim: Claim, series: Series, axis: str, mentions: list[Mention]) -> Iterator[Group]:
    periods = [mention.period for mention in mentions if mention.period]
    others = scopes_of({name: named for name, named in claim.owners.items() if name != axis})
    for scope in others[:3]:
        each = [series.rows((*scope, mention)) for mention in mentions]
        is_complete = not series.sheet.result.truncated or all(len(rows) == 1 for rows in each)
        if len(each) > 1 and all(0 < len(rows) < len(series.filled) for rows in each) and is_complete:
            yield tuple(sorted({row for rows in each for row in rows})), listing([describe((m,)) for m in mentions])
        if periods and not series.sheet.result.truncated:
            for period in _ranges(claim, span(periods)):
                yield series.rows((*scope, period_mention(period))), "the period"


def _ranges(claim: Claim, named: Period) -> Iterator[Period]:
    yield named
    first, last = _EVER if named.year else _EVER._replace(first=(0, 1, 1), last=(0, 12, 31))
    if claim.says("since"):
        yield Period(named.first, last)
    if claim.says("until"):
        yield Period(first, named.last)


def _leading(claim: Claim, series: Series) -> Iterator[Group]:
    if claim.names_a_row and not claim.says("top", "bottom", "group"):
        return
    is_low = claim.sentence_says("bottom", "rest")
    for size in (size for size in claim.sizes if 1 < size < len(series.filled)):
        yield series.filled[:size], f"the first {size} rows"  # a query puts first what was asked for, best or worst
        if series.sheet.result.truncated:
            continue
        if claim.sentence_says("top") or not is_low:
            yield series.ranked[:size], f"the largest {size}"
        if is_low:
            yield series.filled[-size:], f"the last {size} rows"
            yield series.ranked[-size:], f"the smallest {size}"


def _weights(series: Series) -> list[Series]:
    """What an average may be weighted by. A rate takes its denominator, which is larger than its numerator."""
    sums = [other for other in series.peers if other.sheet is series.sheet and other.adds_up]
    if not series.is_rate:
        return sums
    kinds = ([other for other in sums if other.is_money == is_money] for is_money in (True, False))
    return [max(kind, key=lambda other: other.total(other.filled)) for kind in kinds if kind]


def _summaries(claim: Claim, series: Series, rows: Rows, which: str) -> Iterator[Quantity]:
    """Of a cut result, only groups with a name of their own are known to be complete."""
    if len(rows) < 2 or (series.sheet.result.truncated and not which):
        return
    if total := amount(series, rows, which, are_known=True):
        yield total
    of_what = f"{series.name}{which and f' for {which}'}"
    parts = ((series, rows),)
    if claim.says("average", "per"):
        yield Quantity(series.total(rows) / len(rows), "level", f"average of {of_what}", parts)
    if claim.says("median"):
        yield Quantity(statistics.median(map(series.at, rows)), "level", f"median of {of_what}", parts)
    if not series.adds_up and (claim.says("average", "whole", "total", "group") or not claim.owners):
        for weights in _weights(series):
            if weight := weights.total(rows):
                mean = sum(series.at(row) * weights.at(row) for row in rows) / weight
                yield Quantity(mean, "level", f"average of {of_what}, weighted by {weights.name}", parts)
