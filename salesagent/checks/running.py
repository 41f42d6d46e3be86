"""Runs the SQL of a model or a person, and checks it."""

import time
from dataclasses import replace

from salesagent.cancel import CancelToken
from salesagent.database import Database
from salesagent.results import Finding, Result


def run_checked(database: Database, sql: str, cancel: CancelToken | None = None) -> Result:
    started = time.monotonic()
    result = database.run(sql, cancel)
    return replace(result, findings=findings_of(result, database, cancel, time.monotonic() - started))


def findings_of(result: Result, database: Database, cancel: CancelToken | None, seconds: float) -> list[Finding]:
    from salesagent.checks.queries import check_query  # not needed for a metric query, and slow to import

    return check_query(result, database, cancel, seconds)
