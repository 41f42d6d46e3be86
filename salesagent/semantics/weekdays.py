"""The days of the week, as a filter and as a split."""

from collections.abc import Iterable
from typing import Any

from salesagent.database.engine import Engine
from salesagent.formatting import listing
from salesagent.semantics.periods import WEEKDAY_NAMES

WEEKEND = (5, 6)
WORKING_DAYS = (0, 1, 2, 3, 4)
SPLITS: dict[str, dict[str, tuple[int, ...]]] = {
    "day_of_week": {name.title(): (day,) for day, name in enumerate(WEEKDAY_NAMES)},
    "part_of_week": {"Weekdays": WORKING_DAYS, "Weekends": WEEKEND},
}


def falls_on_sql(engine: Engine[Any], moment: str, days: Iterable[int]) -> str:
    """A day is a Friday if it opens a week that starts on Fridays."""
    openings = ", ".join(engine.period_label_sql(moment, "week", 0, day) for day in days)
    return f"{engine.period_label_sql(moment, 'day', 0, 0)} IN ({openings})"


def split_sql(engine: Engine[Any], moment: str, split: str) -> str:
    cases = (f"WHEN {falls_on_sql(engine, moment, days)} THEN '{label}'" for label, days in SPLITS[split].items())
    return f"CASE {' '.join(cases)} END"


def days_text(days: tuple[int, ...]) -> str:
    parts = {WORKING_DAYS: "weekdays", WEEKEND: "weekends"}
    return parts.get(days) or listing([f"{WEEKDAY_NAMES[day].title()}s" for day in days])
