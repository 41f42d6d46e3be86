"""Round numbers that rows are said to pass, as in "every month was above $5,000"."""

from collections.abc import Iterator
from itertools import product

from salesagent.checks.figures.claims import Claim
from salesagent.checks.figures.evidence import Evidence
from salesagent.checks.figures.mentions import period_mention
from salesagent.checks.figures.periods import span
from salesagent.checks.figures.quantities import Quantity
from salesagent.checks.figures.series import Series
from salesagent.checks.figures.sheets import Rows

_RANGE_LEEWAY = 0.05


def limits(claim: Claim, evidence: Evidence, neighbours: list[Claim]) -> Iterator[Quantity]:
    """A round number that rows are truly said to pass, as in "every month was above $5,000"."""
    sizes = [other.numeral.whole_number for other in neighbours if other is not claim]
    for series in evidence.series_for(claim):
        yield from _ends_of_range(claim, series)
        if (passing := rows_passing(claim, series)) is None or claim.is_precise or series.sheet.is_cut:
            continue
        is_of_others = claim.says("rest") and not claim.excluded and not claim.names_a_row  # "everything else"
        left_out = series.picked_by_any([*claim.sentence.mentions, *claim.recalled] if is_of_others else claim.excluded)
        scopes = [tuple(mention for mention in scope if not mention.is_excluded) for scope in claim.scopes]
        named = [rows for scope in scopes if (rows := set(series.rows(scope)) - left_out)]
        is_general = claim.sentence_says("every") and len(series.filled) > 1
        is_denied = claim.wording.is_denied
        holds = [set(passing).isdisjoint(rows) if is_denied else set(passing).issuperset(rows) for rows in named]
        holds += [(row in passing) == is_denied for row in left_out if holds and claim.sentence_says("exception")]
        if (is_general and holds and all(holds)) or (passing and len(passing) in sizes):
            size = claim.numeral.values[0].size
            yield Quantity(size, "quoted", f"a limit that holds for {series.name}", ((series, passing),))


def _ends_of_range(claim: Claim, series: Series) -> Iterator[Quantity]:
    """In "between $270K and $295K", each figure lies just outside the rows that are meant."""
    side = claim.wording.end_of_range
    if not side or series.is_key or series.sheet.is_cut or not (factor := _factor_to_unit(claim, series)):
        return
    named = [mention.period for mention in claim.sentence.mentions if mention.period]
    spans = [(period_mention(span(named[:2])),)] if len(named) > 1 else claim.scopes
    for rows, (size, _) in product(map(series.rows, spans), claim.numeral.values):
        end = side * max((side * series.at(row) * factor for row in rows), default=0)
        if len(rows) > 1 and 0 <= side * (size - end) <= _RANGE_LEEWAY * size and not claim.is_precise:
            yield Quantity(size, "quoted", f"a limit that holds for {series.name}", ((series, rows),))


def is_false_exception(claim: Claim, evidence: Evidence, neighbours: list[Claim]) -> bool:
    """Whether the rows refute "all passed $30,000 except East", which the question's own number cannot mend."""
    if not (claim.excluded and claim.sentence_says("exception") and claim.sentence_says("every")):
        return False
    named = (series for series in evidence.series if series.picked_by_any(claim.excluded))
    return any(rows_passing(claim, series) is not None for series in named) and not any(
        limits(claim, evidence, neighbours)
    )


def rows_passing(limit: Claim, series: Series) -> Rows | None:
    """The rows beyond a figure such as "over $5,000". None if it is no limit on this column."""
    side = limit.wording.bound
    if side and limit.numeral.unit == "percent" and limit.wording.direction.is_size and not series.is_rate:
        return _rows_changing(limit, series)
    factor = _factor_to_unit(limit, series)
    is_other_measure = limit.wording.measure and limit.wording.measure.isdisjoint(series.words)
    if not (side and factor and limit.numeral.values and series.ranked) or series.is_key or is_other_measure:
        return None
    size, largest = limit.numeral.values[0].size, abs(series.at(series.ranked[0]) * factor)
    if not largest / 100 <= size <= largest * 5:  # so far off, it is a limit on something else
        return None
    return tuple(row for row in series.filled if side * (series.at(row) * factor - size) >= 0)


def _rows_changing(limit: Claim, series: Series) -> Rows | None:
    """As in "grew by more than 35%", against a column for an earlier time or a target."""
    base = next((other for other in series.peers if series.is_measured_against(other)), None)
    if not base or not limit.numeral.values:
        return None
    sign, size = limit.wording.direction.sign, limit.numeral.values[0].size
    moves = {row: sign * 100 * (series.at(row) / base.at(row) - 1) for row in series.filled if base.at(row) > 0}
    return tuple(row for row, move in moves.items() if move >= 0 and limit.wording.bound * (move - size) >= 0)


def _factor_to_unit(limit: Claim, series: Series) -> float:
    if limit.numeral.unit != "percent":
        return 0 if limit.numeral.unit == "money" and series.is_count else 1
    if series.percent_factors:
        return series.percent_factors[-1]
    total = series.total(series.filled) if series.adds_up and not series.sheet.is_top else 0
    return 100 / total if total and (limit.says("share") or limit.wording.noun.has("of")) else 0
