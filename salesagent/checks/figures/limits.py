"""Round numbers that rows are said to pass, as in "every month was above $5,000"."""

from collections.abc import Iterator

from salesagent.checks.figures.claims import Claim
from salesagent.checks.figures.evidence import Evidence
from salesagent.checks.figures.quantities import Quantity
from salesagent.checks.figures.series import Series
from salesagent.checks.figures.sheets import Rows


def limits(claim: Claim, evidence: Evidence, neighbours: list[Claim]) -> Iterator[Quantity]:
    """A round number that rows are truly said to pass, as in "every month was above $5,000"."""
    sizes = [other.numeral.whole_number for other in neighbours if other is not claim]
    for series in evidence.series_for(claim):
        if (passing := rows_passing(claim, series)) is None or claim.is_precise or series.sheet.is_cut:
            continue
        left_out = series.picked_by_any(claim.excluded)
        scopes = [tuple(mention for mention in scope if not mention.is_excluded) for scope in claim.scopes]
        named = [rows for scope in scopes if (rows := set(series.rows(scope)) - left_out)]
        is_general = claim.sentence_says("every") and len(series.filled) > 1
        is_denied = claim.wording.is_denied
        holds = [set(passing).isdisjoint(rows) if is_denied else set(passing).issuperset(rows) for rows in named]
        holds += [(row in passing) == is_denied for row in left_out if holds and _is_exception(claim)]
        if (is_general and holds and all(holds)) or (passing and len(passing) in sizes):
            size = claim.numeral.values[0].size
            yield Quantity(size, "quoted", f"a limit that holds for {series.name}", ((series, passing),))


def _is_exception(claim: Claim) -> bool:
    """The words "except East" say that East fails the limit. "Excluding East" says nothing of it."""
    return any(token.key.startswith("except") for token in claim.sentence.tokens)


def rows_passing(limit: Claim, series: Series) -> Rows | None:
    """The rows beyond a figure such as "over $5,000". None if it is no limit on this column."""
    side = limit.wording.bound
    factor = _factor_to_unit(limit, series)
    is_other_measure = limit.wording.measure and limit.wording.measure.isdisjoint(series.words)
    if not (side and factor and limit.numeral.values and series.ranked) or series.is_key or is_other_measure:
        return None
    size, largest = limit.numeral.values[0].size, abs(series.at(series.ranked[0]) * factor)
    if not largest / 100 <= size <= largest * 5:  # so far off, it is a limit on something else
        return None
    return tuple(row for row in series.filled if side * (series.at(row) * factor - size) >= 0)


def _factor_to_unit(limit: Claim, series: Series) -> float:
    if limit.numeral.unit != "percent":
        return 0 if limit.numeral.unit == "money" and series.is_count else 1
    if series.percent_factors:
        return series.percent_factors[-1]
    total = series.total(series.filled) if series.adds_up and not series.sheet.is_top else 0
    return 100 / total if total and (limit.says("share") or limit.wording.noun.has("of")) else 0
