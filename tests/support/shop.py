"""A made-up shop whose columns a test varies, with SQL that states what the business means by them."""

import random
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from datetime import date, timedelta

from tests.support.tables import table

PLAIN = "qty * unit_price"
PRICES = {n: round(7.31 * n + 4, 2) for n in range(1, 13)}


@dataclass
class Shop:
    """Each further column is given as its type and the values to draw from, or a function of quantity and price."""

    amount: str = PLAIN
    where: str = "true"
    orders: dict | None = None
    lines: dict | None = None
    customers: dict | None = None
    without: str = ""  # the usual columns of a line that it lacks
    then: str = ""
    question: str = "revenue"

    def script(self):
        draw = random.Random(1)

        def made(name, usual, rows, more, known=lambda row: ()):
            more = more or {}
            columns = ", ".join([usual, *(f"{column} {kind}" for column, (kind, _) in more.items())])
            rows = [
                (*row, *(v(*known(row)) if callable(v) else draw.choice(v) for _, v in more.values())) for row in rows
            ]
            return table(name, columns, *(", ".join("NULL" if v is None else repr(v) for v in row) for row in rows))

        orders = [(n, draw.randint(1, 20), str(date(2025, 1, 1) + timedelta(3 * n))) for n in range(1, 131)]
        lines = [(n, n // 2, draw.randint(1, 12), draw.choice([1, 1, 2, 3, 10])) for n in range(2, 262)]
        usual = {"qty": ("int", lambda q, p: q), "unit_price": ("numeric(9, 2)", lambda q, p: p)}
        usual = {name: column for name, column in usual.items() if name not in self.without.split()}
        sold = {row[0]: (row[3], PRICES[row[2]]) for row in lines}
        return (
            made("customers", "id int PRIMARY KEY, name text", [(n, f"Firm {chr(64 + n)}x") for n in range(1, 21)], self.customers, lambda row: row[:1])
            + made("products", "id int PRIMARY KEY, name text, list_price numeric(9, 2)", [(n, f"Widget {chr(64 + n)}x", p) for n, p in PRICES.items()], None)
            + made("orders", "id int PRIMARY KEY, customer_id int, order_date date", orders, self.orders, lambda row: row[:1])
            + made("order_lines", "id int PRIMARY KEY, order_id int, product_id int", [row[:3] for row in lines], usual | (self.lines or {}), lambda row: sold[row[0]])
            + self.then
        )  # fmt: skip

    def meant(self):
        with closing(sqlite3.connect(":memory:")) as gold:
            gold.executescript(self.script().replace("numeric(9, 2)", "real"))
            source = "order_lines l JOIN orders o ON o.id = order_id JOIN customers c ON c.id = customer_id JOIN products p ON p.id = product_id"
            return gold.execute(f"SELECT sum({self.amount}) FROM {source} WHERE {self.where}").fetchone()[0]


RARE, USUAL, MONEY = ("int", [0] * 11 + [1]), ("int", [1] * 11 + [0]), "numeric(9, 2)"
EACH, LINE = (MONEY, lambda q, p: p), (MONEY, lambda q, p: round(q * p, 2))
NO_PRICE = "qty unit_price"
