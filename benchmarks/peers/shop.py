"""Seeded, throw-away data: a six-table shop, alone, among 500 tables, and with a million order lines."""

import csv
import random
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import product
from pathlib import Path

_SCHEMA = """
CREATE TABLE regions (id INTEGER PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE categories (id INTEGER PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE customers (
  id INTEGER PRIMARY KEY, name TEXT NOT NULL, region_id INTEGER NOT NULL REFERENCES regions (id));
CREATE TABLE products (
  id INTEGER PRIMARY KEY, name TEXT NOT NULL, category_id INTEGER NOT NULL REFERENCES categories (id),
  list_price REAL NOT NULL);
CREATE TABLE orders (
  id INTEGER PRIMARY KEY, customer_id INTEGER NOT NULL REFERENCES customers (id), order_date DATE NOT NULL,
  shipping_fee REAL NOT NULL);
CREATE TABLE order_items (
  id INTEGER PRIMARY KEY, order_id INTEGER NOT NULL REFERENCES orders (id),
  product_id INTEGER NOT NULL REFERENCES products (id), quantity INTEGER NOT NULL, unit_price REAL NOT NULL);
"""
_REGIONS = "North South East West".split()
_CATEGORIES = "Garden Kitchen Lighting Office Outdoor Storage Textiles Tools".split()
_LINES_AN_ORDER = 3
# The other 494 tables. Some share words with the shop's, as they do in a company's database.
_AREAS = """asset budget campaign carrier contract customer employee facility fleet inventory ledger order payroll
    product project purchase quality shipment supplier survey tax ticket training vendor warehouse web""".split()
_KINDS = """alerts approvals attachments audits batches changes codes comments events exports flags imports jobs links
    notes reviews rules settings tags""".split()
_COLUMNS = """code TEXT, title TEXT, status TEXT, owner TEXT, source TEXT, note TEXT, priority INTEGER, version INTEGER,
    score REAL, amount REAL, created_on DATE, updated_on DATE""".split(",")


@dataclass(frozen=True)
class Shop:
    name: str
    lines: int
    is_crowded: bool = False

    def write(self, path: Path) -> None:
        """A SQLite file, and beside it a folder of the same tables as CSV files."""
        rng = random.Random(1)
        with closing(sqlite3.connect(path)) as database, database:
            database.executescript(f"PRAGMA synchronous = OFF; {_SCHEMA}")
            tables = _sales(rng, self.lines) | (_create_others(database, rng) if self.is_crowded else {})
            path.with_suffix("").mkdir()
            for table, rows in tables.items():
                columns = [column[1] for column in database.execute(f"PRAGMA table_info({table})")]
                database.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(columns))})", rows)
                with (path.with_suffix("") / f"{table}.csv").open("w", encoding="utf-8", newline="") as file:
                    csv.writer(file).writerows([columns, *rows])


SMALL, CROWDED, LARGE = Shop("small", 6_000), Shop("crowded", 6_000, is_crowded=True), Shop("large", 1_000_000)


def _day(rng: random.Random) -> str:
    return (date(2024, 1, 1) + timedelta(rng.randrange(731))).isoformat()


def _sales(rng: random.Random, lines: int) -> dict[str, list[tuple]]:
    def name() -> str:
        return "".join(rng.choice("bdfgklmnprstvz") + rng.choice("aeiou") for _ in range(4)).title()

    customers = [(n, f"{name()} Ltd", rng.randint(1, len(_REGIONS))) for n in range(1, 301)]
    products = [(n, name(), rng.randint(1, len(_CATEGORIES)), rng.randint(500, 20_000) / 100) for n in range(1, 81)]
    orders = [
        (n, rng.choice(customers)[0], _day(rng), rng.choice((4.95, 9.5, 14.0)))
        for n in range(1, lines // _LINES_AN_ORDER + 1)
    ]
    owners = sorted(orders + rng.choices(orders, k=lines - len(orders)))
    sold = zip(owners, rng.choices(products, k=lines), strict=True)
    return {
        "regions": list(enumerate(_REGIONS, 1)),
        "categories": list(enumerate(_CATEGORIES, 1)),
        "customers": customers,
        "products": products,
        "orders": orders,
        "order_items": [(n, order[0], item[0], rng.randint(1, 6), item[3]) for n, (order, item) in enumerate(sold, 1)],
    }


def _create_others(database: sqlite3.Connection, rng: random.Random) -> dict[str, list[tuple]]:
    values = {
        "TEXT": lambda: rng.choice(("alpha", "bravo", "delta", "kilo", "lima")),
        "INTEGER": lambda: rng.randint(1, 9),
        "REAL": lambda: rng.randint(1, 9_999) / 100,
        "DATE": lambda: _day(rng),
    }
    tables = {}
    for area, kind in product(_AREAS, _KINDS):
        columns = rng.sample(_COLUMNS, 6)
        database.execute(f"CREATE TABLE {area}_{kind} (id INTEGER PRIMARY KEY, {', '.join(columns)})")
        tables[f"{area}_{kind}"] = [(n, *(values[column.split()[1]]() for column in columns)) for n in range(1, 21)]
    return tables
