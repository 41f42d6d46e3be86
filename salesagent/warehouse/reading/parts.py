"""The files and sheets that a table is made of."""

import csv
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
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


class Part:
    """A file or a sheet whose columns are known. Its rows are read later."""

    def __init__(self, path: Path, label: str, header: Sequence[str], sheet: str = "") -> None:
        if len(header) > MOST_COLUMNS:
            raise Refused(f"{label} has {len(header):,} columns, and the limit is {MOST_COLUMNS:,}. Remove some.")
        self.path = self.file = path  # `file` is what DuckDB reads
        self.label, self.sheet = label, sheet
        first = next((place for place, name in enumerate(header) if name), 0)
        first = first if first > 1 or sheet else 0  # columns with no name are counted from where the table starts
        self.names = names.distinct(name or f"column_{abs(place - first) + 1}" for place, name in enumerate(header))
        self.named = {names.folded(name) for name, written in zip(self.names, header, strict=True) if written}

    @property
    def size(self) -> int:
        return self.file.stat().st_size


class TextPart(Part):
    """A text file or a sheet: rows of text under a header. `rows` gives them all, from the top of the file."""

    def __init__(
        self, path: Path, label: str, header: Header, rows: Callable[[], Iterator[Cells]], sheet: str = ""
    ) -> None:
        if len(header.names) > MOST_COLUMNS:  # a spreadsheet may save thousands of empty ones
            header = replace(header, names=header.names[: header.last_named or None])
        super().__init__(path, label, header.names, sheet)
        self.header, self._rows = header, rows
        self.is_rewritten = False
        self.separator = ""  # of a text file
        self.typed_fractions: set[int] = set()  # the places at which a sheet has numbers with decimals
        self.warnings: list[str] = []

    def places_of(self, columns: Sequence[str]) -> list[int | None]:
        """Where it has each of its table's columns."""
        own = {names.folded(name): place for place, name in enumerate(self.names)}
        return [own.get(names.folded(name)) for name in columns]

    def aligned(self, rows: Sequence[Cells], columns: Sequence[str]) -> list[Cells]:
        places = self.places_of(columns)
        return [["" if place is None else cells[place] for place in places] for cells in rows]

    def rewrite(self, scratch: Scratch) -> None:
        """Into a file whose rows have one length. Each ends with its true length, if that is wrong."""
        width, needed = len(self.names), self.header.last_named
        rows, self.file = islice(self._rows(), self.header.rows, None), scratch.new_file()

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
        self.is_rewritten = True

    def sql(self) -> str:
        """Its columns are p0, p1 and so on, and `length`."""
        columns = [f"p{place}" for place in range(len(self.names))]
        form = f"sep = {literal(self.separator)}, skip = {self.header.rows}"
        if self.is_rewritten:
            columns, form = [*columns, "length"], r"new_line = '\r\n'"
        source = f"""read_csv(
            {path_pattern(self.file)}, {form}, columns = {{{", ".join(f"{name}: 'VARCHAR'" for name in columns)}}},
            auto_detect = false, header = false, quote = '"', escape = '"', compression = 'none',
            hive_partitioning = false, max_line_size = {MOST_ROW_BYTES}, buffer_size = {2 * MOST_ROW_BYTES})"""
        return source if self.is_rewritten else f"(SELECT *, CAST(NULL AS VARCHAR) AS length FROM {source})"

    def sample(self) -> list[Cells]:
        """Rows of the right length, from all through the file."""
        size, width = self.size, len(self.names)
        separator, skipped = (",", 0) if self.is_rewritten else (self.separator, self.header.rows)
        found: list[Cells] = []
        with self.file.open("rb") as file:
            for start in range(0, size, size // _SAMPLE_RUNS) if size > _SMALL_BYTES else [0]:
                file.seek(start)
                lines = (line.decode(errors="replace") for line in islice(file, bool(start), None))
                first = 0 if start else skipped
                last = None if size <= _SMALL_BYTES else first + _RUN_ROWS * (1 if start else 8)
                with suppress(csv.Error):
                    run = list(islice(csv.reader(lines, delimiter=separator), first, last))
                    # A run may start inside a quoted cell, and then holds nothing true.
                    if all(len(cells) in (0, width + self.is_rewritten) for cells in run):
                        found += [cells for cells in run if cells]
        # Some programs leave off the empty cells at a row's end.
        lengths = Counter(cells[width] for cells in found if any(cells[width:]) and int(cells[width]) < width)
        usual = {"", *(short for short, count in lengths.items() if count >= max(2, len(found) / 10))}
        return [cells[:width] for cells in found if "".join(cells[width:]) in usual]

    def row_numbers(self, places: Collection[int]) -> dict[int, int]:
        """For places among the rows that DuckDB gives, which skips an original's empty lines."""
        first = self.header.rows + 1
        if self.is_rewritten or not places:
            return {place: first + place for place in places}
        numbers: Iterable[int] = (n for n, cells in enumerate(islice(self._rows(), first - 1, None), first) if cells)
        return {place: n for place, n in enumerate(islice(numbers, max(places) + 1)) if place in places}
