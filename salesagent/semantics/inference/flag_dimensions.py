"""Yes-or-no columns that sales may be split by."""

from collections.abc import Container, Mapping

from salesagent.semantics.inference.candidates import is_category
from salesagent.semantics.inference.flags import UNDOING, by_flag, is_yes_or_no, says_undone, spellings_of
from salesagent.semantics.inference.naming import THINGS, concept_of, is_understood
from salesagent.semantics.inference.roles import role_of
from salesagent.semantics.inference.star import Star
from salesagent.semantics.inference.survey import Field
from salesagent.semantics.model import REDUCTION, Dimension, Inferred
from salesagent.spelling import unused_name

_STATES = f"{UNDOING} active current valid enabled paid won closed weekend"


def flag_dimensions(star: Star, taken: Container[str]) -> dict[str, Dimension]:
    """A flag as a status with words, so that "how many were cancelled" can be asked."""
    for item in (
        item for place in star.sale_tables for item in place.fields if item.has("cancelled cancel void voided")
    ):
        if flag := by_flag(item):
            marked = "Void" if item.has("void voided") else "Cancelled"
            sql = f"CASE WHEN {flag.exclude} THEN '{marked}' ELSE 'Standing' END"
            return {unused_name(f"{marked.lower()} flag", taken): Dimension(sql=sql)}
    return {}


def discount_dimension(found: Inferred) -> dict[str, Dimension]:
    """For "how many orders had a discount". A cent's difference is one of rounding."""
    discounts = found.metrics.get("discounts")
    if not (discounts and discounts.sum) or REDUCTION in found.dimensions or found.doubts:
        return {}
    sql = f"CASE WHEN abs({discounts.sum}) > 0.015 THEN 'Marked down' END"
    return {REDUCTION: Dimension(sql=sql, only_when_named=True, description="whether a row has a discount")}


def property_dimensions(star: Star, taken: Mapping[str, Dimension]) -> dict[str, Dimension]:
    """Flags such as is_rush that are stored as numbers or booleans. Those in words are dimensions like any text."""
    found: dict[str, Dimension] = {}
    for place in (
        p for p in star.places if p in star.sale_tables or ((p.concept in THINGS or p is star.product) and not p.alias)
    ):
        for item in (item for item in place.fields if not (item.is_key or is_category(item))):
            name = "_".join(word for word in item.words if word not in ("is", "flag", "order"))
            is_named_so = item.column.kind == "boolean" or item.has("is flag") or _is_a_bare_flag(item)
            is_free = (
                name
                and name not in taken
                and ((name, place.concept) == ("member", "customer") or not concept_of(tuple(name.split("_"))))
            )
            if (
                is_free
                and is_named_so
                and not (item.has(_STATES) or says_undone(item))
                and len(spellings_of(item)) == (1 if item.has("flag") and len(item.values) < len(item.sample) else 2)
                and is_yes_or_no(item)
            ):
                found.setdefault(name, Dimension(sql=item.sql, only_when_named=True))
    return found


def _is_a_bare_flag(item: Field) -> bool:
    """A column such as Rush, which holds only 0 and 1 and is no measure."""
    return len(item.values) >= 50 and not role_of(item) and not is_understood(item.words) and not item.has("gender sex")
