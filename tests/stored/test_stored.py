"""What a release stored must open in every later one. Each zip file is one release's, and is never changed."""

import shutil
from decimal import Decimal
from pathlib import Path

import pytest

from salesagent.history.audit import read_calls


@pytest.fixture(params=sorted(Path(__file__).parent.glob("*.zip")), ids=lambda path: path.stem)
def stored(request, tmp_path):
    shutil.unpack_archive(request.param, tmp_path / "stored")
    return tmp_path / "stored"


def test_the_history_opens_whole_and_goes_on(stored, analyst_on, demo):
    (stored / "history").mkdir()
    shutil.move(stored / "history.sqlite", stored / "history")
    shutil.copytree(demo.settings.home / "demo", stored / "demo")
    analyst = analyst_on(home=stored)
    assert [call.tool for call in read_calls(analyst.history.store)] == [
        "explain_change",
        "ask",
        "query_metrics",
        "ask",
    ]
    thread = analyst.thread("last")
    why, revenue = thread.turns
    assert "Winter Sports" in why.answer.text
    assert (revenue.answer.results[0].rows[0][0], revenue.answer.figures[0].text) == ("North America", "$11,810,906.59")
    assert thread.ask("only Footwear").results[-1].reading.subject == "revenue by region"


def test_the_warehouse_the_semantic_file_and_the_report_file_work(stored, analyst_on):
    analyst = analyst_on(stored / "warehouse.duckdb", semantic=stored / "semantic.yaml")
    assert analyst.ask("How did each side do last quarter?").results[-1].rows == [
        ("West", 120),
        ("East", Decimal("14.75")),
    ]
    assert analyst.ask("Which sale stood out last month?").results[-1].rows == [(100,)]
    report = analyst.report(stored / "report.yaml")
    assert report.failures == []
    assert [text for text in ("14.75", "Largest sale", "Call Ann") if text not in report.render("md").decode()] == []


def test_the_warehouse_takes_more_rows(stored, cli, analyst_on):
    (stored / "more.csv").write_text("Order Date,Customer,Region,Amount\n2027-01-01,Ann,West,1.00\n")
    assert (
        cli(
            "import", stored / "more.csv", "--into", stored / "warehouse.duckdb", "--table", "sales", "--append"
        ).returncode
        == 0
    )
    assert analyst_on(stored / "warehouse.duckdb").metrics("revenue").rows == [(Decimal("135.75"),)]
