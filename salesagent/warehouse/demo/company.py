"""Who and what the demo company has: products, regions, reps and customers."""

import csv
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from random import Random
from typing import Any, TypeVar

from salesagent.warehouse.demo import FOLDER

T = TypeVar("T")

FIRST_YEAR, LAST_YEAR = 2010, 2099
_NEWCOMERS_A_YEAR = 12
_NEWCOMERS_FROM = 2018
_LAPSES_A_YEAR = 4
_KEY_ACCOUNT_WEIGHT = 9.0


@dataclass(frozen=True)
class Product:
    id: int
    sku: str
    name: str
    category: str
    price: float
    cost: float
    popularity: int


@dataclass(frozen=True)
class Region:
    id: int
    name: str
    share: float
    countries: list[str]
    reps: list[tuple[int, str]]


@dataclass(frozen=True)
class Customer:
    id: int
    name: str
    segment: str
    country: str
    region: Region
    rep_id: int
    weight: float  # how often it orders
    since: date
    until: date = date.max


def pick(random: Random, choices: Sequence[T]) -> T:
    # Only Random.random() is promised to give the same numbers in every Python version.
    return choices[int(random.random() * len(choices))]


class Company:
    def __init__(self, regular_customers: int) -> None:
        self.facts: dict[str, Any] = tomllib.loads((FOLDER / "company.toml").read_text(encoding="utf-8"))
        with (FOLDER / "products.csv").open(encoding="utf-8", newline="") as file:
            self.products = [
                Product(n, sku, name, category, float(price), float(cost), int(popularity))
                for n, (sku, name, category, price, cost, popularity) in enumerate(list(csv.reader(file))[1:], 1)
            ]
        self.regions = [
            Region(n, r["name"], r["share"], r["countries"], list(enumerate(r["reps"], n * 10 + 1)))
            for n, r in enumerate(self.facts["regions"], 1)
        ]
        self._regulars = regular_customers

    def customers(self, first_day: date, today: date) -> Iterator[Customer]:
        """Those on file today. Each one is made from its id alone, so none changes as time moves on."""
        for number in range(1, self._regulars + 1):
            yield self._customer(number, FIRST_YEAR - 1 - number % 11)
        for year in range(FIRST_YEAR, today.year + 5):
            base = self._regulars + 1 + (year - FIRST_YEAR) * (_NEWCOMERS_A_YEAR + _LAPSES_A_YEAR)
            cohort = [self._customer(base + n, year - 4, lapses_in=year) for n in range(_LAPSES_A_YEAR)]
            if year >= _NEWCOMERS_FROM:
                cohort += [self._customer(base + _LAPSES_A_YEAR + n, year) for n in range(_NEWCOMERS_A_YEAR)]
            yield from (customer for customer in cohort if customer.since <= today and customer.until >= first_day)

    def _customer(self, number: int, joins_in: int, lapses_in: int | None = None) -> Customer:
        random = Random(number)
        # The first few, and each year's lapsing accounts, go round the regions so that all have some.
        region = self.regions[number % len(self.regions)]
        if number > 2 * len(self.regions) and not lapses_in:
            region = pick(random, [r for r in self.regions for _ in range(round(r.share * 100))])
        return Customer(
            number,
            self._name(number),
            pick(random, self.facts["segments"]),
            pick(random, region.countries),
            region,
            pick(random, region.reps)[0],
            _KEY_ACCOUNT_WEIGHT if lapses_in else 0.6 + 7 * random.random() ** 4,
            date(joins_in, 1, 1) + timedelta(int(random.random() * 365)),
            date(lapses_in, 7, 1) + timedelta(int(random.random() * 60)) if lapses_in else date.max,
        )

    def _name(self, number: int) -> str:
        # The lists' lengths are coprime, so names repeat only after their product.
        lists = [self.facts[key] for key in ("name_starts", "name_middles", "name_ends")]
        series = number // (len(lists[0]) * len(lists[1]) * len(lists[2]))
        return " ".join(words[number % len(words)] for words in lists) + (f" {series + 1}" if series else "")
