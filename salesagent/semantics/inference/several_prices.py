"""Tells the price that was charged from the others that a line keeps, such as the list price."""

from statistics import median

from salesagent.semantics.inference.numbers import Numbers, read_numbers
from salesagent.semantics.inference.roles import role_of, with_role
from salesagent.semantics.inference.survey import Field

_LISTED = (
    "list retail standard original regular base msrp asking sticker catalog catalogue full rack book suggested "
    "recommended guide reserve tariff card menu normal usual std orig"
)
_WITH_TAX = "incl inc gross"
_CHARGED = (
    "sale selling sell sold actual net final discounted charged quoted paid agreed negotiated invoice invoiced billed "
    "closing contract hammer applied effective achieved"
)
_NEVER_CHARGED = "min minimum floor lowest competitor previous old last prior target average avg estimate estimated"
_SETTLED = "deposit received collected refunded balance due outstanding payout covered settled"


def unlikelihood(item: Field) -> tuple[bool, ...]:
    """That it is the price charged, going by its name."""
    return item.has(f"{_LISTED} {_WITH_TAX} {_NEVER_CHARGED}"), not item.has(_CHARGED), not item.has("unit")


def as_charged(price: Numbers) -> Numbers:
    """A column of any name that equals this price on many rows, and is a little less on the rest, is what was paid."""
    fields = (f for f in price.field.place.fields if f is not price.field and not (f.is_key or f.has(_NEVER_CHARGED)))
    free = (f for f in fields if role_of(f) == "price" or _may_be_a_price(f))
    return next((other for other in filter(None, map(read_numbers, free)) if _undercuts(other, price)), price)


def list_price_beside(price: Numbers) -> Numbers | None:
    """One that the charged price falls short of only by discounts."""
    named = (f for f in with_role(price.field.place, "price") if f.has(_LISTED) and not f.has(_WITH_TAX))
    return next((other for other in filter(None, map(read_numbers, named)) if _undercuts(price, other)), None)


def as_likely(price: Numbers) -> list[Numbers]:
    """Other prices for the same goods, which neither the names nor the values set below this one."""
    named = (f for f in with_role(price.field.place, "price") if unlikelihood(f)[:2] == unlikelihood(price.field)[:2])
    others = (other for other in filter(None, map(read_numbers, named)) if other.field is not price.field)
    return [
        other
        for other in others
        if (shares := _shares(other, price))
        and 0.7 < median(shares) < 1.4
        and any(abs(share - 1) > 0.001 for share in shares)
        and not (_undercuts(price, other) or other.currency != price.currency)
    ]


def _may_be_a_price(item: Field) -> bool:
    return item.column.kind == "number" and not (role_of(item) or item.has(_SETTLED))


def _undercuts(lower: Numbers, higher: Numbers) -> bool:
    shares = _shares(lower, higher)
    same, less = sum(abs(share - 1) < 1e-6 for share in shares), sum(0.4 < share < 0.999 for share in shares)
    return bool(shares) and less >= 3 and same >= 0.1 * len(shares) and same + less >= 0.95 * len(shares)


def _shares(part: Numbers, whole: Numbers) -> list[float]:
    """None unless the two are filled in on much the same rows."""
    shares = [own / full for own, full in zip(part.sample, whole.sample, strict=False) if own and full]
    return shares if len(shares) >= max(10, 0.9 * sum(map(bool, whole.sample))) else []
