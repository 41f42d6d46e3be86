"""Whole texts against real query results."""

import sqlite3
from contextlib import closing

import pytest

from salesagent.checks.figures import check_figures
from salesagent.results import Reading, Result
from tests.support.databases import CASES, read_cases

SCRIPTS = {
    "figures.jsonl": "shop.sql",
    "figures/roastery.jsonl": "figures/roastery.sql",
    "figures/software.jsonl": "figures/software.sql",
    "figures/pharmacy.jsonl": "figures/pharmacy.sql",
    "figures/solar.jsonl": "figures/solar.sql",
    "figures/school.jsonl": "figures/school.sql",
    "figures/outfitter.jsonl": "figures/outfitter.sql",
    "figures/dealer.jsonl": "figures/dealer.sql",
    "figures/caterer.jsonl": "figures/caterer.sql",
    "figures/demo.jsonl": None,  # its cases name results of metric queries
}
# Cases of the kinds that docs/figure-check.md lists as limits.
KNOWN_FAILURES = {
    *("school-13-pass", "outfitter-13-pass", "outfitter-39-pass", "outfitter-41-pass", "outfitter-42-pass"),
    *("dealer-29-pass", "dealer-31-pass", "dealer-34-pass", "dealer-49-pass", "caterer-22-pass"),
    *("school-27-flag", "school-41-flag", "caterer-45-flag"),
}


def metric_result(name):
    stored = next(case for case in read_cases("figures/demo-results.jsonl") if case["name"] == name)
    rows = [tuple(row) for row in stored["rows"]]
    reading = Reading(**stored["reading"])
    return Result("", stored["columns"], rows, reading=reading, units=stored["units"], totals=stored["totals"])


def query_result(connection, sql, row_limit):
    cursor = connection.execute(sql)
    rows = cursor.fetchall()
    return Result(sql, [column[0] for column in cursor.description], rows[:row_limit], len(rows) > row_limit)


@pytest.fixture(scope="module", params=SCRIPTS)
def checked(request):
    """Each case of one file, with its misses."""
    outcomes = []
    with closing(sqlite3.connect(":memory:")) as connection:
        if script := SCRIPTS[request.param]:
            connection.executescript((CASES / script).read_text(encoding="utf-8"))
        for case in read_cases(request.param):
            results = [query_result(connection, sql, case.get("row_limit", 10_000)) for sql in case.get("sql", [])]
            results += map(metric_result, case.get("results", []))
            outcomes.append((case, check_figures(case["text"], results, [case["question"]]).misses))
    return outcomes


def test_true_texts_are_untouched(checked):
    true = {case["id"]: misses for case, misses in checked if case["expect"] == "pass"}

    assert true
    assert {name: misses for name, misses in true.items() if bool(misses) != (name in KNOWN_FAILURES)} == {}


def test_wrong_texts_are_stopped(checked):
    wrong = {case["id"]: misses for case, misses in checked if case["expect"] == "flag"}

    assert wrong
    assert [name for name, misses in wrong.items() if bool(misses) == (name in KNOWN_FAILURES)] == []
