"""Builds the demo in an empty database, whole or not at all."""

from collections.abc import Callable
from datetime import date

from salesagent.migrating import migrate
from salesagent.warehouse.demo import VERSION_TABLE
from salesagent.warehouse.demo.generator import Generator
from salesagent.warehouse.targets import Target


def build_demo(
    target: Target, today: date, lines: int | None = None, on_lines: Callable[[int], object] = lambda _: None
) -> dict[str, int]:
    """Return the number of rows in each table. `on_lines` is told how many order lines are done."""
    generator = Generator(today, lines)
    counts: dict[str, int] = {}
    with target.filling() as connection:
        migrate("sales", connection, "0001", VERSION_TABLE)
        for table, rows in generator.batches():
            if rows:
                target.insert(connection, table, rows)
            counts[table] = counts.get(table, 0) + len(rows)
            on_lines(counts.get("order_lines", 0))
        migrate("sales", connection, "head", VERSION_TABLE)
        connection.exec_driver_sql("ANALYZE")
    return counts
