"""The stream that a question yields: steps and results as they happen, then one answer."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from salesagent.results import Answer, Result


@dataclass(frozen=True)
class Step:
    """Work that is about to start."""

    text: str
    tool: str | None = None


@dataclass(frozen=True)
class ApprovalRequest:
    """A call that runs only if a person agrees."""

    tool: str
    arguments: dict[str, Any]


Event = Step | Result | Answer
Approve = Callable[[ApprovalRequest], bool]
