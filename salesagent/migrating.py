"""Brings a schema up to date, from its folder under `migrations/`."""

import threading
from typing import TYPE_CHECKING

from salesagent.files import MIGRATIONS

if TYPE_CHECKING:
    from sqlalchemy import Connection

_ONE_AT_A_TIME = threading.Lock()  # Alembic keeps its context in module globals


def migrate(folder: str, connection: "Connection", revision: str = "head", table: str = "alembic_version") -> None:
    """`table` is where the database notes its revision."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection, "version_table": table})
    config.set_main_option("path_separator", "newline")
    for option, path in (("script_location", MIGRATIONS), ("version_locations", MIGRATIONS / folder)):
        config.set_main_option(option, str(path).replace("%", "%%"))
    with _ONE_AT_A_TIME:
        command.upgrade(config, revision)
