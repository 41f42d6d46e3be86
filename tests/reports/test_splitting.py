import re

import pytest

from salesagent import Refused, UsageError
from tests.support.reports import REPS, SEMANTIC, business, daily_sales, everything, headline, titles

EVERY_KIND = """
    for_each: salesperson
    sections:
      - review: all
      - question: Top 5 customers in {period}
      - question: revenue for {rep} by month in 2026
      - question: What share of revenue came from North last month?
      - question: Why did revenue change for {rep} in {period}?
      - question: Whom should we call?
      - {metrics: revenue, by: rep, share: true}
      - {metrics: revenue, where: {customer: Buyer x33}}
      - {query: {metrics: [revenue], dimensions: [customer]}}
      - {analysis: concentration}
      - {analysis: what_if, with: {percent: 10, segment: {region: North}}}
"""


def test_a_reps_report_holds_nothing_of_the_others(steady, report_file):
    reports = steady.reporting().run(report_file(EVERY_KIND))
    assert {report.name: headline(report)[0] for report in reports} == {
        "Ann Lee": 3720,
        "Bob Roy": 6820,
        "Cy Diaz": 9920,
    }
    for report, own in zip(reports, REPS, strict=True):
        text = everything(report)
        others = [
            mark
            for key, (name, _) in REPS.items()
            if key != own
            for mark in (name, rf"Buyer [xy]{key}\b", str(3100 * key + 620))
        ]
        assert [mark for mark in [*others, "20,?460", "10,?540"] if re.search(mark, text)] == []
        assert re.search(rf"Buyer [xy]{own}\b", text)
        assert "Against target" not in titles(report)  # targets are kept by region
        assert [line for line in report.failures if "North" not in line and "x33" not in line] == []


def test_a_regions_report_has_its_own_target(steady):
    north, south = steady.reporting().run(for_each="region")
    assert [(headline(r)[0], headline(r)[1]["target"]) for r in (north, south)] == [(10_540, 10_000), (9920, 10_000)]
    assert "South" not in everything(north)


def test_choosing_some_does_not_name_them_to_each_other(steady):
    ann, cy = steady.reporting().run(for_each="rep", where={"rep": ["ann lee", "Cy Diaz"]})
    assert ("Cy Diaz" in everything(ann), "Ann Lee" in everything(cy)) == (False, False)


@pytest.mark.parametrize("limit", ["for_each: rep", "where: {rep: Ann Lee}", "without: {rep: Ann Lee}"])
@pytest.mark.parametrize(
    "entry",
    [
        "sql: SELECT sum(amount) FROM sales",
        "metrics: [revenue, target]",
        "analysis: pace_to_target",
        "question: target last month",
        "question: Which holiday sells best?",
        "question: Who sold most?",
    ],
)
def test_a_section_that_cannot_be_limited_is_an_error(analyst_on, steady_business, report_file, model, limit, entry):
    semantic = SEMANTIC + "    verified:\n      - {question: 'Who sold most?', sql: SELECT name FROM reps}"
    analyst = analyst_on(steady_business, semantic=semantic, **model.settings)
    with pytest.raises(UsageError, match=r"line 4 .*cannot be limited"):
        analyst.reporting().run(report_file(f"{limit}\nsections:\n  - text: Hello\n  - {entry}"))
    assert model.requests == []


def test_namesakes_get_a_report_each(analyst_on, create):
    reps = {1: ("Ann Lee", "North"), 2: ("Ann Lee", "North"), 3: ("ANN LEE", "South"), 4: ("Bob Roy", "South")}
    analyst = analyst_on(create(business(daily_sales("2026-12-01", "2026-12-31", reps), reps)), semantic=SEMANTIC)
    reports = {report.name: report for report in analyst.reporting().run(for_each="rep")}
    totals = {name: headline(report)[0] for name, report in reports.items()}
    assert totals == {"Ann Lee (1)": 3720, "Ann Lee (2)": 6820, "ANN LEE (3)": 9920, "Bob Roy": 13_020}
    assert "Buyer x2" not in everything(reports["Ann Lee (1)"])
    with pytest.raises(UsageError, match="More than one rep is called"):
        analyst.report(where={"rep": "Ann Lee"})


def test_names_that_look_like_code_or_like_each_other_stay_apart(selling):
    reps = {1: ("O'Neil'; --", "A+"), 2: ("{period}", "A-"), 3: ("<b>=1+1", "***")}
    analyst = selling(daily_sales("2026-12-01", "2026-12-31"), reps=reps)
    for dimension, place in (("rep", 0), ("region", 1)):
        totals = {report.name: headline(report)[0] for report in analyst.reporting().run(for_each=dimension)}
        assert totals == {names[place]: 3100 * key + 620 for key, names in reps.items()}


def test_a_rep_who_has_gone_quiet_still_gets_a_report(selling):
    sales = [sale for sale in daily_sales("2026-11-01", "2026-12-31") if sale[1] != 3 or sale[0].month == 11]
    report = selling(sales).reporting().run(for_each="rep")[-1]
    assert report.summary.startswith("There was no revenue in December 2026, against $9,600.00 for November 2026.")


def test_too_many_reports_are_refused(selling):
    with pytest.raises(Refused, match="more than 500 customers"):
        selling([("2026-12-01", 1, f"Buyer {n}", "shop", 1) for n in range(501)]).reporting().run(for_each="customer")
