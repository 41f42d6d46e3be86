"""A source's rows, through text, into the plain types. Every value arrives as it was, or the copy fails."""

import json
from collections.abc import Mapping
from typing import Any

import duckdb
import sqlalchemy as sa
from sqlalchemy import Connection
from sqlalchemy.types import TypeEngine

from salesagent.formatting import plain_text
from salesagent.quoting import quoted
from salesagent.warehouse.choices import BadInput
from salesagent.warehouse.names import distinct
from salesagent.warehouse.scratch import Scratch, path_pattern
from salesagent.warehouse.staged_table import ZONED, StagedTable, decimal_type

_BATCH_ROWS = 10_000
_MOST_ROW_BYTES = 32_000_000
_NUMBER = "number"  # of a type that its values decide


def _plain_type(declared: TypeEngine[Any], is_loose: bool) -> str:
    """`is_loose` says that values may be finer than their column's type, as in SQLite."""
    name = type(declared).__name__.upper()
    if isinstance(declared, sa.Boolean) or (name == "BIT" and not getattr(declared, "length", None)):
        return "BOOLEAN"
    if isinstance(declared, sa.Float):
        return "DOUBLE"
    if isinstance(declared, sa.Integer | sa.Numeric) or "MONEY" in name or name == "YEAR":
        return _NUMBER
    if isinstance(declared, sa.DateTime) or name == "DATETIMEOFFSET":
        return ZONED if getattr(declared, "timezone", False) or name == "DATETIMEOFFSET" else "TIMESTAMP"
    if isinstance(declared, sa.Date):
        return "TIMESTAMP" if is_loose else "DATE"
    return "BLOB" if any(word in name for word in ("BLOB", "BINARY", "BYTEA", "IMAGE")) else "VARCHAR"


def copy_rows(
    connection: Connection, source: sa.TableClause, declared: Mapping[str, TypeEngine[Any]], staged: StagedTable
) -> None:
    scratch, is_sqlite = staged.scratch, connection.dialect.name == "sqlite"
    # Untyped, so that SQLAlchemy rounds nothing. PostgreSQL would give money as text with a currency sign.
    selected = [
        sa.type_coerce(sa.cast(column, sa.Numeric()), sa.types.NullType())
        if type(type_).__name__ == "MONEY" and connection.dialect.name == "postgresql"
        else column
        for column, type_ in zip(source.columns, declared.values(), strict=True)
    ]
    raw = _as_text(connection, sa.select(*selected).select_from(source), len(selected), scratch)
    values = []
    for place, (name, type_) in enumerate(zip(distinct(declared), declared.values(), strict=True)):
        text, plain = f"c{place}", _plain_type(type_, is_sqlite)
        if plain in ("DATE", "TIMESTAMP") and scratch.execute(f"FROM {raw} WHERE {text} LIKE '0000-00-00%' LIMIT 1"):
            text = f"CASE WHEN {text} NOT LIKE '0000-00-00%' THEN {text} END"
            staged.summary.warnings.append(f"In {staged.name}.{name}, the date 0000-00-00 was read as empty.")
        if plain == _NUMBER:
            plain = _number_type(text, raw, getattr(type_, "scale", 0) or 0, scratch)
        value = f"TRY_CAST({text} AS {plain})" if plain != "BLOB" else f"TRY(unhex(substr({text}, 3)))"
        if odd := scratch.execute(f"SELECT {text} FROM {raw} WHERE {text} IS NOT NULL AND {value} IS NULL LIMIT 1"):
            plain, value = "VARCHAR", text
            staged.summary.warnings.append(
                f"{staged.name}.{name} was kept as text, because it holds {odd[0][0]!r:.40}."
            )
        staged.columns[name] = plain
        values.append(f"{value} AS {quoted(name)}")
    scratch.execute(f"CREATE TABLE {staged.sql_name} AS SELECT {', '.join(values)} FROM {raw}; DROP TABLE {raw}")
    if is_sqlite:
        staged.narrow_types()


def _as_text(connection: Connection, select: sa.Select[Any], width: int, scratch: Scratch) -> str:
    file, raw = scratch.new_file(), f"temp.{scratch.new_table()}"
    with (
        file.open("w", encoding="utf-8", newline="") as text,
        connection.execute(select, execution_options={"stream_results": True, "yield_per": _BATCH_ROWS}) as result,
    ):
        for batch in result.partitions():
            text.writelines(f"{','.join(map(_cell, row))},\n" for row in batch)
            scratch.advance(None)
    columns = ", ".join(f"c{place}: 'VARCHAR'" for place in range(width + 1))
    form = (
        "auto_detect = false, header = false, quote = '\"', escape = '\"', new_line = '\\n', allow_quoted_nulls = false"
    )
    size = min(_MOST_ROW_BYTES, max(file.stat().st_size, 2_000_000))
    limits = f"max_line_size = {size}, buffer_size = {2 * size}"
    source = f"read_csv({path_pattern(file)}, columns = {{{columns}}}, {limits}, {form})"
    try:
        scratch.execute(f"CREATE TEMPORARY TABLE {raw} AS FROM {source}")
    except duckdb.InvalidInputException:
        raise BadInput(
            f"A row is larger than {_MOST_ROW_BYTES:,} bytes, which is the limit. Copy a view without it."
        ) from None
    file.unlink()
    return raw


def _cell(value: object) -> str:
    """Quoted, so that empty text and NULL stay apart."""
    if value is None:
        return ""
    if isinstance(value, dict | list):
        value = json.dumps(value, ensure_ascii=False, default=str)
    return '"' + plain_text(value).replace('"', '""') + '"'


def _number_type(text: str, raw: str, declared_places: int, scratch: Scratch) -> str:
    digits, places, is_plain = scratch.one(
        rf"SELECT max(length(split_part(ltrim({text}, '-'), '.', 1))), max(length(split_part({text}, '.', 2))), "
        rf"bool_and(regexp_full_match({text}, '-?\d+(\.\d+)?')) FROM {raw}"
    )
    places = max(places or 0, declared_places)
    if is_plain is False:
        return "DOUBLE"
    fits = not scratch.execute(f"FROM {raw} WHERE {text} IS NOT NULL AND TRY_CAST({text} AS BIGINT) IS NULL LIMIT 1")
    return "BIGINT" if fits and not places else decimal_type(digits or 1, places)
