"""pydantic's JSON schemas in the form that model services take, in as few characters as that needs."""

from typing import Any

Schema = dict[str, Any]

# Azure's strict mode rejects these keywords. Arguments are still checked against them here.
_DROPPED = {
    "title", "default", "format", "pattern", "minLength", "maxLength", "minimum", "maximum",
    "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minItems", "maxItems", "uniqueItems", "$defs",
}  # fmt: skip


class _NotStrict(Exception):
    pass


def inlined(schema: Schema, definitions: Schema | None = None) -> Schema:
    """With no references. Raises `RecursionError` for a type that holds itself."""
    definitions = definitions or schema.get("$defs", {})
    if reference := schema.get("$ref"):
        described = {key: value for key, value in schema.items() if key == "description"}
        return inlined(definitions[reference.rpartition("/")[2]], definitions) | described
    short = {key: value for key, value in schema.items() if key not in _DROPPED}
    for key, part in short.items():
        if key in ("items", "additionalProperties") and isinstance(part, dict):
            short[key] = inlined(part, definitions)
        elif key in ("anyOf", "oneOf", "prefixItems"):
            short[key] = [inlined(option, definitions) for option in part]
        elif key == "properties":
            short[key] = {name: inlined(value, definitions) for name, value in part.items()}
    if short.get("type") == "array":
        short.setdefault("items", {})
    first, *others = short.get("anyOf", [{}])
    if others == [{"type": "null"}] and isinstance(first.get("type"), str):
        del short["anyOf"]
        short |= (
            first | {"type": [first["type"], "null"]} | ({"enum": [*first["enum"], None]} if "enum" in first else {})
        )
    return short


def strict(schema: Schema) -> Schema | None:
    """Every property required and no others allowed. None if that would shut out what the types allow."""
    try:
        return _closed(inlined(schema))
    except (_NotStrict, RecursionError):
        return None


def _closed(schema: Schema) -> Schema:
    kind = schema.get("type") or ""
    if not (kind or "anyOf" in schema) or ("object" in kind and "properties" not in schema):
        raise _NotStrict
    closed = dict(schema)
    if "items" in schema:
        closed["items"] = _closed(schema["items"])
    if "anyOf" in schema:
        closed["anyOf"] = [_closed(option) for option in schema["anyOf"]]
    if "object" in kind:
        properties = {name: _closed(part) for name, part in schema["properties"].items()}
        closed |= {"properties": properties, "required": list(properties), "additionalProperties": False}
    return closed
