import json

import pytest

from salesagent import tool
from tests.support.model import call, offered, python, sql

QUESTION = "Which orders look unusual?"


@tool(on_demand=True)
def get_weather(city: str) -> str:
    """Today's rain and sun in a city."""
    return "Rain."


def numbered(n):
    def function(account: str, year: int | None = None) -> int:
        return n

    function.__name__, function.__doc__ = f"ledger_report_{n}", f"Reads the ledger of branch office {n}."
    return function


def searching(route, query):
    if route == "local":
        return call("search_tools", query=query)
    return {
        "type": "tool_search_call",
        "id": "ts_1",
        "call_id": "s",
        "execution": "client",
        "arguments": {"query": query},
    }


@pytest.mark.parametrize("query", ["get_weather", "rain in a city"])
def test_a_search_loads_a_tool(on_route, model, query):
    model.script(searching("local", query), call("get_weather", city="Oslo"), "It rains.")
    assert on_route("local", tools=[get_weather]).ask(QUESTION).text == "It rains."
    assert ["get_weather" in offered(request) for request in model.requests] == [False, True, True]
    assert "get_weather" in offered(model.requests[0])["search_tools"]["description"]


def test_the_services_own_search_is_answered_with_the_definitions(on_route, model):
    model.script(search := searching("hosted", "weather"), call("get_weather", city="Oslo"), "It rains.")
    assert on_route("hosted", tools=[get_weather]).ask(QUESTION).text == "It rains."
    asked, found = model.requests[2]["input"][2:4]
    assert (asked, found["type"], found["call_id"], found["execution"]) == (search, "tool_search_output", "s", "client")
    assert [(loaded["name"], loaded["defer_loading"]) for loaded in found["tools"]] == [("get_weather", True)]
    assert model.requests[0]["tools"] == model.requests[2]["tools"]
    assert "get_weather" in offered(model.requests[0])["tool_search"]["description"]


def test_an_unloaded_tool_can_be_called_and_stays_for_the_thread(on_route, route, model):
    model.script(call("get_weather", city="Oslo"), "It rains.", "Yes.")
    thread = on_route(route, tools=[get_weather]).thread()
    thread.ask(QUESTION)
    thread.ask("Are you sure?")
    assert model.outputs() == ["Rain."]
    assert "get_weather" in offered(model.requests[-1])


def test_a_local_program_can_call_an_unloaded_tool(on_route, model):
    model.script(python("get_weather('Oslo')"), "It rains.")
    on_route("local", tools=[get_weather]).ask(QUESTION)
    assert model.outputs() == ["Rain."]


def test_a_hundred_tools_hardly_grow_the_first_request_and_each_can_be_found(on_route, route, model):
    model.script("Hello.", searching(route, "ledger of office 73"), call("ledger_report_73", account="a"), "It is 73.")
    on_route(route).ask(QUESTION)
    assert on_route(route, tools=[numbered(n) for n in range(100)]).ask(QUESTION).text == "It is 73."
    assert model.sizes[1] < 1.02 * model.sizes[0]
    assert json.dumps(model.requests[2]).count("branch office") == 1
    assert "branch office 73" in json.dumps(model.requests[2])


@pytest.mark.parametrize(("tables", "most"), [(30, 16_000), (500, 22_000)])
def test_a_free_question_stays_small(on_route, route, create_on, model, tables, most):
    columns = ", ".join(f"measure_number_{n} numeric" for n in range(20))
    script = "".join(f"CREATE TABLE ledger_{n} (id int PRIMARY KEY, {columns});" for n in range(tables))
    script += "CREATE TABLE orders (id int PRIMARY KEY, ordered_on date, amount numeric); INSERT INTO orders VALUES (1, '2026-01-01', 5)"
    model.script(sql("SELECT * FROM orders"), "See the table.")
    answer = on_route(route, create_on("sqlite", script)).ask(QUESTION)
    assert "query_metrics" in offered(model.requests[0])
    assert answer.usage.requests == 2
    assert len(json.dumps(model.requests)) <= most
