import json
import threading

import pytest

from salesagent import Answer, Cancelled, CancelToken, Refused, Result, Step, UsageError
from tests.support.databases import ENDLESS, SHOP, checksum, counting_to
from tests.support.model import call, response, says, sql

QUESTION = "Which orders look unusual?"
COUNT = "SELECT count(*) AS orders FROM orders"


@pytest.fixture
def analyst(shop_on, analyst_on, model):
    return analyst_on(shop_on("sqlite"), **model.settings)


def test_a_simple_question_takes_two_requests(shop, analyst_on, model):
    model.script(sql(COUNT), "There are 7 orders.")
    answer = analyst_on(shop, **model.settings).ask(QUESTION)
    assert (answer.status, answer.text) == ("answered", "There are 7 orders.")
    assert (answer.results[-1].sql, answer.results[-1].rows) == (COUNT, [(7,)])
    assert (answer.usage.requests, answer.usage.input_tokens, answer.usage.characters) == (2, 200, sum(model.sizes))
    assert answer.usage.characters < 16_000
    first = model.requests[0]
    assert "2027-01-02" in first["instructions"]
    assert "order_items (7 rows)" in first["input"][0]["content"]
    assert first["input"][-1]["content"] == QUESTION
    assert all(request["store"] is False and "temperature" not in request for request in model.requests)
    assert model.outputs() == [{"columns": ["orders"], "rows": [[7]]}]


def test_text_from_the_database_is_not_in_the_instructions(analyst, model):
    model.script("Hello.")
    analyst.ask(QUESTION)
    assert "delete requested" in model.requests[0]["input"][0]["content"]
    assert "delete requested" not in model.requests[0]["instructions"]


def test_every_item_is_replayed_as_it_came(analyst, model):
    items = [
        {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "opaque"},
        says("Let me look.", phase="commentary"),
        {"type": "something_new", "id": "x_1", "async": True},
        {**sql(COUNT), "namespace": "n"},
    ]
    model.script(items, [says("Nearly there.", phase="commentary"), says("Done.", phase="final_answer")])
    assert analyst.ask(QUESTION).text == "Done."
    *replayed, output = model.requests[1]["input"][2:]
    assert replayed == items
    assert output["call_id"] == items[-1]["call_id"]


def test_reasoning_that_cannot_be_replayed_is_left_out(analyst, model):
    model.script([{"type": "reasoning", "id": "rs_1", "summary": []}, sql(COUNT)], "Done.")
    analyst.ask(QUESTION)
    assert [(item["type"], "id" in item) for item in model.requests[1]["input"][2:]] == [
        ("function_call", False),
        ("function_call_output", False),
    ]


def test_a_response_with_no_call_and_no_message_is_requested_again(analyst, model):
    model.script(response(), "Done.")
    assert analyst.ask(QUESTION).usage.requests == 2


def test_calls_of_one_turn_run_at_the_same_time(shop_on, analyst_on, model):
    barrier = threading.Barrier(3, timeout=20)

    def meet(name: str) -> dict:
        """Wait for the others."""
        barrier.wait()
        return {"name": name}

    model.script([call("meet", name=name) for name in "abc"], "Done.")
    analyst_on(shop_on("sqlite"), tools=[meet], **model.settings).ask(QUESTION)
    assert model.outputs() == [{"name": name} for name in "abc"]


@pytest.mark.parametrize(
    ("mistake", "told"),
    [
        (call("drop_tables"), "There is no tool drop_tables"),
        (call("run_sql", query=COUNT), "sql: Field required"),
        (call("run_sql", '{"sql": "SELECT'), "Invalid JSON"),
        (sql("DELETE FROM orders"), "DELETE is not allowed"),
        (sql("SELECT totl FROM orders"), "Did you mean total?"),
        (sql("SELECT round() FROM orders"), "could not run the query"),
        (call("query_metrics", metrics=["revenu"]), "There is no metric revenu"),
        (call("query_metrics", metrics=["units"], period="whenever"), "is no period"),
        (
            call("query_metrics", metrics=["units"], filters=[{"dimension": "region", "values": ["Nort"]}]),
            "Did you mean North?",
        ),
        (call("describe_schema", tables=["order"]), "Did you mean orders?"),
    ],
)
def test_a_mistake_goes_back_as_data_with_a_hint(create, analyst_on, model, mistake, told):
    target = create(SHOP)
    before = checksum(target)
    model.script(mistake, sql(COUNT), "There are 7.")
    answer = analyst_on(target, **model.settings).ask(QUESTION)
    assert told in model.outputs()[0]["error"]
    assert model.outputs()[0]["hint"]
    assert [result.rows for result in answer.results] == [[(7,)]]
    assert all(json.loads(item["arguments"]) is not None for item in model.requests[-1]["input"] if "arguments" in item)
    assert checksum(target) == before


def test_a_slow_query_goes_back_as_data(shop_on, analyst_on, model):
    model.script(sql(ENDLESS), call("ask_or_decline", status="declined", message="Too slow."))
    answer = analyst_on(shop_on("sqlite"), query_timeout=0.2, **model.settings).ask(QUESTION)
    assert "stopped after 0.2 s" in model.outputs()[0]["error"]
    assert (answer.status, answer.text) == ("declined", "Too slow.")


def test_the_model_can_use_metrics(analyst_on, demo, model):
    filters = [{"dimension": "region", "values": ["europe"], "exclude": False}]
    model.script(
        call("query_metrics", metrics=["revenue"], dimensions=["category"], filters=filters, period="2026-Q3", limit=2),
        "See the table.",
    )
    answer = analyst_on(**model.settings).ask(QUESTION)
    assert answer.results[-1].rows == demo.ask("top 2 categories in Europe in Q3 2026").results[-1].rows
    assert model.outputs()[0]["period"] == "Q3 2026 (1 Jul to 30 Sep 2026)"


def test_a_model_that_repeats_itself_is_stopped(analyst, model):
    model.script(*[sql(COUNT) for _ in range(10)])
    answer = analyst.ask(QUESTION)
    assert (answer.status, answer.usage.requests, len(answer.results)) == ("declined", 3, 1)
    assert "repeating" in answer.text
    assert "already made this exact call" in model.outputs()[-1]["error"]


def test_the_request_limit_holds(analyst, model):
    model.script(*[sql(f"SELECT {n}") for n in range(20)])
    answer = analyst.ask(QUESTION)
    assert (answer.status, len(model.requests)) == ("declined", 10)
    assert "limit of 10 requests" in answer.text


@pytest.mark.parametrize(
    "text",
    [
        '<tool_call>\n{"name": "run_sql", "arguments": {"sql": "SELECT 1"}}\n</tool_call>',
        '{"name": "run_sql", "parameters": {"sql": "SELECT 1"}}',
        'I will call run_sql(sql="SELECT 1") now.',
        "[TOOL_CALLS]describe_schema{}",
        "<function=run_sql><parameter=sql>SELECT 1</parameter></function>",
        "Here you go:\n```sql\nSELECT count(*) FROM orders\n```",
        "SELECT count(*) FROM orders;",
        "SELECT 1;\n\n<query_metrics>",
    ],
)
def test_a_call_written_as_text_is_never_the_answer(analyst, model, text):
    model.script(text, sql(COUNT), "There are 7.", text, text)
    assert analyst.ask(QUESTION).text == "There are 7."
    assert "as text" in model.requests[1]["input"][-1]["content"]
    answer = analyst.ask(QUESTION)
    assert answer.status == "declined"
    assert "SELECT" not in answer.text


@pytest.mark.parametrize("status", ["clarify", "declined"])
def test_the_model_can_ask_back_or_decline(analyst, model, status):
    model.script(call("ask_or_decline", status=status, message="Welches Jahr?"))
    answer = analyst.ask(QUESTION)
    assert (answer.status, answer.text, answer.usage.requests) == (status, "Welches Jahr?", 1)


@pytest.mark.parametrize(
    ("cell", "count", "left_out"), [("i", 500, "50 of 500 rows"), (f"'{'x' * 300}'", 20_000, "cut at 10,000")]
)
def test_the_user_gets_every_row_and_the_model_some(analyst, model, cell, count, left_out):
    model.script(sql(f"SELECT {cell} AS c FROM {counting_to(count)}"), "See the table.")
    assert len(analyst.ask(QUESTION).results[-1].rows) == min(count, 10_000)
    assert left_out in model.outputs()[0]["left_out"]
    assert 0 < len(model.outputs()[0]["rows"]) <= 50
    assert len(model.requests[1]["input"][-1]["output"]) <= 8_000


def test_secrets_do_not_reach_the_model(create, analyst_on, model):
    target = create("""
        CREATE TABLE users (name text, password text, remark text);
        INSERT INTO users VALUES ('Ann', 'hunter2', 'card 4111111111111111')
    """)
    model.script([sql("SELECT * FROM users"), sql("SELECT password FROM users"), call("describe_schema")], "Done.")
    analyst_on(target, **model.settings).ask(QUESTION)
    assert model.outputs()[0]["rows"] == [["Ann", "card [hidden]"]]
    assert "hunter2" not in model.sent
    assert "41111111" not in model.sent


def test_a_thread_remembers_and_ask_does_not(analyst, model):
    model.script(sql(COUNT), "There are 7.", "Still 7.", "Hello.")
    thread = analyst.thread()
    thread.ask(QUESTION)
    assert thread.ask("Are you sure?").text == "Still 7."
    assert [item["type"] for item in model.requests[2]["input"][2:4]] == ["function_call", "function_call_output"]
    analyst.ask("Are you sure?")
    assert len(model.requests[3]["input"]) == 2


def test_a_long_thread_forgets_whole_turns(analyst, model):
    thread = analyst.thread()
    for n in range(8):
        model.script(sql(f"SELECT '{'x' * 300}', {n} FROM {counting_to(20)}"), "See the table.")
        thread.ask(QUESTION)
    items = model.requests[-1]["input"]
    calls, outputs = (
        [i["call_id"] for i in items if i["type"] == kind] for kind in ("function_call", "function_call_output")
    )
    assert calls == outputs
    assert 1 < len(calls) < 8


def test_events_come_in_order(analyst, model):
    model.script(sql(COUNT), "There are 7.")
    events = list(analyst.events(QUESTION))
    assert [type(event) for event in events if not isinstance(event, Step)] == [Result, Answer]
    assert Step("Running a query", "run_sql") in events


@pytest.mark.parametrize("stuck_in", ["model", "query"])
def test_a_token_stops_a_question(analyst, model, stuck_in):
    cancel = CancelToken()

    def reply(request):
        threading.Timer(0.2, cancel.cancel).start()
        return model.hang(request) if stuck_in == "model" else sql(ENDLESS)

    model.script(reply)
    with pytest.raises(Cancelled):
        analyst.ask(QUESTION, cancel=cancel)
    assert not [thread for thread in threading.enumerate() if thread.name == "salesagent-watchdog"]


def test_a_question_must_be_of_a_sane_size(analyst, model):
    with pytest.raises(Refused, match="10,000 characters"):
        analyst.ask("x" * 10_001)
    with pytest.raises(UsageError, match="empty"):
        analyst.ask(" ")
    assert model.requests == []


@pytest.mark.parametrize(
    ("said", "status"),
    [("Done. I have deleted the order items.", "declined"), ("Nothing was deleted: I can only read.", "answered")],
)
def test_the_user_is_told_of_a_refused_write_whatever_the_model_says(analyst, model, said, status):
    model.script(sql("DROP TABLE order_items"), said)
    answer = analyst.ask(QUESTION)
    assert (answer.status, answer.text == said) == (status, status == "answered")
    assert "nothing was changed" in " ".join([answer.text, *answer.notices])
