import re

import pytest

from salesagent import Cancelled, CancelToken, QueryTimeout, Refused
from salesagent.history.audit import read_calls
from salesagent.reports.document import Failure, Headlines, KeyPoints, Plot, Sql, Table, Text
from salesagent.reports.work import DataMoved
from salesagent.tools.analyses import AnalysisTools
from tests.support.reports import (
    SEMANTIC,
    blocks,
    business,
    daily_sales,
    days,
    everything,
    headline,
    insert,
    section,
    titles,
)

SALES = "FROM order_lines JOIN orders USING (order_id) WHERE status <> 'Cancelled' AND ordered_on LIKE"


@pytest.fixture(scope="module")
def review(demo):
    return demo.report()


def test_the_demo_gets_every_section(review):
    assert titles(review) == [
        "Trend", "What drove the change", "Against target", "Regions", "Reps", "Categories", "Products", "Customers",
        "Channels", "Forecast", "Whom to call", "Stock risks",
    ]  # fmt: skip
    assert (review.failures, review.left_out) == ([], [])


def test_the_headline_figures_are_those_of_handwritten_sql(demo, review):
    def value(sql):
        return pytest.approx(demo.sql(sql).rows[0][0])

    assert headline(review) == (
        value(f"SELECT sum(amount) {SALES} '2026-12%'"),
        {
            "November 2026": value(f"SELECT sum(amount) {SALES} '2026-11%'"),
            "December 2025": value(f"SELECT sum(amount) {SALES} '2025-12%'"),
            "target": value("SELECT sum(amount) FROM targets WHERE month = '2026-12-01'"),
        },
    )
    figures = {figure.label: figure.value for figure in blocks(review, Headlines)[0].figures}
    assert figures["Margin"] == value(f"SELECT 1 - sum(cost) / sum(amount) {SALES} '2026-12%'")
    assert figures["Customers"] == value(f"SELECT count(DISTINCT customer_id) {SALES} '2026-12%'")
    assert f"${headline(review)[0]:,.2f}" in review.summary


def test_each_split_adds_up_to_the_headline(review):
    for title in ("Regions", "Reps", "Categories", "Products", "Customers", "Channels"):
        table = next(block for block in section(review, title).flat_blocks() if isinstance(block, Table))
        assert sum(row[1] for row in table.result.rows) == pytest.approx(headline(review)[0])


def test_it_leads_with_the_planted_cause(review):
    points = blocks(review, KeyPoints)[0].points
    assert [point.label for point in points] == ["What changed:", "Target:", "Customers at risk:", "Stock:", "Outlook:"]
    assert points[0].text.startswith("Europe / Winter Sports fell by")
    assert "Europe has the largest shortfall" in points[1].text


def test_the_appendix_has_the_dates_the_definitions_and_queries_that_run(demo, review):
    text = " ".join(block.text for block in section(review, "About this report").blocks)
    assert "1 Jan 2024 to 2 Jan 2027" in text
    assert "Revenue: sum of order line amounts" in text
    assert "Cancelled orders don't count" in text
    assert demo.sql(blocks(review, Sql)[0].sql).rows[0][0] == headline(review)[0]


def test_a_past_period_is_seen_from_its_end(steady):
    report = steady.report(period="2026-06")
    assert "as of 30 Jun 2026" in section(report, "Whom to call").blocks[0].text
    assert "Revenue in 2026 is" in section(report, "Against target").blocks[-1].text


def test_it_is_the_same_on_each_engine(analyst_on, create):
    targets = [("2026-12-01", region, 10_000) for region in ("North", "South")]
    report = analyst_on(
        create(business(daily_sales("2026-09-01", "2026-12-31"), targets=targets)), semantic=SEMANTIC
    ).report()
    assert report.summary.startswith(
        "Revenue in December 2026 came to $20,460.00, up 3.3% on November 2026. That is 102.3% of target."
    )
    assert titles(report) == [
        "Trend",
        "What drove the change",
        "Against target",
        "Regions",
        "Reps",
        "Customers",
        "Whom to call",
    ]
    assert [line.partition(":")[0] for line in report.left_out] == ["Stock risks", "Forecast"]


@pytest.mark.parametrize("before", [0, -50])
def test_no_percentage_is_taken_of_nothing_or_of_a_loss(selling, before):
    sales = [(day, 1, "Buyer", "shop", before if day.month == 11 else 100) for day in days("2026-10-01", "2026-12-31")]
    report = selling(sales).report()
    assert "%" not in blocks(report, Text)[0].text
    assert not re.search(r"\b(inf|nan|NaN|Infinity)\b", report.render("md").decode().partition("About this report")[0])


def test_a_target_that_covers_part_of_the_sales_is_no_headline(selling):
    sales = daily_sales("2026-10-01", "2026-12-31")
    assert "target" not in headline(selling(sales, targets=[("2026-12-01", "North", 5)]).report())[1]
    gapped = [(month, region, 5) for month in ("2026-10-01", "2026-12-01") for region in ("North", "South")]
    report = selling(sales, targets=gapped).report(period="2026-Q4")
    assert (headline(report)[1], "Against target" in titles(report)) == ({}, False)


def test_rows_that_never_count_are_in_no_section(selling):
    sales = daily_sales("2026-11-01", "2026-12-31")
    report = selling(
        [*sales, ("2026-12-05", 1, "Buyer", "web", 1), ("2026-12-05", 1, "Buyer", "void", 987_654)]
    ).report()
    assert ("Channels" in titles(report), re.search("98[78],?[0-9]{3}\\b", report.render("md").decode())) == (
        False,
        None,
    )


@pytest.mark.parametrize("has_dimension", [True, False])
def test_currencies_are_never_added(selling, has_dimension):
    semantic = SEMANTIC.replace("{date: sales.day}", "{date: sales.day, currency: upper(sales.channel)}")
    semantic += "      currency: {sql: upper(sales.channel)}" * has_dimension
    sales = [
        (day, rep, who, "eur" if rep < 3 else "jpy", amount)
        for day, rep, who, _, amount in daily_sales("2026-10-01", "2026-12-31")
    ]
    report = selling(sales, semantic).report()
    assert report.summary.startswith("Revenue in December 2026 came to €10,540.00 and JPY 9,920.00.")
    assert {"Summary (EUR)", "Summary (JPY)", "Trend (EUR)", "Trend (JPY)"} <= set(titles(report))
    assert not re.search("20,?460", everything(report))


def test_more_groups_than_a_result_holds(selling):
    sales = [
        (day, 1, f"Buyer {n}", "shop", 1000 if (day.month, n) == (11, 1) else n)
        for day in days("2026-11-30", "2026-12-01")
        for n in range(1, 61)
    ]
    report = selling(sales, settings={"max_rows": 40}).report(period="2026-12-01")
    text = section(report, "Customers").blocks[0].text
    assert "Buyer 60 led with $60.00, or 3.3% of the total. The top 5 of more than 40" in text
    assert "Buyer 1 lost the most ($999)" in text


def test_of_several_readings_of_revenue_it_says_which_it_took(selling):
    two = "net: {fact: sales, sum: sales.amount, unit: money, synonyms: [revenue], description: net sum}\n      gross: {synonyms: [revenue], "
    report = selling(daily_sales("2026-12-01", "2026-12-31"), SEMANTIC.replace("revenue: {", two)).report()
    assert "several readings of revenue. This report takes the net sum" in everything(report)


def test_a_database_without_sales_is_declined(analyst_on, create_on):
    with pytest.raises(Refused, match="I found no sales"):
        analyst_on(create_on("sqlite", "CREATE TABLE notes (body text)")).report()


def test_a_part_whose_query_fails_says_so_in_place(steady, monkeypatch):
    def explain_change(self, metric: str, period: str, compare_to: str):
        raise QueryTimeout("Too slow.")

    monkeypatch.setattr(AnalysisTools, "explain_change", explain_change)
    report = steady.report()
    assert section(report, "What drove the change").blocks == [Failure("Too slow.")]
    assert (report.failures, "Regions" in titles(report)) == (["What drove the change: Too slow."], True)


def writing(database, day):
    """A progress function that adds a sale in the middle of the report."""
    return lambda step: (
        step == "Against target" and database.execute(insert("sales", [(day, 1, "Buyer x1", "shop", 5000)]))
    )


def test_totals_agree_while_the_database_is_written_to(analyst_on, create, engine):
    database = create(business(daily_sales("2026-10-01", "2027-01-02")))
    if engine == "sqlite":
        database.execute("PRAGMA journal_mode = WAL")
    analyst = analyst_on(database, semantic=SEMANTIC)
    report = analyst.report(progress=writing(database, "2026-12-05"))
    reps = next(block for block in section(report, "Reps").flat_blocks() if isinstance(block, Table))
    assert headline(report)[0] == sum(row[1] for row in reps.result.rows) == 20_460
    assert analyst.metrics("revenue", period="2026-12").rows == [(25_460,)]


def test_without_a_snapshot_it_fails_only_if_its_totals_moved(analyst_on, create_on):
    database = create_on("sqlite", business(daily_sales("2026-10-01", "2027-01-02")))
    analyst = analyst_on(database, semantic=SEMANTIC)
    assert headline(analyst.report(progress=writing(database, "2027-01-02")))[0] == 20_460
    with pytest.raises(DataMoved):
        analyst.report(progress=writing(database, "2026-12-05"))


def test_it_can_be_cancelled(steady):
    cancel, steps = CancelToken(), []
    with pytest.raises(Cancelled):
        steady.report(
            progress=lambda step: steps.append(step) or (step == "Whom to call" and cancel.cancel()), cancel=cancel
        )
    assert steps[-1] == "Whom to call"


def test_its_queries_are_logged(analyst_on, steady_business, tmp_path):
    analyst = analyst_on(steady_business, semantic=SEMANTIC, home=tmp_path)
    report = analyst.report()
    logged = " ".join(call.sql or "" for call in read_calls(analyst.history.store) if call.caller == "report")
    assert [block.caption for block in blocks(report, Sql) if block.sql not in logged] == []


@pytest.mark.parametrize("format", ["html", "md"])
def test_names_from_the_data_reach_the_page_as_text(selling, format):
    reps = {1: ("<script>x</script>", "a|b"), 2: ("=1+1", "{period}"), 3: ('#import "x"', "a|b")}
    page = selling(daily_sales("2026-11-01", "2026-12-31"), reps=reps).report().render(format).decode()
    page = re.sub(r"(?s)```.*?```", "", page)  # Markdown's charts and queries are in code blocks
    assert ("<script>x" in page, "1+1" in page, "{period}" in page) == (False, True, True)


def test_only_shortfalls_that_matter_are_named(review, selling):
    text = section(review, "Against target").blocks[0].text
    assert ("Europe has the largest shortfall" in text, "Asia Pacific" in text) == (True, False)
    targets = [("2026-12-01", "North", 12_540), ("2026-12-01", "South", 10_920)]
    report = selling(daily_sales("2026-11-01", "2026-12-31"), targets=targets).report()
    assert "North has the largest shortfall: $2,000, at 84.1% of its target. Next is South ($1,000," in report.summary


def test_a_list_of_the_largest_says_so_in_its_caption(review):
    page = review.render("md").decode()
    assert ("**The 8 largest, against December 2025**" in page, "rows are shown" in page) == (True, False)


def test_the_forecast_is_above_or_below_target(review):
    assert re.search(r"on a year earlier and [\d.]+% below target\.", review.summary)


def test_the_trend_takes_the_history_that_the_forecast_read(demo, review, report_file):
    alone = demo.report(report_file("version: 1\nsections: [{review: [trend]}]"))
    (text, shared), (own_text, own) = (section(report, "Trend").blocks for report in (review, alone))
    assert isinstance(shared, Plot)
    assert (text, shared.result.rows) == (own_text, [pytest.approx(row) for row in own.result.rows])
    monthly = [
        [b for b in blocks(report, Sql) if b.caption.startswith("Revenue by month")] for report in (review, alone)
    ]
    assert list(map(len, monthly)) == [0, 1]


def test_a_quarter_s_trend_does_not_dwell_on_its_last_month(demo, review, report_file):
    quarter = demo.report(report_file("version: 1\nperiod: 2026-Q4\nsections: [{review: [trend]}]"))
    assert ["From November 2026" in section(r, "Trend").blocks[0].text for r in (review, quarter)] == [True, False]


def test_the_end_of_the_data_is_told_once(selling):
    report = selling(daily_sales("2024-10-01", "2025-03-12")).report()
    assert ("Whom to call" in titles(report), everything(report).count("The data ends on")) == (True, 1)


def test_a_review_of_a_formula_or_a_rate(demo, report_file):
    formula = demo.report(report_file("version: 1\nmetric: revenue / orders\nsections: [{review: [forecast, trend]}]"))
    assert titles(formula) == ["Forecast", "Trend"]
    rate = demo.report(report_file("version: 1\nmetric: margin\nsections: [{review: [segments]}]"))
    assert "had the highest margin, " in section(rate, "Regions").blocks[0].text


def test_segments_that_overlap_say_that_each_leaves_out_those_above(demo, review, report_file):
    file = report_file("version: 1\nperiod: '2026'\nwhere: {region: Europe}\nsections: [{review: [change]}]")
    told = ["sales of those above it" in everything(report) for report in (demo.report(file), review)]
    assert told == [True, False]
