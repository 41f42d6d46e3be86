"""What is written only on the first line of an order or of a day holds for its other lines too."""

from collections.abc import Sequence

from salesagent.warehouse.names import is_document
from salesagent.warehouse.reading.row_kinds import Roles
from salesagent.warehouse.scratch import Scratch

_LEAST_COLUMNS = 2  # one that only first lines fill may be chance
_LEAST_GAPS = 3


def fill_from_first_lines(sql_name: str, roles: Roles, scratch: Scratch) -> list[str]:
    """Return the columns that were filled. The first column names the order. Its amounts stay on one line."""
    if 0 in roles.amounts or 0 in roles.dates or not roles.amounts:
        return []
    gaps = " OR ".join(f"v{place} IS NULL" for place in roles.amounts)
    if scratch.one(f"SELECT bool_or({gaps}) AND count(v0) = count(*) FROM {sql_name}") != (True,):
        return []
    places = range(1, len(roles.columns))
    firsts = f"SELECT min(rowid) FROM {sql_name} GROUP BY v0"
    counts = ", ".join(f"count(v{place})" for place in places)
    found = scratch.execute(
        f"SELECT count(*), {counts} FROM {sql_name} GROUP BY rowid IN ({firsts}) ORDER BY min(rowid)"
    )
    if len(found) < 2:
        return []
    on_first, on_others = found
    only_first = [place for place in places if on_first[place] and not on_others[place]]
    on_every_first = {place for place in only_first if on_first[place] == on_first[0]}
    if len(on_every_first) < _LEAST_COLUMNS or on_every_first.isdisjoint(roles.amounts):
        return []
    if filled := [place for place in only_first if place not in roles.amounts]:
        values = ", ".join(f"v{place} = first.v{place}" for place in filled)
        first = f"(FROM {sql_name} WHERE rowid IN ({firsts})) AS first"
        scratch.execute(f"UPDATE {sql_name} SET {values} FROM {first} WHERE {sql_name}.v0 = first.v0")
    return [roles.columns[place] for place in filled]


def fill_from_above(sql_name: str, roles: Roles, starts: Sequence[int], scratch: Scratch) -> list[str]:
    """Return the columns that were filled. Dates that are merely missing follow neither pattern, and stay empty."""
    day = next((f"v{place}" for place in roles.dates if place in roles.anchors), None)
    if not day or not scratch.execute(f"SELECT 1 FROM {sql_name} WHERE {day} IS NULL LIMIT 1"):
        return []
    counts = ", ".join(f"count(v{place})" for place in range(len(roles.columns)))
    found = scratch.execute(f"SELECT {counts}, count(*) FROM {sql_name} GROUP BY {day} IS NULL ORDER BY {day} IS NULL")
    if len(found) < 2:
        return []
    dated, undated = found
    filled = [place for place in roles.descriptions if dated[place] and not undated[place]]
    are_orders = any(is_document(roles.columns[place]) and dated[place] == dated[-1] for place in filled)
    # With nothing of its own to describe it, a row is more likely a stray figure than an order's line.
    are_lines = are_orders and any(undated[place] == undated[-1] for place in roles.descriptions)
    are_many = 3 * undated[-1] >= dated[-1]
    if not (are_lines or are_many):
        return []
    lines = f"""(
        SELECT rowid AS id, {day} AS day, lag({day}) OVER file AS above, lag({day} IGNORE NULLS) OVER file AS earlier,
            max(rowid) FILTER ({day} IS NOT NULL) OVER file AS head
        FROM {sql_name}
        WINDOW file AS (PARTITION BY len(list_filter({list(starts)}, lambda start: start <= rowid)) ORDER BY rowid))"""
    gaps, has_heads, is_each_day_once = scratch.one(f"""
        SELECT count(*) FILTER (day IS NULL AND above IS NOT NULL), count(head) = count(*),
            bool_and(day > earlier) OR bool_and(day < earlier)
        FROM {lines}""")
    has_lines = are_lines and gaps > 1
    if not has_heads or not (has_lines or (are_many and is_each_day_once and gaps >= _LEAST_GAPS)):
        return []
    filled = filled if has_lines else [int(day[1:])]
    scratch.execute(f"""
        UPDATE {sql_name} SET {", ".join(f"v{place} = first.v{place}" for place in filled)}
        FROM {lines} AS line JOIN {sql_name} AS first ON first.rowid = line.head
        WHERE {sql_name}.rowid = line.id AND line.day IS NULL""")
    return [roles.columns[place] for place in filled]
