"""Values as people read them."""

import re
from collections.abc import Iterable, Sequence
from datetime import date, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal

Number = int | float | Decimal
ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")

_SYMBOLS = {"USD": "$", "EUR": "€", "GBP": "£", "INR": "₹"}
_MOST_PLACES = 8
_UNLIMITED = Context(prec=200_000, rounding=ROUND_HALF_UP)


def is_number(value: object) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def plain_text(value: object) -> str:
    """A value in full, with no rounding and no grouping."""
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, timedelta) and value < timedelta():
        return f"-{-value}"  # Python would write minus one hour as "-1 day, 23:00:00"
    if isinstance(value, bytes):
        return f"\\x{value.hex()}"
    if isinstance(value, Decimal):
        return f"{value:f}"
    return str(value)


def as_decimal(number: Number) -> Decimal:
    # A double is good for 15 digits; the rest is noise from adding binary fractions.
    return Decimal(f"{number:.15g}") if isinstance(number, float) else Decimal(number)


def without_noise(number: Number) -> Decimal:
    """For showing: a long sum of floats is off in its last few digits. A large amount keeps its cents."""
    value = as_decimal(number)
    return Decimal(f"{value:.13g}").normalize() if value.is_finite() and abs(value) < 10**10 else value


def rounded(number: Number, places: int) -> str:
    """Grouped by thousands, with halves rounded up as in a spreadsheet."""
    value = as_decimal(number)
    if value.is_finite():
        value = _UNLIMITED.plus(_UNLIMITED.quantize(value, Decimal(1).scaleb(-places)))
    return f"{value:,f}"


def decimal_places(numbers: Iterable[Number], *, exact: bool = False) -> int:
    """For a column, so that its digits line up: cents, or three digits of its smallest value. `exact` keeps all."""
    values = [(without_noise(n) if isinstance(n, float) else Decimal(n), isinstance(n, float)) for n in numbers]
    finite = [value if exact else value.normalize(_UNLIMITED) for value, _ in values if value.is_finite()]
    places = max([0, *(-int(value.as_tuple().exponent) for value in finite)])
    if not exact and places > 2:
        smallest = min((value.adjusted() for value in finite if value and value.adjusted() >= -_MOST_PLACES), default=0)
        return min(places, max(2, 2 - smallest), _MOST_PLACES)
    is_stored_so = exact and not any(is_float for _, is_float in values)
    return 2 if places == 1 and not is_stored_so else places  # most likely money


def with_unit(number: Number, unit: str) -> str:
    """`unit` is "number", "percent", "money" or a currency code."""
    if unit == "percent":
        return f"{rounded(as_decimal(number) * 100, 1)}%"
    if unit == "number":
        return rounded(number, 0 if as_decimal(number) == as_decimal(number).to_integral_value() else 2)
    amount = rounded(number, 2)
    symbol = "" if unit == "money" else _SYMBOLS.get(unit, f"{unit} ")
    return f"-{symbol}{amount[1:]}" if amount.startswith("-") else f"{symbol}{amount}"


def capitalized(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the rest as it is."""
    return text[:1].upper() + text[1:]


def count_of(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listing(items: Sequence[str], word: str = "and") -> str:
    return f"{', '.join(items[:-1])} {word} {items[-1]}" if len(items) > 1 else "".join(items)


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"


def encodable(text: str) -> str:
    """Without the bytes that a terminal or a file's name could not decode, which no request or store takes."""
    return text.encode(errors="replace").decode()
