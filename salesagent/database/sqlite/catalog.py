"""Reads SQLite's catalog."""

import re
from itertools import groupby
from sqlite3 import Connection, OperationalError

from salesagent.database.catalog import Catalog, Column, ForeignKey, Kind, Table, kind_of
from salesagent.database.dialect import ascii_lower
from salesagent.spelling import name_words

# The single letters are those of dBase and FoxPro.
_KINDS: dict[Kind, str] = {
    "date": ".*(DATE|TIMESTAMP).*|[DT]",
    "boolean": ".*BOOL.*|YESNO|BIT|L",
    "number": r".*(INT|REAL|FLOA|DOUB|NUM|DEC|MONEY).*|CURRENCY|COUNTER|LONG|SINGLE|BYTE|[NFIY](\(.*)?",
    "text": r".*(CHAR|CLOB|TEXT|STRING).*|MEMO|[CM](\(.*)?|",
}


def read_catalog(connection: Connection) -> Catalog:
    # Shadow tables hold a virtual table's contents under other column names.
    listed = connection.execute("PRAGMA table_list").fetchall()
    shadows = {name for _, name, kind, *_ in listed if kind == "shadow"}
    with_rowid = {name for _, name, kind, _, without_rowid, *_ in listed if kind == "table" and not without_rowid}
    tables = []
    for kind, name, sql in connection.execute(
        "SELECT type, name, sql FROM sqlite_master "
        "WHERE type IN ('table', 'view') AND substr(name, 1, 7) <> 'sqlite_' ORDER BY type, name"
    ).fetchall():
        if name not in shadows:
            table = Table("main", name, kind, [], definition=sql if kind == "view" else None)
            table.has_rowid = name in with_rowid
            if _read_columns(connection, table):
                _read_indexes(connection, table)
                _read_comments(sql or "", table)
                tables.append(table)
    by_name = {ascii_lower(table.name): table for table in tables}
    for table in tables:
        _read_foreign_keys(connection, table, by_name)
    return Catalog(tables)


def _read_columns(connection: Connection, table: Table) -> bool:
    try:
        rows = connection.execute(
            "SELECT name, type, pk FROM pragma_table_xinfo(?) WHERE hidden <> 1", (table.name,)
        ).fetchall()
    except OperationalError:  # a view over a dropped table, or a virtual table whose module is missing
        return False
    for name, declared, place_in_key in rows:
        kind = kind_of(declared.upper(), _KINDS)
        table.columns.append(Column(name, declared, kind, indexed=place_in_key == 1))
    table.primary_key = tuple(name for name, _, place in sorted(rows, key=lambda row: row[2]) if place)
    return True


def _read_comments(statement: str, table: Table) -> None:
    """SQLite keeps them in the statement. One is about the column that it opens with, or that is on its line."""
    for code, comment in re.findall(
        r"(?m)^([^'\n]*?(?:'[^'\n]*'[^'\n]*?)*)-- *(.*\S)", statement if table.kind == "table" else ""
    ):
        heading, on_line = name_words(comment.partition(":")[0]), re.findall(r"(?:^|[,(])\W*(\w+)", code)
        named = [c for c in table.columns if name_words(c.name) == heading and not code.strip()]
        for column in named or [c for c in table.columns if c.name in on_line][-1:]:
            column.comment = comment


def _read_indexes(connection: Connection, table: Table) -> None:
    rows = connection.execute(
        'SELECT i.name, i."unique", c.name FROM pragma_index_list(?) i, pragma_index_info(i.name) c '
        "WHERE NOT i.partial ORDER BY i.seq, c.seqno",
        (table.name,),
    )
    for (_, unique), parts in groupby(rows, key=lambda row: (row[0], row[1])):
        names = tuple(part[2] for part in parts)
        for column in table.columns:
            column.indexed |= column.name == names[0]
        if unique and None not in names and names != table.primary_key:
            table.unique_keys.append(names)


def _read_foreign_keys(connection: Connection, table: Table, by_name: dict[str, Table]) -> None:
    rows = connection.execute(
        'SELECT id, "table", "from", "to" FROM pragma_foreign_key_list(?) ORDER BY id DESC, seq', (table.name,)
    )
    for (_, target_name), parts in groupby(rows, key=lambda row: (row[0], row[1])):
        columns, written = zip(*(part[2:] for part in parts), strict=True)
        # SQLite accepts keys to tables and columns that do not exist, in any case of letters.
        if target := by_name.get(ascii_lower(target_name)):
            stored = {ascii_lower(column.name): column.name for column in target.columns}
            referenced = target.primary_key if None in written else written
            found = tuple(stored[ascii_lower(name)] for name in referenced if ascii_lower(name) in stored)
            if len(found) == len(columns):
                table.foreign_keys.append(ForeignKey(columns, target, found))
