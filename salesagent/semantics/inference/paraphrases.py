"""Puts a trade's names for money and counts in the usual words, by what else their table holds.

`pence_each` is a unit price, and a `job_charge` is the amount where nothing else is.
"""

from salesagent.database.dialect import words as word_set
from salesagent.semantics.inference.lexicon import OF_OTHERS
from salesagent.semantics.inference.naming import CURRENCY_WORDS, concept_of, is_retired, is_understood, names_a_key

Words = tuple[str, ...]

_IN_MONEY = CURRENCY_WORDS | word_set("cent pence dollar euro rupee ex excl inc incl tax vat net gross")
_CHARGES = word_set("fee charge rent premium billing taking tuition income billed charged invoiced")
_MONEY = word_set("amount price total subtotal revenue value rate")
_NOT_THE_SALE = word_set(f"""
    {OF_OTHERS}
    tax vat discount cost shipping ship freight delivery postage commission tip refund deposit late cancellation admin
    courier card platform processing transaction handling service booking annual monthly percent type date name code id
""")
_OF_A_RATE = word_set("per each list standard unit hourly daily nightly weekly")
_SOLD_BY_SOME = word_set("freight shipping delivery commission fee")
_NO_DOERS = word_set("after other water power paper labor cover transfer trailer container locker dinner color over")
_OUR_RATES = [(word, "rate") for word in ("client", "customer", "bill", "sell")]
_NOT_CHARGED = word_set("fee fx exchange to due received collected")
_AN_AGENTS_PART = (("commission",), ("commission", "earned"), ("commission", "amount"), ("agency", "fee"))
_ON_A_TICKET: dict[Words, Words] = {("merchandise",): ("subtotal",), ("less", "coupon"): ("coupon", "amount")}
_OF_A_STOCK_BOOK: dict[Words, Words] = {("quantity", "out"): ("quantity",), ("quantity", "in"): ("stock", "quantity")}
_BOUGHT = word_set("bought buy purchase purchased")
_NO_WARES = word_set("month year order customer annum cent")


def in_the_usual_words(names: list[Words]) -> list[Words]:
    counts = {words[0] for words in names if len(words) == 1 and not is_understood(words)}
    counts |= {words[0] for words in names if words in (("lb",), ("gallon",), ("hour",))}
    counts |= {words[1] for words in names if len(words) == 2 and words[0] == "weight"}
    names = [_per_what_is_counted(_as_price(words), counts) for words in names]
    is_priced = any("price" in words or (names_a_key(words) and "item" in words) for words in names)
    if is_priced and not any("quantity" in words for words in names):
        names = [("quantity",) if words in (("n",), ("count",)) else words for words in names]
    if {("quantity", "in"), ("quantity", "out")} <= set(names):
        names = [_OF_A_STOCK_BOOK.get(words, words) for words in names]
    has_a_cost = any("cost" in words for words in names)
    if sum(words[-1:] == ("rate",) for words in names) > 1 and not has_a_cost:  # what staff are paid
        names = [("unit", "cost") if words == ("pay", "rate") else words for words in names]
    if ("standard", "price") in names and ("list", "price") in names:  # as Odoo calls what a product costs
        names = [("standard", "cost") if words == ("standard", "price") else words for words in names]
    if not any("cost" in words for words in names):
        names = [(words[0], "total", "cost") if _is_a_workers_pay(words) else words for words in names]
    if any(words[:2] in _OUR_RATES for words in names):
        names = [_as_a_workers_rate(words, names) for words in names]
    if ("quantity",) in names:
        names = [
            ("unit", "price") if words in (("sell",), ("paid", "each"), ("paideach",)) else words for words in names
        ]
    if any(map(_is_the_sales_money, names)) or ("net", "fee") in names:  # and a column that names the linguist
        names = [
            (w[0], "total", "cost") if w[1:] == ("fee",) and w[:1] in names and is_a_worker(w[0]) else w for w in names
        ]
    if ("unit",) in names and not any("price" in words or "quantity" in words for words in names):
        names = [("quantity",) if words == ("amount",) else words for words in names]  # 150, in grams
    if any("remitted" in words for words in names):  # what an agent collects is passed on, but for its own part
        names = [("revenue",) if words in _AN_AGENTS_PART else words for words in names]
    if any(words[1:] == ("revenue",) for words in names):  # a green_fee_revenue beside a cart_revenue is no extra
        names = [(words[0], "revenue") if words[1:] == ("fee", "revenue") else words for words in names]
    if ("tax",) in names and any("total" in words for words in names):  # as on a paper sales ticket
        names = [_ON_A_TICKET.get(words, words) for words in names]
    if ("bill", "amount") in names:
        names = [("total", "cost") if words == ("pay", "amount") else words for words in names]
    names = [("profit", "amount") if words in (("margin", "amount"), ("margin", "value")) else words for words in names]
    if any(map(_is_the_sales_money, names)):
        return names
    # Freight is what a haulier sells.
    names = [("revenue",) if words[1:] == ("revenue",) and words[0] in _SOLD_BY_SOME else words for words in names]
    if ("discount",) in names:  # which came off something
        names = [("service", "amount") if words == ("service", "charge") else words for words in names]
    has_quantity = ("quantity",) in names
    return [_as_amount(words, has_quantity=has_quantity) for words in names]


def _as_a_workers_rate(words: Words, names: list[Words]) -> Words:
    """A carrier_rate beside a customer_rate, or a tutor_pay_rate beside a bill_rate."""
    rest = tuple(word for word in words[1:] if word != "pay")
    has_a_column = words[:1] in names and not is_understood(words[:1]) and words[:2] not in _OUR_RATES
    if rest[:1] != ("rate",) or not (is_a_worker(words[0]) or has_a_column):
        return words
    return ("cost", *rest[1:]) if rest[1:] else ("unit", "cost") if "pay" in words else (words[0], "cost")


def _is_a_workers_pay(words: Words) -> bool:
    """Such as a cleaner_payout: what the job cost."""
    is_pay = [word for word in words[1:] if word not in _IN_MONEY | {"amount"}] in (["pay"], ["payout"], ["wage"])
    return is_pay and is_a_worker(words[0])


def is_a_worker(word: str) -> bool:
    is_a_doer = word.endswith(("er", "or", "ist", "ian", "staff", "crew", "guide", "tech")) and len(word) > 3
    return is_a_doer and word not in _NO_DOERS and concept_of((word,)) not in ("customer", "order", "supplier")


def _as_price(words: Words) -> Words:
    """So much each, or so much per ton."""
    if words == ("hourly",):
        return ("hourly", "rate")
    if words[1:] and _without_tax_remark(words) in (
        ("rate", "ex"),
        ("rate", "excl"),
        ("rate", "inc"),
        ("rate", "incl"),
    ):
        return ("price", *words[1:])
    if "each" in words and not {"amount", "value"}.isdisjoint(words) and _NOT_THE_SALE.isdisjoint(words):
        return ("unit", "price")
    if words[1:2] == ("per",) and words[0] in CURRENCY_WORDS and words[-1] in CURRENCY_WORDS | {"currency"}:
        return ("exchange", "rate")
    is_per = "per" in words[:-1] and words[-1] not in _NO_WARES
    if not (is_per or "each" in words):
        return words
    cut = words.index("per") if is_per else len(words)
    rest = set(words[:cut]) - _IN_MONEY - {"each", "sell", "sold", "for", "at", "list"}
    kept = tuple(word for word in words[:cut] if word in _IN_MONEY)
    if rest and rest <= _BOUGHT:
        return ("unit", "cost", *kept)
    if rest <= (set() if is_per else _CHARGES | {"amount"}):
        return (*kept, "price", *words[cut:]) if is_per else ("unit", "price", *kept)
    return words


def _per_what_is_counted(words: Words, counts: set[str]) -> Words:
    """A price_kg beside a kg."""
    if len(words) == 3 and words[0] in ("sell", "buy") and words[1] == "price" and words[2] in counts:
        return ("price" if words[0] == "sell" else "cost", "per", words[2])
    is_so = len(words) == 2 and words[0] in ("price", "cost", "rate") and words[1] in counts
    return (words[0], "per", words[1]) if is_so else words


def _is_the_sales_money(words: Words) -> bool:
    is_named_so = (not _MONEY.isdisjoint(words) or words in (("net",), ("gross",))) and not names_a_key(words)
    is_named_so = is_named_so and _NOT_CHARGED.isdisjoint(words) and not is_retired(words)
    is_named_so = is_named_so and not ("bill" in words and words[-1] == "rate")
    return is_named_so and _NOT_THE_SALE.isdisjoint(_without_tax_remark(words))


def _as_amount(words: Words, *, has_quantity: bool) -> Words:
    """Beside a quantity, a bare fee is that of one unit."""
    own = _without_tax_remark(words)
    if not _NOT_THE_SALE.isdisjoint(own) or _OF_A_RATE & set(own):
        return words
    if set(own) - {"line"} and set(own) - {"line"} <= _IN_MONEY - {"net", "gross"}:
        return ("amount", *words)
    if own[:1] == ("paid",) and own != words:  # paid_inc_vat is the price of something, and no payment
        return ("amount", *words[1:])
    if words[0:1] in (("region",), ("ot",)) and words[1:] == ("billed",):  # REG is mostly a region
        return ({"region": "regular", "ot": "overtime"}[words[0]], "amount")
    if words[1:] == ("spend",) and concept_of(words[:1]) == "customer":
        return ("amount",)
    if words[1:] in (("due",), ("payable",)) and words[0] in _IN_MONEY | {"total"}:
        return (words[0], "amount")
    if "fee" in words and not _MONEY.isdisjoint(words):
        return tuple(word for word in words if word != "fee")
    if words[:1] == ("sell",) and set(words[1:]) <= CURRENCY_WORDS and not has_quantity:
        return ("amount", *words[1:])
    if own in (("fee", "charged"), ("fee", "billed"), ("fee", "invoiced")):
        return ("amount", *words[1:])
    head = next((word for word in reversed(own) if word not in _IN_MONEY | {"before", "after"}), None)
    is_of_a_unit = has_quantity and set(words) <= {"fee", "charge"}
    return words if is_of_a_unit or head not in _CHARGES else tuple("amount" if w == head else w for w in words)


def _without_tax_remark(words: Words) -> Words:
    is_a_remark = not {"ex", "excl", "inc", "incl", "before", "after"}.isdisjoint(words)
    return tuple(word for word in words if not (is_a_remark and word in ("tax", "vat", "discount")))
