import csv
import json
import signal
import subprocess
import sys
import time
from decimal import Decimal

import pytest

from tests.support.databases import ENDLESS, counting_to
from tests.support.model import call, error, sql

FIRST_QUESTION = "What was revenue by region last quarter?"


def test_the_first_question_works_with_no_set_up(cli, demo, tmp_path):
    done = cli("ask", FIRST_QUESTION, env={"SALESAGENT_HOME": str(tmp_path / "new")})
    revenue = demo.sql("""
        SELECT sum(amount) FROM order_lines JOIN orders USING (order_id) JOIN customers USING (customer_id)
        WHERE region_id = 2 AND status = 'Completed' AND ordered_on BETWEEN '2026-10-01' AND '2026-12-31'
    """).rows[0][0]
    assert done.returncode == 0
    assert ["Europe", f"${revenue:,.2f}"] in [line.split() for line in done.stdout.splitlines()]
    for expected in ("demo", "revenue by region", "Q4 2026 (1 Oct to 31 Dec 2026)", "cancelled orders don't count"):
        assert expected in done.stdout
    assert "Measuring" in done.stderr


def test_a_question_with_no_model_loads_no_heavy_library(cli, demo):
    done = cli("ask", FIRST_QUESTION, env={"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "sqlglot" in loaded
    assert not loaded & {"openai", "pandas", "numpy", "psycopg", "alembic", "azure", "babel"}


def test_json_has_the_public_fields(cli, demo):
    answer = json.loads(cli("ask", *FIRST_QUESTION.split(), "--json").stdout)
    assert {"status", "text", "results", "usage"} <= answer.keys()
    result = answer["results"][-1]
    assert (result["columns"], result["truncated"], result["findings"]) == (["region", "revenue"], False, [])
    assert result["rows"] == [list(row) for row in demo.sql(result["sql"]).rows]


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (["ask", "Why is the sky blue?"], 3, "SALESAGENT_MODEL"),
        (["sql", "DROP TABLE orders"], 3, "DROP is not allowed"),
        (["sql", "-- a comment\nSELECT 1 AS one"], 0, "1 row from demo data"),
        (["sql", "SELECT round()"], 1, "could not run"),
        (["sql", "SELECT 1", "--db", "missing.db"], 1, "does not exist"),
        (["sql", "SELECT 1", "--db", ""], 2, "--db is empty"),
        (["sql", "SELECT 1", "-o", "out.db"], 2, ".csv"),
        (["sql", "SELECT 1", "-o", "no/folder.csv"], 1, "Cannot write"),
        (["ask", "revenue", "--today", "tomorrow"], 2, "YYYY-MM-DD"),
        (["ask"], 2, "Missing argument"),
        (["schema", "orders"], 0, '["Cancelled","Completed"]'),
        (["demo", "--into", "d.db", "--lines", "500"], 0, "500 order lines"),
        (["demo", "--lines", "500"], 2, "--into"),
        (["doctor"], 0, "none named"),
        (["doctor", "--db", "missing.db"], 1, "does not exist"),
        (["eval"], 0, "0 wrong"),
    ],
)
def test_exit_status_and_message(cli, demo, arguments, status, said):
    done = cli(*arguments)
    assert done.returncode == status
    assert said in done.stdout + done.stderr


def test_an_answer_through_a_model_shows_its_sql(cli, shop, model):
    model.script(sql("SELECT name FROM customers WHERE id = 3"), "It is Zoë Müller.")
    done = cli("ask", "Who has a diaeresis?", "--db", shop.url(), env={**model.environment, "LC_ALL": "C"})
    assert done.stdout.startswith("It is Zoë Müller.\n\nname\n──────────\nZoë Müller\n")
    assert "SQL:     SELECT name FROM customers WHERE id = 3" in done.stdout


def test_a_wrong_key_is_not_printed(cli, demo, model):
    model.script(error(401, "Incorrect API key: sk-s3cret"))
    done = cli("ask", FIRST_QUESTION, env={**model.environment, "OPENAI_API_KEY": "sk-s3cret"})
    assert (done.returncode, done.stdout) == (1, "")
    assert "OPENAI_API_KEY" in done.stderr
    assert "s3cret" not in done.stderr


def test_doctor_names_each_fix(cli, shop_on, model):
    model.script(error(404, "No such model"), call("confirm"))
    shop = shop_on("postgres")
    done = cli("doctor", "--db", shop.admin_url, env=model.environment)
    assert done.returncode == 1
    assert "`salesagent role`" in done.stdout
    assert "Check SALESAGENT_MODEL" in done.stdout
    assert json.loads(cli("doctor", "--db", shop.url(), "--json", env=model.environment).stdout)["ok"]


def test_chat_takes_follow_ups_and_survives_errors(cli, demo):
    done = cli(
        "chat", "--json", stdin=f"revenue in 2025\n\n{'x' * 10_001}\nonly Europe\nnew\nonly Europe\nexit\nrevenue\n"
    )
    answers = [json.loads(line) for line in done.stdout.splitlines()]
    assert [answer["status"] for answer in answers] == ["answered", "answered", "declined"]
    assert "for Europe in 2025" in answers[1]["text"]
    assert "10,000 characters" in done.stderr


def test_decimals_stay_exact(cli, shop_on):
    arguments = ("sql", "SELECT 12345678901234567.891 AS n", "--db", shop_on("postgres").url())
    assert json.loads(cli(*arguments, "--json").stdout, parse_float=Decimal)["rows"] == [
        [Decimal("12345678901234567.891")]
    ]
    assert "12,345,678,901,234,567.891" in cli(*arguments).stdout


def test_data_cannot_steer_the_terminal(cli, demo):
    done = cli("sql", "-", stdin="SELECT char(27) || ']0;title' || char(7, 10) || '[red]b' AS x")
    assert "\ufffd]0;title\ufffd [red]b" in done.stdout


def test_an_export_has_every_row_and_no_formula(cli, shop, tmp_path):
    query = f"""SELECT i, -i AS minus, '=1+1' AS "@a", '-2+3' AS b, '-2.5' AS c, 'Zoë, "Z"' AS d FROM {counting_to(25_000)}"""
    assert "Wrote 25,000 rows" in cli("sql", query, "--db", shop.url(), "-o", "all.csv").stdout
    with (tmp_path / "all.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    assert header == ["i", "minus", "'@a", "b", "c", "d"]
    assert (len(rows), rows[-1]) == (25_000, ["25000", "-25000", "'=1+1", "'-2+3", "-2.5", 'Zoë, "Z"'])


def test_an_export_says_when_it_replaces_a_file(cli, shop_on):
    runs = [cli("sql", "SELECT 1", "--db", shop_on("sqlite").url(), "-o", "one.csv").stdout for _ in range(2)]
    assert ["in place of" in said for said in runs] == [False, True]


@pytest.mark.parametrize("command", [["sql", "SELECT 1"], ["ask", "total revenue"], ["history", "audit"]])
def test_no_command_writes_over_the_file_that_holds_the_data(cli, tmp_path, command):
    (source := tmp_path / "sales.csv").write_text(before := "date,amount\n2026-12-01,5\n2026-12-02,7\n")
    done = cli(*command, "-o", "sales.csv", env={"SALESAGENT_DB": str(source)})
    assert (done.returncode, "holds the data" in done.stderr, source.read_text()) == (2, True, before)


def test_a_failed_export_leaves_the_old_file(cli, demo, tmp_path):
    (tmp_path / "out.csv").write_text("old")
    assert cli("sql", ENDLESS, "-o", "out.csv", env={"SALESAGENT_QUERY_TIMEOUT": "0.2"}).returncode == 1
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("out.csv", "old")]


def test_a_million_rows_stay_under_150_mb(create):
    target = create(
        f"CREATE TABLE big AS SELECT i, 'customer number ' || i AS name, i * 1.5 AS amount FROM {counting_to(1_000_000)}"
    )
    measure = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // (2**20 if sys.platform == 'darwin' else 2**10))"
    )
    command = [
        sys.executable,
        "-c",
        measure,
        sys.executable,
        "-m",
        "salesagent",
        "sql",
        "SELECT * FROM big",
        "--db",
        target.url(),
    ]
    *lines, megabytes = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout.splitlines()
    assert any("cut at 10,000 rows" in line for line in lines[-5:])
    assert int(megabytes) < 150


@pytest.mark.parametrize("through", ["sql", "ask"])
def test_ctrl_c_stops_the_query_in_the_engine(cli, shop, engine, model, through):
    def running():
        return shop.execute(
            "SELECT 1 FROM pg_stat_activity WHERE usename = 'reader' AND state = 'active' AND query ~ 'FETCH'"
        )

    model.script(sql(ENDLESS))
    with cli.start(
        through, ENDLESS if through == "sql" else "Anything odd?", "--db", shop.url(), env=model.environment
    ) as process:
        while through == "ask" and "Running a query" not in process.stderr.readline():
            assert process.poll() is None
        while engine == "postgres" and not running():
            assert process.poll() is None
        time.sleep(3 if engine != "postgres" and through == "sql" else 0.3)  # a file gives no sign that it has begun
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate(timeout=20)  # well before the query's own time limit
    assert process.returncode == 130
    assert "Traceback" not in errors
    assert engine != "postgres" or not running()
