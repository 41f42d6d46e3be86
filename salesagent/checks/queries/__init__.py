"""Finds valid SQL that gives a wrong number."""

from salesagent.cancel import CancelToken
from salesagent.database import Database
from salesagent.results import Finding, Result

__all__ = ["check_query"]


def check_query(
    result: Result, database: Database, cancel: CancelToken | None = None, seconds: float = 0.0
) -> list[Finding]:
    """The findings for a query that has run. `seconds` is how long it took, which sets the time for checking it."""
    from salesagent.checks.queries.running import run_checks  # on use, to keep the program's start short

    return run_checks(result, database, cancel, seconds)
