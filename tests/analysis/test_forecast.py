from calendar import monthrange
from datetime import date, timedelta

import pytest

from salesagent import Refused
from salesagent.analysis.methods import predict
from salesagent.semantics.query import Filter
from tests.analysis.planted import SHAPES, holds, monthly_series, sale, tools_on


def ahead(analysis):
    table = next(table for table in analysis.results if table.chart == "forecast")
    return {row[0]: row[2:] for row in table.rows if row[2] is not None}


def daily(first, last, amount=lambda day: 3_000 / monthrange(day.year, day.month)[1]):
    return [sale(day, amount(day)) for day in (first + timedelta(n) for n in range((last - first).days + 1))]


def test_the_ranges_hold_about_four_held_out_months_in_five_and_beat_seasonal_naive():
    inside, missed, naive = [], 0, 0
    for seed in range(1_000, 1_064):
        values = monthly_series(seed, SHAPES[seed % 8], (length := 24 + seed // 8 % 4 * 12) + 6)
        found = predict(values[:length], 12, 6)
        misses = abs(found.values - values[length:])
        inside += [holds(found, [0] * n + [1], values[length + n]) for n in range(6)]
        missed += misses.sum()
        naive += sum(abs(values[n] - values[n - 12]) for n in range(length, length + 6))
    assert 0.7 <= sum(inside) / len(inside) <= 0.9
    assert missed < 0.9 * naive


def test_seasonal_naive_is_kept_where_nothing_beats_it():
    found = predict([5, 9, 1, 4, 8, 2, 7, 3, 6, 12, 10, 11] * 3, 12, 2)
    assert (found.method, list(found.values)) == ("seasonal naive", [5, 9])


def test_a_year_is_what_is_in_and_what_is_to_come(firm):
    found = firm().forecast(period="this year", filters=[Filter("region", ("North",))], as_of="2025-05")
    total = dict(zip(found.results[1].columns, found.results[1].rows[0], strict=True))
    assert total == pytest.approx({**total, "forecast": 4_800, "so far": 2_000, "a year earlier": 4_800})
    assert "target" not in total  # they end in June
    assert list(ahead(found)) == [f"2025-{month:02}" for month in range(6, 13)]
    assert "seasonal naive" in found.text


def test_each_segment_has_its_own(firm):
    found = firm().forecast(periods=2, grain="quarter", by="region", as_of="2024")
    assert [row[:2] for row in found.results[-1].rows] == [
        ("North", pytest.approx(2_400)),
        ("South", pytest.approx(900)),
    ]
    assert {label: row[0] for label, row in ahead(found).items()} == pytest.approx({"2025-Q1": 1_650, "2025-Q2": 1_650})


@pytest.mark.parametrize("today", [date(2025, 6, 1), date(2025, 6, 10), date(2025, 6, 30), date(2026, 3, 1)])
def test_an_unfinished_month_at_either_end_is_never_fitted(tmp_path, today):
    with tools_on(
        tmp_path, daily(date(2023, 1, 20), min(today, date(2025, 6, 30 if today.year == 2025 else 10))), today
    ) as tools:
        found = tools.forecast(periods=2)
    assert {label: row[0] for label, row in ahead(found).items()} == pytest.approx(
        {"2025-06": 3_000, "2025-07": 3_000}, rel=0.01
    )
    assert all(row[1] == pytest.approx(3_000) for row in found.results[-1].rows if row[1])
    assert ("The data ends on 10 Jun 2025" in found.text) == (today.year == 2026)


def test_the_month_so_far_moves_its_forecast(tmp_path):
    rows = daily(date(2023, 1, 1), date(2025, 5, 31)) + daily(date(2025, 6, 1), date(2025, 6, 20), lambda day: 50)
    with tools_on(tmp_path, rows, date(2025, 6, 20)) as tools:
        assert ahead(tools.forecast(periods=1))["2025-06"][0] == pytest.approx(20 * 50 + 10 * 100, rel=0.01)


@pytest.mark.parametrize("day", [1, 15, 28])
def test_one_row_a_month_is_a_whole_month(tmp_path, day):
    with tools_on(tmp_path, [sale(date(2022 + n // 12, n % 12 + 1, day), 100) for n in range(24)]) as tools:
        assert list(ahead(tools.forecast(period="next 2 months"))) == ["2024-01", "2024-02"]


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"as_of": "2023-06"}, "too little history to forecast: 12 whole months"),
        ({"period": "2030"}, "up to 27 ahead"),
        ({"period": "2024"}, "is over"),
        ({"periods": 0}, "1 to 400"),
        ({"as_of": "2020"}, "data begins"),
        ({"filters": [Filter("customer", ("Eve",))]}, "no records|too little"),
    ],
)
def test_what_cannot_be_forecast_is_refused(firm, arguments, reason):
    with pytest.raises(Refused, match=reason):
        firm().forecast(**arguments)


def test_pace_counts_the_present_months_target_by_its_days(firm):
    found = firm("2025-06-15").pace_to_target("this quarter", "region")
    assert found.results[0].rows == [("Q2 2025", 1_430, 1_250, 180, 1_430 / 1_250, 1_500, 70, pytest.approx(1_716))]
    assert [row[:3] for row in found.results[1].rows] == [("South", 150, 250), ("North", 1_280, 1_000)]


def test_a_finished_period_met_or_missed_its_target(firm):
    assert "missed its target: it came to $450.00" in firm().pace_to_target("2025-05").text


def test_pace_is_over_the_months_that_have_targets(firm):
    found = firm().pace_to_target("2022")
    assert found.results[0].rows[0][1:3] == (3_300, 3_000)
    with pytest.raises(Refused, match="no target"):
        firm().pace_to_target("2026")


@pytest.mark.parametrize(("quiet", "first"), [(date(2024, 11, 3), "2025-01"), (None, "2024-12")])
def test_old_data_that_ends_a_day_short_is_whole_only_if_it_has_quiet_days(tmp_path, quiet, first):
    rows = [row for row in daily(date(2023, 1, 1), date(2024, 12, 30)) if row[1] != str(quiet)]
    with tools_on(tmp_path, rows) as tools:
        assert list(ahead(tools.forecast(periods=1))) == [first]
