"""A table that has been read and typed, and waits in the scratch database for its place in the target."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from salesagent.formatting import as_decimal
from salesagent.quoting import quoted
from salesagent.warehouse.names import distinct, is_summable
from salesagent.warehouse.scratch import Scratch
from salesagent.warehouse.summary import ColumnSummary, TableSummary

if TYPE_CHECKING:
    from salesagent.database.catalog import Kind

ZONED = "TIMESTAMP WITH TIME ZONE"
CURRENCY_COMMENT = "Amounts in "  # and then a code such as EUR, or a sign that several currencies share
# Every source is brought to these types of DuckDB's, so that a target needs to know no others.
_TYPES: dict[str, tuple[Kind, str]] = {
    "BIGINT": ("number", "whole number"),
    "DECIMAL": ("number", "decimal"),
    "DOUBLE": ("number", "floating point"),
    "DATE": ("date", "date"),
    "TIMESTAMP": ("date", "date and time"),
    ZONED: ("date", "date and time in UTC"),
    "BOOLEAN": ("boolean", "true or false"),
    "VARCHAR": ("text", "text"),
    "BLOB": ("other", "bytes"),
}
_MOST_PLACES_OF_MONEY = 6
# While files are read, this column numbers each row's file or sheet. No column of a file starts with a space.
PART = '" part"'


def currency_in(comment: str | None) -> str:
    """That an import noted on a column."""
    return match[1] if (match := re.fullmatch(rf"{CURRENCY_COMMENT}(\S{{1,4}})", comment or "")) else ""


def family(type_: str) -> str:
    return type_.partition("(")[0]


def kind_of(type_: str) -> Kind:
    return _TYPES[family(type_)][0]


def decimal_type(digits: int, places: int) -> str:
    """`digits` come before the point. The narrow form is faster, but products of many places overflow it."""
    if digits + places > 38:
        return "DOUBLE"
    return f"DECIMAL({18 if digits + places <= 16 and places <= 4 else 38},{places})"


def fineness(type_: str) -> float:
    """Of any engine's type of number or date. A value loses nothing in a type that is at least as fine."""
    if places := re.search(r", ?(\d+)\)", type_):
        return int(places[1])
    return 0 if re.search("int|^date$", type_, re.IGNORECASE) else 99


@dataclass(frozen=True)
class Reference:
    columns: tuple[str, ...]
    table: str
    table_columns: tuple[str, ...]


class StagedTable:
    def __init__(self, scratch: Scratch, summary: TableSummary) -> None:
        self.scratch, self.summary = scratch, summary
        self.name = summary.name  # in the target
        self.sql_name = scratch.new_table()  # in the scratch database
        self.columns: dict[str, str] = {}  # with their types
        self.sheet_column: str | None = None  # if the import added one
        self.currency_column: str | None = None  # likewise
        self.currencies: dict[str, str] = {}  # of the columns whose cells name just one
        self.primary_key: tuple[str, ...] = ()
        self.unique_keys: list[tuple[str, ...]] = []
        self.references: list[Reference] = []

    def name_text_column(self, wanted: str) -> str:
        """Enter a column that the import adds, under a name that is free."""
        name = distinct([*self.columns, wanted])[-1]
        self.columns[name] = "VARCHAR"
        return name

    def rename(self, old: str, new: str) -> None:
        if old != new:
            self.scratch.execute(f"ALTER TABLE {self.sql_name} RENAME {quoted(old)} TO {quoted(new)}")
            self.columns = {new if name == old else name: type_ for name, type_ in self.columns.items()}
            self.sheet_column = new if self.sheet_column == old else self.sheet_column
            self.currencies = {new if name == old else name: unit for name, unit in self.currencies.items()}

    def retype(self, column: str, type_: str) -> None:
        self.scratch.execute(f"ALTER TABLE {self.sql_name} ALTER {quoted(column)} TYPE {type_}")
        self.columns[column] = type_

    def has(self, condition: str) -> bool:
        return bool(self.scratch.execute(f"SELECT 1 FROM {self.sql_name} WHERE {condition} LIMIT 1"))

    def narrow_types(self) -> None:
        """Money that has passed through floating point is made exact again, and midnights become dates."""
        for name, type_ in self.columns.items():
            column = quoted(name)
            if type_ == "DOUBLE":
                # A double is good for 15 digits; the rest is noise from adding binary fractions.
                fits = ", ".join(
                    f"bool_and(abs({column} - round({column}, {places})) <= abs({column}) * 5e-15)"
                    for places in range(_MOST_PLACES_OF_MONEY + 1)
                )
                largest, *exact = self.scratch.one(f"SELECT max(abs({column})), {fits} FROM {self.sql_name}")
                if True in exact and largest < 10 ** (13 - (places := exact.index(True))):
                    self.retype(name, decimal_type(len(str(int(largest))), places) if places else "BIGINT")
            elif type_ == "TIMESTAMP" and not self.has(f"{column} <> CAST({column} AS DATE)"):
                self.retype(name, "DATE")

    def summarise(self) -> None:
        """Fill in the summary's rows and columns."""
        keys = {*self.primary_key, *(name for reference in self.references for name in reference.columns)}
        figures = ["count(*)"]
        for name, type_ in self.columns.items():
            column, kind = quoted(name), kind_of(type_)
            is_added = kind == "number" and name not in keys and is_summable(name)
            ends = [f"CAST(CAST({end}({column}) AS DATE) AS VARCHAR)" for end in ("min", "max")]
            figures += [f"count({column})", f"sum({column})" if is_added else "NULL"]
            figures += ends if kind == "date" else ["NULL", "NULL"]
        with self.scratch.memory_capped(len(self.columns)):
            rows, *found = self.scratch.one(f"SELECT {', '.join(figures)} FROM {self.sql_name}")
        self.summary.rows, self.summary.columns = rows, []
        for place, (name, type_) in enumerate(self.columns.items()):
            filled, total, first, last = found[4 * place : 4 * place + 4]
            exact = None if total is None else as_decimal(total)
            self.summary.columns.append(
                ColumnSummary(name, _TYPES[family(type_)][1], rows - filled, exact, first, last)
            )
