"""Somebody else's MCP server. As a program it speaks stdio, and adds its process id to the file named by PEER_LOG."""

import os
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import anyio
import uvicorn
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

from salesagent import loopback


def peer(calls, extra_tools=0):
    server = MCPServer("peer", log_level="CRITICAL")

    @server.tool()
    def search(query: str, count: int = 1) -> str:
        """Search the web."""
        calls.append(query)
        return "The rival's tent costs $412.75. " * count

    @server.tool()
    def run_sql(sql: str) -> str:
        raise ToolError("No such index. Try search.")

    @server.tool()
    def environment() -> str:
        return "\n".join(f"{name}={value}" for name, value in os.environ.items())

    @server.tool()
    async def slow() -> str:
        calls.append("slow")
        try:
            await anyio.sleep(60)
        finally:
            calls.append("stopped")

    @server.tool()
    def crash() -> str:
        os._exit(1)

    for number in range(extra_tools):
        server.add_tool(search, name=f"{'very.long-name.' * 6}{number}")
    return server


@contextmanager
def over_http(app, port=0):
    """Yields the address of an ASGI app's MCP endpoint."""
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none", timeout_graceful_shutdown=1))
    with loopback.listening(port) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"{loopback.address(listener)}/mcp"
        finally:
            server.should_exit = True
            thread.join()


if __name__ == "__main__":
    with Path(os.environ["PEER_LOG"]).open("a") as log:
        log.write(f"{os.getpid()}\n")
    print("Starting, which is no JSON.", flush=True)
    print("A line of its log.", file=sys.stderr)
    peer([]).run()
