"""The command that starts the web app."""

import typer

commands = typer.Typer()
