"""A text file or a sheet: rows of text under a header, in a file that DuckDB can read."""

import csv
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from salesagent.errors import Refused
from salesagent.quoting import literal
from salesagent.warehouse import names
from salesagent.warehouse.reading.cells import Cells
from salesagent.warehouse.reading.header import Header
from salesagent.warehouse.scratch import Scratch, path_pattern

MOST_COLUMNS = 1_000
MOST_FIELD_CHARACTERS = 1_000_000
MOST_ROW_BYTES = 4 * MOST_FIELD_CHARACTERS

_SMALL_BYTES = 100_000
_SAMPLE_RUNS, _RUN_ROWS = 20, 25
_REPORT_ROWS = 20_000

csv.field_size_limit(max(csv.field_size_limit(), MOST_FIELD_CHARACTERS))


def check_width(label: str, columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise Refused(f"{label} has {columns:,} columns, and the limit is {MOST_COLUMNS:,}. Remove some.")


@dataclass
class Part:
    label: str  # for people
    title: str  # that its table may be named after
    header: Header
    rows: Callable[[], Iterator[Cells]] | None  # all of them, until `rewrite` has been through them
    file: Path | None = None  # in UTF-8
    separator: str = ""  # of the original, if it is text
    sheet: str = ""
    typed_fractions: set[int] = field(default_factory=set)
    warnings: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        if len(found := self.header.names) > MOST_COLUMNS:  # a spreadsheet may save thousands of empty ones
            used = max((place for place, name in enumerate(found, 1) if name), default=len(found))
            check_width(self.label, used)
            self.header = replace(self.header, names=found[:used])

    @property
    def names(self) -> list[str]:
        found = self.header.names
        first = next((place for place, name in enumerate(found) if name), 0)
        first = first if first > 1 or self.sheet else 0  # counted from where the table starts
        return names.distinct(name or f"column_{abs(place - first) + 1}" for place, name in enumerate(found))

    @property
    def named(self) -> set[str]:
        return {names.folded(name) for name, written in zip(self.names, self.header.names, strict=True) if written}

    def rewrite(self, scratch: Scratch) -> None:
        """Into a file whose rows have one length. Each ends with its true length, if that is wrong."""
        assert self.rows
        width = len(self.header.names)
        needed = max((place for place, name in enumerate(self.header.names, 1) if name), default=0)
        rows, self.file = islice(self.rows(), self.header.rows, None), scratch.new_file()

        def evened(cells: Cells) -> list[str]:
            is_wrong = len(cells) < needed or "".join(cells[width:]).strip()
            return [*cells[:width], *[""] * (width - len(cells)), str(len(cells)) if is_wrong else ""]

        with self.file.open("w", encoding="utf-8", newline="") as text:
            writer = csv.writer(text)
            while batch := [
                [*cells, ""] if len(cells) == width else evened(cells) for cells in islice(rows, _REPORT_ROWS)
            ]:
                writer.writerows(batch)
                scratch.advance(None)
        self.rows = None

    def sql(self) -> str:
        """Its columns are p0, p1 and so on, and `length`."""
        assert self.file
        columns = [f"p{place}" for place in range(len(self.header.names))] + ["length"] * (not self.rows)
        form = f"sep = {literal(self.separator)}, skip = {self.header.rows}" if self.rows else r"new_line = '\r\n'"
        source = f"""read_csv(
            {path_pattern(self.file)}, {form}, columns = {{{", ".join(f"{name}: 'VARCHAR'" for name in columns)}}},
            auto_detect = false, header = false, quote = '"', escape = '"', compression = 'none',
            hive_partitioning = false, max_line_size = {MOST_ROW_BYTES}, buffer_size = {2 * MOST_ROW_BYTES})"""
        return f"(SELECT *, CAST(NULL AS VARCHAR) AS length FROM {source})" if self.rows else source

    def sample(self) -> list[Cells]:
        """Rows of the right length, from all through the file."""
        assert self.file
        size, width = self.file.stat().st_size, len(self.header.names)
        found: list[Cells] = []
        with self.file.open("rb") as file:
            for start in range(0, size, size // _SAMPLE_RUNS) if size > _SMALL_BYTES else [0]:
                file.seek(start)
                lines = (line.decode(errors="replace") for line in islice(file, bool(start), None))
                first = self.header.rows if self.rows and not start else 0
                last = None if size <= _SMALL_BYTES else first + _RUN_ROWS * (1 if start else 8)
                with suppress(csv.Error):
                    run = list(islice(csv.reader(lines, delimiter=self.separator if self.rows else ","), first, last))
                    # A run may start inside a quoted cell, and then holds nothing true.
                    if all(len(cells) in (0, width + (not self.rows)) for cells in run):
                        found += [cells for cells in run if cells]
        # Some programs leave off the empty cells at a row's end.
        lengths = Counter(cells[width] for cells in found if any(cells[width:]) and int(cells[width]) < width)
        usual = {"", *(length for length, count in lengths.items() if count >= max(2, len(found) / 10))}
        return [cells[:width] for cells in found if "".join(cells[width:]) in usual]

    def row_numbers(self, places: Collection[int]) -> dict[int, int]:
        """For places among the rows that DuckDB gives, which skips an original's empty lines."""
        first = self.header.rows + 1
        if not (self.rows and places):
            return {place: first + place for place in places}
        numbers: Iterable[int] = (n for n, cells in enumerate(islice(self.rows(), first - 1, None), first) if cells)
        return {place: n for place, n in enumerate(islice(numbers, max(places) + 1)) if place in places}
