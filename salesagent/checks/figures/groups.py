"""The sets of rows that a sentence can be taking together."""

from collections.abc import Iterator
from itertools import combinations

from salesagent.checks.figures.claims import Claim, by_axis, scopes_of, widenings
from salesagent.checks.figures.mentions import Mention, period_mention
from salesagent.checks.figures.periods import Period, span
from salesagent.checks.figures.series import Scope, Series
from salesagent.checks.figures.sheets import TIME, YEAR, Rows
from salesagent.formatting import listing
from salesagent.spelling import singular

Group = tuple[Rows, str]  # rows, and what to call them
_FEW_ROWS = 5
_EVER = Period((1, 1, 1), (9999, 12, 31))


def groups(claim: Claim, series: Series, scopes: list[Scope]) -> Iterator[Group]:
    for scope in scopes:
        rows = series.rows(scope)
        if len(rows) < len(series.filled):
            yield rows, describe(scope) if not series.sheet.is_cut else ""
        elif may_total(claim, series):
            yield rows, ""
        if claim.wording.marker.has("from", "to", "versus") or claim.says("earlier", "top", "bottom"):
            yield from _unnamed_periods(series, scope)
    yield from named_groups(claim, series)


def named_groups(claim: Claim, series: Series) -> Iterator[Group]:
    """Several rows that the sentence takes together: a list of names, a range, "the top three" or "the rest"."""
    is_together = claim.says("group", "total", "whole", "rest") or (claim.says("average") and not claim.names_a_row)
    lists = [by_axis(claim.sentence.mentions), by_axis(claim.recalled)] if is_together else []
    found: list[Group] = []
    for axes in (claim.owners, claim.inherited, *lists):
        for axis, mentions in axes.items():
            if len(mentions) > 1 or claim.says("since", "until"):
                found += _together(claim, series, axis, mentions)
    found += _leading(claim, series)
    yield from found
    if series.sheet.is_cut:
        return
    if series.is_change and claim.says("rise", "fall", "loss") and not claim.names_a_row:
        yield tuple(row for row in series.filled if series.at(row) > 0), "the rows that rose"
        yield tuple(row for row in series.filled if series.at(row) < 0), "the rows that fell"
    if left_out := series.picked_by_any([*claim.excluded, *claim.denied]):
        yield series.without(left_out), "the other rows"
    if claim.says("rest"):
        named = [(series.rows((mention,)), "") for mention in [*claim.sentence.mentions, *claim.recalled][:8]]
        for rows, _ in [*found, *named, (series.ranked[:1], "")]:
            if rows:
                yield series.without(set(rows)), "the other rows"


def may_total(claim: Claim, series: Series) -> bool:
    """The total of a top list is not the whole, so the sentence must say that it means these rows."""
    sheet = series.sheet
    return not sheet.is_top or claim.sentence.is_row or sheet.size in claim.sizes or claim.sentence_says("group")


def describe(scope: Scope) -> str:
    return ", ".join(min(mention.names) if len(mention.names) == 1 else mention.key.title() for mention in scope)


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


def _unnamed_periods(series: Series, scope: Scope) -> Iterator[Group]:
    """As in "went from $1.02M to $1.18M", where each period has several rows."""
    periods = series.periods(scope) if not series.sheet.is_cut else []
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
        is_complete = not series.sheet.is_cut or all(len(rows) == 1 for rows in each)
        if len(each) > 1 and all(0 < len(rows) < len(series.filled) for rows in each) and is_complete:
            yield tuple(sorted({row for rows in each for row in rows})), listing([describe((m,)) for m in mentions])
        if periods and not series.sheet.is_cut:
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
        if series.sheet.is_cut:
            continue
        # "The three physical stores" are some three. Among so few choices, a match is no accident.
        if (
            claim.sentence_says("group")
            and not claim.owners
            and not claim.sentence_says("top", "bottom")
            and len(series.filled) <= _FEW_ROWS
        ):
            for rows in combinations(series.filled, size):
                yield rows, listing([series.sheet.describe(row) for row in rows])
        if claim.sentence_says("top") or not is_low:
            yield series.ranked[:size], f"the largest {size}"
        if is_low:
            yield series.filled[-size:], f"the last {size} rows"
            yield series.ranked[-size:], f"the smallest {size}"
