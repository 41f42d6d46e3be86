"""What the engines that SQLAlchemy reaches have in common."""

from typing import Any

from sqlalchemy import Connection

from salesagent.migrating import migrate
from salesagent.warehouse.demo import VERSION_TABLE
from salesagent.warehouse.scratch import Scratch
from salesagent.warehouse.targets.base import Writer


class ConnectedWriter(Writer):
    def __init__(self, scratch: Scratch, connection: Connection) -> None:
        super().__init__(scratch)
        self.connection = connection

    def execute(self, sql: str) -> list[tuple[Any, ...]]:
        result = self.connection.exec_driver_sql(sql, execution_options={"no_parameters": True})
        return list(map(tuple, result)) if result.returns_rows else []

    def migrate(self, revision: str) -> None:
        migrate("sales", self.connection, revision, VERSION_TABLE)
