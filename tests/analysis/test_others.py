"""Unusual periods, stock, what-ifs, and what holds for every analysis."""

from datetime import date

import pytest

from salesagent import Refused
from salesagent.semantics.query import Filter
from salesagent.tools.analyses import AnalysisTools
from tests.analysis.planted import monthly_series, sale, tools_on

NORTH, EUROPE = [Filter("region", ("North",))], [Filter("region", ("Europe",))]


@pytest.mark.parametrize(("month", "factor"), [(None, 1), (3, 0.5), (20, 2), (35, 0)])
def test_a_planted_month_is_unusual_and_the_yearly_peak_is_not(tmp_path, month, factor):
    values = monthly_series(7, "trend and season", 36)
    days = [date(2022 + n // 12, n % 12 + 1, 1) for n in range(36)]
    rows = [
        sale(day, values[n] * (3 if day.month == 12 else 1) * (factor if n == month else 1))
        for n, day in enumerate(days)
    ]
    with tools_on(tmp_path, rows) as tools:
        tables = tools.unusual_periods().results
    assert [row[0] for table in tables[1:] for row in table.rows] == ([] if month is None else [str(days[month])[:7]])


def test_the_demos_outage_is_unusual_in_europe(larkspur):
    found = larkspur.unusual_periods(filters=EUROPE)
    assert {row[0] for row in found.results[-1].rows} == {"2026-10", "2026-11", "2026-12"}
    assert larkspur.unusual_periods(filters=EUROPE, period="2025").text.startswith("No month in 2025")


def test_an_unfinished_month_is_not_judged(firm):
    assert firm("2025-05-02").unusual_periods(filters=NORTH).text.startswith("No month from 1 Jul 2022 to 30 Apr 2025")


def test_stock_is_set_against_requests_and_sales(firm):
    summary, table = firm().stock_cover().results
    assert summary.rows == [(3, 1, 4, 0)]
    assert table.rows == [
        pytest.approx(("Tent", 5, 9, 4, 12 / 91, 5 * 91 / 12)),
        pytest.approx(("Stove", 100, 30, 0, 19 / 91, 100 * 91 / 19)),
        ("Map", 7, 0, 0, 0, None),
    ]


def test_the_demos_short_products_come_first(larkspur, demo):
    short = demo.sql("SELECT name FROM products WHERE sku IN ('sku_102', 'sku_114', 'sku_132', 'sku_141', 'sku_157')")
    assert {row[:1] for row in larkspur.stock_cover().results[-1].rows if row[3]} == set(short.rows)


def test_a_what_if_moves_the_total_and_the_shares(firm):
    total, shares = firm().what_if(-25, period="2025-06", segment=NORTH).results
    assert total.rows == [(570, 450, -120, -120 / 570)]
    assert shares.rows == [
        ("North", 480, 360, -120, 480 / 570, 360 / 450),
        ("South", 80, 80, 0, 80 / 570, 80 / 450),
        ("Everything else", 10, 10, 0, 10 / 570, 10 / 450),
    ]


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"percent": -101}, "from -100"),
        ({"percent": float("nan")}, "from -100"),
        ({"percent": 5, "metric": "margin"}, "adds up"),
        ({"percent": 5, "segment": [Filter("status", ("void",))]}, "no part of it"),
        ({"percent": 5, "segment": [Filter("region", ("Mars",))]}, "no region 'Mars'"),
    ],
)
def test_a_what_if_with_no_meaning_is_refused(firm, arguments, reason):
    with pytest.raises(Refused, match=reason):
        firm().what_if(**arguments)


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("explain_change", {}),
        ("forecast", {"by": "region"}),
        ("pace_to_target", {"by": "region"}),
        ("customers_to_call", {}),
        ("concentration", {}),
        ("retention", {}),
        ("unusual_periods", {}),
        ("what_if", {"percent": 10, "segment": [Filter("product", ("Tent",))]}),
    ],
)
def test_a_filter_limits_every_query_and_every_row(firm, tool, arguments):
    found = getattr(firm(), tool)(filters=NORTH, **arguments)
    assert all("'North'" in sql for sql in found.queries)
    assert not any(other in repr([found.text, found.notes, [t.rows for t in found.results]]) for other in ("South", "Dee", "Eve", "Stove"))  # fmt: skip


def test_a_filter_that_cannot_limit_everything_is_refused(firm):
    with pytest.raises(Refused, match="does not record stock by region"):
        firm().stock_cover(NORTH)
    with pytest.raises(Refused, match="does not record target by product"):
        firm().pace_to_target(filters=[Filter("product", ("Tent",))])


TWO_CURRENCIES = """
    CREATE TABLE sales (id integer PRIMARY KEY, sale_date date, customer text, currency text, amount numeric);
    INSERT INTO sales VALUES (1, '2026-11-01', 'Ann', 'EUR', 10), (2, '2026-12-01', 'Ann', 'EUR', 30), (3, '2026-12-01', 'Bo', 'USD', 5);
"""


def test_currencies_are_never_added_and_only_tools_with_data_are_offered(create_on, analyst_on):
    tools = AnalysisTools(analyst_on(create_on("sqlite", TWO_CURRENCIES)).layer())
    assert not {"stock_cover", "pace_to_target"} & {tool.name for tool in tools.all()}
    for tool in tools.all():
        with pytest.raises(Refused, match="several currencies"):
            tool(*[10] * (tool.name == "what_if"))
    assert "rose by €20.00" in tools.explain_change(filters=[Filter("currency", ("EUR",))]).text
