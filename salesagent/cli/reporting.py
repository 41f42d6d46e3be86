"""The command that writes reports."""

from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from salesagent.cli.asking import open_analyst
from salesagent.cli.options import Config, Db, Json, Model, Semantic, Today
from salesagent.cli.terminal import progress, say, say_json
from salesagent.errors import UsageError
from salesagent.printing import printable

if TYPE_CHECKING:
    from salesagent.reports.delivery import Delivery

commands = typer.Typer()


@commands.command()
def report(
    file: Annotated[Path | None, typer.Argument(help="A report file. Default: the built-in review.")] = None,
    output: Annotated[
        list[Path] | None,
        typer.Option("--output", "-o", metavar="OUT", help="A .pdf, .html, .xlsx or .md file. May be repeated."),
    ] = None,
    period: Annotated[
        str | None, typer.Option(metavar="P", help="Such as 2025-Q3. Default: the last complete month that has data.")
    ] = None,
    where: Annotated[
        list[str] | None, typer.Option(metavar="DIMENSION=VALUE", help="Limit the report, as in region=Europe.")
    ] = None,
    for_each: Annotated[
        str | None, typer.Option(metavar="DIMENSION", help="Make a report for each rep, region or the like.")
    ] = None,
    parameter: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Set one of the file's parameters.")
    ] = None,
    describe: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Have the model write FILE from a description.")
    ] = None,
    send: Annotated[bool, typer.Option("--send", help="E-mail it to the recipients in the file.")] = False,
    to: Annotated[list[str] | None, typer.Option(metavar="ADDRESS", help="E-mail it to this address instead.")] = None,
    db: Db = None,
    semantic: Semantic = None,
    model: Model = None,
    today: Today = None,
    config: Config = None,
    json: Json = False,
) -> None:
    """Write a business review, or what a report file lists: salesagent report -o review.pdf"""
    from salesagent.charts import warming_up
    from salesagent.reports.delivery import deliver
    from salesagent.reports.mail import Mailer, checked_address
    from salesagent.reports.rendering import format_of

    outputs, is_mailed = [path.expanduser() for path in output or ()], bool(send or to)
    formats = set(map(format_of, outputs or [Path("attached.pdf")] * is_mailed))
    if describe is not None and not (file := file or (outputs[0].with_suffix(".yaml") if outputs else None)):
        raise UsageError('Name the file to write, as in: salesagent report board.yaml --describe "..."')
    if not (outputs or is_mailed or describe is not None):
        raise UsageError("Name the file to write, as in: salesagent report -o review.pdf (or .html, .xlsx, .md).")
    try:
        recipients = [checked_address(address) for given in to or () for address in given.split(",")]
    except ValueError as error:
        raise UsageError(f"{error}.") from None
    limits, parameters = _pairs("--where", where), {n: v[-1] for n, v in _pairs("--set", parameter).items()}
    deliveries = []
    with (
        warming_up() if formats & {"pdf", "html"} else nullcontext(),
        open_analyst(db=db, semantic=semantic, model=model, today=today, config=config) as analyst,
        progress("Working", log=False) as show,  # cron mails whatever is printed
    ):
        mailer, reporting = Mailer(analyst.settings) if is_mailed else None, analyst.reporting(show)
        if describe is not None and file:
            reporting.describe(describe, file)
            typer.echo(printable(f"Wrote {file}. It runs with no model: salesagent report {file} -o OUT"), err=True)
        if outputs or is_mailed:
            reports = reporting.run(file, period=period, where=limits, for_each=for_each, parameters=parameters)
            deliveries = deliver(reports, outputs, mailer, recipients, show)
    _show(deliveries, json)
    if any(delivery.problem or delivery.report.failures for delivery in deliveries):
        raise typer.Exit(1)


def _pairs(option: str, given: list[str] | None) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for pair in given or ():
        name, equals, value = pair.partition("=")
        if not (equals and name.strip()):
            raise UsageError(f"{option} takes a name, an equals sign and a value, not {pair}.")
        found.setdefault(name.strip(), []).append(value)
    return found


def _show(deliveries: list["Delivery"], json: bool) -> None:
    if json:
        fields = ("name", "period", "summary", "failures", "left_out", "notices")
        reports = [
            {name: getattr(d.report, name) for name in fields}
            | {"files": d.files, "sent_to": d.sent_to, "problem": d.problem}
            for d in deliveries
        ]
        say_json({"reports": reports})
    elif len(deliveries) == 1 and (summary := deliveries[0].report.summary):
        say(f"{summary}\n", wrap=True)
    for delivery in deliveries:
        own = delivery.report
        done = [*(f"Wrote {path}" for path in delivery.files), *(f"Sent to {to}" for to in delivery.sent_to)]
        if done and not json:
            say("\n".join(done))
        for line in filter(None, [*(f"Failed: {text}" for text in own.failures), *own.notices, delivery.problem]):
            typer.echo(printable(f"{own.name}: {line}" if own.name else line), err=True)
