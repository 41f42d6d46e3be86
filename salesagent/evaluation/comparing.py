"""Whether a result says what a gold result says, however its SQL and its columns are laid out."""

import re
from collections.abc import Sequence

from salesagent.formatting import is_number, plain_text
from salesagent.results import Result, Row
from salesagent.spelling import simplify, singular


def holds(result: Result, gold: Result) -> bool:
    """Each gold row's last value stands in a row of its own, under the gold row's labels, and no row is left."""
    if len(result.rows) == 1 and len(gold.rows) > 1:  # periods side by side, where the gold has a row for each
        cells = list(zip(result.columns, result.rows[0], strict=True))
        return all(any(_matches(cell, wanted, [""] * 2) for cell in cells) for wanted in gold.rows)
    left = list(result.rows)
    for wanted in gold.rows:
        if (found := next((row for row in left if _matches(row, wanted, result.columns, result)), None)) is None:
            return False
        left.remove(found)
    # A period without sales may be shown as zero.
    return all(result.reading and not any(value for value in row if is_number(value)) for row in left)


def _matches(row: Row, wanted: Row, columns: Sequence[str], result: Result | None = None) -> bool:
    *labels, value = wanted
    context = [*columns, *(result.reading.filters if result and result.reading else [])]
    words = {word for cell in row if cell is not None for word in _words(cell)}
    named = words.union(*map(_words, context))
    if not all(_words(label) <= named for label in labels if isinstance(label, str)):
        return False
    if is_number(value):  # a year or an id may be a label here
        return any(_is_close(cell, value) if is_number(cell) else cell == str(value) for cell in row)
    return None in row or 0 in row if value is None else _words(value) <= words


def _is_close(cell: float, value: float) -> bool:
    """Either may have been rounded to decimal places, and a percentage may be 0-100 or 0-1."""
    cell, value = float(cell), float(value)
    may_be_percent = min(abs(cell), abs(value)) < 20 and (cell % 1 or value % 1)
    own_rounding = min(_rounding(cell), abs(cell) / 200)  # 0.1 is not a rounded 0.14
    return any(
        abs(cell * scale - value) <= max(_rounding(value), own_rounding * scale, abs(value) * 1e-9)
        for scale in ((1, 100, 0.01) if may_be_percent else (1,))
    )


def _rounding(number: float) -> float:
    places = len(f"{number:.10f}".rstrip("0").partition(".")[2])
    return 0.5001 * 10.0**-places if places else 1e-9


def _words(value: object) -> set[str]:
    """2024-03 and "March" stay different, but 03 is 3, and Q1 is 1."""
    text = simplify(plain_text(value)).replace("t00:00:00", "").replace(" 00:00:00", "")
    return {
        singular(word).lstrip("0") or "0"
        for word in re.findall(r"\d+|[^\W\d_]+", re.sub(r"(?<![a-z])q(?=\d)", " ", text))
    }
