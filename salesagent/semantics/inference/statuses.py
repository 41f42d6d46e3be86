"""Finds the sales that did not happen: cancelled, void, deleted or only drafted."""

import re
from collections.abc import Iterator, Sequence

from salesagent.formatting import listing
from salesagent.semantics.inference.survey import Field, Place
from salesagent.semantics.model import StandingFilter
from salesagent.spelling import simplify

_UNDONE = re.compile(
    r"^(?!.*\b(not|un|requested)\b).*(cancel|void|delet|draft|fail|reject|declin|abandon|storn|annul|anulad|\bcxl\b|\bcncl\b|\blost\b)"
)
_DOUBTFUL = re.compile(r"refund|return|pending|hold|disput|^[a-z]$|^\d+$")
_FLAGS = "cancelled canceled cancel cancellation void voided deleted test"


def standing_filters(places: Sequence[Place], lookups: Sequence[Place], facts: list[str]) -> Iterator[StandingFilter]:
    """`places` are the fact and its header, and `lookups` the tables that they refer to."""
    columns = [
        item
        for place in places
        for item in place.fields
        if item.has("status state stage") and item.stem[-1:] != ("date",)
    ]
    columns += [item for place in lookups if "status" in place.words for item in place.fields if not item.is_key]
    for item in columns:
        if item.column.kind == "text" and (found := _by_status(item)):
            yield found.model_copy(update={"facts": facts})
    for item in (item for place in places for item in place.fields if item.has(_FLAGS)):
        if condition := _by_flag(item):
            yield StandingFilter(
                description=f"rows marked by {item.column.name} don't count", exclude=condition, facts=facts
            )


def _by_status(item: Field) -> StandingFilter | None:
    values = sorted({str(value) for value in [*item.values, *item.where(f"{item.sql} IS NOT NULL", 200)]})
    won = [value for value in values if re.search(r"\bwon\b", value.lower().replace("_", " "))]
    undone = [
        value for value in values if (value not in won if won else _UNDONE.search(simplify(value).replace("_", " ")))
    ]
    if not undone or len(undone) == len(values):
        return None
    doubtful = [value for value in values if value not in undone and _DOUBTFUL.search(value.lower())]
    literal = item.place.survey.dialect.literal
    return StandingFilter(
        description=f"sales with {item.column.name} {listing(undone, 'or')} don't count",
        exclude=f"{item.sql} IN ({', '.join(map(literal, undone))})",
        unsure=f"{listing(doubtful)} do count" if doubtful else None,
    )


def _by_flag(item: Field) -> str | None:
    if item.has("reason by fee amount allowed can"):
        return None
    if item.column.kind == "date" or item.has("at on date time"):
        return f"CAST({item.sql} AS text) <> ''"
    marks = {str(value).lower() for value in item.values}
    if item.column.kind == "boolean" or marks <= {"0", "1", "true", "false", "t", "f", "y", "n", "yes", "no"}:
        return f"lower(CAST({item.sql} AS text)) IN ('1', 'true', 't', 'y', 'yes')"
    return None
