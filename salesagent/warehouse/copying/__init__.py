"""Copies tables from any database that SQLAlchemy reaches, as they were at one moment."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from salesagent.warehouse.copying.snapshot import snapshot_of
from salesagent.warehouse.copying.tables import Tables
from salesagent.warehouse.scratch import Scratch


@contextmanager
def copying(url: str, tables: Sequence[str], scratch: Scratch) -> Iterator[Tables]:
    """Without `tables`, all of the default schema's."""
    scratch.begin("Connecting")
    with snapshot_of(url) as connection:
        yield Tables(connection, tables, scratch)
