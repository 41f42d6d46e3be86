"""Tables that keep a row for each version of a customer or a product, all under one key."""

from salesagent.semantics.inference import flags
from salesagent.semantics.inference.naming import THINGS
from salesagent.semantics.inference.survey import Field


def current_rows(key: Field) -> str | None:
    """The condition that leaves exactly one row for each value of the key."""
    place = key.place
    if place.concept not in THINGS or not place.table.on_path or len(key.sample) != len(key.values):
        return None
    marked = [f for f in place.fields if f.has("current latest") and flags.is_yes_or_no(f)]
    ends = [f for f in place.fields if f.has("valid effective eff") and f.has("to until end")]
    conditions = [*map(flags.is_set, marked), *(f"({flags.is_filled(item)}) IS NOT TRUE" for item in ends)]
    for condition in conditions:
        counts = f"count(CASE WHEN {condition} THEN 1 END), count(DISTINCT CASE WHEN {condition} THEN {key.sql} END)"
        rows = place.survey.rows(f"SELECT {counts}, count(DISTINCT {key.sql}) FROM {place.source}", scans=[place])
        if rows and len(set(rows[0])) == 1:
            return condition
    return None
