"""Finds the rows that are no sales: cancelled, void, deleted, only drafted, or credit notes."""

import re
from collections.abc import Container, Iterator

from salesagent.formatting import listing
from salesagent.semantics.inference.star import Star
from salesagent.semantics.inference.survey import Field, Place
from salesagent.semantics.model import Dimension, StandingFilter
from salesagent.spelling import phrase_key, unused_name

_UNDONE = re.compile(
    r"^(?!.*\b(not|un|requested)\b).*(cancel|void|delet|draft|fail|reject|declin|abandon|storn|annul|anulad|\blost\b)"
    r"|^(x|v|cx|cxl|cxld|ca|cn|can|canc|cand|cnc|cncl|cnl|cnld|ccl|vd|quote|quotation|unavailable)$"
)
_PLAINLY_UNDONE = re.compile(
    r"(\w+ )?(cancel|cancell?ed|void|voided|storniert|cancelad[ao]|annulee?|closed lost)( by .*)?"
)
_DOUBTFUL = re.compile(r"refund|return|pending|hold|disput")
_CREDIT = re.compile(r"credit|return|refund|^(cn|cm|crn)$")
_FLAGS = "cancelled cancel cancellation void voided deleted test"
_YES = ("1", "true", "t", "y", "yes", "x")


def standing_filters(star: Star) -> Iterator[StandingFilter]:
    statuses: dict[object, StandingFilter] = {}
    for item in _status_columns(star):
        if found := _by_status(item):
            # Two columns that say the same are one filter, so that a question about either lifts it.
            key = (item.place, found.exclude.removeprefix(item.sql))
            if key in statuses:
                statuses[key].exclude += f" OR {found.exclude}"
            else:
                statuses[key] = _on_the_sales(found, item, star)
    yield from statuses.values()
    yield from _parts_of_lines(star)
    for item in (item for place in star.sale_tables for item in place.fields):
        if found := _by_flag(item) if item.has(_FLAGS) else _by_document_type(item, star):
            yield _on_the_sales(found, item, star)
    yield from _by_cancellation_tables(star)


def _parts_of_lines(star: Star) -> Iterator[StandingFilter]:
    """Lines with no amount that hang on another line repeat its quantity."""
    for item in (item for item in star.fact.fields if item.is_key and item.has("parent") and item.values):
        amounts = zip(item.sample, star.money.readings[0].sample, strict=False)
        if (of_parts := [amount for parent, amount in amounts if parent]) and not any(of_parts):
            condition = _is_filled(item)
            found = StandingFilter(description=f"lines with a {item.column.name} don't count", exclude=condition)
            yield _on_the_sales(found, item, star)


def _by_cancellation_tables(star: Star) -> Iterator[StandingFilter]:
    """A table that lists the cancelled orders."""
    survey, sale_table = star.fact.survey, star.sale_tables[-1]
    for place in (Place(survey, table) for table in survey.tables):
        is_list = set(place.words) & set(_FLAGS.split()) - {"test"} and place.table.kind == "table"
        for link in star.joins.links(place.table) if is_list else ():
            if link.table is sale_table.table and len(link.columns) == 1:
                (theirs,), (own,) = place.all_named(link.columns), sale_table.all_named(link.target_columns)
                condition = f"{own.sql} IN (SELECT {theirs.sql} FROM {place.source})"
                found = StandingFilter(description=f"sales listed in {place.name} don't count", exclude=condition)
                yield _on_the_sales(found, own, star)


def flag_dimensions(star: Star, taken: Container[str]) -> dict[str, Dimension]:
    """A flag as a status with words, so that "how many were cancelled" can be asked."""
    for item in (item for place in star.sale_tables for item in place.fields if item.has("cancelled void voided")):
        if flag := _by_flag(item):
            marked = "Cancelled" if item.has("cancelled") else "Void"
            sql = f"CASE WHEN {flag.exclude} THEN '{marked}' ELSE 'Standing' END"
            return {unused_name(f"{marked.lower()} flag", taken): Dimension(sql=sql)}
    return {}


def unread_statuses(star: Star) -> str:
    """Words for a definition, where statuses are codes that might hide cancellations."""
    for item in _status_columns(star):
        codes = sorted(set(map(str, item.values)))
        if 1 < len(codes) <= 12 and max(map(len, codes)) <= 3 and not _by_status(item):
            return f", counting every {item.column.name} ({', '.join(codes)})"
    return ""


def _status_columns(star: Star) -> list[Field]:
    """Those that are called so, and any other of few values among which is "cancelled" or "void"."""
    lookups = [p for p in star.lookups if p.parent in star.sale_tables and not p.concept and p is not star.product]
    found = []
    for place in [*star.sale_tables, *lookups]:
        for item in (item for item in place.fields if item not in star.joined and not item.has(f"date time {_FLAGS}")):
            values = set(map(str, item.values))
            is_called_so = item.has("status stage") or (
                "status" in place.words and place in lookups and not item.is_key
            )
            if is_called_so or (len(values) <= 30 and any(_PLAINLY_UNDONE.fullmatch(phrase_key(v)) for v in values)):
                found.append(item)
    return found


def _on_the_sales(found: StandingFilter, item: Field, star: Star) -> StandingFilter:
    """Not on payments or refunds, which happened all the same."""
    is_of_a_line = star.fact in (item.place, item.place.parent) and item.place is not star.header
    found.facts = [place.name for place in ([star.fact] if is_of_a_line else star.sale_tables)]
    return found


def _is_filled(item: Field) -> str:
    return f"CAST({item.sql} AS varchar) NOT IN ('', '0')"


def _all_values(item: Field) -> list[str]:
    return sorted({str(value) for value in [*item.values, *item.where(f"{item.sql} IS NOT NULL", 200)]})


def _excluding(item: Field, values: list[str], unsure: str | None = None) -> StandingFilter:
    listed = ", ".join(map(item.place.survey.dialect.literal, values))
    label = item.place.name if item.words in (("name",), ("description",), ("label",), ("title",)) else item.column.name
    description = f"rows with {label} {listing(values, 'or')} don't count"
    return StandingFilter(description=description, exclude=f"{item.sql} IN ({listed})", unsure=unsure)


def _by_status(item: Field) -> StandingFilter | None:
    if item.column.kind != "text":
        return None
    keys = {value: phrase_key(value) for value in _all_values(item)}
    won = [value for value, key in keys.items() if "won" in key.split()]
    undone = [value for value, key in keys.items() if (value not in won if won else _UNDONE.search(key))]
    if "sale" in keys.values():  # what has only been sent is then an offer
        undone += [value for value, key in keys.items() if key == "sent"]
    if not undone or len(undone) == len(keys):
        return None
    doubtful = [value for value, key in keys.items() if value not in undone and _DOUBTFUL.search(key)]
    guessed = [value for value in undone if len(value) < 4]
    doubts = [f"{listing(doubtful)} do count"] * bool(doubtful) + [f"{listing(guessed)} is taken as cancelled"] * bool(
        guessed
    )
    found = _excluding(item, undone, "; ".join(doubts) or None)
    found.description += f", but {listing(doubtful)} do" * bool(doubtful)
    return found


def _by_flag(item: Field) -> StandingFilter | None:
    if item.has("reason by fee amount allowed can policy"):
        return None
    if item.column.kind == "date" or item.has("at on date time"):
        condition = _is_filled(item)
    elif {str(value).lower() for value in item.values} <= {*_YES, "0", "false", "f", "n", "no"}:
        condition = f"lower(CAST({item.sql} AS varchar)) IN {_YES}"
    else:
        return None
    return StandingFilter(description=f"rows marked by {item.column.name} don't count", exclude=condition)


def _by_document_type(item: Field, star: Star) -> StandingFilter | None:
    """A credit note with a negative amount nets itself out. One with a positive amount would add to the sales."""
    is_type = item.has("type kind") and set(item.words) <= {
        "type",
        "kind",
        "document",
        "doc",
        "record",
        "transaction",
        "invoice",
        "order",
        "line",
    }
    if not is_type or item.column.kind != "text":
        return None
    values = _all_values(item)
    others = [value for value in values if _UNDONE.search(phrase_key(value)) and len(value) > 3]
    if credits := [value for value in values if _CREDIT.search(phrase_key(value))]:
        amount, condition = star.money.readings[0].sql, _excluding(item, credits).exclude
        # A lone table stops at the limit, but a join reads all of one side.
        joined = star.sale_tables if star.header else []
        rows = item.place.survey.rows(f"SELECT {amount} {star.source} WHERE {condition} LIMIT 50", scans=joined) or []
        others += credits if any(row[0] and row[0] > 0 for row in rows) else []
    unsure = "to net credits off instead, give them a negative sign in the revenue metric" if credits else None
    return _excluding(item, others, unsure) if 0 < len(others) < len(values) else None
