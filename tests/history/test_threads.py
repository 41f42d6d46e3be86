import json
import sqlite3
import stat
from contextlib import closing
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from uuid import UUID

import pytest

from salesagent import Answer, Result, UsageError
from salesagent.files import MIGRATIONS
from salesagent.history import store
from salesagent.history.turns import Turn, from_json, to_json
from tests.support.model import sql


def test_a_resumed_thread_takes_a_follow_up(analyst_on):
    thread = analyst_on().thread()
    first = thread.ask("revenue by region last quarter")
    resumed = analyst_on().thread(thread.id)
    assert [turn.answer for turn in resumed.turns] == [first]
    assert (
        resumed.ask("only Footwear").results[-1].rows
        == thread.ask("Footwear revenue by region last quarter").results[-1].rows
    )


def test_a_declined_question_does_not_end_what_a_follow_up_builds_on(analyst_on):
    thread = analyst_on().thread()
    thread.ask("revenue by region last quarter")
    assert thread.ask("what is the meaning of life").status == "declined"
    assert thread.ask("only Footwear").results[-1].reading.subject == "revenue by region"


def test_a_resumed_thread_replays_the_models_calls_and_its_results_back_figures(shop_on, analyst_on, model):
    model.script(sql("SELECT count(*) AS orders FROM orders"), "There are 7 orders.", "As I said, 7 orders.")
    analyst_on(shop_on("sqlite"), **model.settings).ask("Which orders look unusual?")
    answer = analyst_on(shop_on("sqlite"), **model.settings).thread("last").ask("Say that again, slowly")
    assert answer.text == "As I said, 7 orders."
    assert model.outputs() == [{"columns": ["orders"], "rows": [[7]]}]


def test_a_long_thread_stays_bounded_with_calls_paired(shop_on, analyst_on, model):
    analyst = analyst_on(shop_on("sqlite"), **model.settings)
    thread = analyst.thread()
    for number in range(30):
        model.script(sql(f"SELECT '{'x' * 900}' AS padding, {number} AS n"), "Done.")
        thread = analyst.thread(thread.id) if number == 20 else thread
        thread.ask("Which orders look unusual?")
    items = model.requests[-1]["input"]
    calls, outputs = (
        [i["call_id"] for i in items if i["type"] == kind] for kind in ("function_call", "function_call_output")
    )
    assert calls == outputs
    assert 5 < len(calls) < 30
    assert len(thread.turns) == 30


def test_a_thread_about_another_database_is_not_resumed(shop_on, analyst_on):
    thread = analyst_on().thread()
    thread.ask("revenue last year")
    with pytest.raises(UsageError, match=r"no conversation .* about this database"):
        analyst_on(shop_on("sqlite")).thread(thread.id)


def test_every_kind_of_cell_comes_back_as_it_was():
    row = (Decimal("1.10"), 2**70, 0.1, float("inf"), None, True, "a\0\udcff", b"\x00\xff", date(2026, 1, 2), time(3, 4),
           datetime(2026, 1, 2, 3, 4, tzinfo=UTC), timedelta(days=-1, seconds=5), UUID(int=7), [Decimal(1)], {"value": 1})  # fmt: skip
    turn = Turn("q", Answer("answered", "t", [Result("s", list("abcdefghijklmno"), [row])]), date(2027, 1, 2))
    assert repr(from_json(to_json(turn))) == repr(turn)


def test_a_changed_reading_and_own_sql_are_turns(analyst_on):
    thread = (analyst := analyst_on()).thread()
    query = thread.ask("revenue by region last quarter").results[-1].query
    changed = thread.measure(
        {**query, "period": "2025", "filters": [{"dimension": "category", "values": ["footwear"]}]}
    )
    assert changed.results[-1].rows == analyst.ask("Footwear revenue by region in 2025").results[-1].rows
    assert thread.sql("SELECT count(*) AS regions FROM regions").text == "The result is regions: 4."
    assert [turn.question for turn in thread.turns][1:] == [
        "Revenue by region, 2025 (1 Jan to 31 Dec 2025)",
        "My own SQL",
    ]


def test_the_store_is_private_and_a_deleted_thread_is_gone_from_the_disk(analyst_on, home):
    analyst = analyst_on()
    analyst.ask("revenue of Zyzzyva")
    files = list((home / "history").iterdir())
    assert [stat.S_IMODE(path.stat().st_mode) & 0o077 for path in [home / "history", *files]] == [0] * 4
    assert any(b"Zyzzyva" in path.read_bytes() for path in files)
    analyst.history.delete("last")
    assert not any(b"Zyzzyva" in path.read_bytes() for path in files)


def test_with_history_off_nothing_is_stored_but_follow_ups_work(analyst_on):
    analyst = analyst_on(history=False)
    thread = analyst.thread()
    thread.ask("revenue last year")
    assert thread.ask("by region").status == "answered"
    assert analyst.history.recent() == []


@pytest.mark.parametrize(
    ("fault", "advice"), [("folder", "SALESAGENT_HOME"), ("damaged", "Move it away"), ("later", "Upgrade")]
)
def test_a_store_that_cannot_be_used_costs_a_notice_and_is_left_alone(analyst_on, home, fault, advice):
    path = home / "history" if fault == "folder" else home / "history" / "history.sqlite"
    path.parent.mkdir(exist_ok=True)
    if fault == "later":
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript(
                "PRAGMA journal_mode = WAL; CREATE TABLE alembic_version AS SELECT '9999' AS version_num"
            )
    else:
        path.write_text("not a database" * 100)
    before = path.read_bytes()
    answer = analyst_on().ask("revenue last year")
    assert answer.status == "answered"
    assert advice in answer.notices[0]
    assert path.read_bytes() == before


def test_a_new_file_is_made_as_the_migrations_would_make_it(tmp_path, monkeypatch):
    def made(home):
        with closing(store.Store(home)) as history, history.transaction() as connection:
            return sorted("".join(statement.split()) for statement in connection.iterdump())

    with monkeypatch.context() as patch:
        patch.setattr(store, "migrate", lambda *_: pytest.fail("Alembic was loaded"))
        at_once = made(tmp_path / "at once")
    monkeypatch.setattr(store, "_create", lambda _: None)
    assert at_once == made(tmp_path / "migrated")


def test_the_revision_is_that_of_the_newest_migration():
    assert max(path.name[:4] for path in (MIGRATIONS / "history").glob("*.py")) == store.REVISION


def test_first_runs_at_once_lose_no_turn_even_when_killed(cli):
    chats = [cli.start("chat", "--json") for _ in range(3)]
    for chat in chats:
        chat.stdin.write("revenue last year\nby region\n")
        chat.stdin.flush()
    for chat in chats:
        with chat:
            answers = [json.loads(chat.stdout.readline()) for _ in range(2)]
            chat.kill()
        assert [answer["notices"] for answer in answers] == [[], []]
    assert [thread["turns"] for thread in json.loads(cli("history", "--json").stdout)] == [2, 2, 2]


def test_the_commands(cli, tmp_path):
    assert "No conversations yet" in cli("history").stdout
    assert cli("chat", "--resume").returncode == 2
    cli("ask", "revenue by region last year")
    assert "revenue for Footwear in 2026" in cli("chat", "--resume", stdin="only Footwear\n").stdout
    (listed,) = json.loads(cli("history", "list", "--json").stdout)
    assert "2> only Footwear" in cli("history", "show", listed["id"]).stdout
    cli("history", "export", "-o", "talk.json")
    assert len(json.loads((tmp_path / "talk.json").read_bytes())["turns"][1]["answer"]["results"][0]["rows"]) == 4
    assert cli("history", "delete").returncode == 2
    assert "Deleted 0 conversations" in cli("history", "delete", "--before", "2020-01-01").stdout
    assert "Deleted 1 conversation" in cli("history", "delete", listed["id"]).stdout
    assert cli("history", "audit").stdout.count("query_metrics") == 2
    assert "4 logged calls" in cli("history", "delete", "--all", "--audit").stdout
