"""What is written only on the first line of an order or of a day holds for its other lines too."""

from salesagent.formatting import listing
from salesagent.warehouse.names import is_document
from salesagent.warehouse.reading.roles import ColumnRoles
from salesagent.warehouse.staged_table import PART, StagedTable

_LEAST_COLUMNS = 2  # one that only first lines fill may be chance
_LEAST_GAPS = 3


def fill_order_lines(roles: ColumnRoles, staged: StagedTable) -> None:
    order, summary = roles.sql_names[0], staged.summary
    # An order may run on in the next file. Or two files may each have an order of that name.
    keys = [[order], [order, PART]] if len(summary.sources) > 1 else [[order]]
    for key in keys:
        if filled := _fill_from_first_lines(key, roles, staged):
            shown = filled if len(filled) < 5 else [*filled[:3], f"{len(filled) - 3} more columns"]
            summary.notes.append(f"Repeated from each order's first line on its others: {listing(shown)}.")
            return
    if filled := _fill_from_above(roles, staged):
        summary.warnings.append(f"Rows with no date took their {listing(filled)} from the row above.")


def _fill_from_first_lines(key: list[str], roles: ColumnRoles, staged: StagedTable) -> list[str]:
    """Return the columns that were filled. The first column names the order. Its amounts stay on one line."""
    scratch, table, columns = staged.scratch, staged.sql_name, roles.sql_names
    if 0 in roles.amounts or 0 in roles.dates or not roles.amounts:
        return []
    if not staged.has(" OR ".join(f"{columns[p]} IS NULL" for p in roles.amounts)) or staged.has(f"{key[0]} IS NULL"):
        return []
    is_first = f"rowid IN (SELECT min(rowid) FROM {table} GROUP BY {', '.join(key)})"
    if not (counts := _filled_cells(is_first, roles, staged)):
        return []
    on_first, on_others = counts
    only_first = [place for place in range(len(columns)) if on_first[place] and not on_others[place]]
    on_every_first = {place for place in only_first if on_first[place] == on_first[-1]}
    if len(on_every_first) < _LEAST_COLUMNS or on_every_first.isdisjoint(roles.amounts):
        return []
    if filled := [place for place in only_first if place not in roles.amounts]:
        scratch.execute(f"""
            UPDATE {table} SET {_from_first(filled, roles)} FROM (FROM {table} WHERE {is_first}) AS first
            WHERE {" AND ".join(f"{table}.{column} = first.{column}" for column in key)}""")
    return [roles.names[place] for place in filled]


def _fill_from_above(roles: ColumnRoles, staged: StagedTable) -> list[str]:
    """Return the columns that were filled. Dates that are merely missing follow neither pattern, and stay empty."""
    scratch, table = staged.scratch, staged.sql_name
    if (day_place := next((place for place in roles.dates if place in roles.expected), None)) is None:
        return []
    day = roles.sql_names[day_place]
    if not staged.has(f"{day} IS NULL") or not (counts := _filled_cells(f"{day} IS NOT NULL", roles, staged)):
        return []
    dated, undated = counts
    filled = [place for place in roles.descriptions if dated[place] and not undated[place]]
    are_orders = any(is_document(roles.names[place]) and dated[place] == dated[-1] for place in filled)
    # With nothing of its own to describe it, a row is more likely a stray figure than an order's line.
    are_lines = are_orders and any(undated[place] == undated[-1] for place in roles.descriptions)
    are_many = 3 * undated[-1] >= dated[-1]
    if not (are_lines or are_many):
        return []
    lines = f"""(
        SELECT rowid AS id, {day} AS day, lag({day}) OVER file AS above, lag({day} IGNORE NULLS) OVER file AS earlier,
            max(rowid) FILTER ({day} IS NOT NULL) OVER file AS head
        FROM {table} WINDOW file AS (PARTITION BY {PART} ORDER BY rowid))"""
    gaps, has_heads, is_each_day_once = scratch.one(f"""
        SELECT count(*) FILTER (day IS NULL AND above IS NOT NULL), count(head) = count(*),
            bool_and(day > earlier) OR bool_and(day < earlier)
        FROM {lines}""")
    has_lines = are_lines and gaps > 1
    if not has_heads or not (has_lines or (are_many and is_each_day_once and gaps >= _LEAST_GAPS)):
        return []
    filled = filled if has_lines else [day_place]
    scratch.execute(f"""
        UPDATE {table} SET {_from_first(filled, roles)}
        FROM {lines} AS line JOIN {table} AS first ON first.rowid = line.head
        WHERE {table}.rowid = line.id AND line.day IS NULL""")
    return [roles.names[place] for place in filled]


def _filled_cells(condition: str, roles: ColumnRoles, staged: StagedTable) -> list[tuple[int, ...]]:
    """In the rows that meet it and in the others, if there are both: a count for each column, and then of the rows."""
    counts = ", ".join(f"count({column})" for column in [*roles.sql_names, "*"])
    rows = f'(SELECT *, {condition} AS " meets" FROM {staged.sql_name})'
    found = staged.scratch.execute(f'SELECT {counts} FROM {rows} GROUP BY " meets" ORDER BY " meets" DESC')
    return found if len(found) == 2 else []


def _from_first(places: list[int], roles: ColumnRoles) -> str:
    return ", ".join(f"{roles.sql_names[place]} = first.{roles.sql_names[place]}" for place in places)
