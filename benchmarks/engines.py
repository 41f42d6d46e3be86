"""Everyday questions on DuckDB, against indexed SQLite and against their bare SQL: python benchmarks/engines.py"""

import argparse
import math
import sqlite3
import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from datetime import date
from pathlib import Path

import duckdb

from salesagent import Analyst

TODAY = date(2027, 1, 2)
QUESTIONS = [
    "What was total revenue?",
    "Revenue by category last quarter",
    "Top 10 customers last year",
    "Revenue by month in 2026",
    "Revenue by country in 2026 vs 2025",
    "How many orders did we get last month?",
    "Average order value by channel in 2026",
    "Top 5 products by units in Germany",
]
# Three years of orders, with four lines each. No keys are declared, as after an import.
SHOP = """
CREATE TABLE products AS SELECT n::int AS product_id, 'Product ' || n AS name, 'Category ' || n % 12 AS category
FROM range(2000) t (n);
CREATE TABLE customers AS SELECT n::int AS customer_id, 'Customer ' || n AS name,
    ['Germany', 'France', 'Spain', 'Japan', 'Canada', 'Brazil'][1 + (hash(n) % 6)::int] AS country
FROM range(50000) t (n);
CREATE TABLE orders AS SELECT n::int AS order_id, (hash(n) % 50000)::int AS customer_id,
    DATE '2024-01-01' + (n * 1096 // {orders})::int AS ordered_on,
    ['Web', 'Store', 'Phone'][1 + (hash(n, 1) % 3)::int] AS channel,
    if(hash(n, 2) % 25 = 0, 'cancelled', 'delivered') AS status
FROM range({orders}) t (n);
CREATE TABLE order_lines AS SELECT (n // 4)::int AS order_id, (hash(n) % 2000)::int AS product_id,
    (1 + hash(n, 1) % 6)::int AS quantity, (5 + hash(n, 2) % 20000 / 100)::decimal(12, 2) AS unit_price
FROM range(4 * {orders}) t (n);
"""
INDEXED = """
CREATE TABLE products (product_id INTEGER PRIMARY KEY, name TEXT, category TEXT);
CREATE TABLE customers (customer_id INTEGER PRIMARY KEY, name TEXT, country TEXT);
CREATE TABLE orders (order_id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers, ordered_on DATE,
    channel TEXT, status TEXT);
CREATE TABLE order_lines (order_id INTEGER REFERENCES orders, product_id INTEGER REFERENCES products,
    quantity INTEGER, unit_price NUMERIC);
"""
INDEXES = """
CREATE INDEX lines_by_order ON order_lines (order_id);
CREATE INDEX orders_by_date ON orders (ordered_on);
CREATE INDEX orders_by_customer ON orders (customer_id);
ANALYZE;
"""


def build_duckdb(path: Path, lines: int) -> Path:
    with duckdb.connect(path) as connection:
        connection.execute(SHOP.format(orders=lines // 4))
    return path


def copy_to_sqlite(source: Path, path: Path) -> Path:
    with duckdb.connect(source, read_only=True) as reading, closing(sqlite3.connect(path)) as writing:
        writing.executescript(INDEXED)
        changes = {"orders": "ordered_on::varchar AS ordered_on", "order_lines": "unit_price::double AS unit_price"}
        for table in ("products", "customers", "orders", "order_lines"):
            reading.execute(f"SELECT * {f'REPLACE ({changes[table]})' if table in changes else ''} FROM {table}")
            while rows := reading.fetchmany(100_000):
                writing.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)
        writing.executescript(INDEXES)
    return path


def seconds(work: Callable[..., object], *arguments: object, runs: int = 1) -> float:
    times = []
    for _ in range(runs):
        started = time.perf_counter()
        work(*arguments)
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def opened(path: Path) -> Analyst:
    return Analyst(path, home=path.parent / "home", today=TODAY, model="none", query_timeout=600)


def against_sqlite(folder: Path, lines: int) -> None:
    print(f"\nAnalyst.ask over {lines:,} lines, in ms\n{'SQLite':>8}{'DuckDB':>8}{'ratio':>8}")
    path = build_duckdb(folder / "compared.duckdb", lines)
    with opened(copy_to_sqlite(path, folder / "compared.sqlite")) as slow, opened(path) as quick:
        pairs = []
        for question in QUESTIONS:
            first, second = (analyst.ask(question).results[-1].rows for analyst in (slow, quick))
            assert all(math.isclose(a[-1], b[-1], rel_tol=1e-9) for a, b in zip(first, second, strict=True)), question
            pairs.append(pair := (seconds(slow.ask, question, runs=3), seconds(quick.ask, question, runs=7)))
            print(f"{pair[0] * 1000:8,.0f}{pair[1] * 1000:8,.0f}{pair[0] / pair[1]:7.1f}x  {question}", flush=True)
    on_sqlite, on_duckdb = map(sum, zip(*pairs, strict=True))
    print(f"{on_sqlite * 1000:8,.0f}{on_duckdb * 1000:8,.0f}{on_sqlite / on_duckdb:7.1f}x  in all; the goal is 20x")


def against_bare_sql(folder: Path, lines: int) -> None:
    path = build_duckdb(folder / "large.duckdb", lines)
    with opened(path) as analyst, duckdb.connect(path, read_only=True) as bare:
        print(f"\nDuckDB over {lines:,} lines, in ms")
        print(f"{seconds(analyst.layer) * 1000:8,.0f}  inferring the definitions")
        print(f"{seconds(analyst.ask, QUESTIONS[1]) * 1000:8,.0f}  the first question after that")
        print(f"{'SQL':>8}{'ask':>8}{'ratio':>8}{'above':>8}  the goal is 1.5x, or 50 ms above")
        for question in QUESTIONS:
            sql = analyst.ask(question).results[-1].sql
            # In turns, so that a busy moment slows both.
            turns = [
                (seconds(lambda text: bare.execute(text).fetchall(), sql), seconds(analyst.ask, question))
                for _ in range(9)
            ]
            alone, asked = (1000 * statistics.median(times) for times in zip(*turns, strict=True))
            print(f"{alone:8,.0f}{asked:8,.0f}{asked / alone:7.2f}x{asked - alone:8,.0f}  {question}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=3_000_000, help="for the comparison with SQLite")
    parser.add_argument("--large", type=int, default=10_000_000, help="for the comparison with bare SQL")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        against_sqlite(Path(name), options.lines)
        against_bare_sql(Path(name), options.large)


if __name__ == "__main__":
    main()
