"""The tools that reach outside the database."""

from collections.abc import Callable, Sequence
from typing import Any

from salesagent.cancel import CancelToken
from salesagent.errors import UsageError
from salesagent.settings import Settings
from salesagent.tools.definition import Tool

_BUILT_IN = ("describe_schema", "run_sql", "query_metrics", "ask_or_decline")


class Extras:
    """Lives as long as its `Analyst`. Safe to share between threads."""

    def __init__(self, settings: Settings, own: Sequence[Callable[..., Any]]) -> None:
        self._settings = settings
        self._own = [item if isinstance(item, Tool) else Tool(item) for item in own]
        names = [*_BUILT_IN, *(item.name for item in self._own)]
        if repeated := next((name for name in names if names.count(name) > 1), None):
            raise UsageError(f"Two tools are called {repeated}. Rename one.")

    def local(self, cancel: CancelToken) -> list[Tool[..., Any]]:
        """Those that run in this process."""
        return self._own

    def remote(self, cancel: CancelToken) -> tuple[list[Tool[..., Any]], list[str]]:
        """Those of other servers, and a notice for each server that gave none."""
        return [], []

    def close(self) -> None:
        pass
