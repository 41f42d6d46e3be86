"""Tells the price that was charged from the others that a line keeps, such as the list price."""

from statistics import median

from salesagent.semantics.inference.amounts import shares_of, undercuts
from salesagent.semantics.inference.numbers import Numbers, read_numbers
from salesagent.semantics.inference.roles import role_of, with_role
from salesagent.semantics.inference.survey import Field

LISTED = (
    "list retail standard original regular base msrp asking sticker catalog catalogue full rack book suggested "
    "recommended guide reserve tariff card menu normal usual std orig face"
)
_WITH_TAX = "incl inc gross"
CHARGED = (
    "sale selling sell sold actual net final discounted charged quoted paid agreed negotiated invoice invoiced billed "
    "closing contract hammer applied effective achieved"
)
NEVER_CHARGED = (
    "min minimum floor lowest competitor previous old last prior target average avg estimate estimated supplier vendor"
)
SETTLED = "deposit received collected refunded balance due outstanding payout covered settled"


def unlikelihood(item: Field) -> tuple[bool, ...]:
    """That it is the price charged, going by its name."""
    return item.has(f"{LISTED} {_WITH_TAX} {NEVER_CHARGED}"), not item.has(CHARGED), not item.has("unit")


def as_charged(price: Numbers) -> Numbers:
    """A column of any name that equals this price on many rows, and is a little less on the rest, is what was paid."""
    fields = (f for f in price.field.place.fields if f is not price.field and not (f.is_key or f.has(NEVER_CHARGED)))
    free = (f for f in fields if role_of(f) == "price" or _may_be_a_price(f))
    free = (item for item in free if not is_for_reference(item, price))
    return next(
        (other for other in filter(None, map(read_numbers, free)) if undercuts(other.sample, price.sample)), price
    )


def is_for_reference(item: Field, price: Numbers | None) -> bool:
    """As a trade_price or a member_price is beside the unit_price."""
    is_settled = price and price.field.has("unit") and not price.field.has(LISTED) and item is not price.field
    return bool(is_settled) and not item.has(f"discount after {CHARGED} {LISTED}")


def as_likely(price: Numbers) -> list[Numbers]:
    """Other prices for the same goods, which neither the names nor the values set below this one."""
    named = (f for f in with_role(price.field.place, "price") if unlikelihood(f) == unlikelihood(price.field))
    others = (other for other in filter(None, map(read_numbers, named)) if other.field is not price.field)
    return [
        other
        for other in others
        if (shares := shares_of(other.sample, price.sample))
        and 0.7 < median(shares) < 1.4
        and any(abs(share - 1) > 0.001 for share in shares)
        and not (undercuts(price.sample, other.sample) or other.currency != price.currency)
    ]


def _may_be_a_price(item: Field) -> bool:
    return item.column.kind == "number" and (not role_of(item) or item.has("fee")) and not item.has(SETTLED)
