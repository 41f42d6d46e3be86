"""The metrics of a table of sales."""

from itertools import combinations
from typing import Any

from salesagent.semantics.inference import sales
from salesagent.semantics.inference.amounts import Amount
from salesagent.semantics.inference.dimensions import Candidate
from salesagent.semantics.inference.discounts import is_named_as_rate
from salesagent.semantics.inference.naming import THINGS
from salesagent.semantics.inference.numbers import Numbers, first_numbers, read_numbers
from salesagent.semantics.inference.roles import role_of, with_role
from salesagent.semantics.inference.star import Star
from salesagent.semantics.inference.statuses import unread_statuses
from salesagent.semantics.inference.survey import LINE_WORDS, Field, Place
from salesagent.semantics.model import Dimension, Metric, Semantics, spoken
from salesagent.spelling import plural, unused_name

_KINDS_OF_EXTRA = {"shipping": "shipping freight ship postage delivery", "tax": "tax vat", "profit": "profit"}
_ADDITIVE = "mile kilometre kilometer hour minute pallet tonne ton litre liter gallon"
_COMPARED_ORDERS = 200


class Metrics:
    def __init__(self, star: Star, found: Semantics) -> None:
        self._star = star
        self._fact = star.fact
        self._found = found
        self._unread = unread_statuses(star)
        self._revenues: list[str] = []  # one, unless the data leaves it open

    def add(self, name: str, **fields: Any) -> str:
        name = unused_name(name, self._found.metrics)
        self._found.metrics[name] = Metric(**fields)
        return name

    def add_sum(self, name: str, place: Place, amount: Amount, **fields: Any) -> str:
        defaults = {"unit": "money", "description": f"sum of {amount.words} in {place.name}", "unsure": amount.unsure}
        return self.add(name, fact=place.name, sum=amount.sql, **defaults | fields)

    def add_revenue(self, rivals: list[tuple[Place, Amount]]) -> None:
        """Where it can be read in several ways, each goes by the word, so that a question is asked back."""
        star, own = self._star, self._star.money.readings
        readings = {
            f"revenue_{amount.name}" if len(own) > 1 else "line_revenue": (self._fact, amount) for amount in own
        }
        if rivals:
            readings = {
                f"{'_'.join(place.words)}_revenue": (place, amount) for place, amount in [(self._fact, own[0]), *rivals]
            }
        total = star.header and first_numbers(with_role(star.header, "amount"))
        rebate = self._order_discount()
        is_rival = total is not None and not rebate and self._is_another_reading(total.sql)
        if star.header and total and is_rival:
            readings["order_total_revenue"] = (star.header, Amount.of(total))
        several = {
            "synonyms": ["revenue"],
            "unsure": "revenue can be read in several ways: name the right one `revenue`",
        }
        for name, (place, amount) in readings.items():
            description = f"sum of {amount.words} in {place.name}{self._unread}"
            name, fields = (name, several) if len(readings) > 1 or rebate else ("revenue", {})
            self._revenues.append(self.add_sum(name, place, amount, description=description, **fields))
            if amount.name.count("_") == 1 and amount.name.endswith(("_revenue", "_sale")) and not fields:
                self._found.metrics[name].synonyms = [spoken(amount.name)]  # room_revenue
            if len(place.words) > 1 and place.words[-1] == "sale" and not fields:
                self._found.metrics[name].synonyms += [" ".join(place.words)]  # internet sales
        if star.header and rebate:  # no line bears it, so revenue can be given with it or without
            formula = f"{self._revenues[0]} - {self.add_sum('order_discounts', star.header, Amount.of(rebate))}"
            self._revenues.append(self.add("revenue_after_order_discounts", formula=formula, unit="money", **several))
            self._found.metrics["order_discounts"].synonyms = ["discounts"] * (not star.money.discounts)
        if star.header and total and not is_rival:
            self.add_sum("order_total", star.header, Amount.of(total))

    def _order_discount(self) -> Numbers | None:
        """Money that the header takes off the whole order."""
        column = first_numbers(with_role(self._star.header, "discount")) if self._star.header else None
        return column if column and not is_named_as_rate(column) and max(column.values) > 1 else None

    def _is_another_reading(self, total: str) -> bool:
        """Whether the header's total is near the sum of its lines, but not that sum plus shipping or tax."""
        star = self._star
        assert star.header
        key, survey = star.header.key[0], star.fact.survey
        others = [item for item in star.header.fields if not item.is_key and not item.has("date time year month")]
        others.sort(key=lambda item: role_of(item) != "extra")
        extras = [numbers.sql for numbers in map(read_numbers, others) if numbers and numbers.sql != total][:5]
        listed = ", ".join(map(survey.dialect.literal, key.values[:_COMPARED_ORDERS]))
        of_the_header = ", ".join(f"max({sql})" for sql in [total, *extras])
        by_order = f"{star.source} WHERE {key.sql} IN ({listed}) GROUP BY {key.sql}"
        is_near = False
        for amount in star.money.readings:
            sql = f"SELECT sum({amount.sql}), {of_the_header} {by_order}"
            rows = [
                [float(value or 0) for value in row] for row in survey.rows(sql, 2, star.sale_tables) or [] if row[1]
            ]
            for chosen in (c for size in range(len(extras) + 1) for c in combinations(range(2, len(extras) + 2), size)):
                gaps = [abs(row[0] + sum(row[n] for n in chosen) - row[1]) - row[1] / 1000 for row in rows]
                if sum(gap <= 0.05 for gap in gaps) >= 0.9 * len(rows):
                    return False
            if any(item.has("tax vat") for item in star.fact.fields) and all(row[1] >= row[0] - 0.05 for row in rows):
                return False  # it includes the lines' tax
            is_near |= 0.5 < sum(row[0] for row in rows) / (sum(row[1] for row in rows) or 1) < 2
        return is_near

    def _add_derived(self, name: str, formula: str, unit: str) -> None:
        """One for each reading of revenue."""
        if len(self._revenues) == 1:
            self.add(name, formula=formula.format(revenue=self._revenues[0], profit="profit"), unit=unit)
            return
        for revenue in self._revenues:
            profit = "profit" if "profit" in self._found.metrics else f"({revenue} - cost)"
            self.add(
                f"{name}_on_{revenue}",
                formula=formula.format(revenue=revenue, profit=profit),
                unit=unit,
                synonyms=[spoken(name)],
            )

    def add_amounts(self, has_products: bool) -> None:
        fact, money, known = self._fact, self._star.money, self._found.metrics
        if money.quantity:
            self.add_sum(
                "units",
                fact,
                Amount.of(money.quantity),
                unit="number",
                synonyms=_what_it_counts(money.quantity.field),
                description=f"sum of {money.quantity.field.column.name} in {fact.name}{self._unread}",
            )
        elif has_products and self._found.facts[fact.name].grain == "day":
            self.add("units", fact=fact.name, count="*", description=f"rows of {fact.name}, each taken as one unit")
        if "units" in known:
            self._add_derived("average_price", "{revenue} / units", "money")
        if money.discounts:
            self.add_sum(
                "discounts",
                fact,
                money.discounts,
                description=f"money given away by {money.discounts.words} in {fact.name}",
            )
        for item in (item for place in self._star.sale_tables for item in place.fields):
            self._add_extra(item)
        if money.cost:
            self.add_sum("cost", fact, money.cost)
            if "profit" not in known:
                self._add_derived("profit", "{revenue} - cost", "money")
        if money.cost or "profit" in known:
            self._add_derived("margin", "{profit} / {revenue}", "percent")
        for amount in money.others:
            gross = ["gross revenue", "gross sales"] if "gross" in amount.name else []
            self.add_sum(amount.name if "_" in amount.name else f"{amount.name}_column", fact, amount, synonyms=gross)
        for item in fact.fields:
            is_additive = len(item.words) == 1 and item.has(_ADDITIVE) and not role_of(item)
            if is_additive and self._is_of_the_row(item) and (numbers := read_numbers(item)):
                self.add_sum(plural(item.words[0]), fact, Amount.of(numbers), unit="number")
        product = self._star.product
        in_stock = [f for f in (product.fields if product else []) if f.has("stock inventory hand") and not f.is_key]
        if product and (stock := first_numbers([f for f in in_stock if not f.has("reorder safety min max")])):
            self.add_sum("stock", product, Amount.of(stock), unit="number")

    def _is_of_the_row(self, item: Field) -> bool:
        return bool(self._star.header) or not sales.is_of_the_order(item, self._star.order)

    def _add_extra(self, item: Field) -> None:
        """Shipping, tax and the like."""
        if role_of(item) != "extra" or item.has("percent rate ratio margin"):
            return
        numbers = read_numbers(item) if self._is_of_the_row(item) else None
        if numbers and max(numbers.values) > 1 and not _is_tax_rate(numbers):
            own = " ".join(word for word in item.words if word not in ("amount", "total", "value", "cent"))
            name = next(
                (
                    kind
                    for kind, words in _KINDS_OF_EXTRA.items()
                    if item.has(words) and kind not in self._found.metrics
                ),
                own,
            )
            self.add_sum(name, item.place, Amount.of(numbers), synonyms=[own] * (own != name))

    def add_orders(self) -> None:
        found, fact, order = self._found, self._fact, self._star.order
        place, is_daily = self._star.header or fact, found.facts[fact.name].grain == "day"
        counts = [
            f for f in fact.fields if f.has("order transaction") and f.has("of count") and f.column.kind == "number"
        ]
        if order and not is_daily and order.variety == 1 and not order.has("order deal invoice"):
            order = None  # the key of a row of monthly totals
        if not order and place.concept == "order" and is_daily:
            # Many warehouses declare no keys.
            key = place.all_named(place.table.primary_key) or [
                item for item in place.fields if item.words == ("id",) and item.variety == 1
            ]
            order = key[0] if len(key) == 1 else None
        if counted := first_numbers(counts):
            self.add_sum("orders", fact, Amount.of(counted), unit="number")
        elif order:
            names = {
                " ".join(w for w in words if w != "header" and w not in LINE_WORDS)
                for words in (place.words, order.stem)
            }
            is_named_so = place is self._star.header or place.concept == "order"
            synonyms = (
                sorted(names - {"order", "sale", ""})
                if is_named_so
                else [" ".join(order.stem)] * (order.stem != ("order",))
            )
            found.dimensions["order"] = Dimension(
                sql=order.sql, synonyms=[s for s in synonyms if not s.endswith(" sale")]
            )
            # A document that only takes goods back is no order.
            size = self._star.money.quantity if place is fact else first_numbers(with_role(place, "amount"))
            is_sale = f"coalesce({size.sql}, 0) >= 0" if size and min(size.values) < 0 else None
            which = ", without negative ones" * bool(is_sale) + self._unread
            self.add(
                "orders",
                fact=place.name,
                count_distinct=order.sql,
                counts="order",
                where=is_sale,
                description=f"number of different {order.reference}{which}",
            )
        elif is_daily and not LINE_WORDS & set(fact.words):
            self.add(
                "orders",
                fact=fact.name,
                count="*",
                description=f"rows of {fact.name}",
                unsure="no order number was found",
            )
        if "orders" in found.metrics:
            self._add_derived("average_order_value", "{revenue} / orders", "money")

    def add_count(self, thing: Candidate) -> None:
        """Of customers, say: those in the sales, and all that are on file."""
        place, through = thing.place, thing.place
        while through not in self._star.sale_tables and through.parent:
            through = through.parent
        if through not in self._star.sale_tables or not (thing.base in THINGS or place is self._star.product):
            return
        name, key = plural(thing.name), thing.dimension.key or thing.dimension.sql
        self.add(
            name,
            fact=through.name,
            count_distinct=key,
            counts=thing.name,
            description=f"different {name} in {through.name}",
        )
        if place is not through and not place.alias:
            description = f"all {name} in {place.name}, with or without sales"
            self.add(f"{name}_on_file", fact=place.name, count_distinct=key, counts=thing.name, description=description)


def _is_tax_rate(column: Numbers) -> bool:
    return column.field.has("tax vat") and len(set(column.values)) <= 6 and max(column.values) <= 30


def _what_it_counts(quantity: Field) -> list[str]:
    """The "ticket" of ticket_qty."""
    plain = {"quantity", "unit", "sold", "count", "number", "of", "total", "ordered", "line", "item", "product"}
    return [word for word in quantity.words if word not in plain | {"order", "sale", "invoice"}][:1]
