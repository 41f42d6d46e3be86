"""The checks as a question meets them."""

import json

import pytest

from salesagent import Finding, strict_json
from salesagent.checks import running
from salesagent.checks.figures import check_figures
from tests.support.model import call, sql

FANNED_OUT = "SELECT sum(o.total) AS revenue FROM orders o JOIN order_items i ON i.order_id = o.id"  # 750.24
SOUND = "SELECT sum(total) AS revenue FROM orders"  # 629.74
QUESTION = "What have we got on the books, all things considered?"


@pytest.fixture
def analyst(shop, analyst_on, model):
    return analyst_on(shop, **model.settings)


def test_a_finding_goes_back_to_the_model_to_repair(analyst, model):
    model.script(sql(FANNED_OUT), sql(SOUND), "Revenue is 629.74.")
    answer = analyst.ask(QUESTION)
    assert model.outputs()[0]["findings"][0]["code"] == "join_fanout"
    assert "750" not in model.sent
    assert (answer.text, [result.sql for result in answer.results]) == ("Revenue is 629.74.", [SOUND])
    assert [(figure.text, figure.result, figure.cells) for figure in answer.figures] == [("629.74", 0, [(0, 0)])]


@pytest.mark.parametrize(
    "insisting", [[], [sql(FANNED_OUT)], [call("set_aside_finding", code="join_fanout", reason="Trust me.")]]
)
def test_a_number_with_a_standing_finding_is_never_the_answer(analyst, model, insisting):
    model.script(sql(FANNED_OUT), *insisting, "Revenue is 750.24.")
    events = list(analyst.events(QUESTION))
    answer = events[-1]
    assert (answer.status, answer.results[-1].sql) == ("declined", FANNED_OUT)
    assert answer.results[-1].findings[0].message in answer.text
    assert "750" not in strict_json.dumps(events)


def test_only_an_unconfirmed_finding_can_be_set_aside_and_it_stays_in_view(analyst, model, monkeypatch):
    monkeypatch.setattr(
        running, "check_query", lambda *_: [Finding("join_fanout", "It may repeat rows.", confirmed=False)]
    )
    model.script(sql(SOUND), "Revenue is 629.74.")
    assert analyst.ask(QUESTION).status == "declined"
    model.script(
        sql(SOUND), call("set_aside_finding", code="join_fanout", reason="There is no join."), "Revenue is 629.74."
    )
    answer = analyst.ask(QUESTION)
    assert (answer.status, answer.results[-1].findings[0].set_aside) == ("answered", "There is no join.")


def test_a_person_gets_their_rows_with_the_findings(analyst, shop, cli):
    result = analyst.sql(FANNED_OUT)
    assert (float(result.rows[0][0]), result.findings[0].code) == (pytest.approx(750.24), "join_fanout")
    for more in ([], ["-o", "out.csv"]):
        assert "Check (join_fanout)" in cli("sql", FANNED_OUT, "--db", shop.url(), *more).stdout


def test_the_model_gets_one_chance_to_correct_a_figure(analyst, model):
    model.script(sql(SOUND), "Revenue is 999.99.", "Revenue is about 630.")
    assert analyst.ask(QUESTION).text == "Revenue is about 630."
    assert "999.99" in model.requests[-1]["input"][-1]["content"]


def test_after_that_code_writes_the_summary(analyst, model):
    model.script(sql(SOUND), "Revenue is 999.99.", "Revenue is 999.99, really.")
    events = list(analyst.events(QUESTION))
    assert (events[-1].status, events[-1].text) == ("answered", "The result is revenue: 629.74.")
    assert [figure.text for figure in events[-1].figures] == ["629.74"]
    assert "999" not in strict_json.dumps(events)


@pytest.mark.parametrize(
    "reply",
    [
        "| region | revenue |\n|---|---|\n| North | 4,321 |",
        call("ask_or_decline", status="clarify", message="Is 4,321 enough?"),
    ],
)
def test_figures_with_no_query_behind_them_are_not_shown(analyst, model, reply):
    model.script(reply, reply)
    answer = analyst.ask(QUESTION)
    assert answer.status == "declined"
    assert "4,321" not in answer.text


def test_the_wording_of_a_metric_query_is_checked_too(analyst_on, demo, model):
    model.script("Europe led with $9.9M.", "Europe led with $8.8M.")
    answer = analyst_on(**model.settings).ask("revenue by region last quarter")
    assert (answer.text, answer.usage.requests) == (demo.ask("revenue by region last quarter").text, 2)


def test_a_follow_up_may_quote_an_earlier_result(analyst, model):
    model.script(sql(SOUND), "See the table.", "It was 629.74.")
    thread = analyst.thread()
    thread.ask(QUESTION)
    assert thread.ask("Say again?").text == "It was 629.74."


def test_a_users_own_tool_can_back_a_figure(shop, analyst_on, model):
    def get_inventory(sku: str) -> int:
        """Units on hand."""
        return 42

    model.script(call("get_inventory", sku="a"), "There are 42 on hand.")
    assert analyst_on(shop, tools=[get_inventory], **model.settings).ask(QUESTION).text == "There are 42 on hand."


def test_the_terminal_says_how_many_figures_were_checked(cli, shop, model):
    model.script(sql(SOUND), "Revenue is 629.74.")
    assert "Checked: 1 figure traced" in cli("ask", QUESTION, "--db", shop.url(), env=model.environment).stdout


def test_codes_own_summary_traces_too(demo):
    answer = demo.ask("revenue by region last quarter")
    assert [figure.cells for figure in answer.figures][1:] == [[(0, 1)], [(3, 1)]]
    assert all(answer.text.startswith(figure.text, figure.start) for figure in answer.figures)
    assert json.loads(strict_json.dumps(answer))["figures"][0]["derivation"]


@pytest.mark.parametrize(
    "question",
    [
        "revenue by region last quarter",
        "top 5 customers by units",
        "monthly revenue in 2025",
        "revenue in 2026 vs 2025",
        "revenue growth by category in 2026",
        "margin in Q4 2026 vs Q4 2025",
        "what share of revenue is Footwear",
        "share of revenue by channel",
        "products with revenue over 900k",
    ],
)
def test_what_code_writes_would_pass_as_a_models_text(demo, question):
    answer = demo.ask(question)
    assert check_figures(answer.results[0].reading.headline, answer.results, [question]).misses == []


@pytest.mark.parametrize(
    "stating", ["SELECT 98765 AS revenue", "SELECT name, 98000 + 765 AS revenue FROM customers LIMIT 1"]
)
def test_a_number_that_the_model_selects_as_a_constant_backs_nothing(shop_on, analyst_on, model, stating):
    model.script(sql(stating), "Revenue was 98,765.", "Revenue was 98,765.")
    answer = analyst_on(shop_on("sqlite"), **model.settings).ask("Which orders look unusual?")
    assert answer.status == "declined"
    assert "98,765" not in answer.text
