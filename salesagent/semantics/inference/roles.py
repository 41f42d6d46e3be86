"""What a numeric column is for, going by its name."""

from salesagent.semantics.inference.survey import Field, Place

_RATES = "percent rate ratio average avg per"
_NOT_REVENUE = (
    "tax vat discount shipping freight ship cost cogs fee refund refunded return returned profit margin commission "
    "tip quantity count number weight target budget quota forecast balance due outstanding credit limit point "
    "date time day year month status type channel person rep region team method name currency stock"
)
# How surely a word marks the amount of a sale.
_AMOUNT_WORDS = {
    "revenue": 5,
    "turnover": 5,
    "sale": 4,
    "amount": 3,
    "subtotal": 3,
    "total": 3,
    "extended": 3,
    "value": 2,
    "net": 2,
    "gross": 2,
    "spent": 2,
}
EXTRAS = "shipping freight postage tax vat fee commission tip refund profit"


def role_of(item: Field) -> str | None:
    """ "quantity", "price", "discount", "cost", "amount", "extra", or None."""
    if (
        item.is_key
        or item.column.kind not in ("number", "text")
        or item.has("date time name type status reason method")
    ):
        return None
    if item.has("discount") and not item.has("discounted after before"):
        return "discount"
    if item.has("cost cogs") or (item.has("price") and item.has("buy purchase manufacturing wholesale")):
        return "extra" if item.has(EXTRAS + " ship delivery") else "cost"
    if item.has("quantity") or item.words in (
        ("unit",),
        ("unit", "sold"),
        ("item", "sold"),
        ("sale", "unit"),
        ("volume",),
    ):
        return None if item.has("stock hand per return returned reorder available min max") else "quantity"
    is_whole = item.has("total extended line subtotal") and not item.has("unit each item")
    if not is_whole and (
        item.has("price") or item.words == ("rate",) or (item.has("unit") and item.has("amount value rate"))
    ):
        return None if item.has(EXTRAS) else "price"
    if item.has(_RATES):
        return None
    if item.has(EXTRAS) and not item.has("excl ex excluding before pre incl including with"):
        return "extra"
    return "amount" if amount_rank(item) else None


def amount_rank(item: Field) -> int:
    words = [
        word
        for word in item.words
        if not (
            word in ("tax", "vat", "discount") and item.has("excl ex excluding before pre incl including with after")
        )
    ]
    if set(words) & set(_NOT_REVENUE.split()):
        return 0
    rank = max((_AMOUNT_WORDS.get(word, 0) for word in words), default=0)
    return rank and max(1, rank + 3 * item.has("net") - 2 * item.has("gross list incl including grand paid"))


def with_role(place: Place, role: str) -> list[Field]:
    return [item for item in place.fields if role_of(item) == role]
