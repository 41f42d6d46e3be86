from pathlib import Path

import pytest

from salesagent import UsageError
from salesagent.files import DATA
from salesagent.reports.document import Failure, Plot, Table, Text
from tests.support.model import sql
from tests.support.reports import SEMANTIC, blocks, business, daily_sales, everything, headline, section, titles


def rows(report):
    return [block.result.rows for block in blocks(report, Table)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("titel: x", r"line 1 \(titel\): unknown key. Did you mean title\?"),
        ("version: 2", "line 1 .*reads version 1, not 2"),
        ("title: {rep}", r"line 1 \(title\)"),
        ("title: x\ntitle: y", "line 2: title is given twice"),
        ("title: '{perod}'", r"line 1 .*no parameter perod. Did you mean period\?"),
        ("title: x\nperiod: soon", "line 2 .*'soon' is no period"),
        ("logo: none.png", "line 1 .*no PNG, JPEG or SVG"),
        ("metric: revenu", r"line 1 .*Did you mean revenue\?"),
        ("for_each: regoin", r"line 1 .*Did you mean region\?"),
        ("where: {region: Nort}", r"line 1 .*Did you mean North\?"),
        ("where:\n  channel: shop\n  rep:", "line 1 .*Give a value for rep"),
        ("parameters:\n  who:", "line 2 .*--set who=VALUE"),
        ("mail:\n  too: a@b.c", r"line 2 .*Did you mean to\?"),
        ("mail:\n  to: nobody", "line 2 .*no e-mail address"),
        ("mail:\n  each: {Ann Lee: a@b.c}", "line 2 .*needs `for_each`"),
        ("for_each: rep\nmail:\n  each:\n    Anne Lee: a@b.c", r"line 4 .*Did you mean Ann Lee\?"),
        ("sections:\n  - text: a\n  - qestion: b", r"line 3 .*Did you mean question\?"),
        ("sections:\n  - title: a", "line 2 .*exactly one of"),
        ("sections:\n  - {question: a, sql: b}", "line 2 .*exactly one of"),
        ("sections:\n  - {sql: a, where: {rep: b}}", "line 2 .*`sql` takes no `where`"),
        ("sections:\n  - review: [sumary]", r"line 2 .*Did you mean summary\?"),
        ("sections:\n  - analysis: forcast", r"line 2 .*Did you mean forecast\?"),
        ("sections:\n  - analysis: forecast\n    with: {priods: 3}", r"line 3 .*Did you mean periods\?"),
        ("sections:\n  - metrics: [revnue]", r"line 2 .*Did you mean revenue\?"),
        ("sections:\n  - metrics: revenue\n    by: custmer", r"line 3 .*Did you mean customer\?"),
        ("sections:\n  - metrics: revenue\n    chart: pei", r"line 3 .*Did you mean pie\?"),
        ("sections:\n  - query: {metrics: [revenue], filter: x}", r"line 2 .*Did you mean filters\?"),
    ],
)
def test_a_mistake_is_reported_with_its_line(steady, report_file, text, message):
    with pytest.raises(UsageError, match=message):
        steady.reporting().run(report_file(text))


def test_each_kind_of_section_uses_the_reports_period(steady, report_file):
    file = report_file("""
        title: Notes for {period}, {{not filled}}
        period: 2026-06
        sections:
          - {title: Hello, text: "Made on {today}."}
          - question: revenue by region in {period}
          - {metrics: revenue, by: rep, sort: lowest, limit: 1}
          - {query: {metrics: [orders], dimensions: [channel], period: 2026-02}}
          - title: By hand
            sql: SELECT sum(amount) FROM sales WHERE day >= '{first day of period}' AND day < '{day after period}'
          - {analysis: concentration, with: {dimension: region}}
    """)
    report = steady.report(file, period="2026-11")
    assert report.document.title == "Notes for November 2026, {not filled}"
    assert titles(report)[:5] == [
        "Hello",
        "Revenue by region in November 2026",
        "Revenue by rep, bottom 1",
        "Orders by channel",
        "By hand",
    ]
    assert rows(report)[:4] == [[("North", 10_200), ("South", 9600)], [("Ann Lee", 3600)], [("shop", 84)], [(19_800,)]]
    assert rows(report)[-1][0][:2] == ("North", 10_200)


def test_a_series_runs_up_to_the_period(steady, report_file):
    report = steady.report(report_file("sections: [{metrics: orders, grain: month, chart: bar}]"), period="2026-02")
    assert rows(report) == [[("2025-11", 90), ("2025-12", 93), ("2026-01", 93), ("2026-02", 84)]]
    assert [plot.kind for plot in blocks(report, Plot)] == ["bar"]


def test_a_section_that_fails_says_so_in_place(analyst_on, create, report_file):
    file = report_file("""
        sections:
          - {title: Writes, sql: DELETE FROM sales}
          - {title: Breaks, sql: "SELECT abs(1, 2) FROM sales"}
          - {title: Counts twice, sql: "SELECT sum(t.amount) FROM targets t JOIN reps r ON r.region = t.region"}
          - {title: Too hard, question: "Which holiday sells best?"}
          - {title: Too early, metrics: revenue, period: "2019"}
          - {title: Works, metrics: revenue}
    """)
    database = create(business(daily_sales("2026-12-01", "2026-12-31"), targets=[("2026-12-01", "North", 777)]))
    report = analyst_on(database, semantic=SEMANTIC).report(file)
    assert [type(section(report, title).blocks[0]) for title in titles(report)] == [Failure] * 5 + [Text]
    assert [line.partition(":")[0] for line in report.failures] == titles(report)[:5]
    assert "$20,460.00" in section(report, "Works").blocks[0].text
    assert rows(report) == []


@pytest.mark.parametrize("value", ["O'Neil", "x' OR '1'='1", "{other}", "{today}", "a\\", "*/ --", "007"])
def test_a_parameter_stays_text_in_sql(analyst_on, shop, report_file, value):
    file = report_file("""
        parameters: {who: x, other: y, least: "-2"}
        sections:
          - sql: SELECT {who} AS bare, 'to {who}!' AS inside, 1-{least} AS number /* {who} */
    """)
    assert rows(analyst_on(shop).report(file, parameters={"who": value})) == [[(value, f"to {value}!", 3)]]


def test_a_parameter_cannot_name_a_column_or_rewrite_a_question(steady, report_file):
    file = report_file("""
        parameters: {who: Ann Lee}
        sections:
          - question: revenue for {who} in {period}
          - sql: SELECT "{who}" FROM sales
    """)
    report = steady.report(file)
    assert "$3,720.00" in blocks(report, Text)[0].text
    assert "may stand only for a value" in report.failures[0]
    assert "not one name" in steady.report(file, parameters={"who": "North by customer"}).failures[0]
    with pytest.raises(UsageError, match=r"no parameter woh. Did you mean who\?"):
        steady.report(file, parameters={"woh": "x"})


def test_a_table_keeps_the_rows_that_a_result_is_cut_at(analyst_on, steady_business, report_file):
    analyst = analyst_on(steady_business, semantic=SEMANTIC, max_rows=100)
    (table,) = blocks(analyst.report(report_file("sections: [{sql: SELECT * FROM sales, rows: 5}]")), Table)
    assert (len(table.result.rows), table.result.truncated, table.rows_shown) == (426 * 3, False, 5)


def test_only_a_question_that_the_reader_lacks_goes_to_the_model(
    analyst_on, steady_business, report_file, model, tmp_path
):
    model.script(sql("SELECT max(amount) AS largest FROM sales"), "The largest sale was 320.", "All is steady.")
    analyst = analyst_on(steady_business, semantic=SEMANTIC, home=tmp_path, **model.settings)
    report = analyst.report(
        report_file("sections: [{question: revenue last month}, {question: What was the most eye-catching sale}]")
    )
    assert (rows(report), len(model.requests)) == ([[(320,)]], 3)
    assert "The largest sale was 320." in everything(report)
    with pytest.raises(UsageError):
        analyst.thread("last")  # nothing was stored as a conversation


def test_sql_needs_no_sales(analyst_on, create_on, report_file):
    analyst = analyst_on(create_on("sqlite", "CREATE TABLE notes (body text); INSERT INTO notes VALUES ('hi')"))
    assert rows(analyst.report(report_file("sections: [{sql: SELECT body FROM notes}]"))) == [[("hi",)]]


def test_a_file_from_windows_with_a_logo(steady, tmp_path):
    (tmp_path / "logo.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>')
    (file := tmp_path / "r.yaml").write_bytes(
        "title: Übersicht\r\nlogo: logo.svg\r\nsections:\r\n- review: summary\r\n".encode("utf-16")
    )
    report = steady.report(file)
    assert (report.document.title, report.document.logo, headline(report)[0]) == (
        "Übersicht",
        tmp_path / "logo.svg",
        20_460,
    )


def test_the_examples_run(demo, report_file):
    manual = (Path(__file__).parents[2] / "docs" / "reports.md").read_text(encoding="utf-8")
    assert demo.report(report_file(manual.split("```yaml")[1].partition("```")[0])).failures == []
    (europe,) = demo.reporting().run(DATA / "demo" / "report.yaml", where={"region": "Europe"})
    assert (europe.document.title, europe.failures) == ("Europe: quarterly review", [])
    exec(manual.split("```python")[1].partition("```")[0], {})


def test_a_question_may_ask_for_a_chart(steady, report_file):
    file = report_file("sections: [{question: revenue by rep as a pie chart}, {question: plot revenue in 2026}]")
    pie, course = blocks(steady.report(file), Plot)
    assert (pie.kind, len(pie.result.rows), len(course.result.rows)) == ("pie", 3, 12)
