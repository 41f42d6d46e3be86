"""Each feature as each interface offers it. A feature gives the text that all interfaces must agree on."""

import json
import os
import re
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import httpx
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from benchmarks.features.data import COMMAND
from salesagent import Analyst

Features = dict[str, Callable[[], str]]

QUESTIONS = {
    "everyday": "Revenue by region last quarter",
    "ranking": "Top 10 customers last year vs the year before",
    "why": "Why did revenue change last quarter?",
    "forecast": "Forecast revenue",
    "pace": "Are we on track?",
    "whom to call": "Who should we call?",
    "concentration": "What share of revenue came from the top 10 customers last year?",
    "retention": "Customer retention by quarter",
    "unusual": "Any unusual months?",
    "stock": "Do we have enough stock?",
    "what if": "What if Europe grew 10%?",
}
FEATURES = ["init", *QUESTIONS, "SQL", "schema", "export", "review"]
_LINES = "FROM order_lines l JOIN orders o ON o.order_id = l.order_id WHERE o.ordered_on >= '2026-10-01'"
_SQL = f"SELECT o.channel, sum(l.amount) {_LINES} GROUP BY 1 ORDER BY 1"
_EXPORT = f"SELECT o.order_id, o.ordered_on, l.amount {_LINES}"  # a tenth of the lines


@contextmanager
def python(db: str, folder: Path) -> Iterator[Features]:
    with Analyst(db) as analyst:
        yield {
            **_asking(lambda question: vars(analyst.ask(question))),
            "init": lambda: " ".join(analyst.layer().semantics.metrics),
            "SQL": lambda: _cells(analyst.sql(_SQL).rows),
            "schema": lambda: _tables(analyst.toolbox().call("describe_schema", {}, "user")),
            "export": lambda: _csv(analyst.export(_EXPORT, folder / "rows.csv").file.read_text("utf-8")),
            "review": lambda: _review(analyst.report().render("md").decode()),
        }


@contextmanager
def command(db: str, folder: Path) -> Iterator[Features]:
    def run(*arguments: object) -> str:
        done = subprocess.run([*COMMAND, *map(str, arguments), "--db", db], capture_output=True, encoding="utf-8")
        if done.returncode:
            raise RuntimeError(done.stdout or done.stderr.strip().splitlines()[-1])
        return done.stdout

    def written(name: str, *arguments: str) -> tuple[str, str]:
        (path := folder / name).unlink(missing_ok=True)
        return run(*arguments, "-o", path), path.read_text("utf-8")

    yield {
        **_asking(lambda question: json.loads(run("ask", question, "--json"))),
        "init": lambda: " ".join(json.loads(written("semantic.yaml", "init", "--json")[0])["metrics"]),
        "SQL": lambda: _cells(json.loads(run("sql", _SQL, "--json"))["rows"]),
        "schema": lambda: _tables(run("schema")),
        "export": lambda: _csv(written("rows.csv", "sql", _EXPORT)[1]),
        "review": lambda: _review(written("review.md", "report")[1]),
    }


@contextmanager
def web(db: str, _: Path) -> Iterator[Features]:
    line = [*COMMAND, "serve", "--port", "0", "--db", db]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            address, _, token = server.stdout.readline().strip().partition("/?token=")
            headers = {"Authorization": f"Bearer {token}"}
            with httpx.Client(base_url=f"{address}/api", headers=headers, timeout=600, trust_env=False) as client:
                yield _requests(client)
        finally:
            server.terminate()


def _requests(client: httpx.Client) -> Features:
    def send(path: str, **body: str) -> httpx.Response:
        if (response := client.request("POST" if body else "GET", path, json=body or None)).is_error:
            raise RuntimeError(response.text)
        return response

    def export() -> str:
        return _csv(send("/threads/{thread}/turns/{turn}/download".format(**send("/sql", sql=_EXPORT).json())).text)

    return {
        **_asking(lambda question: send("/ask", question=question).json()),
        "SQL": lambda: _cells(send("/sql", sql=_SQL).json()["results"][-1]["rows"]),
        "schema": lambda: " ".join(sorted(table["name"] for table in send("/data").json()["tables"])),
        "export": export,
        "review": lambda: _review(send("/reports/review/download?format=md").text),
    }


@contextmanager
def mcp(db: str, _: Path) -> Iterator[Features]:
    server = StdioServerParameters(command=COMMAND[0], args=[*COMMAND[1:], "mcp", "--db", db], env=dict(os.environ))
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:

        def call(tool: str, **arguments: str) -> dict:
            if (result := portal.call(client.call_tool, tool, arguments)).is_error:
                raise RuntimeError(result.content[0].text)
            return json.loads(result.content[0].text)

        yield {
            **_asking(lambda question: call("ask", question=question)),
            "SQL": lambda: _cells(call("run_sql", sql=_SQL)["rows"]),
            "schema": lambda: _tables(call("describe_schema")["text"]),
        }


INTERFACES = {"Python": python, "command": command, "web": web, "MCP": mcp}


def _asking(ask: Callable[[str], dict]) -> Features:
    def answered(question: str) -> str:
        if (answer := ask(question))["status"] != "answered":
            raise RuntimeError(answer["text"])
        return answer["text"].partition("\n\n")[0]  # the notes after it depend on what was said before

    return {name: partial(answered, question) for name, question in QUESTIONS.items()}


def _cells(rows: list) -> str:
    return " ".join(f"{label} {float(amount):.2f}" for label, amount in rows)


def _tables(schema: str) -> str:
    return " ".join(sorted(re.findall(r"^(\w+) \(", schema, re.MULTILINE)))


def _csv(text: str) -> str:
    lines = text.splitlines()[1:]
    return f"{len(lines)} {sum(float(line.rpartition(',')[2]) for line in lines):.2f}"


def _review(markdown: str) -> str:
    """Without the database's name and the SQL."""
    return re.sub(r"\*Source: .*|The source is .*?, as it was|(?s:```.*?```)", "", markdown)
