"""One pass of DuckDB's that applies the columns' rules to every row, and marks the rows that need a closer look."""

import re
from collections.abc import Sequence

import duckdb

from salesagent.quoting import literal, quoted
from salesagent.warehouse import names
from salesagent.warehouse.reading.cells import one_of, tidy_sql
from salesagent.warehouse.reading.grouping import series_of
from salesagent.warehouse.reading.parts import TextPart
from salesagent.warehouse.reading.roles import ColumnRoles
from salesagent.warehouse.reading.row_kinds import has_total_word_sql
from salesagent.warehouse.staged_table import PART, StagedTable

# A working column. For a suspect row, it holds the cells as JSON, and then their number if that is wrong.
SUSPECT = '" suspect"'

_CURRENCY_COLUMN = re.compile("currency|curr$|ccy|wahrung|devise|moneda|valuta|moeda")
_GLANCE_ROWS = 100_000


def convert(parts: Sequence[TextPart], roles: ColumnRoles, staged: StagedTable) -> None:
    """Make the table anew. A cell that its rule cannot take is NULL in it, and its row a suspect."""
    scratch, table = staged.scratch, staged.sql_name
    added = _set_columns(parts, roles, staged)
    for number, part in enumerate(parts):
        scratch.begin(f"Reading {part.label}")
        sheet = [f"{literal(part.sheet)} AS {quoted(staged.sheet_column)}"] if staged.sheet_column else []
        extras = [*added, *sheet, f"{number} AS {PART}"]
        start = f"INSERT INTO {table}" if number else f"CREATE OR REPLACE TABLE {table} AS"
        try:
            scratch.execute(f"{start} {_select(part, roles, extras)}")
        except (duckdb.InvalidInputException, duckdb.IOException):
            if part.is_rewritten:
                raise
            part.rewrite(scratch)  # it has rows of other lengths, or line ends of several kinds
            convert(parts, roles, staged)  # from the start, since a failed insert may use up row ids
            return


def _set_columns(parts: Sequence[TextPart], roles: ColumnRoles, staged: StagedTable) -> list[str]:
    """The file's own, and one each for the currency and the sheet where these differ. Return the currency's SQL."""
    rules = dict(zip(roles.names, roles.rules, strict=True))
    staged.columns = {name: rule.type for name, rule in rules.items()}
    staged.currencies, staged.currency_column, staged.sheet_column = {}, None, None
    labels = (names.folded(roles.names[place]) for place in roles.descriptions if place not in roles.dates)
    added = []
    if not any(map(_CURRENCY_COLUMN.search, labels)):  # such a column knows better than a sign like $
        if mixed := [rule.currency_sql for rule in roles.rules if rule.currency_sql]:
            staged.currency_column = staged.name_text_column("Currency")
            added.append(f"coalesce({', '.join(mixed)}) AS {quoted(staged.currency_column)}")
        else:
            staged.currencies = {name: rule.currency for name, rule in rules.items() if rule.currency}
    sheets = {part.sheet for part in parts}
    # January and February say nothing that the dates do not, but North and South do.
    if len(sheets) > 1 and (not roles.dates or len(set(map(series_of, sheets))) > 1):
        staged.sheet_column = staged.name_text_column("Sheet")
    return added


def _select(part: TextPart, roles: ColumnRoles, extras: list[str]) -> str:
    """For the first column, p0 is the text in the file, c0 that cell tidied, u0 its value, and v0 the value checked."""
    cells, values, checked, columns = [], [], [], []
    for place, (own, rule) in enumerate(zip(part.places_of(roles.names), roles.rules, strict=True)):
        cell = "CAST(NULL AS VARCHAR)" if own is None else f"p{own}"
        cells.append(f"{tidy_sql(cell) if rule.needs_tidying else cell} AS c{place}")
        values.append(f"{rule.sql} AS u{place}")
        check = rule.check.replace("$v", f"u{place}")
        checked.append(f"CASE WHEN {check} THEN u{place} END AS v{place}" if check else f"u{place} AS v{place}")
        columns.append(f"v{place} AS {roles.sql_names[place]}")
    row = ", ".join(f"c{place}" for place in range(len(cells)))
    return f"""
        SELECT {", ".join(columns + extras)},
            CASE WHEN {_is_suspect(part, roles)} THEN to_json([{row}, length]) END AS {SUSPECT}
        FROM (SELECT *, {", ".join(checked)} FROM (SELECT *, {", ".join(values)}
        FROM (SELECT {", ".join(cells)}, length FROM {part.sql()})))"""


def _is_suspect(part: TextPart, roles: ColumnRoles) -> str:
    signs = ["length IS NOT NULL"]
    for place, rule in enumerate(roles.rules):
        if place in roles.expected:
            signs.append(f"v{place} IS NULL")
        elif rule.sql != f"c{place}":
            signs.append(f"v{place} IS NULL AND c{place} IS NOT NULL AND NOT {one_of(f'c{place}', rule.blanks)}")
    if not roles.dates:  # or the missing date would give away a total, and the header again
        signs += [has_total_word_sql(f"c{place}") for place in roles.descriptions[:1]]
        signs.append(f"c0 = {literal(part.aligned([part.header.names], roles.names)[0][0])}")
    return " OR ".join(signs)


def tidy_text_columns(roles: ColumnRoles, staged: StagedTable) -> None:
    """Those whose sample was tidy. Looking for stray spaces is far quicker among a stored column's distinct values."""
    scratch, table = staged.scratch, staged.sql_name
    pairs = zip(roles.sql_names, roles.rules, strict=True)
    columns = [column for column, rule in pairs if rule.type == "VARCHAR" and not rule.needs_tidying]
    counts = ", ".join(["0", *map("approx_count_distinct({})".format, columns)])
    _, *distinct = scratch.one(f"SELECT {counts} FROM {table} WHERE rowid < {_GLANCE_ROWS}") if columns else [0]
    for column, count in zip(columns, distinct, strict=True):
        # OFFSET keeps the test from being moved down to every row.
        values = f"(SELECT DISTINCT {column} FROM {table} OFFSET 0)" if 10 * count < _GLANCE_ROWS else table
        is_untidy = f"{column} IS DISTINCT FROM {tidy_sql(column)}"
        if scratch.execute(f"SELECT 1 FROM {values} WHERE {is_untidy} LIMIT 1"):
            scratch.execute(f"UPDATE {table} SET {column} = {tidy_sql(column)} WHERE {is_untidy}")
