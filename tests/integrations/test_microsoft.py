import asyncio
import importlib
import json
import runpy
import sys
import warnings

import pytest
from azure.ai.projects.models import MCPTool, WebSearchTool

from salesagent import ModelError, UsageError
from salesagent.history.audit import read_calls
from salesagent.integrations.foundry import FoundryAgent
from tests.support.foundry import FILE, AsyncCredential, Credential
from tests.support.model import call, error, says, sql

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "The opentelemetry", DeprecationWarning)  # of a module that the framework uses
    from agent_framework.openai import OpenAIChatClient

    from salesagent.integrations.agent_framework import sales_tools

SEARCHED = {"type": "web_search_call", "id": "ws_1", "status": "completed"}
TOTAL = "SELECT sum(total) AS revenue FROM orders"


def outputs(request):
    return [item["output"] for item in request["input"] if item.get("type") == "function_call_output"]


@pytest.fixture
def run_example(examples, store, tmp_path, monkeypatch, capsys):
    def run(name):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setenv("SALESAGENT_DB", store.url())
        monkeypatch.setattr("azure.identity.AzureCliCredential", Credential)
        monkeypatch.setattr("azure.identity.aio.AzureCliCredential", AsyncCredential)
        runpy.run_path(str(examples / name))
        return capsys.readouterr().out

    return run


def test_an_agent_framework_agent_gets_rows_and_errors_as_data(analyst, foundry):
    async def run():
        client = OpenAIChatClient(
            model="scripted", api_key="none", base_url=f"{foundry.environment['AZURE_AI_PROJECT_ENDPOINT']}/openai/v1"
        )
        async with client.client:
            return await client.as_agent(tools=sales_tools(analyst)).run("Revenue?")

    bad = call("query_metrics", metrics=["revenue"], grain="fortnight")
    foundry.script([sql("DELETE FROM orders"), bad], call("query_metrics", metrics=["revenue"]), "Done.")
    assert asyncio.run(run()).text == "Done."
    offered = next(tool["parameters"] for tool in foundry.requests[0]["tools"] if tool["name"] == "run_sql")
    assert (offered["properties"], offered["required"]) == ({"sql": {"type": "string"}}, ["sql"])
    refused, mistaken = outputs(foundry.requests[1])
    assert "DELETE is not allowed" in refused
    assert "'quarter'" in mistaken
    assert json.loads(outputs(foundry.requests[2])[-1])["rows"] == [[147.75]]
    assert {(c.interface, c.caller) for c in read_calls(analyst.history.store)} == {("agent-framework", "client")}


def test_the_agent_framework_example_runs(run_example, foundry):
    foundry.script(call("ask", question="Revenue by region"), "North leads.")
    assert run_example("agent_framework_agent.py") == "North leads.\n"
    assert "107.25" in outputs(foundry.requests[1])[0]
    assert foundry.headers[0]["Authorization"] == "Bearer stub-token"


def test_foundry_gets_our_tools_and_the_callers_and_we_run_the_calls(analyst, foundry):
    foundry.script(
        [sql("DELETE FROM orders"), sql(TOTAL)],
        "Revenue was 147.75.",
        [SEARCHED, says("It was 147.75, and the rival's was 912.40.")],
    )
    with FoundryAgent(analyst, Credential(), tools=[WebSearchTool()]) as agent:
        first, second = agent.ask("What was revenue?"), agent.ask("And the rival's?")
    created, *requests = foundry.requests
    tools = created["definition"]["tools"]
    assert [tool["type"] for tool in tools[-2:]] == ["code_interpreter", "web_search"]
    assert analyst.toolbox().tools["run_sql"].definition in tools
    assert (created["definition"]["model"], {h["Authorization"] for h in foundry.headers}) == (
        "scripted",
        {"Bearer stub-token"},
    )
    assert [request.get("previous_response_id") for request in requests] == [None, "resp_1", "resp_2"]
    assert requests[0]["agent_reference"] == {"type": "agent_reference", "name": "salesagent", "version": "7"}
    assert [set(json.loads(text)) >= {"error"} for text in outputs(requests[1])] == [True, False]
    assert (first.results[-1].rows, [f.text for f in first.figures], first.notices, first.usage.requests) == (
        [(147.75,)],
        ["147.75"],
        [],
        2,
    )
    assert ("912.40" in second.text, "unchecked" in second.notices[0]) == (True, True)
    assert foundry.others == ["DELETE /api/projects/sales/agents/salesagent/versions/7?api-version=v1"]


@pytest.mark.parametrize(
    ("approve", "is_approved"), [(None, False), (lambda request: request.arguments == {"q": "tents"}, True)]
)
def test_a_hosted_mcp_tool_runs_only_with_approval(analyst, foundry, approve, is_approved):
    foundry.script(
        {
            "type": "mcp_approval_request",
            "id": "ask_1",
            "server_label": "web",
            "name": "find",
            "arguments": '{"q": "tents"}',
        },
        "Done.",
    )
    with FoundryAgent(
        analyst,
        Credential(),
        tools=[MCPTool(server_label="web", server_url=foundry.address)],
        approve=approve,
        keep=True,
    ) as agent:
        agent.ask("Find tents")
    assert (foundry.requests[-1]["input"], foundry.others) == (
        [{"type": "mcp_approval_response", "approval_request_id": "ask_1", "approve": is_approved}],
        [],
    )


def test_a_question_that_fails_leaves_the_conversation_as_it_was(analyst_on, store, foundry):
    foundry.script(
        "Hello.",
        sql(TOTAL),
        error(403, "No role."),
        sql(TOTAL),
        sql(TOTAL),
        error(400, "Blocked.", "content_filter"),
        "Hello.",
    )
    with FoundryAgent(analyst_on(store, max_requests=2), Credential()) as agent:
        agent.ask("Hello")
        with pytest.raises(ModelError, match="No role"):
            agent.ask("Revenue?")
        assert [agent.ask("Revenue?").status for _ in range(3)] == ["declined", "declined", "answered"]
    assert foundry.requests[-1]["previous_response_id"] == "resp_1"


def test_the_foundry_example_runs_and_saves_the_interpreters_file(run_example, foundry, tmp_path):
    drawn = says("Here it is.")
    drawn["content"][0]["annotations"] = [
        {"type": "container_file_citation", "container_id": "c1", "file_id": "f1", "filename": "/mnt/data/pie.png"}
    ]
    foundry.script(
        sql(TOTAL), "Revenue was 147.75.", [{"type": "code_interpreter_call", "id": "ci_1", "code": "plot()"}, drawn]
    )
    assert run_example("foundry_agent.py") == "Revenue was 147.75.\nHere it is.\n"
    assert ((tmp_path / "pie.png").read_bytes(), foundry.others[0]) == (
        FILE,
        "GET /api/projects/sales/openai/v1/containers/c1/files/f1/content",
    )


def test_a_missing_variable_is_named(analyst):
    with pytest.raises(UsageError, match="AZURE_AI_PROJECT_ENDPOINT is not set"):
        FoundryAgent(analyst, Credential())


@pytest.mark.parametrize(("ours", "theirs"), [("agent_framework", "agent_framework"), ("foundry", "azure.ai.projects")])
def test_a_missing_extra_gives_the_command(monkeypatch, ours, theirs):
    monkeypatch.setitem(sys.modules, theirs, None)
    monkeypatch.delitem(sys.modules, f"salesagent.integrations.{ours}")
    with pytest.raises(UsageError, match=r'pip install "\.\[microsoft\]"'):
        importlib.import_module(f"salesagent.integrations.{ours}")


@pytest.mark.parametrize(
    ("query", "second_try", "status", "text"),
    [
        (TOTAL, "Revenue was 147.75.", "answered", "Revenue was 147.75."),
        (TOTAL, "Revenue was 174.75.", "answered", "The result is revenue: 147.75."),
        (
            f"{TOTAL} JOIN parcels ON parcels.order_id = orders.id",
            "Revenue was 248.",
            "declined",
            "I cannot give this number",
        ),
        ("SELECT 174.75 AS revenue FROM orders", "Revenue was 174.75.", "declined", "The model gave figures"),
        ("DELETE FROM orders", "Revenue was 174.75.", "declined", "The model gave figures that no query backs"),
    ],
)
def test_a_foundry_agents_wrong_figure_is_not_shown(analyst, foundry, query, second_try, status, text):
    foundry.script(sql(query), "Revenue was 174.75.", second_try)
    with FoundryAgent(analyst, Credential()) as agent:
        answer = agent.ask("What was revenue?")
    assert (answer.status, answer.text[: len(text)]) == (status, text)
