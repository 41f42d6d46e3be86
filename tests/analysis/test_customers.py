from datetime import date

import pytest

from salesagent import Refused
from tests.analysis.planted import customers_with_habits, sale, tools_on


def test_a_customer_who_stopped_is_listed_with_what_it_spent(firm):
    found = firm().customers_to_call()
    assert found.results[0].rows == [(4, 1, 1_200)]
    assert found.results[-1].rows == [("Dee", "overdue", 1_200, "2025-01-22", 160, 31, None)]


def test_as_of_a_day_before_it_stopped_nobody_is(firm):
    assert firm().customers_to_call(as_of="2025-02").text.startswith("None of the 4 regular customers")


@pytest.mark.parametrize("seed", range(1_000, 1_003))
def test_planted_customers_are_listed_and_steady_ones_are_not(tmp_path, seed):
    with tools_on(tmp_path, customers_with_habits(seed)) as tools:
        rows = tools.customers_to_call(50).results[-1].rows
        overdue = tools.customers_to_call(50, reason="overdue").results[-1].rows
    fates = [(row[0].split()[0], row[1]) for row in rows]
    assert fates.count(("lapsed", "overdue")) == 5
    assert fates.count(("shrinking", "shrinking")) >= 2
    assert sum(fate == "steady" for fate, _ in fates) <= 1
    assert [row[2] for row in rows] == sorted((row[2] for row in rows), reverse=True)
    assert overdue == [row for row in rows if row[1] == "overdue"]


def test_the_demos_lapsed_customers_are_the_only_ones(larkspur, demo):
    stopped = demo.sql(
        "SELECT name FROM customers JOIN orders USING (customer_id) GROUP BY customer_id "
        "HAVING max(ordered_on) BETWEEN '2026-06-15' AND '2026-08-31' AND count(*) > 150"
    )
    assert len(stopped.rows) == 4
    assert {row[0] for row in larkspur.customers_to_call().results[-1].rows} == {name for (name,) in stopped.rows}


def test_one_time_buyers_have_no_rhythm(tmp_path):
    rows = [sale(date(2025, 1 + n % 6, 1 + n % 28), 10, f"C{n}") for n in range(50)]
    with tools_on(tmp_path, rows) as tools, pytest.raises(Refused, match="often enough"):
        tools.customers_to_call()


def test_concentration_is_of_the_whole(firm):
    summary, largest = firm().concentration(period="2025-06").results
    assert summary.rows == [(3, 4, 2, 530, 570, 530 / 570)]
    assert [row[:2] for row in largest.rows] == [("Ann", 240), ("O'Hara", 240), ("Ann", 50), ("Eve", 30)]
    assert firm().concentration("product", "units", "2025-06", top=1).results[-1].rows[0][-1] == 9 / 13


def test_retention_follows_each_cohort(firm):
    summary, cohorts = firm().retention("quarter").results
    assert summary.rows == [(4, 3, 1, 1, 0.75, 0.25)]
    assert cohorts.rows == [("2022-Q3", 4, *[1] * 10, 0.75), ("2025-Q2", 1, *[None] * 11)]


def test_retention_leaves_out_an_unfinished_period(firm):
    assert "bought in 2023, 100.0% bought again in 2024" in firm().retention().text
    with pytest.raises(Refused, match="two whole years"):
        firm().retention("year", as_of="2024-06")


def test_more_customers_than_a_result_may_hold(tmp_path):
    days = [date(2025, month, 10 + month) for month in range(1, 7)]
    rows = [sale(day, 1, f"C{n}") for n in range(12_000) for day in days[4 : 5 if n % 4 else 6]]
    with tools_on(tmp_path, rows) as tools:
        assert tools.concentration(period="2025").results[0].rows[0][:5] == (10, 12_000, 9_000, 20, 15_000)
        assert tools.retention().results[0].rows[0][:2] == (12_000, 3_000)
        assert dict(tools.explain_change().results[2].rows)["Lost customers"] == -9_000
