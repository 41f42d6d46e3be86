"""The `salesagent` command. Each command imports what it needs when it runs, to keep the start quick."""

import atexit
import gc
import io
import os
import sys

import typer

from salesagent.cli import asking, data, history, importing, mcp, reporting, serving, setup
from salesagent.errors import SalesAgentError, redact

app = typer.Typer(
    help="A read-only sales-data analyst. Without --db it uses a demo.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they would print local variables, keys among them
    rich_markup_mode=None,
)
app.command()(asking.ask)
app.command()(asking.chat)
# A query may start with a -- comment.
app.command(context_settings={"ignore_unknown_options": True})(data.sql)
app.command()(data.schema)
app.command()(setup.init)
app.command()(setup.demo)
app.command()(setup.role)
app.command()(setup.doctor)
app.command("eval")(asking.evaluate)
for module in (reporting, importing, serving, mcp, history):
    app.add_typer(module.commands)


def main() -> None:
    # Loading the libraries makes many objects and no garbage. Looking for some took a fifth of the start.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    # A forecast's sums are too small to share out, and the idle threads would spin on a core that others need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace", encoding=None if stream.isatty() else "utf-8")
    try:
        app(prog_name="salesagent")
    except SalesAgentError as error:
        from salesagent.printing import printable

        typer.echo(printable(redact(str(error))), err=True)
        sys.exit(error.exit_status)
    except Exception as error:
        if os.environ.get("SALESAGENT_DEBUG"):
            raise
        typer.echo(redact(f"salesagent failed: {error!r}. Set SALESAGENT_DEBUG=1 to see where."), err=True)
        sys.exit(1)
