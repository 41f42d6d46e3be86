"""What a finding tells the model, and what it keeps from it."""

import pytest

from salesagent.database import Database

PEOPLE = """
CREATE TABLE people (id INTEGER PRIMARY KEY, email TEXT, handle TEXT, currency TEXT, boss INTEGER, spent INTEGER);
INSERT INTO people VALUES (1, 'ann@example.com', 'ann@example.org', 'USD', NULL, 5), (2, 'bo@example.com', 'bo', 'EUR', 1, 7);
CREATE VIEW dollars AS SELECT id, spent / 2 AS half FROM people WHERE currency = 'USD'
"""


@pytest.mark.parametrize(
    ("sql", "confirmed", "phrases"),
    [
        (
            "SELECT SUM(o.order_total) FROM orders o JOIN order_items i USING (order_id) WHERE currency = 'USD'",
            True,
            ["SUM(o.order_total) takes rows of orders more than once", "Aggregate order_items"],
        ),
        ("SELECT 1 FROM orders WHERE status = 'canceled'", True, ["The nearest value is 'cancelled'"]),
        ("SELECT 1 FROM customers WHERE country = 'Japan'", False, ["'Norway'", "unless there truly are none"]),
        ("SELECT MAX(sale_date) FROM legacy_sales", True, ["to_date(sale_date, 'MM/DD/YYYY')"]),
        ("SELECT SUM(amount) FROM payments", True, ["orders.currency", "Group by currency"]),
        ("SELECT SUM(loyalty_points + referred_by) FROM customers", True, ["COALESCE around customers.referred_by"]),
    ],
)
def test_a_finding_names_the_cause_and_the_fix(loaded, findings_on, engine, sql, confirmed, phrases):
    [finding] = findings_on(loaded(engine, "shop.sql"), sql)
    assert finding.confirmed is confirmed
    assert [phrase for phrase in phrases if phrase not in finding.message] == []


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT COUNT(*) FROM orders o JOIN customers c USING (customer_id) WHERE c.customer_id IS NOT NULL",
        "SELECT CAST(SUM(quantity) / COUNT(*) AS INTEGER) FROM order_items",
        "SELECT rep_name, category FROM sales_reps CROSS JOIN products",
    ],
)
def test_saying_that_it_is_meant_as_the_message_advises_ends_the_alarm(loaded, findings_on, engine, sql):
    assert findings_on(loaded(engine, "shop.sql"), sql) == []


@pytest.mark.parametrize(
    "rates",
    [
        "fx(code, rate) AS (VALUES ('USD', 1.0), ('EUR', 1.08)) SELECT SUM(spent * rate) FROM fx",
        "t(code, x) AS (VALUES ('USD', 1.0), ('EUR', 1.08)) SELECT SUM(spent * x) FROM t",
        "t AS (SELECT 'USD' AS code, 1.0 AS x UNION ALL SELECT 'EUR', 0.93) SELECT SUM(spent / x) FROM t",
    ],
)
def test_rates_that_the_query_spells_out_convert_an_amount(create, findings_on, rates):
    assert findings_on(create(PEOPLE), f"WITH {rates} JOIN people ON currency = code") == []


def test_a_factor_that_ignores_the_currency_converts_nothing_and_keeps_its_name(create, findings_on):
    sql = "WITH w(person, x) AS (VALUES (1, 0.5), (2, 0.7)) SELECT SUM(spent * x) FROM people JOIN w ON person = id"
    [finding] = findings_on(create(PEOPLE), sql)
    assert finding.code == "mixed_currency"
    assert "SUM(people.spent * w.x)" in finding.message


@pytest.mark.parametrize("test", ["email = 'Ann@example.com'", "handle = 'Ann@example.org'"])
def test_personal_values_are_not_quoted(create, findings_on, test):
    [finding] = findings_on(create(PEOPLE), f"SELECT id FROM people WHERE {test}")
    assert finding.code == "unknown_value"
    assert "@" not in finding.message


@pytest.mark.parametrize("name", ["sqlite", "postgres"])
def test_a_fault_within_a_view_names_the_view(create_on, findings_on, name):
    people = create_on(name, PEOPLE)
    [finding] = findings_on(people, "SELECT half FROM dollars")
    assert finding.code == "integer_division"
    assert "the view dollars" in finding.message
    assert findings_on(people, "SELECT id FROM dollars") == []


@pytest.mark.parametrize("sql", ["SELECT SUM(spent) FROM people", "SELECT SUM(half) FROM dollars"])
def test_a_hidden_column_is_never_probed(create, findings_on, monkeypatch, sql):
    asked, run = [], Database.run
    monkeypatch.setattr(Database, "run", lambda self, text, *a, **k: asked.append(text) or run(self, text, *a, **k))
    assert findings_on(create(PEOPLE), sql, hide=["people.currency"]) == []
    assert [text for text in asked if "currency" in text] == []
