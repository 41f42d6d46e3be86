"""A name that was typed in several ways, such as Settle and "SETTLE ", is one group."""

from collections import Counter

from salesagent.semantics.inference.star import Star
from salesagent.semantics.model import Inferred

_MOST_MERGED = 200


def merge_spellings(star: Star, found: Inferred) -> None:
    """Under the commonest. Short codes stay apart, since their case may matter."""
    fields = {item.sql: item for place in star.places for item in place.fields if item.column.kind == "text"}
    literal = star.fact.survey.dialect.literal
    for dimension in found.dimensions.values():
        if dimension.key or not (item := fields.get(dimension.sql)) or item.is_key:
            continue
        usual: dict[str, str] = {}
        merged = {}
        for value, _ in Counter(value for value in item.values if isinstance(value, str)).most_common():
            name = " ".join(value.lower().split())
            if len(name) > 2 and usual.setdefault(name, value) != value:
                merged[value] = usual[name]
        if 0 < len(merged) <= _MOST_MERGED:
            cases = " ".join(f"WHEN {literal(rare)} THEN {literal(common)}" for rare, common in merged.items())
            dimension.sql = f"CASE {item.sql} {cases} ELSE {item.sql} END"
