"""Tables that refer to a thing and yet may describe it: pairings, an order's address, a line's discount."""

from salesagent.semantics.inference.naming import concept_of
from salesagent.semantics.inference.survey import LINE_WORDS, Field, Place

_BESIDE_A_PAIR = "line sort display is primary main created updated update modified from to synced"


def is_a_partner(place: Place) -> bool:
    return is_a_pairing(place) or holds_discounts(place) or _holds_addresses(place)


def holds_discounts(place: Place) -> bool:
    """As order_line_discounts does."""
    is_named_so = "discount" in place.words[1:] and not {*LINE_WORDS, "product"}.isdisjoint(place.words)
    return is_named_so and any(item.words == ("amount",) for item in place.fields)


def keys_back_to(place: Place, partner: Place) -> list[Field]:
    """None if the place says the same by a column of its own."""
    if partner is place:
        return []
    if not is_a_pairing(partner):
        is_its_own = partner.words[: len(place.words)] == place.words and not any(
            item.is_key and item.has("address") for item in place.fields if _holds_addresses(partner)
        )
        is_of_lines = len(place.words) > 1 and place.words[-1] in {*LINE_WORDS, "product"}
        is_fitting = is_its_own and is_of_lines == holds_discounts(partner)
        return [item for item in partner.fields if is_fitting and item.is_key and item.stem == place.words]
    if keys_to_orders(partner) and not (place.concept == "order" or place.words[-2:] == ("line", "item")):
        return []  # a product that was sold once
    theirs = keys_named_for(place, partner)
    others = {item.stem for item in _paired(partner) if item not in theirs}
    is_a_sale = place.concept == "order" and any(concept_of(stem) == "product" for stem in others)
    return [] if is_a_sale or any(item.stem in others for item in place.fields) else theirs


def keys_to_orders(pairing: Place) -> list[Field]:
    return [item for item in _paired(pairing) if concept_of(item.stem) == "order" and is_a_pairing(pairing)]


def keys_named_for(place: Place, other: Place) -> list[Field]:
    return [f for f in other.fields if f.is_key and f.stem and f.stem == place.words[-len(f.stem) :]]


def is_a_pairing(place: Place) -> bool:
    """Two keys, and little else."""
    paired = _paired(place)
    if (
        len(paired) != 2
        or (len(place.words) == 1 and concept_of(place.words))
        or any(concept_of(item.stem) == "date" for item in paired)
    ):
        return False
    rest = [item for item in place.fields if not (item.is_key or item.has(_BESIDE_A_PAIR))]
    return len(rest) <= 1 and all(item.column.kind == "text" and len(set(item.values)) == 1 for item in rest)


def _holds_addresses(place: Place) -> bool:
    return len(place.words) > 1 and place.words[-1] == "address" and any(item.has("city") for item in place.fields)


def _paired(place: Place) -> list[Field]:
    return [item for item in place.fields if item.is_key and item.stem not in ((), ("type",), place.words)]
