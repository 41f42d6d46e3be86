"""Where every tool call runs, whoever makes it: its caller and arguments are checked, and it is approved and logged."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Literal, cast

from pydantic import ValidationError

from salesagent import strict_json
from salesagent.cancel import CancelToken
from salesagent.errors import Denied, Refused
from salesagent.events import ApprovalRequest, Approve
from salesagent.formatting import shorten
from salesagent.history.audit import Audit
from salesagent.results import Analysis
from salesagent.semantics.layer import SemanticLayer
from salesagent.tools.citations import Passages
from salesagent.tools.core import CoreTools
from salesagent.tools.definition import Caller, Tool

Who = Literal["user", "reader", "model", "program", "report", "client"]


class BadCall(Refused):
    """No such tool, or arguments that do not fit it."""

    def __init__(self, problem: str, hint: str) -> None:
        super().__init__(f"{problem} {hint}")
        self.problem, self.hint = problem, hint


class Toolbox:
    """For one question or request. Safe to share between threads."""

    def __init__(
        self,
        layer: SemanticLayer,
        extras: Sequence[Tool[..., Any]],
        audit: Audit,
        cancel: CancelToken,
        approve: Approve | None = None,
    ) -> None:
        self.layer = layer
        self.audit = audit
        self.cancel = cancel
        self.notices: list[str] = []  # what went wrong in its calls without spoiling them
        self._approve = approve
        self._extras = extras
        self.extras = {tool.name for tool in extras}  # those whose output is from outside the database

    @cached_property
    def tools(self) -> dict[str, Tool[..., Any]]:
        from salesagent.tools.analyses import AnalysisTools  # an everyday question needs none of them

        built_in = [*CoreTools(self.layer, self.cancel).all(), *AnalysisTools(self.layer, self.cancel).all()]
        return {tool.name: tool for tool in (*built_in, *self._extras)}

    def add(self, *tools: Tool[..., Any]) -> None:
        self.tools |= {tool.name: tool for tool in tools}

    def add_extras(self, tools: Sequence[Tool[..., Any]]) -> None:
        self.add(*tools)
        self.extras |= {tool.name for tool in tools}

    def call(self, name: str, arguments: str | Mapping[str, Any], who: Who) -> Any:
        """`arguments` is a JSON object, or its text. Raises `Refused`, or whatever the tool does."""
        with self.audit.recording(who, name) as call:
            if not (tool := self.tools.get(name)):
                raise BadCall(f"There is no tool {shorten(name, 80)}.", f"Use one of: {', '.join(self.tools)}.")
            given = _checked(tool, arguments if isinstance(arguments, str) else strict_json.dumps(arguments))
            call.sql = given.get("sql") if name == "run_sql" else None
            caller: Caller = "programmatic" if who == "program" else "direct"
            if caller not in tool.allowed_callers:
                raise Denied(f"{name} may {'not' if who == 'program' else 'only'} be called from a program.")
            if tool.approval == "always":
                self._ask(ApprovalRequest(name, strict_json.plain(given)))
                self.cancel.check()  # the person may have stopped the question meanwhile
            value = tool(**given)
            call.returned(value)
            if isinstance(value, Passages):
                self.notices += [text for text in value.notices if text not in self.notices]
            return value

    def analyse(self, name: str, arguments: Mapping[str, Any], who: Who) -> Analysis:
        if name not in self.tools:
            raise Refused(f"The data lacks what {name} needs.")
        return cast(Analysis, self.call(name, arguments, who))

    def _ask(self, request: ApprovalRequest) -> None:
        if not self._approve:
            raise Denied(f"{request.tool} needs a person's approval, and nobody can be asked here.")
        if self._approve(request) is not True:
            raise Denied(f"The user did not approve this call of {request.tool}.")


def _checked(tool: Tool[..., Any], arguments: str) -> dict[str, Any]:
    try:
        return tool.read_arguments(arguments)
    except ValidationError as error:
        problems = [f"{'.'.join(map(str, p['loc'])) or 'arguments'}: {p['msg']}" for p in error.errors()[:5]]
        raise BadCall(f"Bad arguments. {'; '.join(problems)}", "Send one JSON object that fits the schema.") from None
