import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import pytest

from salesagent import tool
from salesagent.web import conversations, limits
from tests.support.databases import ENDLESS
from tests.support.model import call, error
from tests.support.waiting import eventually
from tests.web.serving import SHOP, rows

OPEN_QUESTION = "Which of them seems happiest?"


def test_a_question_and_its_follow_up(web):
    first = web.ask("Revenue by region in 2025")
    assert (first["status"], first["turn"], rows(first)) == ("answered", 0, [["Europe", 2200], ["Asia", 830]])
    second = web.ask("and in 2024?", first["thread"])
    assert (second["thread"], second["turn"], rows(second)) == (first["thread"], 1, [["Europe", 100.25]])


def test_the_stream_has_steps_and_ends_in_the_same_answer(web):
    with web.events("/api/ask", {"question": "Revenue by region"}) as events:
        names, data = zip(*events, strict=True)
    assert names == ("step", "step", "result", "answer")
    assert {**data[-1], "thread": ""} == {**web.ask("Revenue by region"), "thread": ""}


def test_a_write_is_refused_in_both_forms(web):
    refusal = web.post("/api/sql", json={"sql": "DELETE FROM orders"})
    assert (refusal.status_code, "DELETE is not allowed" in refusal.json()["error"]) == (422, True)
    with web.events("/api/sql", {"sql": "DELETE FROM orders"}) as events:
        assert list(events)[-1] == ("error", {**refusal.json(), "status": 422})
    assert rows(web.json("POST", "/api/sql", {"sql": "SELECT count(*) FROM orders"})) == [[8]]


@pytest.mark.parametrize(
    "parts",
    [
        {"period": "0001-01-01", "compare": "last year"},
        {"period": {"start": "9999-12-31"}},
        {"metrics": ["-" * 3000 + "revenue"]},
        {"grain": "hour"},
    ],
)
def test_a_metric_query_that_makes_no_sense_is_refused(web, parts):
    assert web.post("/api/measure", json={"query": {"metrics": ["revenue"], **parts}}).status_code == 422


def test_long_numbers_keep_every_digit(serve, create_on):
    web = serve(create_on("postgres", SHOP).url())
    response = web.post(
        "/api/sql?display=true", json={"sql": "SELECT 9007199254740993 AS units, 123456789012345.67 AS amount"}
    )
    assert "[[9007199254740993,123456789012345.67]]" in response.text
    assert response.json()["results"][0]["display"]["cells"] == [["9,007,199,254,740,993", "123,456,789,012,345.67"]]


def test_a_model_that_fails_is_a_bad_gateway(serve, model):
    model.script(error(401, "Bad key sk-planted."))
    response = serve(**model.settings, api_key="sk-planted").post("/api/ask", json={"question": OPEN_QUESTION})
    assert (response.status_code, "sk-planted" in response.text) == (502, False)


def test_a_slow_query_holds_nobody_up_and_hanging_up_frees_it(web, endless_runs):
    with web.events("/api/sql", {"sql": ENDLESS}) as events:
        next(events)
        eventually(lambda: endless_runs)
        assert rows(web.ask("Revenue in 2025")) == [[3030]]
        assert web.outcomes("run_sql") == []
    eventually(lambda: web.outcomes("run_sql") == ["cancelled"])


def test_a_json_caller_who_gives_up_frees_the_query_too(web, endless_runs):
    with closing(HTTPConnection(web.base_url.host, web.base_url.port)) as caller:
        headers = {"Authorization": web.headers["Authorization"], "Content-Type": "application/json"}
        caller.request("POST", "/api/sql", json.dumps({"sql": ENDLESS}), headers)
        eventually(lambda: endless_runs)
    eventually(lambda: web.outcomes("run_sql") == ["cancelled"])


def test_a_conversation_takes_one_question_at_a_time(web, monkeypatch):
    monkeypatch.setattr(conversations, "_STOPPING_SECONDS", 0.01)
    thread = web.ask("revenue")["thread"]
    with web.events("/api/sql", {"sql": ENDLESS, "thread": thread}) as events:
        next(events)
        assert web.post("/api/ask", json={"question": "by region", "thread": thread}).status_code == 409
        assert web.delete(f"/api/threads/{thread}").status_code == 409


def test_people_who_ask_at_once_get_their_own_follow_ups(web):
    expected = {"France": 400, "Spain": 1800, "Japan": 800, "India": 30}

    def converse(country):
        return rows(web.ask("in 2025", web.ask(f"Revenue in {country}")["thread"]))[0][0]

    with ThreadPoolExecutor(12) as pool:
        assert list(pool.map(converse, [*expected] * 3)) == [*expected.values()] * 3


@pytest.mark.parametrize("allow", [True, False, None], ids=["allowed", "denied", "with no stream"])
def test_a_tool_runs_only_once_it_is_allowed(serve, model, allow):
    ran = []

    def notify(number: int) -> str:
        """Tell a rep."""
        ran.append(number)
        return "told"

    model.script(call("notify", number=2**53 + 1), "Done.")
    web = serve(**model.settings, tools=[tool(notify, approval="always")])
    if allow is None:
        web.ask(OPEN_QUESTION)
    else:
        with web.events("/api/ask", {"question": OPEN_QUESTION}) as events:
            request = next(data for name, data in events if name == "approval")
            assert (request["tool"], request["text"], ran) == ("notify", '{"number":9007199254740993}', [])
            decisions = [web.post(f"/api/approvals/{request['id']}", json={"allow": said}) for said in (allow, True)]
            assert ([decision.status_code for decision in decisions], list(events)[-1][0]) == ([204, 404], "answer")
    assert ran == ([2**53 + 1] if allow else [])


def test_a_call_that_nobody_decides_on_is_denied(serve, model, monkeypatch):
    def notify() -> str:
        return "told"

    monkeypatch.setattr(limits, "APPROVAL_SECONDS", 0.05)
    model.script(call("notify"), "I could not.")
    web = serve(**model.settings, tools=[tool(notify, approval="always")])
    with web.events("/api/ask", {"question": OPEN_QUESTION}) as events:
        late = dict(events)["approval"]["id"]
    assert (web.outcomes("notify"), web.post(f"/api/approvals/{late}", json={"allow": True}).status_code) == (
        ["denied"],
        404,
    )
