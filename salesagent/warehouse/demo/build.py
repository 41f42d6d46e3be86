"""Builds the demo in an empty database, whole or not at all."""

from collections.abc import Callable
from datetime import date

from alembic import command
from alembic.config import Config

from salesagent.files import MIGRATIONS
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
        config = Config(attributes={"connection": connection, "version_table": VERSION_TABLE})
        config.set_main_option("script_location", str(MIGRATIONS / "sales").replace("%", "%%"))
        command.upgrade(config, "0001")
        for table, rows in generator.batches():
            if rows:
                target.insert(connection, table, rows)
            counts[table] = counts.get(table, 0) + len(rows)
            on_lines(counts.get("order_lines", 0))
        command.upgrade(config, "head")
        connection.exec_driver_sql("ANALYZE")
    return counts
