"""Which column counts what a line sold."""

import re
from dataclasses import replace
from itertools import islice, permutations, product
from statistics import median, mode

from salesagent.semantics.inference.amounts import Amount, correlation_of
from salesagent.semantics.inference.naming import THINGS, concept_of, is_understood
from salesagent.semantics.inference.numbers import Numbers, first_numbers, read_numbers
from salesagent.semantics.inference.prices import spreads_of_shares
from salesagent.semantics.inference.roles import role_of, with_role
from salesagent.semantics.inference.survey import LINE_WORDS, Field, Place
from salesagent.spelling import name_words, singular

_MAY_BE_EITHER = (None, "quantity", "amount")
_MOST_TRIED = 12
_MOST_LISTED = 40  # different prices
_MEASURES = "hour night weight kg lb tonne ton litre liter gallon metre meter"
_WAITING = "turnaround lead elapsed wait response sla notice"
_TIMES = "year month date time quarter"
_NO_COUNTS = (
    "year month day date time line sequence row index sort flag is status type rate percent age rating size header "
    "installment instalment driver attempt bedroom bathroom version revision priority "
    "len length sec second payment deposit"
)
_UNIT_OF_RATE = {"hourly": "hour", "daily": "day", "nightly": "night", "weekly": "week", "day": "day", "hour": "hour"}
_UNIT_OF_RATE |= {"night": "night", "week": "week", "month": "month", "monthly": "month"}
_OUTERS = "case carton pack box crate"


def find_quantity(fact: Place, price: Numbers | None) -> Numbers | None:
    quantity = _find_column(fact, price)
    if not quantity:
        return None
    if 1 not in quantity.values and 2 in quantity.values and quantity.sample.count(None) > quantity.sample.count(2) > 9:
        sample: list[float | None] = [1 if value is None else value for value in quantity.sample]
        quantity = replace(quantity, sql=f"coalesce({quantity.sql}, 1)", sample=sample, remark=" (or else 1)")
    cancelled = first_numbers(
        [f for f in with_role(fact, "quantity") if f.has("cancelled") and f is not quantity.field]
    )
    if cancelled and not with_role(fact, "amount") and not quantity.field.has("ship shipped invoiced delivered net"):
        sample = [own and own - (less or 0) for own, less in zip(quantity.sample, cancelled.sample, strict=True)]
        sql = f"({quantity.sql} - coalesce({cancelled.sql}, 0))"
        quantity = replace(quantity, sql=sql, sample=sample, remark=f" (less {cancelled.field.column.name})")
    return quantity


def _numbers_the_rows(column: Numbers) -> bool:
    """As a ticket's number does."""
    return column.field.words == ("ticket",) and len(set(column.values)) == len(column.values) >= 100


def shipped_instead(quantity: Numbers) -> Numbers | None:
    """With no amount to show it, either what was ordered or what was shipped may have been charged for."""
    named = (
        item for item in with_role(quantity.field.place, "quantity") if item.has("ship shipped delivered supplied")
    )
    other = first_numbers([item for item in named if item is not quantity.field])
    return other if other and not quantity.field.has("invoiced billed") and other.sample != quantity.sample else None


def pieces_in_each(quantity: Numbers, price: Numbers, products: Place | None) -> Numbers | None:
    """Where cases are counted, a "unit price" may be that of one of the pieces in a case."""
    if not (quantity.field.has(_OUTERS) and price.field.has("unit each")) or price.field.has(_OUTERS):
        return None
    fields = [*quantity.field.place.fields, *(products.fields if products else ())]
    sizes = [f for f in fields if f.has(_OUTERS) and f.has("per size") and not f.has("price cost weight kg")]
    return first_numbers(sizes)


def _find_column(fact: Place, price: Numbers | None) -> Numbers | None:
    named = [n for n in map(read_numbers, with_role(fact, "quantity")) if n and not _numbers_the_rows(n)]
    named = [n for n in named if n.field.column.name.lower() != "ticket"] or named  # the number of a line's ticket
    named = named or list(
        filter(None, (read_numbers(f) for f in fact.fields if price and f.words == ("number", "of", "item")))
    )
    if price and price.field.has("night nightly") and not any(numbers.field.has("quantity") for numbers in named):
        named = (
            list(filter(None, [first_numbers([f for f in fact.fields if name_words(f.column.name)[-1] == "rooms"])]))
            or named
        )
    named.sort(
        key=lambda numbers: (
            numbers.field.has("cancelled"),
            not (price and price.field.words[-2:] == ("per", numbers.field.words[-1])),
            not numbers.field.has("quantity"),
            not numbers.field.has("invoiced billed"),
            not numbers.field.has("net"),
        )
    )
    if price and (charged := charged_for(fact, price)) and not any(_multiplies(price, q, charged[1]) for q in named):
        span = time_charged(fact, price)  # where mostly one is hired, the days alone give most amounts
        return named[0] if named and span and span.field is charged[0].field else charged[0]
    if any(numbers.sample != named[0].sample for numbers in named):
        return _borne_out(named, price) or _total_of(named, fact) or (None if _are_of_kinds(named) else named[0])
    if named:
        return named[0]
    shown = time_charged(fact, price) or _named_for_the_price(fact, price) or _unnamed(fact, price)
    return shown or _shown_by_what_goes_with_it(fact, price) or _factor_of_the_amount(fact)


def charged_for(fact: Place, price: Numbers) -> tuple[Numbers, Numbers] | None:
    """A column that the price is multiplied by, and the one that holds the result, whatever they are called."""
    items = [f for f in fact.fields if _looks_numeric(f) and not f.is_key and f is not price.field]
    items = [item for item in items if role_of(item) in _MAY_BE_EITHER or item.has("fee")]
    pairs = permutations(filter(None, map(read_numbers, items[:_MOST_TRIED])), 2)
    return next((pair for pair in pairs if _multiplies(price, *pair)), None)


def _looks_numeric(item: Field) -> bool:
    return item.column.kind == "number" or all(re.fullmatch(r"\W*\d[\d,. ]*\W*", str(v)) for v in item.values[:5])


def _multiplies(price: Numbers, quantity: Numbers, amount: Numbers) -> bool:
    """On most rows or, since many may have a discount, on more than chance could explain."""
    rows = islice(zip(price.sample, quantity.sample, amount.sample, strict=True), 200)
    fits = [abs(p * q - a) <= 0.011 for p, q, a in rows if p and q and a and 1 not in (p, q)]
    return len(fits) >= 3 and sum(fits) > min(0.5 * len(fits), 30)


def may_be_charged_for(fact: Place) -> Numbers | None:
    """Where there is no quantity: a weight, a time or an unexplained count, of which the price may be for one."""
    plain = [f for f in fact.fields if f.column.kind == "number" and not role_of(f) and not f.is_key]
    is_of_lines = bool(LINE_WORDS & set(fact.words)) or any(
        f.is_key and concept_of(f.stem) == "order" and f.variety < 0.9 for f in fact.fields
    )
    is_for_each = any(item.has("each per rate") for item in with_role(fact, "price"))
    is_for_a_unit = any(item.has("unit") for item in with_role(fact, "price"))
    unexplained = [*_counts(fact) * (is_of_lines or is_for_each), *_small_numbers(fact) * is_for_each]
    unexplained += [count for count in _counts(fact) if with_role(fact, "price") and _may_be_of_goods(count)]
    unexplained += filter(None, map(read_numbers, with_role(fact, "quantity") * (is_for_each or is_for_a_unit)))
    spans = [f for f in plain if name_words(f.column.name) in (["days"], ["weeks"], ["months"])]
    unexplained += filter(None, map(read_numbers, [*filter(_is_named_as_a_count, plain), *spans] * is_of_lines))
    measures = [item for item in plain if item.has(_MEASURES) and not item.has(_WAITING)]
    return first_numbers(measures) or next(iter(unexplained), None)


def further_count(quantity: Numbers) -> Numbers | None:
    """Beside the days that a rate is for, there may be a count of what was hired."""
    is_a_time = quantity.field.has("day hour night week month")
    counts = (count for count in _counts(quantity.field.place) if is_a_time and count.field is not quantity.field)
    counts = (
        count for count in counts if not (quantity.field.has("night") and count.field.has("adult child children"))
    )
    return next((count for count in counts if mode(count.values) == 1), None)


def _may_be_of_goods(count: Numbers) -> bool:
    """A sale price is that of the whole car, however many doors it has."""
    is_named_so = count.field.words[:2] == ("number", "of") and not is_understood(count.field.words[2:])
    is_open = not any(item.has("sale selling sold") for item in with_role(count.field.place, "price"))
    prices = list(filter(None, map(read_numbers, with_role(count.field.place, "price")[:1])))
    is_listed = all(_MOST_LISTED >= len(set(price.values)) < len(price.values) / 10 for price in prices)
    is_a_plural = len(words := name_words(count.field.column.name)) == 1 and singular(words[0]) != words[0]
    is_named_so = is_named_so or (is_a_plural and is_listed and min(count.values) == 1 and not count.field.has("star"))
    if is_named_so and is_open and not count.field.has("door room floor bag owner"):
        return True
    return _is_mostly_one(count) and (is_listed or not is_a_plural or not _has_a_distance(count.field.place))


def _has_a_distance(fact: Place) -> bool:
    """A journey is priced by that, and not by its parcels."""
    return any(item.has("distance mile km") for item in fact.fields)


def _is_mostly_one(count: Numbers) -> bool:
    """As the number bought is, and a house's bedrooms or a rating are not."""
    sizes = [abs(value) for value in count.values]
    return (
        len(sizes) >= 100 and min(sizes) == 1 == mode(sizes) and max(sizes) > 2 and not is_understood(count.field.words)
    )


def may_count_units(fact: Place) -> bool:
    """Whether a row might stand for more than one unit."""
    amounts = list(filter(None, map(read_numbers, with_role(fact, "amount")[:1])))
    is_scaled = any(_grows_with_the_amount(count, amount) for amount in amounts for count in _counts(fact))
    is_scaled = is_scaled or bool(time_charged(fact, first_numbers(with_role(fact, "price"))))
    # A seat such as B18 counts nothing.
    named = [f for f in with_role(fact, "quantity") if not all(re.match(r"[^\W\d]", str(v)) for v in f.values or [0])]
    named = [item for item in named if not ((numbers := read_numbers(item)) and _numbers_the_rows(numbers))]
    return bool(named or may_be_charged_for(fact) or is_scaled)


def has_counts(fact: Place) -> bool:
    return any(median(numbers.values) < 20 for numbers in _counts(fact))


def time_charged(fact: Place, price: Numbers | None) -> Numbers | None:
    """The hours beside an hourly rate, or the days beside a price per day."""
    units = [_UNIT_OF_RATE[word] for word in (price.field.words if price else ()) if word in _UNIT_OF_RATE]
    units = units or (["hour", "day"] if price and price.field.has("rate") and not price.field.has("per") else [])
    spans = [
        f for f in fact.fields if f.has(" ".join(units)) and f.column.kind == "number" and not f.has("rate price cost")
    ]
    # A bare month or week is the calendar's.
    spans = [f for f in spans if not f.has("month week") or re.search("months|weeks", f.column.name.lower())]
    timed = [f for f in fact.fields if f.has("minute") and f.column.kind == "number" and not f.has("rate price cost")]
    if (
        not spans
        and len(timed) == 1
        and price
        and price.field.has("hour hourly")
        and (minutes := read_numbers(timed[0]))
    ):
        return replace(minutes.divided(60), remark=" / 60")
    return read_numbers(spans[0]) if len(spans) == 1 else None


def priced_elsewhere(fact: Place, listed: Numbers | None) -> Numbers | None:
    """A line's wheels, where its cheese has a price per wheel."""
    unit = listed.field.words[2:] if listed and listed.field.words[:2] == ("price", "per") else None
    return first_numbers([item for item in fact.fields if item.words == unit and item.column.kind == "number"])


def _borne_out(named: list[Numbers], price: Numbers | None) -> Numbers | None:
    """Of the quantities ordered and shipped, the one that the line's amount was charged for."""
    amounts = [numbers for numbers in map(read_numbers, with_role(named[0].field.place, "amount")) if numbers]
    if not (price and amounts):
        return None

    def misfits(quantity: Numbers) -> int:
        """The rows on which the amount is neither price times quantity, nor a round share of that."""
        pairs = zip(Amount.of(price).times(quantity).sample, amounts[0].sample, strict=True)
        return sum(
            bool(paid) and not (full and abs(round(200 * (paid or 0) / full) * full / 200 - (paid or 0)) <= 0.02)
            for full, paid in pairs
        )

    first, second = sorted(named, key=misfits)[:2]
    return first if 2 * misfits(first) < misfits(second) else None


def _total_of(named: list[Numbers], fact: Place) -> Numbers | None:
    """The column that adds up the quantities of several kinds of goods."""
    for total in filter(None, (read_numbers(item) for item in fact.fields if item.has("total"))):
        rows = zip(*(numbers.sample for numbers in named if numbers.field is not total.field), strict=True)
        if total.sample == [sum(value or 0 for value in row) for row in rows]:
            return total
    return None


def _are_of_kinds(named: list[Numbers]) -> bool:
    """As gloss_qty and poster_qty are. None of them is the quantity."""
    are_weighings = any(numbers.field.has("gross tare") for numbers in named) and named[0].field.has("net")
    return sum(not all(is_understood((word,)) for word in n.field.words) for n in named) > 1 and not are_weighings


def _named_for_the_price(fact: Place, price: Numbers | None) -> Numbers | None:
    """As num_boxes is beside box_price, and any one count beside a price for each, or per thousand."""
    if not price:
        return None
    priced = set(price.field.words) - {"price", "per", "of"}
    is_by_the_lot = price.field.has("per") and price.remark.startswith(" /")
    counts = [item for item in fact.fields if _is_named_as_a_count(item) and not role_of(item)]
    is_for_any = is_by_the_lot or price.field.has("unit each")
    named = [item for item in counts if is_for_any or set(item.words) - {"number", "nb", "of", "count"} <= priced]
    return read_numbers(named[0]) if len(named) == 1 else None


def _is_named_as_a_count(item: Field) -> bool:
    """As num_boxes and box_count are. A box_number is one box's."""
    if item.column.kind != "number" or item.is_key or not item.words[1:]:
        return False
    return item.has("count") or (item.words[0] in ("number", "nb") and item.column.name.lower().endswith("s"))


def _unnamed(fact: Place, price: Numbers | None) -> Numbers | None:
    """A price for each of something implies a count of it: the one column of small whole numbers."""
    if not (price and price.field.has("unit each per rate")):
        return None
    counts = _counts(fact)
    return counts[0] if len(counts) == 1 else None


def _shown_by_what_goes_with_it(fact: Place, price: Numbers | None) -> Numbers | None:
    """A line's tax, cost or discount is a steady share of the price only once that is multiplied by the count."""
    beside = [f for f in fact.fields if role_of(f) in ("cost", "discount") or (role_of(f) and f.has("tax vat"))]
    if not (price and beside):
        return None
    for part, count in product(filter(None, map(read_numbers, beside)), _small_numbers(fact)):
        of_the_price, of_the_line = spreads_of_shares(part, price, count)
        if 3 * of_the_line < of_the_price:
            return count
    return None


def _factor_of_the_amount(fact: Place) -> Numbers | None:
    """The whole number that, times some other column, gives the line's amount."""
    items = [
        f for f in fact.fields if _looks_numeric(f) and not f.is_key and not f.has(f"{_TIMES} limit percent hand stock")
    ][:_MOST_TRIED]
    columns = list(filter(None, map(read_numbers, items)))
    amounts = [numbers for numbers in columns if role_of(numbers.field) == "amount"]
    unnamed = [n for n in columns if not (role_of(n.field) or n.currency or n.field.has("list"))]
    counts = [n for n in unnamed if all(value % 1 == 0 for value in n.values)]
    factors = [n for n in counts if any(_multiplies(each, n, amount) for each in columns for amount in amounts)]
    factors = factors or [n for n in unnamed if any(_leaves_few_prices(amount, n) for amount in amounts)]
    return factors[0] if len(factors) == 1 else None


def _leaves_few_prices(amount: Numbers, count: Numbers) -> bool:
    """Amounts are many, but divided by the quantity they come to the few prices that there are."""
    rows = [(a, n) for a, n in zip(amount.sample, count.sample, strict=True) if a and n]
    prices = {round(a / n, 2 if abs(a / n) > 0.1 else 6) for a, n in rows}
    is_money = sum(n % 1 > 0 for _, n in rows) > len(rows) / 2 and not count.field.has(_MEASURES)
    is_money |= count.field.has(
        "due paid cash card payable payment remitted deposit balance charge labor labour material fee salary"
    )
    return len(rows) >= 100 and not is_money and 2 < len(prices) < 0.5 * len({a for a, _ in rows})


def _grows_with_the_amount(count: Numbers, amount: Numbers) -> bool:
    rows = [(n, a) for n, a in zip(count.sample, amount.sample, strict=True) if n and a]
    return len(rows) >= 30 and correlation_of(rows) > 0.15


def _counts(fact: Place) -> list[Numbers]:
    return [numbers for numbers in _small_numbers(fact) if all(value % 1 == 0 for value in numbers.values)]


def _small_numbers(fact: Place) -> list[Numbers]:
    """In columns that are not understood, and that do not number the rows or name a party."""
    plain = [
        f for f in fact.fields if not (f.is_key or role_of(f) or f.has(_NO_COUNTS) or concept_of(f.words) in THINGS)
    ]
    plain = [item for item in plain if _looks_numeric(item) and (item.variety < 1 or len(item.values) < 100)]
    return [n for n in map(read_numbers, plain) if n and n.values and 1 < max(map(abs, n.values)) < 10_000]
