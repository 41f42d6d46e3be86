from dataclasses import replace
from datetime import date, datetime

import pytest
from hypothesis import given, settings

from salesagent import Refused
from salesagent.charts import choose_chart, fitting_kinds
from tests.charts.samples import BRIDGE, BY_KIND, CROSSED, FORECAST, MONTHS, REGIONS, TARGETS, any_result, money, table

TWO = [("North", 60), ("South", 30)]


def values(chart):
    return {series.name: series.values for series in chart.series}


@pytest.mark.parametrize("kind", ["line", "bar", "grouped", "stacked", "waterfall", "forecast"])
def test_the_shape_decides(kind):
    assert choose_chart(BY_KIND[kind]).kind == kind


@pytest.mark.parametrize(
    "result",
    [
        table("revenue", [(5,)]),
        table("region revenue", []),
        table("name city", [("a", "b"), ("c", "d")]),
        table("name customer_id", [("a", 1), ("c", 2)]),
        table("currency revenue", [("USD", 5), ("JPY", 900)]),
        table("metric value", [("orders", 5), ("revenue", 900)]),
        table("id name city phone total", [(1, "a", "x", "1", 5), (2, "b", "y", "2", 6)]),
    ],
)
def test_some_rows_get_no_chart(result):
    assert choose_chart(result) is None


@pytest.mark.parametrize(
    ("result", "kind", "reason"),
    [
        (table("region profit", [("North", 60), ("South", -30)]), "pie", "negative"),
        (table("region avg_order", TWO), "pie", "add up"),
        (table("region sales", TWO, "SELECT region, avg(total) AS sales FROM t GROUP BY 1"), "pie", "add up"),
        (table("region round", TWO, "SELECT region, round(sum(a) / count(*), 2) FROM t GROUP BY 1"), "pie", "add up"),
        (table("r n", TWO, "WITH x AS (SELECT r, count(DISTINCT c) AS k FROM t GROUP BY 1) SELECT r, k AS n FROM x"), "pie", "add up"),
        (table("r s", TWO, "SELECT * FROM (SELECT r, max(a) AS s FROM t GROUP BY 1) x"), "waterfall", "add up"),
        (replace(REGIONS, truncated=True), "pie", "cut short"),
        (replace(REGIONS, truncated=True), "deviation", "cut short"),
        (REGIONS, "line", "not periods"),
        (TARGETS, "stacked", "not parts of one whole"),
        (CROSSED, "pie", "two ways"),
        (MONTHS, "forecast", "not a forecast"),
        (FORECAST, "pie", "add up"),
        (replace(BRIDGE, rows=[*BRIDGE.rows[:3], ("June", 990)]), "waterfall", "add up"),
    ],
)  # fmt: skip
def test_a_kind_that_would_mislead_is_refused(result, kind, reason):
    with pytest.raises(Refused, match=f"A {kind} chart does not fit.*{reason}.*Ask for a .*bar"):
        choose_chart(result, kind)
    assert kind not in fitting_kinds(result)


def test_a_sum_in_sql_may_be_a_pie_and_a_top_list_says_what_its_shares_are_of():
    chart = choose_chart(
        table("r s", TWO, "SELECT r, round(sum(cents) / 100.0, 2) AS s FROM t GROUP BY 1 LIMIT 2"), "pie"
    )
    assert chart.notes == ["Shares are of these 2 rows alone."]


def test_a_long_list_says_what_is_left_out_and_a_pie_adds_it_up():
    result = money("product revenue", [(f"P{n}", 100 - n) for n in range(50)])
    bars, pie = choose_chart(result), choose_chart(result, "pie")
    assert (len(bars.labels), bars.notes) == (20, ["Only the first 20 of 50 are drawn."])
    assert (pie.labels[-1], pie.series[0].rows) == ("Other (44 more)", [0, 1, 2, 3, 4, 5, None])
    assert sum(pie.series[0].values) == sum(value for _, value in result.rows)


def test_many_series_are_added_up_in_a_stack_and_left_out_of_lines():
    result = money("month rep revenue", [(f"2025-0{m}", f"R{n}", n) for m in range(1, 9) for n in range(10)], 2)
    assert choose_chart(result).notes == ["Only the 6 largest of 10 series are drawn."]
    assert values(choose_chart(result, "stacked"))["Other (4 more)"] == [0 + 1 + 2 + 3] * 8


@pytest.mark.parametrize(
    ("result", "drawn"),
    [
        (table("region revenue orders", [("a", 9, 8), ("b", 7, 6)]), ["Revenue"]),
        (table("region revenue_2024 revenue_2025", [("a", 9, 8), ("b", 7, 6)]), ["Revenue 2024", "Revenue 2025"]),
        (table("region total_sales total_cost", [("a", 9, 8), ("b", 7, 6)]), ["Total sales", "Total cost"]),
        (table("r units orders", [("a", 9, 8), ("b", 7, 6)], units={"units": "number", "orders": "number"}), ["Units"]),
        (table("r revenue margin", [("a", 1, 0.5), ("b", 2, 0.4)], units={"revenue": "USD", "margin": "percent"}), ["Revenue"]),
        (money("region revenue change", [("a", 9, 8), ("b", 7, 6)]), ["Revenue"]),
        (table("name orders revenue", [("a", 2, 90), ("b", 5, 70), ("c", 1, 50), ("d", 4, 10)]), ["Revenue"]),
    ],
)  # fmt: skip
def test_only_like_measures_share_an_axis(result, drawn):
    assert list(values(choose_chart(result))) == drawn


def test_rows_of_one_name_stay_apart():
    rows = [(7, "Acme", 5), (9, "Acme", 4), (3, "Bolt", 3)]
    assert choose_chart(table("customer_id name revenue", rows)).labels == ["Acme / 7", "Acme / 9", "Bolt / 3"]
    assert choose_chart(table("name revenue", [row[1:] for row in rows])).labels == ["Acme", "Acme (2)", "Bolt"]


def test_a_total_row_is_not_drawn_beside_its_parts():
    assert choose_chart(table("region revenue", [*TWO, (None, 90)]), "pie").labels == ["North", "South"]
    assert choose_chart(table("region revenue", [*TWO, ("Total", 20)]), "pie").labels == ["North", "South", "Total"]


def test_the_best_of_each_group_are_not_stacked_as_if_they_were_all():
    rows = [("N", "a", 5), ("N", "b", 4), ("S", "a", 3), ("S", "c", 2)]
    result = table("region product revenue", rows, query={"ranking": {"limit": 2, "within": ["region"]}})
    assert choose_chart(result).labels == ["N / a", "N / b", "S / a", "S / c"]


@pytest.mark.parametrize(
    ("columns", "labels", "shown"),
    [
        ("month", [("2025-03",), ("2025-02",), ("2024-12",)], ["Dec 2024", "Jan 2025", "Feb 2025", "Mar 2025"]),
        ("year month", [(2024, 12), (2025, 2), (2025, 3)], ["Dec 2024", "Jan 2025", "Feb 2025", "Mar 2025"]),
        ("m", [(datetime(2025, m, 1),) for m in (1, 3, 4)], ["Jan 2025", "Feb 2025", "Mar 2025", "Apr 2025"]),
        ("week", [(date(2025, 6, d),) for d in (2, 16, 23)], ["2 Jun 2025", "9 Jun 2025", "16 Jun 2025", "23 Jun 2025"]),
        ("quarter", [("FY2025-Q3",), ("FY2026-Q1",), ("FY2026-Q2",)], ["Q3 FY2025", "Q4 FY2025", "Q1 FY2026", "Q2 FY2026"]),
        ("year", [(2021,), (2023,), (2024,)], ["2021", "2022", "2023", "2024"]),
    ],
)  # fmt: skip
def test_periods_run_in_order_with_a_gap_for_a_missing_one(columns, labels, shown):
    chart = choose_chart(table(f"{columns} revenue", [(*label, 5) for label in labels]), "line")
    assert (chart.labels, chart.series[0].values) == (shown, [5, None, 5, 5])


def test_periods_ranked_by_value_keep_their_order():
    chart = choose_chart(table("month revenue", [("2025-06", 9), ("2025-01", 8), ("2025-09", 7)]))
    assert (chart.labels, chart.is_timeline) == (["Jun 2025", "Jan 2025", "Sep 2025"], False)


def test_a_waterfall_ends_where_its_steps_lead():
    assert choose_chart(BRIDGE).spans == [(0, 1000), (1000, 1050), (1050, 930), (0, 930)]
    assert choose_chart(REGIONS, "waterfall").spans == [(0, 600), (600, 900), (900, 1000), (0, 1000)]
    compared = choose_chart(TARGETS, "waterfall")
    assert (compared.labels, values(compared)["Revenue"]) == (
        ["Target", "North", "South", "Revenue"],
        [850, 100, -50, 900],
    )


def test_a_deviation_names_its_average():
    chart = choose_chart(money("region revenue", [("a", 10), ("b", 50), ("c", 30)]), "deviation")
    assert (chart.labels, chart.series[0].values, chart.series[0].rows) == (["b", "c", "a"], [20, 0, -20], [1, 2, 0])
    assert chart.notes == ["The simple average of these 3 rows is $30.00."]


def test_metric_queries_tell_what_is_unfinished_and_what_adds_up(demo):
    weeks = choose_chart(demo.ask("weekly revenue last month").results[-1])
    assert weeks.labels[0] in weeks.partial
    assert weeks.labels[1] not in weeks.partial
    assert "pie" in fitting_kinds(demo.ask("revenue by region").results[-1])
    assert fitting_kinds(demo.ask("average order value by region").results[-1]) == ["bar", "deviation"]


@settings(max_examples=300)
@given(any_result())
def test_whatever_the_rows_each_value_is_that_of_its_row(result):
    choose_chart(result)
    for kind in fitting_kinds(result):
        chart = choose_chart(result, kind)
        assert len(set(chart.labels)) == len(chart.labels)
        assert any(series.known for series in chart.series)
        for series in chart.series if kind not in ("waterfall", "deviation") else []:
            for value, row in zip(series.values, series.rows, strict=True):
                assert None in (value, row) or any(
                    float(cell) == value for cell in result.rows[row] if hasattr(cell, "real")
                )
