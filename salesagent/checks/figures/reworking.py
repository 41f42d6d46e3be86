"""Works a program's numbers out again from what its tools returned.

A program's output proves nothing. It only says which calculations to try, and what counts is code's own result.
"""

import math
import re
import statistics
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import combinations, permutations

from salesagent.checks.figures.sheets import Sheet
from salesagent.results import Citation, Result
from salesagent.spelling import unused_name

Values = Sequence[float | None]

# With enough calculations, any number could be matched.
_MOST_COLUMNS = 4
_MOST_ADDED = 2
_ROWS_TO_AGREE = 3
_MOST_NAMES = 1_000
_NUMBER = re.compile(r"(?<![\w.])-?\d{1,18}(?:\.\d+)?(?!\w)")
_GROUPED = re.compile(r"(?<![\w.])-?\d{1,3}(?:,\d{3}){1,5}(?:\.\d+)?(?!\w)")


@dataclass(frozen=True)
class _Formula:
    kind: str  # the name of its column
    words: str
    values: Values

    @property
    def is_rate(self) -> bool:
        return self.kind == "ratio"


class _Numbers:
    """Those of a text, each right to the last digit shown."""

    def __init__(self, text: str) -> None:
        self._by_step: dict[float, list[float]] = defaultdict(list)
        for written in {*_NUMBER.findall(text), *(found.replace(",", "") for found in _GROUPED.findall(text))}:
            # Some calculation or other rounds to any short number.
            is_coarse = len(written.replace(".", "").lstrip("-0")) < (2 if "." in written else 3)
            step = 0 if is_coarse else 10.0 ** -len(written.partition(".")[2])
            self._by_step[step].append(float(written))
        for numbers in self._by_step.values():
            numbers.sort()

    def hold(self, value: float, is_rate: bool = False) -> bool:
        for step, numbers in self._by_step.items():
            for size in (value, 100 * value) if is_rate and step else (value,):
                leeway = step / 2 + abs(size) * 1e-9
                if (at := bisect_left(numbers, size - leeway)) < len(numbers) and numbers[at] <= size + leeway:
                    return True
        return False


def rework(result: Result, output: str) -> tuple[Result, list[Citation]]:
    """The result with the columns that the program worked out, and the totals and counts that it gave truly."""
    if not (result.rows and _NUMBER.search(output)):
        return result, []
    sheet = Sheet(result, None)
    measures = [
        (result.columns[n], values) for n, values in sheet.numbers.items() if result.columns[n] not in sheet.keys
    ]
    measures = [(name, values) for name, values in measures if any(values)][:_MOST_COLUMNS]
    beside, formulas = _beside_names(sheet, output), list(_formulas(measures))
    added: list[_Formula] = []
    for formula in formulas:
        given = {
            row for row, numbers in beside if (value := formula.values[row]) and numbers.hold(value, formula.is_rate)
        }
        known = [*(values for _, values in measures), *(other.values for other in added)]
        is_new = not any(_sizes(values) == _sizes(formula.values) for values in known) if given else False
        if is_new and len(given) >= min(_ROWS_TO_AGREE, len(dict(beside))) and len(added) < _MOST_ADDED:
            added.append(formula)
    is_whole = not result.truncated and len(set(sheet.currencies.values())) < 2
    stated = _Numbers(output)
    found: dict[float, Citation] = {}
    for words, value, is_rate in _summaries(measures, formulas) if is_whole and sheet.size > 1 else ():
        if stated.hold(value, is_rate) or stated.hold(-value, is_rate):
            found.setdefault(abs(value), _passage(words, value, is_rate))
    for formula in added if sheet.size == 1 else ():  # with one row, no other name could be put to it
        found[abs(formula.values[0] or 0)] = _passage(formula.words, formula.values[0] or 0, formula.is_rate)
    for formula in added:
        result = _with_column(result, formula)
    return result, list(found.values())


def _formulas(measures: Sequence[tuple[str, Values]]) -> Iterator[_Formula]:
    pairs = list(permutations(measures, 2))
    gaps = [_Formula("difference", f"{a} - {b}", _each(lambda x, y: x - y, xs, ys)) for (a, xs), (b, ys) in pairs]
    yield from gaps
    for (a, xs), (b, ys) in combinations(measures, 2):
        yield _Formula("sum", f"{a} + {b}", _each(lambda x, y: x + y, xs, ys))
        yield _Formula("value", f"{a} * {b}", _each(lambda x, y: x * y, xs, ys))
    for gap, ((a, xs), (b, ys)) in zip(gaps, pairs, strict=True):
        yield _Formula("ratio", f"{a} / {b}", _each(_divided, xs, ys))
        for c, zs in measures:
            if c in (a, b):
                yield _Formula("ratio", f"({gap.words}) / {c}", _each(_divided, gap.values, zs))
            else:
                yield _Formula("value", f"({gap.words}) * {c}", _each(lambda x, y: x * y, gap.values, zs))


def _summaries(measures: Sequence[tuple[str, Values]], formulas: list[_Formula]) -> Iterator[tuple[str, float, bool]]:
    """Words, the value, and whether it may be given in percent."""
    for formula in formulas:
        words, values = formula.words, [value for value in formula.values if value is not None]
        above = [value for value in values if value > 0]
        if len(above) < len(values) and formula.kind == "difference":  # else it is just the number of rows
            yield f"number of rows where {words} is above zero", len(above), False
            yield f"number of rows where {words} is zero or more", len(above) + values.count(0), False
            yield f"share of rows where {words} is above zero", len(above) / len(values), True
        if values and not formula.is_rate:
            yield f"total of {words}", math.fsum(values), False
            yield f"total of {words}, where that is above zero", math.fsum(above), False
        if values and formula.kind in ("difference", "ratio"):
            yield f"average of {words}", statistics.fmean(values), formula.is_rate
    filled = {name: [value for value in values if value is not None] for name, values in measures}
    for name, values in filled.items():
        if len(values) > 1:
            yield f"standard deviation of {name}", statistics.stdev(values), False
            yield f"standard deviation of {name}, as a population", statistics.pstdev(values), False
    for (a, xs), (b, ys) in combinations(measures, 2):
        both = [(x, y) for x, y in zip(xs, ys, strict=True) if x is not None and y is not None]
        with suppress(statistics.StatisticsError):
            yield (
                f"correlation of {a} and {b}",
                statistics.correlation([x for x, _ in both], [y for _, y in both]),
                False,
            )


def _beside_names(sheet: Sheet, output: str) -> list[tuple[int, _Numbers]]:
    """Each row that the output names, with the numbers between the names before and after it."""
    if sheet.size == 1:
        return [(0, _Numbers(output))]
    names = {name: rows[0] for named in sheet.names.values() for name, rows in named.items() if len(rows) == 1}
    present = sorted((name for name in names if name and name in output), key=len, reverse=True)[:_MOST_NAMES]
    if not present:
        return []
    parts = re.split(rf"(?<!\w)({'|'.join(map(re.escape, present))})(?!\w)", output)
    return [(names[parts[n]], _Numbers(f"{parts[n - 1]} {parts[n + 1]}")) for n in range(1, len(parts), 2)]


def _each(operation: Callable[[float, float], float | None], xs: Values, ys: Values) -> Values:
    return [None if x is None or y is None else operation(x, y) for x, y in zip(xs, ys, strict=True)]


def _divided(x: float, y: float) -> float | None:
    return x / y if abs(y) > 1e-100 else None


def _sizes(values: Values) -> Values:
    return [value and abs(value) for value in values]


def _passage(words: str, value: float, is_rate: bool) -> Citation:
    return Citation(words, None, f"{value:.6f}; {100 * value:.6f}%" if is_rate else f"{value:.6f}")


def _with_column(result: Result, formula: _Formula) -> Result:
    name = unused_name(formula.kind, result.columns)
    cells = [int(value) if value is not None and value.is_integer() else value for value in formula.values]
    rows = [(*row, cell) for row, cell in zip(result.rows, cells, strict=True)]
    title = "; ".join(filter(None, [result.title, f"{name} = {formula.words}"]))
    return replace(result, columns=[*result.columns, name], rows=rows, title=title)
