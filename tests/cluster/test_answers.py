"""Inference, metric queries and checks give on Trino what they give on DuckDB."""

import re

import pytest

from salesagent import QueryError, Refused
from salesagent.checks.queries import check_query
from salesagent.evaluation import read_cases as read_questions
from tests.analysis import conftest as firm
from tests.support.databases import CASES, read_cases
from tests.support.scoring import score

SALES = """
    CREATE TABLE sales (id int, {when}, region text, store_number int, status text, quantity int, {amount});
    INSERT INTO sales VALUES (1, {0}, 'North', 7, 'paid', 3, {4}), (2, {1}, 'South', 7, 'paid', 4, {5}),
        (3, {2}, NULL, 8, NULL, 7, {4}), (4, {3}, 'North', 8, 'cancelled', 1, {5})
"""
QUESTIONS = [
    "revenue by month in 2026",
    "average order value by region in Q1 2026",
    "share of units excluding North by week",
    "revenue in 2026 vs 2025",
]
PLAIN = ("amount decimal(10, 2)", "10.01", "20.00")
ISO = ("'2026-01-14'", "'2026-02-03'", "'2026-03-31'", "'2025-12-31'")


@pytest.mark.parametrize(
    ("when", "dates", "money"),
    [
        ("order_date date", ISO, ("amount_cents int", "1001", "1999")),
        ("order_date text", ISO, ("amount text", "'$1,000.01'", "'$20'")),
        (
            "order_date text",
            ("'14/1/2026 9:00'", "'03/02/2026'", "'31.03.2026'", "'31/12/2025'"),
            ("unit_price real", "19.99", "0.1"),
        ),
        (
            "order_date text",
            ("'January 14, 2026'", "'February 3, 2026'", "'March 31, 2026'", "'December 31, 2025'"),
            PLAIN,
        ),
        ("order_date int", ("20260114", "20260203", "20260331", "20251231"), PLAIN),
        ("ordered_at bigint", ("1768400000", "1770100000", "1774990000", "1767200000"), PLAIN),
        ("ordered_at timestamptz", ("'2026-01-31 23:30:00-05'", *ISO[1:]), PLAIN),
        ("year int, month int, day int", ("2026, 1, 14", "2026, 2, 3", "2026, 3, 31", "2025, 12, 31"), PLAIN),
    ],
)
def test_however_dates_and_amounts_are_stored(cluster, create_on, analyst_on, when, dates, money):
    script = SALES.format(*dates, *money[1:], when=when, amount=money[0])
    on_trino, on_duckdb = analyst_on(cluster.create(script)), analyst_on(create_on("duckdb", script))

    def cells(analyst, question):
        rows = analyst.ask(question).results[-1].rows
        return [cell if isinstance(cell, str | None) else round(float(cell), 9) for row in rows for cell in row]

    for question in QUESTIONS:
        assert cells(on_trino, question) == cells(on_duckdb, question), question


@pytest.mark.parametrize("name", ["a_cycles", "e_weinhandel", "h_saas"])
def test_everyday_questions_are_answered_and_none_wrongly(cluster, create_on, name):
    script = (CASES / "businesses" / f"{name}.sql").read_text(encoding="utf-8")
    cases = [case for case in read_questions(CASES / "businesses" / f"{name[0]}.jsonl") if case.database == name]
    verdicts, wrong = score(cases, cluster.create(script).url(), create_on("sqlite", script).url())
    assert wrong == []
    assert verdicts["everyday", "right"] >= 0.85 * sum(case.kind == "everyday" for case in cases)


def test_suspect_queries_are_caught_and_sound_ones_raise_no_alarm(cluster, connect):
    database = connect(cluster.create((CASES / "shop.sql").read_text(encoding="utf-8")))
    # LIKE minds case, and `1.0 * a / b` keeps one decimal.
    labels, wrong, ran = {"open-c086": "unknown_value", "open-c089": "integer_division"}, {}, 0
    for case in read_cases("checks.jsonl"):
        sql = (
            case["sql"]
            if "legacy" in case["sql"]
            else re.sub(r"(?<!DATE )('\d{4}-\d\d-\d\d')", r"DATE \1", case["sql"])
        )
        try:
            result = database.run(sql)
        except (QueryError, Refused):  # SQLite's own SQL
            continue
        ran += 1
        if labels.get(case["id"], case["expect"]) not in ([f.code for f in check_query(result, database)] or [None]):
            wrong[case["id"]] = sql
    assert (wrong, ran) == ({}, 92)


def test_the_analyses_say_what_they_say_on_duckdb(cluster, create_on, analyst_on):
    """With so many dimensions that a query for each would pass Trino's limit on stages."""
    more = "".join(f"  letter_{n}: {{sql: 'substr(customers.name, 1, {n})'}}\n" for n in range(1, 21))
    on_trino, on_duckdb = (
        analyst_on(target, semantic=firm.SEMANTIC + more, today="2025-07-01", query_timeout=120)
        for target in (cluster.create(firm.script()), create_on("duckdb", firm.script()))
    )
    for name in ("explain_change", "customers_to_call", "concentration", "retention", "stock_cover"):
        assert getattr(on_trino, name)().text == getattr(on_duckdb, name)().text
