"""Which column holds the price that was charged, and whether that is of one unit or of the whole line."""

from collections import defaultdict
from dataclasses import replace
from statistics import median

from salesagent.semantics.inference.naming import concept_of
from salesagent.semantics.inference.numbers import Numbers, first_numbers, is_tax_rate, read_numbers
from salesagent.semantics.inference.roles import role_of, taxes_in, with_role
from salesagent.semantics.inference.several_prices import as_charged, unlikelihood
from salesagent.semantics.inference.survey import Field, Place

_ENOUGH_ROWS = 200
_SPECIAL = "override overridden special sale promo offer custom negotiated agreed manual actual discounted deal"
_HEADS = "passenger pax guest traveller traveler"
_WHOLE_BOOKINGS = "hire charter booking job party group reservation"
_MOST_FARES = 40
_LOTS = {1, 10, 100, 1000}
_LOT_WORDS = {"100": 100, "hundred": 100, "1000": 1000, "thousand": 1000, "mille": 1000}
_NO_PRICES = "date time day month year week hour at on line sequence weight age rating product customer order"


def find_price(fact: Place, listed: Numbers | None = None) -> Numbers | None:
    """`listed` is the product's."""
    prices = [item for item in with_role(fact, "price") if not _holds_lot_sizes(item)]
    price = first_numbers(sorted(prices, key=unlikelihood))
    others = list(filter(None, map(read_numbers, prices)))
    return price and of_one_unit(_with_exceptions(as_charged(price), others, listed))


def _with_exceptions(price: Numbers, prices: list[Numbers], listed: Numbers | None) -> Numbers:
    """A special price is filled in only where there is one. The usual price stands for the other lines."""

    def is_sparse(column: Numbers) -> bool:
        most = 0.8 if None in column.sample else 0.5  # a zero may as well be a gift
        return 0 < sum(map(bool, column.sample)) < most * len(column.sample)

    special = next((p for p in prices if is_sparse(p) and _is_named_as_special(p.field)), None)
    usual = next((p for p in (price, *prices) if not is_sparse(p)), listed)
    if not special and None in price.sample:  # a column took another's place
        gaps = [own is None for own in price.sample]
        special, usual = price, next((p for p in prices if [own is not None for own in p.sample] == gaps), None)
    if not (special and usual):
        return price
    others = usual.sample if usual is not listed else [None] * len(special.sample)
    sample = [own or other for own, other in zip(special.sample, others, strict=True)]
    is_zero_blank = special.sample.count(0) > special.sample.count(None)
    sql = f"coalesce({f'nullif({special.sql}, 0)' if is_zero_blank else special.sql}, {usual.sql})"
    return replace(special, sql=sql, sample=sample, remark=f" (or else {usual.field.reference})")


def _is_named_as_special(item: Field) -> bool:
    """A custom_engraving_price is that of something else."""
    return item.has(_SPECIAL) and set(item.words) <= {*_SPECIAL.split(), "price", "unit", "each", "cent", "line"}


def _holds_lot_sizes(item: Field) -> bool:
    """A price_per or price_unit, which says how many the price is for."""
    is_named_so = item.words in (("per",), ("price", "per"), ("price", "unit"), ("price", "basis"), ("price", "base"))
    return is_named_so and item.column.kind == "number" and len(set(item.values)) > 1 and set(item.values) <= _LOTS


def of_one_unit(price: Numbers) -> Numbers:
    """Printers and fastener makers price by the hundred or the thousand."""
    words = price.field.words
    if "per" in words and (lot := _LOT_WORDS.get(" ".join(words[words.index("per") + 1 :][:1]))):
        is_of_a_measure = bool(set(words[words.index("per") + 2 :]) - {"piece", "unit"})  # per 100 g
        return price if is_of_a_measure else replace(price.divided(lot), remark=f" / {lot}")
    if lots := first_numbers(list(filter(_holds_lot_sizes, price.field.place.fields))):
        sample = [each and each / (lot or 1) for each, lot in zip(price.sample, lots.sample, strict=True)]
        sql = f"{price.sql} * {price.field.place.survey.dialect.fraction(1)} / coalesce({lots.sql}, 1)"
        return replace(price, sql=sql, sample=sample, remark=f" / {lots.field.column.name}")
    return price


def may_hold_a_price(fact: Place, quantity: Numbers | None) -> bool:
    """Whether some column that is not understood has many different numbers. The list price would then be a guess."""
    if any(len(set(f.values)) > 12 and not read_numbers(f) for f in fact.fields if role_of(f) in ("amount", "price")):
        return True  # and one that cannot be read
    plain = (f for f in fact.fields if f.column.kind == "number" and not (role_of(f) or f.is_key))
    plain = (f for f in plain if not (quantity and quantity.field is f))
    plain = (f for f in plain if f.has("price amount total value") or not f.has(_NO_PRICES))
    return any(f.variety < 1 and len(set(f.values)) > 12 for f in plain)


def is_for_the_line(price: Numbers, quantity: Numbers) -> bool:
    """Some exports put a whole line's amount under "price". For one product, it then grows with the quantity."""
    if price.field.has("unit each per"):
        return False
    if quantity.field.has(_HEADS) and price.field.has(_WHOLE_BOOKINGS) and len(set(price.values)) > _MOST_FARES:
        return True
    if _is_taxed_whole(price, quantity) or _grows_with_the_count(
        [(p, q) for p, q in zip(price.sample, quantity.sample, strict=True) if p and q]
    ):
        return True
    as_each, as_whole = _spreads(price, quantity)
    return 2 * as_whole < as_each


def may_be_for_the_party(price: Numbers, quantity: Numbers) -> bool:
    """A coach costs the same however many ride in it. A seat's price is one of a few, or is named as a seat's."""
    is_open = quantity.field.has(_HEADS) and not price.field.has(f"unit each per rate fare ticket seat {_HEADS}")
    is_open = is_open and (len(set(price.values)) > _MOST_FARES or price.field.has(_WHOLE_BOOKINGS))
    return is_open and not is_for_the_line(price, quantity)


def _is_taxed_whole(price: Numbers, quantity: Numbers) -> bool:
    """Whether the line's tax is a steady share of the price alone, however many were sold."""
    tax = first_numbers([f for f in taxes_in(price.field.place) if not f.has("unit each per rate percent")])
    if not tax or is_tax_rate(tax):
        return False
    of_the_price, of_the_line = spreads_of_shares(tax, price, quantity)
    return 5 * of_the_price < of_the_line


def spreads_of_shares(part: Numbers, price: Numbers, count: Numbers) -> tuple[float, float]:
    """How much a part varies as a share of the price, and of the price times the count. Too few rows show nothing."""
    rows = zip(part.sample, price.sample, count.sample, strict=True)
    shares = [(abs(own / each), abs(n)) for own, each, n in rows if own and each and n]
    if len(shares) < 30:
        return 0, 0
    return spread([share for share, _ in shares]), spread([share / n for share, n in shares])


def is_for_one_unit(amount: Numbers, quantity: Numbers) -> bool:
    """Some tables call a unit price an amount. For one product, it then stays the same whatever the quantity."""
    as_each, as_whole = _spreads(amount, quantity)
    return (
        len(amount.values) >= _ENOUGH_ROWS and not amount.field.has("total extended revenue") and 3 * as_each < as_whole
    )


def _spreads(price: Numbers, quantity: Numbers) -> tuple[float, float]:
    """How much each product's price varies, if the column is that of one unit, and if it is the whole line's."""
    fields = price.field.place.fields
    if not (named := list(filter(_tells_the_product, fields)) or [f for f in fields if f.words == ("category",)]):
        return 0, 0
    ware, sold = max(named, key=lambda item: item.variety), defaultdict(list)
    for name, paid, count in zip(ware.sample, price.sample, quantity.sample, strict=True):
        if paid and count:
            sold[name].append((paid, count))
    as_each = sum(spread([paid for paid, _ in rows]) for rows in sold.values())
    return as_each, sum(spread([paid / abs(count) for paid, count in rows]) for rows in sold.values())


def spread(values: list[float]) -> float:
    middle = median(values)
    return sum(abs(value - middle) for value in values) / abs(middle) if middle else float("inf")


def _grows_with_the_count(rows: list[tuple[float, float]]) -> bool:
    """Over all products, the typical price of one does not rise with the number bought."""
    rows = sorted((row for row in rows if min(row) > 0), key=lambda row: row[1])
    # The dearer goods may also be those that are bought for longer. Their prices are then few.
    if len(rows) < _ENOUGH_ROWS or 2 * len({paid for paid, _ in rows}) < len({round(paid / n, 2) for paid, n in rows}):
        return False
    third = len(rows) // 3
    (low, few), (high, many) = (map(median, zip(*part, strict=True)) for part in (rows[:third], rows[-third:]))
    return bool(many >= 2 * few and high / low > (many / few) ** 0.7)


def _tells_the_product(item: Field) -> bool:
    is_named_so = concept_of(tuple(word for word in item.stem if word not in ("name", "title"))) == "product"
    is_named_so |= item.has("barcode upc ean isbn variant")
    return is_named_so and not (role_of(item) or item.numbers_the_lines) and item.variety < 1
