"""Money on a sale's row that its amount does not account for. Unless a total shows otherwise, it may be charged too."""

from statistics import median

from salesagent.semantics.inference.amounts import Amount
from salesagent.semantics.inference.charges import is_a_charge_of_ours
from salesagent.semantics.inference.naming import is_understood
from salesagent.semantics.inference.numbers import Numbers, read_numbers
from salesagent.semantics.inference.roles import role_of, with_role
from salesagent.semantics.inference.several_prices import unlikelihood
from salesagent.semantics.inference.stored_amounts import added, charges_among
from salesagent.semantics.inference.survey import Field, Place

_NO_CHARGES = (
    "percent rate is type code total cost time hour minute day duration count number quantity used stock rating score "
    "age weight distance latitude longitude lat lon lng"
)
_WORK = "rush labor labour callout install installation design emergency express expedite artwork cleaning"
_LEAST_ROWS = 50


def with_further_charges(amount: Amount, fact: Place, *, is_a_part: bool) -> list[Amount]:
    """The readings that they lead to. `is_a_part` says that the amount is named as only one of several charges."""
    free = (item for item in fact.fields if not (item.is_key or item.has(_NO_CHARGES) or item.sql in amount.sql))
    columns = [c for c in map(read_numbers, free) if c and not set(c.values) <= {0, 1}]
    unnamed = [column for column in columns if is_a_part and _looks_like_money(column, amount)]
    priced = [column for column in columns if _is_the_price_of_a_part(column.field)]
    is_of_a_part = any(item.sql in amount.sql and _is_the_price_of_a_part(item) for item in fact.fields)
    unnamed += priced if is_of_a_part and not with_role(fact, "quantity") else []
    charges = [column for column in columns if column in unnamed or _is_named_as_a_charge(column)]
    if not charges:
        return [amount]
    more = added(charges)
    whole = Amount("with_further_charges", f"({amount.sql} + {more.sql})", f"{amount.words}, plus {more.words}")
    is_sure = (is_a_part and charges_among(charges) == charges) or all(c.field.has("extra addon") for c in charges)
    return [whole] if is_sure else [amount, whole]


def _is_named_as_a_charge(column: Numbers) -> bool:
    item = column.field
    is_for_labour = item.words in (("labour",), ("labor",))
    is_for_work = item.has("fee") and item.has(_WORK)
    return item.has("setup surcharge adjustment") or is_for_labour or is_for_work or is_a_charge_of_ours(item)


def _is_the_price_of_a_part(item: Field) -> bool:
    """As a frame_price and a lens_price are."""
    is_named_so = role_of(item) == "price" and item.words[1:] == ("price",) and not is_understood(item.words[:1])
    return is_named_so and unlikelihood(item) == (False, True, True)


def _looks_like_money(column: Numbers, amount: Amount) -> bool:
    """Of about the amount's size, under a name that is that of a charge, or says nothing."""
    item, sizes = column.field, list(filter(None, column.values))
    if charges_among([column]):
        return role_of(item) in (None, "amount")
    if len(sizes) < _LEAST_ROWS:
        return False
    usual = median([abs(value) for value in amount.sample if value] or [0])
    is_priced = sum(value % 5 == 0 for value in sizes) > 0.9 * len(sizes) or any(round(100 * v) % 10 for v in sizes)
    return (
        not (role_of(item) or is_understood(item.words) or item.words[1:]) and is_priced and median(sizes) > usual / 10
    )
