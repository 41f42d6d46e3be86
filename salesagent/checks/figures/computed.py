"""Columns that a result lacks and a writer works out for each row: an average order, a win rate, a share."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from salesagent.checks.figures.series import Series
from salesagent.checks.figures.sheets import Rows

_MOST_COLUMNS = 5  # of one result: with more pairs, some quotient would match any short figure


class Quotient(Series):
    """Of several rows, it is the quotient of their totals."""

    def __init__(self, name: str, unit: str, top: Series, *bottom: Series) -> None:
        self._top, self._bottom = top, bottom
        divisors = map(sum, zip(*(series.amounts for series in bottom), strict=True))
        values = [
            value / by if value is not None and by > 0 else None for value, by in zip(top.values, divisors, strict=True)
        ]
        super().__init__(top.sheet, name, values, unit, top.asked)
        self.sources = list(dict.fromkeys([top, *bottom]))
        self.adds_up, self.pools = False, True

    def total(self, rows: Rows) -> float:
        return self._top.total(rows) / sum(series.total(rows) for series in self._bottom)


def amounts_for_each(columns: Sequence[Series]) -> Iterator[Series]:
    for top, bottom in _pairs(columns):
        if not (top.is_number_of_things and _is_part(top, bottom)):
            unit = top.unit or ("number" if top.is_number_of_things else "money")
            yield Quotient(f"{top.name} per {bottom.name}", unit, top, bottom)


def rates(columns: Sequence[Series]) -> Iterator[Series]:
    """Such as returned over sold, and won over won and lost."""
    for top, bottom in _pairs(columns):
        if top.is_number_of_things and _is_part(top, bottom):
            yield Quotient(f"{top.name} / {bottom.name}", "percent", top, bottom)
        elif top.is_number_of_things and not _is_part(bottom, top):
            yield Quotient(f"{top.name} / ({top.name} + {bottom.name})", "percent", top, top, bottom)


def shares_of_total(columns: Sequence[Series]) -> list[Series]:
    """Where each period has several rows, of that period's total."""
    shares = []
    for series in _sums(columns):
        sheet, values = series.sheet, list(series.values)
        if sheet.is_cut or sheet.is_top or series.has_losses:
            continue
        for rows in sheet.rows_by_period.values() if sheet.times and sheet.names else [list(sheet.all_rows)]:
            total = series.total(tuple(rows))
            for row in rows:
                values[row] = series.at(row) / total if total else None
        shares.append(Series(sheet, f"share of {series.name}", values, "percent", series.asked))
        shares[-1].sources = [series]
    for share in shares:
        share.peers = [other for other in shares if other is not share and other.measures_like(share)]
    return shares


def _sums(columns: Sequence[Series]) -> list[Series]:
    return [series for series in columns if series.adds_up and not (series.is_rate or series.is_change)][:_MOST_COLUMNS]


def _pairs(columns: Sequence[Series]) -> Iterator[tuple[Series, Series]]:
    """A sum, and a count that covers the same time."""
    for top, bottom in permutations(_sums(columns), 2):
        are_of_one_time = (top.period, top.is_yardstick) == (bottom.period, bottom.is_yardstick)
        if bottom.is_number_of_things and are_of_one_time and not top.measures_like(bottom):
            yield top, bottom


def _is_part(part: Series, whole: Series) -> bool:
    return all(map(float.__le__, part.amounts, whole.amounts))
