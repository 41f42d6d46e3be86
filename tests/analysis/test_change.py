from datetime import date, timedelta
from itertools import product
from random import Random

import pytest

from salesagent import Refused
from salesagent.analysis.survey import Survey
from salesagent.files import DATA
from salesagent.semantics.query import Filter
from tests.analysis.planted import CAUSES, COLUMNS, tools_on, with_a_cause


def steps(analysis, title):
    return dict(next(table for table in analysis.results if title in table.title).rows)


def test_the_parts_are_those_worked_out_by_hand(firm):
    found = firm().explain_change()
    assert found.text.startswith("Revenue rose by $20.00 (3.6%) in June 2025, to $570.00 from $550.00 in June 2024.")
    volume = (13 - 19) * 550 / 19
    assert steps(found, "price") == pytest.approx(
        {"June 2024": 550, "Price": 80, "Volume": volume, "Mix": 20 - 80 - volume, "June 2025": 570}
    )
    assert steps(found, "kept customers") == {
        "June 2024": 550, "New customers": 30, "Lost customers": -100, "Kept customers": 80, "No customer": 10, "June 2025": 570,
    }  # fmt: skip
    assert found.results[-1].rows[0][:5] == ("Dee", "customer", 100, 0, -100)


@pytest.mark.parametrize(
    ("metric", "change"), [("profit", 298 - 230), ("margin", 298 / 570 - 230 / 550), ("units", -6), ("buyers", 0)]
)
def test_the_segments_add_up_for_any_kind_of_metric(firm, metric, change):
    table = firm().explain_change(metric, "2025-06", "last year").results[-1]
    assert len(table.rows) > 1
    assert sum(row[4] for row in table.rows) == pytest.approx(change, abs=1e-9)


def test_one_dimension_lists_its_largest_moves_and_keeps_namesakes_apart(firm):
    rows = firm().explain_change(by="customer").results[-1].rows
    assert [(row[0], row[4]) for row in rows] == [("Ann", 40), ("O'Hara", 40), ("Eve", 30), ("no customer", 10), ("Dee", -100), ("Everything else", 0)]  # fmt: skip


def test_a_false_premise_is_corrected(firm):
    assert firm().explain_change(expected="fall").text.startswith("Revenue did not fall: it rose by $20.00")


def test_the_comparison_is_the_one_in_which_the_premise_holds(firm):
    south = [Filter("region", ("south",))]
    assert "from $150.00 in June 2024" in firm().explain_change(filters=south, expected="fall").text
    assert (
        firm()
        .explain_change(filters=south, expected="rise")
        .text.startswith("Revenue for South rose by $30.00 (60.0%) in June 2025, to $80.00 from $50.00 in May 2025.")
    )


@pytest.mark.parametrize("compare_to", ["last year", "2024-05", "previous period"])
def test_an_unfinished_period_is_compared_like_for_like(firm, compare_to):
    assert firm("2025-05-10").explain_change(period="2025-05", compare_to=compare_to).results[0].rows[0][1:3] == (
        400,
        400,
    )


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"period": "2022"}, "no whole 2021"),
        ({"period": "2023", "compare_to": "2022"}, "no whole 2022"),
        ({"period": "2026"}, "nothing to explain"),
        ({"period": "2024", "compare_to": "2024-Q1"}, "overlap"),
        ({"period": "all time"}, "with a start"),
        ({"metric": "largest_sale"}, "adds up"),
        ({"metric": "revenu"}, "Did you mean revenue"),
        ({"metric": "stock"}, "no date"),
        ({"by": "colour"}, "no dimension"),
    ],
)
def test_what_cannot_be_explained_is_refused(firm, arguments, reason):
    with pytest.raises(Refused, match=reason):
        firm().explain_change(**arguments)


@pytest.mark.parametrize("period", [None, "2026-10", "2026-11", "2026-Q4"])
def test_the_demos_cause_comes_first(larkspur, period):
    assert larkspur.explain_change(period=period).results[-1].rows[0][0] == "Europe / Winter Sports"


def test_most_causes_planted_in_random_orders_come_first(tmp_path):
    right = 0
    for seed, dimensions in enumerate(CAUSES):
        rows, cause = with_a_cause(1_000 + seed, dimensions=dimensions)
        with tools_on(tmp_path, rows) as tools:
            right += set(tools.explain_change().results[-1].rows[0][0].split(" / ")) == cause
    assert right >= len(CAUSES) - 2


def test_chance_is_not_said_to_stand_out(tmp_path):
    with tools_on(tmp_path, with_a_cause(1, dimensions=())[0]) as tools:
        assert "What stands out" not in tools.explain_change().text


@pytest.mark.parametrize("seed", range(16))
def test_any_cause_planted_in_steady_sales_comes_first(tmp_path, seed):
    random, rows = Random(seed), []
    days = [date(2025, month, 1) + timedelta(7 * week) for month in (5, 6) for week in range(4)]
    sizes = [random.uniform(0.5, 2) for _ in range(12)]
    for day, buyer, channel, item in product(days, range(12), range(2), range(8)):
        amount = sizes[buyer] * (20 + 15 * item) * random.uniform(0.9, 1.1)
        rows.append(
            [len(rows), str(day), f"C{buyer}", f"R{buyer % 3}", f"W{channel}", f"P{item}", f"K{item % 4}", 1, amount]
        )
    chosen, factor = random.choice(rows), random.choice([0, 0.5, 0.7, 1.5])
    cause = {chosen[COLUMNS[name]] for name in CAUSES[seed % len(CAUSES)]}
    for row in rows:
        row[-1] *= factor if row[1] >= "2025-06" and cause <= set(row) else 1
    with tools_on(tmp_path, rows) as tools:
        assert set(tools.explain_change().results[-1].rows[0][0].split(" / ")) == cause


def test_the_order_of_adding_does_not_choose_between_twin_dimensions(analyst_on, monkeypatch):
    def off_by(error):
        def surveyed(survey, parents, taken):
            found = run(survey, parents, taken)
            for parts, sums, _ in found:
                sums["squares"] *= 1 + error * any(part.dimension == "twin" for part in parts)
            return found

        monkeypatch.setattr(Survey, "run", surveyed)
        return analyst.explain_change(period="2026-Q4").results[-1].rows[0][:2]

    twin = "dimensions:\n  twin: {sql: regions.name}\n"
    semantic = (DATA / "demo" / "semantic.yaml").read_text("utf-8").replace("\ndimensions:\n", f"\n{twin}")
    analyst, run = analyst_on(today="2027-01-02", semantic=semantic), Survey.run
    assert off_by(1e-13) == off_by(-1e-13)


def test_where_queries_are_slow_the_segments_are_split_one_by_one(demo, monkeypatch):
    together = demo.explain_change(period="2026-Q4")
    monkeypatch.setattr("salesagent.analysis.survey._SLOW", 0)
    apart = demo.explain_change(period="2026-Q4")
    assert apart.text == together.text
    assert len(apart.queries) > len(together.queries)
