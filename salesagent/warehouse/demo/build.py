"""Builds the demo in an empty database, whole or not at all."""

from collections.abc import Callable
from datetime import date

from salesagent.errors import Refused
from salesagent.warehouse.demo.generator import Generator
from salesagent.warehouse.targets import Target


def build_demo(
    target: Target, today: date, lines: int | None = None, on_lines: Callable[[int], object] = lambda _: None
) -> dict[str, int]:
    """Return the number of rows in each table. `on_lines` is told how many order lines are done."""
    generator = Generator(today, lines)
    counts: dict[str, int] = {}
    with target.writing() as writer:
        if writer.tables():
            raise Refused(
                f"{target.label} already holds data, and is left as it is. Name a new file or an empty database."
            )
        writer.migrate("0001")
        for table, rows in generator.batches():
            if rows:
                writer.insert(table, rows)
            counts[table] = counts.get(table, 0) + len(rows)
            on_lines(counts.get("order_lines", 0))
        writer.migrate("head")
        writer.execute("ANALYZE")
    return counts
