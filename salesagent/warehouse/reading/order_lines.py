"""Shops export an order's status, dates and address on its first line only. They hold for its other lines too."""

from salesagent.warehouse.bench import Bench
from salesagent.warehouse.reading.asides import Roles

_LEAST_COLUMNS = 2  # one that only first lines fill may be chance


def fill_from_first_lines(relation: str, roles: Roles, bench: Bench) -> list[str]:
    """Return the columns that were filled. The first column names the order. Its amounts stay on one line."""
    if 0 in roles.amounts or 0 in roles.dates or not roles.amounts:
        return []
    gaps = " OR ".join(f"v{place} IS NULL" for place in roles.amounts)
    if bench.one(f"SELECT bool_or({gaps}) AND count(v0) = count(*) FROM {relation}") != (True,):
        return []
    places = range(1, len(roles.columns))
    firsts = f"SELECT min(rowid) FROM {relation} GROUP BY v0"
    counts = ", ".join(f"count(v{place})" for place in places)
    found = bench.execute(f"SELECT count(*), {counts} FROM {relation} GROUP BY rowid IN ({firsts}) ORDER BY min(rowid)")
    if len(found) < 2:
        return []
    on_first, on_others = found
    only_first = [place for place in places if on_first[place] and not on_others[place]]
    on_every_first = {place for place in only_first if on_first[place] == on_first[0]}
    if len(on_every_first) < _LEAST_COLUMNS or on_every_first.isdisjoint(roles.amounts):
        return []
    if filled := [place for place in only_first if place not in roles.amounts]:
        values = ", ".join(f"v{place} = first.v{place}" for place in filled)
        first = f"(FROM {relation} WHERE rowid IN ({firsts})) AS first"
        bench.execute(f"UPDATE {relation} SET {values} FROM {first} WHERE {relation}.v0 = first.v0")
    return [roles.columns[place] for place in filled]
