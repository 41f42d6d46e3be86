"""Finds the row that names the columns, below any title."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median_high

from salesagent.warehouse.names import is_code, is_date, is_measure
from salesagent.warehouse.reading.cells import Cells, tidy
from salesagent.warehouse.reading.date_spellings import spelled
from salesagent.warehouse.reading.number_spellings import is_number

HEAD_ROWS = 100  # the header is among these


@dataclass(frozen=True)
class Header:
    names: list[str]  # empty where a column has none
    rows: int  # that come before the data
    above: list[tuple[int, Cells]]  # titles and the like, with their row numbers

    @property
    def last_named(self) -> int:
        """The number of columns up to the last that has a name."""
        return max((place for place, name in enumerate(self.names, 1) if name), default=0)


def is_value(text: str) -> bool:
    return any(map(str.isdigit, text)) and (is_number(text) or bool(spelled(text, named_month=True)))


def find_header(head: Sequence[Cells]) -> Header | None:
    """None if there is nothing at all. A table with no header gets empty names, so that no sale is taken for one."""
    rows = {place: cells for place, row in enumerate(head) if any(cells := [tidy(cell) for cell in row])}
    if not rows:
        return None
    filled = {place: sum(map(bool, cells)) for place, cells in rows.items()}
    valued = [place for place, cells in rows.items() if any(map(is_value, cells))]
    typical = median_high(filled[place] for place in valued[len(valued) // 2 :]) if valued else max(filled.values())
    data = [place for place in valued if 4 * filled[place] >= 3 * typical]
    headings = [
        place
        for place, cells in rows.items()
        if place not in valued
        and (filled[place] > 1 or typical == 1 or (len(cells) == typical == 2 and place + 1 in data))
        and 2 * filled[place] >= typical
        and place < min(data[2:], default=len(head))
        and not next(filter(None, cells)).endswith(":")
    ]

    def merit(place: int) -> tuple[int, bool, int]:
        first_data = next((row for row in data if row > place), place)
        familiar = sum(is_date(cell) or is_measure(cell) or is_code(cell) for cell in rows[place])
        return len(set(rows[place]) - {""}), all(row in rows for row in range(place, first_data)), familiar

    if headings:
        chosen = (
            max(headings, key=merit) if data else next((p for p in headings if 2 * filled[p] > typical), headings[0])
        )
    elif data and _names_periods(rows[data[0]]):
        chosen = data[0]
    else:
        first = data[0] if data else min(rows)
        width = max(len(cells) for place, cells in rows.items() if place >= first)
        return Header([""] * width, first, [(place + 1, cells) for place, cells in rows.items() if place < first])
    names = [" ".join(name.split()) for name in rows[chosen]]
    for other in (chosen - 1, chosen + 1):
        if filled.get(other, 0) > 1 and other not in valued and any(row > other for row in data):
            more = [*rows[other], *[""] * len(names)][: len(names)]
            names = _of_two_rows(more, names, names) if other < chosen else _of_two_rows(names, more, names)
    return Header(names, chosen + 1, [(place + 1, cells) for place, cells in rows.items() if place < chosen])


def _of_two_rows(upper: list[str], lower: list[str], main: list[str]) -> list[str]:
    """An upper name may span several lower ones, as Budget does Qty and Amount. It is kept where they need it."""
    names, group = [], ""
    for place, (above, below) in enumerate(zip(upper, lower, strict=True)):
        spans = upper[place + 1 : place + 2] == [""] and below and lower[place + 1]
        group = (above if spans else "") if above or not below else group
        if not group:
            names.append(main[place] or above or below)
        elif lower.count(below) > 1 or (is_measure(group) and not is_measure(below) and main is upper):
            names.append(f"{group} {below}")
        else:
            names.append(below)
    return names


def _names_periods(cells: Cells) -> bool:
    """Such as Product, 2023, 2024."""
    values = list(filter(is_value, cells))
    are_years = all(re.fullmatch(r"(19|20)\d\d", value) for value in values)
    return len(set(values)) == len(values) and (are_years or (len(values) > 2 and not any(map(is_number, values))))
