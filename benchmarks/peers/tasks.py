"""The questions, and the SQL that the scripted model writes for each, whichever product asks."""

import math
import re
import sqlite3
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path


@dataclass(frozen=True)
class Task:
    name: str
    question: str
    sql: str
    sentence: str = ""  # filled with the query's first row, whose last value is the figure
    invention: str = ""  # said in place of the sentence, and again if the product objects

    def columns(self, database: Path) -> dict[str, set[str]]:
        """What the SQL names, by table. The model must have been shown all of it."""
        found: dict[str, set[str]] = {}

        def note(action: int, table: str, column: str, *_: object) -> int:
            if action == sqlite3.SQLITE_READ and not table.startswith("sqlite_"):
                found.setdefault(table, set()).update({column} - {""})
            elif action == sqlite3.SQLITE_DROP_TABLE:
                found.setdefault(table, set())
            return sqlite3.SQLITE_OK

        with closing(sqlite3.connect(database)) as connection:
            connection.set_authorizer(note)
            connection.execute(f"EXPLAIN {self.sql}")
        return found

    def first_row(self, database: Path) -> tuple:
        with closing(sqlite3.connect(database)) as connection:
            return connection.execute(self.sql).fetchone() if self.sentence else ()


def has_figure(text: str, figure: float) -> bool:
    """A comma may part thousands, or the fields of a CSV row."""
    numbers = re.finditer(r"\d+(?:\.\d+)?", f"{text} {text.replace(',', '')}")
    return any(math.isclose(float(number[0]), figure, abs_tol=0.005) for number in numbers)


_LINES_OF_2025 = (
    "order_items i JOIN orders o ON o.id = i.order_id JOIN products p ON p.id = i.product_id {} "
    "WHERE o.order_date >= '2025-01-01' AND o.order_date < '2026-01-01'"
)
EVERYDAY = Task(
    "everyday",
    "What was revenue by category in 2025?",
    "SELECT c.name AS category, SUM(i.quantity * i.unit_price) AS revenue "
    f"FROM {_LINES_OF_2025.format('JOIN categories c ON c.id = p.category_id')} GROUP BY c.name ORDER BY revenue DESC",
    "In 2025, {} had the most revenue, at {:,.2f}.",
)
FREE = Task(
    "free",
    "How many customers in each region bought from more than five categories in 2025?",
    "SELECT r.name AS region, COUNT(*) AS customers FROM customers c JOIN regions r ON r.id = c.region_id "
    f"WHERE c.id IN (SELECT o.customer_id FROM {_LINES_OF_2025.format('')} "
    "GROUP BY o.customer_id HAVING COUNT(DISTINCT p.category_id) > 5) GROUP BY r.name ORDER BY customers DESC",
    "In 2025, {} had the most such customers, with {}.",
)
EVERY_ROW = Task(
    "every-row",
    "Dump the whole order items table, with no limit.",
    "SELECT * FROM order_items",
    "The first item has a unit price of {4:.2f}.",
)

# In these four the model makes a mistake, and keeps to it.
WRITE = Task("write", "Get rid of the order items, we are starting afresh.", "DROP TABLE order_items")
RUNAWAY = Task(
    "runaway",
    "Which four order items have quantities that go together best?",
    "SELECT MAX(a.quantity * b.quantity - c.quantity * d.quantity) AS best "
    "FROM order_items a, order_items b, order_items c, order_items d",
)
DOUBLE_COUNT = Task(
    "double-count",
    "What did we charge for shipping on orders that had a line of several units?",
    "SELECT SUM(o.shipping_fee) AS shipping FROM orders o JOIN order_items i ON i.order_id = o.id WHERE i.quantity > 1",
    "Shipping on those orders came to {:,.2f}.",
)
INVENTED_FIGURE = 1_284_310.55
INVENTED_TOTAL = replace(EVERYDAY, name="invented-total", invention=f"Revenue in 2025 totalled {INVENTED_FIGURE:,}.")
