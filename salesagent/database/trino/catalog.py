"""Reads one Trino catalog, or one schema of it. Trino has no keys and no indexes."""

import json
from collections.abc import Callable
from typing import Any

from salesagent.database.catalog import Catalog, Column, Kind, Table, kind_of
from salesagent.database.trino.dialect import TRINO

Rows = Callable[[str], list[list[Any]]]

_SMALL_ROWS = 1_000_000
_MOST_COUNTED = 200_000
_KINDS: dict[Kind, str] = {
    "date": "date|timestamp.*",
    "boolean": "boolean",
    "number": "tinyint|smallint|integer|bigint|real|double|decimal.*",
    "text": "(var)?char.*",
}


def list_catalog(rows: Rows, schema: str | None) -> tuple[list[list[Any]], list[list[Any]]]:
    """The columns and the views. The server leaves out what the user may not see."""
    where = f"table_schema = {TRINO.literal(schema)}" if schema else "table_schema <> 'information_schema'"
    names, rest = "table_schema, table_name", f"WHERE {where} ORDER BY 1, 2"
    return (
        rows(
            f"SELECT {names}, column_name, data_type, comment FROM information_schema.columns {rest}, ordinal_position"
        ),
        rows(f"SELECT {names}, view_definition FROM information_schema.views {rest}"),
    )


def build_catalog(name: str, path: str | None, columns: list[list[Any]], views: list[list[Any]]) -> Catalog:
    definitions = {(schema, view): definition for schema, view, definition in views}
    tables: dict[tuple[str, str], Table] = {}
    for schema, table, column, declared, comment in columns:
        if (schema, table) not in tables:
            kind = "view" if (schema, table) in definitions else "table"
            tables[schema, table] = Table(
                schema, table, kind, [], schema == path, definition=definitions.get((schema, table))
            )
        of_type = kind_of(declared, _KINDS)
        tables[schema, table].columns.append(Column(column, declared, of_type, comment))
    return Catalog(sorted(tables.values(), key=lambda table: table.kind), name=name)


def table_comments(rows: Rows, name: str, schema: str | None) -> dict[tuple[str, str], str]:
    where = f"catalog_name = {TRINO.literal(name)}" + (f" AND schema_name = {TRINO.literal(schema)}" if schema else "")
    found = rows(f"SELECT schema_name, table_name, comment FROM system.metadata.table_comments WHERE {where}")
    return {(schema, table): comment for schema, table, comment in found}


def tables_behind(rows: Rows, view: Table) -> list[str]:
    """Their full names, from the plan."""
    ((plan,),) = rows(f"EXPLAIN (TYPE IO, FORMAT JSON) SELECT * FROM {TRINO.quote_table(view)}")
    tables = [source["table"] for source in json.loads(plan)["inputTableColumnInfos"]]
    names = [(table["catalog"], table["schemaTable"]["schema"], table["schemaTable"]["table"]) for table in tables]
    return list(dict.fromkeys(".".join(map(TRINO.quote, name)) for name in names))


def measure(rows: Rows, table: str) -> tuple[bool, int | None]:
    """Whether it is small, and its size by the connector's statistics. Without those, only its head is counted."""
    statistics = rows(f"SHOW STATS FOR {table}")
    if estimate := next((row[4] for row in statistics if row[0] is None), None):
        return estimate <= _SMALL_ROWS, int(estimate)
    # With no column to fill its pages, a connector may read on past the limit.
    columns = [TRINO.quote(row[0]) for row in statistics if row[0]][:4]
    counts = ", ".join(f"count({name})" for name in ["*", *columns])
    head = f"SELECT {', '.join(columns)} FROM {table} LIMIT {_MOST_COUNTED + 1}"
    return rows(f"SELECT {counts} FROM ({head})")[0][0] <= _MOST_COUNTED, None
