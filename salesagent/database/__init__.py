"""Read-only access: a module per engine, the catalog and the guard."""

from salesagent.database.access import Database, open_database

__all__ = ["Database", "open_database"]
