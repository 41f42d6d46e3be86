import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

from salesagent.charts import choose_chart, fitting_kinds, terminal_lines
from salesagent.charts.text import compact
from tests.charts.samples import BRIDGE, REGIONS, any_result, money


def test_bars_are_in_proportion():
    assert terminal_lines(choose_chart(REGIONS), 37) == [
        f"North  $600  {'█' * 24}",
        f"South  $300  {'█' * 12}",
        "East   $100  ████",
    ]


def test_a_loss_points_left():
    chart = choose_chart(money("region profit", [("North", 100), ("South", -100)]))
    assert terminal_lines(chart, 34) == [f"North   $100  {' ' * 10}{'█' * 10}", f"South  −$100  {'█' * 10}"]


def test_a_waterfall_shows_where_its_levels_are_cut():
    first, _, down, last, note = terminal_lines(choose_chart(BRIDGE), 60)
    assert ["█/█" in first, "▒" in down, "█/█" in last, "cut short" in note] == [True] * 4


def test_a_series_too_long_for_the_screen_says_so():
    days = money("day revenue", [(f"2025-{month:02}-{day:02}", day) for month in (7, 8) for day in range(1, 32)])
    *_, span, note = terminal_lines(choose_chart(days), 38)
    assert (" ".join(span.split()), note) == ("2 Aug 2025 31 Aug 2025", "Only the last 30 are drawn.")


@pytest.mark.parametrize(
    ("number", "unit", "text"),
    [(999_950, "USD", "$1.00M"), (-12_345, "EUR", "−€12.3K"), (9_999, "number", "9,999"), (0.1234, "percent", "12.3%"),
     (2.5e9, "CHF", "CHF 2.50B"), (0.0042, "number", "0.0042"), (12.5, "money", "12.50")],
)  # fmt: skip
def test_numbers_are_short(number, unit, text):
    assert compact(number, unit) == text


@settings(max_examples=200)
@given(any_result(), st.integers(40, 100))
def test_whatever_the_rows_it_fits_and_cannot_steer_the_terminal(result, width):
    for kind in fitting_kinds(result):
        chart = choose_chart(result, kind)
        for line in terminal_lines(chart, width):
            assert line in chart.notes or cell_len(line) <= width
            assert not set(line) & set("\x1b\x07\r\n\x9b")


def test_no_heavy_library_is_loaded():
    script = (
        "import sys; from salesagent.charts import *; from salesagent.results import Result\n"
        "terminal_lines(choose_chart(Result('', ['a', 'b'], [('x', 1), ('y', 2)])), 80)\n"
        "print({'vl_convert', 'pandas', 'numpy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
