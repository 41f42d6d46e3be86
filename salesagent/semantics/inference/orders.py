"""Counts orders, and finds what the business calls them: dockets, jobs or loads."""

import re
from itertools import combinations

from salesagent.database.dialect import words as word_set
from salesagent.formatting import listing
from salesagent.semantics.inference import verdicts
from salesagent.semantics.inference.amounts import Amount
from salesagent.semantics.inference.dates import find_date
from salesagent.semantics.inference.documented_codes import documented_meanings
from salesagent.semantics.inference.metrics import Metrics
from salesagent.semantics.inference.naming import PIECES_OF_BUSINESS, THINGS, concept_of, is_understood
from salesagent.semantics.inference.numbers import first_numbers
from salesagent.semantics.inference.order_numbers import counts_orders
from salesagent.semantics.inference.roles import role_of, with_role
from salesagent.semantics.inference.star import Star
from salesagent.semantics.inference.status_columns import by_verdict, is_type
from salesagent.semantics.inference.survey import LINE_WORDS, Field, Place
from salesagent.semantics.model import Dimension, Inferred, Metric
from salesagent.spelling import phrase_key, plural, singular_key

_NO_DOCUMENTS = LINE_WORDS | word_set("""
    header log book roll ledger register hist history sold daybook export extract report summary record business all
    sheet1 file list main new flat revenue till daily tracker
""")
_CREDIT_NOTE = re.compile(
    r"(sales? )?credit( ?(note|memo))?|cn|cm|crn|crm|crd?|gutschrift|avoir|abono|creditnota|nota de credito"
)


def add_orders(star: Star, metrics: Metrics, found: Inferred) -> None:
    fact, place = star.fact, star.sale_tables[-1]
    is_daily = found.facts[fact.name].grain == "day"
    counts = list(filter(counts_orders, fact.fields))
    order = _key_of_an_order(star, is_daily=is_daily)
    if order and place is fact and _starts_anew_in_each_part(order):
        if order.variety < 1:
            return
        order = None
    if counted := first_numbers(counts):
        metrics.add_sum(
            "orders",
            fact,
            Amount.of(counted),
            unit="number",
            synonyms=[plural(counted.field.words[0])] * (not counted.field.has("order number count")),
        )
    elif order:
        key = _whole_key(star, order)
        number = " || '-' || ".join(f"CAST({item.sql} AS varchar)" for item in key) if key[1:] else key[0].sql
        reference = listing([item.reference for item in key])
        found.dimensions["order"] = Dimension(
            sql=number, synonyms=_names_of_an_order(star, order, found.metrics.get("units"))
        )
        for other in (d for name, d in found.dimensions.items() if name != "order" and "product" in d.synonyms):
            other.synonyms = [word for word in other.synonyms if (word,) != order.stem]  # Event # numbers the orders
        _settle_shared_names(found.dimensions)
        # A document that only takes goods back is no order.
        size = star.money.quantity if place is fact else first_numbers(with_role(place, "amount"))
        is_sale = f"coalesce({size.sql}, 0) >= 0" if size and min(size.values) < 0 else None
        is_sale = " AND ".join(filter(None, [is_sale, metrics.without_credits(place)])) or None
        description = f"number of different {reference}" + ", without negative ones" * bool(is_sale)
        if is_credit := _credit_notes([place, *(p for p in star.lookups if p.parent is place)]):
            counting = {"fact": place.name, "count_distinct": number}
            synonyms, named = ["credit memos"], f"number of different {reference} that are credits"
            metrics.add("credit_notes", **counting, where=is_credit, description=named, synonyms=synonyms)
            if not is_sale:
                is_sale = place.survey.dialect.not_true.format(is_credit)
                description += ", without credits"
        metrics.add(
            "orders", fact=place.name, count_distinct=number, counts="order", where=is_sale, description=description
        )
    elif is_daily and not LINE_WORDS & set(fact.words):
        metrics.add(
            "orders",
            fact=fact.name,
            count="*",
            where=metrics.without_credits(fact),
            description=f"rows of {fact.title}",
            unsure="no order number was found",
            synonyms=_names_of_a_row(star),
        )
    if "orders" in found.metrics:
        metrics.add("average_order_value", formula="revenue / orders", unit="money")


def _settle_shared_names(dimensions: dict[str, Dimension]) -> None:
    """A course is the course title sooner than the order, and a job is the order sooner than the job's event."""
    order = dimensions["order"]
    for word in order.synonyms:  # a procedure is what a list of procedure codes names
        if (listed := dimensions.get(f"{word}_code")) and "product" in listed.synonyms:
            listed.synonyms.append(word)
            order.synonyms = [other for other in order.synonyms if other != word]
    for name, other in ((name, other) for name, other in dimensions.items() if other is not order):
        for word in set(order.synonyms) & set(other.synonyms):
            (order if word in name.split("_") else other).synonyms.remove(word)


def _names_of_a_row(star: Star) -> list[str]:
    """The placements of a table of that name. A row of pizzas may be for several."""
    own = [word for word in star.fact.words if word not in _NO_DOCUMENTS]
    is_named_for_them = bool(own) and not (is_understood(tuple(own)) or star.money.quantity)
    pieces = [place.words[-1] for place in star.places[:5] if place.words[-1] in PIECES_OF_BUSINESS]
    is_named_for_them |= concept_of(tuple(own)) == "order" and own[-1] not in ("sale", "order")
    return list(map(plural, dict.fromkeys(pieces + [" ".join(own), *own[-1:]] * is_named_for_them)))


def _credit_notes(places: list[Place]) -> str | None:
    """The condition for them, in a table of several types of document."""
    for item in (item for place in places for item in place.fields if is_type(item) and item.column.kind == "text"):
        if credits := [
            v
            for v in by_verdict(item, verdicts.of_type)("credit")
            if _CREDIT_NOTE.fullmatch(phrase_key(documented_meanings(item).get(v, v)))
        ]:
            return f"{item.sql} IN ({', '.join(map(item.place.survey.dialect.literal, credits))})"
    return None


def _key_of_an_order(star: Star, *, is_daily: bool) -> Field | None:
    order, place = star.order, star.sale_tables[-1]
    if star.header and star.header.key[1:] and not (order and order.place is star.header):
        return max(star.header.key, key=lambda item: item.variety)
    if order and not (is_daily or star.header) and order.variety == 1 and not order.has("order deal invoice bill"):
        order = None  # the key of a row of monthly totals
    is_an_entry = place.words in (("entry",), ("custom", "entry"))
    is_of_lines = (LINE_WORDS & set(place.words) and not is_an_entry) or place.words[-1] == "payment"
    if order or not is_daily or (place.concept != "order" and is_of_lines):
        return order
    # Many warehouses declare no keys.
    key = place.all_named(place.table.primary_key) or [
        f
        for f in place.fields
        if f.variety == 1
        and (f.words in (("id",), (*place.words, "id")) or (f.words == place.words and not role_of(f)))
    ]
    return key[0] if len(key) == 1 else None


def _whole_key(star: Star, order: Field) -> list[Field]:
    """Each shop or till may number its receipts from 1, and each year its invoices."""
    if star.header:
        return star.header.key if order.variety < 1 and order in star.header.key else [order]
    if order.variety == 1:
        return [order]
    fields, dated = order.place.fields, find_date([order.place]).date or ""
    if not (day := next((f for f in fields if f.sql in dated and f.variety < 1), None)):
        return [order]

    def days_each(*key: Field) -> float:
        keys = list(zip(*(item.sample for item in key), strict=True))
        return len(set(zip(keys, (str(value)[:10] for value in day.sample), strict=True))) / len(set(keys))

    if not order.sample or days_each(order) <= 1.1:
        return [order]
    scopes = [
        f for f in fields if concept_of(f.stem) == "store" or f.has("till register terminal location year series")
    ]
    scopes = [item for item in scopes if item is not order and 1 < len(set(item.sample)) <= len(item.sample) / 10]
    keys = ([*chosen, order] for size in (1, 2) for chosen in combinations(scopes, size))
    return next((key for key in keys if days_each(*key) == 1), [order])


def _starts_anew_in_each_part(order: Field) -> bool:
    """Then one number stands for several orders."""
    samples = [
        order.place.survey.sample(table).get(order.column.name, []) for table in (order.place.table, *order.place.parts)
    ]
    is_shared = sum(len(set(sample)) for sample in samples) > len({number for sample in samples for number in sample})
    return is_shared and not order.place.overlap_key


def _names_of_an_order(star: Star, order: Field, units: Metric | None) -> list[str]:
    place = star.sale_tables[-1]
    is_a_row_each = place is star.header or place.concept == "order" or order.variety == 1
    titles = [tuple(w for w in words if w not in _NO_DOCUMENTS) for words in (order.stem, place.words * is_a_row_each)]
    titles += [place.words[-1:]] * (place.words in (("entry",), ("custom", "entry"), ("report",)))
    titles += [("entry",)] * (place.words[0] == "entry" and place is star.header)
    names = {" ".join(words) for words in titles if concept_of(words) not in THINGS}
    # The "hire" of hire_contracts, the "job" of a job_date, and the rental that a payment is for.
    parts = {word for words in titles if words[1:] for word in words}
    # But a project that is billed in stages is not its invoices.
    repeated = [p for p in star.places[:5] if p.parent is place and p.via[0].variety < 0.9]
    nearby = [item.words for item in place.fields if item.words[1:] and all(item not in p.via for p in repeated)]
    nearby += [p.words[-1:] for p in star.places[:5] if p not in repeated]
    parts |= {word for words in nearby for word in words if word in PIECES_OF_BUSINESS and is_a_row_each}
    parts = {
        word for word in parts if word in PIECES_OF_BUSINESS or (word in place.words and not is_understood((word,)))
    }
    parts |= {"delivery"} & set(place.words)
    dates = [item.words for item in place.fields if item.has("date")]
    parts |= {"delivery"} if dates == [("delivery", "date")] and is_a_row_each else set()
    parts |= {"repair order"} if order.column.name.lower().startswith("ro_") else set()
    parts |= {words[-1] for words in titles if concept_of(words) == "order"}
    parts |= {"booking" for item in place.fields if item.has("booked") and is_a_row_each}
    names |= parts - _words_in_values(star.places) if parts else set()
    names -= set(units.synonyms if units else ()) - set(order.stem)  # a row of tyre_sales may be for four tyres
    return sorted(name for name in names - {"order", "sale", ""} if not name.endswith(" sale"))


def _words_in_values(places: list[Place]) -> set[str]:
    """ "Trade sales" are those of a customer type, if there is one, though the table is called trade_orders."""
    kinds = (item for place in places for item in place.fields if item.column.kind == "text")
    few = (values for item in kinds if len(values := set(item.values)) <= 60)
    return {word for values in few for value in values for word in singular_key(str(value)).split()}
