"""Connections to other MCP servers. The SDK is asynchronous, so they live on one thread with an event loop."""

import logging
import os
import tempfile
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import Future
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from typing import IO, Any

import anyio
import httpx2
from anyio.abc import TaskGroup, TaskStatus
from anyio.from_thread import BlockingPortal, start_blocking_portal
from mcp import Client, StdioServerParameters, stdio_client, types
from mcp.client.streamable_http import streamable_http_client

from salesagent.settings import McpServer

MOST_TOOLS = 500
_LATE_SECONDS = 120  # a start goes on after a question has stopped waiting: a first `npx` downloads its package

logging.getLogger("mcp").addHandler(logging.NullHandler())  # or it prints a traceback for a server's stray line


@contextmanager
def event_loop() -> Iterator[tuple[BlockingPortal, TaskGroup]]:
    """Leaving it closes every connection, and ends the processes and the thread."""

    async def keep(task_status: TaskStatus[TaskGroup]) -> None:
        async with anyio.create_task_group() as group:
            task_status.started(group)
            await anyio.sleep_forever()

    with start_blocking_portal(name="salesagent-mcp") as portal:
        try:
            yield portal, portal.start_task(keep)[1]
        finally:
            portal.call(portal.stop, True)


class Connection:
    def __init__(self, server: McpServer, portal: BlockingPortal, group: TaskGroup) -> None:
        self._server = server
        self._portal = portal
        self._group = group
        self._open: tuple[Client, anyio.CancelScope] | None = None
        self._last_word = ""  # what the server last said on stderr or by an HTTP status

    def tools(self) -> Future[list[types.Tool]]:
        """One at a time. It connects first if there is no connection, or if the old one has died."""
        return self._portal.start_task_soon(self._tools)

    def call(self, name: str, arguments: dict[str, Any]) -> Future[types.CallToolResult]:
        """Cancelling the future tells the server to stop."""
        return self._portal.start_task_soon(self._call, name, arguments)

    async def _tools(self) -> list[types.Tool]:
        if self._open:
            client, scope = self._open
            with suppress(Exception), anyio.fail_after(self._server.timeout):
                return await _listed(client)
            scope.cancel()
        self._open, self._last_word = None, ""
        try:
            with anyio.fail_after(self._server.timeout + _LATE_SECONDS):
                self._open = opened = await self._group.start(self._hold)
                return await _listed(opened[0])
        except Exception as error:
            raise ConnectionError(self._last_word or _cause(error)) from None

    async def _call(self, name: str, arguments: dict[str, Any]) -> types.CallToolResult:
        if not self._open:
            raise ConnectionError("Connection closed")
        return await self._open[0].call_tool(name, arguments)

    async def _hold(self, task_status: TaskStatus[tuple[Client, anyio.CancelScope]]) -> None:
        is_started = False
        try:
            with anyio.CancelScope() as scope:
                # Checking results against the server's schema could fetch whatever that refers to.
                async with Client(self._transport(), cache=None, validate_tool_results=False) as client:
                    is_started = True
                    task_status.started((client, scope))
                    await anyio.sleep_forever()
        except Exception:
            if not is_started:  # later, it would end the other servers' connections too
                raise

    @asynccontextmanager
    async def _transport(self) -> AsyncIterator[Any]:
        server = self._server
        async with AsyncExitStack() as stack:
            if server.command:
                log = stack.enter_context(tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace"))  # noqa: SIM115
                stack.callback(self._note_log, log)
                # The SDK adds PATH, HOME and the like, and nothing else of our environment.
                env = {name: value.get_secret_value() for name, value in server.env.items()}
                program = StdioServerParameters(command=server.command, args=list(server.args), env=env)
                transport = stdio_client(program, errlog=log)
            else:
                http = httpx2.AsyncClient(
                    headers={name: value.get_secret_value() for name, value in server.headers.items()},
                    timeout=httpx2.Timeout(server.timeout, read=None),
                    event_hooks={"response": [self._note_status]},
                )
                # Without a farewell, which a server that hangs would make us wait for.
                transport = streamable_http_client(
                    server.url or "", http_client=await stack.enter_async_context(http), terminate_on_close=False
                )
            yield await stack.enter_async_context(transport)

    def _note_log(self, log: IO[str]) -> None:
        log.seek(max(0, log.seek(0, os.SEEK_END) - 4_000))
        if lines := log.read().strip().splitlines():
            self._last_word = f"it stopped with: {lines[-1].strip()}"

    async def _note_status(self, response: httpx2.Response) -> None:
        self._last_word = f"it answered {response.status_code} {response.reason_phrase}" * response.is_error


async def _listed(client: Client) -> list[types.Tool]:
    page = await client.list_tools()
    tools = list(page.tools)
    while page.next_cursor and page.tools and len(tools) <= MOST_TOOLS:
        page = await client.list_tools(cursor=page.next_cursor)
        tools += page.tools
    return tools


def _cause(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, FileNotFoundError):
        return "its command was not found"
    return str(error) or type(error).__name__
