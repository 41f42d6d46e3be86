"""The dimensions of a table that the sales refer to."""

import re
from collections.abc import Iterator, Sequence

from salesagent.database.dialect import words as word_set
from salesagent.semantics.inference.candidates import (
    ADDRESS_ROLES,
    GEOGRAPHY,
    HEADS,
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
from salesagent.semantics.inference.key_names import says_merged
from salesagent.semantics.inference.labels import (
    Label,
    holds_codes,
    is_only_a_code,
    keeps_its_name,
    label_of,
    wordy_column,
)
from salesagent.semantics.inference.naming import (
    CONCEPTS,
    PEOPLE,
    PIECES_OF_BUSINESS,
    THINGS,
    WARES,
    concept_of,
    is_understood,
    stem_of,
)
from salesagent.semantics.inference.survey import Field, Place
from salesagent.semantics.model import Dimension
from salesagent.spelling import name_words

_WHOLLY_SAMPLED = 1_000
_PARTS_OF_A_SALES_FORCE = word_set("region territory team office district area zone division")
_SITES = CONCEPTS["store"] | word_set("office depot plant station studio clinic salon showroom")
_ADDRESSED_AS = [(word,) for word in (*ADDRESS_ROLES, "origin")]
# In a table's name: the part of an application that it belongs to, and that it is a list.
_MODULES = word_set("catalog catalogue checkout core app main api common base public inventory ecommerce webshop")
_OF_ANY_LABEL = word_set("name full display short long title label description code sku key as english meaning text")
_LISTS = word_set("list info catalog catalogue directory register entity template record file detail")


def borrow_names(looked_up: list[Candidate], own: list[Candidate]) -> None:
    """A thing whose table has only ids and codes goes by the name that the sale carries."""

    def is_code(candidate: Candidate) -> bool:
        shown = (item for item in candidate.place.fields if item.sql == candidate.dimension.sql)
        return any((item.is_key or item.has("sku")) and not any(" " in str(v) for v in item.values) for item in shown)

    for thing in (candidate for candidate in looked_up if candidate.is_thing and is_code(candidate)):
        named = [c for c in own if c.is_thing and c.base in (thing.base, *thing.synonyms) and not is_code(c)]
        if named and not thing.place.alias:
            thing.dimension = Dimension(sql=named[0].dimension.sql, key=thing.dimension.key or thing.dimension.sql)


def add_skus(looked_up: list[Candidate]) -> None:
    """Who asks by SKU wants the codes, also where they are the key behind a product's name."""
    for thing in [c for c in looked_up if c.is_thing and [item.words for item in c.place.key] == [("sku",)]]:
        if thing.dimension.sql != (code := thing.place.key[0].sql):
            looked_up.append(Candidate("sku", "", Dimension(sql=code), thing.place))
            thing.base = "product" if thing.base == "sku" else thing.base


def follow_merges(looked_up: list[Candidate], places: Sequence[Place]) -> None:
    """A duplicate's sales are those of the customer that it was merged into."""
    for kept in (place for place in places if place.via and says_merged(place.via[0])):
        for thing in (c for c in looked_up if c.place is kept.parent and c.is_thing and c.dimension.key):
            if label := label_of(kept.fields, kept.words):
                thing.dimension.sql = f"coalesce({label[0]}, {thing.dimension.sql})"
                thing.dimension.key = f"coalesce({kept.key[0].sql}, {thing.dimension.key})"


def of_lookup(place: Place, taken: Sequence[Field], master: Place | None, *, is_product: bool) -> Iterator[Candidate]:
    """A table that the sales refer to: itself, and each of its attributes.

    `master` may hold its name, as a product's does for its variants, or a person's for a customer.
    """
    free = [item for item in place.fields if item not in taken and item not in place.key]
    label = _label(place, free, master, is_product)
    if place.parent and place.parent.table is place.table:
        if (
            label and not says_merged(place.via[0]) and (below := label_of(place.parent.fields, place.words))
        ):  # one at the top stands for itself
            yield Candidate(f"parent {place.words[-1]}", "", Dimension(sql=f"coalesce({label[0]}, {below[0]})"), place)
        return
    parts = label[1] if label else []
    # People ask about the product, and not about its variants.
    is_variant = is_product and parts and parts[0].place.words[: len(place.words)] != place.words
    titled = parts[0].place if is_variant else place
    own, concept = _own_name(titled), "product" if is_product else place.concept
    name = concept if concept and concept in THINGS and not is_product else own
    if is_product and titled.role == ("product",) and not concept_of(titled.words):
        name = "product"
    if label and (called := _called_by_its_key(place, label)) and concept in (None, "product"):
        name = called
    if label or concept in THINGS or place.words == ("patient",):
        yield _itself(place, titled, label, name, concept)
    elif _goes_by_its_code(place):
        yield _by_its_code(place, own)
    if own in GEOGRAPHY | {"address", "location", "geography"}:  # the city of an address is the customer's
        name = _owner(place) or name
    elif place.alias:
        name = f"{_owner(place)} {name}".strip()
    for item in free:
        is_year = is_product and item.words in (("year",), ("model", "year"))
        if item not in parts and (is_category(item) or is_year or documented_meanings(item)):
            yield _attribute(item, name, concept, is_detail=is_year or _is_detail(item, has_label=bool(label)))
    codes = [item for item in place.fields if is_product and label and item not in parts and _is_its_code(item)]
    for item in codes[:1]:
        called = "part" if item.has("part") else name
        yield Candidate(f"{called} code", "", Dimension(sql=item.sql), place, True, synonyms=[f"{called} number"])


def _goes_by_its_code(place: Place) -> bool:
    """As a coupon or a project does that has no name. A table with a row for each sale only holds more columns."""
    is_of_the_sale = place.parent is not None and (place.parent.concept == "order" or not place.parent.parent)
    is_coded = len(place.via) == 1 and place.via[0].column.kind == "text" and not place.via[0].is_personal
    return is_of_the_sale and is_coded and place.via[0].variety < 0.9 and not place.alias


def _by_its_code(place: Place, name: str) -> Candidate:
    via = place.via[0]
    is_thing = place.words[-1] in PIECES_OF_BUSINESS
    dimension = Dimension(sql=via.sql)
    return Candidate(name, "", dimension, place, is_thing=is_thing, synonyms=[" ".join(via.stem), " ".join(via.words)])


def _is_its_code(item: Field) -> bool:
    """Such as BR39932, by which people ask for a product too."""
    is_named_so = item.is_key and item.stem in ((), item.place.words, ("product",), ("part",), ("item",), ("stock",))
    has_letters = all(re.search("[A-Z]", str(value)) for value in item.values)
    return is_named_so and item.variety == 1 and holds_codes(item) and has_letters and not is_category(item)


def _called_by_its_key(place: Place, label: Label) -> str:
    """The showroom of showroom_leases, or the fitter, beside the one of the same crew who sold the job."""
    role = tuple(word for word in place.role if word != "name")
    is_by_name = label[0] == place.key[0].sql or place.words[-1] == "translation"
    is_another = place.alias and not (place.concept or (is_understood(role) and place.words[-1] != "user"))
    return " ".join(role) if role != place.words and (is_by_name or is_another) else ""


def _own_name(place: Place) -> str:
    words = place.words[1:] if place.words[1:] and place.words[0] in _MODULES else place.words
    words = words[:-1] if words[1:] and words[-1] in _LISTS else words
    return " ".join(word for word in words if word != "location") or "location"


def _label(place: Place, free: list[Field], master: Place | None, is_product: bool) -> Label | None:
    short_for_it = [word for key in place.key for word in key.stem if not is_understood((word,))]  # the PL of PL_CD
    label = label_of(free, (*short_for_it, *place.words)) or label_of(free, place.words)
    if master and (is_only_a_code(label) or (is_product and place.words[-1] in ("price", "variant"))):
        return label_of(master.fields, master.words)
    named_by = [key for key in place.key if is_category(key) and not key.is_key]  # a list of bare names
    is_shared = [item.words[-1] for item in place.via] == [key.words[-1] for key in named_by] and not label
    is_shared = is_shared and not (wordy_column(free) or any(item.words[-1].endswith("name") for item in free))
    named_by = [key for key in named_by if is_shared or key.words == place.words or wordy_column([key])]
    is_its_name = label and any(
        f.has("name title label description") or f.words in (place.words, stem_of(place.words)) for f in label[1]
    )
    if named_by and not is_its_name:
        label = None  # a horse is not named by its owner
    worded = [item for item in free if len(place.fields) == 2 or (item.has("description") and len(free) <= 2)]
    worded = [item for item in worded if GEOGRAPHY.intersection(item.words) <= set(place.words)]
    if not (label or named_by) and worded and is_category(worded[0]) and worded[0].variety == 1:
        return worded[0].sql, worded[:1]
    if is_only_a_code(label) and not named_by and (wordy := wordy_column(free)):
        return wordy.sql, [wordy]
    if not (label or named_by) and place.concept == "customer":
        named_by = [item for item in free if item.words == ("contact", "name")]
    if not (label or named_by) and place.words[-1] in _SITES:
        named_by = [item for item in free if item.words == ("city",) and item.variety == 1]
    return label or ((named_by[0].sql, []) if named_by else None)


def _itself(place: Place, titled: Place, label: Label | None, name: str, concept: str | None) -> Candidate:
    sql, parts = label or (_identity(place) or place.key[0].sql, [])
    is_unnamed = not label and [sql] == [key.sql for key in place.key] and len(place.key[0].sample) < _WHOLLY_SAMPLED
    if (is_unnamed or parts == place.key[:1] == place.key) and not set(place.via[0].values) <= set(place.key[0].values):
        sql, label = place.via[0].sql, None  # a list that is kept by hand lacks some of the names
    is_owned = any(item.is_key and concept_of(item.stem) in ("customer", "rep") for item in place.fields)  # a pet
    is_one_each = all(item.variety > 0.9 or (is_owned and item.has("name")) for item in parts)
    has_key = label and (concept in THINGS or is_one_each) and not (concept == "product" and _are_variants(parts))
    key = _identity(parts[0].place if parts else place) if has_key else None
    is_role = titled is place and (place.role[-1:] == place.words[-1:] or concept_of(place.role) or concept == "rep")
    is_its_start = place.role in (place.words[:1], tuple(name_words(place.table.name)[:1]))
    is_role = is_role or (titled is place and is_its_start and not is_understood(place.role))  # a mix_id
    is_role = is_role and (concept_of(place.role) != "order" or concept == "order")  # the sls of a rep's sls_no
    is_of_people = place.words[-1] in PEOPLE
    is_role = is_role or (titled is place and is_of_people and not is_understood(place.role))  # a pm
    synonyms = [_own_name(titled), " ".join(place.role) if is_role else "", *also_called(place.table.name)]
    synonyms += [" ".join(titled.words)] + ["company"] * (concept == "customer" and are_companies(parts))
    synonyms += [_what_it_names(item, concept) for item in parts[:1] if not parts[1:]]
    synonyms += [place.words[0]] * (place.words[1:] == ("code",) and place.words[0] in ("source", "status", "channel"))
    synonyms += ["plan"] * (place.words == ("price",) and any(item.has("recurring") for item in place.fields))
    synonyms += _trades_among(place, parts) if concept == "customer" else []
    if concept == "product":
        synonyms += ["product", *(word for item in parts for word in item.words if word in WARES)]
    if place.role == ("user",) and place.parent and not label_of(place.parent.fields, place.parent.words):
        synonyms += [" ".join(place.parent.role)] * (not place.parent.concept)  # a groomer, named by a login
    if concept == "rep" and place.parent and place.parent.concept == "order":
        synonyms += [f"{place.parent.words[-1]} {' '.join(place.role)}"] * (place.role == ("owner",))
    if len(parts) == 1 and concept in (None, "product"):  # as brand_name calls it
        called = [word for word in parts[0].words if word not in ("name", "description")]
        synonyms += [" ".join(called)] * (called[-1:] == ["brand"] or called == ["product", "type"])
    owner = _owner(place)
    if len(place.words) > 1 and concept_of(place.words[:1]) in THINGS and place.words[-1] in HEADS:
        name, owner = place.words[-1], place.words[0]  # product_category
    is_side = _is_second(place, concept) or _is_side(place.parent, _own_name(titled))
    return Candidate(name, owner, Dimension(sql=sql, key=key), place, is_side, concept in THINGS or bool(key), synonyms)


def _trades_among(customers: Place, label: list[Field]) -> list[str]:
    """Those that all have a farm_type are farms, if their names say so too."""
    names = [str(value).lower() for item in label[:1] for value in item.values]
    kinds = (f.words[0] for f in customers.fields if f.words[1:] == ("type",) and len(f.values) == len(f.sample))
    return [
        kind for kind in kinds if not is_understood((kind,)) and 4 * sum(kind in name for name in names) > len(names)
    ]


def _are_variants(label: list[Field]) -> bool:
    """Whether a product has a row under its one name for each size or colour."""
    return any(
        item.variety <= 0.8
        and any(other.has("size color colour variant format binding") for other in item.place.fields)
        and all(keeps_its_name(item, other) for other in item.place.fields if other.has("author artist brand"))
        for item in label[:1]
    )


def _what_it_names(label: Field, concept: str | None) -> str:
    """A van's route_name, or a patron's farm."""
    words = label.words[:-1] if label.words[1:] == ("name",) else label.words
    is_other = (
        concept and label.has("name") and concept_of(words) != concept and words not in (("variety",), ("style",))
    )
    return "" if is_other or not _OF_ANY_LABEL.isdisjoint(words) else " ".join(words)


def _is_second(place: Place, concept: str | None) -> bool:
    """The sale has its own rep and customer. Those of its store, or the one that is billed, are others."""
    is_further_off = place.parent and place.parent.concept != "order" and place.parent.parent
    return bool(place.alias and concept in THINGS and (is_further_off or place.role[:1] in _ADDRESSED_AS))


def _attribute(item: Field, owner: str, concept: str | None, *, is_detail: bool) -> Candidate:
    place = item.place
    base = " ".join(
        [w for w in item.words if w not in ("name", "description", "1", "english", place.words[-1])] or item.words
    )
    base = base.removesuffix(" code").removesuffix(" id") if _is_in_words(item) else base
    base = base.removesuffix(" value") if item.column.kind == "text" else base
    base = "category" if base == "parent" and concept == "product" else base
    base = re.sub("^is | (flag|yn)$", "", base) if is_yes_or_no(item) and concept == "product" else base
    is_side = is_detail or _is_side(place, base) or _is_second(place, concept)
    base = "status" if base == "state" and holds_statuses(item) else base
    base = "state" if holds_states(item) else base
    is_rep = concept == "customer" and concept_of(item.words) == "rep" and not is_yes_or_no(item)
    synonyms = also_called(item.column.name) + ["rep"] * is_rep + ["model year"] * (item.words == ("year",))
    short = [] if is_side else short_names(tuple(base.split()), place)
    return Candidate(base, owner, Dimension(sql=in_words(item)), place, is_side, synonyms=synonyms, short_names=short)


def _is_in_words(item: Field) -> bool:
    """A "code" such as Hardware or Bank Transfer."""
    if documented_meanings(item):
        return True
    worded = [re.fullmatch(r"[A-Z][a-z]{2,}[ A-Za-z]*|[A-Z]+[AEIOU][A-Z]{2,}[ A-Z-]*", str(v)) for v in item.values]
    return all(worded) or (item.has("class category group") and 2 * sum(map(bool, worded)) > len(worded))


def _is_detail(item: Field, *, has_label: bool) -> bool:
    """Whether it nearly tells each row apart, or is a code or a translation of another column."""
    has_english = any(other.has("english") for other in item.place.fields)
    return (
        (has_many_values(item) and not item.has("city sku"))
        or (item.is_key and not (item.has("country state") or holds_states(item)) and not _is_in_words(item))
        or (has_label and item.has("iso abbr abbreviation display preferred"))
        or (has_english and item.has("french spanish german"))
        or item.words[-1] in ("fr", "de", "es", "it", "nl", "ja")
    )


def _identity(place: Place) -> str | None:
    """What tells one from another. A table that keeps a row for each version has a second key for that."""
    if any(item.has("current valid effective eff") for item in place.fields):
        own = {place.words, (), (*place.words, "alternate"), ("natural",), ("business",), ("source",)}
        own |= {(*place.words, word) for word in ("natural", "business", "durable", "source")}
        lasting = [item for item in place.fields if item.is_key and item.stem in own]
        lasting += [item for item in place.fields if item.stem in (("sku",), ("product", "sku"))]
        if lasting := [item for item in lasting if item not in place.key]:
            return lasting[0].sql
    if unique := [item for item in place.fields if item.is_key and item.has("unique")]:
        return unique[0].sql
    keys = [item for item in place.key if item.is_key] or place.key
    return keys[0].sql if len(keys) == 1 else None


def _owner(place: Place) -> str:
    """Whose it is: the "ship" of ship_address_id, or the customer whose region it is."""
    for step in place.lineage():
        if step.role[:1] in _ADDRESSED_AS and (step.words[-1] in GEOGRAPHY | {"address"} or step is place):
            whose = [above.concept or "" for above in list(step.lineage())[1:-1] if above.concept in THINGS]
            return " ".join([*whose[:1], step.role[0]])
        if step.concept in THINGS:
            break
    if extra := [word for word in place.role if word not in place.words and concept_of((word,)) != place.concept]:
        return " ".join(extra) if set(place.words) <= set(place.role) else ""
    return next((step.concept or "" for step in list(place.lineage())[1:-1] if step.concept in THINGS), "")


def _is_side(place: Place | None, base: str) -> bool:
    """Whether this attribute of the place, or of one that hangs on it, describes a sale only at a stretch."""
    for step in place.lineage() if place else ():
        if step.concept == "supplier" or step.words[-1] in ("shipper", "carrier", "warehouse"):
            return True
        if step.concept == "rep":
            has_home = any(item.has("address postal") and not item.has("email") for item in step.fields)
            return (has_home and base == "region") or base.split()[-1] not in _PARTS_OF_A_SALES_FORCE | _SITES
    return False
