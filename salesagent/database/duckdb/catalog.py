"""Reads DuckDB's catalog in a few statements, however many tables it has."""

import re
from typing import Any

import duckdb

from salesagent.database.catalog import Catalog, Column, ForeignKey, Kind, Table, kind_of
from salesagent.database.dialect import ascii_lower
from salesagent.database.duckdb.dialect import DUCKDB

_KINDS: dict[Kind, str] = {
    "other": r".*\]",
    "date": "DATE|TIMESTAMP.*",
    "boolean": "BOOLEAN",
    "number": "U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL.*|BIGNUM",
    "text": "VARCHAR.*|ENUM.*|UUID",
}
# Such a name would reach one of DuckDB's own views, which come first in the search path.
_SYSTEM_VIEW = re.compile(r"duckdb_|pragma_|sqlite_(temp_)?(master|schema)$", re.IGNORECASE)


def read_catalog(cursor: duckdb.DuckDBPyConnection, name: str) -> Catalog:
    def rows(columns: str, listing: str, order: str) -> list[tuple[Any, ...]]:
        sql = f"SELECT {columns} FROM duckdb_{listing}() WHERE database_name = {DUCKDB.literal(name)} ORDER BY {order}"
        return cursor.execute(sql).fetchall()

    tables: dict[int, Table] = {}
    order = "schema_name <> 'main', schema_name, 3"
    for kind, extra in (("table", "estimated_size, NULL"), ("view", "NULL, sql")):
        for oid, schema, table, comment, size, sql in rows(
            f"{kind}_oid, schema_name, {kind}_name, comment, {extra}", f"{kind}s", order
        ):
            if not (schema == "main" and _SYSTEM_VIEW.match(table)):
                tables[oid] = Table(schema, table, kind, [], schema == "main", comment, size or None, sql)
    for oid, column, declared, comment in rows("table_oid, column_name, data_type, comment", "columns", "column_index"):
        if oid in tables and column:  # a view that was never bound has none
            kind = kind_of(declared, _KINDS)
            # Every column has its least and greatest values noted for each block of rows.
            indexed = tables[oid].kind == "table"
            tables[oid].columns.append(Column(column, _type_name(declared), kind, comment, indexed))
    for table in tables.values():
        table.has_rowid = table.kind == "table" and all(column.name.lower() != "rowid" for column in table.columns)

    by_name = {(table.schema, ascii_lower(table.name)): table for table in tables.values()}
    wanted = "table_oid, constraint_type, constraint_column_names, referenced_table, referenced_column_names"
    for oid, constraint, columns, target_name, target_columns in rows(wanted, "constraints", "constraint_index"):
        if table := tables.get(oid):
            key = _as_stored(table, columns)
            if constraint == "PRIMARY KEY":
                table.primary_key = key
            elif constraint == "UNIQUE":
                table.unique_keys.append(key)
            elif constraint == "FOREIGN KEY" and (target := by_name.get((table.schema, ascii_lower(target_name)))):
                table.foreign_keys.append(ForeignKey(key, target, _as_stored(target, target_columns)))
    macros = [(ascii_lower(name), body) for name, body in rows("function_name, macro_definition", "functions", "1")]
    for table in tables.values():
        if table.definition and macros:
            table.definition += _macros_as_comment(table.definition, macros)
    listed = [table for table in tables.values() if table.columns]
    return Catalog(listed, name=ascii_lower(name), macros=frozenset(name for name, _ in macros))


def _macros_as_comment(definition: str, macros: list[tuple[str, str]]) -> str:
    """So that a view is known to draw on the tables that its macros read."""
    used: list[str] = []
    while new := [body for name, body in macros if body not in used and name in ascii_lower(f"{definition} {used}")]:
        used += new
    return " -- " + " ".join(" ".join(used).splitlines()) if used else ""


def _type_name(declared: str) -> str:
    """An enum's values stay out, and a struct's field names keep their case."""
    return "enum" if declared.startswith("ENUM(") else declared if "STRUCT" in declared else declared.lower()


def _as_stored(table: Table, names: list[str]) -> tuple[str, ...]:
    stored = {ascii_lower(column.name): column.name for column in table.columns}
    return tuple(stored.get(ascii_lower(name), name) for name in names)
