import os
import re
import socket
import sys
import threading
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from salesagent import Cancelled, CancelToken, Citation, UsageError, loopback
from salesagent.cancel import in_background
from salesagent.settings import load_settings
from salesagent.tools import mcp_client
from salesagent.tools.extras import Extras
from salesagent.tools.mcp_client import ServerError
from tests.support import mcp_peer
from tests.support.mcp_peer import over_http, peer
from tests.support.model import call
from tests.support.waiting import eventually

QUESTION = "What does the rival charge for a tent?"
ANSWER = "The rival's tent costs $412.75."


@pytest.fixture
def calls():
    return []


@pytest.fixture
def url(calls):
    with over_http(peer(calls).streamable_http_app()) as address:
        yield address


@pytest.fixture
def extras_of(tmp_path):
    with ExitStack() as stack:
        yield lambda *own, **servers: stack.enter_context(
            closing(Extras(load_settings(home=tmp_path, mcp_servers=servers), own))
        )


def offered(extras, cancel=None):
    tools, notices = extras.remote(cancel or CancelToken())
    return {tool.name: tool for tool in tools}, notices


def is_running(pid):
    try:
        os.kill(int(pid), 0)
    except ProcessLookupError:
        return False
    return True


@pytest.mark.parametrize(
    ("trusted", "approval", "is_sent"),
    [(False, None, False), (False, False, False), (False, True, True), (True, None, True)],
)
def test_arguments_leave_only_with_approval_or_trust_and_the_result_backs_a_figure(
    analyst_on, model, url, calls, trusted, approval, is_sent
):
    asked = []
    approve = None if approval is None else lambda request: asked.append(request.arguments) or approval
    model.script(call("mcp__web__search", query="rival tent"), ANSWER, ANSWER)
    answer = analyst_on(mcp_servers={"web": {"url": url, "trusted": trusted}}, approve=approve, **model.settings).ask(
        QUESTION
    )
    assert (calls, answer.text == ANSWER) == (["rival tent"] * is_sent, is_sent)
    assert asked == [{"query": "rival tent"}] * (approval is not None)
    sent = next(tool for tool in model.requests[0]["tools"] if tool.get("name") == "mcp__web__search")
    assert (sent["strict"], sent["parameters"]["required"], sent["description"]) == (
        False,
        ["query"],
        "Search the web.",
    )


def test_a_started_server_gets_no_secret_is_kept_is_restarted_and_is_ended(extras_of, tmp_path, monkeypatch, capfd):
    monkeypatch.setenv("OPENAI_API_KEY", "our-own-key")
    log, threads = tmp_path / "started", set(threading.enumerate())
    env = {"PEER_LOG": str(log), "PEER_KEY": "its-own-key", "PYTHONPATH": str(Path(__file__).parents[2])}
    extras = extras_of(web={"command": sys.executable, "args": [mcp_peer.__file__], "env": env, "timeout": 60})
    (seen,) = offered(extras)[0]["mcp__web__environment"]()
    assert ("PEER_KEY=***" in seen.text, "OPENAI" in seen.text, "SALESAGENT" in seen.text) == (True, False, False)
    tools, notices = offered(extras)
    assert len(log.read_text().split()) == 1
    with pytest.raises(ServerError):
        tools["mcp__web__crash"]()
    assert "web gave no result for crash" in notices[0]
    assert offered(extras)[0]["mcp__web__search"](query="tent") == [Citation("web: search", None, f"{ANSWER} ")]
    extras.close()
    assert [is_running(pid) for pid in log.read_text().split()] == [False, False]
    eventually(lambda: set(threading.enumerate()) <= threads)
    assert capfd.readouterr() == ("", "")


def test_an_everyday_question_starts_no_server(analyst_on, model, tmp_path):
    model.script("Here it is.")
    server = {"command": sys.executable, "args": ["-c", f"open({str(tmp_path / 'started')!r}, 'w')"]}
    answer = analyst_on(mcp_servers={"web": server}, **model.settings).ask("Revenue by region")
    assert (answer.status, answer.notices, (tmp_path / "started").exists()) == ("answered", [], False)


def test_servers_that_are_down_cost_a_notice_each(analyst_on, model, url):
    with closing(socket.socket()) as deaf:
        deaf.bind(("127.0.0.1", 0))
        servers = {
            "missing": {"command": "no-such-program-here"},
            "broken": {
                "command": sys.executable,
                "args": ["-c", "import os; exit('Bad key ' + os.environ['KEY'])"],
                "env": {"KEY": "hunter22"},
            },
            "refusing": {"url": f"{loopback.address(deaf)}/mcp?api_key=hunter22"},
            "misplaced": {"url": f"{url}/wrong"},
            "web": {"url": url, "trusted": True},
        }
        model.script(call("mcp__web__search", query="tent"), ANSWER)
        answer = analyst_on(mcp_servers=servers, **model.settings).ask(QUESTION)
    assert answer.text == ANSWER
    causes = ["missing .*not found", r"broken .*Bad key \*\*\*", "refusing .*connection", "misplaced .*404"]
    assert all(re.search(cause, notice) for cause, notice in zip(causes, answer.notices, strict=True)), answer.notices
    assert "hunter22" not in f"{answer} {model.sent}"


def test_a_server_that_hangs_is_waited_for_once_also_by_the_next_process(extras_of, tmp_path, monkeypatch):
    waits, real = [], mcp_client.wait_for
    monkeypatch.setattr(
        mcp_client, "wait_for", lambda future, cancel, seconds: waits.append(seconds) or real(future, cancel, seconds)
    )
    monkeypatch.setattr(mcp_client, "_GLANCE_SECONDS", 0.1)
    log = tmp_path / "started"
    program = f"import os, sys; print(os.getpid(), file=open({str(log)!r}, 'a'), flush=True); sys.stdin.read()"
    server = {"command": sys.executable, "args": ["-c", program], "timeout": 1}
    first, second = extras_of(web=server), extras_of(web=server)
    for extras in (first, first, second):
        tools, (notice,) = offered(extras)
        assert (tools, "did not answer in time" in notice) == ({}, True)
    assert [seconds > 0.1 for seconds in waits] == [True, False, False]
    eventually(lambda: log.exists() and len(log.read_text().split()) == 2)
    first.close(), second.close()
    assert not any(map(is_running, log.read_text().split()))


def test_a_server_that_comes_back_is_used_again(extras_of):
    with over_http(peer([]).streamable_http_app()) as url:
        extras = extras_of(web={"url": url})
        tools, notices = offered(extras)
    with pytest.raises(ServerError):
        tools["mcp__web__search"](query="tent")
    assert (len(notices), offered(extras)[0]) == (1, {})
    with over_http(peer([]).streamable_http_app(), int(re.search(r":(\d+)", url)[1])):
        assert ANSWER in offered(extras)[0]["mcp__web__search"](query="tent")[0].text


def test_a_slow_call_is_stopped_and_not_made_again_at_once(extras_of, url, calls):
    extras = extras_of(web={"url": url, "timeout": 2})
    for _ in range(2):
        tools, notices = offered(extras)
        with pytest.raises(ServerError, match="in time"):
            tools["mcp__web__slow"]()
        assert len(notices) == 1
    eventually(lambda: calls == ["slow", "stopped"])
    assert tools["mcp__web__search"](query="tent")


def test_cancelling_a_question_stops_the_call(extras_of, url, calls):
    running = in_background(offered(extras_of(web={"url": url}), cancel := CancelToken())[0]["mcp__web__slow"])
    eventually(lambda: calls)
    cancel.cancel()
    with pytest.raises(Cancelled):
        running.result(10)
    eventually(lambda: "stopped" in calls)


def test_errors_and_long_results_come_back_in_a_usable_form(extras_of, url):
    tools, notices = offered(extras_of(web={"url": url}))
    with pytest.raises(ServerError, match="Try search"):
        tools["mcp__web__run_sql"](sql="SELECT 1")
    assert 7_000 < len(tools["mcp__web__search"](query="tent", count=5_000)[0].text) < 8_000
    assert notices == []
    assert not any(tool.on_demand for tool in tools.values())


def test_many_tools_load_on_demand_under_names_of_their_own_and_headers_are_sent(extras_of):
    def mcp__web__search(query: str) -> str: ...

    app, keys = peer([], extra_tools=20).streamable_http_app(), set()

    async def noting(scope, receive, send):
        keys.update(value for name, value in scope.get("headers", []) if name == b"x-key")
        await app(scope, receive, send)

    with over_http(noting) as url:
        tools, _ = offered(extras_of(mcp__web__search, web={"url": url, "headers": {"X-Key": "abc"}}))
    assert (len(tools), keys) == (25, {b"abc"})
    assert all(tool.on_demand and re.fullmatch(r"\w{1,64}", name) for name, tool in tools.items())
    assert not {"run_sql", "mcp__web__search"} & set(tools)


@pytest.mark.parametrize("server", [{}, {"command": "a", "url": "http://127.0.0.1"}, {"url": "127.0.0.1/mcp"}])
def test_a_server_that_is_named_wrongly_is_explained(extras_of, server):
    with pytest.raises(UsageError, match=r"mcp_servers\.web"):
        extras_of(web=server)
