"""Commands for past conversations and the audit log."""

import typer

commands = typer.Typer()
