"""Tells a table's records from the other rows in it: totals, notes, repeated headers, and rows that are broken."""

import math
import re
from collections.abc import Callable, Sequence
from typing import Any

from salesagent.formatting import count_of, shorten
from salesagent.spelling import simplify
from salesagent.warehouse.reading.cells import Cells, tidy
from salesagent.warehouse.reading.header import is_value
from salesagent.warehouse.reading.roles import ColumnRoles

EMPTY, TOTAL, NOTE, HEADER = "empty", "a total", "a note", "the header again"

# For Python and for DuckDB, on text without case and accents.
_TOTAL_WORDS = (
    "(?:sub|sous|zwischen|gesamt|end)?[- ]?(?:totals?|totale[sn]?|totaal|totalt|totaux|totais|summ[ae]|suma?|soma)"
    "|gesamt(?:ergebnis|betrag)?|insgesamt|ergebnis|somme|razem|celkem|yhteensa|toplam|osszesen|i alt|average"
    "|ubertrag|(?:balance )?(?:carried|brought) forward|(?:opening|closing) balance|a reporter|suma y sigue"
    "|итого|всего|合計|合计|総計|总计|小計|小计|합계|총계"
)
_HAS_TOTAL_WORD = re.compile(rf"(?<![^\W\d])(?:{_TOTAL_WORDS})(?![^\W\d])")
_ONLY_TOTAL_WORDS = re.compile(rf"\W*(?:(?:grand|genel|overall|report) )?(?:{_TOTAL_WORDS})(?: ge(?:ne)?ral\w*)?\W*")
_ROW_COUNT = re.compile(r"\b(count|rows?|records?)\b")


def has_total_word(text: str) -> bool:
    return len(text) < 80 and bool(_HAS_TOTAL_WORD.search(simplify(text)))


def has_total_word_sql(text: str) -> str:
    """True wherever `has_total_word` is, and inside other words too."""
    return f"regexp_matches(lower(strip_accents({text})), '{_TOTAL_WORDS}')"


def surely_records(rows: Sequence[Cells], header: Cells) -> list[Cells]:
    """Those from which types can be learned. The others are looked at once the types are known."""
    filled = [sum(bool(cell.strip()) for cell in cells) for cells in rows]
    typical = sorted(filled)[len(filled) // 2] if rows else 0
    has_digits = [bool(re.search(r"\d", "".join(cells))) for cells in rows]
    is_numeric = 2 * sum(has_digits) > len(rows)
    kept = [
        cells
        for place, cells in enumerate(rows)
        if filled[place] >= (typical if place >= len(rows) - 3 or not place else min(typical, 3))
        and (has_digits[place] or not is_numeric)
        and not _repeats(cells, header)
        and not (filled[place] < len(cells) and any(map(has_total_word, cells)))
        and not has_total_word(cells[0])
    ]
    return kept or [cells for cells, count in zip(rows, filled, strict=True) if count]


def _repeats(cells: Cells, header: Cells) -> bool:
    same = sum(cell.strip().lower() == name.lower() for cell, name in zip(cells, header, strict=True) if name)
    return same > 0 and 4 * same >= 3 * sum(map(bool, header))


class SuspectRow:
    """It leaves an expected column empty, has the wrong length, or has a cell that did not fit."""

    def __init__(self, id: int, written: tuple[str, ...], values: Sequence[Any], length: int | None) -> None:
        self.id, self.written, self.values = id, written, values
        self.cells = [tidy(cell) for cell in written]
        self.length = length  # if it is wrong


class RowClassifier:
    """Is shown the suspect rows of one file or sheet, in order."""

    def __init__(
        self, roles: ColumnRoles, header: Cells, first: int, foot: int, sums: Callable[[int, int], Sequence[Any]]
    ) -> None:
        """After the row `foot`, all are suspects. `sums` counts the rows between two ids, and adds their amounts."""
        self._roles, self._header, self._first, self._foot, self._sums = roles, header, first, foot, sums
        self._next = first
        self._totals: list[int] = []  # that have not been added up to, as most never need to be
        self._overall = self._at_last_total = [0.0] * (len(roles.amounts) + 1)
        self._is_after_total = self._is_below_table = self.has_undated_records = False
        self._previous = first - 1

    def misfits(self, row: SuspectRow) -> list[int]:
        cells = enumerate(zip(row.cells, row.values, self._roles.rules, strict=True))
        return [place for place, (cell, value, rule) in cells if cell and value is None and cell not in rule.blanks]

    def non_record(self, row: SuspectRow) -> str | None:
        """What the row is, if it is no record."""
        self._is_after_total &= row.id == self._previous + 1
        self._previous = row.id
        filled = [place for place, cell in enumerate(row.cells) if cell.strip("-=_* ")]
        is_foot = row.id > self._foot >= self._first
        if not filled and not self._is_long(row):
            self._is_below_table |= is_foot
            return EMPTY
        if _repeats(row.cells, self._header):
            return HEADER
        if self._is_total(row, filled):
            self._totals.append(row.id)
            self._is_after_total = True
            return TOTAL
        if self._is_note(row, filled):
            self._is_below_table |= is_foot
            return NOTE
        self._is_after_total = False
        self.has_undated_records |= not self._is_dated(row)
        return None

    def fault(self, row: SuspectRow) -> str | None:
        """Why a record cannot be imported."""
        roles = self._roles
        if self.is_ragged(row):
            return f"it has {count_of(row.length or 0, 'cell')}, and the header has {len(self._header)}"
        for place in self.misfits(row):
            expected = roles.rules[place].expected
            return f"{roles.names[place]} is {shorten(row.cells[place], 40)!r}, which is not {expected}"
        return None

    def is_ragged(self, row: SuspectRow) -> bool:
        """A short row passes if it lacks only cells that other rows leave empty too."""
        missing = range(row.length or len(row.cells), len(row.cells))
        return self._is_long(row) or bool(self._roles.always_filled.intersection(missing))

    def _is_long(self, row: SuspectRow) -> bool:
        return (row.length or 0) > len(self._header)

    def _is_dated(self, row: SuspectRow) -> bool:
        return any(row.values[place] is not None for place in self._roles.dates)

    def _is_total(self, row: SuspectRow, filled: list[int]) -> bool:
        roles, is_foot = self._roles, row.id > self._foot
        described = [row.cells[p] for p in filled if p not in roles.amounts or not is_value(row.cells[p])]
        labels = [simplify(text) for text in described if has_total_word(text)]
        is_plain_label = any(map(_ONLY_TOTAL_WORDS.fullmatch, labels))
        has_amount = any(row.values[place] is not None for place in roles.amounts)
        is_missing = sum(not row.cells[place] for place in roles.expected) > 1
        names_no_day = all(row.values[place].day == 1 for place in roles.dates if row.values[place])
        if self._is_below_table and has_amount and is_missing and len(described) <= 1 and names_no_day:
            return True  # a summary by customer or by month
        if self._is_dated(row):
            return is_plain_label and is_foot and self._adds_up(row, 2)
        has_room = len(roles.descriptions) > len(described)  # a customer may be called Total
        is_bare = len(described) == 1 and (len(roles.descriptions) > 2 or (is_foot and bool(roles.dates)))
        if labels and has_room and (is_plain_label or is_bare):
            return len(described) <= 2 or 2 * len(described) <= len(roles.descriptions) or self._adds_up(row, 1)
        if not has_amount:
            return False
        if (self._is_after_total and is_foot and has_room and len(described) <= 1) or (is_plain_label and is_foot):
            return True
        if labels or not described:
            return self._adds_up(row, 1)
        stands_out = is_foot or (bool(roles.dates) and is_missing and not self.has_undated_records)
        return stands_out and has_room and len(described) <= 2 and self._adds_up(row, 2, 0.5 if is_foot else 1)

    def _adds_up(self, row: SuspectRow, least_rows: int, share: float = 0.5) -> bool:
        """Whether this share of its amounts are the sums of all rows before it, or of those since the last total."""
        for total in self._totals:
            self._add_up_to(total)
            self._next, self._at_last_total = total + 1, self._overall
        self._totals.clear()
        self._add_up_to(row.id)
        shown = [(n, float(value)) for n, p in enumerate(self._roles.amounts, 1) if (value := row.values[p])]
        for start in ([0.0] * len(self._overall), self._at_last_total):
            # Each amount may be shown rounded, and some columns may have an average.
            right = sum(math.isclose(value, self._overall[n] - start[n], rel_tol=1e-4) for n, value in shown)
            if self._overall[0] - start[0] >= least_rows and right and right >= share * len(shown):
                return True
        return False

    def _add_up_to(self, end: int) -> None:
        if end > self._next:
            found = self._sums(self._next, end)
            self._overall = [total + float(more or 0) for total, more in zip(self._overall, found, strict=True)]
            self._next = end

    def _is_note(self, row: SuspectRow, filled: list[int]) -> bool:
        roles, texts = self._roles, [row.cells[place] for place in filled]
        if not texts or self._is_long(row):
            return False
        if row.id == self._first and self.misfits(row) and not any(map(is_value, texts)):
            return True  # units, or the header's second row
        is_prose = not is_value(texts[0]) and (" " in texts[0] or not re.search(r"\d", texts[0]))
        is_out_of_place = bool(self.misfits(row) or row.length or roles.dates or self._is_after_total)
        if not is_prose or not is_out_of_place or len(self._header) < 2:
            return False
        if len(texts) == 1:
            return True
        has_amount = any(row.values[place] is not None for place in roles.amounts)
        is_remark = not has_amount or texts[0].endswith(":") or bool(_ROW_COUNT.search(texts[0].lower()))
        return len(texts) == 2 and len(self._header) > 3 and row.id > self._foot and is_remark
