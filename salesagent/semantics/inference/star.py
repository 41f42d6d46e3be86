"""A table of sales, with the tables round it and the part that each plays."""

import re
from collections import defaultdict
from itertools import chain
from statistics import median

from salesagent.database.catalog import Table
from salesagent.results import Row
from salesagent.semantics.inference import partners, sales
from salesagent.semantics.inference.joins import Joins
from salesagent.semantics.inference.order_numbers import order_key
from salesagent.semantics.inference.parties import Parties, master_of
from salesagent.semantics.inference.revenue import MoneyFinder
from salesagent.semantics.inference.roles import role_of, with_role
from salesagent.semantics.inference.survey import Field, Place
from salesagent.semantics.model import StandingFilter

_LEAST_GAP = 1.08  # between the prices of one product in two currencies


class Star:
    def __init__(self, fact: Place, joins: Joins) -> None:
        self.fact = fact
        self.joins = joins
        self.places = joins.explore(fact)
        self.header = sales.header_of(fact, self.places)
        if self.header:
            self.header.concept = "order"
        self.sale_tables = [fact, *filter(None, [self.header])]
        self.lookups = [place for place in self.places if place not in self.sale_tables]
        self.extensions = [place for place in self.lookups if self._extends_the_order(place)]
        self.joined = [item for place in self.places for item in place.via if item.is_key or not place.via[1:]]
        self.joined += self.header.via if self.header else []
        self.listed_discounts = next(
            (p for p in self.lookups if p.parent is fact and partners.holds_discounts(p)), None
        )
        self.first_line: Place | None = None  # of each order, in an export that has its amounts there alone
        self.other_lines: list[str] = []  # conditions for those that are no sales, once they are known
        self.credits: list[StandingFilter] = []  # and for credits that are stored as positive amounts
        self.product = Parties(self.sale_tables, self.lookups).cast()
        has_own_key = self.header and (len(self.header.key) == 1 or self.header.key[0].variety == 1)
        self.order = self.header.key[0] if self.header and has_own_key else order_key(fact)
        costed = next((p for p in self.lookups if p.parent is fact and p.key[1:] and with_role(p, "cost")), None)
        self.money = MoneyFinder(fact, self.product, self.header, None if self.header else self.order, costed).find()

    def source_for(self, *sql: str, lookups_only: bool = False) -> str:
        """A FROM clause for the fact with its header, its product, and any other lookup that these use."""
        lookups = (place for place in self.lookups if any(f"{place.sql}." in text for text in sql))
        clauses = [f"FROM {self.fact.source}"]
        usual = () if lookups_only else (self.header, self.product, self.listed_discounts, *self.extensions)
        ends = filter(None, (*usual, *lookups))
        steps = [step for place in ends for step in list(place.lineage())[-2::-1]]
        for place in dict.fromkeys(steps):
            condition = " AND ".join(f"{a.sql} = {b.sql}" for a, b in zip(place.via, place.key, strict=True))
            clauses.append(f"LEFT JOIN {place.source} ON {condition}")
        return " ".join(clauses)

    def marks_more_rows(self, condition: str, known: list[str]) -> bool:
        """Whether it holds on a row where none of the known ones does."""
        kept = map(self.fact.survey.dialect.not_true.format, known)
        return bool(self.first_rows("1", " AND ".join([f"({condition})", *kept]), 1))

    def first_rows(self, selected: str, condition: str | None, limit: int) -> list[Row]:
        source = self.source_for(selected, condition or "")
        where = f" WHERE {condition}" if condition else ""
        # A lone table stops at the limit, but a join reads all of one side.
        joined = self.sale_tables if self.header else []
        return self.fact.survey.rows(f"SELECT {selected} {source}{where} LIMIT {limit}", scans=joined) or []

    @property
    def tables(self) -> set[Table]:
        return {table for place in self.places for table in (place.table, *place.parts)}

    def master_of(self, place: Place) -> Place | None:
        return master_of(place, self.lookups, is_product=place is self.product)

    def currency_of(self, places: list[Place]) -> str | None:
        """The column that says which currency a row of these tables is in."""
        own = [item for place in places for item in place.fields if _may_name_currencies(item)]
        parties = (p for p in self.lookups if p.parent in places and p.concept in ("customer", "store") and not own)
        theirs = (item for place in parties for item in place.fields if _may_name_currencies(item))
        for item in chain(own, filter(self._sets_the_prices, theirs)):
            if self.money.currency and len(set(item.values)) > 1:  # amount_usd has been converted already
                continue
            table = next((place for place in self.lookups if item in place.via), None)
            return next(filter(_holds_currency_codes, table.fields if table else []), item).sql
        return None

    def _sets_the_prices(self, currency: Field) -> bool:
        """Whether one product sells at other prices by a customer's or a store's currency, or nothing shows it."""
        if len(set(currency.values)) < 2 or currency.has("preferred display"):
            return False
        if not (self.product and self.money.quantity):
            return not any(
                f.has("base home reporting") and f.sql in self.money.readings[0].sql for f in self.fact.fields
            )
        selected = [self.product.key[0].sql, currency.sql, self.money.readings[0].sql, self.money.quantity.sql]
        prices: dict[object, dict[object, list[float]]] = defaultdict(lambda: defaultdict(list))
        for ware, code, amount, count in self.first_rows(", ".join(selected), f"{currency.sql} IS NOT NULL", 1_000):
            prices[ware][code] += [abs(float(amount) / float(count))] if amount and count else []
        highest = ([max(paid) for paid in by_code.values() if paid] for by_code in prices.values())
        gaps = [max(each) / min(each) for each in highest if each[1:]]
        return not gaps or median(gaps) > _LEAST_GAP

    def _extends_the_order(self, place: Place) -> bool:
        """Whether it has the order's own key, and holds more of its columns."""
        order = self.sale_tables[-1]
        is_by_its_key = (
            place.parent is order and tuple(item.column.name for item in place.via) == order.table.primary_key
        )
        is_alike = is_by_its_key or (bool(self.header) and set(place.via) == set(order.via))
        return is_alike and {item.column.name for item in place.key} == set(place.table.primary_key)


def _may_name_currencies(item: Field) -> bool:
    """A net_amt_ccy is an amount in the order's currency."""
    is_named_so = item.has("currency") and not item.has("rate amount price total value net gross")
    return is_named_so and not role_of(item) and len(set(item.values)) < 200


def _holds_currency_codes(item: Field) -> bool:
    return bool(item.values) and all(re.fullmatch("[A-Z]{3}", str(value)) for value in item.values)
