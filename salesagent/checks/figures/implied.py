"""Comparisons whose other side the text leaves unsaid: the period before, the peak, the runner-up, the average."""

from collections.abc import Iterator
from itertools import takewhile

from salesagent.checks.figures.claims import Claim
from salesagent.checks.figures.mentions import period_mention
from salesagent.checks.figures.pairs import Pair, Side, amount_of, is_only_yardstick
from salesagent.checks.figures.periods import Period, whole_months
from salesagent.checks.figures.quantities import Quantity, amount, cell, mean
from salesagent.checks.figures.series import Scope, Series
from salesagent.checks.figures.sheets import TIME, YEAR
from salesagent.checks.figures.tokens import numerals_in


def implied_pairs(claim: Claim, series: Series) -> Iterator[Pair]:
    """A period against the one before, or a row against its nearest rival, where the text names no other."""
    rival_axes = {mention.axis for mention in claim.rivals}
    scopes = [] if is_only_yardstick(claim, series) else claim.topics
    if claim.wording.says_nearby("earlier", "bottom") and not claim.own.keys() & {TIME, YEAR}:  # "and 30% last year"
        scopes = [*scopes, *(tuple(mention for mention in scope if not mention.period) for scope in scopes)]
    for scope in dict.fromkeys(scopes):
        if series.sheet.times and rival_axes.isdisjoint((TIME, YEAR)) and not _names_both_ends(claim):
            yield from _over_time(claim, series, scope)
        if series.sheet.times and not any(mention.period for mention in scope):
            yield from _against_period(claim, series, scope)
        if not (rival_axes or claim.wording.direction.is_move or any(mention.is_reference for mention in scope)):
            yield from _against_field(claim, series, scope)


def _names_both_ends(claim: Claim) -> bool:
    """As in "from March to April", but not "in both March and April"."""
    since = list(takewhile(lambda token: token.key != "," and not token.has("and"), reversed(claim.wording.lead)))
    follows_both = {"from", "to"} <= {role for token in since for role in token.roles} and len(numerals_in(since)) > 1
    is_in_brackets = claim.wording.clause[0].key == "(" and claim.wording.is_bare
    return (follows_both and is_in_brackets) or (len(claim.owners.get(TIME, [])) > 1 and not claim.says("every"))


def _over_time(claim: Claim, series: Series, scope: Scope) -> Iterator[Pair]:
    now = amount_of(series, scope)
    when = next((mention for axis in (TIME, YEAR) for mention in scope if mention.axis == axis), None)
    names = tuple(mention for mention in scope if not mention.period)

    def during(period: Period) -> Quantity | None:
        return amount_of(series, (*names, period_mention(period, key="that period")))

    periods = series.periods(scope)
    pairs: list[tuple[Quantity | None, Quantity | None]] = []
    if now and when and when.period and periods:
        current = when.period if when.period.year else when.period.in_year(periods[0].year)
        before = [period for period in series.periods(names) if period < periods[0]][-1:]
        earlier = before if len(periods) == 1 else [current.previous()]
        if current.year and claim.sentence_says("earlier", "change"):
            earlier.append(current.in_year(current.year - 1))
        pairs += [(now, during(period)) for period in earlier]
        if claim.says("another"):
            pairs += [(during(period), now) for period in series.periods(names) if period > periods[-1]][:1]
    if len(periods) > 1 and not (when and when.axis == TIME and claim.sentence.is_row):
        pairs.append((during(periods[-1]), during(periods[0])))
        if claim.says("earlier", "bottom") or (claim.sentence_says("earlier") and claim.sentence_says("bottom")):
            pairs.append((during(periods[-1]), during(periods[-2])))
        if periods[0].year + 1 == periods[-1].year and claim.sentence_says("earlier", "change"):
            pairs.append((during(whole_months(periods[-1].year, 1, 12)), during(whole_months(periods[0].year, 1, 12))))
    if periods and claim.says("top", "bottom") and len(all_rows := series.rows(names)) == len(series.periods(names)):
        extreme = (max if claim.says("top") else min)(all_rows, key=series.at)  # "38% below its peak"
        pairs.append((during(periods[-1]), cell(series, extreme)))
    yield from (
        (Side(later), Side(base, is_reference=True))
        for later, base in pairs
        if later and base and later.parts != base.parts
    )


def _against_period(claim: Claim, series: Series, scope: Scope) -> Iterator[Pair]:
    """Where only the base is named, as in "7% more than last June", the latest period is compared with it."""
    is_open = all(mention.is_reference for mention in (*claim.sentence.mentions, *claim.recalled) if mention.period)
    for latest in series.periods(scope)[-1:] if is_open else ():
        now = amount_of(series, (*scope, period_mention(latest, key="the latest period")))
        for reading in (reading for rival in claim.rivals if rival.period for reading in rival.readings):
            if now and (base := amount_of(series, (*scope, reading))) and base.is_cell == now.is_cell:
                yield Side(now), Side(base, is_reference=True)


def _against_field(claim: Claim, series: Series, scope: Scope) -> Iterator[Pair]:
    rows, ranked = series.rows(scope), series.ranked
    if len(ranked) < 2 or not rows:
        return
    if len(rows) > 1:  # no row is named: the lead, or the spread
        if len(rows) == 2 or claim.sentence_says("top", "bottom", "another"):
            among = ranked if len(rows) == len(ranked) else sorted(rows, key=series.at, reverse=True)
            yield from ((Side(cell(series, among[0])), Side(cell(series, row))) for row in (among[1], among[-1]))
        return
    subject, place = Side(cell(series, rows[0]), is_subject=bool(claim.own)), ranked.index(rows[0])
    rivals = [ranked[1 - place]] if len(ranked) == 2 else []
    if claim.says("another", "rest", "change", "more", "less") and not claim.says("average", "premise"):
        rivals += ranked[max(place - 1, 0) : place + 2] if claim.says("another") else ranked[1:2] * (place == 0)
    rivals += ranked[:1] * claim.says("top") + ranked[-1:] * claim.says("bottom")
    yield from ((subject, Side(cell(series, row), is_reference=True)) for row in rivals if row != rows[0])
    if series.sheet.is_cut:
        return
    if claim.says("average"):
        yield subject, Side(mean(series, ranked), is_reference=True)
    if claim.says("rest") and (rest := amount(series, ranked[:place] + ranked[place + 1 :], "the other rows")):
        yield subject, Side(rest, is_reference=True)
