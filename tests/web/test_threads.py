import csv
import io

import openpyxl
import pytest
from pypdf import PdfReader

from salesagent.web import conversations
from tests.support.databases import counting_to
from tests.web.serving import rows, turn_path


def test_a_thread_outlives_the_server_and_can_be_renamed_and_deleted(serve):
    earlier = serve()
    first = earlier.ask("Revenue by region in 2025")
    second = earlier.json(
        "POST", "/api/measure", {"thread": first["thread"], "query": {**first["results"][0]["query"], "period": "2024"}}
    )
    third = earlier.json("POST", "/api/sql", {"thread": first["thread"], "sql": "SELECT 1 AS one"})
    web, path = serve(), f"/api/threads/{first['thread']}"
    assert web.json("GET", path)["turns"] == [first, second, third]
    web.json("PATCH", path, {"title": "Regions"})
    assert [(thread["title"], thread["turns"]) for thread in web.json("GET", "/api/threads")] == [("Regions", 3)]
    web.json("DELETE", path)
    assert (web.get(path).status_code, earlier.get(path).status_code, web.json("GET", "/api/threads")) == (404, 404, [])


def test_turns_that_were_added_elsewhere_are_followed_up(web):
    thread = web.ask("Revenue in France")["thread"]
    web.workspace.source("main").analyst.thread(thread).ask("Revenue in Spain")
    answer = web.ask("in 2025", thread)
    assert (answer["turn"], rows(answer)) == (2, [[1800]])


def test_few_threads_stay_in_memory_and_the_rest_are_read_again(web, monkeypatch):
    monkeypatch.setattr(conversations, "_MOST_OPEN", 2)
    threads = [web.ask("Revenue in France")["thread"] for _ in range(4)]
    assert list(web.workspace.source("main").conversations._open) == threads[2:]
    assert rows(web.ask("in 2025", threads[0])) == [[400]]


@pytest.mark.parametrize("is_broken", [False, True], ids=["off", "broken"])
def test_follow_ups_and_charts_need_no_history(serve, tmp_path, is_broken, recwarn):
    (tmp_path / "home").mkdir()
    if is_broken:
        (tmp_path / "home" / "history").write_text("in the way")
    web = serve(history=is_broken)
    answer = web.ask("in 2025", web.ask("Revenue by region")["thread"])
    assert (rows(answer)[0], web.json("GET", f"{turn_path(answer)}/chart")["kind"]) == (["Europe", 2200], "bar")


def test_a_chart_that_would_mislead_is_not_offered(web):
    answer = web.ask("Revenue by region", display=True)
    kinds = answer["results"][0]["display"]["kinds"]
    assert ("pie" in kinds, "line" in kinds) == (True, False)
    assert [web.get(f"{turn_path(answer)}/chart?kind={kind}").status_code for kind in ("pie", "line")] == [200, 422]


def test_an_answer_downloads_in_each_format(web):
    path = f"{turn_path(web.ask('Revenue by region in 2025'))}/download"
    files = {format: web.get(path, params={"format": format}) for format in ("csv", "xlsx", "png", "pdf")}
    assert files["csv"].content.decode("utf-8-sig").split() == ["region,revenue", "Europe,2200", "Asia,830"]
    assert files["csv"].headers["content-disposition"].endswith("revenue-by-region-in-2025.csv")
    assert 2200 in [
        cell
        for sheet in openpyxl.load_workbook(io.BytesIO(files["xlsx"].content))
        for row in sheet.values
        for cell in row
    ]
    assert "Europe" in PdfReader(io.BytesIO(files["pdf"].content)).pages[0].extract_text()
    assert files["png"].content.startswith(b"\x89PNG")
    assert web.get(path, params={"format": "png", "kind": "pie"}).content != files["png"].content


def test_csv_has_the_rows_that_the_page_left_out(serve):
    web = serve(max_rows=10)
    answer = web.json("POST", "/api/sql", {"sql": f"SELECT i, '=1+1' AS text FROM {counting_to(25)}"})
    written = list(csv.reader(io.StringIO(web.get(f"{turn_path(answer)}/download").text)))
    assert (len(rows(answer)), len(written), written[-1]) == (10, 26, ["25", "'=1+1"])


@pytest.mark.parametrize("history", [True, False])
def test_a_follow_up_is_verified_only_under_its_full_wording(serve, history):
    web = serve(history=history)
    answer = web.ask("only Europe", web.ask("Revenue in 2025")["thread"])
    web.ask("Revenue in Japan", answer["thread"])
    assert "Give it in full" in web.post(f"{turn_path(answer)}/verify", json={}).json()["error"]
    web.json("POST", f"{turn_path(answer)}/verify", {"question": "The old world in 2025"})
    assert rows(web.ask("The old world in 2025")) == [[2200]]
