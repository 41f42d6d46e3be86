"""The database goes away, breaks or changes under an analyst that is open."""

import gc
import json
import sqlite3
import subprocess
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from salesagent.cancel import in_background
from salesagent.errors import DatabaseError, Refused, SalesAgentError
from salesagent.warehouse.importing import run_import
from salesagent.warehouse.targets import target_at
from tests.faults.sales import FREE_QUESTION, QUESTION, REVENUE, SALES, TOTAL, revenue
from tests.support.databases import ENDLESS, counting_to
from tests.support.model import sql
from tests.support.postgres import READER_PASSWORD, find_binaries
from tests.support.waiting import eventually

# SQLAlchemy drops the cursor of a lost connection unclosed. It holds nothing, but psycopg warns of it.
pytestmark = pytest.mark.filterwarnings("ignore:<psycopg.ServerCursor:ResourceWarning")

OURS = "FROM pg_stat_activity WHERE application_name = 'salesagent' AND datname = current_database()"
FETCHING = f"SELECT pid {OURS} AND state = 'active' AND query LIKE 'FETCH%' AND now() - query_start > '0.1 s'"


def kill_backends(target):
    target.execute(f"SELECT pg_terminate_backend(pid, 30000) {OURS}")


@contextmanager
def stopped(target, mode="fast"):
    folder = Path(target.execute("SHOW data_directory")[0][0])
    user = folder.owner() if folder.owner() != Path(__file__).owner() else None

    def control(*arguments):
        command = [find_binaries() / "pg_ctl", "-D", folder, "-w", "-l", folder.parent / "log", *arguments]
        subprocess.run(command, user=user, cwd=folder, check=True, capture_output=True)

    control("stop", "-m", mode)
    try:
        yield
    finally:
        control("restart")  # with the options that it had


def crash(target):
    with stopped(target, "immediate"):
        pass


@pytest.fixture(autouse=True)
def collected(request):
    yield
    if "postgres" in request.fixturenames:
        gc.collect()  # while that warning is ignored


@pytest.mark.parametrize("fault", [kill_backends, crash])
def test_postgres_ends_a_query_and_the_next_one_works(postgres, analyst_on, model, fault):
    target = postgres.create(SALES)
    analyst, agent = analyst_on(target), analyst_on(target, **model.settings)
    assert revenue(analyst) == REVENUE
    model.script(sql(ENDLESS))
    running = [in_background(analyst.sql, ENDLESS), in_background(agent.ask, FREE_QUESTION)]
    eventually(lambda: len(target.execute(FETCHING)) == 2)
    fault(target)
    for work in running:
        with pytest.raises(DatabaseError, match=r"connection to PostgreSQL was lost.*Try again"):
            work.result()
    assert revenue(analyst) == agent.sql(TOTAL).rows[0][0] == REVENUE


def test_postgres_is_named_while_it_is_down_and_used_once_it_is_back(postgres, analyst_on):
    analyst = analyst_on(target := postgres.create(SALES))
    assert revenue(analyst) == REVENUE
    with stopped(target):
        for work in (lambda: analyst.ask(QUESTION), analyst.report):
            with pytest.raises(DatabaseError, match="that the server is running") as raised:
                work()
            assert READER_PASSWORD not in str(raised.value)
    assert revenue(analyst) == REVENUE


def test_rows_that_stop_half_way_are_never_taken_for_all(postgres, analyst_on):
    analyst = analyst_on(target := postgres.create(SALES))

    def read():
        with analyst.database.stream(f"SELECT i FROM {counting_to(50_000)}") as (_, _, batches):
            for _ in batches:
                kill_backends(target)

    with pytest.raises(DatabaseError, match="was lost"):
        read()
    assert revenue(analyst) == REVENUE


def test_a_report_whose_snapshot_is_killed_fails_and_names_the_cause(postgres, analyst_on, rng):
    analyst, steps = analyst_on(target := postgres.create(SALES)), []
    whole = analyst.report(period="2026", progress=steps.append)
    assert not whole.failures
    step = rng.choice(steps[1:-1])
    with pytest.raises(DatabaseError, match="Try again"):
        analyst.report(period="2026", progress=lambda text: kill_backends(target) if text == step else None)
    assert analyst.report(period="2026").summary == whole.summary


def test_an_import_whose_backend_is_killed_leaves_the_table_as_it_was(postgres, tmp_path):
    def load(rows, **options):
        (path := tmp_path / "sales.csv").write_text("Order,Amount\n" + "".join(f"{n},5\n" for n in range(rows)))
        run_import([path], target_at(target.admin_url), mode="replace", **options)

    target = postgres.create()
    load(2)
    with pytest.raises(DatabaseError):
        load(3_000, on_progress=lambda *_: kill_backends(target))
    assert target.execute("SELECT count(*), (SELECT count(*) FROM pg_stat_user_tables) FROM sales") == [(2, 1)]


def test_a_sqlite_file_answers_again_once_its_lock_is_gone(create_on, analyst_on):
    analyst = analyst_on(target := create_on("sqlite", SALES), query_timeout=1)
    with closing(sqlite3.connect(target.path, isolation_level=None)) as writer:
        writer.executescript("BEGIN EXCLUSIVE; DELETE FROM orders")
        with pytest.raises(DatabaseError, match="is locked"):
            analyst.ask(QUESTION)
    assert revenue(analyst) == REVENUE


@pytest.mark.parametrize("kind", ["sqlite", "duckdb"])
def test_a_damaged_file_is_named_and_left_alone(kind, create_on, analyst_on, rng):
    """SQLite has no checksums, so only the loss of whole pages is sure to be noticed."""
    more = f"INSERT INTO orders SELECT i + 3, 1, '2026-06-01', 1 FROM {counting_to(2_000)}"
    analyst = analyst_on(target := create_on(kind, f"{SALES} {more}"))
    good, messages = target.path.read_bytes(), []
    for _ in range(8):
        page = 4096 * rng.randrange(len(good) // 4096)
        lost = rng.choice([bytes(4096), rng.randbytes(4096)])
        damaged = rng.choice([good[: page + 4096], good[:page] + lost + good[page + 4096 :]])
        replace(target.path, damaged)
        try:
            assert revenue(analyst) == REVENUE + 2_000
        except DatabaseError as error:
            messages.append(str(error))
        assert target.path.read_bytes() == damaged
    assert [text for text in messages if target.path.name not in text] == []
    replace(target.path, good)
    assert revenue(analyst) == REVENUE + 2_000


def replace(path, contents):
    path.with_suffix(".new").write_bytes(contents)
    path.with_suffix(".new").replace(path)


@pytest.mark.parametrize("kind", ["sqlite", "duckdb"])
def test_a_file_that_is_removed_and_then_replaced_answers_from_the_new_one(create_on, analyst_on, kind):
    analyst = analyst_on(target := create_on(kind, SALES))
    assert analyst.ask("revenue from Aldermoor").results[-1].rows == [(200,)]
    target.path.unlink()
    with pytest.raises(DatabaseError, match="does not exist"):
        analyst.ask(QUESTION)
    create_on(kind, SALES.replace("Aldermoor", "Corvane").replace("120", "130")).path.replace(target.path)
    assert analyst.ask("revenue from Corvane").results[-1].rows == [(210,)]
    assert analyst.ask("revenue from Aldermoor").status != "answered"


RESHAPED = """
CREATE TABLE sales AS SELECT id, customer_id, ordered_on AS sold_on, amount * 2 AS total FROM orders; DROP TABLE orders
"""


def test_a_changed_schema_is_followed_by_this_analyst_and_by_the_next(create, analyst_on):
    analyst = analyst_on(target := create(SALES))
    thread = analyst.thread()
    thread.ask("revenue by region in 2026")
    target.execute(RESHAPED)
    assert revenue(analyst_on(target)) == revenue(analyst) == 2 * REVENUE
    assert thread.ask("only North").results[-1].rows[0][-1] == 400
    target.execute("DROP TABLE sales")
    assert thread.ask("only South").status == "declined"
    with pytest.raises(Refused, match="orders"):
        analyst.sql(TOTAL)


def test_a_follow_up_whose_dimension_has_gone_is_declined(create_on, analyst_on):
    analyst = analyst_on(target := create_on("sqlite", SALES))
    threads = {words: analyst.thread() for words in ("and 2025", "top 1", "as a share", "why", "by month")}
    for thread in threads.values():
        assert thread.ask("revenue by region in 2026, without South").status == "answered"
    target.execute("ALTER TABLE customers DROP COLUMN region")
    assert {thread.ask(words).status for words, thread in threads.items()} == {"declined"}


def test_a_semantic_file_that_no_longer_fits_names_the_column(create_on, analyst_on, tmp_path):
    target = create_on("sqlite", SALES)
    analyst = analyst_on(target, semantic=analyst_on(target)._layers.text())
    assert revenue(analyst) == REVENUE
    target.execute("ALTER TABLE orders RENAME COLUMN amount TO net")
    with pytest.raises(SalesAgentError, match=r"semantic\.yaml.*amount"):
        analyst.ask(QUESTION)
    assert analyst.sql("SELECT sum(net) FROM orders").rows == [(REVENUE,)]


def test_a_table_that_goes_during_a_question_is_the_models_to_work_around(create, analyst_on, model):
    analyst = analyst_on(target := create(SALES), **model.settings)
    model.script(lambda _: target.execute(RESHAPED) or sql(TOTAL), sql("SELECT sum(total) FROM sales"), "It is 490.")
    assert analyst.ask(FREE_QUESTION).text == "It is 490."
    assert "orders" in model.outputs(1)[0]["error"]


BROKEN_FILES = [b"", b"\xff{", b"[]", b'{"schema": "', bytes(99), b"[" * 100_000]
WRONG_ENTRIES = [7, "text", [], {}, {"rows": "many"}, [1]]


@pytest.mark.parametrize("rubbish", BROKEN_FILES + WRONG_ENTRIES, ids=range(12))
def test_a_damaged_cache_costs_only_time(create_on, analyst_on, tmp_path, rubbish):
    def learned():
        analyst = analyst_on(target, home=tmp_path)
        answer = analyst.ask("revenue from Aldermoor")
        return answer.text, analyst.toolbox().call("describe_schema", {"tables": None, "search": None}, "user")

    target = create_on("sqlite", SALES)
    before = learned()
    files = list((tmp_path / "cache").glob("*.json"))
    assert files
    for file in files:
        stored = json.loads(file.read_bytes())
        stored["entries"] = dict.fromkeys(stored["entries"], None if isinstance(rubbish, bytes) else rubbish)
        file.write_bytes(rubbish if isinstance(rubbish, bytes) else json.dumps(stored).encode())
    assert learned() == before
