"""Hosted programs on the wire, and falling back from whatever a model rejects."""

import json

import pytest

from salesagent import ModelError
from salesagent.agent.abilities import Abilities
from salesagent.agent.programs import running
from salesagent.agent.providers import choose_provider
from salesagent.settings import load_settings
from tests.support.model import Http, call, error, hosted_program, offered, sql

QUESTION = "Which orders look unusual?"
COUNT = "SELECT count(*) AS orders FROM orders"
PROGRAMS = "programmatic_tool_calling"


def get_stock(sku: str) -> int:
    """Units on hand."""
    return int(sku)


@pytest.mark.parametrize(
    ("settings", "is_hosted"),
    [
        ({"model": "m", "api_key": "k"}, True),
        ({"model": "m", "api_key": "k", "programs": "local"}, False),
        ({"model": "m", "api_key": "k", "api": "chat"}, False),
        ({"azure_deployment": "any", "azure_endpoint": "https://gateway.example", "azure_api_key": "k"}, True),
        ({"model": "m", "base_url": "https://server.example/v1"}, False),
        ({"model": "m", "base_url": "https://server.example/v1", "programs": "hosted"}, True),
    ],
)
def test_only_openai_and_azure_are_taken_to_host_programs(settings, is_hosted):
    loaded = load_settings(**settings)
    assert Abilities(choose_provider(loaded), loaded).has(PROGRAMS) is is_hosted


def test_a_program_may_pause_any_number_of_times_and_every_item_is_replayed(on_route, model):
    replies = hosted_program(
        "code", *([call("get_stock", sku=sku)] for sku in [*"123456789", "1", "1", "x"]), result=""
    )
    model.script(*replies, "Done.")
    assert on_route("hosted", tools=[get_stock]).ask(QUESTION).text == "Done."
    tools, items = offered(model.requests[0]), model.requests[-1]["input"][2:]
    assert (PROGRAMS in tools, "run_python" in tools, "allowed_callers" in tools["ask_or_decline"]) == (
        True,
        False,
        False,
    )
    assert (
        tools["run_sql"]["allowed_callers"] == tools["query_metrics"]["allowed_callers"] == ["direct", "programmatic"]
    )
    assert list(tools["run_sql"]["output_schema"]["properties"]) == ["error", "columns", "rows", "truncated"]
    assert tools["get_stock"]["output_schema"]["properties"]["result"] == {"type": "integer"}
    outputs = [item for item in items if item["type"] == "function_call_output"]
    assert [item for item in items if item not in outputs] == [item for reply in replies for item in reply]
    assert [item["caller"] for item in outputs] == [replies[0][-1]["caller"]] * 12
    assert model.outputs()[-2] == {"result": 1}
    assert "ValueError" in model.outputs()[-1]["error"]


def test_a_program_that_never_ends_is_stopped(on_route, model, monkeypatch):
    monkeypatch.setattr(running, "MOST_CALLS", 5)
    model.script(*hosted_program("code", *([call("get_stock", sku="1")] for _ in range(30)), result=""))
    assert on_route("hosted", tools=[get_stock], max_requests=3).ask(QUESTION).status == "declined"
    assert len(model.requests) == 8


@pytest.mark.parametrize(
    "rejection",
    [
        error(400, f"Tool '{PROGRAMS}' is not supported with gpt-5.4-mini."),
        error(400, "Unknown parameter: 'tools[0].allowed_callers'."),
        error(400, f"Invalid value: '{PROGRAMS}'. Supported values are: 'function' and 'tool_search'."),
        lambda request: Http(
            400, {"error": {"message": "Invalid.", "param": f"tools[{len(request['tools']) - 1}].type"}}
        ),
    ],
)
def test_a_rejection_falls_back_unnoticed_and_is_remembered(on_route, model, rejection):
    model.script(rejection, sql(COUNT), "There are 7.", "Hello.", "Hello.")
    answer = on_route("hosted").ask(QUESTION)
    assert (answer.text, answer.notices, answer.usage.requests) == ("There are 7.", [], 2)
    on_route("hosted").ask(QUESTION)
    for request in model.requests[1:]:
        assert {"run_python", "tool_search"} <= offered(request).keys()
        assert not any(word in json.dumps(request) for word in (PROGRAMS, "allowed_callers", "output_schema"))
    model.azure["azure_deployment"] = "another"
    on_route("hosted").ask(QUESTION)
    assert PROGRAMS in offered(model.requests[-1])


def test_an_old_model_loses_one_ability_after_another(on_route, model):
    messages = [
        f"{PROGRAMS} is not supported",
        "Tool 'tool_search' is not supported",
        "Encrypted content is not supported",
    ]
    model.script(*(error(400, text) for text in messages), "Hello.", "Hello.")
    assert [on_route("hosted").ask(QUESTION).text for _ in range(2)] == ["Hello."] * 2
    assert model.requests[3] == model.requests[4]
    assert {tool["type"] for tool in model.requests[4]["tools"]} == {"function"}
    assert "include" not in model.requests[4]


def test_another_error_is_not_taken_for_a_rejection(on_route, model):
    model.script(error(400, "Something else."), "Hello.")
    with pytest.raises(ModelError, match="Something else"):
        on_route("hosted").ask(QUESTION)
    on_route("hosted").ask(QUESTION)
    assert PROGRAMS in offered(model.requests[-1])
