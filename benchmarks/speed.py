"""Times each feature through the command line and through Python: python benchmarks/speed.py [--lines N]"""

import argparse
import os
import random
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import date
from functools import partial
from pathlib import Path

from salesagent import Analyst
from salesagent.reader import NotUnderstood, Reader
from salesagent.warehouse.demo.build import build_demo
from salesagent.warehouse.targets import target_at

QUESTION = "What was revenue by region last quarter?"


def report(name: str, work: Callable[[], object], runs: int = 7) -> None:
    times = []
    for _ in range(runs):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    print(f"{statistics.median(times) * 1000:9,.0f} ms  {name}", flush=True)


def command(home: Path, *arguments: object) -> Callable[[], object]:
    line = [sys.executable, "-m", "salesagent", *map(str, arguments)]
    environment = {**os.environ, "SALESAGENT_HOME": str(home), "SALESAGENT_MODEL": "none"}
    return lambda: subprocess.run(line, env=environment, check=True, capture_output=True)


def on_the_demo(folder: Path) -> None:
    report(
        "first question, building the demo", lambda: command(Path(tempfile.mkdtemp(dir=folder)), "ask", QUESTION)(), 3
    )
    command(folder, "ask", QUESTION)()
    report("salesagent ask", command(folder, "ask", QUESTION), 15)
    report("salesagent sql", command(folder, "sql", "SELECT status, count(*) FROM orders GROUP BY 1"))
    report("salesagent schema", command(folder, "schema"))
    with Analyst(home=folder, model="none") as analyst:
        report("Analyst.ask", lambda: analyst.ask(QUESTION), 15)


def on_a_large_database(folder: Path, lines: int) -> None:
    path = folder / "large.sqlite"
    report(f"building {lines:,} lines", lambda: build_demo(target_at(str(path)), date.today(), lines), 1)
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("DROP TABLE salesagent_demo_version")  # so that it is inferred like any other
    with Analyst(path, home=folder, model="none") as analyst:
        report("inferring its semantics", analyst.layer, 1)
        question = "What was revenue by category last quarter?"
        report("first Analyst.ask", lambda: analyst.ask(question), 1)
        report("Analyst.ask", lambda: analyst.ask(question), 3)
        sql = analyst.ask(question).results[-1].sql
    with closing(sqlite3.connect(path)) as connection:
        report("the same SQL in bare sqlite3", lambda: connection.execute(sql).fetchall(), 3)
    report("salesagent schema, not cached", command(folder, "schema", "--db", path), 1)
    report("salesagent sql 'SELECT *'", command(folder, "sql", "SELECT * FROM order_lines", "--db", path), 3)
    export = command(folder, "sql", "SELECT * FROM order_lines", "--db", path, "-o", folder / "lines.csv")
    report("the same, exported in full", export, 1)


def among_many_names(folder: Path) -> None:
    rng, path = random.Random(1), folder / "names.sqlite"

    def word() -> str:
        return "".join(rng.choice("bcdfgklmnprstvz") + rng.choice("aeiou") for _ in range(4)).title()

    names = [f"{word()} {word()}" for _ in range(100_000)]
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT)")
        connection.execute("CREATE TABLE sales (customer_id INTEGER, sold_on DATE, amount REAL)")
        connection.executemany("INSERT INTO customers VALUES (?, ?)", enumerate(names))
        connection.executemany("INSERT INTO sales VALUES (?, '2025-03-14', 9.5)", ((n,) for n in range(len(names))))
    with Analyst(path, home=folder, model="none") as analyst:
        reader = Reader(analyst.layer())
        name = names[77_777]
        report("first reading among 100,000 names", lambda: reader.read(f"revenue from {name} in 2025"), 1)
        first = name.split()[0]

        def read(typed: str) -> None:
            with suppress(NotUnderstood):
                reader.read(f"what did {typed} spend in 2025")

        for kind, typed in {"whole name": name, "first name": first, "slip": name[:-1], "no name": f"{first}s"}.items():
            report(f"reading, {kind}", partial(read, typed))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=3_000_000)
    lines = parser.parse_args().lines
    with tempfile.TemporaryDirectory() as name:
        on_the_demo(Path(name))
        among_many_names(Path(name))
        on_a_large_database(Path(name), lines)


if __name__ == "__main__":
    main()
