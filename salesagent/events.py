"""The stream that a question yields: steps and results as they happen, then one answer."""

from dataclasses import dataclass

from salesagent.results import Answer, Result


@dataclass(frozen=True)
class Step:
    """Work that is about to start."""

    text: str
    tool: str | None = None


Event = Step | Result | Answer
