"""The command that writes reports."""

import typer

commands = typer.Typer()
