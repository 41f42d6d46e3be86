"""Real statements, questions and answers, cut up and joined at random. Most stay close to valid, and so go deep."""

import re
import sqlite3
from contextlib import closing, suppress

import duckdb
import psycopg
import pytest

from salesagent import Analyst
from salesagent.checks.figures import check_figures
from salesagent.database import guard
from salesagent.errors import QueryError, QueryTimeout, Refused
from salesagent.warehouse.demo.build import build_demo
from salesagent.warehouse.targets import target_at
from tests.checks.figures.test_cases import metric_result
from tests.database.guard.test_cases import GUARD_CASES, valid_reads
from tests.faults.resources import capped
from tests.reader.test_reading import DECLINED, READINGS, cases
from tests.support.databases import SHOP, TODAY, checksum, read_cases

ODD = [
    *"0 -1 1e999 0000 9999 99999999999999999999 ٣ ² ½ İ ß \\ % ' \" ( ) - / . , : $ \u202e \U0001f600".split(),
    "\0",
    "\n",
]
SQL_MARKS = "; -- /* */ /*/ $$ $a$ E' U& \\' \r [ ] ` :: INTO RETURNING".split(" ")
TIMES = (
    "0001-01-01 9999-12-31 2026-02-30 31/12/9999 FY9999 FY00 Q5 W53 week day years ago last next since until".split()
)


def mutated(rng, text, others, extra=()):
    def pieces(whole):
        return re.findall(r"\s*(?:\w+|\W)", whole)

    parts = pieces(text)
    for _ in range(rng.choice([1, 1, 1, 2, 2, 4])):
        start, donor = rng.randint(0, len(parts)), pieces(rng.choice(others))
        taken = donor[rng.randint(0, len(donor)) :][: rng.choice([1, 1, 2, 4, 40])]
        odd = rng.choice(["", " ", " "]) + rng.choice([*ODD, *extra])
        parts[start : start + rng.choice([0, 0, 1, 1, 3])] = rng.choice([taken, taken, taken, donor, [odd], [odd], []])
    return "".join(parts)


def run_as_a_writer(target, engine, sql):
    """With the right to change this database, and to reach nothing else."""
    if engine == "postgres":
        with psycopg.connect(target.admin_url, autocommit=True) as connection:
            connection.execute("SET SESSION AUTHORIZATION pg_write_all_data; SET statement_timeout = '30 s'")
            connection.execute(sql)
    elif engine == "duckdb":
        with duckdb.connect(target.path, config={"enable_external_access": False}) as connection:
            connection.execute(sql).fetchall()
    else:
        with closing(sqlite3.connect(target.path, isolation_level=None)) as connection:
            connection.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
            connection.executescript(sql)


def test_no_statement_that_the_guard_accepts_changes_a_database(create, shop, engine, analyst_on, rng):
    analyst, open_to_writes = analyst_on(shop, query_timeout=2, history=False), create(SHOP)
    if engine == "postgres":
        open_to_writes.execute(
            "GRANT ALL ON ALL TABLES IN SCHEMA public TO public; GRANT ALL ON SCHEMA public TO public"
        )
    database, before, accepted = analyst.database, checksum(open_to_writes), []
    reads = [case.values[1] for case in valid_reads() if case.values[0] == engine]
    every = [*reads, *(case["sql"] for case in GUARD_CASES)]
    catalog = database.catalog()
    for _ in range(400):
        sql = mutated(rng, rng.choice(rng.choice([reads, every])), every, SQL_MARKS)
        try:
            with capped():
                checked = guard.check(sql, database.dialect, catalog, database.settings)
                if analyst.sql(sql).truncated:
                    continue
        except (Refused, QueryTimeout):
            continue
        except QueryError:
            pass  # which the read-only connection would also raise for a write
        accepted.append(checked)
    for checked in accepted:
        try:
            run_as_a_writer(open_to_writes, engine, checked)
        except (sqlite3.Error, duckdb.Error, psycopg.Error):
            continue
    assert accepted
    assert checksum(open_to_writes) == before
    run_as_a_writer(open_to_writes, engine, "DELETE FROM order_items")
    assert checksum(open_to_writes) != before  # so a write would have shown


@pytest.fixture(scope="module")
def store(create_on):
    """Open throughout, so that a soak shows what it gathers."""
    path = create_on("sqlite", "SELECT 1").path.with_name("demo.sqlite")
    build_demo(target_at(str(path)), TODAY, 3_000)
    with Analyst(path, today=TODAY, history=False) as analyst:
        analyst.ask("revenue")
        yield analyst


ANALYSES = ["why did revenue fall in March 2026", "forecast revenue for the next 3 months", "what if prices rise 5%", "are we on track this quarter", "what was unusual last month", "which customers have not ordered in 90 days"]  # fmt: skip


def test_any_question_is_answered_or_declined(store, rng):
    questions = [part for text in (READINGS, DECLINED) for case, _ in cases(text) for part in case.split(" >> ")]
    questions += ANALYSES * 3
    thread, statuses = store.thread(), set()
    for _ in range(120):
        question = mutated(rng, rng.choice(questions), questions, TIMES).strip() or "?"
        with capped():
            answer = thread.ask(question)
        statuses.add(answer.status)
        assert answer.text.encode(), question
    assert statuses >= {"answered", "declined"}


WORDS = (
    "revenue|orders|margin|revenue / orders|region|customer|Europe|2026|last month|next year|9999|2026-02-30|".split(
        "|"
    )
)
VALUES = {"string": WORDS, "integer": [0, -1, 1, 3, 10**30], "number": [0, -100, 5, 1e308], "boolean": [True, False]}


def fitting(schema, definitions, rng):
    """Any value that the JSON schema allows."""
    if "$ref" in schema:
        return fitting(definitions[schema["$ref"].rpartition("/")[2]], definitions, rng)
    if "anyOf" in schema:
        return fitting(rng.choice(schema["anyOf"]), definitions, rng)
    kind = rng.choice(schema["type"]) if isinstance(schema["type"], list) else schema["type"]
    if kind == "object":
        return {name: fitting(part, definitions, rng) for name, part in schema["properties"].items()}
    if kind == "array":
        return [fitting(schema["items"], definitions, rng) for _ in range(rng.randrange(3))]
    return rng.choice(schema.get("enum") or VALUES.get(kind, [None]))


def test_any_call_of_a_tool_is_answered_or_refused(store, rng):
    toolbox, answered = store.toolbox(), 0
    for name in rng.choices(list(toolbox.tools), k=40):
        schema = toolbox.tools[name].definition["parameters"]
        with capped(), suppress(Refused, QueryError):
            answered += bool(toolbox.call(name, fitting(schema, schema.get("$defs"), rng), "model"))
    assert answered


def test_any_text_is_traced_or_stopped(rng):
    every = read_cases("figures/demo.jsonl")
    results = {name: metric_result(name) for case in every for name in case["results"]}
    texts = [case["text"] for case in every + read_cases("figures.jsonl")]
    for case in rng.sample(every, 80):
        text = mutated(rng, case["text"], texts, TIMES)
        with capped():
            check = check_figures(text, [results[name] for name in case["results"]], [case["question"]])
            invented = check_figures(f"{text}\n\nIt was $73,519,246.18.", [results[case["results"][0]]], ["?"])
        assert all(text[found.start :].startswith(found.text) for found in (*check.figures, *check.misses)), text
        assert invented.misses, text
