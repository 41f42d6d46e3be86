import asyncio
import base64
import json
import signal
import subprocess
import sys
from contextlib import asynccontextmanager, suppress

import httpx2
import jsonschema
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from salesagent.history.audit import read_calls
from salesagent.integrations.mcp_server import http_app, mcp_server
from tests.support.databases import ENDLESS, counting_to
from tests.support.documents import fill
from tests.support.mcp_peer import over_http
from tests.support.waiting import eventually

TOTAL = {"sql": "SELECT sum(total) FROM orders"}


@asynccontextmanager
async def connected(url, token="sesame", mode="auto"):
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=60) as http,
        Client(streamable_http_client(url, http_client=http), mode=mode) as client,
    ):
        yield client


def using(opening, work):
    async def run():
        async with opening as client:
            return await work(client)

    return asyncio.run(run())


@pytest.fixture
def url(analyst):
    with over_http(http_app(analyst, "sesame")) as address:
        yield address


def test_the_agents_tools_are_listed_as_read_only_with_optional_arguments(analyst):
    tools = {tool.name: tool for tool in using(Client(mcp_server(analyst)), lambda client: client.list_tools()).tools}
    assert set(tools) >= {"ask", *analyst.toolbox().tools}
    for tool in tools.values():
        jsonschema.Draft202012Validator.check_schema(tool.input_schema)
        assert (tool.annotations.read_only_hint, tool.annotations.open_world_hint) == (True, False)
    assert [
        tools[name].input_schema["required"] for name in ("describe_schema", "run_sql", "query_metrics", "ask")
    ] == [[], ["sql"], ["metrics"], ["question"]]


def closed(schema):
    """It allows only the fields that it names."""
    if not isinstance(schema, dict):
        return schema
    return {key: closed(part) for key, part in schema.items()} | (
        {"additionalProperties": False} if "properties" in schema else {}
    )


def test_each_result_and_failure_fits_its_tools_output_schema(analyst_on, store, tmp_path):
    doubled = "SELECT region, sum(total) FROM orders JOIN parcels ON order_id = orders.id GROUP BY 1"
    documents = fill(tmp_path / "documents", {"tents.md": "The tent warranty is long.", "prices.docx": ""})
    calls = [
        ("describe_schema", {}),
        ("query_metrics", {"metrics": ["revenue"], "dimensions": ["region"], "share": True, "filters": [{"dimension": "region", "values": ["North", "South"]}]}),
        ("explain_change", {"period": "2026-12"}),
        ("search_documents", {"query": "tent"}),
        *(("ask", {"question": question}) for question in ("Revenue by region", "tent warranty")),
        *((name, {"sql": sql}) for name in ("run_sql", "chart") for sql in (doubled, "SELECT region, total FROM orders WHERE id < 3")),
        ("run_sql", {"sql": f"SELECT i FROM {counting_to(300)}"}),
        ("run_sql", {"sql": "DELETE FROM orders"}),
    ]  # fmt: skip

    async def work(client):
        schemas = {tool.name: tool.output_schema for tool in (await client.list_tools()).tools}
        for name, arguments in calls:
            result = await client.call_tool(name, arguments)
            assert (result.is_error, "salesagent init" in result.content[0].text) == ("DELETE" in str(arguments), False)
            jsonschema.validate(result.structured_content, closed(schemas[name]))

    using(Client(mcp_server(analyst_on(store, documents=documents, home=tmp_path))), work)


def test_a_users_own_tool_is_not_called_read_only(analyst_on, store):
    def reorder(sku: str) -> None: ...

    tools = using(Client(mcp_server(analyst_on(store, tools=[reorder]))), lambda client: client.list_tools()).tools
    assert [tool.name for tool in tools if not tool.annotations] == ["reorder"]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_results_are_structured_and_cancelling_stops_the_query(analyst, url, mode):
    async def work(client):
        result = await client.call_tool("query_metrics", {"metrics": ["revenue"], "dimensions": ["region"]})
        assert (
            result.structured_content["rows"]
            == json.loads(result.content[0].text)["rows"]
            == [["North", 107.25], ["South", 40.5]]
        )
        assert (await client.call_tool("run_sql", {"sql": "DROP TABLE orders"})).is_error
        endless = asyncio.create_task(client.call_tool("run_sql", {"sql": ENDLESS}))
        await asyncio.sleep(0.5)
        assert (await client.call_tool("run_sql", TOTAL)).structured_content["rows"] == [[147.75]]
        endless.cancel()
        with suppress(asyncio.CancelledError):
            await endless
        await asyncio.to_thread(eventually, lambda: len(read_calls(analyst.history.store)) == 4)

    using(connected(url, mode=mode), work)
    assert [(call.interface, call.outcome) for call in read_calls(analyst.history.store)] == [
        ("mcp", word) for word in ("done", "refused", "done", "cancelled")
    ]


@pytest.mark.parametrize(
    ("arguments", "says", "is_drawn"),
    [
        ({"sql": "SELECT region, sum(total) AS revenue FROM orders GROUP BY 1", "kind": "pie"}, '"kind":"pie"', True),
        (
            {"tool": "query_metrics", "arguments": {"metrics": ["revenue"], "dimensions": ["region"]}},
            '"kind":"bar"',
            True,
        ),
        (
            {"sql": "SELECT region, sum(total) FROM orders JOIN parcels ON order_id = orders.id GROUP BY 1"},
            "join_fanout",
            False,
        ),
        ({"sql": "SELECT region, sum(total) FROM orders GROUP BY 1", "kind": "forecast"}, "Ask for a", False),
        ({"sql": "DELETE FROM orders"}, "DELETE is not allowed", False),
        ({"tool": "describe_schema"}, "no rows to draw", False),
        ({"kind": "bar"}, "Give either", False),
    ],
)
def test_a_chart_is_drawn_from_a_checked_query(analyst, arguments, says, is_drawn):
    async def work(client):
        jsonschema.validate(
            arguments, next(t.input_schema for t in (await client.list_tools()).tools if t.name == "chart")
        )
        return await client.call_tool("chart", arguments)

    text, *pictures = using(Client(mcp_server(analyst)), work).content
    assert says in text.text
    assert [base64.b64decode(picture.data)[:4] for picture in pictures] == [b"\x89PNG"] * is_drawn


def test_a_chart_shows_no_secret(analyst, monkeypatch):
    drawn = []
    monkeypatch.setattr("salesagent.integrations.charting.to_png", drawn.append)
    arguments = {"sql": "SELECT coalesce(remark, 'none') AS remark, sum(total) AS revenue FROM orders GROUP BY 1"}
    using(Client(mcp_server(analyst)), lambda client: client.call_tool("chart", arguments))
    assert sorted(drawn[0].labels) == ["none", "paid by [hidden]"]


def test_http_needs_the_token_and_a_local_caller(analyst, url):
    body, token = (
        {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "run_sql", "arguments": TOTAL}},
        {"Authorization": "Bearer sesame"},
    )
    tries = [
        {},
        {"Authorization": "Bearer sesam"},
        {**token, "Origin": "https://shop.example"},
        {**token, "Host": "shop.example"},
    ]
    assert [httpx2.post(url, json=body, headers=headers).status_code for headers in tries] == [401, 401, 403, 403]
    assert read_calls(analyst.history.store) == []


def test_the_command_serves_http_with_a_new_token_until_stopped(cli, store):
    with cli.start("mcp", "--db", store.path, "--port", 0) as process:
        try:
            url, token = process.stdout.readline().strip(), process.stdout.readline().split()[-1]
            assert using(connected(url, token), lambda client: client.call_tool("run_sql", TOTAL)).structured_content[
                "rows"
            ] == [[147.75]]
        finally:
            process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=30)[1]


def test_stdout_holds_only_the_protocol_and_closing_stdin_ends_a_query(cli, store):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "run_sql", "arguments": {"sql": ENDLESS}}},
        {"id": 3, "method": "tools/call", "params": {"name": "run_sql", "arguments": {"sql": "SELECT 'Größe 帐篷'"}}},
    ]
    with cli.start("mcp", "--db", store.path, env={"SALESAGENT_QUERY_TIMEOUT": "600"}) as process:
        try:
            print(
                *(json.dumps({"jsonrpc": "2.0", **message}) for message in messages),
                sep="\n",
                file=process.stdin,
                flush=True,
            )
            replies = [json.loads(process.stdout.readline()) for _ in range(2)]
            rest, errors = process.communicate(timeout=30)
        finally:
            process.kill()
    assert replies[1]["result"]["structuredContent"]["rows"] == [["Größe 帐篷"]]
    assert (process.returncode, errors, all(json.loads(line)["id"] == 2 for line in rest.splitlines())) == (0, "", True)


def test_a_database_that_cannot_be_opened_is_explained_on_stderr(cli):
    outcome = cli("mcp", "--db", "nowhere.sqlite")
    assert (outcome.returncode != 0, outcome.stdout, "nowhere.sqlite" in outcome.stderr) == (True, "", True)


def test_the_example_runs(examples, store, tmp_path):
    (config := tmp_path / "settings.toml").write_text('home = "home"\ntoday = 2027-01-02')
    # The SDK hands the server few variables, so it finds the package by its folder.
    command = [sys.executable, examples / "mcp_client.py", "--db", store.path, "--config", config]
    printed = subprocess.run(
        command, cwd=examples.parent, capture_output=True, encoding="utf-8", timeout=120, check=True
    ).stdout
    assert all(part in printed for part in ("run_sql", "107.25", "Q3 2026"))


def test_an_analysis_gives_its_words_and_can_be_drawn(demo):
    async def work(client):
        drawing = {"tool": "explain_change", "arguments": {"period": "2026-11"}, "kind": "waterfall"}
        return await client.call_tool("explain_change", {"period": "2026-11"}), await client.call_tool("chart", drawing)

    explained, drawn = using(Client(mcp_server(demo)), work)
    assert (
        explained.structured_content["text"]
        == demo.toolbox().call("explain_change", {"period": "2026-11"}, "user").text
    )
    assert all(result["rows"] for result in explained.structured_content["results"])
    assert (drawn.structured_content["chart"]["kind"], drawn.content[1].mime_type) == ("waterfall", "image/png")
