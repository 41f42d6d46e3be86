"""The MCP server, over stdio or streamable HTTP."""

import base64
import json
from functools import partial
from importlib.metadata import version
from typing import Any

import anyio
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.server.transport_security import TransportSecuritySettings
from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from salesagent import loopback
from salesagent.analyst import Analyst
from salesagent.integrations.charting import Charting
from salesagent.integrations.offered import INSTRUCTIONS, Offered, relaxed, stoppable
from salesagent.integrations.output_schemas import output_schema
from salesagent.integrations.outputs import Picture
from salesagent.tools.definition import Tool
from salesagent.tools.toolbox import Toolbox

_NO_TOKEN = {"error": "Send the header `Authorization: Bearer TOKEN`, with the token of `salesagent mcp --http`."}


def mcp_server(analyst: Analyst) -> Server[Any]:
    offered = Offered(analyst, "mcp", [lambda toolbox: Tool(Charting(toolbox).chart)])

    async def list_tools(_: object, __: object) -> types.ListToolsResult:
        toolbox = await stoppable(offered.toolbox)
        return types.ListToolsResult(tools=[_listed(tool, toolbox, analyst) for tool in toolbox.tools.values()])

    async def call_tool(_: object, call: types.CallToolRequestParams) -> types.CallToolResult:
        output = await stoppable(partial(offered.call, call.name, call.arguments or {}))
        content: list[types.ContentBlock] = [types.TextContent(text=output.text)]
        if isinstance(output.value, Picture) and output.value.png:
            content.append(types.ImageContent(data=base64.b64encode(output.value.png).decode(), mime_type="image/png"))
        return types.CallToolResult(
            content=content, structured_content=json.loads(output.text), is_error=output.is_error
        )

    return Server(
        "salesagent",
        version=version("salesagent"),
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def serve_stdio(analyst: Analyst) -> None:
    """Until the client closes stdin. Meanwhile the SDK sends anything else that is printed to stderr."""
    server = mcp_server(analyst)

    async def serve() -> None:
        async with stdio_server() as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    anyio.run(serve)


def http_app(analyst: Analyst, token: str) -> ASGIApp:
    """An ASGI app that serves /mcp to local callers who have the token."""
    checked_here = TransportSecuritySettings(enable_dns_rebinding_protection=False)
    app = mcp_server(analyst).streamable_http_app(transport_security=checked_here)

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(raw=scope.get("headers", []))
        reply: ASGIApp = app
        if scope["type"] == "lifespan":
            pass
        elif not loopback.is_local(headers.get("host"), headers.get("origin")):
            reply = JSONResponse({"error": "Only programs on this machine are served, at 127.0.0.1."}, 403)
        elif not loopback.is_token(loopback.bearer(headers.get("authorization")), token):
            reply = JSONResponse(_NO_TOKEN, 401, {"WWW-Authenticate": "Bearer"})
        await reply(scope, receive, send)

    return guarded


def _listed(tool: Tool[..., Any], toolbox: Toolbox, analyst: Analyst) -> types.Tool:
    definition = tool.definition
    # Nothing is promised of a user's own tool.
    is_ours = tool.name not in toolbox.extras or tool.name == "search_documents"
    reaches_out = tool.name == "ask" and bool(analyst.settings.mcp_servers) and analyst.settings.names_a_model
    hints = types.ToolAnnotations(read_only_hint=True, destructive_hint=False, open_world_hint=reaches_out)
    return types.Tool(
        name=tool.name,
        description=definition["description"],
        input_schema=relaxed(definition["parameters"]),
        output_schema=output_schema(tool.returns) if is_ours else None,
        annotations=hints if is_ours else None,
    )
