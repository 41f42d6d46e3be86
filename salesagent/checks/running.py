"""Runs the SQL of a model or a person, and checks it."""

import time
from dataclasses import replace

from salesagent.cancel import CancelToken
from salesagent.checks.queries import check_query
from salesagent.database import Database
from salesagent.results import Result


def run_checked(database: Database, sql: str, cancel: CancelToken | None = None) -> Result:
    started = time.monotonic()
    result = database.run(sql, cancel)
    return replace(result, findings=check_query(result, database, cancel, time.monotonic() - started))
