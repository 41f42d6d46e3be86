import asyncio
from dataclasses import dataclass
from json import dumps
from typing import Annotated, Any

import pytest
from pydantic import Field, ValidationError

from salesagent import UsageError, tool
from salesagent.tools.core import CoreTools
from tests.support.model import call


@tool
def get_inventory(sku: Annotated[str, Field(description="A product code", min_length=1)], days: int = 7) -> int:
    """Units on hand."""
    return days


def objects(schema):
    if isinstance(schema, dict):
        if "properties" in schema:
            yield schema
        for part in schema.values():
            yield from objects(part)


def test_the_schema_comes_from_the_signature():
    assert get_inventory.definition == {
        "type": "function",
        "name": "get_inventory",
        "description": "Units on hand.",
        "strict": True,
        "parameters": {
            "type": "object",
            "properties": {
                "sku": {"type": "string", "description": "A product code"},
                "days": {"type": ["integer", "null"]},
            },
            "required": ["sku", "days"],
            "additionalProperties": False,
        },
    }


def test_null_means_the_default_and_bounds_still_hold():
    assert get_inventory(**get_inventory.read_arguments('{"sku": "a", "days": null}')) == 7
    with pytest.raises(ValidationError):
        get_inventory.read_arguments('{"sku": ""}')


def test_the_core_tools_are_strict_throughout(demo):
    definitions = {item.name: item.definition for item in CoreTools(demo.layer()).all()}
    assert list(definitions) == ["describe_schema", "run_sql", "query_metrics"]
    assert definitions["run_sql"]["parameters"]["properties"]["sql"] == {"type": "string"}
    found = list(objects(definitions))
    assert len(found) == 4
    assert all(part["required"] == list(part["properties"]) and part["additionalProperties"] is False for part in found)
    assert "$ref" not in str(definitions)


@dataclass
class Part:
    parts: list["Part"]


def test_what_strict_mode_cannot_say_is_not_sent_as_strict():
    def weigh(weights: dict[str, float]): ...
    def nest(part: Part): ...
    def anything(value: Any): ...

    assert [tool(function).definition["strict"] for function in (weigh, nest, anything)] == [False] * 3
    assert tool(weigh).read_arguments('{"weights": {"a": 1}}') == {"weights": {"a": 1}}


def test_a_parameter_may_have_any_name():
    def store(schema: str, json: str, _self: int, self: int = 0):
        return schema

    arguments = {"schema": "a", "json": "b", "_self": 1, "self": 2}
    assert list(tool(store).definition["parameters"]["properties"]) == list(arguments)
    assert tool(store)(**tool(store).read_arguments(dumps(arguments))) == "a"


def untyped(sku): ...
def starred(*skus: str): ...
def opaque(lock: asyncio.Lock): ...


@pytest.mark.parametrize(
    ("function", "options", "message"),
    [
        (untyped, {}, "parameter sku of the tool untyped"),
        (starred, {}, "plain name with a type"),
        (opaque, {}, "must have types of JSON"),
        (lambda: 1, {}, "needs a name"),
        (get_inventory.function, {"approval": True}, '"never" or "always"'),
        (get_inventory.function, {"allowed_callers": ["program"]}, "allowed_callers are"),
    ],
)
def test_a_faulty_tool_is_named(function, options, message):
    with pytest.raises(UsageError, match=message):
        _ = tool(**options)(function).definition


def test_async_tools_share_one_loop_and_can_still_be_awaited(shop_on, analyst_on, model):
    loops = []

    @tool
    async def fetch(sku: str) -> int:
        loops.append(asyncio.get_running_loop())
        return 42

    async def own_code():
        return await fetch("c")

    model.script([call("fetch", sku="a"), call("fetch", sku="b")], "Both have 42.")
    assert (
        analyst_on(shop_on("sqlite"), tools=[fetch], **model.settings).ask("Do as we discussed").text == "Both have 42."
    )
    assert loops[0] is loops[1]
    assert asyncio.run(own_code()) == 42
