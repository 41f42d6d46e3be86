from dataclasses import replace
from datetime import date

import pytest

from salesagent.reports import document as model
from salesagent.results import Finding
from tests.charts.samples import BY_KIND, HOSTILE, MONTHS, REGIONS, money


@pytest.fixture(scope="session")
def review():
    compared = [model.Comparison("May", 1_000_000), model.Comparison("target", 1_300_000)]
    figures = [
        model.Headline("Revenue", 1_234_567.891, "USD", compared),
        model.Headline("Margin", 0.441, "percent", [model.Comparison("May", 0.43)]),
        model.Headline("Returns", 120, "number", [model.Comparison("May", 100)], up_is_good=False),
    ]
    products = money(
        "product revenue", [(f"Product {n}", 50_000.25 - n) for n in range(120)], totals={"revenue": 5_992_890}
    )
    doubted = replace(REGIONS, findings=[Finding("join_fanout", "A join repeats rows.")], truncated=True, totals={})
    sections = [
        model.Section("Queries", [model.Sql("SELECT 1 AS one", "The query")], appendix=True),
        model.Section("", [model.Headlines(figures), model.KeyPoints([model.Point("It grew.", "Revenue", "good")])]),
        model.Section("Trend", [model.Text("Up again.", "lead"), model.Plot(MONTHS)]),
        model.Section("Regions", [model.Pair(model.Plot(REGIONS), model.Table(doubted, "By region"))]),
        model.Section("Products", [model.Table(products, "Every product", 100), model.Failure("It timed out.")]),
    ]
    return model.Document("Business review", sections, "June 2025", "shop.sqlite", date(2025, 7, 1))


@pytest.fixture(scope="session")
def every_chart():
    return model.Document(
        "Charts", [model.Section("", [model.Plot(rows, kind, kind) for kind, rows in BY_KIND.items()])]
    )


@pytest.fixture(scope="session")
def hostile():
    """Each name stands in every place that takes text."""
    sections = []
    for name in HOSTILE:
        result = replace(money("c revenue", [(name, 2), ("bell\x07\x00\ud800", 1)]), columns=[name, "revenue"])
        blocks = [
            model.Text(name),
            model.KeyPoints([model.Point(name, name)]),
            model.Headlines([model.Headline(name, 1, "USD", [model.Comparison(name, 2)])]),
            model.Table(result, name),
            model.Sql(f"```\n{name}", name),
            model.Failure(name),
        ]
        sections.append(model.Section(name, blocks))
    charted = model.Plot(money("name revenue", [(name, 1) for name in HOSTILE]), HOSTILE[1])
    return model.Document(HOSTILE[0], [*sections, model.Section("", [charted])], HOSTILE[1], HOSTILE[2])
