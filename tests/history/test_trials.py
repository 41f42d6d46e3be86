from salesagent.history.audit import read_calls

SALES = (
    "CREATE TABLE sales (amount int, status int); INSERT INTO sales VALUES (1, 5), (1, 5), (1, 5), (20, 4), (300, 6)"
)


def test_each_figure_of_a_question_back_has_its_query_in_the_log(create, analyst_on):
    analyst = analyst_on(create(SALES))
    options = analyst.ask("total revenue").options
    calls = read_calls(analyst.history.store)
    assert [(call.caller, call.tool) for call in calls] == [*[("reader", "query_metrics")] * 3, ("user", "ask")]
    assert len({call.sql for call in calls[:-1]}) == len(options) == 3
