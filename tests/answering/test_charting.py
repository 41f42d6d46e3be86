import pytest

from tests.support.model import sql


def test_the_kind_asked_for_leaves_the_numbers_as_they_are(demo):
    plain, charted = (demo.ask(f"revenue by region last year{words}").results[-1] for words in ("", " as a pie chart"))
    assert (charted.rows, charted.chart, plain.chart) == (plain.rows, "pie", None)


def test_a_follow_up_redraws_the_last_answer_and_the_thread_goes_on(demo):
    thread = demo.thread()
    first = thread.ask("revenue by region last year")
    redrawn = thread.ask("show that as a pie chart")
    assert (redrawn.text, redrawn.results[-1].chart) == (first.text, "pie")
    assert thread.ask("only Footwear").results[-1].reading.subject == "revenue by region"
    assert demo.ask("show that as a pie chart").status == "declined"


def test_a_kind_that_would_mislead_costs_a_notice(demo):
    answer = demo.ask("pie chart of margin by region")
    assert (answer.status, answer.results[-1].chart) == ("answered", None)
    assert "bar" in answer.notices[0]


@pytest.mark.parametrize(
    ("question", "rows"), [("plot revenue last year", 12), ("line chart of orders last month", 31)]
)
def test_a_chart_of_one_number_shows_its_course(demo, question, rows):
    assert len(demo.ask(question).results[-1].rows) == rows


def test_the_agents_answer_gets_the_kind_too(analyst_on, model):
    model.script(sql("SELECT channel, count(*) AS orders FROM orders GROUP BY 1"), "Here are the orders.")
    assert (
        analyst_on(**model.settings).ask("Which doors do orders come through, as a pie chart?").results[-1].chart
        == "pie"
    )


@pytest.mark.parametrize(
    ("name", "start"), [("a.png", b"\x89PNG"), ("a.pdf", b"%PDF"), ("a.md", b"# Revenue by region")]
)
def test_ask_draws_and_saves(cli, tmp_path, name, start):
    assert "████" in cli("ask", "revenue by region", "-o", name).stdout
    assert (tmp_path / name).read_bytes().startswith(start)


def test_ask_saves_nothing_but_an_answer(cli, tmp_path):
    assert cli("ask", "revenue by region", "-o", "a.docx").returncode == 2
    assert cli("ask", "what is love", "-o", "a.pdf").returncode == 3
    assert list(tmp_path.iterdir()) == []


def test_a_follow_up_narrows_an_analysis(demo):
    thread = demo.thread()
    thread.ask("Why did revenue change last quarter?")
    assert thread.ask("only Europe").text == demo.ask("Why did revenue in Europe change last quarter?").text


def test_a_chart_outlasts_a_question_back(demo):
    for question in ("revenue for Ridgeline by region", "how many products did we sell by region"):
        thread = demo.thread()
        assert thread.ask(f"{question} as a bar chart").status == "clarify"
        assert thread.ask("1").results[-1].chart == "bar"


@pytest.mark.parametrize(("days", "step"), [(60, "day"), (90, "month")])
def test_a_chart_and_a_trend_take_the_same_step(demo, days, step):
    for question in (f"plot revenue in the last {days} days", f"revenue trend in the last {days} days"):
        assert demo.ask(question).results[-1].columns[0] == step
