import io
import json

import openpyxl
import pytest

from salesagent.web import limits
from tests.support.databases import ENDLESS
from tests.web.serving import EXPORT, rows, turn_path


def test_an_upload_is_a_source_of_its_own_that_outlives_the_server(serve):
    first = serve()
    imported = first.upload().json()
    table = imported["import_summary"]["tables"][0]
    assert (table["rows"], table["columns"][-1]["total"]) == (3, "60.75")
    thread = first.ask("Revenue by region", source=imported["id"])["thread"]
    assert (rows(first.ask("Revenue in 2025")), first.get(f"/api/threads/{thread}").status_code) == ([[3030]], 404)
    web = serve()
    assert [source["name"] for source in web.json("GET", "/api/sources")["sources"]] == ["shop.sqlite", "export.csv"]
    assert rows(web.ask("in March 2025", thread, source=imported["id"])) == [["North", 30]]


def test_its_conversations_and_calls_are_in_the_one_history(web, cli):
    def history(*arguments):
        home = {"SALESAGENT_HOME": str(web.workspace.settings.home)}
        return json.loads(cli("history", *arguments, "--json", env=home).stdout)

    source = web.upload().json()["id"]
    kept, deleted = web.ask("Revenue for Acme")["thread"], web.ask("Revenue for Kiwi", source=source)["thread"]
    assert [thread["id"] for thread in history()] == [deleted, kept]
    web.json("DELETE", f"/api/sources/{source}")
    assert [thread["id"] for thread in history()] == [kept]
    queries = [(call["thread"], bool(call["sql"])) for call in history("audit") if call["tool"] == "query_metrics"]
    assert queries == [(kept, True), (deleted, False)]


def test_deleting_leaves_nothing_of_it(web, tmp_path):
    source = web.upload().json()["id"]
    web.json(
        "POST", f"{turn_path(web.ask('Revenue for Kiwi', source=source))}/pin", {"new_report": "Fruit"}, source=source
    )

    def traces():
        return [path for path in tmp_path.rglob("*") if path.is_file() and b"Kiwi" in path.read_bytes()]

    assert traces()
    web.json("DELETE", f"/api/sources/{source}")
    assert (
        traces(),
        web.get(f"/api/overview?source={source}").status_code,
        web.delete("/api/sources/main").status_code,
    ) == ([], 404, 404)


def test_one_in_use_is_not_deleted(web):
    source = web.upload().json()["id"]
    with web.events(f"/api/sql?source={source}", {"sql": ENDLESS}) as events:
        next(events)
        assert web.delete(f"/api/sources/{source}").status_code == 409


def test_the_main_databases_definitions_do_not_apply(serve, tmp_path):
    (semantic := tmp_path / "shop.yaml").write_text("metrics: {revenue: {fact: orders, sum: orders.amount}}")
    web = serve(semantic=semantic, hide="customers.country,*.region")
    source = web.upload().json()["id"]
    assert (rows(web.ask("Revenue", source=source)), "North" in web.get(f"/api/data?source={source}").text) == (
        [[60.75]],
        False,
    )


def test_a_workbook_streams_its_progress(web):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for line in EXPORT.decode().splitlines():
        book.active.append(line.split(","))
    book.save(file)
    with web.events("/api/sources?name=Sales.XLSX", content=file.getvalue()) as events:
        first, *_, (name, imported) = events
    assert (first[0], name, rows(web.ask("Revenue", source=imported["id"]))) == ("step", "done", [[60.75]])


def test_unclear_dates_are_asked_about(web):
    contents = b"Date,Revenue\n01/02/2025,10\n03/04/2025,20\n05/02/2025,40\n"
    question = web.upload(contents).json()
    assert (question["choice"], "day-first" in question["options"], "--" in question["error"]) == (
        "date_order",
        True,
        False,
    )
    source = web.upload(contents, date_order="day-first").json()["id"]
    assert rows(web.ask("Revenue in February 2025", source=source)) == [[50]]


@pytest.mark.parametrize(
    ("contents", "name"),
    [(b"", "empty.csv"), (b"PK\x03\x04 cut short", "broken.xlsx"), (EXPORT, "sales.sqlite"), (EXPORT, "notes")],
)
def test_a_file_that_cannot_be_read_is_explained_and_not_kept(web, tmp_path, contents, name):
    response = web.upload(contents, name)
    assert (response.status_code, str(tmp_path) in response.text, list(tmp_path.glob("home/uploads/*"))) == (
        422,
        False,
        [],
    )


def test_a_name_is_no_path(web, tmp_path):
    imported = web.upload(name="../..\\outside/Q3 <größer>.csv").json()
    assert list(tmp_path.rglob("*.csv")) == [tmp_path / "home" / "uploads" / imported["id"] / "Q3 _größer_.csv"]


def test_a_refused_upload_gives_its_slot_back(serve, monkeypatch):
    monkeypatch.setattr(limits, "UPLOADS_KEPT", 1)
    monkeypatch.setattr(limits, "FILES_AT_ONCE", 1)
    web = serve()
    assert [web.upload().status_code for _ in range(3)] == [200, 422, 422]
