"""JSON replies, and the status that each kind of failure gets."""

import logging
from dataclasses import dataclass
from typing import Any

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from salesagent import strict_json
from salesagent.errors import DatabaseError, ModelError, SalesAgentError, redact
from salesagent.history.store import HistoryError
from salesagent.history.threads import NoSuchThread


class NotFound(SalesAgentError):
    """An address names something that is not there."""


class Occupied(SalesAgentError):
    """A conversation is still working on its last question."""


class Busy(SalesAgentError):
    """The server is at its limit."""


class Unsettled(SalesAgentError):
    """A file can be read in several ways, and the parameter `choice` takes one of the `options`."""

    def __init__(self, question: str, choice: str, options: tuple[str, ...]) -> None:
        super().__init__(question)
        self.choice, self.options = choice, options


_STATUS: dict[type[BaseException], int] = {
    NotFound: 404,
    NoSuchThread: 404,
    Occupied: 409,
    Busy: 429,
    ModelError: 502,
    DatabaseError: 503,
    HistoryError: 503,
    SalesAgentError: 422,
}


@dataclass(frozen=True)
class Problem:
    """Any failure. The message names the cause and the fix."""

    error: str


class Json(JSONResponse):
    def render(self, content: Any) -> bytes:
        return json_bytes(content)


def json_bytes(value: object) -> bytes:
    return strict_json.dumps(value).encode(errors="replace")


def explained(error: BaseException) -> tuple[int, dict[str, object]]:
    """The status, and the fields of a `Problem`."""
    if isinstance(error, HTTPException):
        return error.status_code, {"error": error.detail}
    if isinstance(error, RequestValidationError):
        problems = [f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}." for problem in error.errors()[:5]]
        return 422, {"error": f"The request does not fit /openapi.json. {' '.join(problems)}"}
    if status := next((status for kind, status in _STATUS.items() if isinstance(error, kind)), None):
        return status, {"error": redact(str(error)), **(vars(error) if isinstance(error, Unsettled) else {})}
    logging.getLogger("uvicorn.error").error("A request failed.", exc_info=error)
    return 500, {"error": "salesagent failed. The terminal that runs `salesagent serve` shows where."}


def failure(error: BaseException) -> Json:
    status, problem = explained(error)
    headers = {"Retry-After": "1"} if isinstance(error, Busy | Occupied) else getattr(error, "headers", None)
    return Json(problem, status, headers)


async def handle_failure(_: Request, error: Exception) -> Json:
    return failure(error)
