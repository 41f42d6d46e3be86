"""Times each feature through each interface, on each engine and at each size: python -m benchmarks.features

The data is the demo company's with other rows, and its semantics are inferred. Each cell is a second, warm run.
"""

import argparse
import asyncio
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import duckdb
import httpx
from mcp import Client, StdioServerParameters

from salesagent import Analyst
from tests.support.postgres import find_binaries, running_server

COMMAND = [sys.executable, "-m", "salesagent"]
TODAY = "2027-01-02"
SQL = "SELECT channel, count(*) FROM orders GROUP BY 1"
QUESTIONS = {
    "everyday": "Revenue by region last quarter",
    "ranking": "Top 10 customers last year vs the year before",
    "why": "Why did revenue change last quarter?",
    "forecast": "Forecast revenue",
    "whom to call": "Who should we call?",
}
FEATURES = [*QUESTIONS, "SQL", "review"]


def seconds(work, *arguments):
    work(*arguments)
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def run(*arguments):
    subprocess.run([*COMMAND, *map(str, arguments)], check=True, capture_output=True)


def through_python(db, folder):
    with Analyst(db) as analyst:

        def ask(question):
            assert analyst.ask(question).status == "answered", question

        times = [seconds(ask, question) for question in QUESTIONS.values()]
        return [*times, seconds(analyst.sql, SQL), seconds(lambda: analyst.report().render("pdf"))]


def through_the_command_line(db, folder):
    lines = [*(("ask", question) for question in QUESTIONS.values()), ("sql", SQL), ("report", "-o", folder / "r.pdf")]
    return [seconds(run, *line, "--db", db) for line in lines]


def through_the_web_api(db, folder):
    with subprocess.Popen(
        [*COMMAND, "serve", "--port", "0", "--db", db], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        try:
            address, _, token = server.stdout.readline().strip().partition("/?token=")
            headers = {"Authorization": f"Bearer {token}"}
            with httpx.Client(base_url=f"{address}/api", headers=headers, timeout=600, trust_env=False) as client:

                def send(method, path, body=None):
                    client.request(method, path, json=body).raise_for_status()

                requests = [("POST", "/ask", {"question": question}) for question in QUESTIONS.values()]
                requests += [("POST", "/sql", {"sql": SQL}), ("GET", "/reports/review/download?format=pdf")]
                return [seconds(send, *request) for request in requests]
        finally:
            server.terminate()


def through_mcp(db, folder):
    async def calling():
        server = StdioServerParameters(command=COMMAND[0], args=[*COMMAND[1:], "mcp", "--db", db], env=dict(os.environ))
        calls = [*(("ask", {"question": question}) for question in QUESTIONS.values()), ("run_sql", {"sql": SQL})]
        times = []
        async with Client(server) as client:
            for call in calls:
                await client.call_tool(*call)
                started = time.perf_counter()
                assert not (await client.call_tool(*call)).is_error, call
                times.append(time.perf_counter() - started)
        return [*times, None]  # it has no report tool

    return asyncio.run(calling())


INTERFACES = {
    "Python": through_python,
    "command": through_the_command_line,
    "web": through_the_web_api,
    "MCP": through_mcp,
}


def build(engine, lines, folder, stack):
    """Without the demo's mark, it is inferred like any other database."""
    unmark = "DROP TABLE salesagent_demo_version"
    if engine == "postgres":
        database = stack.enter_context(running_server(find_binaries())).create()
        run("demo", "--into", database.admin_url, "--lines", lines)
        database.execute(unmark)
        return database.url()
    run("demo", "--into", path := folder / f"{lines}.{engine}", "--lines", lines)
    connection = {"sqlite": sqlite3, "duckdb": duckdb}[engine].connect(str(path))
    connection.execute(unmark)
    connection.close()
    return str(path)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, nargs="+", default=[100_000, 1_000_000, 10_000_000])
    parser.add_argument("--engines", nargs="+", default=["duckdb", "sqlite", "postgres"])
    parser.add_argument("--interfaces", nargs="+", default=list(INTERFACES), choices=list(INTERFACES))
    options = parser.parse_args()
    print(f"| Engine | Lines | Through | {' | '.join(FEATURES)} |\n{'|---' * (len(FEATURES) + 3)}|")
    for engine in options.engines:
        for lines in options.lines:
            with ExitStack() as stack:
                folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
                os.environ |= {"SALESAGENT_HOME": str(folder), "SALESAGENT_MODEL": "none", "SALESAGENT_TODAY": TODAY}
                db = build(engine, lines, folder, stack)
                for name in options.interfaces:
                    cells = ["" if time_ is None else f"{time_:.2f}" for time_ in INTERFACES[name](db, folder)]
                    print(f"| {engine} | {lines:,} | {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
