"""Questions whose figures can be worked out by hand, on every engine."""

import pytest

# 3 January 2026 is a Saturday.
SALES = """
    CREATE TABLE sales (id integer, sold_at date, buyer text, shop text, amount numeric, state text);
    INSERT INTO sales VALUES
      (1, '2025-12-30', 'Ida', 'Dock', 50, 'paid'), (2, '2025-12-31', 'Tom', 'Hill', 900, 'void'),
      (3, '2026-01-03', 'Ida', 'Dock', 10, 'paid'), (4, '2026-01-04', 'Tom', 'Hill', 20, 'paid'),
      (5, '2026-01-05', 'Tom', 'Mill', 120, 'paid'), (6, '2026-03-06', 'Eva', 'Park', 20, 'paid'),
      (7, '2026-03-31', NULL, NULL, 730, 'paid'), (8, '2026-04-02', 'Eva', 'Park', 5, 'paid')
"""
FILE = """
    facts: {sales: {date: sales.sold_at}}
    filters: [{description: void sales don't count, exclude: "sales.state = 'void'"}]
    metrics:
      revenue: {fact: sales, sum: sales.amount, unit: money}
      customers: {fact: sales, count_distinct: sales.buyer, counts: customer}
    dimensions: {shop: {sql: sales.shop}, customer: {sql: sales.buyer}}
"""
FIGURES = {
    "average monthly revenue this year": [(300,)],  # February counts, and unfinished April does not
    "average daily revenue in Q1": [(10,)],
    "average revenue per week in Q1": [(70,)],
    "revenue on weekends": [(30,)],
    "weekend revenue (Saturdays and Sundays)": [(30,)],
    "revenue by shop on Sundays and Mondays only": [("Mill", 120), ("Hill", 20)],
    "weekend revenue, Saturdays vs Sundays": [("Sunday", 20), ("Saturday", 10)],
    "weekend revenue breakdown: Saturdays and Sundays": [("Sunday", 20), ("Saturday", 10)],
    "revenue weekdays vs weekends in January": [("Weekdays", 120), ("Weekends", 30)],
    "revenue by day of the week in January": [("Monday", 120), ("Sunday", 20), ("Saturday", 10)],
    "new customers by month this year": [("2026-01", 1), ("2026-02", 0), ("2026-03", 1), ("2026-04", 0)],
    "second best shop": [("Dock", 60)],
    "shops above average": [("Mill", 120, 63.75), ("Dock", 60, 3.75)],  # "(none)" is no shop
    "which shops fell in January": [("Dock", 10, 50, -40, -0.8)],
}


@pytest.fixture
def analyst(create, analyst_on):
    return analyst_on(create(SALES), semantic=FILE, today="2026-04-10")


def test_the_figures_are_right(analyst):
    for question, expected in FIGURES.items():
        answer = analyst.ask(question)
        assert answer.status == "answered", answer.text
        result = answer.results[-1]
        rows = [tuple(cell if isinstance(cell, str) else round(float(cell), 6) for cell in row) for row in result.rows]
        assert rows == expected, question
        assert analyst.sql(result.sql).rows == result.rows


def test_a_tie_with_the_place_above_is_stated(analyst):
    assert "Hill has the same value" in analyst.ask("third best shop in Q1").text


@pytest.mark.parametrize(
    ("question", "today", "note"),
    [
        ("worst month this year", "2026-04-10", "2026-04 is not over."),
        ("bottom 2 months in 2026", "2026-04-10", "2026-04 is not over."),
        ("worst 2 months in 2026", "2027-02-10", "The data covers only part of the month 2026-04."),
        ("best month", "2026-04-10", "2026-04 is not over."),
    ],
)
def test_a_ranked_month_that_is_not_whole_is_named(create, analyst_on, question, today, note):
    script = SALES + ", (9, '2026-02-10', 'Eva', 'Park', 40, 'paid')"
    text = analyst_on(create(script), semantic=FILE, today=today).ask(question).text
    assert note in text
