"""The command that loads files and other databases into a warehouse."""

import typer

commands = typer.Typer()
