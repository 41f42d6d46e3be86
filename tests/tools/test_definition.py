from typing import Annotated

import pytest
from pydantic import Field, ValidationError

from salesagent import tool
from salesagent.tools.core import CoreTools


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
