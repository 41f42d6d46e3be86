"""What a program gets from a tool, and how that is described to the model that writes it."""

from typing import Any

from pydantic import TypeAdapter

from salesagent import strict_json
from salesagent.results import Analysis, Citation, Result
from salesagent.tools.definition import Tool
from salesagent.tools.json_schema import Schema
from salesagent.tools.views import shown_rows


def _object(**properties: Schema) -> Schema:
    return {"type": "object", "properties": properties}


def _array(items: Schema) -> Schema:
    return {"type": "array", "items": items}


_TEXT = {"type": "string"}
_TABLE = _object(columns=_array(_TEXT), rows=_array(_array({})), truncated={"type": "boolean"})
_SCHEMAS: dict[object, Schema] = {
    Result: _TABLE,
    Analysis: _object(text=_TEXT, notes=_array(_TEXT), tables=_array(_TABLE)),
    list[Citation]: _object(passages=_array(_object(source=_TEXT, page={"type": ["integer", "null"]}, text=_TEXT))),
}
_ANYTHING: TypeAdapter[Any] = TypeAdapter(Any)


def is_cited(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, Citation) for item in value)


def results_in(value: object) -> list[Result]:
    return value.results if isinstance(value, Analysis) else [value] if isinstance(value, Result) else []


def as_data(tool: Tool[..., Any], value: Any) -> Any:
    """As JSON would give it back. A result has all its rows."""
    if isinstance(value, Result):
        value = {"columns": value.columns, "rows": shown_rows(value.rows), "truncated": value.truncated}
    elif isinstance(value, Analysis):
        value = {"text": value.text, "notes": value.notes, "tables": [as_data(tool, table) for table in value.results]}
    elif is_cited(value) or tool.returns == list[Citation]:
        value = {"passages": value}
    elif hasattr(value, "columns") and hasattr(value, "to_dict"):  # a DataFrame
        value = value.to_dict("records")
    return strict_json.plain(_ANYTHING.dump_python(value, fallback=_plainer))


def output_schema(tool: Tool[..., Any]) -> Schema | None:
    """For a hosted program: always an object, so that an error fits it too. Plain text needs none."""
    if tool.returns is str:
        return None
    schema = _schema(tool) if _is_object(tool) else _object(result=_schema(tool))
    properties = {"error": {"type": ["string", "null"]}, **schema.get("properties", {})}
    return {"type": "object", "properties": properties}


def fitted(tool: Tool[..., Any], data: Any) -> Any:
    """The data as `output_schema` describes it."""
    if tool.returns is str and isinstance(data, str):
        return data
    return data if _is_object(tool) and isinstance(data, dict) else {"result": data}


def signature(tool: Tool[..., Any]) -> str:
    """For a local program, such as `get_stock(sku) -> {units, site}`."""
    return f"{tool.name}({', '.join(parameter_names(tool))}) -> {_outline(_schema(tool))}"


def parameter_names(tool: Tool[..., Any]) -> list[str]:
    return list(tool.definition["parameters"].get("properties", {}))


def _schema(tool: Tool[..., Any]) -> Schema:
    return next((schema for kind, schema in _SCHEMAS.items() if tool.returns == kind), None) or tool.return_schema


def _is_object(tool: Tool[..., Any]) -> bool:
    return _schema(tool).get("type") == "object"


def _outline(schema: Schema) -> str:
    if properties := schema.get("properties"):
        parts = ((name, _outline(part)) for name, part in properties.items())
        return "{" + ", ".join(f"{name}: {part}" if "{" in part else name for name, part in parts) + "}"
    if "items" in schema:
        return f"[{_outline(schema['items'])}]"
    kind = schema.get("type", "any")
    return kind if isinstance(kind, str) else " or ".join(kind)


def _plainer(value: Any) -> object:
    return value.tolist() if hasattr(value, "tolist") else value  # NumPy's numbers and arrays
