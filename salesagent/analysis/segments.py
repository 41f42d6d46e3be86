"""Searches all dimensions, alone and combined, for the segments that explain a change.

A segment's excess is its change less what it would have had, had it moved like the whole. The search splits the
segments whose excess is least likely to be chance, takes the best one out, and looks again at what is left.
"""

import math
from dataclasses import dataclass

from salesagent.analysis.survey import Parts, Sums, Survey

_MOST_CAUSES = 3
_MOST_MOVES = 5
_PARENTS = 5  # segments that are split further
_SURE = 9.0  # squared standard deviations, after the allowance for how many segments were tried
_MATERIAL = 0.25  # of the largest excess
# Where nothing is sure, a segment counts for less if it has more parts, went against the whole, or is a minor one.
_NARROWER, _CONTRARY, _MINOR = 0.6, 0.4, 0.4


@dataclass(frozen=True)
class Segment:
    parts: Parts
    sums: Sums
    excess: float
    evidence: float  # how far beyond chance the excess is
    merit: float  # how much better the change is accounted for by letting it move by itself

    @property
    def is_sure(self) -> bool:
        return self.evidence > _SURE


def find_causes(survey: Survey) -> list[Segment]:
    """Best first. Each leaves out the rows of those before it, so no two share a row."""
    causes: list[Segment] = []
    while survey.dimensions and len(causes) < _MOST_CAUSES:
        taken = [cause.parts for cause in causes]
        surveyed = survey.run([()], taken)
        if not (found := _ranked([s for parts, sums, whole in surveyed if (s := _judged(parts, sums, whole))])):
            break
        best = found[0]
        if len(survey.dimensions) > 1 and (not causes or best.is_sure):
            best = _narrowed(survey, found, taken, {parts[0].dimension: whole for parts, _, whole in surveyed})
        if not best.is_sure:
            return causes or _with_its_kin(best, found)
        causes.append(best)
    return causes


def largest_moves(survey: Survey) -> list[Segment]:
    """Of one dimension, those that went the way of the whole first."""
    found = [(Segment(parts, sums, 0, 0, 0), whole) for parts, sums, whole in survey.run([()], []) if sums["moved"]]
    found.sort(key=lambda pair: (pair[0].sums["moved"] * pair[1]["moved"] < 0, -abs(pair[0].sums["moved"])))
    return [segment for segment, _ in found[:_MOST_MOVES]]


def _narrowed(survey: Survey, singles: list[Segment], taken: list[Parts], wholes: dict[str, Sums]) -> Segment:
    """The best of these, of pairs, and of the best pair with a third part."""

    def whole_for(parts: Parts) -> Sums:
        """Its chance is judged by lines, and not by whole orders, if any of its parts' is."""
        known = [wholes[part.dimension] for part in parts if part.dimension in wholes]
        return min(known, key=lambda whole: whole["squares"])

    def split(parents: list[Segment]) -> list[Segment]:
        surveyed = survey.run([parent.parts for parent in parents], taken)
        return [s for parts, sums, _ in surveyed if (s := _judged(parts, sums, whole_for(parts)))]

    # A pair shows only faintly in each of its parts, so those with the most evidence are split, however little.
    likeliest = sorted(singles, key=lambda segment: -_rounded(segment.evidence))
    kinds = [segment.parts[0].dimension for segment in likeliest]
    parents = [segment for n, segment in enumerate(likeliest) if kinds[n] not in kinds[:n]]
    found = _ranked(singles + split(parents[: 2 if taken else _PARENTS]))
    if len(found[0].parts) == 2 < len(survey.dimensions) and not taken and _is_partly_left(found[0]):
        found = _ranked(found + split(found[:1]))
    return found[0]


def _is_partly_left(segment: Segment) -> bool:
    """No part of a segment that came or went as a whole can say more than it does."""
    return segment.is_sure and bool(segment.sums["amount_before"] and segment.sums["amount_now"])


def _with_its_kin(best: Segment, singles: list[Segment]) -> list[Segment]:
    """With the values of the same dimension that changed most."""
    kin = [s for s in singles if [s.parts[0].dimension] == [part.dimension for part in best.parts] and s is not best]
    kin.sort(key=lambda segment: -_rounded(abs(segment.sums["moved"])))
    return [best, *(segment for segment in kin[: _MOST_CAUSES - 1] if segment.sums["moved"])]


def _judged(parts: Parts, sums: Sums, whole: Sums) -> Segment | None:
    share = sums["weight"] / whole["weight"] if whole["weight"] else 0
    excess = sums["moved"] - share * whole["moved"]
    variance = sums["squares"] * (1 - share) ** 2 + max(0, whole["squares"] - sums["squares"]) * share**2
    if not (0 < share < 1 - 1e-9 and variance > 0) or abs(excess) < 1e-9 * whole["weight"]:
        return None
    tried = 2 * sum(math.log(part.rivals) for part in parts)
    rest = {name: whole[name] - sums[name] for name in ("moved", "weight")}
    fit = (_lopsidedness(sums) + _lopsidedness(rest) - _lopsidedness(whole)) * whole["weight"] / whole["squares"]
    if (evidence := excess**2 / variance - tried) > _SURE:
        return Segment(parts, sums, excess, evidence, fit - 2 * tried)
    discount = _NARROWER ** len(parts) * (_CONTRARY if excess * whole["moved"] < 0 else 1)
    discount *= _MINOR if any(part.is_minor for part in parts) else 1
    return Segment(parts, sums, excess, evidence, fit * whole["squares"] * discount)


def _lopsidedness(sums: Sums) -> float:
    """The deviance of two periods' amounts from being equal, as in a G-test."""
    tilt = max(-1.0, min(1.0, sums["moved"] / sums["weight"]))
    return sums["weight"] * sum(side * math.log(side) for side in (1 + tilt, 1 - tilt) if side > 0)


def _ranked(segments: list[Segment]) -> list[Segment]:
    """Of two halves, each is as unlike the other, and the one that changed more comes first."""
    floor = _MATERIAL * max((abs(segment.excess) for segment in segments), default=0)

    def standing(segment: Segment) -> tuple[float, ...]:
        rounded = map(_rounded, (segment.merit, abs(segment.sums["moved"])))
        return abs(segment.excess) >= floor, segment.is_sure, *rounded

    return sorted(segments, key=standing, reverse=True)


def _rounded(value: float) -> float:
    """So that the order in which an engine adds does not choose between equals."""
    return float(f"{value:.6g}")
