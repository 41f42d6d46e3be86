import pytest

from tests.support.model import call, python, sql

BY_STATUS = "SELECT status, count(*) AS orders FROM orders GROUP BY 1"


@pytest.mark.parametrize("query", [sql(BY_STATUS), python(f"run_sql({BY_STATUS!r})")])
def test_the_model_picks_a_chart_for_the_last_result(on_route, model, query):
    model.script([query, call("choose_chart", kind="forecast"), call("choose_chart", kind="pie")], "Here it is.")
    assert [result.chart for result in on_route("local").ask("Do as we discussed").results] == ["pie"]
    assert "does not make a forecast chart" in model.outputs()[1]["error"]
    assert "pie" in model.outputs()[1]["error"]


def test_an_earlier_answers_result_can_be_drawn_anew(on_route, model):
    model.script(call("choose_chart", kind="pie"), sql(BY_STATUS), "See the table.")
    thread = on_route("local").thread()
    first = thread.ask("Do as we discussed").results[0]
    assert "no result to draw" in model.outputs()[0]["error"]
    model.script(call("choose_chart", kind="pie"), "Here it is.")
    [drawn] = thread.ask("Could I have that round, please?").results
    assert (first.chart, drawn.chart, drawn.rows) == (None, "pie", first.rows)
