import json

import pytest

from tests.support.model import call, sql


@pytest.mark.parametrize(
    "question", ["What was revenue by region last quarter?", "revenue, units and margin by customer and month"]
)
def test_an_understood_question_costs_one_small_request(analyst_on, demo, model, question):
    model.script("The table has it all.")
    answer = analyst_on(**model.settings).ask(question)
    assert (answer.text, answer.usage.requests) == ("The table has it all.", 1)
    assert answer.results[-1].rows == demo.ask(question).results[-1].rows
    assert len(json.dumps(model.requests[0])) <= 2_500
    assert json.loads(model.requests[0]["input"][0]["content"].partition("\n")[2])["rows"]


def test_the_request_carries_totals_that_code_computed(analyst_on, demo, model):
    model.script("See the table.")
    analyst_on(**model.settings).ask("revenue by customer in 2026")
    view = json.loads(model.requests[0]["input"][0]["content"].partition("\n")[2])
    assert "left_out" in view
    assert view["totals_of_the_rows"]["revenue"] == pytest.approx(demo.ask("revenue in 2026").results[-1].rows[0][0])


def test_a_rejected_reading_starts_the_agent(analyst_on, model):
    model.script(call("reject_reading"), sql("SELECT 'agent'"), "Done.")
    answer = analyst_on(**model.settings).ask("revenue by region")
    assert [result.rows for result in answer.results] == [[("agent",)]]
    assert answer.usage.requests == 3


def test_an_empty_period_is_not_given_to_the_model(analyst_on, model):
    answer = analyst_on(**model.settings).ask("revenue in 2015")
    assert (answer.status, model.requests) == ("declined", [])
    assert "covers 1 Jan 2024 to 2 Jan 2027" in answer.text


def test_the_agent_sees_what_the_reader_answered_before(analyst_on, model):
    model.script("See the table.", "I cannot say.")
    thread = analyst_on(**model.settings).thread()
    thread.ask("revenue by region last year")
    thread.ask("Does that surprise you?")
    assert "revenue by region last year" in model.requests[1]["input"][1]["content"]
    assert "ordered_on >= '2026-01-01'" in model.requests[1]["input"][2]["content"]
