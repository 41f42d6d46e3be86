"""Draws answers and progress: results on stdout, progress on stderr."""

import shutil
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager

import typer

from salesagent import strict_json
from salesagent.cli.tables import table_lines
from salesagent.events import ApprovalRequest, Approve, Event, Step
from salesagent.formatting import count_of
from salesagent.printing import printable
from salesagent.results import Answer, Finding, Result


def say(text: str = "", *, dim: bool = False, bold: bool = False, wrap: bool = False) -> None:
    text = printable(text)
    if wrap and sys.stdout.isatty():
        width = min(shutil.get_terminal_size().columns, 110)
        text = "\n".join(
            textwrap.fill(line, width, break_long_words=False, break_on_hyphens=False) for line in text.split("\n")
        )
    typer.secho(text, dim=dim or None, bold=bold or None)


def say_json(value: object) -> None:
    typer.echo(strict_json.dumps(value))


@contextmanager
def progress(first: str, *, log: bool = True) -> Iterator[Callable[[str], None]]:
    """A spinner on a terminal. Elsewhere, with `log`, a line for each step."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.text import Text

        with Console(stderr=True).status(Text(first)) as status:
            yield lambda text: status.update(Text(printable(text)))
    else:
        yield lambda text: typer.echo(printable(f"{text}..."), err=True) if log else None


def follow(asking: Callable[[Approve | None], Iterable[Event]]) -> Answer:
    """Show the steps of a question, and put its requests for approval to the person, if there is one."""
    with ExitStack() as spinner:
        show = spinner.enter_context(progress("Working"))

        def approve(request: ApprovalRequest) -> bool:
            nonlocal show
            spinner.close()  # it would draw over the prompt
            call = printable(f"{request.tool} with {strict_json.dumps(request.arguments)}")
            typer.echo(f"The model wants to call {call}\nAllow it? [y/N] ", nl=False, err=True)
            is_allowed = sys.stdin.readline().strip().lower() in ("y", "yes")
            show = spinner.enter_context(progress("Working"))
            return is_allowed

        for event in asking(approve if sys.stdin.isatty() else None):
            if isinstance(event, Step):
                show(event.text)
    assert isinstance(event, Answer)
    return event


def show_answer(answer: Answer, *, with_sql: bool) -> None:
    say(answer.text, wrap=True)
    for result in answer.results:
        # What an answer was not reached from is no answer, so only its query is shown.
        if answer.status == "answered" and result.rows:
            say()
            if result.title:
                say(result.title, bold=True)
            show_table(result, exact=False)
            if result.chart or (result is answer.results[-1] and not result.title):
                _show_chart(result)
        if result.title and not with_sql:  # an analysis states its basis in its text
            continue
        say()
        if reading := result.reading:
            basis = {
                "Metric": [reading.subject],
                "Period": [reading.period],
                "Filters": reading.filters,
                "Defined": [line for line in reading.definitions if line[1:] not in answer.text],
                "Notes": [note for note in reading.notes if note not in answer.text],
            }
            for title, lines in basis.items():
                if lines:
                    say(f"{title + ':':9}{'; '.join(lines)}", dim=True)
        if with_sql or not reading:
            say(f"{'SQL:':9}{textwrap.indent(result.sql, ' ' * 9).lstrip()}", dim=True)
    if not answer.results or (answer.results[-1].title and not with_sql):
        say()
    for source in dict.fromkeys(cited.place for cited in answer.citations):
        say(f"{'Cited:':9}{source}", dim=True)
    if answer.advice not in answer.text:
        say(f"{'Advice:':9}{answer.advice}", dim=True)
    for notice in answer.notices:
        say(f"{'Notice:':9}{notice}", dim=True)
    if answer.figures:
        say(f"{'Checked:':9}{answer.checked}", dim=True)
    say(f"{'Source:':9}{answer.source}", dim=True)


def _show_chart(result: Result) -> None:
    from salesagent.charts import choose_chart, terminal_lines

    if chart := choose_chart(result):
        say()
        say("\n".join(terminal_lines(chart, shutil.get_terminal_size().columns)))


def show_table(result: Result, *, exact: bool) -> None:
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
    head, *rest = table_lines(result, exact=exact, screen_width=width)
    say(head, bold=True)
    say("\n".join(rest))
    if result.truncated:
        say(
            f"The result was cut at {count_of(len(result.rows), 'row')}. `salesagent sql -o FILE.csv` exports all.",
            bold=True,
        )
    show_findings(result.findings)


def show_findings(findings: list[Finding]) -> None:
    for finding in findings:
        kind = finding.code if finding.confirmed else f"{finding.code}, unconfirmed"
        reason = f" The model set this aside: {finding.set_aside}" if finding.set_aside else ""
        say(f"\nCheck ({kind}): {finding.message}{reason}", bold=True, wrap=True)
