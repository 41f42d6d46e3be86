"""What a numeric column is for, going by its name."""

from itertools import pairwise
from statistics import median
from typing import Literal

from salesagent.database.dialect import words as word_set
from salesagent.semantics.inference.lexicon import OF_OTHERS
from salesagent.semantics.inference.naming import CONCEPTS, CURRENCY_WORDS, concept_of, is_retired
from salesagent.semantics.inference.survey import Field, Place
from salesagent.spelling import name_words, plural

Role = Literal["quantity", "price", "discount", "cost", "amount", "extra"]

TAX_PARTS = "cgst sgst igst pst qst tvq"
EXTRAS = f"shipping freight postage tax vat fee commission tip refund profit {TAX_PARTS}"
_OTHER_RATES = (
    "discount exchange fx currency conversion interest margin markup return churn growth win fill pay wage cost "
    "percent occupancy utilization utilisation click bounce duty"
)
_OTHER_QUANTITIES = word_set(
    "unit volume piece seat pax guest passenger traveller traveler ticket admission night license case"
)
PACKAGES = word_set("pair bottle box carton bag keg dozen copy roll crate tray")
_LEFT_THE_SHELF = (
    ("sold",),
    ("shipped",),
    ("ordered",),
    ("purchased",),
    ("delivered",),
    ("booked",),
    ("hired",),
    ("rented",),
)
_OF_ONE = word_set("length size width duration type")
_NOT_WARES = word_set("dollar euro pound rupee peso cent price day week month year order")
_NOT_REVENUE = word_set(f"""
    {EXTRAS} discount ship cost refunded return returned margin quantity count number weight target budget quota
    forecast balance due outstanding credit limit point day year month channel person rep region team currency stock
    {OF_OTHERS} deposit expected weighted estimated adjustment period tonne ton kg lb litre liter gallon hour
""")
_LET_OFF = "waiver waived scholarship bursary writedown abatement"
_OFFERS = [(word,) for word in ("coupon", "voucher", "promo", "promotion", "comp", "saving", "allowance")]
_NOT_SOLD = "stock hand per return returned reorder available min max free bonus foc backorder backordered damaged"
_CARRIAGE = (("ship",), ("delivery",), ("courier",), ("transport",))
_OF_A_FACTOR = word_set("factor multiplier mult price pricing discount net line")
_OF_ANY_FEE = word_set("standard base unit list hourly daily day nightly weekly cent pence")
_OF_MONEY = f"amount value rate cent pence {' '.join(CURRENCY_WORDS)}"
_ABOUT_TAX = "excl ex excluding bef before pre incl inc including with after"
# How surely a word marks the amount of a sale.
_AMOUNT_WORDS = {"revenue": 5, "turnover": 5, "sale": 4, "amount": 3, "subtotal": 3, "total": 3, "extended": 3}
_AMOUNT_WORDS |= dict.fromkeys(("value", "net", "gross", "spent"), 2)
_NEUTRAL = CONCEPTS["order"] | CURRENCY_WORDS | word_set("line item good price grand cent tax vat discount in of")


def role_of(item: Field) -> Role | None:
    is_priced = item.words[-1:] in (("cost",), ("price",))
    if (
        item.is_key
        or item.column.kind not in ("number", "text")
        or item.has("date time name type status reason method flag")
        or (item.column.kind == "text" and item.has("country state city region address mode carrier") and not is_priced)
        or (item.column.kind == "text" and item.has("band tier level group category class bracket range size"))
    ):
        return None
    if item.column.name.lower() == "rev" and any(other.has("latest version current") for other in item.place.fields):
        return None  # a revision
    is_a_mark = item.has("cancelled void voided deleted is") and not item.has("quantity") and set(item.values) <= {0, 1}
    if is_a_mark or is_retired(item.words):
        return None
    if is_a_factor(item):
        return "discount"
    if item.words == ("discount", "price") and item.values and all(item.sample) and _is_most_of_a_price(item):
        return "price"  # since some line would have had no discount
    if _is_taken_off(item) and not item.has("discounted after before"):
        return "discount"
    if item.has("cost") and item.has("replacement promo promotion campaign"):
        return None
    if item.has("cost") or (
        item.has("price") and item.has("buy purchase manufacturing wholesale") and not _is_paid_by_the_customer(item)
    ):
        is_untaxed = item.has("tax vat") and item.has(_ABOUT_TAX)
        return "extra" if item.has(f"{EXTRAS} ship delivery") and not is_untaxed else "cost"
    if item.has("quantity") or _is_other_quantity(item):
        return None if item.has(_NOT_SOLD) else "quantity"
    is_whole = item.has("total extended line subtotal") and not item.has("unit each item per")
    is_price = item.has("price fare") or item.words == ("rate",) or (item.has("unit") and item.has(_OF_MONEY))
    is_price |= item.words == ("rate", "each") or set(item.words) in ({"unit", "net"}, {"unit", "gross"})
    if _is_fee_for_the_ware(item) or _is_the_rate_charged(item):
        return "price"
    if is_price and not is_whole:
        return "price" if not item.has(EXTRAS) or item.has(_ABOUT_TAX) else "extra"
    if item.words[-3:] == ("profit", "per", "order") or (item.has("delivery") and item.has("charge")):
        return "extra"
    if item.has("percent rate ratio average avg per"):
        return None
    is_carriage = item.words[:1] in _CARRIAGE and item.words[1:] in (("amount",), ("charge",))
    is_carriage |= item.words in _CARRIAGE[1:] and item.column.kind == "number" and not set(item.values) <= {0, 1}
    if is_carriage or (item.has(EXTRAS) and not item.has(_ABOUT_TAX)):
        return "extra"
    return "amount" if amount_rank(item) else None


def is_a_factor(item: Field) -> bool:
    """What is left of the list price, such as 0.85."""
    is_named_so = (
        item.has("factor multiplier mult") and set(item.words) <= _OF_A_FACTOR and item.column.kind == "number"
    )
    sizes = [float(value) for value in item.values if not isinstance(value, str)] if is_named_so else []
    return bool(sizes) and 0 < min(sizes) < max(sizes) <= 1 and median(sizes) > 0.5


def _is_taken_off(item: Field) -> bool:
    is_a_size = item.has(f"percent total {_OF_MONEY}")
    is_off = item.words[-1:] == ("off",) and not item.has("day time hour drop cut week sign one round")
    is_named_so = item.has("coupon promo promotion markdown voucher off saving allowance concession comp comped")
    if item.has("damage collision insurance"):  # a waiver that the renter pays for
        return item.has("discount")
    is_let_off = item.has(_LET_OFF) or item.words[:2] in (("write", "down"), ("written", "down"))
    is_let_off |= item.words in _OFFERS and _are_sums_off(item)
    if is_let_off and item.column.kind == "number" and not set(item.values) <= {0, 1}:
        return True
    is_bare = item.words == ("markdown",) or (is_off and item.column.kind == "number")
    return item.has("discount rebate") or is_bare or (is_a_size and is_named_so and not item.has("price unit cost"))


def _is_most_of_a_price(item: Field) -> bool:
    prices = (other for other in item.place.fields if other.has("price") and other is not item)
    pairs = (pair for other in prices for pair in zip(item.sample, other.sample, strict=True))
    shares = [float(own) / float(full) for own, full in pairs if full and str not in (type(own), type(full))]
    return not shares or median(shares) > 0.4


def _are_sums_off(item: Field) -> bool:
    """Round or with cents, as the numbers of coupons are not."""
    sizes = [float(value) for value in item.values if not isinstance(value, str)]
    return any(size % 1 for size in sizes) or (0 in sizes and all(size % 2.5 == 0 for size in sizes))


def _is_paid_by_the_customer(price: Field) -> bool:
    """A purchase price is ours to pay, unless it is the only amount of a customer's purchase."""
    fields = price.place.fields
    if price.has("purchase") and "purchase" in price.place.words and not price.has("cost"):
        return not any(other.has("price amount total") for other in fields if other is not price)
    if price.has("wholesale") and any(other.has("quantity") and not other.has("stock hand") for other in fields):
        others = [other for other in fields if other.has("price amount total") and not other.has("wholesale discount")]
        buyers = [other for other in fields if other.has("retailer stockist customer buyer")]
        is_to_the_trade = bool(buyers) and all(other.has("retailer stockist") for other in buyers)
        is_to_the_trade = is_to_the_trade or "wholesale" in price.place.words
        advised = "suggested recommended" + " retail" * is_to_the_trade
        if (others or is_to_the_trade) and all(other.has(advised) for other in others):
            return True
    is_alone = not any(other.has("price amount total revenue") for other in fields if other is not price)
    return is_alone and any(other.is_key and other.stem == ("customer",) for other in fields)


def _is_fee_for_the_ware(item: Field) -> bool:
    """A fee is mostly an extra, but not a `fee_per_delegate`, nor a line's fee where nothing is called a price."""
    if not item.has("fee charge rate") or item.has(f"{EXTRAS.replace('fee', '')} discount exchange"):
        return False
    is_unpriced = not any(other.has("price") for other in item.place.fields)
    is_bare = set(item.words) - _OF_ANY_FEE <= {"fee", "charge", "rate"}
    has_count = any(other.has("quantity") for other in item.place.fields)
    return is_unpriced and (item.has("per") or (is_bare and (has_count or len(item.words) > 1)))


def _is_the_rate_charged(item: Field) -> bool:
    """A client_rate or a rate_usd, where nothing else is a price, and the rate is no share of anything."""
    words = [word for word in item.words if word not in CURRENCY_WORDS]
    if words[-1:] != ["rate"] or item.has(f"{EXTRAS} {_OTHER_RATES}") or item.column.kind != "number":
        return False
    others = (other for other in item.place.fields if other is not item and not other.has(f"{EXTRAS} {_OTHER_RATES}"))
    is_alone = not any(other.has("price rate") and not (other.is_key or other.has("type name")) for other in others)
    sizes = [abs(float(value)) for value in item.values if not isinstance(value, str)] if is_alone else []
    return bool(sizes) and median(sizes) > 1


def _is_priced_per(item: Field) -> bool:
    counted = tuple(word for word in item.words if word not in ("number", "of", "count", "weight", "net", "total"))
    if (
        not counted
        or item.has("per price cost fee rate minimum maximum limit included")
        or item.column.kind != "number"
        or counted[0] in ("month", "year", "order", "customer")
    ):
        return False
    priced = (f.words for f in item.place.fields if f.has("price fee rate charge cost") and "per" in f.words[:-1])
    units = (words[words.index("per") + 1 :] for words in priced)
    # The bu of price_per_bu is a bushel, and the yard of price_per_yard a cubic one.
    return any(
        unit in (counted, counted[-1:])
        or (len(unit[0]) > 1 and counted[0].startswith(unit[0]) and _OF_ONE.isdisjoint(counted))
        for unit in units
    )


def _is_other_quantity(item: Field) -> bool:
    """Such as `units_sold`, `boxes_shipped` or `pax`, or the `delegates` beside a `fee_per_delegate`."""
    if _is_priced_per(item):
        return not any(f.has("quantity") or f.words[1:] in _LEFT_THE_SHELF[-2:] for f in item.place.fields)
    if item.words[1:] in _LEFT_THE_SHELF and name_words(item.column.name)[0] == plural(item.words[0]):
        return item.words[0] not in _NOT_WARES and item.words[0] not in _AMOUNT_WORDS
    if len(item.words) == 1 and item.words[0] in PACKAGES and item.column.name.lower().endswith("s"):
        return not any(other.has("quantity") or _is_priced_per(other) for other in item.place.fields)
    if item.words[:1] in (("number",), ("count",)) and item.words[1:] in _LEFT_THE_SHELF:
        return True
    if (
        item.words[:2] == ("number", "of")
        and len(item.words) == 3
        and (item.has("ticket") or not concept_of(item.words))
    ):
        # The no_of_skips of skip_jobs, or the number_of_tickets beside a ticket_price.
        others = [other.words for other in item.place.fields if other is not item]
        is_a_ware = item.words[2] in item.place.words or (item.words[2], "price") in others
        return is_a_ware and not any("quantity" in words or words == ("unit",) for words in others)
    words = set(item.words) - {"sold", "sale", "count", "ordered", "booked", "total", "line", "m3"}
    words -= {"room"} if "night" in words else set()
    words -= {"number", "of"} if item.words == ("number", "of", "seat") else set()
    if item.words[1:] == ("total",) and item.words[0] in item.place.words:
        return False  # a ticket's total
    return (len(words) == 1 and words <= _OTHER_QUANTITIES) or item.words == ("item", "sold")


def amount_rank(item: Field) -> int:
    """0 if it is not the amount of a sale. A word that is not understood may make it something else."""
    words = set(item.words) - ({"tax", "vat", "discount"} if item.has(_ABOUT_TAX) else set())
    words -= (
        {"currency"} if item.words[-1] == "currency" and item.has("amount") and item.column.kind == "number" else set()
    )
    rank = max((_AMOUNT_WORDS.get(word, 0) for word in words), default=0)
    is_of_the_line = "line" in words and ("price" in words or (item.has("tax vat") and item.has(_ABOUT_TAX)))
    rank = rank or 3 * (is_of_the_line and not item.has("unit each per item"))
    if not rank or words & _NOT_REVENUE:
        return 0
    is_strange = bool(words - _AMOUNT_WORDS.keys() - _NEUTRAL - set(_ABOUT_TAX.split()) - set(item.place.words))
    is_net = item.has("net") or {"after", "discount"} <= set(item.words)
    is_gross = item.has("gross list incl inc including grand") or ("before", "discount") in pairwise(item.words)
    return max(1, rank + 3 * is_net - 2 * is_gross - 2 * is_strange)


def is_named_as_a_part(item: Field) -> bool:
    """As a glass_amt or a callout_fee is, and a job_total is not."""
    is_a_fee = not {"fee", "charge"}.isdisjoint(name_words(item.column.name)[1:])
    return role_of(item) == "amount" and (amount_rank(item) == 1 or is_a_fee) and not item.has("total net gross")


def taxes_in(place: Place) -> list[Field]:
    return [item for item in with_role(place, "extra") if item.has("tax vat")]


def with_role(place: Place, role: Role) -> list[Field]:
    """Amounts come likeliest first."""
    found = [item for item in place.fields if role_of(item) == role]
    return sorted(found, key=amount_rank, reverse=True) if role == "amount" else found
