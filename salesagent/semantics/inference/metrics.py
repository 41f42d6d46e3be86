"""The metrics of a table of sales."""

import re
from collections.abc import Container
from dataclasses import replace
from typing import Any

from salesagent.database.dialect import words as word_set
from salesagent.formatting import listing
from salesagent.semantics.formulas import measures_in
from salesagent.semantics.inference import headers, measures, wares
from salesagent.semantics.inference.amounts import Amount
from salesagent.semantics.inference.candidates import Candidate
from salesagent.semantics.inference.flags import is_set, is_yes_or_no
from salesagent.semantics.inference.lexicon import CARRIAGE_WORDS
from salesagent.semantics.inference.naming import THINGS, concept_of, is_understood
from salesagent.semantics.inference.numbers import Numbers, first_numbers, is_tax_rate, read_numbers
from salesagent.semantics.inference.order_numbers import is_of_the_order
from salesagent.semantics.inference.quantities import may_count_units
from salesagent.semantics.inference.roles import TAX_PARTS, role_of, with_role
from salesagent.semantics.inference.star import Star
from salesagent.semantics.inference.survey import Field, Place
from salesagent.semantics.inference.verdicts import CARRIAGE
from salesagent.semantics.model import Inferred, Metric
from salesagent.spelling import name_words, phrase_key, plural, singular_key, unused_name

_KINDS_OF_EXTRA = {"shipping": f"{CARRIAGE_WORDS} ship", "tax": "tax vat", "profit": "profit"}
_SOLD_ONE_BY_ONE = word_set("ticket licence license seat pass permit admission")
_OF_TICKETS = {("order", "ticket"), ("booking", "ticket"), *(("ticket", word) for word in ("order", "sale", "booking"))}
_DISCOUNT_LINES = word_set("discount disc coupon promo promotion voucher")
_BUYERS = ["clients", "buyers", "shoppers"]
_IN_FULL = {"cu": "cubic", "sq": "square", "m": "metre", "sqm": "square metre", "m2": "square metre", "t": "tonne"}
_IN_FULL |= {"m3": "cubic metre"}
_ALSO = {"square metre": ["sqm", "m2"], "cubic metre": ["m3"]}
_ALSO |= {name: ["sqft", "square feet"] for name in ("square foot", "square ft")}
_PLAIN_COUNT = word_set(
    "n hired rented quantity unit sold count number of total ordered shipped line item product order sale invoice net "
    "volume"
)


class Metrics:
    def __init__(self, star: Star, found: Inferred) -> None:
        self._star = star
        self._fact = star.fact
        self._found = found

    def add(self, name: str, **fields: Any) -> str:
        name = unused_name(name, self._found.metrics)
        self._found.metrics[name] = Metric(**fields)
        return name

    def add_sum(self, name: str, place: Place, amount: Amount, **fields: Any) -> str:
        defaults = {"unit": "money", "description": f"sum of {amount.words} in {place.title}", "unsure": amount.unsure}
        fields, sql = defaults | fields, amount.sql
        if credits := [credit for credit in self._star.credits if place.name in credit.facts]:
            sql = f"CASE WHEN {' OR '.join(c.exclude for c in credits)} THEN -abs({sql}) ELSE {sql} END"
            fields["description"] += f", with rows of {listing([c.description for c in credits], 'or')} taken off"
        return self.add(name, fact=place.name, sum=sql, **fields)

    def without_credits(self, place: Place) -> str | None:
        tests = [credit.exclude for credit in self._star.credits if place.name in credit.facts]
        return place.survey.dialect.not_true.format(" OR ".join(tests)) if tests else None

    def add_amounts(self, has_products: bool) -> None:
        fact, money, known = self._fact, self._star.money, self._found.metrics
        is_one_each = bool(self._star.header) and fact.words[-1] in _SOLD_ONE_BY_ONE
        if money.quantity:
            self.add_sum(
                "units",
                fact,
                Amount.of(money.quantity),
                unit="number",
                synonyms=self._names_of_units(money.quantity),
            )
        elif (
            (has_products or is_one_each) and self._found.facts[fact.name].grain == "day" and not may_count_units(fact)
        ):
            self.add(
                "units",
                fact=fact.name,
                count="*",
                where=self.without_credits(fact),
                description=f"rows of {fact.title}, each taken as one unit",
                synonyms=[fact.words[-1]] * is_one_each,
            )
        if "units" in known:
            self.add("average_price", formula="revenue / units", unit="money")
        if money.discounts:
            self.add_sum(
                "discounts",
                fact,
                money.discounts,
                description=f"money given away by {money.discounts.words} in {fact.title}",
                synonyms=["line discount"] * money.discounts.words.lower().startswith("line"),
            )
        else:
            self._add_discount_lines()
        for item in (item for place in self._star.sale_tables for item in place.fields):
            self._add_extra(item)
        self._add_up_taxes()
        self._note_what_revenue_leaves_out()
        if money.cost and self._is_far_above_revenue(money.cost):
            money.cost = None
        if money.cost:
            self.add_sum("cost", fact, money.cost, synonyms=_names_of_cost(self._star))
            if "profit" not in known:
                self.add("profit", formula="revenue - cost", unit="money")
        if money.cost or "profit" in known:
            self.add("margin", formula="profit / revenue", unit="percent")
        for amount in money.others:
            gross = ["gross revenue", "gross sales"] if "gross" in amount.name else []
            self.add_sum(amount.name if "_" in amount.name else f"{amount.name}_column", fact, amount, synonyms=gross)
        for item in (item for place in self._star.sale_tables for item in place.fields):
            self._add_measure(item)
        targets = [f for f in fact.fields if len(f.words) == 2 and f.has("target budget") and f.has("sale revenue")]
        if self._found.facts[fact.name].grain != "day" and (
            target := first_numbers(targets)
        ):  # or rows would repeat it
            self.add_sum("target", fact, Amount.of(target))
        if (product := self._star.product) and (stock := first_numbers(list(filter(_is_stock, product.fields)))):
            self.add_sum("stock", product, Amount.of(stock), unit="number")

    def _add_discount_lines(self) -> None:
        """Lines of their own, with negative amounts."""
        amount, literal = self._star.money.readings[0], self._fact.survey.dialect.literal
        for item in (
            f for f in self._fact.fields if f.has("type kind product service item") and f.column.kind == "text"
        ):
            kinds = sorted({v for v in item.values if singular_key(str(v)) in _DISCOUNT_LINES})
            sizes = [own for kind, own in zip(item.sample, amount.sample, strict=False) if own and kind in kinds]
            if sizes and max(sizes) < 0:
                sql = f"CASE WHEN {item.sql} IN ({', '.join(map(literal, kinds))}) THEN -({amount.sql}) ELSE 0 END"
                words = f"money given away by lines with {item.column.name} {listing(kinds, 'or')}"
                self.add_sum("discounts", self._fact, replace(amount, sql=sql), description=words)
                return

    def _is_far_above_revenue(self, cost: Amount) -> bool:
        """It is then in other units, or for more than was sold, and a margin would be nonsense."""
        rows = self._star.first_rows(f"{cost.sql}, {self._star.money.readings[0].sql}", None, 500)
        are_far = [abs(float(spent)) > 3 * abs(float(earned)) for spent, earned in rows if spent and earned]
        return len(are_far) >= 20 and sum(are_far) > len(are_far) / 2

    def _add_measure(self, item: Field) -> None:
        quantity, names = self._star.money.quantity, measures.names_of_measure(item)
        if not names and item.place is self._fact and measures.goes_with(item, self._star.money.readings[0]):
            names = [item.words[0]]
        is_free = names and not (item.is_key or item in self._star.joined or (quantity and quantity.field is item))
        if is_free and self._is_of_the_row(item) and (numbers := read_numbers(item)):
            taken = {word for name, metric in self._found.metrics.items() for word in (name, *metric.synonyms)}
            unit = "money" if measures.is_money(item) else "number"
            synonyms = [name for name in names[1:] if name not in taken]
            if not any(numbers.sql == metric.sum for metric in self._found.metrics.values()):
                name = self.add_sum(names[0], item.place, Amount.of(numbers), unit=unit, synonyms=synonyms)
                if name == "minutes" and not any(f.has("hour") for p in self._star.sale_tables for f in p.fields):
                    hours = Amount("hours", f"{numbers.sql} / 60.0", f"{item.column.name}, divided by 60,")
                    self.add_sum("hours", item.place, hours, unit="number")

    def _names_of_units(self, quantity: Numbers) -> list[str]:
        """Where tickets are not what is sold, a ticket is a receipt."""
        names, is_net = _what_it_counts(quantity.field), min(quantity.values, default=0) < 0 or bool(self._star.credits)
        fields = [item for place in self._star.places for item in place.fields if item.has("ticket")]
        is_receipt = any(
            (item.stem == ("ticket",) and (item.is_key or item.column.name.lower() in ("ticket", "tkt")))
            or item.place.words[-1] == "ticket"
            for item in fields
        )
        is_a_show = any({"performance", "show", "screening", "event"} & set(p.words) for p in self._star.places)
        are_tickets = is_a_show if names == ["seat"] else bool(fields) and names in ([], ["admission"])
        named = {item.words[0] for item in self._fact.fields if item.has("brand") and item.words[1:]}
        names += sorted(named.intersection(self._fact.words[:-1]) - set(names) - {"product", "item"})  # tyre_sales
        names = names or wares.package_of([self._fact, *filter(None, [self._star.product])])
        is_named_so = self._fact.words in _OF_TICKETS and not names
        is_named_so &= not any(
            f.is_key and f.stem == ("ticket",) and f not in self._star.joined for f in self._fact.fields
        )
        names += ["room night"] * (
            "night" in names and not any("rooms" in name_words(f.column.name) for f in self._fact.fields)
        )
        return (
            names
            + ["ticket"] * (is_named_so or (are_tickets and not is_receipt))
            + ["net units", "net quantity"] * is_net
        )

    def _note_what_revenue_leaves_out(self) -> None:
        star, known = self._star, self._found.metrics
        if any(doubt.subject == "revenue" for doubt in self._found.doubts):
            return
        revenue = known["revenue"]
        is_priced = any(item.sql in (revenue.sum or "") for item in with_role(star.fact, "price"))
        is_of_goods = any(f.sql == revenue.sum and f.has("good merchandise product item net") for f in star.fact.fields)
        is_apart = "shipping" in known and known["shipping"].fact != revenue.fact
        is_charged = "shipping" in known or any(f.has(CARRIAGE_WORDS) for f in with_role(star.fact, "extra"))
        if is_apart or (is_charged and (is_priced or is_of_goods)):
            revenue.synonyms.append("revenue before shipping")
        if star.credits or any(value and value < 0 for value in star.money.readings[0].sample):
            revenue.synonyms.append("revenue after returns")
        left_out = [phrase_key(value) for value in re.findall("'([^']*)'", " ".join(star.other_lines))]
        if any(map(CARRIAGE.match, left_out)) and not is_charged:
            revenue.synonyms.append("revenue before shipping")
        if headers.is_before_tax(star) or any(re.fullmatch("(sales ?)?(tax|vat)", value) for value in left_out):
            revenue.synonyms.append("revenue before tax")

    def _is_of_the_row(self, item: Field) -> bool:
        return bool(self._star.header) or not is_of_the_order(item, self._star.order)

    def _add_up_taxes(self) -> None:
        """Where a sale bears several, as in India and Canada, the tax is all of them."""
        known = self._found.metrics
        if parts := [name for name in TAX_PARTS.split() if name in known]:
            if "tax" in known and "gst" not in str(known["tax"].sum).lower():
                return
            if "tax" in known:
                known["gst"] = known.pop("tax")
                parts.insert(0, "gst")
            self.add("tax", formula=" + ".join(parts), unit="money")

    def _add_extra(self, item: Field) -> None:
        """Shipping, tax and the like."""
        if role_of(item) != "extra" or item.has("percent rate ratio margin"):
            return
        numbers = read_numbers(item) if self._is_of_the_row(item) else None
        if numbers and max(numbers.values) > 1 and not is_tax_rate(numbers):
            own = " ".join(word for word in item.words if word not in ("amount", "total", "value", "cent"))
            name = next(
                (
                    kind
                    for kind, words in _KINDS_OF_EXTRA.items()
                    if item.has(words) and kind not in self._found.metrics
                ),
                own,
            )
            synonyms = dict.fromkeys(
                word for word in (own, *measures.as_written(item) * (name == "shipping")) if word != name
            )
            self.add_sum(name, item.place, Amount.of(numbers), synonyms=list(synonyms))

    def add_customers_by_email(self) -> None:
        """Where they have no name and no id, they can only be counted."""
        place = self._star.sale_tables[-1]
        own = {"email", "e", "mail", "address", "customer", "buyer", "guest", "billing"}
        for item in (f for f in place.fields if f.has("email mail") and set(f.words) <= own and f.values):
            sql, description = f"nullif(lower(trim({item.sql})), '')", f"number of different {item.reference}"
            self.add("customers", fact=place.name, count_distinct=sql, description=description, synonyms=_BUYERS)
            return

    def _without_mere_credits(self, thing: Candidate, fact: Place) -> str | None:
        """A customer who only had a credit note bought nothing."""
        orders = self._found.metrics.get("orders")
        return orders.where if thing.base == "customer" and orders and orders.fact == fact.name else None

    def add_count(self, thing: Candidate) -> None:
        """Of customers, say: those in the sales, and all that are on file."""
        place, through = thing.place, thing.place
        while through not in self._star.sale_tables and through.parent:
            through = through.parent
        is_product = place is self._star.product or "product" in thing.synonyms
        if through not in self._star.sale_tables or not (thing.base in THINGS or thing.base == "project" or is_product):
            return
        name, key = plural(thing.name), thing.dimension.key or thing.dimension.sql
        bought = self._without_mere_credits(thing, through)
        self.add(
            name,
            fact=through.name,
            count_distinct=key,
            counts=thing.name,
            where=bought,
            description=f"different {name} in {through.title}" + ", without credits" * bool(bought),
        )
        if place is not through and not place.alias:
            description = f"all {name} in {place.name}, with or without sales"
            fields = {"counts": thing.name, "where": _is_one_of_them(place, thing.base), "description": description}
            self.add(f"{name}_on_file", fact=place.name, count_distinct=key, **fields)


def drop_metrics(found: Inferred, names: set[str], kept: Container[str] = ()) -> None:
    """With every formula that uses one of them."""
    found.metrics = {
        name: metric
        for name, metric in found.metrics.items()
        if name in kept or (name not in names and names.isdisjoint(measures_in(name, found.metrics)))
    }


def _names_of_cost(star: Star) -> list[str]:
    """Such as "food cost", where one column of that name is all of the cost."""
    costs = (item for place in star.places for item in with_role(place, "cost"))
    used = [item for item in costs if star.money.cost and item.sql in star.money.cost.sql]
    if len(used) == 1 and not {"pay", "payout", "wage"}.isdisjoint(written := name_words(used[0].column.name)):
        return [f"{written[0]} {word}" for word in ("pay", "payout", "wage", "cost")]
    kind = used[0].words[0] if len(used) == 1 and used[0].words[1:2] == ("cost",) else "unit"
    kind = "manufacturing" if kind == "manufacturer" else kind
    return [f"{kind} cost"] * (not is_understood((kind,)) and kind not in ("average", "avg", "each"))


def _is_stock(item: Field) -> bool:
    is_counted = item.has("quantity unit") and (item.has("available") or {"stock", "inventory"} & set(item.place.words))
    is_named_so = item.has("stock inventory hand") or is_counted
    is_something_else = item.is_key or item.has(
        "reorder safety min max price cost value order reserved category type is track manage"
    )
    return bool(is_named_so) and not is_something_else and not (len(item.values) > 9 and is_yes_or_no(item))


def _is_one_of_them(place: Place, kind: str) -> str | None:
    """For a table that also holds suppliers, say, beside the customers."""
    for item in place.fields:
        if item.words in (("is", kind), (kind, "rank")):
            return is_set(item)
        kinds = {str(value).lower(): value for value in item.values} if item.words[-1:] == ("type",) else {}
        own = kinds.get(kind) or (kinds.get("c") if kind == "customer" and kinds.keys() <= set("csvl") else None)
        if own and len(kinds) > 1 and (kind == "product" or kinds.keys() & {"s", "v", "supplier", "vendor"}):
            return f"{item.sql} = {place.survey.dialect.literal(own)}"
    return None


def _what_it_counts(quantity: Field) -> list[str]:
    """The "ticket" of ticket_qty."""
    if quantity.has("minute") and any(item.has("hourly hour") for item in with_role(quantity.place, "price")):
        return ["hour"]
    named = [w for w in quantity.words if w not in _PLAIN_COUNT and (w == "ticket" or concept_of((w,)) != "order")]
    named = " ".join(_IN_FULL.get(word, word) for word in named).split()
    word = next(filter(measures.other_names, reversed(named)), next(iter(named), None))
    whole = " ".join(named)
    return list(dict.fromkeys([*(measures.other_names(word) or [word]), whole, *_ALSO.get(whole, [])])) if word else []
