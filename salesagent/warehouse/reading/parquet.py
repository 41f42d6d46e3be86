"""Parquet files, whose columns come with their types."""

import base64
import re
from collections.abc import Sequence
from pathlib import Path

import duckdb

from salesagent.quoting import literal, quoted
from salesagent.warehouse import names
from salesagent.warehouse.choices import BadInput
from salesagent.warehouse.scratch import Scratch, path_pattern
from salesagent.warehouse.staged_table import PART, ZONED, StagedTable, decimal_type

_TYPES = {
    r"U?(TINYINT|SMALLINT|INTEGER)|BIGINT": "BIGINT",
    r"UBIGINT|U?HUGEINT": "DECIMAL(38,0)",
    r"FLOAT|DOUBLE": "DOUBLE",
    r"TIMESTAMP(_\w+)?": "TIMESTAMP",
    r"TIMESTAMP(TZ\w*| WITH TIME ZONE)": ZONED,
    **{name: name for name in ("DATE", "BOOLEAN", "BLOB")},
}
_NAN = "CAST('NaN' AS DOUBLE)"
_ZONE = re.compile(rb"(?<=\0\0\0)(?:UTC|[A-Z]\w+/[\w/+-]+|[-+]\d\d:\d\d)(?=\0)")  # a whole string, after its length


def columns_of(paths: Sequence[Path], scratch: Scratch) -> dict[str, str]:
    try:
        described = scratch.execute(f"DESCRIBE SELECT * EXCLUDE ({PART}) FROM {_source(paths)}")
    except duckdb.Error as error:
        raise _damaged(paths, error) from None
    return {name: type_ for name, type_, *_ in described}


def stage_parquet(paths: Sequence[Path], staged: StagedTable) -> None:
    scratch = staged.scratch
    found = columns_of(paths, scratch)
    staged.columns = columns = dict(zip(names.distinct(found), map(_plain_type, found.values()), strict=True))
    values, zone = [], _zone_of(paths, scratch) if ZONED in columns.values() else None
    for (name, type_), (new_name, new_type) in zip(found.items(), columns.items(), strict=True):
        # Through text, a 32-bit 19.99 stays 19.99.
        value = f"CAST({quoted(name)} AS VARCHAR)" if type_ == "FLOAT" else quoted(name)
        value = f"CAST({value} AS {new_type})"
        if zone and new_type == ZONED:  # in UTC, the first hours of a month could fall in the one before
            offset = f"timezone('UTC', {value}) + INTERVAL {literal(zone.lstrip('+'))}"
            value = offset if zone[0] in "+-" else f"timezone({literal(zone)}, {value})"
            columns[new_name] = "TIMESTAMP"
            staged.summary.notes.append(f"{new_name} keeps its times as they were in the time zone {zone}.")
        values.append(f"{f'nullif({value}, {_NAN})' if new_type == 'DOUBLE' else value} AS {quoted(new_name)}")
    scratch.begin(f"Reading {paths[0].name}")
    try:
        scratch.execute(f"CREATE TABLE {staged.sql_name} AS SELECT {', '.join(values)}, {PART} FROM {_source(paths)}")
    except (duckdb.InvalidInputException, duckdb.ConversionException) as error:
        raise _damaged(paths, error) from None


def _zone_of(paths: Sequence[Path], scratch: Scratch) -> str | None:
    """Parquet keeps times in UTC. pandas and Polars name their zone in an Arrow schema, which DuckDB passes over."""
    files = ", ".join(map(path_pattern, paths))
    schemas = scratch.execute(f"SELECT value FROM parquet_kv_metadata([{files}]) WHERE key = 'ARROW:schema'")
    zones = {zone.decode() for (schema,) in schemas for zone in _ZONE.findall(base64.b64decode(schema))}
    known = {name for (name,) in scratch.execute("SELECT name FROM pg_timezone_names()")} if zones else set()
    zones = {zone for zone in zones if zone in known or zone[0] in "+-"}
    return zones.pop() if len(zones) == 1 and zones != {"UTC"} else None


def _source(paths: Sequence[Path]) -> str:
    files = (f"read_parquet({path_pattern(path)}, hive_partitioning = false)" for path in paths)
    return f"({' UNION ALL BY NAME '.join(f'SELECT *, {n} AS {PART} FROM {file}' for n, file in enumerate(files))})"


def _plain_type(type_: str) -> str:
    if decimal := re.fullmatch(r"DECIMAL\((\d+),(\d+)\)", type_):
        return decimal_type(int(decimal[1]) - int(decimal[2]), int(decimal[2]))
    return next((plain for pattern, plain in _TYPES.items() if re.fullmatch(pattern, type_)), "VARCHAR")


def _damaged(paths: Sequence[Path], error: Exception) -> BadInput:
    return BadInput(f"{paths[0].name} cannot be read as Parquet ({str(error).splitlines()[0]}). Export it again.")
