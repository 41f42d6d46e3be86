"""Finds the table that records the sales, and the header that its rows belong to."""

from itertools import chain

from salesagent.database.dialect import words as word_set
from salesagent.semantics.inference.dates import find_date, has_own_date
from salesagent.semantics.inference.joins import Joins
from salesagent.semantics.inference.key_names import may_refer_to
from salesagent.semantics.inference.naming import (
    CONCEPTS,
    PIECES_OF_BUSINESS,
    THINGS,
    concept_of,
    is_understood,
    table_words,
)
from salesagent.semantics.inference.numbers import read_numbers
from salesagent.semantics.inference.partners import keys_to_orders
from salesagent.semantics.inference.roles import amount_rank, taxes_in, with_role
from salesagent.semantics.inference.signs import (
    LASTING,
    amount_by_values,
    holds_lines_of,
    is_a_catalogue,
    is_in_cents_or_so,
    is_named,
    is_priced_by_a_list,
    is_rarer,
    is_time_at_a_rate,
    marks_cancellations,
    referred_by,
    signs_of_selling,
)
from salesagent.semantics.inference.survey import LINE_WORDS, Place, Survey
from salesagent.spelling import name_words

_NOT_SALES = word_set("""
    supplier vendor procurement expense salary payroll cart wishlist quote quotation return refund target budget quota
    forecast goal inventory stock price commission shipment po credit tax discount promotion demand balance
    estimate backorder basket bought standing template
""")
_COPIES = word_set("legacy archive old backup bak staging tmp temp copy summary agg test log")
_LISTS_OF_KINDS = word_set("status type kind category channel source method reason priority state stage")
_LEAST_SCORE = 5
_MOST_LOOKED_INTO = 12  # tables, each of which has to be sampled


def candidates(survey: Survey, joins: Joins) -> list[tuple[int, Place]]:
    """Tables that may hold sales, each with its score, likeliest first."""
    scores = {place: _score(place) for place in (Place(survey, table) for table in survey.tables)}
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    likely = [place for place in ranked[:8] if scores[place] >= _LEAST_SCORE]
    is_a_book = {p: p.words[-1] == "log" and scores[p] >= -4 and not likely for p in ranked}  # and no trail of changes
    priced = [p for p in ranked if (scores[p] >= 0 or is_a_book[p] or _is_of_shipments(p)) and _has_money(p)]
    doubtful = [place for place in likely if may_be_of_buying(place) or _is_a_summary(place)]
    is_named_so = any(_is_named_as_sales(p) and not settles_an_order(p) for p in likely if p not in doubtful)
    if doubtful or not is_named_so:
        looked_into = [place for place in priced if place not in doubtful][:_MOST_LOOKED_INTO]
        selling = {place: count for place in looked_into if (count := signs_of_selling(place, joins)) > 1}
        likely = [place for place in likely if not (selling and place in doubtful)]
        if not is_named_so:
            scores |= {place: min(max(scores[place], 0), 4) + 2 * count for place, count in selling.items()}
            likely += [place for place in selling if place not in likely]
    for last_resort in (is_time_at_a_rate, _sells_under_any_name, is_priced_by_a_list):
        likely = likely or [place for place in ranked[: 3 * _MOST_LOOKED_INTO] if last_resort(place, joins)]
    unnamed = [place for place in priced if place not in likely and any(may_refer_to(place, o) for o in likely)]

    def headers_of(place: Place) -> list[Place]:
        referred = {link.table for link in joins.links(place.table)}
        return [other for other in likely if other.table in referred and _may_be_lines_of(place, other)]

    def standing(place: Place) -> int:
        """Lines come before their header, whose total says nothing about products."""
        is_payment = settles_an_order(place) and not (with_role(place, "quantity") or LINE_WORDS & set(place.words))
        return max([scores[place] - 4 * is_payment, *(scores[other] + 1 for other in headers_of(place))])

    likely += [
        place for place in unnamed[:_MOST_LOOKED_INTO] if any(holds_lines_of(place, o) for o in headers_of(place))
    ]
    return [(scores[place], place) for place in sorted(likely, key=standing, reverse=True)]


def _sells_under_any_name(place: Place, joins: Joins) -> bool:
    """Priced rows with a date and a buyer, of their own or a step away; or a stock book that notes its sales."""
    if not _has_money(place) or may_be_of_buying(place) or _is_named_as_a_copy(place):
        return False
    against = _against_sales(place)
    if against <= {"stock", "inventory"} and _notes_its_sales(place):
        return True
    if against:
        return False
    parents = referred_by(place, joins)
    events = [place, *(parent for parent in parents if parent.concept not in THINGS)]
    further = [other for event in events[1:] for other in referred_by(event, joins)]
    has_a_buyer = any(other.concept == "customer" for other in (*parents, *further))
    has_a_buyer = has_a_buyer or any("customer" in _referred_concepts(event) for event in events)
    is_charged = (
        with_role(place, "discount") or taxes_in(place) or (with_role(place, "price") and with_role(place, "quantity"))
    )
    has_a_buyer = has_a_buyer or bool(taxes_in(place) and marks_cancellations(place))
    return (
        has_a_buyer
        and bool(is_charged or with_role(place, "cost") or place.words[-1] == "charge")
        and bool(find_date(events).date)
    )


def _notes_its_sales(place: Place) -> bool:
    is_sold = any(item.has("sold sale") for item in (*with_role(place, "price"), *with_role(place, "amount")))
    is_dated_so = any(item.has("sold sale") and item.has("date on at") for item in place.fields)
    kinds = {str(value).lower() for item in place.fields if item.has("type kind") for value in item.values}
    has_particulars = "customer" in _referred_concepts(place) or bool(with_role(place, "quantity"))
    return (is_sold and is_dated_so) or ("sale" in kinds and has_particulars)


def billed_elsewhere(fact: Place, joins: Joins) -> Place | None:
    """Where only payments were recognised: a table of dated work for the same customers, with sums that were not."""
    is_money_in = fact.words[-1] in ("payment", "receipt") and not (with_role(fact, "quantity") or taxes_in(fact))
    if not is_money_in or "product" in _referred_concepts(fact) or len(fact.survey.tables) > 3 * _MOST_LOOKED_INTO:
        return None
    theirs = {link.table for link in joins.links(fact.table)}
    for place in (Place(fact.survey, table) for table in fact.survey.tables if table is not fact.table):
        is_work = place.concept not in THINGS and not is_named_as_no_sales(place) and not is_rarer(place, fact)
        sums = (f for f in place.fields if f.column.kind == "number" and not f.is_key)
        sums = (item for item in sums if (numbers := read_numbers(item)) and is_in_cents_or_so(numbers.values))
        if is_work and any(sums) and has_own_date(place):
            referred = {link.table for link in joins.links(place.table)}
            if theirs & {place.table, *referred, *(link.table for table in referred for link in joins.links(table))}:
                return place
    return None


def find_unnamed_amounts(survey: Survey, joins: Joins) -> bool:
    """As a last resort, in the tables that look like sales but for their money."""
    places = [Place(survey, table) for table in survey.tables if len(survey.tables) <= 3 * _MOST_LOOKED_INTO]
    for place in (p for p in places if p.concept not in THINGS and _NOT_SALES.isdisjoint(p.words)):
        if signs_of_selling(place, joins) > 2 and (item := amount_by_values(place)):
            survey.amounts_by_values.add(item.column)
    return bool(survey.amounts_by_values)


def is_named_as_no_sales(place: Place) -> bool:
    return not (_NOT_SALES | _COPIES).isdisjoint(place.words)


def is_staged(place: Place) -> bool:
    """By its name as written, since its plain words lack the stg."""
    return not {"stg", "staging"}.isdisjoint(name_words(place.table.name))


def may_be_of_buying(place: Place) -> bool:
    others = (item for item in place.fields if not (item.is_key and item.stem == place.words[-1:] != place.words))
    parties = {concept_of(tuple(word for word in item.stem if word != "name")) for item in others}
    is_called_so = "supplier" in parties or not {"purchase", "supply"}.isdisjoint(place.words)
    return is_called_so and parties.isdisjoint({"customer", "order"}) and "sale" not in place.words


def _is_a_summary(place: Place) -> bool:
    return not {"agg", "summary", "monthly", "rollup"}.isdisjoint(place.words)


def _is_of_shipments(place: Place) -> bool:
    """A shipment's money is mostly a cost, but it is what a forwarder sells, and a packer prices its lines."""
    is_sold = any(item.has("sell sale revenue billed invoice") for item in with_role(place, "amount"))
    is_sold = is_sold or bool(LINE_WORDS & set(place.words) and with_role(place, "price"))
    return _NOT_SALES.intersection(place.words) == {"shipment"} and is_sold


def _has_money(place: Place) -> bool:
    return bool(with_role(place, "amount") or with_role(place, "price")) and place.concept not in THINGS


def _is_named_as_a_copy(place: Place) -> bool:
    """A laboratory sells tests."""
    is_of_tests = place.words[-1] == "test" and not any(map(concept_of, zip(place.words))) and "line" not in place.words
    return not (_COPIES - {"test"} if is_of_tests else _COPIES).isdisjoint(place.words)


def _may_be_lines_of(place: Place, other: Place) -> bool:
    if LINE_WORDS & set(place.words):
        return True
    if with_role(place, "quantity") and (other.concept == "order" or _is_part_of(place, other)):
        return not (has_own_date(place) and is_rarer(place, other))
    return bool(with_role(place, "price")) and holds_lines_of(place, other)


def _is_part_of(place: Place, other: Place) -> bool:
    """As job_charges are of jobs."""
    return place.words[:-1] == other.words


def settles_an_order(place: Place) -> bool:
    """As a table of receipts does, whose rows each say what was paid for an invoice."""
    is_of_an_order = any(
        f.is_key and f.stem not in ((), place.words) and concept_of(f.stem) in ("order", None) for f in place.fields
    )
    is_money_in = any(item.has("paid received") for item in with_role(place, "amount")[:1])
    is_bare = (
        len(place.fields) <= 6 and not with_role(place, "quantity") and any(f.has("mode method") for f in place.fields)
    )
    is_beside_sales = is_bare and any("sale" in table_words(table.name) for table in place.survey.tables)
    return (is_of_an_order and is_money_in) or (
        (is_of_an_order or is_beside_sales) and place.words[-1] in ("payment", "receipt")
    )


def _referred_concepts(place: Place) -> set[str | None]:
    return {concept_of(item.stem) for item in place.fields if item.is_key and item.stem != place.words}


def _is_named_as_lines(place: Place) -> bool:
    refers_to, is_named_so = _referred_concepts(place), bool(LINE_WORDS & set(place.words))
    quantity, price = bool(with_role(place, "quantity")), bool(with_role(place, "price"))
    has_money = price or bool(with_role(place, "amount"))
    return (
        (is_named_so and ("order" in refers_to or (quantity and len(place.words) > 1)))
        or (place.words[-1] in LINE_WORDS - {"item"} and len(place.words) > 1 and has_money and bool(refers_to))
        or ((quantity or price) and refers_to >= {"order", "product"})
        or (quantity and price and any(item.is_key and item.stem == place.words[:-1] != () for item in place.fields))
    )


def _is_named_as_sales(place: Place) -> bool:
    is_business = place.words[-1] in PIECES_OF_BUSINESS and "customer" in _referred_concepts(place)
    is_called_so = not (CONCEPTS["order"] | {"revenue", "pos", "sold", "billing"}).isdisjoint(place.words)
    return is_business or is_called_so or _is_named_as_lines(place)


def _against_sales(place: Place) -> frozenset[str]:
    """The words of its name that say it holds something else. Credits that are bought are sold."""
    is_bought = place.words[0] == "credit" and place.words[1:2] in (
        ("purchase",),
        ("order",),
        ("sale",),
        ("top",),
        ("topup",),
    )
    return _NOT_SALES.intersection(place.words[is_bought:])


def _score(place: Place) -> int:
    words, tables = set(place.words), place.survey.tables
    amounts = [amount_rank(item) for item in with_role(place, "amount")]
    quantity, price = bool(with_role(place, "quantity")), bool(with_role(place, "price"))
    refers_to, is_line, is_sale = _referred_concepts(place), _is_named_as_lines(place), _is_named_as_sales(place)
    if not (amounts or price or (quantity and is_sale) or (is_line and refers_to >= {"order", "product"})):
        return 0
    is_dated = any(item.column.kind == "date" or item.has("date month year time") for item in place.fields)
    is_buying = {"purchase", "order"} <= words or ("supplier" in refers_to and "purchase" in words)
    is_buying |= (
        "purchase" in words and "customer" not in refers_to and any("sale" in table_words(t.name) for t in tables)
    )
    is_of_supplies = place.words[1:] == ("purchase",) and not is_understood(place.words[:1]) and len(tables) > 1
    is_buying |= is_of_supplies and not any(
        (item.is_key and item.stem) or concept_of(item.stem[:1]) == "customer" for item in place.fields
    )
    is_thing = place.concept in THINGS and not is_sale and "order" not in refers_to
    named = {concept_of(tuple(word for word in item.words if word != "name")) for item in place.fields}
    is_ledger = bool(named & {"customer", "product"}) and any(item.column.kind == "date" for item in place.fields)
    points = [
        (5, is_sale),
        (3, len(tables) == 1 or (is_ledger and not is_sale)),
        (2, max(amounts, default=0) >= 4),
        (2, bool(amounts) or (quantity and price)),
        (1, quantity),
        (1, is_dated or "order" in refers_to),
        (len(refers_to & {"customer", "product", "order", "rep", "store"}), True),
        (-3 if is_sale else 2, "payment" in words and (is_sale or "customer" in refers_to)),
        (-12, is_buying or bool(_against_sales(place))),
        (-8, (is_thing or (place.words[-1] in _LISTS_OF_KINDS and not is_dated)) and len(tables) > 1),
        (
            -4,
            _is_named_as_a_copy(place) and not all(_COPIES & set(table_words(table.name)) for table in tables),
        ),
        (-5, "view" in place.table.kind and any(table.kind == "table" for table in tables)),
    ]
    return sum(value for value, applies in points if applies)


def header_of(fact: Place, places: list[Place]) -> Place | None:
    """By its name, because the fact is named as its lines, or because the customer is known through it."""
    parents = [
        p for p in places if p.parent is fact or (p.parent and p.parent.parent is fact and keys_to_orders(p.parent))
    ]
    parents = [place for place in parents if not (keys_to_orders(place) or _only_follows(place, fact))]
    keyed = (p for p in parents if p.key[1:] and fact.table.primary_key and _is_a_customers_document(p, fact))
    stem = tuple(word for word in fact.words if word not in LINE_WORDS)
    if stem == fact.words and any(_is_part_of(fact, place) and place.concept not in THINGS for place in parents):
        stem = stem[:-1]
    named = (place for place in parents if stem != fact.words and set(place.words) - {"header"} == set(stem))
    named = (place for place in named if LINE_WORDS & set(fact.words) or not is_named(place))
    akin = (
        place
        for place in parents
        if stem not in ((), fact.words) and place.words[: len(stem)] == stem and not (place.concept or is_named(place))
        if place.words[-1] not in _LISTS_OF_KINDS
    )
    is_line = fact.concept != "order" and not any(place.concept == "customer" for place in parents)
    is_line = is_line and not (has_own_date(fact) and any(item.has("status stage") for item in fact.fields))
    events = (place for place in parents if is_line and _is_a_customers_event(place, places))
    shaped = (place for place in parents if is_line and holds_lines_of(fact, place))
    orders = (place for place in parents if place.concept == "order" and not is_a_catalogue(place))
    dating = (place for place in parents if is_line and _is_its_only_date(place, fact, places))
    return next(chain(named, keyed, orders, akin, events, shaped, dating), None)


def _is_its_only_date(place: Place, fact: Place, places: list[Place]) -> bool:
    """A customer's project or tab, for rows that have no date of their own."""
    has_customer = any(other.parent is place and other.concept == "customer" for other in places)
    is_an_event = has_customer and not place.concept and place.words[-1] not in LASTING - {"agreement"}
    return is_an_event and not find_date([fact]).date and bool(find_date([place]).date)


def _only_follows(place: Place, fact: Place) -> bool:
    """As a receipt does the invoice that it settles, where some invoices have none."""
    is_whole = not LINE_WORDS & set(fact.words) and has_own_date(fact) and all(item.variety == 1 for item in place.via)
    return is_whole and settles_an_order(place)


def _is_a_customers_document(place: Place, fact: Place) -> bool:
    """Whose key, with a line's number, is the fact's."""
    is_part = {item.column.name for item in place.via} < set(fact.table.primary_key)
    parties = (item for item in place.fields if item.is_key and item not in place.key)
    return is_part and any(concept_of(item.stem) == "customer" for item in parties)


def _is_a_customers_event(place: Place, places: list[Place]) -> bool:
    """Such as a stay or a job, whose charges the fact holds. A subscription outlasts any one sale."""
    is_dated = any(item.column.kind == "date" or item.has("date on at") for item in place.fields)
    has_customer = any(other.parent is place and other.concept == "customer" for other in places)
    has_name = any(item.has("name title") for item in place.fields)
    return is_dated and has_customer and not (place.concept or has_name or place.words[-1] in {*LASTING, "contract"})
