"""Finds what sales can be split by, gives each a readable label, and shares out the short names."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from salesagent.database.sensitive import is_personal_value
from salesagent.semantics.inference.naming import concept_of
from salesagent.semantics.inference.roles import role_of
from salesagent.semantics.inference.survey import Field, Place
from salesagent.semantics.model import Dimension

_THINGS = ("customer", "rep", "product", "store", "supplier")
_GEOGRAPHY = {"country", "region", "state", "city", "territory", "province", "county", "nation", "continent", "zone"}
_VAGUE = {
    "type",
    "status",
    "title",
    "group",
    "class",
    "code",
    "description",
    "level",
    "kind",
    "size",
    "method",
    "mode",
    "line",
}
_HEADS = _GEOGRAPHY | {"category", "channel", "segment", "brand", "method", "status", "currency", "mode", "tier"}
_NOT_DIMENSIONS = "comment note url photo picture image path homepage page website hash year month quarter week day date time password"


@dataclass
class Candidate:
    base: str  # "country"
    owner: str  # "customer"
    dimension: Dimension
    place: Place
    is_side: bool = False  # of something that a sale is not usually described by, such as a supplier
    is_thing: bool = False
    synonyms: list[str] = field(default_factory=list)
    name: str = ""


def of_sale_table(place: Place, joined: Sequence[Field], owner: str) -> Iterator[Candidate]:
    """A fact's or header's own columns. In one flat table, customers and products are among them."""
    free = [item for item in place.fields if item not in joined]
    for concept in _THINGS:
        about = [item for item in free if concept_of(_thing_words(item)) == concept and not role_of(item)]
        key = next((item for item in about if item.is_key and item.values), None)
        label = _label([item for item in about if not item.is_key], ())
        if not label and concept == "product" and key:
            label = next((item.sql for item in free if item.words == ("description",)), None)
        if label or key:
            sql = label or (key.sql if key else "")
            free = [item for item in free if item.sql not in sql and item is not key]
            dimension = Dimension(sql=sql, key=key.sql if key and label and _is_stable(key, about) else None)
            own_word = " ".join(_thing_words(about[0])) if about else concept
            yield Candidate(concept, "", dimension, place, is_thing=True, synonyms=[own_word])
    for item in free:
        if _is_category(item) or (
            item.is_key
            and item.stem
            and item.variety < 0.05
            and concept_of(item.stem) is None
            and not item.has(_NOT_DIMENSIONS + " line")
        ):
            words = tuple(word for word in item.stem if word != "name") or item.words
            prefix = (
                words[0]
                if len(words) > 1
                and (
                    concept_of(words[:1]) in _THINGS or words[0] in ("ship", "shipping", "billing", "bill", "delivery")
                )
                else ""
            )
            base = " ".join(words[1:] if prefix and words[-1] in _GEOGRAPHY | {"segment", "category"} else words)
            is_side = words in (("ship",), ("shipping",), ("billing",)) or (
                item.variety > 0.5 and len(item.values) > 200
            )
            base = " ".join(item.words) if is_side else base
            yield Candidate(base, prefix if base != " ".join(words) else owner, Dimension(sql=item.sql), place, is_side)


def of_lookup(place: Place, joined: Sequence[Field], *, is_product: bool) -> Iterator[Candidate]:
    """A table that the sales refer to: itself, and each of its attributes."""
    concept = "product" if is_product else place.concept
    own = " ".join(word for word in place.words if word != "location" or len(place.words) == 1)
    name = concept if concept in ("customer", "rep", "store", "supplier") else own
    free = [item for item in place.fields if item not in joined and item not in place.key]
    label = _label(free, place.words)
    labels = [item for item in free if label and item.sql in label]
    owner = _owner(place)
    is_side = _is_side(place.parent, own)
    if label or concept in _THINGS:
        is_thing = concept in _THINGS or all(item.variety > 0.9 for item in labels)
        key = place.key[0].sql if is_thing and len(place.key) == 1 else None
        dimension = Dimension(sql=label or place.key[0].sql, key=key if label else None)
        role = " ".join(place.role)
        synonyms = [
            own,
            *([role] if place.role[-1:] == place.words[-1:] or concept_of(place.role) else []),
            *(["product"] if is_product else []),
        ]
        if len(place.words) > 1 and concept_of(place.words[:1]) in _THINGS and place.words[-1] in _HEADS:
            name, owner = place.words[-1], place.words[0]  # product_category
        yield Candidate(
            name, owner, dimension, place, is_side, is_thing=concept in _THINGS or bool(key), synonyms=synonyms
        )
    owner = (
        (owner or name)
        if concept not in _THINGS and own in _GEOGRAPHY | {"address", "location", "geography"}
        else f"{owner} {name}".strip()
        if place.alias
        else name
    )
    for item in free:
        is_year = item.words in (("year",), ("model", "year")) and concept == "product"
        if (item not in labels or item.has("make model")) and (_is_category(item) or is_year):
            words = (
                tuple(word for word in item.words if word not in ("name", "description", *place.words[-1:]))
                or item.words
            )
            base = " ".join(words)
            many = item.variety > 0.5 and len(item.values) > 200
            side = (
                is_year
                or (many and not item.has("city sku"))
                or _is_side(place, base)
                or (item.is_key and not item.has("country state currency"))
            )
            yield Candidate(base, owner, Dimension(sql=item.sql), place, side)


def name_them(candidates: list[Candidate]) -> dict[str, Dimension]:
    """The only country that describes a sale is "country". Two are each named for their owner, and share the word."""
    main = Counter(candidate.base for candidate in candidates if not candidate.is_side)
    heads = Counter(candidate.base.split()[-1] for candidate in candidates if not candidate.is_side)
    named: dict[str, Dimension] = {}
    for candidate in sorted(candidates, key=lambda candidate: candidate.is_side):
        base = candidate.base
        full = " ".join(dict.fromkeys(f"{candidate.owner} {base}".split()))
        is_plain = not candidate.is_side and main[base] == 1 and base not in _VAGUE
        name = (
            base
            if is_plain or (candidate.is_thing and not candidate.place.alias and base not in named and main[base] <= 1)
            else full
        )
        synonyms = [full, *candidate.synonyms]
        if not candidate.is_side:
            synonyms.append(base)
            if (head := base.split()[-1]) in _HEADS and not main[head] and heads[head] == 1:
                synonyms.append(head)
        # A rival that holds the short name would win without a question being asked.
        if name == base and main[base] > 1 and not candidate.is_thing:
            name = f"{' '.join(candidate.place.words)} {base}" if candidate.place.words != (base,) else f"own {base}"
        identifier = re.sub(r"\W+", "_", name.replace("sale ", "sales ")).strip("_")
        candidate.name = next(
            n for k in range(1, 99) if (n := identifier + f"_{k}" * (k > 1)) not in named and n not in _GRAINS
        )
        candidate.dimension.only_when_named = candidate.is_side
        candidate.dimension.synonyms = [text for text in dict.fromkeys(synonyms) if text and text != name]
        named[candidate.name] = candidate.dimension
    return named


_GRAINS = ("day", "week", "month", "quarter", "year")


def _thing_words(item: Field) -> tuple[str, ...]:
    return tuple(word for word in item.stem if word not in ("name", "first", "last", "full", "title", "description"))


def _label(items: list[Field], table_words: tuple[str, ...]) -> str | None:
    texts = [item for item in items if item.column.kind == "text" and not item.has("contact")]

    def having(*options: tuple[str, ...]) -> Field | None:
        bare = {
            tuple(w for w in item.words if w not in table_words and not concept_of((w,))): item
            for item in reversed(texts)
        }
        return next(
            (bare[words] for words in options if words in bare and (bare[words].values or not bare[words].sample)), None
        )

    first, last = having(("first", "name"), ("first",)), having(("last", "name"), ("last",), ("family", "name"))
    whole = having(
        ("name",), ("full", "name"), ("display", "name"), ("english", "name"), ("company", "name"), ("business", "name")
    )
    if first and last and not (whole and len(whole.values) == len(whole.sample)):
        return f"trim(coalesce({first.sql}, '') || ' ' || coalesce({last.sql}, ''))"
    plain = next(
        (item for item in texts if item.words == table_words or (not table_words and concept_of(item.words))), None
    )
    make, model = having(("make",)), having(("model",))
    if not (whole or plain) and make and model:
        return f"{make.sql} || ' ' || {model.sql}"
    best = whole or plain or having(("title",), ("label",), ("company",), ("description",), ("sku",), ("code",))
    return best.sql if best else None


def _is_stable(key: Field, about: list[Field]) -> bool:
    """Whether an id keeps its name. If not, grouping by both would split one customer in two."""
    labels = [item for item in about if not item.is_key]
    return not labels or len(set(zip(key.sample, labels[0].sample, strict=True))) <= 1.05 * len(set(key.sample))


def _is_category(item: Field) -> bool:
    is_code = item.has("code number") and item.variety < 0.5
    if item.column.kind != "text" or item.is_personal or item.has(_NOT_DIMENSIONS) or (item.is_key and not is_code):
        return False
    texts = {value for value in item.values if isinstance(value, str)}
    is_numeric = sum(bool(re.fullmatch(r"[\W\d]+|\d{4}-\d\d-\d\d.*", text)) for text in texts) > len(texts) / 2
    return (
        bool(texts)
        and not is_numeric
        and max(map(len, texts)) <= 120
        and sum(map(is_personal_value, texts)) < len(texts) / 4
    )


def _owner(place: Place) -> str:
    """Whose it is: the "ship" of ship_address_id, or the customer whose region it is."""
    if extra := [word for word in place.role if word not in place.words and concept_of((word,)) != place.concept]:
        return " ".join(extra) if place.role[-1:] == place.words[-1:] else ""
    parent = place.parent
    while parent and parent.concept not in _THINGS:
        parent = parent.parent
    return parent.concept or "" if parent else ""


def _is_side(place: Place | None, base: str) -> bool:
    """Whether this attribute of the place, or of one that hangs on it, describes a sale only at a stretch."""
    while place:
        if place.concept == "supplier" or place.words[-1:] in (("shipper",), ("carrier",), ("warehouse",)):
            return True
        if place.concept == "rep":
            is_home = base == "region" and any(
                item.has("address postal") and not item.has("email") for item in place.fields
            )
            return is_home or base.split()[-1] not in ("region", "territory", "team", "office")
        place = place.parent
    return False
