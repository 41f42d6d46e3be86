"""The web app's limits at their real size. The size of an upload is in `full_size.py`."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from salesagent.web import describing
from salesagent.web.routes import reports
from tests.faults.resources import capped
from tests.faults.sales import QUESTION, REVENUE, SALES
from tests.support.databases import ENDLESS
from tests.support.waiting import eventually
from tests.web.serving import rows, running_server


@pytest.fixture
def web(create_on, tmp_path):
    with running_server(create_on("sqlite", SALES).path, home=tmp_path) as client:
        yield client


def test_the_size_of_a_request(web):
    def post(content):
        return web.post("/api/ask", content=content, headers={"Content-Type": "application/json"})

    with capped(megabytes=300):
        assert rows(post(json.dumps({"question": QUESTION}).ljust(1_000_000)).json()) == [[REVENUE]]
        assert [post(text).status_code for text in ("[" * 1_000_000, "[" + "0," * 499_998 + "0]")] == [400, 422]
        refusal = post(b" " * 1_000_000 for _ in range(400))
    assert (refusal.status_code, "at most 1 MB" in refusal.text) == (413, True)


def test_the_number_of_uploads(web):
    for _ in range(49):
        web.workspace.uploads.start("old.csv").keep()
    last, refusal = web.upload(), web.upload()
    assert (refusal.status_code, "50 imported files. Delete one" in refusal.text) == (422, True)
    web.json("DELETE", f"/api/sources/{last.json()['id']}")
    assert web.upload().is_success


def test_the_number_of_questions_at_once(web):
    with ExitStack() as stack:
        running = [stack.enter_context(web.events("/api/sql", {"sql": ENDLESS})) for _ in range(31)]
        assert [next(events)[0] for events in running] == ["step"] * 31
        assert rows(web.ask(QUESTION)) == [[REVENUE]]
        stack.enter_context(web.events("/api/sql", {"sql": ENDLESS}))
        refusals = [web.post("/api/ask", json={"question": QUESTION}) for _ in range(5)]
    assert {(r.status_code, r.headers["retry-after"], "32 questions" in r.text) for r in refusals} == {(429, "1", True)}
    eventually(lambda: web.outcomes("ask").count("cancelled") == 32)
    assert rows(web.ask(QUESTION)) == [[REVENUE]]


@pytest.mark.parametrize(
    ("most", "path", "held_in"),
    [(64, "/api/overview", (describing, "overview")), (8, "/api/reports/review/download?format=md", (reports, "as_download"))],
    ids=["look-ups", "downloads"],
)  # fmt: skip
def test_the_number_of_other_jobs_at_once(web, monkeypatch, most, path, held_in):
    released, work, waiting = threading.Event(), getattr(*held_in), []
    monkeypatch.setattr(*held_in, lambda *given: waiting.append(1) or (released.wait() and work(*given)))
    with ThreadPoolExecutor(most) as pool:
        try:
            replies = [pool.submit(web.get, path, timeout=None) for _ in range(most)]
            eventually(lambda: len(waiting) == most)
            assert {web.get(path).status_code for _ in range(most)} == {429}
            assert rows(web.ask(QUESTION)) == [[REVENUE]]
        finally:
            released.set()
    assert {reply.result().status_code for reply in replies} == {200}
