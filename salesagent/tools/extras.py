"""The tools that reach outside the database."""

import threading
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from salesagent.cancel import CancelToken
from salesagent.errors import UsageError
from salesagent.results import Citation
from salesagent.settings import McpServer, Settings
from salesagent.tools.definition import Tool

if TYPE_CHECKING:
    from salesagent.tools.documents import DocumentTools
    from salesagent.tools.mcp_client import Servers

_BUILT_IN = (
    "describe_schema run_sql query_metrics ask_or_decline search_tools set_aside_finding run_python choose_chart"
).split()


class Extras:
    """Lives as long as its `Analyst`. Safe to share between threads."""

    def __init__(self, settings: Settings, own: Sequence[Callable[..., Any]]) -> None:
        self._settings = settings
        self._own = [item if isinstance(item, Tool) else Tool(item) for item in own]
        self._documents: Callable[[CancelToken], DocumentTools] | None = None
        if settings.documents:
            from salesagent.documents import Library
            from salesagent.tools import documents

            library = Library(settings.documents, settings.home, settings.query_timeout)
            self._documents = partial(documents.DocumentTools, library, settings)
        self._names = names = [*_BUILT_IN, *(item.name for item in self.local(CancelToken()))]
        if own:
            from salesagent.tools.analyses import AnalysisTools  # slow to load, and only own tools can clash

            names += [name for name, part in vars(AnalysisTools).items() if callable(part) and name != "all"]
        if repeated := next((name for name in names if names.count(name) > 1), None):
            raise UsageError(f"Two tools are called {repeated}. Rename one.")
        for name, server in settings.mcp_servers.items():
            _check(name, server)
        self._lock = threading.Lock()
        self._servers: Servers | None = None

    def local(self, cancel: CancelToken) -> list[Tool[..., Any]]:
        """Those that run in this process."""
        return [Tool(self._documents(cancel).search_documents), *self._own] if self._documents else self._own

    def remote(self, cancel: CancelToken) -> tuple[list[Tool[..., Any]], list[str]]:
        """Those of other servers, and notices of the servers that fail, which the tools add to as they run."""
        with self._lock:
            if self._settings.mcp_servers and not self._servers:
                from salesagent.tools.mcp_client import Servers

                self._servers = Servers(self._settings)
            servers = self._servers
        notices: list[str] = []
        return servers.tools(self._names, cancel, notices) if servers else [], notices

    def best_passages(self, question: str, cancel: CancelToken) -> tuple[list[Citation], list[str]]:
        """For a question that there is no model to take: passages only if they match it well, and notices."""
        return self._documents(cancel).best_passages(question) if self._documents else ([], [])

    def close(self) -> None:
        with self._lock:
            if self._servers:
                self._servers.close()
            self._servers = None


def _check(name: str, server: McpServer) -> None:
    if bool(server.command) == bool(server.url):
        raise UsageError(f"The setting mcp_servers.{name} needs either a `command` or a `url`.")
    if server.url and not server.url.lower().startswith(("http://", "https://")):
        raise UsageError(f"The `url` of mcp_servers.{name} must start with http:// or https://.")
