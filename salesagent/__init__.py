"""A read-only sales-data analyst."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from salesagent.cancel import CancelToken
from salesagent.errors import (
    Cancelled,
    DatabaseError,
    ModelError,
    QueryError,
    QueryTimeout,
    Refused,
    SalesAgentError,
    UsageError,
)
from salesagent.events import ApprovalRequest, Step
from salesagent.results import Analysis, Answer, Citation, Finding, Result, Usage

if TYPE_CHECKING:
    from salesagent.analyst import Analyst
    from salesagent.answering.thread import Thread
    from salesagent.tools.definition import tool

__all__ = [
    "Analysis",
    "Analyst",
    "Answer",
    "ApprovalRequest",
    "CancelToken",
    "Cancelled",
    "Citation",
    "DatabaseError",
    "Finding",
    "ModelError",
    "QueryError",
    "QueryTimeout",
    "Refused",
    "Result",
    "SalesAgentError",
    "Step",
    "Thread",
    "Usage",
    "UsageError",
    "tool",
]

# Loaded on use, so that `salesagent --help` does not pay for SQLAlchemy and sqlglot.
_LAZY = {"Analyst": "analyst", "Thread": "answering.thread", "tool": "tools.definition"}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_LAZY[name]}"), name)
