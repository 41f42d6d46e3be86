from salesagent.checks.figures import check_figures
from salesagent.results import Result


def test_a_worked_out_figure_points_at_both_of_its_cells(regions):
    (figure,) = check_figures("Order size in East is $1,552.", [regions], ["?"]).figures

    assert (figure.derivation, figure.cells) == ("revenue per orders for East", [(3, 1), (3, 2)])


def test_a_quotient_needs_a_word_for_it(missed, regions):
    assert missed("East made $1,552.", regions) == ["$1,552"]


def test_the_last_of_many_columns_is_read(missed):
    columns = [f"product {chr(97 + n // 26)}{chr(97 + n % 26)}" for n in range(100)]
    wide = Result("SELECT", ["store", *columns], [("Leeds", *(1000.37 + 17 * n for n in range(100)))])

    assert missed("Leeds made $2,683.37 on one line.", wide) == []
    assert missed("Leeds made $2,863.37 on one line.", wide) == ["$2,863.37"]
