"""Puts the findings of the inference together as a semantic file's contents."""

import re
from itertools import combinations

from salesagent.cancel import CancelToken
from salesagent.database import Database
from salesagent.semantics.inference import dimensions, sales
from salesagent.semantics.inference.dates import find_date
from salesagent.semantics.inference.dimensions import Candidate
from salesagent.semantics.inference.joins import Joins
from salesagent.semantics.inference.numbers import read_numbers
from salesagent.semantics.inference.revenue import Amount, MoneyFinder
from salesagent.semantics.inference.roles import amount_rank, role_of, with_role
from salesagent.semantics.inference.statuses import standing_filters
from salesagent.semantics.inference.survey import Field, Place, Survey
from salesagent.semantics.model import Dimension, Fact, Metric, Semantics
from salesagent.spelling import name_words, plural

_FURTHER_FACTS = {
    "refunds": {"return", "refund"},
    "target": {"target", "budget", "quota", "goal"},
    "payments": {"payment"},
    "stock": {"inventory", "stock"},
}


def assemble(database: Database, cancel: CancelToken | None) -> Semantics:
    survey = Survey(database, cancel)
    joins = Joins(survey)
    ranked = sales.candidates(survey, joins)
    for score, fact in ranked:
        joins.found = []
        assembly = Assembly(fact, joins)
        if assembly.money.readings:
            return assembly.semantics([place for other, place in ranked if other >= score - 1 and place is not fact])
    return Semantics(unsure="no table of sales was recognised")


class Assembly:
    def __init__(self, fact: Place, joins: Joins) -> None:
        self._fact = fact
        self._joins = joins
        self._places = joins.explore(fact)
        self._header = sales.header_of(fact, self._places)
        self._sale_tables = [fact, *filter(None, [self._header])]
        self._lookups = [place for place in self._places if place not in self._sale_tables]
        self._product = self._find_product()
        self._order = self._header.key[0] if self._header and len(self._header.key) == 1 else sales.order_key(fact)
        self.money = MoneyFinder(fact, self._product, None if self._header else self._order).find()
        self._found = Semantics()
        self._candidates: list[Candidate] = []

    def semantics(self, rivals: list[Place]) -> Semantics:
        found = self._found
        calendars = [place for place in self._lookups if place.concept == "date" and place.parent in self._sale_tables]
        dated = find_date(self._sale_tables, calendars)
        currency = self._currency_column(self._sale_tables)
        found.currency = self.money.currency
        found.facts[self._fact.name] = dated.model_copy(update={"currency": currency})
        if header := self._header:
            own = find_date([header], [place for place in calendars if place.parent is header])
            found.facts[header.name] = own.model_copy(update={"currency": self._currency_column([header])})
        found.filters = list(standing_filters(self._sale_tables, self._lookups, []))
        for standing in found.filters:  # not on payments or refunds, which happened all the same
            standing.facts = [
                p.name for p in self._sale_tables if p is self._fact or self._fact.sql + "." not in standing.exclude
            ]
        self._collect_dimensions()
        self._add_revenue(rivals)
        self._add_sale_metrics()
        self._add_further_facts()
        found.dimensions = dimensions.name_them(self._candidates)
        self._add_counts()
        found.joins = self._joins.found
        return found

    def _find_product(self) -> Place | None:
        direct = [place for place in self._lookups if place.parent is self._fact]
        priced = (p for p in direct if not p.concept and (with_role(p, "price") or with_role(p, "cost")))
        return next((place for place in direct if place.concept == "product"), None) or next(priced, None)

    def _currency_column(self, places: list[Place]) -> str | None:
        columns = [item for place in places for item in place.fields if item.has("currency") and not item.has("rate")]
        for item in columns:
            table = next((place for place in self._lookups if item in place.via), None)
            code = table and next(
                (f for f in table.fields if f.values and all(re.fullmatch("[A-Z]{3}", str(v)) for v in f.values)), None
            )
            # An amount that is named for one currency has been converted already.
            if not self.money.currency or item.variety * len(item.values) <= 1:
                return (code or item).sql
        return None

    def _collect_dimensions(self) -> None:
        joined = [item for place in self._places for item in place.via]
        for place in self._sale_tables:
            self._candidates += dimensions.of_sale_table(place, [*joined, *filter(None, [self._order])], "order")
        for place in self._lookups:
            if place.concept != "date":
                self._candidates += dimensions.of_lookup(place, joined, is_product=place is self._product)
        things = {c.base for c in self._candidates if c.is_thing and c.place not in self._sale_tables}
        self._candidates = [
            c for c in self._candidates if not (c.place in self._sale_tables and c.is_thing and c.base in things)
        ]

    # Metrics

    def _add(self, name: str, **fields: object) -> str:
        name = re.sub(r"\W+", "_", name).strip("_")
        name = next(n for k in range(1, 99) if (n := name + f"_{k}" * (k > 1)) not in self._found.metrics)
        self._found.metrics[name] = Metric.model_validate(fields)
        return name

    def _add_sum(self, name: str, place: Place, amount: Amount, **fields: object) -> str:
        description = f"sum of {amount.words} in {place.name}"
        return self._add(
            name,
            **{
                "fact": place.name,
                "sum": amount.sql,
                "unit": "money",
                "description": description,
                "unsure": amount.unsure,
                **fields,
            },
        )

    def _add_revenue(self, rivals: list[Place]) -> None:
        """Where it can be read in several ways, each goes by the word, and a question is asked back."""
        readings = [
            (f"revenue_{amount.name}".replace("revenue_revenue", "revenue"), self._fact, amount)
            for amount in self.money.readings
        ]
        for place in rivals:
            if all(place.table is not known.table for known in self._places) and not any(
                link[1] is self._fact.table or (self._header and link[1] is self._header.table)
                for link in self._joins.links(place.table)
            ):
                money = MoneyFinder(place, None, sales.order_key(place)).find()
                if money.readings:
                    self._attach(place, "")
                    readings[0] = (f"{'_'.join(name_words(self._fact.table.name))}_revenue", *readings[0][1:])
                    readings.append((f"{'_'.join(name_words(place.table.name))}_revenue", place, money.readings[0]))
        total = self._header_total()
        if total and self._header and not self._lines_explain(total):
            readings[0] = ("line_revenue" if len(readings) == 1 else readings[0][0], *readings[0][1:])
            readings.append(("order_total_revenue", self._header, total))
        elif total and self._header:
            self._add_sum("order_total", self._header, total)
        if len(readings) == 1:
            self._revenue = self._add_sum("revenue", *readings[0][1:])
        else:
            unsure = "revenue can be read in several ways: rename the right one to `revenue`"
            self._revenue = [self._add_sum(*reading, synonyms=["revenue"], unsure=unsure) for reading in readings][0]
        self._found.metrics = dict(sorted(self._found.metrics.items(), key=lambda entry: entry[0] == "order_total"))

    def _header_total(self) -> Amount | None:
        columns = sorted(with_role(self._header, "amount"), key=lambda item: -amount_rank(item)) if self._header else []
        numbers = next(filter(None, map(read_numbers, columns)), None)
        return numbers and Amount("order_total", numbers.sql, numbers.field.column.name)

    def _lines_explain(self, total: Amount) -> bool:
        """Whether the header's total is the sum of its lines, with or without shipping and tax."""
        header, fact = self._header, self._fact
        assert header
        key, link = header.key[0], header.via[0]
        if self._product and self._product.sql + "." in self.money.readings[0].sql:
            return False
        extras = [n.sql for item in with_role(header, "extra") if (n := read_numbers(item))][:4]
        listed = ", ".join(map(fact.survey.dialect.literal, key.values[:200]))
        totals = fact.survey.rows(
            f"SELECT {', '.join([key.sql, total.sql, *extras])} FROM {header.source} WHERE {key.sql} IN ({listed})", 2
        )
        for amount in self.money.readings:
            sums = dict(
                fact.survey.rows(
                    f"SELECT {link.sql}, sum({amount.sql}) FROM {fact.source} WHERE {link.sql} IN ({listed}) GROUP BY 1",
                    2,
                )
                or []
            )
            rows = [
                [float(value or 0) for value in (sums[row[0]], *row[1:])]
                for row in totals or []
                if row[0] in sums and row[1]
            ]
            for chosen in (c for n in range(len(extras) + 1) for c in combinations(range(2, len(extras) + 2), n)):
                close = sum(abs(row[0] + sum(row[n] for n in chosen) - row[1]) <= 0.05 + row[1] * 1e-3 for row in rows)
                if close >= 0.9 * len(rows):
                    return True
        return False

    def _add_sale_metrics(self) -> None:
        fact, money, revenue = self._fact, self.money, self._revenue
        if money.quantity:
            self._add_sum(
                "units", fact, Amount("", money.quantity.sql, money.quantity.field.column.name), unit="number"
            )
        elif self._product or any(c.base == "product" for c in self._candidates):
            if self._found.facts[fact.name].grain == "day":
                self._add(
                    "units", fact=fact.name, count="*", description=f"rows of {fact.name}, each taken as one unit"
                )
        if "units" in self._found.metrics:
            self._add("average_price", formula=f"{revenue} / units", unit="money")
        if money.discounts:
            self._add_sum(
                "discounts",
                fact,
                money.discounts,
                description=f"money given away by {money.discounts.words} in {fact.name}",
            )
        for place in self._sale_tables:
            for item in place.fields:
                self._add_extra(item)
        if money.cost:
            self._add_sum("cost", fact, money.cost)
            if "profit" not in self._found.metrics:
                self._add("profit", formula=f"{revenue} - cost", unit="money")
        if "profit" in self._found.metrics:
            self._add("margin", formula=f"profit / {revenue}", unit="percent")
        for amount in money.others:
            self._add_sum(
                amount.name if "_" in amount.name else f"{amount.name}_column",
                fact,
                amount,
                synonyms=[amount.name.replace("amount", "revenue")] * ("gross" in amount.name),
            )
        for item in self._product.fields if self._product else []:
            if (
                item.has("stock inventory hand")
                and not item.has("reorder safety min max")
                and (numbers := read_numbers(item))
                and not item.is_key
            ):
                self._add_sum("stock", item.place, Amount("", numbers.sql, item.column.name), unit="number")
                break

    def _add_extra(self, item: Field) -> None:
        is_header_discount = item.place is self._header and role_of(item) == "discount" and item.has("amount total")
        if (role_of(item) != "extra" and not is_header_discount) or (
            not self._header and sales.is_of_the_order(item, self._order)
        ):
            return
        if (
            not item.has("percent rate ratio margin")
            and (numbers := read_numbers(item))
            and max(numbers.values, default=0) > 1
        ):
            kinds = {
                "shipping": "shipping freight ship postage delivery",
                "tax": "tax vat",
                "profit": "profit",
                "discounts": "discount",
            }
            name = next((kind for kind, words in kinds.items() if item.has(words)), None)
            own = " ".join(word for word in item.words if word not in ("amount", "total"))
            self._add_sum(
                name if name and name not in self._found.metrics else own,
                item.place,
                Amount("", numbers.sql, item.column.name),
                synonyms=[own] * (own != name),
            )

    def _add_counts(self) -> None:
        found, fact, order = self._found, self._fact, self._order
        place = self._header or fact
        words = [" ".join(word for word in place.words if word != "header")] * (
            place.concept == "order" and place.words != ("sale",)
        )
        counted = next(
            (
                f
                for f in fact.fields
                if f.has("order transaction")
                and f.has("number count")
                and f.has("of count")
                and f.column.kind == "number"
            ),
            None,
        )
        if (
            not order
            and place.concept == "order"
            and found.facts[fact.name].grain == "day"
            and len(place.table.primary_key) == 1
        ):
            order = place.named(place.table.primary_key[0])
        if counted:
            self._add_sum("orders", fact, Amount("", counted.sql, counted.column.name), unit="number")
        elif order:
            found.dimensions["order"] = Dimension(sql=order.sql, synonyms=[word for word in words if word != "order"])
            self._add(
                "orders",
                fact=place.name,
                count_distinct=order.sql,
                counts="order",
                description=f"number of different {order.reference}",
            )
        elif found.facts[fact.name].grain == "day" and not sales.LINE_WORDS & set(fact.words):
            self._add(
                "orders",
                fact=fact.name,
                count="*",
                description=f"rows of {fact.name}",
                unsure="no order number was found",
            )
        if "orders" in found.metrics:
            self._add("average_order_value", formula=f"{self._revenue} / orders", unit="money")
        for candidate in self._candidates:
            if candidate.is_thing and (
                candidate.base in ("customer", "rep", "store", "supplier", "product")
                or candidate.place is self._product
            ):
                self._add_count(candidate)

    def _add_count(self, candidate: Candidate) -> None:
        name, place = plural(candidate.name), candidate.place
        key = candidate.dimension.key or candidate.dimension.sql
        through = place
        while through not in self._sale_tables and through.parent:
            through = through.parent
        if through not in self._sale_tables:
            return
        self._add(
            name,
            fact=through.name,
            count_distinct=key,
            counts=candidate.name,
            description=f"different {name} in {through.name}",
        )
        if place is not through and not place.alias:
            self._add(
                f"{name}_on_file",
                fact=place.name,
                count_distinct=key,
                counts=candidate.name,
                description=f"all rows of {place.name}, with or without sales",
            )

    # Payments, returns, targets and stock

    def _add_further_facts(self) -> None:
        known = {place.table for place in self._places}
        for table in self._fact.survey.tables:
            place = Place(self._fact.survey, table)
            kind = next((kind for kind, words in _FURTHER_FACTS.items() if words & set(place.words)), None)
            if (
                table in known
                or not kind
                or table.kind == "view"
                or table.full_name in self._found.facts
                or kind in self._found.metrics
            ):
                continue
            if kind != "target" and not (
                self._joins.may_refer_to(table, known) and any(link[1] in known for link in self._joins.links(table))
            ):
                continue
            own_words = " ".join(_FURTHER_FACTS[kind])
            columns = [
                f
                for f in place.fields
                if not f.is_key and not f.has("date time month year percent rate reorder min max fee")
            ]
            amounts = [
                f
                for f in columns
                if f.has(f"amount total value revenue sale {own_words}") and not f.has("quantity unit")
            ]
            units = [f for f in columns if f.has("quantity unit hand available")]
            main = next(filter(None, map(read_numbers, (units + amounts) if kind == "stock" else amounts)), None)
            is_history = kind == "stock" and any(
                f.has("date month") and not f.has("updated last") for f in place.fields
            )
            if is_history or not (main or kind == "refunds"):
                continue
            self._attach(place, f"{own_words} returned refunded paid")
            if main:
                unit = "number" if kind == "stock" else "money"
                self._add_sum(
                    kind,
                    place,
                    Amount("", main.sql, main.field.column.name),
                    unit=unit,
                    synonyms=[" ".join(name_words(table.name))] * (kind != "refunds"),
                )
            if kind == "refunds" and "return" in place.words:
                self._add("returns", fact=place.name, count="*", description=f"rows of {place.name}")
                if returned := next(filter(None, map(read_numbers, units)), None):
                    self._add_sum(
                        "returned_units",
                        place,
                        Amount("", returned.sql, returned.field.column.name),
                        unit="number",
                        synonyms=["units returned"],
                    )

    def _attach(self, place: Place, own_event: str) -> None:
        """Make a further table a fact, and let it share the dimensions that it has in common with the sales."""
        reached = self._joins.attach(place, self._places)
        sale_tables = [other for other in self._sale_tables if other in reached]
        dated: Fact = find_date([place], own_event=own_event)
        if dated.date:
            self._found.facts[place.name] = dated.model_copy(
                update={"currency": self._currency_column([place, *sale_tables])}
            )
        joined = [
            item for item in place.fields if any(item.column.name in link[0] for link in self._joins.links(place.table))
        ]
        owner = place.words[0]
        for candidate in dimensions.of_sale_table(place, joined, owner):
            twins = [c for c in self._candidates if c.base == candidate.base and not c.is_side]
            if len(twins) == 1 and not twins[0].dimension.key and not sale_tables:
                twins[0].dimension.same_as.append(candidate.dimension.sql)
            elif not candidate.is_thing:
                candidate.is_side = bool(twins)
                self._candidates.append(candidate)
