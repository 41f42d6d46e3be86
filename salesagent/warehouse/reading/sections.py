"""Accounting reports name a customer or a product only in a heading over its rows, and again in their total."""

import re
from collections import deque
from collections.abc import Sequence

from salesagent.quoting import literal
from salesagent.warehouse.reading.parts import Part
from salesagent.warehouse.reading.row_kinds import NOTE, TOTAL, Odd
from salesagent.warehouse.scratch import Scratch

_MOST_LEVELS = 8


class Sections:
    """Is shown the rows that are no records, in order. A note is a heading only if a total then names it."""

    def __init__(self) -> None:
        self._open: deque[tuple[int, str]] = deque(maxlen=_MOST_LEVELS)
        self.found: list[tuple[int, int, str]] = []  # the row ids of a heading and of its total, and its text

    def see(self, row: Odd, aside: str | None) -> None:
        texts = list(filter(None, row.cells))
        if aside == NOTE and len(texts) == 1:
            self._open.append((row.id, texts[0]))
        elif aside == TOTAL:
            for start, heading in reversed(self._open):
                if any(text.endswith(f" {heading}") or text.startswith(f"{heading} ") for text in texts):
                    self.found.append((start, row.id, heading))
                    self._open.remove((start, heading))
                    return

    def add_column(self, sql_name: str, scratch: Scratch) -> None:
        """It is called `section`, and holds each row's innermost heading."""
        listed = ", ".join(f"({start}, {end}, {literal(heading)})" for start, end, heading in self.found)
        scratch.execute(f"""
            ALTER TABLE {sql_name} ADD section VARCHAR;
            UPDATE {sql_name} SET section = heading FROM (
                SELECT id, arg_max(heading, top) AS heading
                FROM (SELECT rowid AS id FROM {sql_name})
                JOIN (VALUES {listed}) AS sections (top, bottom, heading) ON id > top AND id < bottom GROUP BY id
            ) WHERE {sql_name}.rowid = id""")


def subject_of(parts: Sequence[Part]) -> str:
    """What the headings are, from a title such as Sales by Customer Detail."""
    titles = " ".join(cell for _, cells in parts[0].header.above for cell in cells)
    named = re.search(r"\bby (customer|contact|client|product|item|rep|salesperson|class|location)", titles, re.I)
    return named[1].title() if named else "Heading"
