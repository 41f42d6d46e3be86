"""A result in words, written by code."""

from dataclasses import replace
from decimal import Decimal

from salesagent.formatting import count_of, is_number, plain_text, rounded, shorten
from salesagent.results import Figure, Result

_MOST_COLUMNS = 6


def summary_by_code(results: list[Result]) -> tuple[str, list[Figure]]:
    """Of the last result. Of SQL that code did not plan, it can say only what the cells are."""
    result, index = results[-1], len(results) - 1
    if reading := result.reading:
        return " ".join([reading.headline, *reading.notes]), [replace(f, result=index) for f in reading.figures]
    if not result.rows:
        return "The query found no rows.", []
    size = f"has {'more than ' * result.truncated}{count_of(len(result.rows), 'row')}. The first "
    text, figures = f"The result {size if len(result.rows) > 1 else ''}is ", []
    for column, (name, value) in enumerate(zip(result.columns[:_MOST_COLUMNS], result.rows[0], strict=False)):
        text += f"{'; ' if column else ''}{name.replace('_', ' ')}: "
        if is_number(value):
            figures.append(Figure(_written(value), len(text), "cell", index, [(0, column)]))
        text += _written(value)
    return f"{text}.", figures


def _written(value: object) -> str:
    if isinstance(value, float | Decimal):
        return rounded(value, 4 if abs(float(value)) < 1 else 2)
    is_count = isinstance(value, int) and abs(value) >= 10_000  # a smaller one may be a year
    return "none" if value is None else f"{value:,}" if is_count else shorten(plain_text(value), 80)
