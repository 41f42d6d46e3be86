"""The demo's rows. A day's orders depend on its date alone, so the past never changes."""

import math
from bisect import bisect
from collections.abc import Iterator
from datetime import date, timedelta
from functools import cache
from itertools import accumulate, groupby
from random import Random

from salesagent.errors import UsageError
from salesagent.results import Row
from salesagent.warehouse.demo.company import FIRST_YEAR, LAST_YEAR, Company, Customer, Product, Region, pick

Batch = tuple[str, list[Row]]  # a table's name, and rows in the order of its columns

_LINES_A_DAY = 91  # in mid-2025, which makes about 100,000 in three years
_REGULAR_CUSTOMERS = 300
_WEEKDAYS = (1.2, 1.25, 1.25, 1.2, 1.1, 0.55, 0.45)
_LINES_AN_ORDER = (1, 1, 2, 2, 3, 3, 4, 5, 6)
_QUANTITIES = (1, 1, 1, 2, 2, 2, 3, 3, 4, 5, 6, 8)
_DISCOUNTS = (0.0, 0.0, 0.0, 0.0, 0.05, 0.05, 0.1, 0.15)
_CANCELLED, _RETURNED = 0.04, 0.03
_BATCH_LINES = 50_000


def _mean(numbers: tuple[float, ...]) -> float:
    return sum(numbers) / len(numbers)


def _growth(day: date) -> float:
    return min(1.5, max(0.6, 1 + 0.08 * (day - date(2025, 7, 1)).days / 365))


def _price_level(year: int) -> float:
    return 1 + 0.025 * (year - 2027)


class Generator:
    """Covers the three calendar years before today's, and today's up to today."""

    def __init__(self, today: date, lines: int | None = None) -> None:
        if not FIRST_YEAR + 3 <= today.year <= LAST_YEAR:
            raise UsageError(f"The demo covers the years {FIRST_YEAR + 3} to {LAST_YEAR}. Choose another --today.")
        self._today = today
        first_day = date(today.year - 3, 1, 1)
        self._days = [first_day + timedelta(n) for n in range((today - first_day).days + 1)]
        self._company = Company(max(_REGULAR_CUSTOMERS, (lines or 0) // 330))
        self._facts = self._company.facts
        self._customers = list(self._company.customers(first_day, today))
        self._assortment = cache(self._weigh_products)
        self._lines = lines
        regions = self._company.regions
        total = sum(self._volume(day, region) for day in self._days for region in regions)
        self._scale = lines / total if lines else _LINES_A_DAY

    def batches(self) -> Iterator[Batch]:
        """Parents come before the rows that refer to them."""
        company, level = self._company, _price_level(self._today.year)
        yield "regions", [(r.id, r.name) for r in company.regions]
        yield "reps", [(rep_id, name, r.id) for r in company.regions for rep_id, name in r.reps]
        yield (
            "customers",
            [
                (c.id, c.name, f"buyer{c.id}@example.com", c.segment, c.country, c.region.id, str(c.since))
                for c in self._customers
            ],
        )
        yield (
            "products",
            [
                (p.id, p.sku, p.name, p.category, round(p.price * level, 2), round(p.cost * level, 2))
                for p in company.products
            ],
        )
        yield from self._sales()
        yield "targets", list(self._targets())
        yield from self._stock_and_demand()

    def _planned_volume(self, day: date, region: Region) -> float:
        season: float = self._facts["season"][day.month - 1]
        return region.share * _growth(day) * season * _WEEKDAYS[day.weekday()]

    def _volume(self, day: date, region: Region) -> float:
        """What an outage takes out is lost, and not spent on other products."""
        if not self._has_outage(day, region):
            return self._planned_volume(day, region)
        on_sale, everything = (self._assortment(day.month, outage)[1][-1] for outage in (True, False))
        return self._planned_volume(day, region) * on_sale / everything

    def _has_outage(self, day: date, region: Region) -> bool:
        outage = self._facts["outage"]
        in_year = (day.year - outage["year"]) % outage["every_years"] == 0
        return bool(in_year and region.name == outage["region"] and day.month in outage["months"])

    def _weigh_products(self, month: int, outage: bool) -> tuple[list[Product], list[float]]:
        products = [p for p in self._company.products if not outage or p.category != self._facts["outage"]["category"]]
        lifts = {name: peak["lift"] for name, peak in self._facts["peaks"].items() if month in peak["months"]}
        return products, list(accumulate(p.popularity * lifts.get(p.category, 1) for p in products))

    def _sales(self) -> Iterator[Batch]:
        tables: dict[str, list[Row]] = {"orders": [], "order_lines": [], "returns": []}
        # Order numbers read as the date, the region and a count, such as 2612312007.
        stride = 10 ** max(3, math.ceil(math.log10(2 * self._scale + 1)))
        due, made = 0.0, 0
        for region, day, buyers, weights in self._markets():
            share = self._volume(day, region) * self._scale
            due += share
            # A size that was asked for is met exactly, by carrying the rounding forward.
            count = round(due) - made if self._lines else round(share)
            made += count
            first_id = (int(f"{day:%Y%m%d}") % 10**6 * 10 + region.id) * stride
            self._sell(tables, day, region, count, first_id, buyers, weights)
            if len(tables["order_lines"]) >= _BATCH_LINES:
                yield from tables.items()
                tables = {name: [] for name in tables}
        yield from tables.items()

    def _markets(self) -> Iterator[tuple[Region, date, list[Customer], list[float]]]:
        """Each day and region, with the customers who buy there then."""
        changes = {day for c in self._customers for day in (c.since, c.until)}
        markets: list[tuple[Region, list[Customer], list[float]]] = []
        for day in self._days:
            if not markets or day in changes:
                active = [c for c in self._customers if c.since <= day < c.until]
                by_region = [(r, [c for c in active if c.region is r]) for r in self._company.regions]
                markets = [(r, buyers, list(accumulate(c.weight for c in buyers))) for r, buyers in by_region]
            yield from ((region, day, buyers, weights) for region, buyers, weights in markets)

    def _sell(
        self,
        tables: dict[str, list[Row]],
        day: date,
        region: Region,
        count: int,
        order_id: int,
        buyers: list[Customer],
        buyer_weights: list[float],
    ) -> None:
        random = Random(day.toordinal() * 10 + region.id)
        draw, level, ordered_on = random.random, _price_level(day.year), str(day)
        products, weights = self._assortment(day.month, self._has_outage(day, region))
        while count > 0:
            order_id += 1
            buyer = buyers[bisect(buyer_weights, draw() * buyer_weights[-1])]
            status = "Cancelled" if draw() < _CANCELLED else "Completed"
            channel, discount = pick(random, self._facts["channels"]), pick(random, _DISCOUNTS)
            tables["orders"].append((order_id, buyer.id, buyer.rep_id, ordered_on, channel, status))
            size = min(count, pick(random, _LINES_AN_ORDER))
            count -= size
            for line in range(1, size + 1):
                product = products[bisect(weights, draw() * weights[-1])]
                quantity, price = pick(random, _QUANTITIES), round(product.price * level, 2)
                amount, cost = round(quantity * price * (1 - discount), 2), round(quantity * product.cost * level, 2)
                tables["order_lines"].append((order_id, line, product.id, quantity, price, discount, amount, cost))
                if draw() < _RETURNED and status == "Completed":
                    returned_on, back = day + timedelta(3 + int(draw() * 28)), 1 + int(draw() * quantity)
                    reason, refund = pick(random, self._facts["return_reasons"]), round(amount * back / quantity, 2)
                    if returned_on <= self._today:
                        tables["returns"].append((order_id, line, str(returned_on), back, refund, reason))

    def _targets(self) -> Iterator[Row]:
        """What was planned, which foresaw no outage, through the end of this year."""
        first = self._days[0]
        days = [first + timedelta(n) for n in range((date(self._today.year + 1, 1, 1) - first).days)]
        for month, grouped in groupby(days, key=lambda day: day.replace(day=1)):
            products, weights = self._assortment(month.month, False)
            shares = [(high - low) / weights[-1] for low, high in zip([0, *weights], weights, strict=False)]
            price = sum(p.price * share for p, share in zip(products, shares, strict=True)) * _price_level(month.year)
            per_line = price * _mean(_QUANTITIES) * (1 - _mean(_DISCOUNTS)) * (1 - _CANCELLED)
            in_month = list(grouped)
            for region in self._company.regions:
                lines = sum(self._planned_volume(day, region) for day in in_month) * self._scale
                yield region.id, str(month), float(f"{lines * per_line:.3g}")

    def _stock_and_demand(self) -> Iterator[Batch]:
        random = Random(self._today.toordinal())
        buyers = [c for c in self._customers if c.until > self._today]
        all_popularity = sum(p.popularity for p in self._company.products)
        stock: list[Row] = []
        demand: list[Row] = []
        for product in self._company.products:
            weekly = 7 * self._scale * _mean(_QUANTITIES) * product.popularity / all_popularity
            requests = [3 + int(weekly * random.random()) for _ in range(pick(random, (2, 3, 4)))]
            for units in requests:
                needed_by = self._today + timedelta(1 + int(random.random() * 30))
                demand.append((len(demand) + 1, product.id, pick(random, buyers).id, units, str(needed_by)))
            is_short = product.sku in self._facts["short_of_stock"]["skus"]
            cover = 0.2 + 0.4 * random.random() if is_short else 1.5 + 3 * random.random()
            stock.append((product.id, int(sum(requests) * cover)))
        yield "stock", stock
        yield "open_demand", demand
