"""The two quantities that a sentence can be comparing.

With enough arithmetic any number can be matched, so each side must be named, stated, or plainly implied.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, product

from salesagent.checks.figures.claims import Claim, by_axis, scopes_of, widenings
from salesagent.checks.figures.groups import describe, may_total, named_groups, wider_scopes
from salesagent.checks.figures.mentions import Mention
from salesagent.checks.figures.quantities import Quantity, Traced, amount
from salesagent.checks.figures.series import Scope, Series
from salesagent.checks.figures.sheets import TIME, YEAR

_MOST_NAMES = 5


@dataclass(frozen=True)
class Side:
    quantity: Quantity
    is_reference: bool = False  # as after "than" or "from"
    is_subject: bool = False  # of the figure's own clause


Pair = tuple[Side, Side]


def named_pairs(claim: Claim, series: Series) -> Iterator[Pair]:
    """The same measure for two names or periods."""
    if is_only_yardstick(claim, series):
        return
    alike = [series, *(other for other in series.peers if other.measures_like(series))]
    for axis, first, second in _rival_mentions(claim):
        rest = {name: named for name, named in claim.owners.items() if name != axis}
        recalled = {name: named for name, named in by_axis(claim.recalled).items() if name != axis}
        if claim.wording.says_nearby("earlier"):  # "a lead of $9k, from $2k the year before"
            recalled, rest = rest, {name: named for name, named in rest.items() if name not in (TIME, YEAR)}
        for scope in dict.fromkeys([*scopes_of(rest)[:4], *scopes_of(recalled | rest)[:4]]):
            for other, subject, rival in product(alike, first.readings, second.readings):
                one, two = amount_of(series, (*scope, subject)), amount_of(other, (*scope, rival))
                if one and two and one.parts != two.parts:
                    yield _side(claim, one, first), _side(claim, two, second)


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
            two = amount(other, rows, describe(scope)) if other.sheet is series.sheet else amount_of(other, scope)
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
    # In "short of that mark", the mark is a bound that was just given.
    bounds = [other.numeral for other in stated if other.wording.bound and claim.says("premise")]
    for premise in premises + [Quantity(bound.values[0].size, "quoted", "the stated mark") for bound in bounds]:
        for own in filter(None, (amount_of(series, scope) for scope in claim.scopes)):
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
            yield from filter(None, (amount_of(other, whole) for whole in widenings(scope)))


def is_only_yardstick(claim: Claim, series: Series) -> bool:
    """The sentence "Q2 and Q3 beat budget by 9%" does not compare two budgets."""
    return "premise" in series.roles and not (claim.rivals or claim.wording.direction.is_move)


def amount_of(series: Series, scope: Scope) -> Quantity | None:
    rows = series.rows(scope)
    return amount(series, rows, describe(scope) if len(rows) < len(series.filled) else "")


def _covers(quantity: Quantity, scope: Scope) -> bool:
    """Whether it draws on rows of the scope. Its first few tell, and for a grand total the very first."""
    if not quantity.parts:
        return True
    series, rows = quantity.parts[0]
    telling = rows[:1] if rows == series.filled else rows[:_MOST_NAMES]
    return not set(telling).isdisjoint(series.rows(scope))


def _is_premise(claim: Claim, quantity: Quantity) -> bool:
    return quantity.series.is_yardstick if quantity.series else claim.says("premise")


def _side(claim: Claim, quantity: Quantity, mention: Mention) -> Side:
    is_whole = claim.speaks_of_share and mention in claim.wording.after  # "55% of August's"
    is_subject = mention in claim.own.get(mention.axis, []) and not is_whole
    if claim.rivals or claim.own:
        return Side(quantity, mention in claim.rivals, is_subject)
    # In "West sold more than South, but its margin is lower", South is still what West is compared with.
    goes_on = any(token.has("pronoun") or token.key == "with" for token in claim.wording.before)
    return Side(quantity, mention.is_reference and goes_on)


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
        if not own and all(mention.is_reference for mention in subjects):
            subjects += around
        others = rivals.get(axis) or (own if len(own) > 1 else around)
        pairs = ((one, two) for one in subjects[:_MOST_NAMES] for two in others[:_MOST_NAMES])
        yield from ((axis, one, two) for one, two in pairs if one.meaning != two.meaning)
