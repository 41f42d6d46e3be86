import pytest

from salesagent.tools.definition import Tool
from tests.support.model import call

QUESTION = "Which orders look unusual?"


def get_weather(city: str) -> str:
    """Today's forecast for a city."""
    return "Rain."


def offered(request):
    return {tool.get("name", tool["type"]): tool for tool in request["tools"]}


@pytest.fixture
def analyst(shop_on, analyst_on, model):
    return analyst_on(shop_on("sqlite"), tools=[Tool(get_weather, on_demand=True)], **model.settings)


@pytest.mark.parametrize("query", ["get_weather", "the weather in a city"])
def test_a_search_loads_a_tool(analyst, model, query):
    model.script(call("search_tools", query=query), call("get_weather", city="Oslo"), "It rains.")
    assert analyst.ask(QUESTION).text == "It rains."
    assert ["get_weather" in offered(request) for request in model.requests] == [False, True, True]
    assert "get_weather" in offered(model.requests[0])["search_tools"]["description"]


def test_an_unloaded_tool_can_be_called_and_stays_for_the_thread(analyst, model):
    model.script(call("get_weather", city="Oslo"), "It rains.", "Yes.")
    thread = analyst.thread()
    thread.ask(QUESTION)
    thread.ask("Are you sure?")
    assert model.outputs() == ["Rain."]
    assert "get_weather" in offered(model.requests[-1])
