"""Why a figure does not trace, in words that let a model correct itself."""

from collections.abc import Iterable

from salesagent.checks.figures.claims import Claim
from salesagent.checks.figures.evidence import Evidence
from salesagent.checks.figures.quantities import Quantity, amount, cell, has_size_of, includes_excluded, points_right

WRONG_TREND = "is a true value, but it moved the other way. Correct the direction."
TOO_LONG = "The text is too long to check. Give a short summary: the user sees the rows."


def reason_for(claim: Claim, tried: Iterable[Quantity], evidence: Evidence, is_asked: bool) -> str:
    """The rest of a sentence that opens with the figure."""
    results = [sheet.result for sheet in evidence.sheets]
    if not results:
        return "has no query behind it. Run a query, or leave the figure out."
    if is_asked:
        return "comes from the question, and no result confirms it. Give the result's own figure."
    if not any(result.rows for result in results):
        return "cannot come from an empty result. Say that nothing was found."
    for quantity in tried if claim.wording.direction.sign else ():
        if has_size_of(claim, quantity) and quantity.kind in ("difference", "change"):
            way = "a fall or a shortfall" if quantity.value < 0 else "a rise or a lead"
            return f"has the wrong direction: {quantity.words} is {way}."
    for series in evidence.series:
        scales = series.percent_factors if claim.numeral.unit == "percent" else (1,)
        near = [
            row for size, step in claim.numeral.values for by in scales for row in series.near(size / by, step / by)
        ]
        for found in (*(cell(series, row) for row in near), amount(series, series.filled)):
            if not found or not has_size_of(claim, found):
                continue
            if not found.is_cell and series.sheet.is_top:
                return f"adds up only the {series.sheet.size} rows listed. Say so, or query the whole total."
            if includes_excluded(claim, found):
                return f"is the {found.words}, with the rows that the sentence leaves out. Query it without them."
            if not points_right(claim, found):
                return f"is {found.words}, which is {found.value:+,.10g}. Correct the direction or the sign."
            return f"is {found.words}, which is not what the sentence gives it to. Put each figure with its own name."
    if any(result.truncated for result in results):
        return "is in no row, and a cut result has no known total or count. Aggregate in SQL, or leave it out."
    return "is not in the results and does not follow from the rows that the sentence names. Query it, or leave it out."
