"""The command that offers the tools to other agents."""

import typer

commands = typer.Typer()
