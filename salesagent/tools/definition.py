"""A typed function as a tool: its signature gives the schema and checks the arguments."""

import inspect
import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, Literal, ParamSpec, TypeVar, cast, get_args, get_type_hints, overload

from pydantic import BaseModel, ConfigDict, Field, PydanticUserError, TypeAdapter, ValidationError, create_model

from salesagent.errors import UsageError
from salesagent.tools.json_schema import inlined, strict

P = ParamSpec("P")
R = TypeVar("R")
Caller = Literal["direct", "programmatic"]
Approval = Literal["never", "always"]
_CALLERS: tuple[Caller, ...] = get_args(Caller)


@dataclass(frozen=True)
class Tool(Generic[P, R]):
    function: Callable[P, R]
    allowed_callers: tuple[Caller, ...] = _CALLERS
    approval: Approval = "never"
    on_demand: bool = False  # a model must search for it first

    def __post_init__(self) -> None:
        # A slip of the pen must not leave a tool unguarded.
        if self.approval not in get_args(Approval):
            raise UsageError(f'A tool\'s approval is "never" or "always", not {self.approval!r}.')
        if not self.allowed_callers or not set(self.allowed_callers) <= set(_CALLERS):
            raise UsageError('A tool\'s allowed_callers are "direct", "programmatic" or both.')

    def __call__(self, /, *args: P.args, **kwargs: P.kwargs) -> R:
        """An async function is run to its end, unless the caller is async too."""
        value = self.function(*args, **kwargs)
        if isinstance(value, Awaitable):
            from salesagent.tools.awaiting import completed

            return cast(R, completed(value))
        return value

    @property
    def name(self) -> str:
        name = getattr(self.function, "__name__", "")
        if not re.fullmatch(r"[\w-]{1,64}", name, re.ASCII):
            raise UsageError(f"A tool needs a name of at most 64 ASCII letters, digits or _, unlike {self.function}.")
        return name

    @property
    def definition(self) -> dict[str, Any]:
        """For the Responses API."""
        description = " ".join((inspect.getdoc(self.function) or "").split())
        return {"type": "function", "name": self.name, "description": description, **self._parameters}

    @cached_property
    def returns(self) -> Any:
        """The annotation of what it returns."""
        try:
            return get_type_hints(self.function).get("return", Any)
        except (NameError, TypeError):
            return Any

    @cached_property
    def return_schema(self) -> dict[str, Any]:
        """Empty where the annotation says nothing that JSON could."""
        try:
            return inlined(TypeAdapter(self.returns).json_schema(by_alias=False))
        except (PydanticUserError, RecursionError):
            return {}

    def read_arguments(self, text: str) -> dict[str, Any]:
        """Raises pydantic's `ValidationError`. Null, like a missing argument, means the default."""
        given, fields = self._arguments.model_validate_json(text.strip() or "{}"), self._arguments.model_fields
        return {str(fields[key].alias): value for key, value in given if value is not None or fields[key].is_required()}

    @cached_property
    def _parameters(self) -> dict[str, Any]:
        try:
            schema = self._arguments.model_json_schema()
        except (PydanticUserError, NameError) as error:
            reason = str(error).partition("\n")[0].partition(". ")[0]
            raise UsageError(f"The parameters of the tool {self.name} must have types of JSON. {reason}.") from None
        narrowed = strict(schema)
        return {"parameters": narrowed or schema, "strict": bool(narrowed)}

    @cached_property
    def _arguments(self) -> type[BaseModel]:
        fields: dict[str, Any] = {}
        hints = get_type_hints(self.function, include_extras=True)
        for name, parameter in inspect.signature(self.function).parameters.items():
            if name not in hints or parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
                raise UsageError(f"The parameter {name} of the tool {self.name} needs a plain name with a type.")
            is_required = parameter.default is parameter.empty
            # By an alias, since pydantic keeps names such as `schema` and `json` for itself.
            field = Field(... if is_required else None, alias=name)
            fields[f"field_{name}"] = hints[name] if is_required else _nullable(hints[name]), field
        return create_model(self.name, __config__=ConfigDict(extra="forbid", coerce_numbers_to_str=True), **fields)


@overload
def tool(
    function: Callable[P, R],
    /,
    *,
    allowed_callers: Sequence[Caller] = ...,
    approval: Approval = ...,
    on_demand: bool = ...,
) -> Tool[P, R]: ...
@overload
def tool(
    *, allowed_callers: Sequence[Caller] = ..., approval: Approval = ..., on_demand: bool = ...
) -> Callable[[Callable[P, R]], Tool[P, R]]: ...
def tool(
    function: Callable[..., Any] | None = None,
    /,
    *,
    allowed_callers: Sequence[Caller] = _CALLERS,
    approval: Approval = "never",
    on_demand: bool = False,
) -> Any:
    """Make a typed function into a tool for `Analyst(tools=[...])`. The model reads its docstring.

    `allowed_callers`: the model itself ("direct"), its programs ("programmatic"), or both.
    `approval`: with "always", a person must agree to each call.
    `on_demand`: the model is told only its name, and loads it when it needs it.
    """
    callers = (allowed_callers,) if isinstance(allowed_callers, str) else tuple(allowed_callers)

    def decorate(function: Callable[P, R]) -> Tool[P, R]:
        return Tool(function, cast(tuple[Caller, ...], callers), approval, on_demand)

    return decorate(function) if function else decorate


def _nullable(hint: Any) -> Any:
    try:
        TypeAdapter(hint).validate_python(None)
    except ValidationError:
        return hint | None
    return hint
