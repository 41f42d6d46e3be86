"""A business's own fiscal year, as a column beside the dates shows it."""

import re
from collections.abc import Sequence

from salesagent.semantics.inference.dates import find_date
from salesagent.semantics.inference.survey import Field, Place
from salesagent.semantics.model import FiscalYear


def find_fiscal_year(places: Sequence[Place]) -> FiscalYear | None:
    """None if a column of calendar years says the same."""
    for item in (item for place in places for item in place.fields if item.values):
        if item.stem == ("fy",) or (item.has("fiscal financial fin fisc") and item.has("year")):
            years = [_last_year_in(value) for value in item.sample]
            plain = (f for f in item.place.fields if f.stem in (("year",), ("calendar", "year")))
            if all(years != [_last_year_in(value) for value in other.sample] for other in plain):
                return FiscalYear(column=item.reference, start=_first_month(item))
    return None


def _first_month(item: Field) -> int | None:
    """Only if each year is made of whole months, and is named for the year that it ends in."""
    place, day = item.place, find_date([item.place]).date
    spans = f"SELECT {item.sql}, min({day}), max({day}) FROM {place.source} WHERE {item.sql} IS NOT NULL GROUP BY 1"
    rows = (day and place.survey.rows(spans, scans=[place])) or []
    months = [
        (_last_year_in(year), int(found[1]), int(found[2]))
        for year, *ends in rows
        for found in (re.match(r"(\d{4})-(\d\d)", str(end)) for end in ends)
        if found and "1971" < found[1] < "2200"
    ]
    fitting = [
        start
        for start in range(1, 13)
        if all(name == f"{year + (1 < start <= month)}"[-2:] for name, year, month in months)
    ]
    return fitting[0] if len(fitting) == 1 else None


def _last_year_in(value: object) -> str:
    """Its last two digits, also of FY2024/25."""
    return re.sub(r"\D", "", str(value))[-2:]
