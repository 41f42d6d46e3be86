"""The two quantities that a sentence can be comparing.

With enough arithmetic any number can be matched, so each side must be named, stated, or plainly implied.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, product, takewhile

from salesagent.checks.figures.claims import Claim, by_axis, scopes_of, widenings
from salesagent.checks.figures.groups import describe, may_total, named_groups, wider_scopes
from salesagent.checks.figures.mentions import Mention, period_mention
from salesagent.checks.figures.periods import Period, whole_months
from salesagent.checks.figures.quantities import Quantity, Traced, amount, cell, mean
from salesagent.checks.figures.series import Scope, Series
from salesagent.checks.figures.sheets import TIME, YEAR
from salesagent.checks.figures.tokens import numerals_in

_MOST_NAMES = 5


@dataclass(frozen=True)
class Side:
    quantity: Quantity
    is_reference: bool = False  # as after "than" or "from"
    is_subject: bool = False  # of the figure's own clause


Pair = tuple[Side, Side]


def named_pairs(claim: Claim, series: Series) -> Iterator[Pair]:
    """The same measure for two names or periods."""
    if _is_only_yardstick(claim, series):
        return
    alike = [series, *(other for other in series.peers if other.measures_like(series))]
    for axis, first, second in _rival_mentions(claim):
        rest = {name: named for name, named in claim.owners.items() if name != axis}
        recalled = {name: named for name, named in by_axis(claim.recalled).items() if name != axis}
        if claim.wording.says_nearby("earlier"):  # "a lead of $9k, from $2k the year before"
            recalled, rest = rest, {name: named for name, named in rest.items() if name not in (TIME, YEAR)}
        for scope in dict.fromkeys([*scopes_of(rest)[:4], *scopes_of(recalled | rest)[:4]]):
            for other, subject, rival in product(alike, first.readings, second.readings):
                one, two = _of(series, (*scope, subject)), _of(other, (*scope, rival))
                if one and two and one.parts != two.parts:
                    yield _side(claim, one, first), _side(claim, two, second)


def implied_pairs(claim: Claim, series: Series) -> Iterator[Pair]:
    """A period against the one before, or a row against its nearest rival, where the text names no other."""
    rival_axes = {mention.axis for mention in claim.rivals}
    scopes = [] if _is_only_yardstick(claim, series) else claim.topics
    if claim.wording.says_nearby("earlier", "bottom") and not claim.own.keys() & {TIME, YEAR}:  # "and 30% last year"
        scopes = [*scopes, *(tuple(mention for mention in scope if not mention.period) for scope in scopes)]
    for scope in dict.fromkeys(scopes):
        if series.sheet.times and rival_axes.isdisjoint((TIME, YEAR)) and not _names_both_ends(claim):
            yield from _over_time(claim, series, scope)
        if series.sheet.times and not any(mention.period for mention in scope):
            yield from _against_period(claim, series, scope)
        if not (rival_axes or claim.wording.direction.is_move or any(mention.is_reference for mention in scope)):
            yield from _against_field(claim, series, scope)


def column_pairs(claim: Claim, series: Series) -> Iterator[Pair]:
    """Two columns for the same rows, such as sales and target."""
    rivals = [mention for mention in claim.rivals if mention.names and mention in claim.wording.after]
    if claim.numeral.unit == "times" and series.picked_by_any(rivals):
        return  # "twice the profit of East" is no ratio within one row
    groups = [(series.rows(scope), scope) for scope in dict.fromkeys([*claim.topics, *wider_scopes(claim)])]
    for other in series.peers:
        are_periods = series.measures_like(other)
        for rows, scope in groups:
            if are_periods and any(s.period or not s.sheet.times for s in (series, other)):
                # The periods that the sentence names are those of the columns.
                scope = tuple(m for m in scope if not m.period or (series.sheet.times and not m.period.is_year))
                rows = series.rows(scope)
            one = amount(series, rows, describe(scope))
            two = amount(other, rows, describe(scope)) if other.sheet is series.sheet else _of(other, scope)
            are_unlike = are_periods and other.sheet.size != series.sheet.size
            if one and two and not are_unlike:
                yield Side(one, series.is_yardstick), Side(two, other.is_yardstick)
        if other.sheet is series.sheet and (claim.says("group", "top", "bottom", "rest") or claim.lists_names):
            for rows, which in named_groups(claim, series):
                if (one := amount(series, rows, which)) and (two := amount(other, rows, which)):
                    yield Side(one, series.is_yardstick), Side(two, other.is_yardstick)


def stated_pairs(claim: Claim, stated: Traced) -> Iterator[Pair]:
    """Two figures that the text has just given."""
    sides = [
        Side(quantity, other.wording.marker.has("from", "versus", "of") or _is_premise(other, quantity))
        for other, quantity in stated.items()
    ]
    for one, two in combinations(sides, 2):
        if one.quantity.parts != two.quantity.parts and is_about(claim, [one.quantity, two.quantity]):
            yield _with_part(claim, one), _with_part(claim, two)


def premise_pairs(claim: Claim, series: Series, stated: Traced) -> Iterator[Pair]:
    """A result against a number that the text repeats, such as a target from the question."""
    premises = [quantity for quantity in stated.values() if quantity.kind == "quoted" and not quantity.parts]
    bounds = [
        other.numeral for other in stated if other.wording.bound and claim.says("premise")
    ]  # "short of that mark"
    for premise in premises + [Quantity(bound.values[0].size, "quoted", "the stated mark") for bound in bounds]:
        for own in filter(None, (_of(series, scope) for scope in claim.scopes)):
            yield Side(own), Side(premise, is_reference=True)


def is_about(claim: Claim, quantities: list[Quantity]) -> bool:
    """Whether they are of the figure's own row, and of what its clause compares that with."""
    owned = any(_covers(quantity, scope) for quantity in quantities for scope in claim.scopes if quantity.parts)
    return owned and all(any(_covers(quantity, (rival,)) for quantity in quantities) for rival in claim.rivals)


def wholes(claim: Claim, series: Series, scope: Scope) -> Iterator[Quantity]:
    """What a part of this column can be a share of."""
    names_these = series.sheet.size in claim.sizes or any(token.has("group") for token in claim.wording.after)
    names_these = names_these or (claim.sentence.is_row and may_total(claim, series))
    for other in (series, *series.peers):
        is_alike = other.measures_like(series) or (other.sheet.size == 1 and other.is_count == series.is_count)
        is_other_column = other is not series and other.sheet is series.sheet
        if is_alike and not is_other_column and (names_these or not other.sheet.is_top):
            yield from filter(None, (_of(other, whole) for whole in widenings(scope)))


def _is_only_yardstick(claim: Claim, series: Series) -> bool:
    """The sentence "Q2 and Q3 beat budget by 9%" does not compare two budgets."""
    return "premise" in series.roles and not (claim.rivals or claim.wording.direction.is_move)


def _of(series: Series, scope: Scope) -> Quantity | None:
    rows = series.rows(scope)
    return amount(series, rows, describe(scope) if len(rows) < len(series.filled) else "")


def _covers(quantity: Quantity, scope: Scope) -> bool:
    return all(
        not set(rows[: 1 if rows == series.filled else _MOST_NAMES]).isdisjoint(series.rows(scope))
        for series, rows in quantity.parts[:1]
    )


def _is_premise(claim: Claim, quantity: Quantity) -> bool:
    return quantity.series.is_yardstick if quantity.series else claim.says("premise")


def _side(claim: Claim, quantity: Quantity, mention: Mention) -> Side:
    is_whole = claim.speaks_of_share and mention in claim.wording.after  # "55% of August's"
    # In "West sold more than South, but its margin is lower", South is still what West is compared with.
    is_kept = (
        mention.is_reference
        and not claim.own
        and any(token.has("pronoun") or token.key == "with" for token in claim.wording.before)
    )
    return Side(
        quantity,
        mention in claim.rivals if claim.rivals else is_kept,
        mention in claim.own.get(mention.axis, []) and not is_whole,
    )


def _with_part(claim: Claim, side: Side) -> Side:
    """A stated figure takes the part that the clause gives to its name."""

    def is_named(mentions: list[Mention]) -> bool:
        series = side.quantity.series
        return any(series and series.picked_by(m) is not None and _covers(side.quantity, (m,)) for m in mentions)

    own = [mention for named in claim.own.values() for mention in named]
    is_reference = is_named(claim.rivals) if claim.rivals else side.is_reference
    return Side(side.quantity, is_reference, is_named(own))


def _rival_mentions(claim: Claim) -> Iterator[tuple[str, Mention, Mention]]:
    said, recalled, rivals = by_axis(claim.sentence.mentions), by_axis(claim.recalled), by_axis(claim.rivals)
    for axis in said | recalled:
        own = [mention for mention in claim.own.get(axis, []) if mention not in claim.rivals]
        around = said.get(axis, [])
        if len(around) < 2 or all(mention.is_reference for mention in around):
            around = around + recalled.get(axis, [])
        around = sorted(around, key=lambda mention: abs(mention.start - claim.numeral.start))[:_MOST_NAMES]
        subjects = own or [m for m in claim.inherited.get(axis, []) if m not in claim.rivals]
        subjects += around if all(mention.is_reference for mention in subjects) and not own else []
        others = rivals.get(axis) or (own if len(own) > 1 else around)
        pairs = ((one, two) for one in subjects[:_MOST_NAMES] for two in others[:_MOST_NAMES])
        yield from ((axis, one, two) for one, two in pairs if one.meaning != two.meaning)


def _names_both_ends(claim: Claim) -> bool:
    """As in "from March to April", but not "in both March and April"."""
    since = list(takewhile(lambda token: token.key != "," and not token.has("and"), reversed(claim.wording.lead)))
    follows_both = (
        all(any(token.has(role) for token in since) for role in ("from", "to")) and len(numerals_in(since)) > 1
    )
    is_in_brackets = claim.wording.clause[0].key == "(" and claim.wording.is_bare
    return (follows_both and is_in_brackets) or (len(claim.owners.get(TIME, [])) > 1 and not claim.says("every"))


def _over_time(claim: Claim, series: Series, scope: Scope) -> Iterator[Pair]:
    now = _of(series, scope)
    when = next((mention for axis in (TIME, YEAR) for mention in scope if mention.axis == axis), None)
    names = tuple(mention for mention in scope if not mention.period)

    def during(period: Period) -> Quantity | None:
        return _of(series, (*names, period_mention(period, key="that period")))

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
        now = _of(series, (*scope, period_mention(latest, key="the latest period")))
        for reading in (reading for rival in claim.rivals if rival.period for reading in rival.readings):
            if now and (base := _of(series, (*scope, reading))) and base.is_cell == now.is_cell:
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
