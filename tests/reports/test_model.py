import pytest

from salesagent import Refused, UsageError
from tests.support.model import error, sql
from tests.support.reports import SEMANTIC, everything, headline, titles

TRUE = "Revenue in December 2026 was $20,460.00, up 3.3% on November 2026."
GOOD_FILE = """
title: "North, {period}"
period: last quarter
where: {region: North}
sections:
  - review: [summary]
  - {title: Top 3 customers, metrics: [revenue], by: [customer], limit: 3}
"""


@pytest.fixture
def with_model(analyst_on, steady_business, model):
    return analyst_on(steady_business, semantic=SEMANTIC, **model.settings)


@pytest.mark.parametrize(
    "wrong",
    [
        "Revenue in December 2026 was $21,460.00.",
        "Revenue in December 2026 was down 3.3% on November 2026.",
        "Bob Roy led with $9,920.",
        "Orders were 20,460.",
        "Bob Roy had revenue of $20,460.00.",
        "North led in December 2026 with $20,460.00.",
    ],
)
def test_commentary_with_a_wrong_figure_is_sent_back(with_model, model, wrong):
    model.script(wrong, TRUE)
    text = everything(with_model.report())
    assert (TRUE in text, wrong in text) == (True, False)


@pytest.mark.parametrize(
    ("true", "where"),
    [
        ("Cy Diaz led with $9,920 of the $20,460 in revenue.", None),
        ("South lagged, but revenue came to $20,460.", None),
        ("Ann Lee had revenue of $3,720.", {"rep": "Ann Lee"}),
    ],
)
def test_commentary_may_give_the_whole_beside_a_name(with_model, model, true, where):
    model.script(true)
    assert true in everything(with_model.report(where=where))


def test_each_question_of_a_report_has_the_limit_on_requests_to_itself(analyst_on, steady_business, model, report_file):
    model.script(*[sql("SELECT count(*) AS reps FROM reps"), "There are 3 reps."] * 2, "All is steady.")
    file = report_file("sections: [{question: Is the team big?}, {question: Is the team small?}]")
    report = analyst_on(steady_business, semantic=SEMANTIC, max_requests=2, **model.settings).report(file)
    assert (report.failures, everything(report).count("There are 3 reps.")) == ([], 2)


@pytest.mark.parametrize("replies", [["Revenue was $1,234."] * 2, [error(400, "No.")], [""]])
def test_the_report_does_without_commentary_that_fails(with_model, steady, model, replies):
    model.script(*replies)
    report = with_model.report()
    assert (report.document, report.failures) == (steady.report().document, [])
    assert report.notices[0].startswith("The model's commentary is left out.")


def test_the_model_sees_only_the_report_that_it_comments_on(with_model, model):
    model.script("All is steady.")
    with_model.report(where={"rep": "Ann Lee"})
    assert ("Buyer x1" in model.sent, "Bob Roy" in model.sent, "Buyer x2" in model.sent) == (True, False, False)


def test_a_description_becomes_a_file_that_runs_without_a_model(with_model, steady, model, tmp_path):
    model.script(f"Here it is:\n```yaml{GOOD_FILE}```")
    file = with_model.reporting().describe("a quarterly review\nof the north", tmp_path / "board.yaml")
    report = steady.report(file)
    assert (report.document.title, headline(report)[0], titles(report)) == (
        "North, Q4 2026",
        31_280,
        ["Top 3 customers"],
    )
    assert ("North" in model.sent, "Ann Lee" in model.sent, len(model.requests)) == (True, False, 1)
    with pytest.raises(UsageError, match="exists"):
        with_model.reporting().describe("another", file)


@pytest.mark.parametrize(
    ("bad", "objection"),
    [
        ("I would suggest a review.", "holds no definitions"),
        ("sections: [{metrics: [profit]}]", "There is no metric profit"),
        ("sections: [{question: Which holiday sells best}]", "could not place"),
        ("sections: [{sql: SELECT 1}]", "Leave out"),
        ("mail: {to: someone@example.com}", "Leave out"),
        ("sections: [{text: Revenue rose 12% to $5 million.}]", "states a figure"),
        ("sections: [{text: Revenue rose by twelve percent.}]", "states a figure"),
        ("sections: [{title: Revenue up 3%, metrics: [revenue], by: [rep], limit: 3}]", "states a figure"),
    ],
)
def test_a_file_that_does_not_work_goes_back_to_the_model(with_model, model, tmp_path, bad, objection):
    model.script(bad, GOOD_FILE)
    file = with_model.reporting().describe("a review of the north", tmp_path / "board.yaml")
    assert objection in model.requests[1]["input"][-1]["content"]
    assert "region: [North]" in file.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("replies", "message"),
    [(["title: ["] * 3, "not valid YAML"), (["CANNOT: There is no weather data."], "no weather data")],
)
def test_nothing_is_written_if_the_model_cannot(with_model, model, tmp_path, replies, message):
    model.script(*replies)
    with pytest.raises(Refused, match=message):
        with_model.reporting().describe("sales by weather", tmp_path / "board.yaml")
    assert not (tmp_path / "board.yaml").exists()


def test_a_description_needs_a_model(steady, tmp_path):
    with pytest.raises(UsageError, match="needs a model"):
        steady.reporting().describe("a review", tmp_path / "board.yaml")


def test_each_table_for_the_commentary_has_a_title_and_rows(analyst_on, steady_business, model):
    model.script("All is steady.")
    analyst_on(steady_business, semantic=SEMANTIC, model_characters=2_000, **model.settings).report()
    assert ("Headline figures {" in model.sent, "Too wide" in model.sent, "\\n {" in model.sent) == (True, False, False)


def test_a_description_is_told_what_the_review_covers(with_model, model, tmp_path):
    model.script(GOOD_FILE)
    with_model.reporting().describe("the top 3 in the North", tmp_path / "north.yaml")
    assert "segments part covers: region, rep, customer, channel" in model.sent


def test_a_models_markdown_is_not_printed(with_model, model, report_file):
    model.script(sql("SELECT count(*) AS reps FROM reps"), "There are **3** reps.", "All is *steady*.")
    text = everything(with_model.report(report_file("sections: [{question: Is the team big?}]")))
    assert ("There are 3 reps." in text, "All is steady." in text) == (True, True)
