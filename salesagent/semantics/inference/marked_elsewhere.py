"""Sales that only another table shows to be none."""

import re
from collections.abc import Iterator

from salesagent.database.dialect import words as word_set
from salesagent.formatting import listing
from salesagent.semantics.inference import flags, verdicts
from salesagent.semantics.inference.labels import label_of
from salesagent.semantics.inference.naming import concept_of
from salesagent.semantics.inference.star import Star
from salesagent.semantics.inference.status_columns import by_verdict, excluding, is_plainly_undone, is_status
from salesagent.semantics.inference.survey import Field, Place
from salesagent.semantics.model import StandingFilter
from salesagent.spelling import phrase_key

Marked = Iterator[tuple[StandingFilter, Field]]  # each with the sale's own column that it tests

_REVENUE = word_set("revenue sale sales charge charges income")
_POSTINGS = word_set("payment payments tax taxes deposit deposits adjustment allowance discount other")
_SAYS_CARRIAGE = re.compile(r"ship|freight|deliver|post|courier|carriage|cartage|haul|transport|handling|tax|vat|gst")
_PACKING = re.compile(r"\b(box|tape|label|bag|carton|envelope|mailer|tube|scale|container)")
_MOST_CARRIAGE = 0.2  # of all that is billed


def carriage_sold_as_a_product(star: Star) -> Iterator[StandingFilter]:
    """Shipping and tax are no revenue, unless they are a good part of the business."""
    amount = star.money.readings[0].sql
    left_out: list[str] = []
    for name in _names_of_goods(star):
        if carriage := sorted({v for v in set(name.values) if _is_passed_on(phrase_key(str(v)))}):
            found = excluding(name, carriage)
            is_further = " AND ".join([found.exclude, *map(star.fact.survey.dialect.not_true.format, left_out)])
            sql = f"SELECT sum(CASE WHEN {is_further} THEN {amount} END), sum({amount}) {star.source_for(amount)}"
            part, whole = (star.fact.survey.rows(sql, scans=star.sale_tables) or [(None, None)])[0]
            if part and whole and 0 < float(part) < _MOST_CARRIAGE * float(whole):
                left_out.append(found.exclude)
                yield _on_every_line(found, star)


def _names_of_goods(star: Star) -> list[Field]:
    """The columns that name the products or their groups, the broadest first.

    An export's free descriptions spell postage in many ways, and its reader expects the sum of its column.
    """
    texts = [item for item in (star.product or star.fact).fields if item.column.kind == "text" and not item.is_key]
    if star.product:
        label = label_of(star.product.fields, star.product.words)
        name = label[1][0] if label and len(label[1]) == 1 else None
    else:
        texts = [f for f in texts if concept_of(f.words[:1]) == "product" and not f.has("type method mode")]
        name = max(texts, key=lambda item: item.variety, default=None)
    groups = (item for item in texts if name and item is not name and _holds_only_carriage(item, name))
    return [*sorted(groups, key=lambda item: item.variety), *filter(None, [name])]


def _holds_only_carriage(group: Field, name: Field) -> bool:
    """A group called Shipping may as well hold boxes and tape, or the goods that go by freight."""
    pairs = set(zip(group.sample, name.sample, strict=True))
    members = [phrase_key(str(own)) for kind, own in pairs if _is_passed_on(phrase_key(str(kind)))]
    return all(_SAYS_CARRIAGE.search(own) and not _PACKING.search(own) for own in members)


def _is_passed_on(name: str) -> bool:
    return bool(verdicts.CARRIAGE.fullmatch(name)) or name in ("sales tax", "vat", "gst")


def postings_of_other_kinds(star: Star) -> Iterator[StandingFilter]:
    """A hotel's folio holds taxes and payments too, and the table of its codes says which is which."""
    for place in (p for p in star.lookups if p.parent is star.fact and len(p.key) == 1 and p not in star.sale_tables):
        for item in (f for f in place.fields if f.has("class type kind group category") and f.column.kind == "text"):
            kinds = {value: phrase_key(str(value)) for value in item.values}
            others = sorted(value for value, key in kinds.items() if key in ("payment", "payments", "tax", "taxes"))
            if others and _REVENUE & set(kinds.values()) and set(kinds.values()) <= _REVENUE | _POSTINGS:
                yield _on_every_line(excluding(item, others), star)


def _on_every_line(found: StandingFilter, star: Star) -> StandingFilter:
    """Revenue by product is to add up to the revenue."""
    return found.model_copy(update={"facts": [star.fact.name], "holds_in_splits": True})


def orders_with_no_line_left(star: Star, filters: list[StandingFilter]) -> list[StandingFilter]:
    """Where lines are cancelled one by one, an order may have lost them all."""
    fact, header = star.fact, star.header
    of_lines = [found.exclude for found in filters if found.facts == [fact.name]]
    if not (header and of_lines and header.parent is fact and len(header.key) == 1):
        return []
    undone, order = " OR ".join(f"({condition})" for condition in of_lines), header.via[0].sql
    emptied = (
        f"SELECT {order} {star.source_for(undone, lookups_only=True)} WHERE {order} IS NOT NULL "
        f"GROUP BY {order} HAVING min(CASE WHEN {undone} THEN 1 ELSE 0 END) = 1"
    )
    condition = f"{header.key[0].sql} IN ({emptied})"
    of_orders = [found.exclude for found in filters if header.name in found.facts]
    # It costs a pass over the lines, so it is kept only where the orders' own marks miss some.
    if not star.marks_more_rows(condition, of_orders):
        return []
    description = "orders with no line left don't count"
    return [StandingFilter(description=description, exclude=condition, facts=[header.name])]


def by_cancellation_tables(star: Star) -> Marked:
    """A table that lists the cancelled orders."""
    survey, sale_table = star.fact.survey, star.sale_tables[-1]
    for place in (Place(survey, table) for table in survey.tables):
        is_list = set(place.words) & {*flags.CANCELLING.split(), "deleted"} and place.table.kind == "table"
        for link in star.joins.links_to(place, [sale_table.table]) if is_list else ():
            if len(link.columns) == 1:
                (theirs,), (own,) = place.all_named(link.columns), sale_table.all_named(link.target_columns)
                condition = f"{own.sql} IN (SELECT {theirs.sql} FROM {place.source})"
                description = f"sales listed in {place.name} don't count"
                yield StandingFilter(description=description, exclude=condition), own


def by_status_history(star: Star) -> Marked:
    """A table with a row for each status that an order has had."""
    survey, sale_table = star.fact.survey, star.sale_tables[-1]
    for place in (Place(survey, table) for table in survey.tables):
        is_a_history = {"history", "status", "log", "event"} & set(place.words)
        if not (to_sale := next(iter(star.joins.links_to(place, [sale_table.table]) if is_a_history else ()), None)):
            continue
        (theirs, *_), (own, *_) = place.all_named(to_sale.columns), sale_table.all_named(to_sale.target_columns)
        sources = dict.fromkeys(place.fields, place.source)
        for link in (link for link in star.joins.links(place.table) if link is not to_sale):
            names = Place(survey, link.table)
            on = f"{names.all_named(link.target_columns)[0].sql} = {place.all_named(link.columns)[0].sql}"
            sources |= dict.fromkeys(names.fields, f"{place.source} JOIN {names.source} ON {on}")
        for item in (item for item in sources if item.column.kind == "text" and is_status(item)):
            # A draft, or a failed payment, may have gone on to become a sale.
            if undone := [v for v in by_verdict(item, verdicts.of_status)("no sale") if is_plainly_undone(v)]:
                listed = f"SELECT {theirs.sql} FROM {sources[item]} WHERE {excluding(item, undone).exclude}"
                description = f"sales that {place.name} shows as {listing(undone, 'or')} don't count"
                yield StandingFilter(description=description, exclude=f"{own.sql} IN ({listed})"), own


def by_marks_on_a_header(star: Star) -> Marked:
    """A table that no join leads to, but that has the sale's number and customer, and marks some as void."""
    order = star.order
    joined = {place.table for place in star.places} | set(star.fact.parts)
    for place in (Place(star.fact.survey, table) for table in star.fact.survey.tables if table not in joined):
        theirs = order and place.named(order.column.name)
        if not (order and theirs and any(concept_of(item.stem) == "customer" for item in place.fields)):
            continue
        for item in (item for item in place.fields if item.has(flags.CANCELLING) and len(set(item.values)) > 1):
            if found := flags.by_flag(item):
                found.description = f"rows marked by {item.reference} don't count"
                found.exclude = f"{order.sql} IN (SELECT {theirs.sql} FROM {place.source} WHERE {found.exclude})"
                yield found, order
