"""The shares that a percentage can be: of a total, or of a change."""

from collections.abc import Iterator
from itertools import pairwise

from salesagent.checks.figures.claims import Claim, scopes_of
from salesagent.checks.figures.comparing import are_columns, in_time_order
from salesagent.checks.figures.groups import describe, named_groups
from salesagent.checks.figures.pairs import (
    column_pairs,
    is_about,
    wholes,
)
from salesagent.checks.figures.quantities import Quantity, Traced, amount, cell, joined
from salesagent.checks.figures.series import Series
from salesagent.checks.figures.tokens import at

_FEW_ROWS = 3


def shares(claim: Claim, series: Series, stated: Traced) -> Iterator[Quantity]:
    if at(claim.wording.after, 0).has("more", "less"):
        return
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
    if not (claim.sentence.mentions or claim.served) and claim.speaks_of_share and len(series.filled) <= _FEW_ROWS:
        # The text has words of its own for the part, such as "discounted orders".
        others += [amount(series, rows) for row in series.filled for rows in ((row,), series.without({row}))]
    yield from _shares_of_stated(claim, series, stated)
    for part, scope in [*parts, *((other, scope) for other in others for scope in claim.scopes[:2])]:
        for whole in wholes(claim, series, scope) if part else ():
            if part and whole.value and (part.parts != whole.parts or not part.is_cell):
                yield joined(part.value / whole.value, "share", "{} as a share of {}", part, whole)


def _shares_of_stated(claim: Claim, series: Series, stated: Traced) -> Iterator[Quantity]:
    """As in "$6.1M, of which 84% is paid". Among very few rows, the part may go by another name than its own."""
    before = claim.wording.lead[-1:] + claim.wording.before[::-1]
    if not any(first.has("of") and second.key == "which" for first, second in pairwise(before)):
        return
    for whole in (stated[other] for other in claim.served[-1:] if other in stated):
        rows = whole.parts[0][1] if whole.series is series and whole.kind == "level" and whole.value else ()
        for scope in scopes_of(claim.own) if len(rows) > 1 else ():
            named = tuple(sorted(set(rows) & set(series.rows(scope))))
            for picked in [named] if claim.own else [(row,) for row in rows if len(rows) <= _FEW_ROWS]:
                if part := amount(series, picked, describe(scope)):
                    yield joined(part.value / whole.value, "share", "{} as a share of {}", part, whole)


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


def shares_of_change(claim: Claim, series: Series) -> Iterator[Quantity]:
    """As in "drove 83% of the growth", and "lost a quarter of its sales"."""
    if not (claim.speaks_of_share and claim.sentence_says("rise", "fall", "change")):
        return
    for one, two in column_pairs(claim, series):
        if not (timed := in_time_order(one.quantity, two.quantity)) or are_columns(*timed):
            continue
        later, base = timed
        step = joined(later.value - base.value, "difference", "{} less {}", later, base)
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
