"""Accounting reports name a customer or a product only in a heading over its rows, and again in their total."""

import re
from collections import deque

from salesagent.quoting import literal, quoted
from salesagent.warehouse.reading.header import Header
from salesagent.warehouse.reading.row_kinds import NOTE, TOTAL, SuspectRow
from salesagent.warehouse.staged_table import StagedTable

_MOST_LEVELS = 8
_SUBJECT = re.compile(r"\bby (customer|contact|client|product|item|rep|salesperson|class|location)", re.IGNORECASE)


class Sections:
    """Is shown the rows that are no records, in order. A note is a heading only if a total then names it."""

    def __init__(self) -> None:
        self._open: deque[tuple[int, str]] = deque(maxlen=_MOST_LEVELS)
        self._found: list[tuple[int, int, str]] = []  # the row ids of a heading and of its total, and its text

    def see(self, row: SuspectRow, kind: str | None) -> None:
        texts = list(filter(None, row.cells))
        if kind == NOTE and len(texts) == 1:
            self._open.append((row.id, texts[0]))
        elif kind == TOTAL:
            for start, heading in reversed(self._open):
                if any(text.endswith(f" {heading}") or text.startswith(f"{heading} ") for text in texts):
                    self._found.append((start, row.id, heading))
                    self._open.remove((start, heading))
                    return

    def add_column(self, header: Header, staged: StagedTable) -> None:
        """With each row's innermost heading, if there are any. A title such as Sales by Customer Detail names it."""
        if not self._found:
            return
        subject = _SUBJECT.search(" ".join(cell for _, cells in header.above for cell in cells))
        name, table = staged.name_text_column(subject[1].title() if subject else "Heading"), staged.sql_name
        listed = ", ".join(f"({start}, {end}, {literal(heading)})" for start, end, heading in self._found)
        staged.scratch.execute(f"""
            ALTER TABLE {table} ADD {quoted(name)} VARCHAR;
            UPDATE {table} SET {quoted(name)} = found.heading FROM (
                SELECT id, arg_max(heading, top) AS heading
                FROM (SELECT rowid AS id FROM {table})
                JOIN (VALUES {listed}) AS sections (top, bottom, heading) ON id > top AND id < bottom GROUP BY id
            ) AS found WHERE {table}.rowid = found.id""")
        staged.summary.notes.append(f"The added column {name} says which heading a row is under.")
