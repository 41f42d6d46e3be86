import pytest

from salesagent import Refused
from tests.support.tables import table

FILE = """
    facts: {sales: {date: sales.sold_at, currency: sales.code}}
    metrics: {revenue: {fact: sales, sum: sales.amount, unit: money}, deals: {fact: sales, count: "*"}}
    dimensions: {shop: {sql: sales.shop}, currency: {sql: sales.code}}
"""


@pytest.fixture
def sales(create, analyst_on):
    """sales("'2026-01-01', 'a', 5", ...) makes rows of a date, a shop, an amount and perhaps a currency."""

    def opened(*rows, stored_as="date", amounts="numeric", settings="", **options):
        values = ", ".join(f"({row}{'' if row.count(',') > 2 else ', NULL'})" for row in rows)
        script = f"CREATE TABLE sales (sold_at {stored_as}, shop text, amount {amounts}, code text); INSERT INTO sales VALUES {values}"
        return analyst_on(create(script), semantic=f"{FILE}    {settings}", **options)

    return opened


def test_empty_months_are_zero_but_only_within_the_data(sales):
    result = sales("'2026-02-10', 'a', 5", "'2026-04-30', 'a', 7").metrics("revenue", grain="month", period="2026")
    assert result.rows == [("2026-02", 5), ("2026-03", 0), ("2026-04", 7)]
    assert result.reading.notes == ["The data covers 10 Feb 2026 to 30 Apr 2026."]


def test_an_unfinished_period_is_compared_like_for_like_unless_both_are_named(sales):
    analyst = sales(
        "'2025-01-02', 'a', 1",
        "'2025-03-10', 'a', 10",
        "'2025-03-11', 'a', 100",
        "'2026-03-10', 'a', 22",
        today="2026-03-10",
    )
    relative = analyst.metrics("revenue", period="2026", compare_to="last year")
    assert relative.rows == [(22, 11, 11, 1)]
    assert "like for like" in " ".join(relative.reading.notes)
    named = analyst.metrics("revenue", period="2026", compare_to="2025")
    assert named.rows[0][:2] == (22, 111)
    assert "2026 is not over; the two are compared as named" in " ".join(named.reading.notes)


def test_a_series_is_compared_with_the_period_before_each_row(sales):
    analyst = sales("'2025-12-31', 'a', 4", "'2026-01-31', 'a', 5", "'2026-02-28', 'a', 10")
    rows = analyst.metrics("revenue", period="2026-Q1", grain="month", compare_to="previous period").rows
    assert [row[:3] for row in rows[:2]] == [("2026-01", 5, 4), ("2026-02", 10, 5)]


def test_a_ranking_that_is_cut_at_a_tie_says_so(sales):
    analyst = sales("'2026-01-01', 'a', 9", "'2026-01-01', 'b', 5", "'2026-01-01', 'c', 5", "'2026-01-01', NULL, 50")
    result = analyst.metrics("revenue", by="shop", limit=2)
    assert result.rows == analyst.sql(result.sql).rows == [("a", 9), ("b", 5)]
    assert result.reading.notes == ["The list is cut at a tie: c has the same value and is not shown."]
    assert analyst.metrics("revenue", by="shop", limit=1).reading.notes == []
    assert analyst.metrics("revenue", by="shop").rows[0] == ("(none)", 50)


def test_currencies_are_never_added(sales):
    analyst = sales("'2026-01-01', 'a', 9, 'USD'", "'2026-01-01', 'b', 3, 'USD'", "'2026-01-01', 'b', 5, 'EUR'")
    assert analyst.metrics("revenue").rows == [("EUR", 5), ("USD", 12)]
    top = analyst.metrics("revenue", by="shop", limit=1, share=True)
    assert (top.rows, top.totals) == ([("b", "EUR", 5, 1), ("a", "USD", 9, 0.75)], {})
    assert analyst.ask("revenue in EUR").text.startswith("Revenue for EUR came to €5.00.")
    assert analyst.metrics("deals").rows == [(3,)]


def test_periods_are_cut_in_the_stated_zone(sales, engine):
    rows = (
        "'2026-03-31T21:59:59Z', 'a', 1",
        "'2026-03-31T17:00:00-05:00', 'a', 10",
    )  # Berlin's April starts at 22:00 UTC
    kind = "timestamptz" if engine == "postgres" else "text"
    berlin = sales(*rows, stored_as=kind, settings="time_zone: Europe/Berlin")
    assert berlin.metrics("revenue", grain="month").rows == [("2026-03", 1), ("2026-04", 10)]
    april = berlin.metrics("revenue", period="April 2026")
    assert (april.rows, april.reading.period.endswith("in Europe/Berlin time")) == ([(10,)], True)
    assert sales(*rows, stored_as=kind).metrics("revenue", grain="month").rows == [("2026-03", 11)]


def test_the_fiscal_year_and_the_week_start(sales):
    analyst = sales(
        "'2026-03-31', 'a', 1",
        "'2026-04-04', 'a', 10",
        "'2026-04-05', 'a', 100",
        settings="fiscal_year_start: April\n    week_start: Sunday",
    )
    assert analyst.metrics("revenue", grain="quarter").rows == [("FY2026-Q4", 1), ("FY2027-Q1", 110)]
    assert (
        analyst.metrics("revenue", period="FY2027").rows
        == analyst.metrics("revenue", period="this year").rows
        == [(110,)]
    )
    assert analyst.metrics("revenue", period="2026").rows == [(111,)]
    assert analyst.metrics("revenue", grain="week").rows == [("2026-03-29", 11), ("2026-04-05", 100)]


def test_a_sum_of_single_precision_numbers_keeps_its_digits(sales):
    rows = ["'2026-01-01', 'a', 999999", *["'2026-01-01', 'a', 0.01"] * 3]
    assert float(sales(*rows, amounts="real").metrics("revenue").rows[0][0]) == pytest.approx(999999.03, abs=1e-6)


def test_dates_that_are_not_iso_are_refused_and_not_misread(sales):
    with pytest.raises(Refused, match=r"no ISO dates.*to_date"):
        sales("'3/1/2026', 'a', 1", stored_as="text").metrics("revenue", period="2026")


def test_a_join_that_would_repeat_rows_is_refused(create, analyst_on):
    target = create(
        "CREATE TABLE s (k int, x int); CREATE TABLE d (k int, name text); INSERT INTO s VALUES (1, 5); INSERT INTO d VALUES (1, 'a'), (1, 'b')"
    )
    analyst = analyst_on(
        target,
        semantic="{joins: [{from: s.k, to: d.k}], metrics: {x: {fact: s, sum: s.x}}, dimensions: {name: {sql: d.name}}}",
    )
    assert analyst.metrics("x").rows == [(5,)]
    with pytest.raises(Refused, match=r"d\.k is not unique"):
        analyst.metrics("x", by="name")


def test_facts_stand_side_by_side(demo):
    both = demo.metrics("revenue", "target", "refunds", by="region", period="2026")
    for index, metric in enumerate(("revenue", "target", "refunds"), 1):
        assert {row[0]: row[index] for row in both.rows} == pytest.approx(
            dict(demo.metrics(metric, by="region", period="2026").rows)
        )


@pytest.mark.parametrize(
    ("metric", "options", "message"),
    [
        ("target", {"by": "product"}, "does not record target by product"),
        ("target", {"period": "last 10 days"}, "whole months"),
        ("target", {"grain": "week"}, "cannot be split by week"),
        ("stock", {"period": "2026"}, "has no date"),
        ("margin", {"by": "region", "share": True}, "does not add up"),
        ("revenue", {"compare_to": "last year"}, "needs a period"),
        ("revenue", {"where": {"region": "Europa"}}, "Did you mean Europe"),
        ("revenue", {"by": "regoin"}, "Did you mean region"),
        ("revenue; DROP TABLE orders", {}, "neither a metric's name nor a formula"),
        ("abs(revenue)", {}, "not arithmetic"),
        ("1 + 1", {}, "at least one metric"),
    ],
)
def test_what_the_data_cannot_give_is_refused(demo, metric, options, message):
    with pytest.raises(Refused, match=message):
        demo.metrics(metric, **options)


@pytest.mark.parametrize(
    ("amounts", "ending"),
    [
        ((5, 5, 2), "was East (5.00), tied with North, and the lowest West (2.00)."),
        ((5, 5, 5), "was East (5.00), tied with others."),
    ],
)
def test_a_summary_names_no_one_winner_among_equals(create, analyst_on, amounts, ending):
    rows = (
        f"'2025-03-04', '{name}', {amount}" for name, amount in zip(("East", "North", "West"), amounts, strict=True)
    )
    script = table("sales", "sold_on date, region text, amount int", *rows)
    assert f"The highest region {ending}" in analyst_on(create(script)).ask("revenue by region").text
