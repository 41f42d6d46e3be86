"""Finds valid SQL that gives a wrong number.

`running.py` holds the way through:

1. `binding` resolves the query into the `model`, with the help of `scope` and `reshaping`.
2. `simplifying` merges plain CTEs and views into the SELECTs that use them.
3. Each check in `faults/` gets an `inspection` of each SELECT, with its `measures`. It looks for a suspect shape, and
   clears what it can by `keys`, `lineage`, `wholeness` and the `vocabulary` of names.
4. The `prober` asks the data about what is left. `rendering` writes its SQL, and `indexes` keeps that cheap.

`syntax`, `showing`, `stored_text` and `currency` are helpers of the checks.
"""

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
