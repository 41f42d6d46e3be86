"""A typed function as a tool: its signature gives the schema and checks the arguments."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, Literal, ParamSpec, TypeVar, get_type_hints

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError, create_model

P = ParamSpec("P")
R = TypeVar("R")
Caller = Literal["direct", "programmatic"]

# Azure's strict mode rejects these keywords. The arguments are still checked against them here.
_DROPPED = {
    "title", "default", "format", "pattern", "minLength", "maxLength", "minimum", "maximum",
    "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minItems", "maxItems", "uniqueItems",
}  # fmt: skip


@dataclass(frozen=True)
class Tool(Generic[P, R]):
    function: Callable[P, R]
    allowed_callers: tuple[Caller, ...] = ("direct", "programmatic")
    approval: Literal["never", "always"] = "never"
    on_demand: bool = False  # a model must search for it first

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        return self.function(*args, **kwargs)

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def definition(self) -> dict[str, Any]:
        """For the Responses API."""
        return {
            "type": "function",
            "name": self.name,
            "description": " ".join((inspect.getdoc(self.function) or "").split()),
            "parameters": _strict(schema := self._arguments.model_json_schema(), schema.get("$defs", {})),
            "strict": True,
        }

    def read_arguments(self, text: str) -> dict[str, Any]:
        """Raises pydantic's `ValidationError`. Null, like a missing argument, means the default."""
        given = self._arguments.model_validate_json(text.strip() or "{}")
        defaults = {name for name, field in self._arguments.model_fields.items() if not field.is_required()}
        return {name: value for name, value in given if value is not None or name not in defaults}

    @cached_property
    def _arguments(self) -> type[BaseModel]:
        hints = get_type_hints(self.function, include_extras=True)
        fields: dict[str, Any] = {}
        for name, parameter in inspect.signature(self.function).parameters.items():
            if name not in hints:
                raise TypeError(f"The parameter {name} of the tool {self.name} needs a type annotation.")
            fields[name] = (
                (hints[name], ...) if parameter.default is parameter.empty else (_nullable(hints[name]), None)
            )
        return create_model(self.name, __config__=ConfigDict(extra="forbid", coerce_numbers_to_str=True), **fields)


def tool(function: Callable[P, R]) -> Tool[P, R]:
    """Make a typed function into a tool for `Analyst(tools=[...])`. The model reads its docstring."""
    return Tool(function)


def _nullable(hint: Any) -> Any:
    try:
        TypeAdapter(hint).validate_python(None)
    except ValidationError:
        return hint | None
    return hint


def _strict(schema: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    """Every property required and no others allowed, in as few characters as that takes."""
    if reference := schema.get("$ref"):
        return _strict(definitions[reference.rpartition("/")[2]], definitions)
    strict = {key: value for key, value in schema.items() if key not in _DROPPED and key != "$defs"}
    if "items" in strict:
        strict["items"] = _strict(strict["items"], definitions)
    if strict.get("type") == "object":
        properties = {name: _strict(part, definitions) for name, part in strict.get("properties", {}).items()}
        strict |= {"properties": properties, "required": list(properties), "additionalProperties": False}
    options = [_strict(option, definitions) for option in strict.pop("anyOf", [])]
    if len(options) == 2 and options[1] == {"type": "null"} and isinstance(options[0].get("type"), str):
        strict |= options[0] | {"type": [options[0]["type"], "null"]}
        if "enum" in strict:
            strict["enum"] = [*strict["enum"], None]
    elif options:
        strict["anyOf"] = options
    return strict
