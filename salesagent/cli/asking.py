"""Commands that ask questions."""

import sys
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from salesagent.cli.options import Config, Db, Json, Model, Semantic, Today
from salesagent.cli.terminal import follow, progress, say, say_json, show_answer
from salesagent.errors import Refused, SalesAgentError
from salesagent.export import refuse_the_data
from salesagent.files import DATA
from salesagent.printing import printable

if TYPE_CHECKING:
    from salesagent.analyst import Analyst
    from salesagent.answering.thread import Thread

ShowSql = Annotated[bool, typer.Option("--sql", help="Also show the SQL of a metric query.")]


def open_analyst(**options: Any) -> "Analyst":
    with progress("Opening the data", log=False) as show:
        from salesagent.analyst import Analyst

        def importing(step: str, done: float | None) -> None:
            show(step if done is None else f"{step} ({done:.0%})")

        return Analyst(interface="cli", on_import=importing, **options)


def ask(
    question: Annotated[list[str], typer.Argument(metavar="QUESTION")],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Also save it, as .pdf, .html, .xlsx, .md, .png, .svg or .csv."
        ),
    ] = None,
    db: Db = None,
    semantic: Semantic = None,
    model: Model = None,
    today: Today = None,
    config: Config = None,
    json: Json = False,
    sql: ShowSql = False,
) -> None:
    """Answer a question, such as "What was revenue by region last quarter?"."""
    if output:
        from salesagent.reports.rendering import ANSWER_FORMATS, save_answer
        from salesagent.reports.rendering.formats import format_among

        format_among(output, ANSWER_FORMATS)  # before a model is paid
    words = " ".join(question)
    with open_analyst(db=db, semantic=semantic, model=model, today=today, config=config) as analyst:
        if output:
            refuse_the_data(output, analyst.settings.data_file)
        answer = follow(lambda approve: analyst.events(words, approve=approve))
    if json:
        say_json(answer)
    else:
        show_answer(answer, with_sql=sql)
    if answer.status != "answered":
        raise typer.Exit(Refused.exit_status)
    if output:
        save_answer(words, answer, output, analyst.settings.today)
        typer.echo(printable(f"Wrote {output}."), err=True)


def chat(
    thread_id: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="A conversation to go on with: its id, or `last`.")
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", "-r", help="Go on with ID, or with the last one.")] = False,
    db: Db = None,
    semantic: Semantic = None,
    model: Model = None,
    today: Today = None,
    config: Config = None,
    json: Json = False,
    sql: ShowSql = False,
) -> None:
    """Ask one question after another, with follow-ups."""
    interactive = sys.stdin.isatty()
    with open_analyst(db=db, semantic=semantic, model=model, today=today, config=config) as analyst:
        thread = analyst.thread(thread_id or ("last" if resume else None))
        if interactive:
            with suppress(ImportError):  # gives input() line editing; Windows has none
                import readline  # noqa: F401
            _say_help(analyst)
            if thread_id or resume:
                say(f"\nGoing on from: {thread.turns[-1].question}")
        while (line := _next_line(interactive)) not in ("exit", "quit"):
            try:
                if line == "new":
                    thread = analyst.thread()
                elif line in ("help", "?"):
                    _say_help(analyst)
                elif line == "verify" or line.startswith("verify as "):
                    path = analyst.save_verified(thread, question=line.partition(" as ")[2])
                    typer.echo(printable(f"Saved as verified in {path}."), err=True)
                elif line:
                    _reply(thread, line, json=json, sql=sql)
            except SalesAgentError as error:
                typer.echo(printable(str(error)), err=True)
            except KeyboardInterrupt:
                if not interactive:
                    raise
                typer.echo("Stopped.", err=True)


def _reply(thread: "Thread", question: str, *, json: bool, sql: bool) -> None:
    answer = follow(lambda approve: thread.events(question, approve=approve))
    if json:
        say_json(answer)
    else:
        show_answer(answer, with_sql=sql)
        say()


def _next_line(interactive: bool) -> str:
    try:
        return input("> " if interactive else "").strip().removeprefix("/")
    except EOFError:
        return "exit"
    except KeyboardInterrupt:  # as in a shell, it drops the line
        if not interactive:
            raise
        say()
        return ""


def _say_help(analyst: "Analyst") -> None:
    commands = "`new` starts afresh, `verify` saves the last answer as verified, and `exit` leaves"
    say(f"Ask about {analyst.database.label}. {commands}.", wrap=True)
    say("\n".join(f"  {question}" for question in analyst.examples()), dim=True)


def evaluate(
    file: Annotated[Path | None, typer.Argument(help="Questions, one JSON object a line. Default: the demo's.")] = None,
    db: Db = None,
    semantic: Semantic = None,
    model: Model = None,
    today: Today = None,
    config: Config = None,
    json: Json = False,
    kind: Annotated[list[str] | None, typer.Option(help="Run only the questions of this kind.")] = None,
    min_right: Annotated[float, typer.Option(min=0, max=100, help="The percentage that must be right.")] = 100,
    max_wrong: Annotated[float, typer.Option(min=0, max=100, help="The percentage that may be wrong.")] = 0,
) -> None:
    """Score the answers to a file of questions. Fails if the score is too low."""
    from salesagent.evaluation import evaluate, read_cases

    cases = [case for case in read_cases(file or DATA / "demo" / "questions.jsonl") if not kind or case.kind in kind]
    outcomes = []
    with progress("Asking", log=False) as show:
        for outcome in evaluate(cases, db=db, semantic=semantic, model=model, today=today, config=config):
            outcomes.append(outcome)
            show(f"{len(outcomes)} of {len(cases)}")
    counts: Counter[str] = Counter(outcome.verdict for outcome in outcomes)
    scored = len(outcomes) - counts["skipped"]
    score = {verdict: counts[verdict] for verdict in ("right", "wrong", "declined", "failed", "skipped")}
    cost = {
        name: sum(getattr(o.usage, name) for o in outcomes) for name in ("requests", "input_tokens", "output_tokens")
    }
    seconds = round(sum(outcome.seconds for outcome in outcomes), 2)
    if json:
        say_json({**score, **cost, "seconds": seconds, "questions": outcomes})
    else:
        for outcome in outcomes:
            if outcome.verdict not in ("right", "skipped"):
                say(f"{outcome.verdict:9}{outcome.id}: {outcome.question}\n{'':9}{outcome.detail}")
        for name, group in Counter(outcome.kind for outcome in outcomes if outcome.kind).items():
            verdicts = Counter(outcome.verdict for outcome in outcomes if outcome.kind == name)
            say(f"{name}: {verdicts['right']} of {group} right, {verdicts['wrong']} wrong", dim=True)
        say(", ".join(f"{count} {verdict}" for verdict, count in score.items()), bold=True)
        say(", ".join(f"{count:,} {name.replace('_', ' ')}" for name, count in cost.items()) + f", {seconds} s")
    if (
        not scored
        or counts["failed"]
        or 100 * counts["right"] < min_right * scored
        or 100 * counts["wrong"] > max_wrong * scored
    ):
        raise typer.Exit(1)
