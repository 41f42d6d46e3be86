"""A result in words, written by code."""

from decimal import Decimal

from salesagent.formatting import count_of, plain_text, rounded, shorten
from salesagent.results import Result

_MOST_COLUMNS = 6


def summary_by_code(result: Result) -> str:
    """Of SQL that code did not plan, it can say only what the cells are."""
    if reading := result.reading:
        return " ".join([reading.headline, *reading.notes])
    if not result.rows:
        return "The query found no rows."
    pairs = list(zip(result.columns, result.rows[0], strict=True))[:_MOST_COLUMNS]
    first = "; ".join(f"{name.replace('_', ' ')}: {_written(value)}" for name, value in pairs)
    if len(result.rows) == 1:
        return f"The result is {first}."
    return f"The result has {'more than ' * result.truncated}{count_of(len(result.rows), 'row')}. The first is {first}."


def _written(value: object) -> str:
    if isinstance(value, float | Decimal):
        return rounded(value, 4 if abs(float(value)) < 1 else 2)
    is_count = isinstance(value, int) and abs(value) >= 10_000  # a smaller one may be a year
    return "none" if value is None else f"{value:,}" if is_count else shorten(plain_text(value), 80)
