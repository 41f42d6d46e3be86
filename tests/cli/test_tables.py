from salesagent import Result
from salesagent.cli.tables import table_lines


def test_columns_that_do_not_fit_the_screen_follow_with_their_labels():
    result = Result("", ["region", "revenue", "profit"], [("North", 225970.849999999, 12)])
    lines = table_lines(result, exact=True, screen_width=20)
    assert [line.split() for line in lines if "─" not in line] == [
        ["region", "revenue"],
        ["North", "225,970.85"],
        [],
        ["region", "profit"],
        ["North", "12"],
    ]
