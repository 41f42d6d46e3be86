"""The command that starts the web app."""

from typing import Annotated
from urllib.parse import quote

import typer

from salesagent.cli.options import Config, Db, Model, Semantic, Today
from salesagent.cli.terminal import progress

commands = typer.Typer()


@commands.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65_535, help="0 takes a free one.")] = 8642,
    db: Db = None,
    semantic: Semantic = None,
    model: Model = None,
    today: Today = None,
    config: Config = None,
) -> None:
    """Start the web app on this machine, and print its address."""
    from salesagent import loopback

    with loopback.listening(port) as listener:
        with progress("Opening the data", log=False):
            from salesagent.web import Workspace, create_app

            workspace = Workspace(db, semantic=semantic, model=model, today=today, config=config)
        with workspace:
            token = loopback.access_token(workspace.settings)
            app = create_app(workspace, token)
            typer.echo(f"{loopback.address(listener)}/?token={quote(token, safe='')}")
            typer.echo("Open this address in a browser. Whoever has it can read the data. Ctrl-C stops.", err=True)
            loopback.serve(app, listener)
