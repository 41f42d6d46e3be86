"""Row counts, date ranges and category values, at a bounded cost however large a table is."""

import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from salesagent.cancel import CancelToken
from salesagent.database.access import Database
from salesagent.database.cache import Cache
from salesagent.database.catalog import Column, Table
from salesagent.database.sensitive import is_personal_name, is_personal_value
from salesagent.errors import QueryError, QueryTimeout
from salesagent.formatting import plain_text
from salesagent.results import Row

_SAMPLE_ROWS = 2_000
_SCAN_ROWS = 250_000  # up to here a table is read in full, for exact ranges and values
_QUERY_SECONDS = 0.5
_RETRY_SECONDS = 3600  # for a table that has been too slow twice
_MOST_VALUES = 25
_LONGEST_VALUE = 60
_ISO_DATE = re.compile(r"\d{4}-\d\d(-\d\d|$)")
_NUMERIC_TEXT = re.compile(r"[^\w]*\d[\d\s.,/:-]*[^\w]*")


@dataclass
class ColumnProfile:
    first: str | None = None  # with `last`, a date range
    last: str | None = None
    values: list[str] | None = None  # of a small category column
    example: str | None = None  # of a number or a date that is stored as text
    sampled: bool = False  # there may be more values, or a wider range


@dataclass
class TableProfile:
    rows: int | None = None
    estimated: bool = False
    columns: dict[str, ColumnProfile] = field(default_factory=dict)


@dataclass
class _Kept:
    profile: TableProfile
    retry_at: float | None = None  # if one of its queries ran out of time


def profile_tables(
    database: Database, tables: Sequence[Table], seconds: float, cancel: CancelToken | None = None
) -> dict[Table, TableProfile]:
    """Profiles of as many of the tables, in order, as the cache and the time allow."""
    cache = Cache(database, "profile", dict[str, _Kept])
    entries = cache.load() or {}
    known = dict(entries)
    deadline = time.monotonic() + seconds + 2 * database.engine.latency
    late = {name for name, kept in known.items() if kept.retry_at is not None and kept.retry_at <= time.time()}
    for table in [t for t in tables if t.full_name not in known] + [t for t in tables if t.full_name in late]:
        if time.monotonic() < deadline:
            profiler = _Profiler(database, table, cancel)
            entries[table.full_name] = kept = _Kept(profiler.profile())
            if profiler.ran_out_of_time:  # the first time, a busy moment may be the only cause
                kept.retry_at = time.time() + _RETRY_SECONDS * (table.full_name in late)
    if entries != known:
        cache.save(entries)
    return {table: entries[table.full_name].profile for table in tables if table.full_name in entries}


class _Profiler:
    def __init__(self, database: Database, table: Table, cancel: CancelToken | None) -> None:
        self._database = database
        self._table = table
        self._cancel = cancel
        self.ran_out_of_time = False
        self._quote = database.dialect.quote
        self._name = database.dialect.quote_table(table)

    def profile(self) -> TableProfile:
        columns = [
            c for c in self._table.visible_columns if c.kind in ("text", "date") and not is_personal_name(c.name)
        ]
        # Cut in the engine: a column of documents must not be fetched to learn that it is no category.
        selected = ", ".join(
            f"substr(CAST({self._quote(c.name)} AS varchar), 1, {_LONGEST_VALUE + 1})" for c in columns
        )
        head = f"SELECT {selected or 1} FROM {self._name} LIMIT {_SAMPLE_ROWS + 1}"
        sample = self._fetch(head) if self._database.engine.may_sample(self._table) else None
        if sample is None:
            return TableProfile(self._table.row_estimate, estimated=True)
        whole = len(sample) <= _SAMPLE_ROWS
        profile = TableProfile(len(sample)) if whole else self._size()
        if not whole and profile.rows and columns:
            spread = self._database.engine.sample_sql(self._table, selected, _SAMPLE_ROWS, profile.rows)
            sample += self._fetch(spread) or []
        for index, column in enumerate(columns):
            if found := _describe([row[index] for row in sample if row[index] is not None], column):
                found.sampled = not whole and found.example is None
                profile.columns[column.name] = found
        if not whole:
            self._complete(profile, columns)
        return profile

    def _size(self) -> TableProfile:
        if not self._database.engine.may_scan(self._table):
            return TableProfile(self._table.row_estimate, estimated=True)
        estimate = self._table.row_estimate
        if (not estimate or estimate <= _SCAN_ROWS) and (counted := self._fetch(f"SELECT count(*) FROM {self._name}")):
            return TableProfile(counted[0][0])
        if not estimate and (sql := self._database.engine.size_sql(self._table)) and (rows := self._fetch(sql)):
            estimate = rows[0][0] or None
        return TableProfile(estimate, estimated=True)

    def _complete(self, profile: TableProfile, columns: list[Column]) -> None:
        """Replace what the sample suggested with the truth, where that is cheap."""
        small = profile.rows is not None and profile.rows <= _SCAN_ROWS
        deadline = time.monotonic() + 2 * _QUERY_SECONDS + self._database.engine.latency
        for column in columns:
            found, name = profile.columns.get(column.name), self._quote(column.name)
            if not found or not found.sampled or time.monotonic() > deadline:
                continue
            if found.first and (small or column.indexed):
                # Apart, because SQLite uses an index only for a lone min or max.
                ends = ", ".join(f"(SELECT {end}({name}) FROM {self._name})" for end in ("min", "max"))
                rows = self._fetch(f"SELECT {ends}")
                exact = _describe([plain_text(value) for value in rows[0]], column) if rows else None
                profile.columns[column.name] = exact if exact and exact.first else found
            elif found.values and small:
                sql = f"SELECT DISTINCT {name} FROM {self._name} WHERE {name} IS NOT NULL LIMIT {_MOST_VALUES + 1}"
                if rows := self._fetch(sql):
                    profile.columns[column.name] = _describe([str(row[0]) for row in rows], column) or ColumnProfile()

    def _fetch(self, sql: str) -> list[Row] | None:
        """None if it is slow or fails: a profile is a help, and no reason to fail a question."""
        try:
            return self._database.run(sql, self._cancel, seconds=_QUERY_SECONDS, limit=2 * _SAMPLE_ROWS).rows
        except QueryError as error:
            self.ran_out_of_time |= isinstance(error, QueryTimeout)
            return None


def _describe(values: list[Any], column: Column) -> ColumnProfile | None:
    distinct = sorted({value for value in values if value.strip()})
    if not distinct:
        return None
    if all(map(_ISO_DATE.match, distinct)):
        return ColumnProfile(first=distinct[0][:19], last=distinct[-1][:19])
    if column.kind == "date":
        return ColumnProfile(example=distinct[0])
    numeric = all(map(_NUMERIC_TEXT.fullmatch, distinct))
    if numeric and len(distinct) > _MOST_VALUES:
        example = max(distinct, key=len)
        is_date = re.match(r"\d\d?([/.-])\d\d?\1\d\d", example)
        return ColumnProfile(example=example) if is_date or not is_personal_value(example) else None
    if len(distinct) > _MOST_VALUES or any(
        len(v) > _LONGEST_VALUE or "://" in v or is_personal_value(v) for v in distinct
    ):
        return None
    # Codes that never repeat, such as serial numbers, are no categories.
    is_serial = len(distinct) == len(values) > 10 and all(
        re.search(r"\d.*\d", value) and " " not in value for value in distinct
    )
    return None if is_serial else ColumnProfile(values=distinct)
