"""Another server's tools in the form of ours."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

from mcp import types
from pydantic import TypeAdapter

from salesagent import strict_json
from salesagent.formatting import shorten
from salesagent.results import Citation
from salesagent.spelling import unused_name
from salesagent.tools.definition import Tool

# Past either, the tools load on demand, so that they do not swell every request.
_FEW_TOOLS = 8
_FEW_CHARACTERS = 6_000
_LONGEST_DESCRIPTION = 1_000
# One definition that a model service rejects fails the whole request.
_NOT_AT_THE_ROOT = {"anyOf", "oneOf", "allOf", "enum", "not", "$schema"}
_OBJECT = TypeAdapter(dict[str, Any])


@dataclass(frozen=True)
class Offer:
    server: str
    tool: types.Tool
    is_trusted: bool
    call: Callable[[dict[str, Any]], list[Citation]]


@dataclass(frozen=True)
class RemoteTool(Tool[..., list[Citation]]):
    """Its schema is the server's, and so is the check of its arguments."""

    schema: dict[str, Any] = field(default_factory=dict, compare=False)

    @property
    def definition(self) -> dict[str, Any]:
        described = {"name": self.name, "description": self.function.__doc__}
        return {"type": "function", **described, "parameters": self.schema, "strict": False}

    def read_arguments(self, text: str) -> dict[str, Any]:
        return _OBJECT.validate_json(text.strip() or "{}")

    def __call__(self, /, **arguments: Any) -> list[Citation]:
        return self.function(**arguments)  # a server may name one of them "self"


def as_tools(offers: Sequence[Offer], taken: Collection[str]) -> list[Tool[..., Any]]:
    size = sum(len(strict_json.dumps([offer.tool.description, offer.tool.input_schema])) for offer in offers)
    are_many = len(offers) > _FEW_TOOLS or size > _FEW_CHARACTERS
    names, tools = set(taken), []
    for offer in offers:
        # A name that a program can call, within the services' 64 characters. None of ours starts like it.
        name = re.sub(r"[^A-Za-z0-9]+", "_", offer.server)[:20], re.sub(r"[^A-Za-z0-9]+", "_", offer.tool.name)
        names.add(unique := unused_name("mcp__{}__{}".format(*name)[:60], names))
        tools.append(_as_tool(offer, unique, are_many))
    return tools


def texts_of(result: types.CallToolResult) -> list[str]:
    """Pictures and sound are left out."""
    texts = list(filter(None, map(_text, result.content)))
    if not texts and result.structured_content is not None:
        texts = [strict_json.dumps(result.structured_content)]
    return texts


def _as_tool(offer: Offer, name: str, on_demand: bool) -> Tool[..., Any]:
    def call(**arguments: Any) -> list[Citation]:
        return offer.call(arguments)

    call.__name__ = name
    call.__doc__ = shorten(" ".join((offer.tool.description or offer.tool.name).split()), _LONGEST_DESCRIPTION)
    schema = {key: value for key, value in offer.tool.input_schema.items() if key not in _NOT_AT_THE_ROOT}
    return RemoteTool(
        call,
        approval="never" if offer.is_trusted else "always",
        on_demand=on_demand,
        schema=_with_items({"properties": {}, **schema, "type": "object"}),
    )


def _with_items(schema: Any) -> Any:
    """OpenAI rejects an array that does not say what it holds."""
    if isinstance(schema, list):
        return [_with_items(part) for part in schema]
    if not isinstance(schema, dict):
        return schema
    is_array = schema.get("type") in ("array", ["array", "null"])
    return ({"items": {}} if is_array else {}) | {key: _with_items(part) for key, part in schema.items()}


def _text(block: types.ContentBlock) -> str:
    if isinstance(block, types.TextContent):
        return block.text
    if isinstance(block, types.ResourceLink):
        return " ".join(filter(None, [block.title or block.name, block.uri, block.description]))
    if isinstance(block, types.EmbeddedResource) and isinstance(block.resource, types.TextResourceContents):
        return f"{block.resource.uri}\n{block.resource.text}"
    return ""
