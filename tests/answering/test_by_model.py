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


CARD = "4111 1111 1111 1111"
NOTES = f"""CREATE TABLE sales (day date, customer text, amount numeric);
    INSERT INTO sales VALUES ('2026-01-05', '{CARD}', 70), ('2026-01-06', 'Acme', 20)"""


def test_a_secret_in_words_that_code_wrote_is_not_sent_with_a_follow_up(analyst_on, create_on, model):
    thread = analyst_on(create_on("sqlite", NOTES), **model.settings).thread()
    assert CARD in thread.sql("SELECT customer, amount FROM sales").text
    model.script(sql("SELECT customer, amount FROM sales"), "Acme has 70.", "Acme has 70.", "I cannot say.")
    assert CARD in thread.ask("Who stands out?").text
    thread.ask("Does that surprise you?")
    assert (len(model.requests), "4111" in model.sent) == (4, False)


def test_the_model_words_the_question_that_a_reply_settles(analyst_on, model):
    model.script("See the table.")
    thread = analyst_on(**model.settings).thread()
    assert thread.ask("how many products did we sell").status == "clarify"
    assert thread.ask("1").text == "See the table."
    assert model.requests[0]["input"][0]["content"].startswith("how many products did we sell\n")


def test_the_terminal_says_how_to_change_a_definition_after_a_models_words(cli, model):
    model.script("See the table.")
    shown = cli("ask", "revenue by region", env=model.environment).stdout
    assert ("Defined:" in shown, shown.count("To change a definition")) == (True, 1)


def test_a_secret_in_a_note_is_not_sent(analyst_on, create_on, model):
    model.script("See the table.")
    tied = create_on("sqlite", f"{NOTES}, ('2026-01-07', '1 Stop', 70)")
    answer = analyst_on(tied, **model.settings).ask("top customer by revenue")
    assert (CARD in " ".join(answer.results[-1].reading.notes), "4111" in model.sent) == (True, False)
