"""A true level under a false verb, as in "rose to $15,753" for a month that fell."""

from collections.abc import Iterator

from salesagent.checks.figures.claims import Claim
from salesagent.checks.figures.comparing import in_time_order
from salesagent.checks.figures.mentions import period_mention
from salesagent.checks.figures.quantities import Quantity, Traced, amount, cell
from salesagent.checks.figures.series import Scope
from salesagent.checks.figures.sheets import TIME, YEAR
from salesagent.checks.figures.wording import direction_of


def contradicts_trend(claim: Claim, neighbours: list[Claim], traced: Traced) -> bool:
    level, marker, sign = traced[claim], claim.wording.marker, _move_before(claim)
    is_level = level.kind in ("level", "share", "quotient") and level.series and not level.series.is_change
    if not (sign and is_level and marker.has("to", "from")):
        return False
    alike = [other for other in neighbours if other in traced and _is_alike(traced[other], level)]
    place = alike.index(claim)
    before, after = alike[:place][-1:], alike[place + 1 :][:1]
    if marker.has("from"):
        # "From 18 to 27" is judged at its end, and "27, up from 18" here.
        if not before or any(other.wording.marker.has("to") and not _has_own_verb(other) for other in after):
            return False
        return sign * (traced[before[0]].value - level.value) < 0
    bases = [traced[other] for other in before + after if other.wording.marker.has("from")]
    bases = bases or ([*_earlier_levels(claim, level)] if level.kind == "level" else [])
    if not bases and level.is_cell:
        return _is_the_start(claim, level)
    return bool(bases) and all(sign * (level.value - base.value) < 0 for base in bases)


def _is_the_start(claim: Claim, level: Quantity) -> bool:
    """Nothing has moved "to" the earliest value that the rows hold, unless the sentence puts it at that time."""
    if claim.own.keys() & {TIME, YEAR} or (claim.owners.keys() & {TIME, YEAR} and not claim.served):
        return False
    series, _ = level.parts[0]
    alike = (other for other in series.peers if other.sheet is series.sheet and other.measures_like(series))
    periods = series.periods(_names(claim))
    is_first_row = len(periods) > 1 and level.period == periods[0]
    return is_first_row or any(other.is_measured_against(series) for other in alike)


def _is_alike(one: Quantity, two: Quantity) -> bool:
    return one.kind == two.kind and bool(one.series and two.series and one.series.measures_like(two.series))


def _has_own_verb(claim: Claim) -> bool:
    return any(token.has("rise", "fall") for token in claim.wording.before)


def _move_before(claim: Claim) -> int:
    """The sign of the verb that the figure hangs on. A pause cuts it off from verbs further back."""
    wording = claim.wording
    for token in (*wording.before, *reversed(wording.lead)):
        if token.has("rise", "fall"):
            return direction_of(token).sign
        if token.has("pause", "and", "not", "change") or token.key in (",", ";"):
            break
    return 0


def _earlier_levels(claim: Claim, level: Quantity) -> Iterator[Quantity]:
    """All that it may be said to have moved from."""
    series, rows = level.parts[0]
    for other in series.peers:
        if other.measures_like(series):
            base = amount(other, rows if other.sheet is series.sheet else other.rows(_names(claim)))
            if base and in_time_order(level, base) == (level, base):
                yield base
    if level.is_cell and level.period and series.sheet.times:
        earlier = [period for period in series.periods(_names(claim)) if period < level.period]
        named = [m.period for m in (*claim.sentence.mentions, *claim.recalled) if m.period and not m.period.is_year]
        if claim.sentence_says("earlier", "change") or not claim.own:
            named += [*earlier[:1], level.period.in_year(level.period.year - 1)]
        for period in (*earlier[-1:], *named):
            found = series.rows((*_names(claim), period_mention(period)))
            if len(found) == 1 and found != rows and (base := cell(series, found[0])).period in earlier:
                yield base


def _names(claim: Claim) -> Scope:
    return tuple(mention for mention in claim.scopes[0] if not mention.period)
