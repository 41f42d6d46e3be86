"""A real server on loopback, and a small shop whose totals can be added up by eye."""

import json
import threading
from contextlib import contextmanager
from datetime import date

import httpx
import uvicorn

from salesagent import loopback
from salesagent.history.audit import read_calls
from salesagent.web import Workspace, create_app

TODAY = date(2025, 6, 30)
TOKEN = "s3cret;token"
HOSTILE = "<img src=/planted onerror=alert(1)>![x](/planted)</script>😀"
SHOP = f"""
CREATE TABLE customers (customer_id INTEGER PRIMARY KEY, name TEXT, region TEXT, country TEXT);
CREATE TABLE orders (order_id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers, order_date DATE, status TEXT, amount NUMERIC);
INSERT INTO customers VALUES (1, 'Acme', 'Europe', 'France'), (2, 'Bolt', 'Europe', 'Spain'), (3, '{HOSTILE}', 'Asia', 'Japan'),
    (4, 'Twin', 'Asia', 'India'), (5, 'Twin', 'Asia', 'India');
INSERT INTO orders VALUES (1, 1, '2024-05-01', 'Shipped', 100.25), (2, 2, '2025-01-10', 'Shipped', 200), (3, 1, '2025-04-01', 'Shipped', 400),
    (4, 3, '2025-04-20', 'Shipped', 800), (5, 4, '2025-05-02', 'Shipped', 10), (6, 5, '2025-05-31', 'Shipped', 20),
    (7, 2, '2025-05-15', 'Cancelled', 5000), (8, 2, '2025-06-20', 'Shipped', 1600);
"""
EXPORT = b"Date,Customer,Region,Revenue\n2025-01-15,Kiwi,North,10.50\n2025-02-15,Lime,South,20.25\n2025-03-15,Kiwi,North,30.00\n"
_QUERY_SECONDS = 600
STREAM = {"Accept": "text/event-stream"}


class Client(httpx.Client):
    def json(self, method, path, body=None, **query):
        response = self.request(method, path, json=body, params=query)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def ask(self, question, thread=None, **query):
        return self.json("POST", "/api/ask", {"question": question, "thread": thread}, **query)

    def upload(self, contents=EXPORT, name="export.csv", **choices):
        return self.post("/api/sources", content=contents, params={"name": name, **choices})

    @contextmanager
    def events(self, path, body=None, method="POST", **options):
        """Yields pairs of a name and its data, as they come. Leaving the block hangs up."""
        with self.stream(method, path, json=body, headers=STREAM, **options) as response:
            assert response.headers["content-type"].startswith("text/event-stream"), response.read()
            lines = (line.partition(": ")[2] for line in response.iter_lines() if line)
            yield ((name, json.loads(next(lines))) for name in lines)

    def outcomes(self, tool):
        """From the audit log, which has a call once it has ended."""
        return [
            call.outcome
            for call in read_calls(self.workspace.source("main").analyst.history.store)
            if call.tool == tool
        ]


@contextmanager
def running_server(db, **options):
    with (
        Workspace(db, **{"today": TODAY, "query_timeout": _QUERY_SECONDS, **options}) as workspace,
        loopback.listening(0) as listener,
    ):
        server = uvicorn.Server(
            uvicorn.Config(create_app(workspace, TOKEN), log_config=None, ws="none", timeout_graceful_shutdown=1)
        )
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        headers = {"Authorization": f"Bearer {TOKEN}"}
        try:
            with Client(
                base_url=loopback.address(listener), headers=headers, timeout=60, trust_env=False, verify=False
            ) as client:
                client.workspace, client.address = workspace, loopback.address(listener)
                yield client
        finally:
            server.should_exit = True
            thread.join()


def rows(answer):
    return answer["results"][-1]["rows"]


def turn_path(answer):
    return f"/api/threads/{answer['thread']}/turns/{answer['turn']}"
