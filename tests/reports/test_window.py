import pytest

from salesagent import Refused, UsageError
from tests.support.reports import SEMANTIC, daily_sales, days

ONE = {1: ("Ann Lee", "North")}
MONTHLY = SEMANTIC.replace("{date: sales.day}", "{date: sales.day, grain: month}")


def on(*dates):
    return [(day, 1, "Buyer", "shop", 100) for day in dates]


def compared(overview):
    figure = overview.figures[0]
    return figure.value, {other.against: other.value for other in figure.comparisons}


@pytest.mark.parametrize(
    ("sales", "period", "total"),
    [
        pytest.param(on(*days("2026-10-01", "2027-01-02")), "December 2026", 3100, id="live"),
        pytest.param(on(*days("2019-01-01", "2019-03-31")), "March 2019", 3100, id="ended years ago"),
        pytest.param(on(*days("2019-01-01", "2019-03-17")), "February 2019", 2800, id="stops mid-month"),
        pytest.param(on(*(d for d in days("2019-01-01", "2019-03-31") if d.weekday() < 5)), "March 2019", 2100, id="ends on a weekend"),
        pytest.param(on(*days("2026-10-01", "2026-11-30"), "2099-01-01"), "November 2026", 3000, id="a date far ahead"),
        pytest.param([*on(*days("2026-09-01", "2026-10-31")), *((d, 1, "Buyer", "void", 5) for d in days("2026-11-01", "2026-12-31"))], "October 2026", 3100, id="only void sales lately"),
        pytest.param(on(*days("2019-01-04", "2019-06-18")[::15]), "May 2019", 200, id="rare sales that stop mid-month"),
        pytest.param(on("2010-12-01", "2010-12-01"), "1 Dec 2010", 200, id="one day"),
        pytest.param(on(*days("2026-03-10", "2026-04-12")), "10 Mar to 12 Apr 2026", 3400, id="no whole month"),
        pytest.param(on("2024-01-01", "2024-02-01", "2024-03-01"), "March 2024", 100, id="monthly totals"),
        pytest.param(on("2024-01-01", "2024-04-01", "2024-07-01"), "Q3 2024", 100, id="quarterly totals"),
        pytest.param(on("2021-12-31", "2022-12-31", "2023-12-31"), "2023", 100, id="yearly totals"),
        pytest.param(on(None, None), "All dates", 200, id="no dates"),
    ],
)  # fmt: skip
def test_the_default_is_the_last_complete_month_that_has_sales(selling, sales, period, total):
    analyst = selling(sales, reps=ONE)
    overview = analyst.reporting().overview()
    assert (overview.period, overview.figures[0].value) == (period, total)
    report = analyst.report()
    assert (report.period, report.failures) == (period, [])


@pytest.mark.parametrize(
    ("period", "name", "total", "earlier"),
    [
        ("2026-02", "February 2026", 3360, {"January 2026": 3720, "February 2025": 3080}),
        ("this month", "March 2026 (to 17 Mar)", 2040, {"1 Feb to 17 Feb 2026": 2040, "1 Mar to 17 Mar 2025": 1870}),
        ("2026-Q1", "Q1 2026 (to 17 Mar)", 9120, {"1 Oct to 17 Dec 2025": 8580, "1 Jan to 17 Mar 2025": 8360}),
        ("2026", "2026 (to 17 Mar)", 9120, {"1 Jan to 17 Mar 2025": 8360}),
        ("H1 2026", "1 Jan to 17 Mar 2026", 9120, {"1 Jul to 17 Sep 2025": 8690, "1 Jan to 17 Mar 2025": 8360}),
        ("last week", "9 Mar to 15 Mar 2026", 840, {"2 Mar to 8 Mar 2026": 840, "9 Mar to 15 Mar 2025": 770}),
    ],
)
def test_periods_are_compared_like_for_like(selling, period, name, total, earlier):
    analyst = selling(daily_sales("2025-01-01", "2026-03-17", ONE), settings={"today": "2026-03-17"})
    overview = analyst.reporting().overview(period)
    assert (overview.period, *compared(overview)) == (name, total, earlier)


def test_a_period_in_which_the_data_stops_is_cut_there(selling):
    overview = selling(on(*days("2019-01-01", "2019-03-17"))).reporting().overview("2019-03")
    assert compared(overview) == (1700, {"1 Feb to 17 Feb 2019": 1700})
    assert "March 2019 has data only up to 17 Mar 2019, so it is compared like for like" in overview.notes[0]


def test_a_period_that_the_data_covers_in_part_is_not_compared_with(selling):
    reporting = selling(on(*days("2024-07-15", "2025-12-31"))).reporting()
    assert compared(overview := reporting.overview("2025")) == (36_500, {})
    assert overview.notes == ["The data starts on 15 Jul 2024, so there is no comparison with 2024."]
    assert compared(overview := reporting.overview("2024")) == (17_000, {})
    assert "figures for part of the period" in overview.notes[0]


def test_the_running_month_of_monthly_totals_is_not_compared(selling):
    reporting = selling(on("2026-11-01", "2026-12-01", "2027-01-01"), MONTHLY).reporting()
    assert reporting.overview().period == "December 2026"
    assert compared(reporting.overview("this month")) == (100, {})


def test_a_period_outside_the_data_or_the_language_is_an_error(steady):
    for period in ("2019", "2028"):
        with pytest.raises(Refused, match=r"There is no data for \d+\. The data covers 1 Nov 2025 to 31 Dec 2026"):
            steady.report(period=period)
    with pytest.raises(UsageError, match="'whenever' is no period"):
        steady.report(period="whenever")


def test_each_period_on_offer_can_be_asked_for(selling):
    reporting = selling(on(*days("2026-11-20", "2027-01-02"))).reporting()
    overview = reporting.overview()
    assert overview.covers == "20 Nov 2026 to 2 Jan 2027"
    assert overview.periods == ["December 2026", "January 2027", "November 2026", "Q1 2027", "Q4 2026", "2027", "2026"]
    assert [reporting.overview(name).figures[0].value for name in overview.periods] == [
        3100,
        200,
        1100,
        200,
        4200,
        200,
        4200,
    ]
