"""Which table a column refers to, going by the names alone."""

from salesagent.semantics.inference.naming import THINGS, concept_of, is_understood, stem_of
from salesagent.semantics.inference.roles import with_role
from salesagent.semantics.inference.survey import LINE_WORDS, Field, Place
from salesagent.spelling import name_words

_ANY_ROW = {"entity", "row", "record", "rec", "object", "internal", "unique", "auto", "sys", "line", "value"}
_PARTIES = (("rep",), ("salesperson",), ("customer",), ("account", "manager"))
_POSTS = [(word,) for word in "csm kam am pm bdm tech technician vet chef nurse guide coach partner manager".split()]
_IN_CHARGE = (("manager",), ("owner",), ("lead",))
_KINDS = ("category", "type", "status", "group", "class")
_KINDS_ALONE = [(kind,) for kind in _KINDS]
_MEASURE_WORDS = "sort display total count number quantity amount price cost value average avg max min n nb"


def may_refer(item: Field) -> bool:
    """A measure such as total_products does not, though its small numbers match ids."""
    is_measure = (item.words[:1] == ("number",) and item.has("of")) or (not item.is_key and item.has(_MEASURE_WORDS))
    is_named = (
        item.stem or (item.words in (("code",), ("code", "number")) and item.variety < 0.5) or numbers_a_ware(item)
    )
    is_named = is_named or (item.words == ("id", "key") and item.variety < 0.9)
    is_keyable = bool(is_named) and item.column.kind in ("number", "text", "other")
    is_of_lines = all(LINE_WORDS.intersection(words[-1:]) for words in (item.stem, item.place.words))
    is_its_own = item.place.table.primary_key == (item.column.name,) and is_of_lines and item.stem != ("item",)
    return is_keyable and not (is_measure or is_its_own or item.numbers_the_lines)


def numbers_a_ware(item: Field) -> bool:
    """A line's bare "No.", which repeats, is that of what was sold."""
    is_bare = item.words == ("number",) and item.column.kind == "text" and item.variety < 0.5
    return is_bare and item.place.words[-1] == "line" and item.column.name not in item.place.table.primary_key


def names_a_job(item: Field) -> bool:
    """As an estimator_id or a driver does, which may lead to the staff."""
    is_a_doer = len(item.stem) == 1 and item.stem[0].endswith(("er", "or", "ist", "ian")) and len(item.stem[0]) > 5
    is_a_doer = is_a_doer and item.stem != item.place.words  # a shipper_id among the shippers is their own
    if item.is_key and item.place.concept != "rep" and (item.stem in _POSTS or item.stem[1:] in _IN_CHARGE):
        return True
    return is_a_doer and not is_understood(item.stem) and item.stem not in (("number",), ("quarter",), ("colour",))


def says_merged(item: Field) -> bool:
    """It leads from a duplicate to the row that was kept."""
    return (
        item.words[:2] in (("merged", "into"), ("merged", "to"), ("duplicate", "of")) and item.place.concept in THINGS
    )


def own_keys(place: Place) -> list[Field]:
    primary_key = place.table.primary_key
    keys = [f for f in place.fields if primary_key == (f.column.name,) or (f.is_key and f.stem in ((), place.words))]
    return keys or [f for f in place.fields[:1] if f.is_key and f.stem[-1:] == place.words[-1:]]


def composite_key(place: Place, other: Place) -> list[tuple[Field, Field]]:
    """The columns that lead to a header, or a table of costs, whose key has several. The most telling come first."""
    theirs, own = other.all_named(other.table.primary_key), place.all_named(place.table.primary_key)
    if len(own) == len(theirs) + 1 and any(item.has("line sequence row") for item in own):
        own = [item for item in own if not item.has("line sequence row")]
    elif (
        not own and place.words[-1] in LINE_WORDS and place.words[:-1] == tuple(w for w in other.words if w != "header")
    ):
        own = place.fields
    elif with_role(other, "cost") and with_role(place, "quantity") and not with_role(place, "cost"):
        theirs, own = theirs or [item for item in other.fields if item.is_key], place.fields
    else:
        return []
    pairs = [(twin, key) for key in theirs if (twin := _twin_among(own, key))]
    return sorted(pairs, key=lambda pair: -pair[1].variety) if len(pairs) == len(theirs) > 1 else []


def _twin_among(items: list[Field], key: Field) -> Field | None:
    """A line's tran_type is its header's doc_type."""
    alike = (item for item in items if item.words[-1:] == key.words[-1:] == ("type",))
    return next((item for item in items if item.words == key.words), next(alike, None))


def _ends_in_its_name(item: Field, key: Field) -> bool:
    """Where each table prefixes its columns, enr_ses_id leads to ses_id."""
    own, theirs = name_words(item.column.name), name_words(key.column.name)
    return len(theirs) > 1 and own[1:] == theirs


def _is_cut_short(word: str, other: Place) -> bool:
    """As the soc of fk_soc is, for societe."""
    is_unknown = len(other.words) == 1 and not is_understood((word,))
    return is_unknown and name_words(other.table.name)[-1].startswith(word)


def named_targets(item: Field, other: Place) -> list[tuple[int, Field]]:
    """How surely the column's name says that it refers to the other table, and to which column."""
    stem, words, primary_key = item.stem, stem_of(other.words) or other.words, other.table.primary_key
    own_key = item.place.table.primary_key or (item.place.fields[0].column.name,)
    if (stem == item.place.words and own_key == (item.column.name,)) or (
        other.table.kind == "view" and item.place.table.kind != "view"
    ):
        return []
    if len(words) == 1 and words[0] in _KINDS and {"tax", "shipping", "payment", "price"} & set(stem[:-1]):
        return []  # a tax category is none of the categories, though their numbers match
    is_of_lines = len(item.place.words) > 1 and item.place.words[-1] in LINE_WORDS
    is_a_code = item.is_key or item.column.kind == "number"
    names_it = (
        stem[-len(words) :] == words
        or (item.is_key and stem[: len(words)] == words and stem[-1] not in (*_KINDS, "address"))
        or (stem == ("ship", "via") and words[-1] in ("shipper", "carrier"))
        or (item.place.survey.has_file_prefixes and item.column.name[2:] == other.fields[0].column.name)
        or f"{item.column.name.partition('_')[2]}_" == other.prefix
        or (item.is_key and words[1:] == stem and concept_of(words[:1]) == "product")  # a variant_id
        or (is_a_code and stem in _KINDS_ALONE and words == (*item.place.words, *stem))  # a client's group_id
        or (stem[:1] == ("current",) and words == ("order", *stem[1:]))  # current_state
        or (stem == ("owner",) and words == ("user",))
        or (
            item.is_key
            and stem in (("customer",), ("client",))
            and words == ("contact",)
            and not item.place.survey.has_customers
        )
        or (stem == ("entity",) and words == ("customer",) and item.place.concept == "order")
        or (words[-1] in ("header", "location") and stem == words[:-1])
        or (
            stem in (("head",), ("header",), ("document",))
            and item.place.words[:-1] in (words, words[:-1])
            and is_of_lines
        )
        or (item.is_key and words == item.place.words[:-1] and words[-len(stem) :] == stem)  # a line's header
        or (item.is_key and len(stem) == 1 and len(stem[0]) > 2 and _is_cut_short(stem[0], other))
        or (item.is_key and item.column.kind == "text" and stem == words[:1] and concept_of(stem) in THINGS)
    )
    twin = next((f for f in other.fields if f.words == item.words), None) or other.named(item.column.name)
    twin = twin or next((f for f in other.fields if f.is_key and f.stem == stem != ()), None)
    twin = twin or next((f for f in own_keys(other) if _ends_in_its_name(item, f)), None)
    if own_key == (item.column.name,) and set(stem) <= _ANY_ROW and not names_it:
        return []  # tables that each number their own rows have numbers in common
    if twin and primary_key == (twin.column.name,):
        return [(3 + names_it, twin)]
    is_a_bare_number = item.column.kind == "number" and item.words in _PARTIES
    is_alike = (
        other.concept
        and concept_of(stem) == other.concept
        and (item.is_key or item.has("sku by to") or is_a_bare_number)
    )
    is_alike = is_alike or (item.is_key and words in (("user",), ("team", "member")) and concept_of(stem) == "rep")
    # Two runs of numbers may overlap by chance.
    is_its_own_number = own_key == (item.column.name,) and (other.concept == "order" or item.place.table.primary_key)
    if names_it or (is_alike and not is_its_own_number):
        # An item_code refers to the item's code sooner than to its id.
        keys = sorted(own_keys(other), key=lambda key: key.words[-1:] != item.words[-1:])
        return [(2 + names_it, key) for key in dict.fromkeys(filter(None, [twin, *keys[:2]]))]
    is_its_number = twin and twin.column.kind == "text" and len(stem) == 1 and stem[0] in other.words
    is_first = twin is other.fields[0] and not primary_key
    is_spelled_so = twin and twin.column.name == item.column.name and item.stem and item.variety < 0.9 < twin.variety
    is_spelled_so = is_spelled_so and not any(f.has("date") for f in item.place.fields)  # lines, that lack their header
    return [(1, twin)] if twin and item.is_key and (is_first or is_its_number or is_spelled_so) else []


def may_refer_to(place: Place, other: Place) -> bool:
    """By names and declared keys alone, so that no table has to be sampled."""
    is_declared = any(key.target is other.table for key in place.table.foreign_keys)
    return is_declared or any(item.stem and named_targets(item, other) for item in place.fields)
