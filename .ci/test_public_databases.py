"""The public databases in ../shared on each engine. They are not part of the project, so only CI runs this."""

import json
import re
from pathlib import Path

import pytest

from salesagent.evaluation import read_cases
from tests.support.model import sql
from tests.support.scoring import score

pytest_plugins = ["tests.conftest"]

SHARED = Path(__file__).resolve().parents[2] / "shared"
DATABASES = SHARED / "data" / "databases"


@pytest.fixture(params=["car_dealership", "chinook", "northwind"])
def name(request):
    return request.param


@pytest.fixture
def url(name, engine, create_on):
    if engine == "sqlite":
        return str(DATABASES / f"{name}.sqlite")
    script = (DATABASES / f"{name}.postgres.sql").read_text(encoding="utf-8")
    if engine == "duckdb":  # the tables and rows alone, since it cannot add keys afterwards
        script = re.sub(r"(?m)^(SET|ALTER|SELECT|CREATE SEQUENCE|CREATE INDEX) [^;]*;", "", script).replace(
            "public.", ""
        )
    return create_on(engine, script).url()


def test_the_reader_answers_every_everyday_question(name, url):
    cases = [case for case in read_cases(SHARED / "cases" / "questions.jsonl") if case.database == name]
    verdicts, wrong = score(cases, url, str(DATABASES / f"{name}.sqlite"))
    assert wrong == []
    assert verdicts["everyday", "right"] == sum(case.kind == "everyday" for case in cases)


def test_the_agent_answers_from_the_rows(name, url, model, cli):
    table, count = {"car_dealership": ("cars", 21), "chinook": ("artist", 275), "northwind": ('"Suppliers"', 29)}[name]
    model.script(sql(f"SELECT count(*) AS n FROM {table}"), f"There are {count}.")
    done = cli(
        "ask", "--db", url, "--json", f"How long is the list of {table}, roughly speaking?", env=model.environment
    )
    answer = json.loads(done.stdout)
    assert (answer["status"], answer["text"], answer["results"][0]["rows"]) == (
        "answered",
        f"There are {count}.",
        [[count]],
    )


@pytest.mark.parametrize(
    ("file", "least_right", "most_wrong"),
    [("car_dealership", 0, 0), ("regional_sales", 15, 0), ("retail_world", 20, 2.5)],
)
def test_other_peoples_questions_keep_their_scores(cli, file, least_right, most_wrong):
    questions = SHARED / "data" / "questions" / f"{file}.jsonl"
    done = cli(
        "eval",
        questions,
        "--db",
        DATABASES / "{database}.sqlite",
        "--min-right",
        least_right,
        "--max-wrong",
        most_wrong,
    )
    assert done.returncode == 0, done.stdout
