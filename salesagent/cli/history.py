"""Commands for past conversations and the audit log."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import astuple, fields, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from salesagent import strict_json
from salesagent.cli.asking import open_analyst
from salesagent.cli.options import Config, Db, Json, Semantic
from salesagent.cli.terminal import say, say_json, show_answer, show_table
from salesagent.errors import UsageError
from salesagent.export import refuse_the_data, write_csv
from salesagent.files import write_whole
from salesagent.formatting import count_of, shorten
from salesagent.results import Result

if TYPE_CHECKING:
    from salesagent.history.threads import Threads
    from salesagent.history.turns import Turn

commands = typer.Typer()
history = typer.Typer(rich_markup_mode=None)
commands.add_typer(history, name="history")

Id = Annotated[str, typer.Argument(metavar="ID", help="A conversation's id, or `last`.")]
Limit = Annotated[int, typer.Option(min=0, help="How many of the latest to give. 0 gives all.")]
Output = Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write to a file.")]


@history.callback(invoke_without_command=True)
def _default(context: typer.Context, limit: Limit = 20, config: Config = None, json: Json = False) -> None:
    """List, show, export and delete conversations, and read the audit log."""
    if not context.invoked_subcommand:
        list_threads(limit, config, json)


@history.command("list")
def list_threads(limit: Limit = 20, config: Config = None, json: Json = False) -> None:
    """List conversations, the latest first."""
    with _threads(config) as threads:
        found = threads.recent(limit)
    if json:
        say_json(found)
    elif not found:
        say("No conversations yet. `salesagent chat` starts one.")
    else:
        rows = [(t.id, _local(t.updated), t.turns, os.path.basename(t.database), t.title) for t in found]  # noqa: PTH119
        show_table(Result("", ["id", "last used", "turns", "database", "title"], list(rows)), exact=True)


@history.command()
def show(thread: Id = "last", config: Config = None, json: Json = False) -> None:
    """Show a conversation as it was answered."""
    if json:
        export(thread, None, config)
        return
    with _threads(config) as threads:
        turns = threads.turns(threads.find(thread).id)
    for number, turn in enumerate(turns, 1):
        say(f"{number}> {turn.question}\n", bold=True)
        show_answer(turn.answer, with_sql=False)
        say()


@history.command()
def export(thread: Id = "last", output: Output = None, config: Config = None) -> None:
    """Export a conversation: as JSON with all its rows, or with -o also as .html, .pdf, .xlsx or .md."""
    with _threads(config, output) as threads:
        summary = threads.find(thread)
        turns = threads.turns(summary.id)
    if output and output.suffix.lower() != ".json":
        _write_document(summary.title, turns, output)
    else:
        text = strict_json.dumps(
            {**vars(summary), "turns": [{"question": t.question, "today": t.today, "answer": t.answer} for t in turns]}
        )
        if not output:
            typer.echo(text)
            return
        write_whole(output, f"{text}\n".encode())
    say(f"Wrote {count_of(len(turns), 'turn')} to {output}.")


@history.command()
def delete(
    names: Annotated[list[str] | None, typer.Argument(metavar="[ID]...")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Delete every conversation.")] = False,
    before: Annotated[
        datetime | None, typer.Option(formats=["%Y-%m-%d"], help="Delete those last used before this day.")
    ] = None,
    audit: Annotated[bool, typer.Option("--audit", help="With --all or --before: the audit log too.")] = False,
    config: Config = None,
) -> None:
    """Delete conversations. The audit log stays, unless you say otherwise."""
    from salesagent.history.audit import delete_calls

    if bool(names) + everything + bool(before) != 1 or (audit and names):
        raise UsageError("Give ids, --all or --before DAY. --audit goes with either of the last two.")
    cutoff = (before or datetime.now()).astimezone(UTC).isoformat()
    with _threads(config) as threads:
        names = names or [summary.id for summary in threads.recent(before=cutoff)]
        calls = f" and {count_of(delete_calls(threads.store, cutoff), 'logged call')}" if audit else ""
        threads.delete(*names)
    say(f"Deleted {count_of(len(names), 'conversation')}{calls}.")


@history.command("audit")
def audit_log(
    thread: Annotated[str | None, typer.Argument(metavar="[ID]", help="Only this conversation's calls.")] = None,
    limit: Limit = 50,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE.csv", help="Write all of them.")
    ] = None,
    config: Config = None,
    json: Json = False,
) -> None:
    """Show the log of tool calls, refused ones too."""
    from salesagent.history.audit import Call, read_calls

    with _threads(config, output) as threads:
        calls = read_calls(
            threads.store, threads.find(thread).id if thread == "last" else thread, 0 if output else limit
        )
    if output:
        count = write_csv(output, [column.name for column in fields(Call)], [[astuple(call) for call in calls]])
        say(f"Wrote {count_of(count, 'call')} to {output}.")
    elif json:
        say_json(calls)
    else:
        columns = ["time", "interface", "caller", "tool", "outcome", "rows", "ms", "tokens", "sql"]
        rows = [
            (
                *(_local(c.time), c.interface, c.caller, c.tool, c.outcome, c.rows, round(c.seconds * 1000)),
                *(c.input_tokens + c.output_tokens, shorten(" ".join((c.sql or "").split()), 60)),
            )
            for c in calls
        ]
        show_table(Result("", columns, list(rows)), exact=True)


@history.command()
def verify(
    thread: Id = "last",
    turn: Annotated[int | None, typer.Option(min=1, help="Its number in `history show`. Default: the last.")] = None,
    question: Annotated[str | None, typer.Option(help="The question in full, if it was a follow-up.")] = None,
    db: Db = None,
    semantic: Semantic = None,
    config: Config = None,
) -> None:
    """Save a good answer as a verified question in the semantic file."""
    with open_analyst(db=db, semantic=semantic, config=config) as analyst:
        path = analyst.save_verified(analyst.thread(thread), (turn or 0) - 1, question)
    say(f"Saved as verified in {path}.")


def _write_document(title: str, turns: list["Turn"], output: Path) -> None:
    from salesagent.reports.rendering import answer_document, write

    documents = [answer_document(turn.question, turn.answer, turn.today) for turn in turns]
    sections = [replace(part, title=part.title or one.title) for one in documents for part in one.sections]
    write(replace(documents[-1], title=title, subtitle="", sections=sections), output)


@contextmanager
def _threads(config: Path | None, output: Path | None = None) -> Iterator["Threads"]:
    from salesagent.history.store import Store
    from salesagent.history.threads import Threads
    from salesagent.settings import load_settings

    settings = load_settings(config)
    if output:
        refuse_the_data(output, settings.data_file)
    with closing(Store(settings.home)) as store:
        yield Threads(store)


def _local(time: str) -> str:
    return f"{datetime.fromisoformat(time).astimezone():%Y-%m-%d %H:%M}"
