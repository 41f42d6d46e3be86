"""Tells which columns hold the status or the type of a sale, and what their values say."""

import re
from collections.abc import Callable
from datetime import date
from typing import Any

from salesagent.database.dialect import words as word_set
from salesagent.formatting import listing
from salesagent.semantics.inference import flags, verdicts
from salesagent.semantics.inference.documented_codes import documented_meanings
from salesagent.semantics.inference.survey import Field
from salesagent.semantics.inference.verdicts import Verdict
from salesagent.semantics.model import StandingFilter
from salesagent.spelling import name_words, phrase_key

_LEGEND = re.compile(r"\b(\w{1,3})'? ?[=:-] ?([^\W\d][^,;.|/=\d]+)")  # in a comment: 1 = Pending; 3 = Rejected
DOCUMENTS = word_set("document record transaction invoice voucher move entry billing")
_OF_THE_ROW = DOCUMENTS | word_set(
    "order sale line row rec item detail header current booking flag is name description label meaning text code id key"
)
_OF_THE_SALE = DOCUMENTS | {"order", "sale", "line"}
_LISTS = word_set("status state stage type kind code flag junk outcome result")


def describes_the_sale(item: Field) -> bool:
    """A subscription that was cancelled, or a promotion that expired, leaves its sales standing."""
    is_a_list = not set(item.place.words).isdisjoint(_LISTS) or item.place.role in (("status",), ("order", "status"))
    is_a_list |= (
        len(item.place.fields) == 2 and len(item.sample) <= 12 and any(map(is_plainly_undone, map(str, item.values)))
    )
    return is_a_list or (item.has("status stage state type") and bool(_OF_THE_SALE.intersection(item.words)))


def is_about(item: Field, kinds: str) -> bool:
    """Whether it is the status, say, of the row itself, and not that of its payment or its customer."""
    is_looked_up = item.place.parent and item.place.words[-1] in kinds.split()
    words = {*item.words, *(item.place.words if is_looked_up else ())}
    is_the_sales = item.place.concept == "order" or (item.place.words[-1] == "charge" and "type" in kinds)
    own = _OF_THE_ROW | set(kinds.split()) | set(item.place.words if is_the_sales else ())
    own |= set(item.place.parent.words) if is_looked_up and item.place.parent else set()  # a soitem's soitem_type
    is_of_a_lookup = item.place.parent and item.place.concept != "order" and not is_looked_up
    is_a_place = item.has("state") and item.column.kind == "text" and not verdicts.are_statuses(item.values)
    return bool(words & set(kinds.split())) and words <= own and not is_of_a_lookup and not is_a_place


def is_type(item: Field) -> bool:
    """One that is called so, or any other of few values among which are invoices and some other document."""
    if is_about(item, "type kind"):
        return item.column.kind != "number" or len(set(item.values)) <= 30
    is_own = not item.place.parent or item.place.concept == "order" or item.place.words[-1] == "type"
    if not is_own or item.column.kind != "text" or item.has("source origin from created converted"):
        return False
    return verdicts.are_documents(set(map(phrase_key, set(map(str, item.values))))) and not is_status(item)


def awaits_shipping(item: Field, value: Any) -> bool:
    """Whether only the last month's unshipped orders have a status. Cancelled ones would be spread over the years."""
    dates = [f for f in item.place.fields if f.has("date at on") or f.column.kind == "date"]
    ordered = next((f for f in dates if f.has("order ordered placed")), None)
    shipped = next((f for f in dates if f.has("ship shipped dispatched delivered")), None)
    if not (ordered and shipped):
        return False
    sql = (
        f"SELECT min({ordered.sql}), max({ordered.sql}), count(*), count({shipped.sql}) FROM {item.place.source} "
        f"WHERE {item.sql} {{}} {item.place.survey.dialect.literal(value)}"
    )
    try:
        (own,), (rest,) = (
            item.place.survey.rows(sql.replace("{}", test), scans=[item.place]) or [] for test in ("=", "<>")
        )
        since, first, last = (date.fromisoformat(str(day)[:10]) for day in (own[0], rest[0], rest[1]))
    except ValueError:
        return False
    return own[2] + rest[2] // 200 >= 3 and not own[3] and (last - since).days <= 31 and (since - first).days >= 365


def is_status(item: Field) -> bool:
    """One that is called so, or any other of few values among which is "cancelled" or "void"."""
    if item.has(f"date time {flags.UNDOING}") or item.column.kind not in ("text", "number"):
        return False
    values = set(map(str, item.values))
    is_listed = "status" in item.place.words or (item.place.words[-1] == "stage" and item.has("name label"))
    is_called_so = item.has("status stage outcome") or is_listed or is_about(item, "state")
    return is_called_so or (len(values) <= 30 and any(map(is_plainly_undone, values)))


def is_plainly_undone(value: str) -> bool:
    return bool(verdicts.PLAINLY_UNDONE.fullmatch(phrase_key(value)))


def by_verdict(item: Field, judge: Callable[[str, set[str]], Verdict]) -> Callable[..., list[Any]]:
    """Gives the column's values that have one of some verdicts."""
    values = sorted({*item.values, *item.where(f"{item.sql} IS NOT NULL", 200)}, key=str)
    legend = documented_meanings(item) | dict(_LEGEND.findall(item.column.comment or ""))
    keys = {v: key for v in values if (key := phrase_key(" ".join(name_words(legend.get(str(v), str(v))))))}
    found = {value: judge(key, set(keys.values())) for value, key in keys.items()}
    return lambda *wanted: [value for value, verdict in found.items() if verdict in wanted]


def called(item: Field) -> str:
    is_plain = item.words in (("name",), ("description",), ("label",), ("title",))
    return item.place.name if is_plain else item.column.name


def excluding(item: Field, values: list[Any]) -> StandingFilter:
    listed = ", ".join(map(item.place.survey.dialect.literal, values))
    meanings = documented_meanings(item)
    shown = [f"{value} ({meanings[value].lower()})" if value in meanings else value for value in map(str, values)]
    description = f"rows with {called(item)} {listing(shown, 'or')} don't count"
    return StandingFilter(description=description, exclude=f"{item.sql} IN ({listed})")
