import os
from decimal import Decimal

import pytest

from salesagent.settings import load_settings
from salesagent.sources import BadInput, Choices, Undecided, import_file, open_source

EXPORT = "Date,Customer,Amount\n2026-11-15,Ann,10.50\n2026-12-03,Bob,20.00\n"


@pytest.fixture
def export(tmp_path):
    (tmp_path / "files").mkdir()
    (path := tmp_path / "files" / "Orders.CSV").write_text(EXPORT)
    return path


def test_an_export_answers_under_its_own_name_and_is_left_alone(export, analyst_on):
    answer = analyst_on(export).ask("top customers last year")
    assert (answer.source, answer.results[0].rows) == ("Orders.CSV", [("Bob", 20), ("Ann", Decimal("10.5"))])
    assert [(path.name, path.read_text()) for path in export.parent.iterdir()] == [("Orders.CSV", EXPORT)]


def test_the_copy_is_used_until_the_file_changes(export, analyst_on):
    analyst, steps = analyst_on(export), []
    assert analyst.ask("total revenue").results[0].rows == [(Decimal("30.5"),)]
    import_file(export, analyst.settings, on_progress=lambda step, _: steps.append(step))
    assert steps == []
    state = export.stat()
    export.write_text(EXPORT.replace("20.00", "30.00"))
    os.utime(export, ns=(state.st_atime_ns, state.st_mtime_ns))  # the same size, and the same date
    assert analyst.ask("total revenue").results[0].rows == [(Decimal("40.5"),)]
    export.write_text(EXPORT + "2026-12-04,Cy,oops\n")
    with pytest.raises(BadInput, match="Row 4"):
        analyst.sql("SELECT * FROM orders")


def test_what_was_left_out_is_told_every_time(export):
    export.write_text(EXPORT + "Total,,30.50\n")
    for _ in range(2):
        source = open_source(load_settings(db=str(export)))
        source.database.close()
        assert source.imported.caveats() == ["Left out of orders: row 4 (a total)."]
        assert source.imported.tables[0].columns[2].total == Decimal("30.50")


def test_a_choice_is_asked_for_and_remembered(export):
    settings = load_settings()
    export.write_text("Date,Amount\n01/02/2026,5\n")
    with pytest.raises(Undecided) as raised:
        import_file(export, settings)
    import_file(export, settings, Choices(**{raised.value.choice: "day-first"}))
    export.write_text("Date,Amount\n01/03/2026,5\n")
    assert import_file(export, settings).tables[0].columns[0].first == "2026-03-01"


def test_a_lost_copy_is_made_again_and_a_deleted_file_s_is_removed(export, tmp_path):
    settings = load_settings(home=tmp_path / "home")
    import_file(export, settings)
    (copy,) = settings.home.glob("imports/*.duckdb")
    copy.write_text("damaged")
    assert import_file(export, settings).tables[0].rows == 2
    assert copy.stat().st_size > 100
    import_file(export.rename(export.with_name("renamed.csv")), settings)
    assert not copy.exists()


def test_a_row_that_was_left_out_is_named_in_answers_and_reports(export, analyst_on):
    export.write_text(EXPORT + "Total,,30.50\n")
    analyst = analyst_on(export)
    (caveat,) = analyst.imported.caveats()
    assert "row 4" in caveat
    assert analyst.ask("total revenue").notices == [caveat]
    assert "row 4" in analyst.report().render("md").decode()


def test_opening_an_export_shows_progress_only_while_it_is_imported(tmp_path):
    path = tmp_path / "sales.csv"
    path.write_text("Item,Amount\na,5\n", encoding="utf-8")
    first, second = [], []
    for steps in (first, second):
        open_source(load_settings(db=str(path)), lambda step, _, steps=steps: steps.append(step)).database.close()
    assert ("Reading sales.csv" in first, second) == (True, [])
