"""What each part of the review gives, and the phrases that they share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from salesagent.formatting import Number, with_unit
from salesagent.reports.document import Point, Section
from salesagent.results import Result, Row


@dataclass(frozen=True)
class Part:
    sections: list[Section] = field(default_factory=list)
    points: list[Point] = field(default_factory=list)  # for the first page


def table(source: Result, columns: Mapping[str, str | None], rows: Sequence[Row], title: str) -> Result:
    """Rows that were worked out from a result. `columns` gives the unit of each, or None for a label."""
    units = {name: unit for name, unit in columns.items() if unit}
    return replace(Result(source.sql, list(columns), list(rows), source=source.source), units=units, title=title)


def cells(result: Result, row: int = 0) -> dict[str, Any]:
    return dict(zip(result.columns, result.rows[row], strict=True))


def amount(value: Number, unit: str) -> str:
    """Cents add nothing to a large sum in a sentence."""
    if unit == "percent" or abs(float(value)) < 1_000:
        return with_unit(value, unit)
    return with_unit(round(value), unit).removesuffix(".00")


def growth(now: Number | None, before: Number | None) -> float | None:
    """None where a percentage would mislead: from nothing, from a loss, or into one."""
    if now is None or before is None or before <= 0 or now < 0:
        return None
    return (float(now) - float(before)) / float(before)


def moved(now: Number, before: Number, unit: str, against: str) -> str:
    """Such as "up 4.2% on May 2025"."""
    change = float(now) - float(before)
    rate = growth(now, before)
    if abs(change if unit == "percent" or rate is None else rate) < 0.0005:
        return f"level with {against}"
    if unit == "percent":
        size = f"{abs(change) * 100:.1f} points"
    else:
        size = amount(abs(change), unit) if rate is None else with_unit(abs(rate), "percent")
    return f"{'up' if change > 0 else 'down'} {size} on {against}"


def tone(change: Number | None) -> Literal["good", "bad", "neutral"]:
    return "neutral" if not change else "good" if change > 0 else "bad"
