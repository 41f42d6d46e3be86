"""Whatever a user's tool returns, the model gets JSON, and its numbers back figures."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

import pandas
import pytest
from pydantic import BaseModel

from tests.support.model import call, python, sql


@dataclass
class Stock:
    units: int
    counted_on: date


class Price(BaseModel):
    amount: Decimal


@pytest.mark.parametrize(
    ("value", "table"),
    [
        (42, {"sites": ["north, south"], "stock": [42]}),
        (Stock(42, date(2026, 1, 5)), {"units": [42], "counted_on": ["2026-01-05"]}),
        (Price(amount=Decimal("42.00")), {"amount": [42]}),
        ({"north": 42, "south": 7}, {"sites": ["north", "south"], "stock": [42, 7]}),
        ({"depot": {"units": 42}, "tags": ["a"]}, {"depot units": [42]}),
        ({"pages": 1, "items": [{"site": "North", "units": 42}, {"site": "South"}]}, {"units": [42, None]}),
        (pandas.DataFrame({"site": ["North", "South"], "units": [42, 7]}), {"units": [42, 7]}),
        (pandas.Series([40, 2]).sum(), {"stock": [42]}),
        ('{"units": 42}', {"units": [42]}),
        ("We counted 42 of them.", None),
        ([[42, 7], [object()]], None),
    ],
)
def test_each_shape_of_output(on_route, model, value, table):
    def get_stock(sites: list[str]):
        return value

    model.script(call("get_stock", sites=["north", "south"]), "North has 43.", "North has 42.")
    answer = on_route("local", tools=[get_stock]).ask("Do as we discussed")
    assert answer.text == "North has 42."
    shown = [
        result.to_pandas().astype(object).where(pandas.notna, None)[list(table)].to_dict("list")
        for result in answer.results
    ]
    assert shown == ([table] if table else [])


def test_a_look_up_does_not_take_the_place_of_the_query_that_answers(on_route, model):
    def notify() -> dict:
        return {"ticket": 5}

    model.script(sql("SELECT count(*) AS orders FROM orders"), call("notify"), "There are 7 orders.")
    answer = on_route("local", tools=[notify]).ask("Do as we discussed")
    assert [result.columns for result in answer.results] == [["ticket"], ["orders"]]


@pytest.mark.parametrize(("sku", "month", "tables"), [("A", "May", 1), ("B", "May", 2), ("A", "June", 2)])
def test_two_tools_share_a_row_only_where_they_were_asked_the_same(on_route, model, sku, month, tables):
    def get_stock(sku: str, month: str) -> dict:
        return {"status": "ok", "units": 42}

    def get_demand(sku: str, month: str) -> dict:
        return {"status": "ok", "units": 31}

    model.script([call("get_stock", sku="A", month="May"), call("get_demand", sku=sku, month=month)], "Done.")
    assert len(on_route("local", tools=[get_stock, get_demand]).ask("Do as we discussed").results) == tables


def test_metric_queries_in_a_loop_are_named_by_their_filters(analyst_on, demo, model):
    rows = demo.metrics("revenue", by="region", period="2026").rows
    wanted = "[{'dimension': 'region', 'values': [name], 'exclude': False}]"
    code = f"for name in {[name for name, _ in rows]}: query_metrics(['revenue'], filters={wanted}, period='2026')"
    texts = [f"{rows[0][0]} made ${revenue:,.0f} in 2026." for _, revenue in rows[1::-1]]
    model.script(python(code), *texts)
    answer = analyst_on(**model.settings).ask("Do as we discussed")
    assert answer.text == texts[1]
    assert [(result.columns, len(result.rows)) for result in answer.results] == [(["region", "period", "revenue"], 4)]
