"""The model-labelled cases, on each engine that runs them."""

import pytest

from salesagent.checks.queries import check_query
from salesagent.errors import QueryError, Refused
from tests.support.databases import read_cases

SETS = {
    "checks.jsonl": "shop.sql",
    "checks/shop.jsonl": "shop.sql",
    "checks/subscriptions.jsonl": "checks/subscriptions.sql",
    "checks/wholesale.jsonl": "checks/wholesale.sql",
}
# The limits that docs/query-checks.md lists.
KNOWN_MISSES = {"s020", "s045", "s054", "s056", "u004"}
# Labelled sound for SQLite, whose LIKE ignores case. Elsewhere its pattern matches nothing.
LABELS = {(engine, "open-c086"): "unknown_value" for engine in ("postgres", "duckdb")}
# That set does not say which of its cases only SQLite runs.
NOT_RUN = {("postgres", "checks.jsonl"): 19, ("duckdb", "checks.jsonl"): 18}


@pytest.mark.parametrize("name", SETS)
def test_suspect_queries_are_caught_and_sound_ones_raise_no_alarm(loaded, connect, engine, name):
    database = connect(loaded(engine, SETS[name]))
    wrong, not_run = {}, []
    for case in read_cases(name):
        if case.get("engine", engine) != engine:
            continue
        try:
            result = database.run(case["sql"])
        except (QueryError, Refused):
            not_run.append(case["id"])
            continue
        expected = None if case["id"] in KNOWN_MISSES else LABELS.get((engine, case["id"]), case["expect"])
        codes = [finding.code for finding in check_query(result, database)]
        if expected == "integer_division" and engine == "duckdb":  # its / keeps the fraction
            expected = None
        if expected not in (codes or [None]):
            wrong[case["id"]] = (expected, codes, case["sql"])
    assert wrong == {}
    assert len(not_run) == NOT_RUN.get((engine, name), 0)


def test_the_repair_of_a_suspect_query_clears_its_finding(loaded, connect):
    database = connect(loaded("sqlite", "shop.sql"))
    standing = [
        case["id"]
        for case in read_cases("checks.jsonl")
        if case["expect"] and case["expect"] in [f.code for f in check_query(database.run(case["right_sql"]), database)]
    ]
    assert standing == []
