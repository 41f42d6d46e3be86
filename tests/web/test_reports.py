import base64
from datetime import date

import pytest

from tests.web.serving import turn_path


def test_the_review_comes_in_four_formats(web):
    starts = {"pdf": b"%PDF", "xlsx": b"PK", "html": b"<!doctype html", "md": b"# sales review"}
    for format, start in starts.items():
        response = web.get("/api/reports/review/download", params={"format": format, "period": "Q2 2025"})
        assert response.content.lstrip().lower().startswith(start.lower())
        assert response.headers["content-disposition"].startswith("attachment")
    assert "2,830" in response.text


def test_the_review_streams_its_steps(web):
    with web.events("/api/reports/review/download?format=md&period=Q2 2025", method="GET") as events:
        first, *_, (name, file) = events
    assert (first[0], name, b"2,830" in base64.b64decode(file["contents"])) == ("step", "file", True)


def test_a_period_with_no_data_says_so(web):
    response = web.get("/api/reports/review/download?period=1999")
    assert (response.status_code, "The data covers" in response.json()["error"]) == (422, True)


def test_pinned_answers_make_a_report_file_that_moves_with_the_calendar(serve, cli, shop_file, tmp_path):
    web = serve()
    report = web.json(
        "POST", f"{turn_path(web.ask('Revenue by region last month'))}/pin", {"new_report": "Monday pack"}
    )
    counted = web.json("POST", "/api/sql", {"sql": "SELECT count(*) AS all_orders FROM orders"})
    web.json("POST", f"{turn_path(counted)}/pin", {"report": report["id"], "heading": "Orders on file"})
    later, path = serve(today=date(2025, 7, 5)), f"/api/reports/{report['id']}"
    assert later.json("GET", "/api/reports") == [{**report, "title": "Monday pack", "sections": 2}]
    text = later.get(f"{path}/download?format=md").text
    assert ("1,600" in text, "Orders on file" in text) == (True, True)
    (tmp_path / "pack.yaml").write_bytes(later.get(f"{path}/file").content)
    assert cli("report", "pack.yaml", "--db", shop_file, "--today", "2025-07-05", "-o", "pack.md").returncode == 0
    later.json("DELETE", path)
    assert (later.json("GET", "/api/reports"), later.get(f"{path}/download").status_code) == ([], 404)


@pytest.mark.parametrize(
    ("name", "file"), [("../../up", "up.yaml"), ("C:\\Q3: größer", "C_Q3_größer.yaml"), ("...", None)]
)
def test_a_reports_name_is_no_path(web, tmp_path, name, file):
    response = web.post(f"{turn_path(web.ask('Revenue'))}/pin", json={"new_report": name})
    assert response.status_code == (200 if file else 422)
    assert list(tmp_path.rglob("*.yaml")) == ([web.workspace.source("main").reports / file] if file else [])
