"""Turns the text of one or several parts into a typed table, in one pass of DuckDB's if nothing surprises it.

Types are drawn from a sample. A row with a cell that they cannot take is marked, and joins the sample for another
pass. So every cell has had its say in the end, and no cell is changed to fit.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain

import duckdb

from salesagent.quoting import literal
from salesagent.warehouse import names
from salesagent.warehouse.reading.cells import Cells, one_of, tidy, tidy_sql
from salesagent.warehouse.reading.columns import Setting, read_columns
from salesagent.warehouse.reading.parts import Part
from salesagent.warehouse.reading.row_kinds import EMPTY, TOTAL_WORDS, Judge, Odd, Roles, surely_records
from salesagent.warehouse.reading.sections import Sections
from salesagent.warehouse.scratch import Scratch

MOST_ROWS_LISTED = 10_000

_SHAPES = str.maketrans("123456789", "000000000")
_MISFITS_A_SHAPE, _MISFITS_A_PASS = 50, 5_000
_GLANCE_ROWS = 100_000


@dataclass(frozen=True)
class Dropped:
    part: int
    place: int  # among the part's rows
    reason: str
    cells: Cells


@dataclass
class Review:
    misfits: list[Cells] = field(default_factory=list)
    ids: list[int] = field(default_factory=list)  # of all rows that are not kept
    dropped: list[Dropped] = field(default_factory=list)
    sections: Sections = field(default_factory=Sections)
    first_fault: Dropped | None = None
    counts: Counter[str] = field(default_factory=Counter)  # of empty, faulty and short rows


class Conversion:
    """Its table has the columns v0, v1 and so on, `odd` with a marked row's cells, and maybe `currency` and `sheet`."""

    def __init__(self, parts: Sequence[Part], setting: Setting, scratch: Scratch) -> None:
        self._parts, self._setting, self._scratch = parts, setting, scratch
        self.sql_name = scratch.new_table()
        self.starts: list[int] = []  # the first row id of each part, and the end
        self._sample = [
            cells for part in parts for cells in self._aligned(part, surely_records(part.sample(), part.header.names))
        ]
        misfits: list[Cells] = []
        readings = read_columns(setting, self._sample, misfits)
        while True:
            self.roles = Roles(setting.names, readings, self._sample)
            self._convert()
            self.review = self._review(set(map(tuple, misfits)))
            misfits += self.review.misfits
            self.readings = read_columns(setting, self._sample, misfits) if self.review.misfits else readings
            if self.readings == readings:
                self._tidy_text()
                return
            readings = self.readings

    def _places(self, part: Part) -> list[int | None]:
        """Where the part has each of the table's columns."""
        own = {names.folded(name): place for place, name in enumerate(part.names)}
        return [own.get(names.folded(name)) for name in self._setting.names]

    def _aligned(self, part: Part, rows: Sequence[Cells]) -> list[Cells]:
        places = self._places(part)
        return [["" if place is None else cells[place] for place in places] for cells in rows]

    def _tidy_text(self) -> None:
        """Looking for stray spaces is far quicker once a column is stored, with each of its values only once."""
        for place, reading in enumerate(self.readings):
            if reading.type != "VARCHAR" or reading.needs_tidying:
                continue
            column, table = f"v{place}", self.sql_name
            (kinds,) = self._scratch.one(f"SELECT count(DISTINCT {column}) FROM {table} WHERE rowid < {_GLANCE_ROWS}")
            # OFFSET keeps the test from being moved down to every row.
            values = f"(SELECT DISTINCT {column} FROM {table} OFFSET 0)" if 10 * kinds < _GLANCE_ROWS else table
            is_untidy = f"{column} IS DISTINCT FROM {tidy_sql(column)}"
            if self._scratch.execute(f"SELECT 1 FROM {values} WHERE {is_untidy} LIMIT 1"):
                self._scratch.execute(f"UPDATE {table} SET {column} = {tidy_sql(column)} WHERE {is_untidy}")

    def _convert(self) -> None:
        self._scratch.execute(f"DROP TABLE IF EXISTS {self.sql_name}")
        self.starts = [0]
        for number, part in enumerate(self._parts):
            self._scratch.begin(f"Reading {part.label}")
            start = f"INSERT INTO {self.sql_name}" if number else f"CREATE TABLE {self.sql_name} AS"
            try:
                (rows,) = self._scratch.one(f"{start} {self._select(part)}")
            except (duckdb.InvalidInputException, duckdb.IOException):
                if not part.rows:
                    raise
                part.rewrite(self._scratch)  # it has rows of other lengths, or line ends of several kinds
                self._convert()
                return
            self.starts.append(self.starts[-1] + rows)

    def _select(self, part: Part) -> str:
        roles, cells, values, checked, signs = self.roles, [], [], [], ["length IS NOT NULL"]
        for place, (own, reading) in enumerate(zip(self._places(part), roles.readings, strict=True)):
            cell = "CAST(NULL AS VARCHAR)" if own is None else f"p{own}"
            cells.append(f"{tidy_sql(cell) if reading.needs_tidying else cell} AS c{place}")
            values.append(f"{reading.sql} AS u{place}")
            check = reading.check.replace("$v", f"u{place}")
            checked.append(f"{f'CASE WHEN {check} THEN u{place} END' if check else f'u{place}'} AS v{place}")
            if place in roles.anchors:
                signs.append(f"v{place} IS NULL")
            elif reading.sql != f"c{place}":
                signs.append(f"v{place} IS NULL AND c{place} IS NOT NULL AND NOT {one_of(f'c{place}', reading.blanks)}")
        if not roles.dates:  # or a total's missing date would give it away
            signs += [f"regexp_matches(lower(strip_accents(c{p})), '{TOTAL_WORDS}')" for p in roles.descriptions[:1]]
            signs += [
                f"c{p} = {literal(part.header.names[own])}"
                for p, own in enumerate(self._places(part)[:1])
                if own is not None
            ]
        currency = [reading.currency_sql for reading in roles.readings if reading.currency_sql]
        added = [f"coalesce({', '.join(currency)}) AS currency"] * bool(currency)
        added += [f"{literal(part.sheet)} AS sheet"] * any(other.sheet != part.sheet for other in self._parts)
        numbers = range(len(cells))
        row = ", ".join(f"c{place}" for place in numbers)
        return f"""
            SELECT {", ".join([*map("v{}".format, numbers), *added])},
                CASE WHEN {" OR ".join(signs)} THEN to_json([{row}, length]) END AS odd
            FROM (SELECT *, {", ".join(checked)} FROM (SELECT *, {", ".join(values)}
            FROM (SELECT {", ".join(cells)}, length FROM {part.sql()})))"""

    def _odd_rows(self, start: int, end: int) -> Iterator[Odd]:
        values = ", ".join(f"v{place}" for place in range(len(self._setting.names)))
        rows = f"{self.sql_name} WHERE {_within(start, end)} AND odd IS NOT NULL"
        sql = f"SELECT rowid, CAST(odd AS VARCHAR[]), {values} FROM {rows}"
        for row_id, (*cells, length), *found in chain.from_iterable(self._scratch.batches(sql)):
            yield Odd(row_id, [cell or "" for cell in cells], found, length and int(length))

    def _sums(self, start: int, end: int) -> Sequence[object]:
        amounts = [f"v{place}" for place in self.roles.amounts]
        sums = [
            f"count(*) FILTER ({' OR '.join(f'{v} IS NOT NULL' for v in amounts) or 'true'})",
            *map("sum({})".format, amounts),
        ]
        return self._scratch.one(f"SELECT {', '.join(sums)} FROM {self.sql_name} WHERE {_within(start, end)}")

    def _review(self, known: set[tuple[str, ...]]) -> Review:
        review, shapes = Review(), Counter[tuple[int, str]]()
        for number, (part, start, end) in enumerate(zip(self._parts, self.starts, self.starts[1:], strict=False)):
            (foot,) = self._scratch.one(
                f"SELECT max(rowid) FROM {self.sql_name} WHERE {_within(start, end)} AND odd IS NULL"
            )
            (header,) = self._aligned(part, [part.header.names])
            judge = Judge(self.roles, header, start, start - 1 if foot is None else foot, self._sums)
            for row in self._odd_rows(start, end):
                written, row.cells = tuple(row.cells), [tidy(cell) for cell in row.cells]
                aside = judge.aside(row)
                review.sections.see(row, aside)
                fault = None if aside else judge.fault(row)
                if fault and written not in known and len(review.misfits) < _MISFITS_A_PASS:
                    kinds = [(place, written[place].translate(_SHAPES)) for place in judge.misfits(row)]
                    if any(shapes[kind] < _MISFITS_A_SHAPE for kind in kinds) and not judge.is_ragged(row):
                        shapes.update(kinds)
                        review.misfits.append(written)
                if not (reason := aside or fault):
                    review.counts["short"] += bool(row.length)
                    continue
                review.ids.append(row.id)
                review.counts["empty" if aside == EMPTY else "aside" if aside else "faulty"] += 1
                dropped = Dropped(number, row.id - start, reason, row.cells)
                review.first_fault = review.first_fault or (dropped if fault else None)
                if aside != EMPTY and len(review.dropped) < MOST_ROWS_LISTED:
                    review.dropped.append(dropped)
        return review


def _within(start: int, end: int) -> str:
    return f"rowid >= {start} AND rowid < {end}"
