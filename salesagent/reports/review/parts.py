"""What each part of the review gives, and the phrases that they share."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from salesagent.formatting import Number, rounded, with_unit
from salesagent.reports.document import Point, Section
from salesagent.reports.work import Work
from salesagent.results import Analysis, Result, Row

_LARGE = 100
_WITH_CENTS = re.compile(r"(\D*)[\d,]+\.\d\d")


@dataclass(frozen=True)
class Part:
    sections: list[Section] = field(default_factory=list)
    points: list[Point] = field(default_factory=list)  # for the first page
    evidence: list[Result] = field(default_factory=list)  # the few tables that a model may comment on
    history: Result | None = None  # the metric by period, which spares the trend a second pass over the sales


def table(source: Result, columns: Mapping[str, str | None], rows: Sequence[Row], title: str) -> Result:
    """Rows that were worked out from a result. `columns` gives the unit of each, or None for a label."""
    units = {name: unit for name, unit in columns.items() if unit}
    return replace(Result(source.sql, list(columns), list(rows), source=source.source), units=units, title=title)


def without_empty_columns(result: Result) -> Result:
    kept = [n for n, _ in enumerate(result.columns) if any(row[n] is not None for row in result.rows)]
    columns = [result.columns[n] for n in kept]
    units = {name: unit for name, unit in result.units.items() if name in columns}
    return replace(result, columns=columns, rows=[tuple(row[n] for n in kept) for row in result.rows], units=units)


def cells(result: Result, row: int = 0) -> dict[str, Any]:
    return dict(zip(result.columns, result.rows[row], strict=True))


def amount(value: Number, unit: str) -> str:
    """Cents add nothing to a large sum in a sentence."""
    if unit == "percent" or 0 < abs(float(value)) < _LARGE:
        return with_unit(value, unit)
    return with_unit(int(rounded(value, 0).replace(",", "")), unit).removesuffix(".00")


def finding(analysis: Analysis, work: Work, about: Sequence[Result] = ()) -> tuple[str, str]:
    """Its text up to the last sentence that is `about` those tables, if any are given, and the rest.

    Large sums lose their cents. Where the data ends is left to the first page.
    """
    cited = [
        f for f in analysis.figures if f.result is not None and any(analysis.results[f.result] is t for t in about)
    ]
    cut = analysis.text.find(". ", cited[-1].start) + 1 if cited else 0
    cut = cut or len(analysis.text)
    remark = work.timeline.standpoint.remark if work.timeline else ""
    first, rest = (without_cents(analysis, *span) for span in ((0, cut), (cut, len(analysis.text))))
    return first.removesuffix(remark).strip(), rest.removesuffix(remark).strip()


def without_cents(analysis: Analysis, start: int = 0, end: int | None = None) -> str:
    """That stretch of its text."""
    text = analysis.text[:end]
    for figure in reversed([figure for figure in analysis.figures if start <= figure.start < len(text)]):
        if (match := _WITH_CENTS.fullmatch(figure.text)) and figure.derivation == "cell" and figure.result is not None:
            ((row, column),) = figure.cells
            whole = amount(abs(analysis.results[figure.result].rows[row][column]), "money")
            text = f"{text[: figure.start]}{match[1]}{whole}{text[figure.start + len(figure.text) :]}"
    return text[start:]


def growth(now: Number | None, before: Number | None) -> float | None:
    """None where a percentage would mislead: from nothing, from a loss, or into one."""
    if now is None or before is None or before <= 0 or now < 0:
        return None
    return (float(now) - float(before)) / float(before)


def moved(now: Number, before: Number, unit: str, against: str) -> str:
    """Such as "up 4.2% on May 2025"."""
    change, rate = float(now) - float(before), growth(now, before)
    if now and not before and unit != "percent":
        return f"against none for {against}"
    if abs(change if unit == "percent" or rate is None else rate) < 0.0005:
        return f"level with {against}"
    if unit == "percent":
        size = f"{abs(change) * 100:.1f} points"
    else:
        size = amount(abs(change), unit) if rate is None else with_unit(abs(rate), "percent")
    return f"{'up' if change > 0 else 'down'} {size} on {against}"


def tone(change: Number | None) -> Literal["good", "bad", "neutral"]:
    return "neutral" if not change else "good" if change > 0 else "bad"
