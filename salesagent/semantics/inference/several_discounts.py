"""A line's discount where no one column holds it: several that all come off, or a value whose type says what it is."""

import re
from itertools import combinations

from salesagent.formatting import listing
from salesagent.semantics.inference.amounts import Amount
from salesagent.semantics.inference.discounts import Discount, read_discount
from salesagent.semantics.inference.numbers import Numbers

_NO_PARTS = "total base local tax vat refunded invoiced cancelled max min limit threshold list standard allowed incl"
_AS_A_RATE = re.compile(r"%|p|pc|pct|perc.*|rate")
_AS_MONEY = re.compile(r"[$€£afv]|amt|amount|abs.*|fix.*|flat|value|cash|dollars?|money|none|")


def whole_discount(columns: list[Numbers], gross: Amount, quantity: Numbers | None) -> Discount | None:
    parts = [column for column in columns if any(column.values)]
    if any(column.field.has(_NO_PARTS) for column in parts) or not gross.sample:
        return None
    if len(parts) == 1:
        return _by_its_type(parts[0], gross)
    readings = [read_discount(column, gross, quantity, []) for column in parts]
    if not parts or any(ways[1:] for ways in readings) or any(_say_the_same(*pair) for pair in combinations(parts, 2)):
        return None
    net = gross
    for (discount,) in sorted(readings, key=lambda ways: not ways[0].is_rate):  # each rate comes off what is left
        net = discount.taken_off(net)
    sample = [None if a is None or b is None else a - b for a, b in zip(gross.sample, net.sample, strict=True)]
    words = listing([column.field.column.name for column in parts])
    return Discount(Amount("discounts", f"({gross.sql} - {net.sql})", words, sample), between=(gross.sql, net.sql))


def _say_the_same(one: Numbers, other: Numbers) -> bool:
    """As a rate and its amount do, which are filled in on the same rows."""
    filled = [(bool(a), bool(b)) for a, b in zip(one.sample, other.sample, strict=True) if a or b]
    is_rate_and_amount = one.field.has("percent rate") != other.field.has("percent rate")
    rates = [pair for pair in filled if pair[other.field.has("percent rate")]] if is_rate_and_amount else filled
    # A plain discount may have the coupon in it.
    wholes = [side for side, c in enumerate((one, other)) if c.field.words in (("discount",), ("discount", "amount"))]
    is_within = any(all(pair[side] for pair in filled) for side in wholes)
    return is_within or sum(map(all, rates)) >= 0.9 * len(rates)


def _by_its_type(column: Numbers, gross: Amount) -> Discount | None:
    place = column.field.place
    for kind in (f for f in place.fields if f.has("discount") and f.has("type kind mode unit basis method")):
        spellings = {value: str(value).strip().lower() for value in kind.values}
        rates = sorted(value for value, text in spellings.items() if _AS_A_RATE.fullmatch(text))
        others = [text for value, text in spellings.items() if value not in rates]
        if rates and others and all(map(_AS_MONEY.fullmatch, others)):
            dialect, size = place.survey.dialect, f"coalesce({column.sql}, 0)"
            rows = list(zip(kind.sample, column.sample, gross.sample, strict=True))
            given = {off for name, off, _ in rows if name in rates and off}
            if len(given) > 20 or max(given, default=0) > 100:  # the money that the rate came to
                return None
            scale = 100 if any(name in rates and (off or 0) > 1 for name, off, _ in rows) else 1
            is_rate = f"{kind.sql} IN ({', '.join(map(dialect.literal, rates))})"
            sql = f"CASE WHEN {is_rate} THEN {gross.sql} * {size} / {dialect.fraction(scale)} ELSE {size} END"
            sample = [(off or 0) * ((full or 0) / scale if name in rates else 1) for name, off, full in rows]
            return Discount(Amount("discounts", sql, f"{column.field.column.name} as {kind.column.name} says", sample))
    return None
