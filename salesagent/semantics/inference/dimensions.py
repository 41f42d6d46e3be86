"""Finds what sales can be split by, and shares out the short names."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from salesagent.database.dialect import words as word_set
from salesagent.database.sensitive import is_personal_value
from salesagent.semantics.inference.flags import is_yes_or_no
from salesagent.semantics.inference.labels import is_only_a_code, label_of
from salesagent.semantics.inference.naming import THINGS, WARES, concept_of, is_understood, plain_words
from salesagent.semantics.inference.roles import role_of
from salesagent.semantics.inference.survey import LINE_WORDS, Field, Place
from salesagent.semantics.inference.verdicts import are_statuses
from salesagent.semantics.model import Dimension
from salesagent.spelling import name_words, simplify, singular, unused_name

_GEOGRAPHY = word_set("country region state city territory province county nation continent zone")
_VAGUE = word_set("type status title group class code description level kind size method mode line")
# A name that ends in one of these also goes by it alone: "main category" is "category".
_HEADS = _GEOGRAPHY | word_set("category subcategory channel segment brand method status currency mode tier")
_MEASURED = word_set("discount tax price cost revenue profit margin unit quantity shipping payment stock target value")
_STAND_ALONE = word_set("""
    source location industry sector occasion platform campaign venue department genre style collection format color
    colour office district division
""")
_ADDRESS_ROLES = word_set("ship shipping billing bill delivery destination postal")
_ADDRESSED_AS = [(word,) for word in _ADDRESS_ROLES]
_GRAINS = word_set("day week month quarter year")
_NOT_DIMENSIONS = (
    "comment note url slug permalink photo picture image path page website hash year month quarter week day date time "
    "edited modified updated etl meta qualified guid rowguid"
)
# In a table's name: the part of an application that it belongs to, and that it is a list.
_MODULES = word_set("catalog catalogue checkout core app main api common base public inventory ecommerce webshop")
_LISTS = word_set("list info catalog catalogue directory register entity record file detail")
_LEGAL_FORM = re.compile(r"\b(ltd|limited|inc|llc|llp|plc|corp|co|gmbh|ag|bv|sa|srl|pty|group|partners)\b\.?$", re.I)


@dataclass
class Candidate:
    base: str  # "country"
    owner: str  # "customer"
    dimension: Dimension
    place: Place
    is_side: bool = False  # of something that a sale is not usually described by, such as a supplier
    is_thing: bool = False
    synonyms: list[str] = field(default_factory=list)
    short_names: list[str] = field(default_factory=list)  # synonyms, unless something else goes by them
    name: str = ""


def of_sale_table(place: Place, taken: Sequence[Field], owner: str) -> Iterator[Candidate]:
    """A fact's or header's own columns. In one flat table, customers and products are among them."""
    free = [item for item in place.fields if item not in taken and not _is_measure(item) and not item.numbers_the_lines]
    for concept in THINGS:
        about = [item for item in free if _thing_in(item) == concept]
        keys = [item for item in about if item.is_key and item.values]
        key = min(keys, key=lambda item: item.variety > 0.98, default=None)  # one for every row may be the line's
        namings = [("description",), *([("name",), ("title",)] if LINE_WORDS & set(place.words) else [])]
        descriptions = [item for item in free if item.words in namings and concept == "product"]
        descriptions = [item for item in descriptions if key or (LINE_WORDS & set(place.words) and item.variety < 0.5)]
        label = label_of([item for item in about if not item.is_key] + descriptions)
        label = label or label_of([item for item in free if key and _is_name_beside(key, item)])
        label = label or next(((item.sql, [item]) for item in about if item.has("by manager executive team")), None)
        label = label or next(((item.sql, [item]) for item in free if key and _is_other_name(key, item)), None)
        if label or key:
            sql, parts = label or (key.sql if key else "", [])
            free = [item for item in free if item not in parts and item is not key]
            dimension = Dimension(sql=sql, key=key.sql if key and parts and _identifies(key, parts[0]) else None)
            synonyms = [" ".join(_without_name(item)) for item in about[:1]]
            synonyms += ["company"] * (concept == "customer" and _are_companies(parts))
            synonyms += [" ".join(item.words) for item in parts if key and _is_other_name(key, item)]
            yield Candidate(concept, "", dimension, place, is_thing=True, synonyms=synonyms)
    named = {_without_name(item) for item in free if not item.is_key and _is_category(item)}
    free = [item for item in free if not (item.is_key and item.stem in named)]  # a county's number, beside its name
    for item in free:
        if (_is_category(item) and not item.has("cancelled void voided deleted")) or _is_bare_code(item):
            yield _of_sale_column(item, owner)


def _of_sale_column(item: Field, owner: str) -> Candidate:
    words = tuple(word for word in item.stem if word != "name") or item.words
    has_owner = concept_of(words[:1]) in THINGS or words[0] in _ADDRESS_ROLES
    if has_owner and len(words) > 1 and words[-1] in _GEOGRAPHY | {"segment", "category"}:
        return Candidate(words[-1], words[0], Dimension(sql=item.sql), item.place)
    words = ("status",) if words == ("state",) and _holds_statuses(item) else words
    is_side = (len(words) == 1 and words[0] in _ADDRESS_ROLES) or _has_many_values(item) or words == ("name",)
    return Candidate(
        " ".join(item.words if is_side else words),
        owner,
        Dimension(sql=item.sql),
        item.place,
        is_side,
        synonyms=_also_called(item.column.name),
        short_names=[] if is_side else _short_names(words, item.place),
    )


def _short_names(words: tuple[str, ...], place: Place) -> list[str]:
    """A client_industry is an industry, and a course_title a course."""
    is_owned = concept_of(words[:1]) in ("customer", "product", "store", "order") or words[0] in place.words
    is_padded = words[-1] in ("title", "label", "description", "area", "used")
    names = [words[1:]] * is_owned + [words[:-1]] * is_padded + [words[-1:]] * (words[-1] in _STAND_ALONE)
    return [
        " ".join(name) for name in names if name and " ".join(name) not in _VAGUE | _MEASURED and not concept_of(name)
    ]


def _are_companies(label: list[Field]) -> bool:
    if len(label) != 1:
        return False
    with_legal_form = sum(bool(_LEGAL_FORM.search(str(value))) for value in label[0].values)
    return label[0].has("company organization organisation business firm") or 5 * with_legal_form > len(label[0].values)


def borrow_names(looked_up: list[Candidate], own: list[Candidate]) -> None:
    """A thing whose table has only ids and codes goes by the name that the sale carries."""

    def is_code(candidate: Candidate) -> bool:
        shown = (item for item in candidate.place.fields if item.sql == candidate.dimension.sql)
        return any((item.is_key or item.has("sku")) and not any(" " in str(v) for v in item.values) for item in shown)

    for thing in (candidate for candidate in looked_up if candidate.is_thing and is_code(candidate)):
        named = [c for c in own if c.is_thing and c.base in (thing.base, *thing.synonyms) and not is_code(c)]
        if named and not thing.place.alias:
            thing.dimension = Dimension(sql=named[0].dimension.sql, key=thing.dimension.key or thing.dimension.sql)


def promote_wares(candidates: list[Candidate]) -> None:
    """Where nothing is called a product, the one column of courses, say, or of dishes, holds the products."""
    named = [c for c in candidates if not any(f.is_key and f.sql == c.dimension.sql for f in c.place.fields)]
    bases = {candidate.base for candidate in candidates}
    wares = [c for c in named if not c.is_side and WARES & {c.base, c.base.removesuffix(" title")}] or [
        c  # the pizza of pizza_sales, or the one beside a pizza_category
        for c in named
        if not (c.is_side or is_understood(tuple(c.base.split())))
        and ((c.base in c.place.words and not c.place.parent) or f"{c.base} category" in bases)
    ]
    wares = wares or [c for c in named if c.base == "model" and not c.is_side]
    if len(wares) == 1 and not any(candidate.base == "product" for candidate in candidates):
        ware = wares[0]
        ware.synonyms += [word for word in ware.place.words[:1] if word in WARES]
        ware.base, ware.is_thing = ware.base.removesuffix(" title"), True
        ware.synonyms += ["product", f"{ware.base} title"]
        for code in (c for c in candidates if c.base == ware.base and c is not ware):
            code.base, code.is_side = f"{ware.base} code", True


def _own_words(words: tuple[str, ...]) -> tuple[str, ...]:
    words = words[1:] if words[1:] and words[0] in _MODULES else words
    return words[:-1] if words[1:] and words[-1] in _LISTS else words


def _also_called(name: str) -> list[str]:
    """People also use the database's own word, such as Bundesland."""
    words, written = plain_words(name), name_words(simplify(name))
    is_translated = len(name_words(name)) == 1 and words != tuple(map(singular, written))
    return written * is_translated + ["payment method"] * (words in (("payment",), ("tender",), ("tender", "type")))


def _holds_statuses(item: Field) -> bool:
    return are_statuses(item.values) and not any(other.words == ("status",) for other in item.place.fields)


def of_lookup(place: Place, taken: Sequence[Field], master: Place | None, *, is_product: bool) -> Iterator[Candidate]:
    """A table that the sales refer to: itself, and each of its attributes.

    `master` may hold its name, as a product's does for its variants, or a person's for a customer.
    """
    concept = "product" if is_product else place.concept
    own = " ".join(word for word in _own_words(place.words) if word != "location") or "location"
    name = concept if concept in THINGS and concept and not is_product else own
    if is_product and place.role == ("product",) and not concept_of(place.words):
        name = "product"
    free = [item for item in place.fields if item not in taken and item not in place.key]
    label, owner = label_of(free, place.words), _owner(place)
    if master and (is_only_a_code(label) or (is_product and place.words[-1] in ("price", "variant"))):
        label = label_of(master.fields, master.words)
        if is_product and not master.holds_translations:  # people ask about the product, and not about its variants
            own = " ".join(word for word in _own_words(master.words) if word != "template")
            name = own
    if not label and (named_by := [k for k in place.key if k.words == place.words and _is_category(k)]):
        label = named_by[0].sql, []  # a list whose key is the name itself
    if place.parent and place.parent.table is place.table:
        yield from [Candidate("parent category", "", Dimension(sql=label[0]), place)] if label else []
        return
    if label or concept in THINGS:
        sql, parts = label or (_identity(place) or place.key[0].sql, [])
        named = parts[0].place if parts else place
        key = _identity(named) if label and (concept in THINGS or all(item.variety > 0.9 for item in parts)) else None
        is_role = (place.role[-1:] == place.words[-1:] or concept_of(place.role)) and not (
            is_product and named is not place
        )
        synonyms = [own, " ".join(place.role) if is_role else "", "product" if is_product else ""]
        synonyms += _also_called(place.table.name)
        synonyms += [" ".join((named if is_product else place).words)] + ["company"] * (
            concept == "customer" and _are_companies(parts)
        )
        synonyms += [word for item in parts if is_product for word in item.words if word in WARES]
        base, whose = name, owner
        if len(place.words) > 1 and concept_of(place.words[:1]) in THINGS and place.words[-1] in _HEADS:
            base, whose = place.words[-1], place.words[0]  # product_category
        is_thing = concept in THINGS or bool(key)
        # The sale has its own rep. That of its store, or of its contract, is another.
        is_second = (
            place.alias
            and concept in THINGS
            and place.parent
            and ((place.parent.concept != "order" and place.parent.parent) or place.role[:1] in _ADDRESSED_AS)
        )
        is_side = bool(is_second) or _is_side(place.parent, own)
        yield Candidate(base, whose, Dimension(sql=sql, key=key), place, is_side, is_thing, synonyms)
        free = [item for item in free if item not in parts]
    if own in _GEOGRAPHY | {"address", "location", "geography"}:  # the city of an address is the customer's
        name = owner or name
    elif place.alias:
        name = f"{owner} {name}".strip()
    for item in free:
        is_year = is_product and item.words in (("year",), ("model", "year"))
        if _is_category(item) or is_year:
            base = " ".join(
                [w for w in item.words if w not in ("name", "description", "1", place.words[-1])] or item.words
            )
            is_detail = (_has_many_values(item) and not item.has("city sku")) or (
                item.is_key and not item.has("country state")
            )
            is_detail = is_detail or bool(label and item.has("iso abbr abbreviation display preferred"))
            is_detail = is_detail or (item.has("french spanish german") and any(f.has("english") for f in place.fields))
            is_detail = is_detail or item.words[-1] in ("fr", "de", "es", "it", "nl", "ja")
            is_side = is_year or is_detail or _is_side(place, base)
            base = "status" if base == "state" and _holds_statuses(item) else base
            synonyms = _also_called(item.column.name) + ["rep"] * (
                concept == "customer" and concept_of(item.words) == "rep" and not is_yes_or_no(item)
            )
            short = [] if is_side else _short_names(tuple(base.split()), place)
            yield Candidate(base, name, Dimension(sql=item.sql), place, is_side, synonyms=synonyms, short_names=short)


def name_them(candidates: list[Candidate]) -> dict[str, Dimension]:
    """The only country that describes a sale is "country". Two are each named for their owner, and share the word."""
    usual = [candidate.base for candidate in candidates if not candidate.is_side]
    bases = Counter(usual)
    claimed = {
        word for candidate in candidates if not candidate.is_side for word in (candidate.base, *candidate.synonyms)
    }
    named: dict[str, Dimension] = {}
    for candidate in sorted(candidates, key=lambda candidate: candidate.is_side):
        base, head = candidate.base, candidate.base.split()[-1]
        full = " ".join(dict.fromkeys(f"{candidate.owner} {base}".split()))
        if candidate.is_side:
            name, synonyms = full, [base] * (candidate.is_thing and not bases[base])
            candidate.synonyms = [word for word in candidate.synonyms if word not in claimed]
        else:
            name = base if bases[base] == 1 and base not in _VAGUE else full
            if name == base and bases[base] > 1 and not candidate.is_thing:
                # Holding the short name, it would win over its rivals without a question being asked.
                name = f"{' '.join(candidate.place.words) if candidate.place.words != (base,) else 'own'} {base}"
            synonyms = [full, base, head if head in _HEADS and not (bases[head] or "tax" in base.split()) else ""]
            synonyms += [word for word in candidate.short_names if word not in claimed | _GRAINS]
        if name.replace(" ", "_") in named:  # the table that it hangs on tells two of one name apart
            whose = candidate.place.parent if candidate.place.words[-1] in base.split() else candidate.place
            name = " ".join(dict.fromkeys([*(whose.words if whose else ()), *name.split()]))
        candidate.name = unused_name(name.replace("sale ", "sales "), named.keys() | _GRAINS | {"order"})
        candidate.dimension.only_when_named = candidate.is_side
        candidate.dimension.synonyms = [
            s for s in dict.fromkeys(synonyms + candidate.synonyms) if s and s != name and "by" not in s.split()
        ]
        named[candidate.name] = candidate.dimension
    return named


def _without_name(item: Field) -> tuple[str, ...]:
    return tuple(word for word in item.stem if word not in ("name", "first", "last", "full", "title", "description"))


def _thing_in(item: Field) -> str | None:
    """A first or last name that says no more is the customer's."""
    if item.words == ("stock", "code"):
        return "product"
    return "customer" if item.words in (("first", "name"), ("last", "name")) else concept_of(_without_name(item))


def _is_name_beside(key: Field, item: Field) -> bool:
    """A bare "name" right after an account's number is that account's."""
    is_next = (key, item) in pairwise(key.place.fields)
    return is_next and item.words == ("name",) and _keeps_its_name(key, item) and _keeps_its_name(item, key)


def _is_other_name(key: Field, item: Field) -> bool:
    """A store_location of which each store_id has its own."""
    is_akin = item.words[:1] == key.words[:1] and _is_category(item) and not item.has("name")
    return is_akin and len(set(key.values)) > 1 and _keeps_its_name(key, item) and _keeps_its_name(item, key)


def _keeps_its_name(key: Field, label: Field) -> bool:
    """If an id does not, grouping by both would split one customer in two."""
    return len(set(zip(key.sample, label.sample, strict=True))) <= 1.05 * len(set(key.sample))


def _identifies(key: Field, label: Field) -> bool:
    numbers_the_rows = key.variety == 1 and label.variety < 0.2 and concept_of(key.stem) == "product"
    return _keeps_its_name(key, label) and not numbers_the_rows


def _identity(place: Place) -> str | None:
    """What tells one from another. A table that keeps a row for each version has a second key for that."""
    if any(item.has("current valid effective") for item in place.fields):
        own = {place.words, (), (*place.words, "alternate"), ("natural",), ("business",), ("source",)}
        if lasting := [item for item in place.fields if item.is_key and item not in place.key and item.stem in own]:
            return lasting[0].sql
    if unique := [item for item in place.fields if item.is_key and item.has("unique")]:
        return unique[0].sql
    keys = [item for item in place.key if item.is_key] or place.key
    return keys[0].sql if len(keys) == 1 else None


def _is_measure(item: Field) -> bool:
    """A "sales advisor" is named like an amount, but holds words."""
    worded = [value for value in item.values if isinstance(value, str) and not re.search(r"\d", value)]
    is_words = role_of(item) == "amount" and len(set(worded)) > 1 and len(worded) > 0.9 * len(item.values)
    return bool(role_of(item)) and not is_words


def _is_category(item: Field) -> bool:
    is_id = item.is_key and not (item.has("code number") and item.variety < 0.5)
    if item.column.kind != "text" or item.is_personal or item.has(_NOT_DIMENSIONS) or is_id:
        return False
    texts = {value for value in item.values if isinstance(value, str)}
    numbers = [text for text in texts if re.fullmatch(r"[\W\d]+|\d{4}-\d\d-\d\d.*", text)]
    personal = list(filter(is_personal_value, texts))
    return 2 * len(numbers) < len(texts) and 4 * len(personal) < len(texts) and max(map(len, texts)) <= 120


def _is_bare_code(item: Field) -> bool:
    """An id with few values and no table behind it, such as a warehouse's."""
    is_named = item.stem and not concept_of(item.stem) and not item.has(f"{_NOT_DIMENSIONS} line")
    return bool(item.is_key and is_named and item.values and item.variety < 0.05)


def _has_many_values(item: Field) -> bool:
    return item.variety > 0.5 and len(item.values) > 200


def _owner(place: Place) -> str:
    """Whose it is: the "ship" of ship_address_id, or the customer whose region it is."""
    for step in place.lineage():
        if step.role[:1] in _ADDRESSED_AS and (step.words[-1] in _GEOGRAPHY | {"address"} or step is place):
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
            return (has_home and base == "region") or base.split()[-1] not in ("region", "territory", "team", "office")
    return False
