"""The servers that the settings name: their tools for each question, and a notice for each that fails."""

import re
import threading
import time
import weakref
from collections.abc import Collection
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

from mcp import MCPError, types
from mcp.shared.exceptions import ConnectionClosedError

from salesagent.cancel import CancelToken, wait_for
from salesagent.database.sensitive import without_secrets
from salesagent.errors import Cancelled, SalesAgentError, redact
from salesagent.files import digest
from salesagent.formatting import shorten
from salesagent.results import Citation
from salesagent.settings import Settings
from salesagent.tools.citations import fitting
from salesagent.tools.definition import Tool
from salesagent.tools.mcp_connection import MOST_TOOLS, Connection, event_loop
from salesagent.tools.mcp_tools import Offer, as_tools, texts_of

_REST_SECONDS = 300  # for which something that was too slow is not waited for again
_GLANCE_SECONDS = 0.5
_SECRET_NAME = re.compile("key|token|secret|pass|auth|cookie", re.IGNORECASE)


class ServerError(SalesAgentError):
    """Another server's tool gave no result."""


class Servers:
    """Safe to share between threads."""

    def __init__(self, settings: Settings) -> None:
        stack = ExitStack()
        loop = stack.enter_context(event_loop())
        self.close = weakref.finalize(self, stack.close)  # also at exit, for an Analyst that was never closed
        self._servers = [_Server(name, settings, Connection(s, *loop)) for name, s in settings.mcp_servers.items()]

    def tools(self, taken: Collection[str], cancel: CancelToken, notices: list[str]) -> list[Tool[..., Any]]:
        for server in self._servers:  # all first, so that their waits overlap
            server.ask_for_tools()
        return as_tools([offer for server in self._servers for offer in server.offers(cancel, notices)], taken)


class _Server:
    def __init__(self, name: str, settings: Settings, connection: Connection) -> None:
        self._name = name
        self._settings = settings
        self._config = settings.mcp_servers[name]
        self._connection = connection
        self._lock = threading.Lock()
        self._listing: Future[list[types.Tool]] | None = None
        self._deadline = 0.0

    def ask_for_tools(self) -> None:
        with self._lock:
            if not self._listing or self._listing.done():
                seconds = self._config.timeout
                self._deadline = time.monotonic() + (min(_GLANCE_SECONDS, seconds) if self._is_resting() else seconds)
                self._listing = self._connection.tools()

    def offers(self, cancel: CancelToken, notices: list[str]) -> list[Offer]:
        assert self._listing
        started = time.monotonic()
        try:
            listed = wait_for(self._listing, cancel, self._deadline - started)
        except (TimeoutError, ConnectionError) as error:
            is_slow = isinstance(error, TimeoutError)
            if (is_slow or time.monotonic() - started > self._config.timeout / 4) and not self._is_resting():
                self._rest()
            self._notice(notices, "was left out", "it did not answer in time" if is_slow else str(error))
            return []
        with suppress(OSError):
            self._marker("").unlink()
        if len(listed) > MOST_TOOLS:
            self._notice(notices, "was left out", f"it has more than {MOST_TOOLS} tools. Have it offer fewer")
            return []
        return [
            Offer(self._name, tool, self._config.trusted, partial(self._call, tool.name, cancel, notices))
            for tool in listed
        ]

    def _call(self, tool: str, cancel: CancelToken, notices: list[str], arguments: dict[str, Any]) -> list[Citation]:
        what = f"gave no result for {shorten(tool, 60)}"
        if self._is_resting(tool):
            raise ServerError(
                self._notice(notices, what, "it did not answer in time a moment ago, so it was not asked")
            )
        running = self._connection.call(tool, arguments)
        try:
            result = wait_for(running, cancel, self._config.timeout)
        except Cancelled:
            raise
        except TimeoutError:
            self._rest(tool)
            raise ServerError(self._notice(notices, what, "it did not answer in time")) from None
        except Exception as error:
            if isinstance(error, MCPError) and not isinstance(error, ConnectionClosedError):
                raise ServerError(self._clean(str(error))) from None  # about the call, which the model can change
            raise ServerError(self._notice(notices, what, str(error) or type(error).__name__)) from None
        finally:
            running.cancel()
        limit = self._settings.model_characters
        texts = (self._clean(text[: 2 * limit]) for text in texts_of(result))
        if result.is_error:
            raise ServerError(next(texts, "The tool failed."))
        return fitting((Citation(f"{self._name}: {tool}", None, text) for text in texts), limit)

    def _notice(self, notices: list[str], what: str, why: str) -> str:
        why = shorten(" ".join(self._clean(why).split()), 200).rstrip(".")
        notice = f"The MCP server {self._name} {what}: {why}. Check mcp_servers.{self._name} in the settings."
        if notice not in notices:
            notices.append(notice)
        return notice

    def _clean(self, text: str) -> str:
        """A server may quote the key that it was given."""
        config = self._config
        given = [(name, value.get_secret_value()) for name, value in (*config.env.items(), *config.headers.items())]
        given += parse_qsl((config.url or "").partition("?")[2])
        secrets = [value.split()[-1] for name, value in given if _SECRET_NAME.search(name) and len(value.strip()) > 5]
        return without_secrets(redact(text, *secrets))

    def _marker(self, tool: str) -> Path:
        """A file, because each `salesagent ask` is a new process. A change to the server's settings starts afresh."""
        key = repr((self._name, self._config, self._config.url, tool))
        return self._settings.home / "cache" / f"{digest(key, 24)}.slow"

    def _rest(self, tool: str = "") -> None:
        with suppress(OSError):
            self._marker(tool).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._marker(tool).touch()

    def _is_resting(self, tool: str = "") -> bool:
        with suppress(OSError):
            return abs(time.time() - self._marker(tool).stat().st_mtime) < _REST_SECONDS
        return False
