"""Reads PostgreSQL's catalog in a few statements, however many tables it has."""

from sqlalchemy import Connection

from salesagent.database.catalog import Catalog, Column, ForeignKey, Kind, Table

USER_SCHEMA = "n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'"

# A catalog row's xmin changes with the row. Objects below 16384 came with the server.
SCHEMA_STAMP = (
    "SELECT "
    + ", ".join(
        f"(SELECT count(*) || ':' || coalesce(sum(xmin::text::bigint), 0) FROM pg_catalog.{rows})"
        for rows in (
            "pg_class WHERE oid >= 16384 AND relpersistence <> 't'",
            "pg_attribute WHERE attrelid >= 16384",
            "pg_rewrite WHERE oid >= 16384",
            "pg_constraint WHERE oid >= 16384",
            "pg_description WHERE objoid >= 16384",
            "pg_namespace",
            "pg_auth_members",
            "pg_database",
        )
    )
    + ", (SELECT rolsuper FROM pg_catalog.pg_roles WHERE rolname = session_user)"
)

_TABLE_KINDS = {"r": "table", "p": "partitioned table", "f": "foreign table", "v": "view", "m": "materialized view"}

# An extension's relations are left out: pg_stat_statements, for one, shows other sessions' SQL.
_TABLES = f"""
SELECT c.oid, n.nspname, c.relname, c.relkind, pg_table_is_visible(c.oid) AS on_path, d.description, c.reltuples,
       CASE WHEN c.relkind IN ('v', 'm') THEN pg_get_viewdef(c.oid) END AS definition,
       (SELECT inhparent FROM pg_inherits WHERE inhrelid = c.oid ORDER BY inhseqno LIMIT 1) AS parent
FROM pg_class c
JOIN pg_namespace n ON n.oid = c.relnamespace
LEFT JOIN pg_description d ON (d.objoid, d.classoid, d.objsubid) = (c.oid, 'pg_class'::regclass, 0)
WHERE c.relkind IN ('r', 'p', 'f', 'v', 'm') AND {USER_SCHEMA}
  AND NOT EXISTS (SELECT FROM pg_depend WHERE (classid, objid, deptype) = ('pg_class'::regclass, c.oid, 'e'))
ORDER BY c.relkind IN ('v', 'm'), NOT pg_table_is_visible(c.oid), n.nspname, c.relname
"""

_COLUMNS = f"""
SELECT a.attrelid, a.attnum, a.attname, format_type(a.atttypid, a.atttypmod) AS type, t.typcategory, d.description,
       has_schema_privilege(n.oid, 'USAGE') AND has_column_privilege(c.oid, a.attnum, 'SELECT') AS readable,
       c.relkind = 'c' AS in_composite
FROM pg_attribute a
JOIN pg_class c ON c.oid = a.attrelid
JOIN pg_namespace n ON n.oid = c.relnamespace
JOIN pg_type t ON t.oid = a.atttypid
LEFT JOIN pg_description d ON (d.objoid, d.classoid, d.objsubid) = (c.oid, 'pg_class'::regclass, a.attnum)
WHERE a.attnum > 0 AND NOT a.attisdropped AND c.relkind IN ('r', 'p', 'f', 'v', 'm', 'c') AND {USER_SCHEMA}
ORDER BY a.attrelid, a.attnum
"""

_INDEXES = """
SELECT indrelid, indisprimary, indisunique, (indkey::int2[])[0:indnkeyatts - 1]
FROM pg_index WHERE indisvalid AND indpred IS NULL AND indrelid >= 16384 ORDER BY indexrelid
"""

_FOREIGN_KEYS = """
SELECT conrelid, conkey, confrelid, confkey FROM pg_constraint WHERE contype = 'f' AND conparentid = 0 ORDER BY oid
"""

_KINDS: dict[str, Kind] = {"N": "number", "S": "text", "E": "text", "D": "date", "B": "boolean"}


def read_catalog(connection: Connection) -> Catalog:
    """What the login may not read is listed too, because a view that it may read can draw on it."""
    rows = connection.exec_driver_sql(_TABLES).all()
    tables = {
        row.oid: Table(
            row.nspname,
            row.relname,
            _TABLE_KINDS[row.relkind],
            [],
            on_path=row.on_path,
            comment=row.description,
            row_estimate=int(row.reltuples) if row.reltuples > 0 else None,
            definition=row.definition,
        )
        for row in rows
    }
    for row in rows:
        tables[row.oid].parent = tables.get(row.parent)

    columns: dict[tuple[int, int], Column] = {}
    composite_fields = set()
    for row in connection.exec_driver_sql(_COLUMNS):
        if row.in_composite:
            composite_fields.add(row.attname)
        elif row.attrelid in tables:
            kind = "other" if row.type.startswith(("time ", "time(")) else _KINDS.get(row.typcategory, "other")
            type_name = row.type.replace("character varying", "varchar").replace(" without time zone", "")
            column = Column(row.attname, type_name, kind, row.description, readable=row.readable)
            columns[row.attrelid, row.attnum] = column
            tables[row.attrelid].columns.append(column)

    def names(oid: int, numbers: list[int]) -> tuple[str, ...]:
        return tuple(columns[oid, number].name for number in numbers)

    for oid, primary, unique, numbers in connection.exec_driver_sql(_INDEXES):
        if oid in tables and 0 not in numbers:  # 0 stands for an expression
            columns[oid, numbers[0]].indexed = True
            if primary:
                tables[oid].primary_key = names(oid, numbers)
            elif unique:
                tables[oid].unique_keys.append(names(oid, numbers))
    for oid, numbers, target, target_numbers in connection.exec_driver_sql(_FOREIGN_KEYS):
        if oid in tables and target in tables:
            key = ForeignKey(names(oid, numbers), tables[target], names(target, target_numbers))
            tables[oid].foreign_keys.append(key)
    return Catalog(list(tables.values()), frozenset(composite_fields))
