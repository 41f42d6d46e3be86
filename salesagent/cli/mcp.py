"""The command that offers the tools to other agents."""

import sys
from typing import Annotated

import typer

from salesagent.cli.options import Config, Db, Model, Semantic, Today

commands = typer.Typer()

_PORT = 8765


@commands.command()
def mcp(
    db: Db = None,
    semantic: Semantic = None,
    model: Model = None,
    today: Today = None,
    config: Config = None,
    http: Annotated[bool, typer.Option("--http", help="Serve streamable HTTP on 127.0.0.1, with a token.")] = False,
    port: Annotated[
        int | None, typer.Option(min=0, max=65_535, help=f"Implies --http. Default: {_PORT}. 0 takes a free one.")
    ] = None,
) -> None:
    """Offer the tools to an MCP client, such as Claude Desktop, VS Code or Cursor. It needs no model."""
    from salesagent import loopback
    from salesagent.analyst import Analyst

    with Analyst(db, semantic=semantic, model=model, today=today, config=config, interface="mcp") as analyst:
        from salesagent.integrations.mcp_server import http_app, serve_stdio

        if not http and port is None:
            if sys.stdin.isatty():
                typer.echo("Waiting for an MCP client on stdin. Name this command in the client's settings.", err=True)
            serve_stdio(analyst)
            return
        token = loopback.access_token(analyst.settings)
        with loopback.listening(_PORT if port is None else port) as listener:
            typer.echo(f"{loopback.address(listener)}/mcp")
            shown = "the value of the `token` setting" if analyst.settings.token else token
            typer.echo(f"Authorization: Bearer {shown}")
            loopback.serve(http_app(analyst, token), listener)
