"""A number that code derived from cells, and whether a figure states it."""

import math
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from salesagent.checks.figures.claims import Claim
from salesagent.checks.figures.periods import Period, span
from salesagent.checks.figures.series import Series
from salesagent.checks.figures.sheets import Rows, Sheet
from salesagent.checks.figures.tokens import Value

# A level is in its column's unit, and so is a difference. A change and a share are fractions.
Kind = Literal["level", "difference", "change", "share", "ratio", "quotient", "count", "rank", "quoted"]
Part = tuple[Series, Rows]

# How far the truth may lie from a round number, as a part of it.
_PLAIN_ROUNDING = 0.03
_HEDGED_ROUNDING = 0.07
_BOUND_REACH = 0.25
_NOISE = 1e-9
_DECIMALS = re.compile(r"[.,]\d\d?$")
_SIDES = {"over": 1, "under": -1, "nearly": -1}


@dataclass(frozen=True)
class Quantity:
    value: float
    kind: Kind
    words: str  # its derivation
    parts: tuple[Part, ...] = ()
    is_cell: bool = False
    sheet: Sheet | None = None  # for a count of rows, which has no cells

    @property
    def series(self) -> Series | None:
        return self.parts[0][0] if self.parts else None

    @cached_property
    def period(self) -> Period | None:
        if not self.parts:
            return None
        series, rows = self.parts[0]
        of_rows = [period for times in series.sheet.times[:1] for row in rows if (period := times[row])]
        return series.period or (span(of_rows) if of_rows else series.sheet.period)


Traced = dict[Claim, Quantity]


def cell(series: Series, row: int) -> Quantity:
    name = series.sheet.describe(row)
    return Quantity(series.at(row), "level", f"{series.name}{name and f' for {name}'}", ((series, (row,)),), True)


def mean(series: Series, rows: Rows, which: str = "") -> Quantity:
    words = f"average of {series.name}{which and f' for {which}'}"
    return Quantity(series.total(rows) / (1 if series.pools else len(rows)), "level", words, ((series, rows),))


def amount(series: Series, rows: Rows, which: str = "", *, are_known: bool = False) -> Quantity | None:
    """The cell, or the sum of several. A cut result has no sums, unless the rows `are_known` to be all."""
    if len(rows) <= 1:
        return cell(series, rows[0]) if rows else None
    if (
        not (series.adds_up or series.pools)
        or (series.sheet.is_cut and not are_known)
        or len(series.currency(rows)) > 1
    ):
        return None
    if not which and len(rows) < len(series.filled):
        which = f"{len(rows):,} rows"
    words = f"{'overall' if series.pools else 'total of'} {series.name}{which and f' for {which}'}"
    return Quantity(series.total(rows), "level", words, ((series, rows),))


def states(claim: Claim, quantity: Quantity) -> bool:
    is_meant = has_size_of(claim, quantity) and _is_of_named_measure(claim, quantity)
    return is_meant and points_right(claim, quantity) and not includes_excluded(claim, quantity)


def joined(value: float, kind: Kind, pattern: str, one: Quantity, two: Quantity) -> Quantity:
    return Quantity(value, kind, pattern.format(one.words, two.words), one.parts + two.parts)


def includes_excluded(claim: Claim, quantity: Quantity) -> bool:
    """Whether a total, an average or a change in one takes in rows that the sentence leaves out."""
    if quantity.kind not in ("level", "difference", "change") or not quantity.series:
        return False
    if quantity.is_cell:
        return quantity.parts[0][1][0] in quantity.series.picked_by_any(claim.denied)
    if not claim.excluded or len(quantity.parts[0][1]) < 2:
        return False
    taken = {row for series, rows in quantity.parts if series is quantity.series for row in rows}
    left_out = filter(None, map(quantity.series.picked_by, claim.excluded))
    return any(rows & taken and taken - rows for rows in left_out)


def has_size_of(claim: Claim, quantity: Quantity) -> bool:
    sizes = [abs(quantity.value) * factor for factor in _factors(claim, quantity)]
    return any(rounds_to(size, value, claim) for size in sizes for value in claim.numeral.values)


def rounds_to(truth: float, shown: Value, claim: Claim) -> bool:
    numeral, hedge, error = claim.numeral, claim.wording.hedge, truth - shown.size
    side = _SIDES.get(hedge or "", 0)
    if claim.wording.bound and any(token.has("not") for token in claim.wording.before[1:3]):  # "did not pass"
        side = -side
    is_ratio = numeral.unit in ("percent", "times")
    if numeral.spelled and is_ratio:
        return _is_roughly(error, shown, hedge)
    if abs(error) <= shown.step / 2 + _NOISE * min(shown.size, 1e3):
        return not (is_ratio and claim.wording.bound and side * error < 0)
    if abs(error) > max(shown.step, _BOUND_REACH * shown.size):
        return False
    # Final zeros may stand for rounding, unless they are decimals: $6.00M is not $6M.
    digits = "" if _DECIMALS.search(numeral.key) else f"{shown.size / shown.step:.0f}"
    zeros = len(digits) - len(digits.rstrip("0"))
    step = shown.step * 10**zeros
    if not hedge:  # "30 orders" and "$44,870" are exact, and "$132,000" is rounded
        return zeros >= 2 and not is_ratio and abs(error) <= min(step / 2, shown.size * _PLAIN_ROUNDING)
    step *= 5 if digits.rstrip("0").endswith("5") and len(digits) > 1 else 1
    if side:
        return 0 <= side * error < min(step, shown.size * (_HEDGED_ROUNDING if hedge == "nearly" else _BOUND_REACH))
    return abs(error) <= min(step / 2, shown.size * _HEDGED_ROUNDING)


def _is_roughly(error: float, shown: Value, hedge: str | None) -> bool:
    """For "half" or "doubled", whose step is the leeway of everyday speech."""
    if hedge in _SIDES:
        return 0 <= _SIDES[hedge] * error <= shown.step * (1.5 if hedge == "nearly" else 4)
    return abs(error) <= shown.step


def _factors(claim: Claim, quantity: Quantity) -> tuple[float, ...]:
    """What turns the quantity into the figure's unit. Nothing does where the two are of different kinds."""
    unit, kind, series = claim.numeral.unit, quantity.kind, quantity.series
    if not math.isfinite(quantity.value):
        return ()
    if kind in ("change", "share", "ratio"):
        return (100,) if unit == "percent" else (1,) if unit == "times" and kind != "change" else ()
    if kind in ("count", "rank"):
        return (1,) if unit == "plain" or unit == kind else ()
    if kind == "quotient" or not series:
        return (1,) if unit in ("plain", "money") else ()
    if unit == "percent":
        return series.percent_factors
    if unit == "points":
        return series.percent_factors or (1,)
    if unit == "money":
        codes = series.currency(quantity.parts[0][1])
        is_other_currency = codes and codes.isdisjoint(claim.numeral.currencies)
        return () if series.is_count or series.unit == "percent" or is_other_currency else (1,)
    if unit == "times":
        return () if series.is_money or (series.is_count and kind != "level") else (1,)
    return (1,) if unit == "plain" or "rank" in series.roles else ()


def _is_of_named_measure(claim: Claim, quantity: Quantity) -> bool:
    """Whether no other column is named beside the figure, as in "28 units" for 28 orders."""
    named = claim.wording.measure
    if not named or not quantity.parts or quantity.kind in ("count", "rank", "quotient"):
        return True
    own = [series for series, _ in quantity.parts]
    if any(named <= series.words or series.words <= named for series in own):
        return True
    if own[0].pools:
        return False
    if own[0].is_rate and claim.numeral.unit in ("percent", "points"):
        rivals = [series for series in own[0].others if series.is_rate]
    elif own[0].is_change or not own[0].adds_up or claim.says("average", "per"):
        rivals = [series for series in own[0].others if not series.adds_up and not series.is_rate]
    else:
        rivals = [series for series in own[0].others if not (series.is_count and claim.numeral.unit == "money")]
    # "Wins" is not the win rate, so a rate must be named in full to claim a share.
    return not any(named == s.words if s.is_rate and quantity.kind == "share" else named <= s.words for s in rivals)


def points_right(claim: Claim, quantity: Quantity) -> bool:
    """Whether a rise is called a rise, and a loss a loss."""
    direction, series = claim.wording.direction, quantity.series
    agrees = direction.sign * quantity.value >= 0
    if quantity.kind in ("difference", "change"):
        return agrees
    if quantity.kind != "level" or not series:
        return not direction.is_size or claim.numeral.unit == "times" or claim.says("share")
    if not series.roles.isdisjoint(("fall", "less", "loss")):
        return True  # such a column may hold a fall as either sign
    if series.is_change or series.is_gap:
        # A gap has no agreed sign, so only a move over time or a written sign can contradict it.
        return agrees or (series.is_gap and not direction.is_move and not claim.numeral.sign)
    if quantity.value < 0:
        return direction.sign < 0 or claim.sentence_says("loss", "fall")
    if direction.is_size and not series.may_be_change:
        return False
    return agrees or not (direction.is_size or claim.numeral.sign)
