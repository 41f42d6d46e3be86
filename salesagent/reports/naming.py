"""Holds each figure of a commentary to its own name. The figure check is made for the few tables of one answer."""

import re
from collections.abc import Iterator

from salesagent.checks.figures import check_figures
from salesagent.results import Figure, Result
from salesagent.spelling import phrase_key

_OF_TIME = ("period", "day", "week", "month", "quarter", "year")
_CLAUSE_START = re.compile(r"[.,;:] |[(%]|\d[.,]\d| (?:but|while|and|total|overall) ", re.IGNORECASE)


def misplaced(text: str, figures: list[Figure], results: list[Result], heading: str) -> str | None:
    """An objection, if a region's figure or the whole business's stands under a rep's name. The last result leads."""
    names = {phrase_key(str(row[0])) for table in results if _has_names(table) for row in table.rows}
    names = {name for name in names if not name.isdigit() and not _holds(heading, name)}  # a report may be one rep's
    backed = {start for table in results for start in _backed_by(table, results[-1], text, names)}
    for figure in figures:
        if figure.result is not None and figure.start not in backed:
            return f"That was not shown: {figure.text} is {figure.derivation}. Give it its own name."
    return None


def _backed_by(table: Result, leading: Result, text: str, names: set[str]) -> Iterator[int]:
    """Where the figures start that it backs by itself. The leading table's columns tell revenue from profit."""
    tables = [leading] if table is leading else [table, leading]
    for figure in check_figures(text, tables, []).figures:
        is_product = " times " in figure.derivation  # attainment times target would pass under any name
        if figure.result is not None and not is_product and _is_named(text, figure, tables[figure.result], names):
            yield figure.start


def _is_named(text: str, figure: Figure, table: Result, names: set[str]) -> bool:
    if not _has_names(table):
        clause = _CLAUSE_START.split(text[: figure.start])[-1]
        return not any(_holds(clause, name) for name in names - {phrase_key(str(table.rows[0][0]))})
    name = table.rows[figure.cells[0][0]][0] if len(figure.cells) == 1 else None
    return not name or bool(set(phrase_key(str(name)).split()) & {"everything", *phrase_key(text).split()})


def _has_names(table: Result) -> bool:
    return len(table.rows) > 1 and table.columns[0] not in _OF_TIME and isinstance(table.rows[0][0], str)


def _holds(text: str, name: str) -> bool:
    return f" {name} " in f" {phrase_key(text)} "
