from dataclasses import dataclass
from itertools import count

import duckdb
import pytest
import xlsxwriter

from salesagent.warehouse.choices import Choices
from salesagent.warehouse.importing import run_import
from salesagent.warehouse.summary import ImportSummary
from salesagent.warehouse.targets import target_at


@dataclass
class Imported:
    summary: ImportSummary
    tables: dict  # of columns by name, each a list of values

    @property
    def table(self):
        return self.summary.tables[0]

    @property
    def columns(self):
        return self.tables[self.table.name]

    @property
    def left_out(self):
        return [(row.row, row.reason) for row in self.table.left_out]


@pytest.fixture
def save(tmp_path):
    """save(contents, name) writes text, bytes, or a workbook from a dict of sheets."""

    def saved(contents, name=None):
        path = tmp_path / (name or ("sales.xlsx" if isinstance(contents, dict) else "sales.csv"))
        if isinstance(contents, dict):
            with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yyyy"}) as book:
                for title, rows in contents.items():
                    sheet = book.add_worksheet(title)
                    for number, row in enumerate(rows):
                        sheet.write_row(number, 0, row)
        else:
            path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return path

    return saved


@pytest.fixture
def read(save, tmp_path):
    """read(*paths or contents, **choices) imports into a new DuckDB file, and returns what is in it."""
    numbers = count()

    def imported(*sources, table=None, key=(), **choices):
        paths = [source if hasattr(source, "stem") else save(source) for source in sources]
        target = tmp_path / f"{next(numbers)}.duckdb"
        tables = [table] if table else []
        summary = run_import(paths, target_at(str(target)), tables=tables, key=key, choices=Choices(**choices))
        found = {}
        with duckdb.connect(target, read_only=True) as connection:
            for (name,) in connection.execute("SHOW TABLES").fetchall():
                rows = connection.execute(f'FROM "{name}"').fetchall()
                found[name] = {column[0]: [row[n] for row in rows] for n, column in enumerate(connection.description)}
        return Imported(summary, found)

    return imported


@pytest.fixture
def column(read):
    """column(name, cells, **choices) is the values of one column in a file with semicolons."""

    def values(name, cells, **choices):
        return read("".join(f'x;"{cell}"\n' for cell in [name, *cells]), **choices).columns[name]

    return values
