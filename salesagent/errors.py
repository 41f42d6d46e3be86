"""Expected failures. Each message names the cause and the fix, and holds no secret."""

import re

_PASSWORD = re.compile(
    r"(?<=://)([^:/\s]{0,200}:)\S{0,2000}(?=@)"
    r"|((?:password|pwd)\s*=\s*|(?:password|secret|identified by)\s+(?='))(?:'[^']*'|[^\s&;]+)",
    re.IGNORECASE,
)


def redact(text: str, *secrets: str | None) -> str:
    """Blank out the given secrets, and any password in a URL or connection string."""
    for secret in filter(None, secrets):
        # Whole words only, so that a placeholder key such as "x" leaves the message readable.
        text = re.sub(rf"(?<![^\W_]){re.escape(secret)}(?![^\W_])", "***", text)
    return _PASSWORD.sub(lambda match: f"{match[1] or match[2]}***", text)


class SalesAgentError(Exception):
    """The base of every error that salesagent raises on purpose."""

    exit_status = 1


class UsageError(SalesAgentError):
    """A setting, an argument or a semantic file is wrong."""

    exit_status = 2


class Refused(SalesAgentError):
    """The request is not one that salesagent will run."""

    exit_status = 3


class Denied(Refused):
    """A tool call lacks approval, or its caller may not make it."""


class WritableRole(Refused):
    """The database login could change the data."""


class DatabaseError(SalesAgentError):
    """The database cannot be reached, opened or built."""


class QueryError(SalesAgentError):
    """The engine rejected an allowed query. A different query may work."""


class QueryTimeout(QueryError):
    """A query was stopped at its time limit."""


class ModelError(SalesAgentError):
    """The model service gave no usable response."""


class Cancelled(SalesAgentError):
    """The caller stopped the work."""

    def __init__(self, message: str = "Stopped.") -> None:
        super().__init__(message)
