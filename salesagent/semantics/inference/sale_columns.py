"""The dimensions among a sale's own columns."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

from salesagent.semantics.inference.candidates import (
    ADDRESS_ROLES,
    GEOGRAPHY,
    NOT_DIMENSIONS,
    Candidate,
    also_called,
    are_companies,
    has_many_values,
    holds_states,
    holds_statuses,
    is_category,
    short_names,
)
from salesagent.semantics.inference.documented_codes import documented_meanings, in_words
from salesagent.semantics.inference.flags import is_yes_or_no
from salesagent.semantics.inference.labels import Label, is_one_to_one, keeps_its_name, label_of, name_for_codes
from salesagent.semantics.inference.naming import DEALS, THINGS, WARES, concept_of, is_understood
from salesagent.semantics.inference.numbers import Numbers
from salesagent.semantics.inference.prices import spread
from salesagent.semantics.inference.roles import role_of
from salesagent.semantics.inference.survey import LINE_WORDS, Field, Place
from salesagent.semantics.model import Dimension

_CONTACTS, _ACCOUNTS = (("contact", "name"), ("contact",)), (("account", "code"), ("account",))
_BUYING_TRADES = (
    "grower farmer farm builder contractor importer exporter distributor wholesaler employer homeowner firm business"
)
_OF_OTHER_TRADES = [(word, *end) for word in _BUYING_TRADES.split() for end in ((), ("name",))]
_OF_OTHER_TRADES += [("ordered", "by"), ("school", "district")]
_ALSO_KINDS = (("service",), ("material",), ("part",))


def of_sale_table(place: Place, taken: Sequence[Field], owner: str) -> Iterator[Candidate]:
    """A fact's or header's own columns. In one flat table, customers and products are among them."""
    free = [item for item in place.fields if item not in taken and not _is_measure(item) and not item.numbers_the_lines]
    for concept in THINGS:
        about = [item for item in free if _thing_in(item) == concept]
        keys = [item for item in about if item.is_key and item.values]
        key = min(keys, key=lambda item: item.variety > 0.98, default=None)  # one for every row may be the line's
        label = _label(place, concept, about, key, free)
        shown = label[1] if label else list(filter(None, [key]))
        if len(shown) == 1 and (name := name_for_codes(shown[0], free)):
            key, label = shown[0], (name.sql, [name])
        if label or (key and not (place.table.primary_key == (key.column.name,) and LINE_WORDS & set(place.words))):
            sql, parts = label or (in_words(key) if key else "", [])
            free = [item for item in free if item not in parts and item is not key]
            dimension = Dimension(sql=sql, key=key.sql if key and parts and _identifies(key, parts[0]) else None)
            if concept == "customer" and not key and (email := _email_of_namesakes(parts)):
                dimension.key = f"coalesce(nullif(lower(trim({email.sql})), ''), {sql})"
            synonyms = [" ".join(_without_name(item)) for item in about[:1]]
            synonyms += [name for item in parts[:1] for name in also_called(item.column.name)]
            synonyms += ["company"] * (concept == "customer" and are_companies(parts))
            synonyms += [" ".join(item.words) for item in parts if key and _is_other_name(key, item)]
            yield Candidate(concept, "", dimension, place, is_thing=True, synonyms=synonyms)
    named = {_without_name(item) for item in free if not item.is_key and is_category(item)}
    free = [item for item in free if not (item.is_key and item.stem in named)]  # a county's number, beside its name
    free = [item for item in free if not (item.is_key and any(_names_it(other, item) for other in free))]
    for item in free:
        is_worded = is_category(item) and not item.has("cancelled void voided deleted")
        if is_worded or _is_bare_code(item) or documented_meanings(item):
            yield _of_sale_column(item, owner)


def _label(place: Place, concept: str, about: list[Field], key: Field | None, free: list[Field]) -> Label | None:
    """By the columns' names. `about` are those that are named for the thing."""
    is_of_lines = LINE_WORDS & set(place.words) or place.words[-2:] == ("order", "product")
    namings = [("description",), *([("name",), ("title",)] if is_of_lines else [])]
    descriptions = [item for item in free if item.words in namings and concept == "product"]
    descriptions = [item for item in descriptions if key or (is_of_lines and item.variety < 0.5)]
    label = label_of([item for item in about if not item.is_key] + descriptions)
    if concept == "product" and label and len(label[1]) == 1 and label[1][0].words in _ALSO_KINDS:
        finest = max((f for f in about if is_category(f)), key=lambda item: item.variety, default=label[1][0])
        return finest.sql, [finest]  # a menu item, and not the lunch service
    if label := label or label_of([item for item in free if key and _is_name_beside(key, item)]):
        return label
    is_alone = len(about) == 1 and is_category(about[0]) and len(set(about[0].values)) > 2
    is_alone = is_alone and (
        about[0].has("rep salesperson") or about[0].words == ("menu", "item") or _is_always_billed(about[0])
    )
    others = chain(
        (item for item in about if item.has("by to manager executive team contact party")),
        about if is_alone else (),
        (item for item in free if key and _is_other_name(key, item)),
    )
    return next(((item.sql, [item]) for item in others), None)


def _is_always_billed(item: Field) -> bool:
    return item.words == ("billing", "company") and len(item.values) == len(item.sample)


def _of_sale_column(item: Field, owner: str) -> Candidate:
    words = tuple(word for word in item.stem if word not in ("name", "flag", "yn")) or item.words
    words = item.words if item.words == ("discount", "code") else words
    words = ("code", "number") if words == ("number",) else words  # or "number of invoices" would name it
    if words[0] == "is" and words[1:] and is_yes_or_no(item):
        words = words[1:-1] if words[2:] and words[-1] == "order" else words[1:]
    has_owner = concept_of(words[:1]) in THINGS or words[0] in ADDRESS_ROLES
    has_owner |= words[0] == "origin" and any(other.has("destination") for other in item.place.fields)
    if has_owner and len(words) > 1 and words[-1] in GEOGRAPHY | {"segment", "category"}:
        return Candidate(words[-1], words[0], Dimension(sql=item.sql), item.place)
    words = ("status",) if words == ("state",) and holds_statuses(item) else words
    words = ("state",) if holds_states(item) else words
    is_addressee = len(words) == 1 and words[0] in ADDRESS_ROLES and item.words != ("destination",)
    is_side = is_addressee or has_many_values(item) or words == ("name",)
    is_side |= item.has("name") and len(words) == 1 and concept_of(words) == "order"  # a deal's name is not the deal
    return Candidate(
        " ".join(item.words if is_side else words),
        owner,
        Dimension(sql=in_words(item)),
        item.place,
        is_side,
        synonyms=also_called(item.column.name),
        short_names=[] if is_side else short_names(words, item.place),
    )


def promote_wares(candidates: list[Candidate], price: Numbers | None) -> None:
    """Where nothing is called a product, the one column of courses, say, or of dishes, holds the products."""
    named = [c for c in candidates if not any(f.is_key and f.sql == c.dimension.sql for f in c.place.fields)]
    bases = {candidate.base for candidate in candidates}
    wares = [c for c in named if not c.is_side and WARES & {c.base, c.base.removesuffix(" title")}] or [
        c  # the pizza of pizza_sales, or the one beside a pizza_category
        for c in named
        if not (c.is_side or is_understood(tuple(c.base.split())))
        and ((c.base in c.place.words and not c.place.parent) or f"{c.base} category" in bases)
    ]
    wares = wares or [c for c in named if c.base.split()[-1] == "model" and not c.is_side]
    wares = wares or _that_sets_the_price([c for c in named if not (c.is_side or c.is_thing)], price)
    if len(wares) == 1 and not any(candidate.base == "product" for candidate in candidates):
        ware = wares[0]
        ware.synonyms += [word for word in ware.place.words[:1] if word in WARES]
        ware.synonyms += re.findall("^(.+) (?:model|style)$", ware.base)
        ware.base, ware.is_thing = ware.base.removesuffix(" title"), True
        ware.synonyms += ["product", f"{ware.base} title"]
        for code in (c for c in candidates if c.base == ware.base and c is not ware):
            code.base, code.is_side = f"{ware.base} code", True


def _that_sets_the_price(candidates: list[Candidate], price: Numbers | None) -> list[Candidate]:
    """The column for each of whose values the price hardly varies."""
    if not price or len(price.values) < 100:
        return []
    spreads = {}
    for number, candidate in enumerate(candidates):
        for item in (item for item in price.field.place.fields if item.sql == candidate.dimension.sql):
            prices: dict[object, list[float]] = defaultdict(list)
            for name, paid in zip(item.sample, price.sample, strict=True):
                prices[name] += [paid] if paid else []
            if 4 < len(prices) < len(price.values) / 10:
                spreads[number] = sum(spread(values) for values in prices.values() if values)
    best = min(spreads, key=spreads.__getitem__, default=None)
    return [candidates[best]] if best is not None and 3 * spreads[best] < spread(price.values) else []


def _without_name(item: Field) -> tuple[str, ...]:
    return tuple(word for word in item.stem if word not in ("name", "first", "last", "full", "title", "description"))


def _thing_in(item: Field) -> str | None:
    """A first or last name that says no more is the customer's."""
    if item.words == ("stock", "code"):
        return "product"
    if item.words in (*_CONTACTS, *_ACCOUNTS) and _has_only_a_contact(item.place):
        return "customer" if item.has("contact") else None  # the account is the ledger's
    if _without_name(item) == ("party",):
        return None if any(f.has("customer") for f in item.place.fields) else "customer"
    if item.words in (("billing", "first", "name"), ("billing", "last", "name")):
        return None if any(f.has("customer") and (f.is_key or f.has("name")) for f in item.place.fields) else "customer"
    if item.words == ("name",) and _is_the_buyers_name(item):
        return "customer"
    if item.words in _OF_OTHER_TRADES and len(set(item.values)) > 25:
        return None if any(concept_of(_without_name(f)) == "customer" for f in item.place.fields) else "customer"
    is_of_a_pet = item.words == ("owner",) and item.place.words[-1] not in DEALS and len(set(item.values)) > 25
    return (
        "customer"
        if is_of_a_pet or item.words in (("first", "name"), ("last", "name"))
        else concept_of(_without_name(item))
    )


def _is_the_buyers_name(item: Field) -> bool:
    """A bare name beside an address to write to, or beside the item in a QuickBooks report."""
    fields = item.place.fields
    is_beside = any(f.words in (("email",), ("phone",)) for f in fields) and not LINE_WORDS & set(item.place.words)
    is_beside |= {("item",), ("type",), ("number",)} <= {f.words[f.words[0] == "document" :] for f in fields}
    has_another = any(f is not item and concept_of(_without_name(f)) == "customer" for f in fields)
    return is_beside and not has_another and item.variety < 0.95


def _has_only_a_contact(place: Place) -> bool:
    named = {item.words for item in place.fields if concept_of(_without_name(item)) == "customer"}
    contacts = [item for item in place.fields if item.words in _CONTACTS]
    has_few_accounts = all(
        3 * item.variety < contact.variety
        for item in place.fields
        if item.words == ("account",)
        for contact in contacts
    )
    return named <= set(_ACCOUNTS) and bool(contacts) and has_few_accounts


def _is_name_beside(key: Field, item: Field) -> bool:
    """A bare "name" right after an account's number is that account's."""
    is_next = (key, item) in pairwise(key.place.fields)
    return is_next and item.words == ("name",) and is_one_to_one(key, item)


def _is_other_name(key: Field, item: Field) -> bool:
    """A store_location of which each store_id has its own."""
    is_akin = item.words[:1] == key.words[:1] and is_category(item) and not item.has("name")
    return is_akin and len(set(key.values)) > 1 and is_one_to_one(key, item)


def _names_it(label: Field, key: Field) -> bool:
    """As category_name does a product_category_id."""
    is_akin = label.has("name") and _without_name(label) == key.stem[1:] and is_category(label)
    return is_akin and is_one_to_one(key, label)


def _identifies(key: Field, label: Field) -> bool:
    numbers_the_rows = key.variety == 1 and label.variety < 0.2 and concept_of(key.stem) == "product"
    is_of_variants = key.has("sku") and any(f.has("variation variant size color colour") for f in key.place.fields)
    return keeps_its_name(key, label) and not (numbers_the_rows or is_of_variants)


def _email_of_namesakes(label: list[Field]) -> Field | None:
    """With no id, an address tells two people of one name apart. The buyers of one company are not told apart."""
    own = {"email", "e", "mail", "address", *(word for item in label for word in item.words)} | {"customer"}
    email = next((f for f in label[0].place.fields if f.has("email mail") and set(f.words) <= own), None)
    if not email or are_companies(label) or len(email.values) < len(email.sample):
        return None
    names = list(zip(*(item.sample for item in label), strict=True))
    addresses = (str(address).strip().lower() for address in email.sample)
    pairs = {(name, address) for name, address in zip(names, addresses, strict=True) if any(name)}
    names = [name for name, _ in pairs]
    is_one_each = len(pairs) == len({address for _, address in pairs})
    return email if is_one_each and len(set(names)) < len(pairs) <= 1.25 * len(set(names)) else None


def _is_measure(item: Field) -> bool:
    """A "sales advisor" is named like an amount, but holds words."""
    worded = [value for value in item.values if isinstance(value, str) and not re.search(r"\d", value)]
    is_words = len(set(worded)) > 1 and len(worded) > 0.9 * len(item.values)
    return bool(role_of(item)) and not is_words


def _is_bare_code(item: Field) -> bool:
    """An id with few values and no table behind it, such as a warehouse's."""
    is_named = item.stem and not concept_of(item.stem) and not item.has(f"{NOT_DIMENSIONS} line")
    return bool(item.is_key and is_named and len(set(item.values)) > 1 and item.variety < 0.05)
