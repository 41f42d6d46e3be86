"""Goes through the suspect rows of a converted table, and finds those that are not kept."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

from salesagent.warehouse.reading.cells import Cells
from salesagent.warehouse.reading.converting import SUSPECT
from salesagent.warehouse.reading.parts import TextPart
from salesagent.warehouse.reading.roles import ColumnRoles
from salesagent.warehouse.reading.row_kinds import EMPTY, RowClassifier, SuspectRow, has_total_word_sql
from salesagent.warehouse.reading.sections import Sections
from salesagent.warehouse.staged_table import PART, StagedTable

_MOST_ROWS_LISTED = 10_000
_SHAPES = str.maketrans("123456789", "000000000")
_MISFITS_A_SHAPE, _MISFITS_A_PASS = 50, 5_000


class Dropped(NamedTuple):
    part: TextPart
    place: int  # among the part's rows
    reason: str
    cells: Cells


class Review:
    def __init__(
        self, parts: Sequence[TextPart], roles: ColumnRoles, staged: StagedTable, known_misfits: Collection[Cells]
    ) -> None:
        self._roles, self._scratch, self._table = roles, staged.scratch, staged.sql_name
        self._known, self._shapes = set(known_misfits), Counter[tuple[int, str]]()
        self.misfits: list[Cells] = []  # new ones, from which the rules may learn
        self.dropped_ids: list[int] = []
        self.listed: list[Dropped] = []  # the first of those that are not empty
        self.first_fault: Dropped | None = None
        self.empty = self.faulty = self.short = 0
        self.sections = Sections()
        for number, part in enumerate(parts):
            self._review(part, f"{PART} = {number}")

    def _review(self, part: TextPart, in_part: str) -> None:
        first, last_plain = self._scratch.one(
            f"SELECT min(rowid), coalesce(max(rowid) FILTER ({SUSPECT} IS NULL), min(rowid) - 1) "
            f"FROM {self._table} WHERE {in_part}"
        )
        if first is None:
            return
        (header,) = part.aligned([part.header.names], self._roles.names)
        classifier = RowClassifier(self._roles, header, first, last_plain, self._sums)
        for row in self._suspects(in_part, classifier, last_plain):
            kind = classifier.non_record(row)
            self.sections.see(row, kind)
            if not (reason := kind or classifier.fault(row)):
                self.short += bool(row.length)
                continue
            self.dropped_ids.append(row.id)
            dropped = Dropped(part, row.id - first, reason, row.cells)
            if kind == EMPTY:
                self.empty += 1
            elif len(self.listed) < _MOST_ROWS_LISTED:
                self.listed.append(dropped)
            if not kind:
                self.faulty += 1
                self.first_fault = self.first_fault or dropped
                self._keep_misfit(row, classifier)

    def _keep_misfit(self, row: SuspectRow, classifier: RowClassifier) -> None:
        """A few of each shape, so that a thousand dates do not crowd out the one amount in brackets."""
        if row.written not in self._known and len(self.misfits) < _MISFITS_A_PASS and not classifier.is_ragged(row):
            shapes = [(place, row.written[place].translate(_SHAPES)) for place in classifier.misfits(row)]
            if any(self._shapes[shape] < _MISFITS_A_SHAPE for shape in shapes):
                self._shapes.update(shapes)
                self.misfits.append(row.written)

    def _suspects(self, in_part: str, classifier: RowClassifier, last_plain: int) -> Iterator[SuspectRow]:
        for row in self._fetch(in_part):
            yield row
            if classifier.has_undated_records and self._roles.dates:  # most rows may be such, so SQL sifts the rest
                is_open = f"rowid > {last_plain} OR NOT ({self._is_plain_line()})"
                yield from self._fetch(f"{in_part} AND rowid > {row.id} AND ({is_open})")
                return

    def _is_plain_line(self) -> str:
        """Every cell fits, and it has an amount, a description and no word such as Total."""
        columns = self._roles.sql_names
        filled = ", ".join(f"nullif({column} IS NULL, true)" for column in columns)
        described = ", ".join(["''", *(columns[place] for place in self._roles.descriptions)])
        return rf"""list_count(CAST({SUSPECT} AS VARCHAR[])) = list_count([{filled}])
            AND {bool(self._roles.amounts)} AND ({self._roles.has_amount_sql})
            AND regexp_matches(concat({described}), '[\pL\pN]') AND NOT {has_total_word_sql(SUSPECT)}"""

    def _fetch(self, condition: str) -> Iterator[SuspectRow]:
        columns = f"rowid, CAST({SUSPECT} AS VARCHAR[]), {', '.join(self._roles.sql_names)}"
        sql = f"SELECT {columns} FROM {self._table} WHERE {SUSPECT} IS NOT NULL AND {condition}"
        for row_id, (*cells, length), *values in chain.from_iterable(self._scratch.batches(sql)):
            yield SuspectRow(row_id, tuple(cell or "" for cell in cells), values, length and int(length))

    def _sums(self, start: int, end: int) -> Sequence[Any]:
        roles = self._roles
        sums = [f"count(*) FILTER ({roles.has_amount_sql})", *(f"sum({roles.sql_names[p]})" for p in roles.amounts)]
        rows = f"{self._table} WHERE rowid >= {start} AND rowid < {end}"
        return self._scratch.one(f"SELECT {', '.join(sums)} FROM {rows}")
