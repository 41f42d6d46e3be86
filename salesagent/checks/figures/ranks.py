"""The places that a row can be said to take."""

import re
from collections.abc import Iterator

from salesagent.checks.figures.claims import Claim, widenings
from salesagent.checks.figures.evidence import Evidence
from salesagent.checks.figures.quantities import Quantity
from salesagent.checks.figures.series import Series
from salesagent.spelling import singular

_ORDER_BY = re.compile(r"\border\s+by\b", re.IGNORECASE)


def ranks(claim: Claim, evidence: Evidence) -> Iterator[Quantity]:
    sign = -1 if claim.wording.noun.has("bottom") else 1
    for series in _ranked_by(claim, evidence):
        for scope in claim.scopes:
            rows = series.rows(scope)
            for field in map(series.rows, widenings(scope) if len(rows) == 1 else ()):
                ahead = sum(sign * series.at(row) > sign * series.at(rows[0]) for row in field)
                if len(field) > 1 and (series.is_sorted or not series.sheet.is_cut):
                    yield Quantity(ahead + 1, "rank", f"rank by {series.name}", ((series, rows),))
    for sheet in evidence.sheets:
        if claim.sentence.is_row or _ORDER_BY.search(sheet.result.sql):
            for rows in (sheet.rows_with_all(mention.names for mention in scope) for scope in claim.scopes):
                yield from (Quantity(row + 1, "rank", "place in the result", sheet=sheet) for row in rows[:1])


def _ranked_by(claim: Claim, evidence: Evidence) -> Iterator[Series]:
    """The columns that the sentence names, and in each result the one that it is sorted by, or else the first."""
    said = {singular(token.key) for token in claim.sentence.tokens}
    yield from (series for series in evidence.series if not said.isdisjoint(series.words))
    for sheet in evidence.sheets:
        own = [series for series in evidence.series if series.sheet is sheet and not series.is_key]
        yield from [series for series in own if series.is_sorted] or own[:1]
