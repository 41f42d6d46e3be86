"""Runs every check on every SELECT of a query."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from sqlglot import exp

from salesagent.cancel import CancelToken
from salesagent.checks.queries.binding import Binder
from salesagent.checks.queries.faults.date_boundary import date_boundary
from salesagent.checks.queries.faults.dropped_rows import dropped_rows
from salesagent.checks.queries.faults.integer_division import integer_division
from salesagent.checks.queries.faults.join_fanout import join_fanout
from salesagent.checks.queries.faults.missing_join import missing_join
from salesagent.checks.queries.faults.mixed_currency import mixed_currency
from salesagent.checks.queries.faults.not_in_null import not_in_null
from salesagent.checks.queries.faults.null_arithmetic import null_arithmetic
from salesagent.checks.queries.faults.text_as_date import text_as_date
from salesagent.checks.queries.faults.text_as_number import text_as_number
from salesagent.checks.queries.faults.ungrouped_column import ungrouped_column
from salesagent.checks.queries.faults.unknown_value import unknown_value
from salesagent.checks.queries.inspection import Inspection
from salesagent.checks.queries.prober import Prober
from salesagent.checks.queries.scope import Unreadable
from salesagent.checks.queries.simplifying import simplify
from salesagent.checks.queries.syntax import SUMS, call_name
from salesagent.database import Database
from salesagent.database.probes import Probes
from salesagent.results import Finding, Result

_MOST_OF_A_KIND = 3  # in one SELECT: more would only repeat the lesson
# The gravest faults come first, since on large tables the time may run out.
_CHECKS: tuple[Callable[[Inspection], Iterator[Finding]], ...] = (
    missing_join,
    join_fanout,
    mixed_currency,
    integer_division,
    not_in_null,
    null_arithmetic,
    ungrouped_column,
    date_boundary,
    unknown_value,
    text_as_date,
    dropped_rows,
    text_as_number,
)
_NOT_CHECKED = Finding(
    "not_checked",
    "A sum or an average runs over a join in a SELECT whose form the checks cannot follow, so rows may be counted "
    "twice unnoticed. Write it with plain JOIN ... ON and named columns.",
    confirmed=False,
)


def run_checks(result: Result, database: Database, cancel: CancelToken | None, seconds: float) -> list[Finding]:
    catalog = database.catalog()
    binder = Binder(database.dialect, catalog)
    findings: list[Finding] = []
    # A query that cannot be modelled, or not to its end, has run all the same: it keeps the findings so far.
    with suppress(Unreadable, RecursionError), Probes(database, cancel) as probes:
        queries = binder.bind(result.sql)
        for query in queries:
            simplify(query)
        prober = Prober(probes, [table for query in queries for table in query.tables()], seconds)
        blocks = dict.fromkeys(block for query in queries for block in query.all_blocks())
        inspections = [Inspection(block, result, catalog, prober) for block in blocks]
        for check in _CHECKS:
            for inspection in list(inspections):
                found = list(islice(check(inspection), _MOST_OF_A_KIND))
                findings += found
                if found and check is missing_join:  # whatever else is wrong with crossed rows follows from that
                    inspections.remove(inspection)
    hint = f" If the fault lies within the view {binder.views[-1].full_name}, use its tables." if binder.views else ""
    findings = [replace(finding, message=finding.message + hint) for finding in dict.fromkeys(findings)]
    return findings or [_NOT_CHECKED] * any(map(_adds_over_a_join, binder.unread))


def _adds_over_a_join(select: exp.Expr) -> bool:
    """Of what cannot be checked, only this is so often wrong that it is worth a doubt."""
    own = select.walk(prune=lambda part: part is not select and isinstance(part, exp.Select))
    return bool(select.args.get("joins")) and any(call_name(part) in SUMS for part in own)
