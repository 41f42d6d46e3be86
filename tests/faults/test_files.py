"""The disk fills up, the process is killed, or the home folder cannot be used."""

import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress

import pytest

from salesagent import Analyst
from salesagent.errors import DatabaseError, SalesAgentError
from salesagent.history.audit import read_calls
from salesagent.history.store import HistoryError
from salesagent.warehouse.importing import run_import
from salesagent.warehouse.targets import target_at
from tests.faults.resources import full_disk
from tests.faults.sales import QUESTION, REVENUE, SALES, revenue
from tests.support.databases import TODAY, counting_to

CSV = "Order,Date,Customer,Amount\n1,2026-03-01,Aldermoor,200\n2,2026-05-01,Brightwell,45\n"


@pytest.fixture(scope="module")
def sales(create_on):
    return create_on("sqlite", SALES)


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.mark.parametrize("name", ["review.md", "review.xlsx", "rows.csv"])
def test_a_full_disk_leaves_the_earlier_file(analyst_on, sales, out, name):
    analyst = analyst_on(sales)
    report = analyst.report(period="2026")
    (out / name).write_bytes(b"earlier")
    write = report.save if "review" in name else lambda path: analyst.export(f"SELECT i FROM {counting_to(999)}", path)
    with full_disk(500), pytest.raises(SalesAgentError, match=f"Cannot write .*{name}"):
        write(out / name)
    assert contents(out) == {name: b"earlier"}


KILLED = """
import os, pathlib, sys
from salesagent import Analyst
report = Analyst(sys.argv[1]).report(period="2026")
pathlib.Path.replace = lambda *_: os._exit(9)
report.save(sys.argv[2])
"""


def test_a_kill_leaves_the_earlier_report(analyst_on, sales, out):
    (path := out / "review.md").write_bytes(b"earlier")
    assert subprocess.run([sys.executable, "-c", KILLED, sales.url(), path]).returncode == 9
    assert path.read_bytes() == b"earlier"
    for left in out.glob(".*.partial"):
        os.utime(left, (0, 0))
    analyst_on(sales).report(period="2026").save(path)
    assert list(out.iterdir()) == [path]
    assert "245" in path.read_text(encoding="utf-8")


@pytest.mark.parametrize("kind", ["sqlite", "duckdb"])
def test_a_kill_at_any_moment_of_an_import_leaves_the_old_rows_or_the_new(analyst_on, cli, out, tmp_path, rng, kind):
    def load(rows):
        export.write_text("Order,Amount\n" + "".join(f"{n},5\n" for n in range(rows)))
        run_import([export], target_at(str(target)), mode="replace")

    export, target = tmp_path / "sales.csv", out / f"shop.{kind}"
    load(2)
    export.write_text("Order,Amount\n" + "".join(f"{n},5\n" for n in range(50_000)))
    with cli.start("import", export, "--into", target, "--replace") as process:
        process.stderr.read(1)  # it has begun
        with suppress(subprocess.TimeoutExpired):
            process.wait(rng.random() / 2)
        process.kill()
    with Analyst(target, history=False) as analyst:
        assert analyst.sql("SELECT count(*), sum(amount) FROM sales").rows in ([(2, 10)], [(50_000, 250_000)])
    load(3)
    assert analyst_on(target).sql("SELECT count(*) FROM sales").rows == [(3,)]


def test_a_full_disk_costs_the_history_only_the_turns_that_it_says(analyst_on, sales, tmp_path, rng):
    thread, saved = analyst_on(sales, home=tmp_path).thread(), 0
    for room in [0, rng.randrange(30_000), 10**9, 0, *(rng.randrange(200_000) for _ in range(5)), 10**9]:
        with full_disk(room):
            answer = thread.ask(QUESTION)
        assert answer.results[-1].rows == [(REVENUE,)]
        assert room or "was not saved" in answer.notices[0]
        saved += not answer.notices
    assert len(analyst_on(sales, home=tmp_path).thread("last").turns) == saved > 1


ASKING = """
import sys
from salesagent import Analyst
thread = Analyst(sys.argv[1], home=sys.argv[2]).thread()
while True:
    print(thread.ask("revenue in 2026").status, flush=True)
"""


def test_a_kill_at_any_moment_loses_no_answer_that_was_shown(analyst_on, sales, tmp_path, rng):
    with subprocess.Popen([sys.executable, "-c", ASKING, sales.url(), tmp_path], stdout=subprocess.PIPE) as process:
        shown = [process.stdout.readline() for _ in range(rng.randrange(1, 20))]
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(rng.random() / 20)
        process.kill()
        shown += process.stdout.readlines()
    thread = analyst_on(sales, home=tmp_path).thread("last")
    assert len(thread.turns) - len(shown) in (0, 1)
    assert thread.ask("by region").notices == []


@pytest.mark.parametrize("rubbish", ["", "{", "[]", '{"question": 1}', '{"\\u0000type": "x"}', b"\xff"], ids=range(6))
def test_a_damaged_turn_is_named_and_its_conversation_can_be_deleted(analyst_on, sales, tmp_path, rubbish):
    analyst = analyst_on(sales, home=tmp_path)
    analyst.ask(QUESTION)
    with closing(sqlite3.connect(analyst.history.store.path)) as connection, connection:
        connection.execute("UPDATE turns SET turn = ?", [rubbish])
    with pytest.raises(HistoryError, match="history delete"):
        analyst.thread("last")
    analyst.history.delete("last")
    assert analyst.ask(QUESTION).notices == []


def test_a_history_that_is_deleted_while_in_use_is_started_anew(analyst_on, sales, tmp_path):
    thread = (analyst := analyst_on(sales, home=tmp_path)).thread()
    thread.ask(QUESTION)
    for file in analyst.history.store.path.parent.iterdir():
        file.unlink()
    assert thread.ask("by region").notices == []
    assert [turn.question for turn in analyst_on(sales, home=tmp_path).thread("last").turns] == ["by region"]


def test_a_home_that_cannot_be_written_costs_a_notice_or_is_named(analyst_on, sales, tmp_path):
    (home := tmp_path / "home").write_text("a file in its place")
    (export := tmp_path / "sales.csv").write_text(CSV)
    analyst = analyst_on(sales, home=home)
    answer = analyst.ask(QUESTION)
    assert (answer.results[-1].rows, "SALESAGENT_HOME" in answer.notices[0]) == ([(REVENUE,)], True)
    assert not analyst.report(period="2026").failures
    for needs_a_home in (
        lambda: analyst_on(home=home),
        lambda: analyst_on(export, home=home),
        lambda: read_calls(analyst.history.store),
    ):
        with pytest.raises(SalesAgentError, match="SALESAGENT_HOME"):
            needs_a_home()


@pytest.mark.parametrize("is_demo", [True, False])
def test_a_first_run_on_a_full_disk_does_not_spoil_the_second(tmp_path, rng, is_demo):
    (export := tmp_path / "sales.csv").write_text(CSV)
    db, home = None if is_demo else export, tmp_path / "home"
    with full_disk(rng.randrange(10_000)), pytest.raises(DatabaseError, match="Cannot write"):
        Analyst(db, home=home, today=TODAY)
    assert [file for file in home.rglob("*") if file.is_file() and file.stat().st_size] == []
    if not is_demo:
        with Analyst(db, home=home, today=TODAY) as analyst:
            assert revenue(analyst) == REVENUE


@pytest.mark.parametrize("db", [(), ("--db", "sales.csv")], ids=["demo", "export"])
def test_two_first_runs_at_once_give_the_same_answer(cli, tmp_path, db):
    (tmp_path / "sales.csv").write_text(CSV)
    home = {"SALESAGENT_HOME": str(tmp_path / "home")}
    runs = [cli.start("ask", QUESTION, "--json", *db, env=home) for _ in range(2)]
    first, second = (json.loads(run.communicate()[0]) for run in runs)
    assert (first["status"], first["notices"], second["notices"]) == ("answered", [], [])
    assert first["text"] == second["text"]
    assert list((tmp_path / "home").rglob("*.partial")) == []
