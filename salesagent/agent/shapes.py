"""The parts of a model's reply that are read or sent back. A reply in which one has another type is no reply."""

from typing import Annotated, Any, Required

from pydantic import Field, TypeAdapter, ValidationError
from pydantic_core import from_json
from typing_extensions import TypedDict  # pydantic takes the standard one only from Python 3.12

_Tokens = Annotated[float, Field(ge=0, le=1e9)] | None


class _Usage(TypedDict, total=False):
    input_tokens: _Tokens
    output_tokens: _Tokens


class _Item(TypedDict, total=False):
    type: Required[str]
    role: str
    call_id: str | None
    content: str | list[Any] | None


class _Response(TypedDict, total=False):
    output: list[_Item] | None
    usage: _Usage | None
    incomplete_details: dict[str, Any] | None
    content_filters: list[Any] | None


class _ToolCall(TypedDict, total=False):
    function: dict[str, Any]


class _Message(TypedDict, total=False):
    tool_calls: list[_ToolCall] | None


class _Choice(TypedDict, total=False):
    message: _Message | None
    finish_reason: str | None


class _Completion(TypedDict, total=False):
    choices: list[_Choice] | None
    usage: dict[str, Any] | None


RESPONSE, COMPLETION = TypeAdapter(_Response), TypeAdapter(_Completion)


def fits(shape: TypeAdapter[Any], value: object) -> bool:
    try:
        shape.validate_python(value, strict=True)
    except ValidationError:
        return False
    return True


def parsed(text: str) -> Any:
    """None if it is not JSON. Unlike `json.loads`, this takes neither endless nesting nor half a character."""
    try:
        return from_json(text)
    except ValueError:
        return None
