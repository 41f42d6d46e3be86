"""The command that loads files and other databases into a warehouse."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer
from typer import Option

from salesagent.cli.options import Config, Json
from salesagent.cli.terminal import say, say_json, show_table
from salesagent.errors import UsageError
from salesagent.formatting import count_of, listing
from salesagent.printing import printable
from salesagent.results import Result

if TYPE_CHECKING:
    from salesagent.warehouse.scratch import OnProgress
    from salesagent.warehouse.summary import ColumnSummary, ImportSummary, TableSummary

T = TypeVar("T")

commands = typer.Typer()

_ROWS_SHOWN = 50


@commands.command("import")
def import_(
    sources: Annotated[
        list[str], typer.Argument(metavar="FILE...", help="CSV, TSV, Excel or Parquet files, or one database's URL.")
    ],
    into: Annotated[
        str | None,
        Option(metavar="FILE|URL", help="A .duckdb or .sqlite file, or PostgreSQL. Default: the copy for --db FILE."),
    ] = None,
    table: Annotated[
        list[str] | None, Option(metavar="NAME", help="The table that the files become, or each table to copy.")
    ] = None,
    replace: Annotated[bool, Option("--replace", help="Replace a table of the same name.")] = False,
    append: Annotated[bool, Option("--append", help="Add to a table. Rows that overlap it are refused.")] = False,
    key: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="Merge: a new row replaces the one with the same key.")
    ] = None,
    keep_duplicates: Annotated[
        bool, Option("--keep-duplicates", help="Take rows that overlap for other sales.")
    ] = False,
    day_first: Annotated[bool, Option("--day-first", help="01/02/2025 is 1 February.")] = False,
    month_first: Annotated[bool, Option("--month-first", help="01/02/2025 is 2 January.")] = False,
    year_first: Annotated[bool, Option("--year-first", help="25/02/01 is 1 February 2025.")] = False,
    decimal_point: Annotated[bool, Option("--decimal-point", help="1,234 is over a thousand.")] = False,
    decimal_comma: Annotated[bool, Option("--decimal-comma", help="1.234 is over a thousand.")] = False,
    encoding: Annotated[str | None, Option(metavar="NAME", help="Of text that is not Unicode, such as cp1250.")] = None,
    sheet: Annotated[list[str] | None, Option(metavar="NAME", help="Read only this sheet.")] = None,
    text: Annotated[list[str] | None, Option(metavar="COLUMN", help="Keep this column as text.")] = None,
    skip_bad_rows: Annotated[bool, Option("--skip-bad-rows", help="Leave out rows that cannot be read.")] = False,
    config: Config = None,
    json: Json = False,
) -> None:
    """Load files, or copy a database's tables, into a warehouse, and say what was read."""
    from salesagent.settings import load_settings
    from salesagent.warehouse.choices import Choices
    from salesagent.warehouse.importing import Mode, run_import
    from salesagent.warehouse.targets import target_at

    settings = load_settings(config)
    choices = Choices(
        _one({"day-first": day_first, "month-first": month_first, "year-first": year_first}),
        _one({"point": decimal_point, "comma": decimal_comma}, "decimal-"),
        encoding,
        tuple(sheet or ()),
        tuple(text or ()),
        skip_bad_rows,
        keep_duplicates,
    )
    mode: Mode = _one({"replace": replace, "append": append}) or ("append" if key else "create")
    if not into and (len(sources) > 1 or "://" in sources[0] or table or mode != "create"):
        raise UsageError("Say where to import to, such as --into sales.duckdb.")
    with progress_bar() as on_progress:
        if into:
            target = target_at(into, settings.home)
            summary = run_import(
                sources, target, tables=table or (), mode=mode, key=key or (), choices=choices, on_progress=on_progress
            )
        else:
            from salesagent.sources import import_file

            summary = import_file(Path(sources[0]), settings, choices, on_progress)
    if json:
        say_json(summary)
    else:
        _show(summary, into or sources[0])


def _one(flags: Mapping[T, bool], prefix: str = "") -> T | None:
    given = [name for name, is_given in flags.items() if is_given]
    if len(given) > 1:
        raise UsageError(f"Give only one of {listing([f'--{prefix}{name}' for name in given])}.")
    return given[0] if given else None


@contextmanager
def progress_bar() -> Iterator["OnProgress | None"]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", total=None)

        def show(step: str, done: float | None) -> None:
            bar.tasks[0].total = None if done is None else 1  # `update` cannot go back to an unknown length
            bar.update(task, description=printable(step), completed=done or 0)

        yield show


def _show(summary: "ImportSummary", database: str) -> None:
    for table in summary.tables:
        _show_table(table)
        say()
    for warning in summary.warnings:
        say(warning, bold=True, wrap=True)
    if "://" in database:
        say("Next, `salesagent role --db URL` prints the SQL for a login that can only read, to ask questions with.")
    else:
        named = f'"{database}"' if " " in database else database
        say(f'Try: salesagent ask "revenue by month" --db {named}')


def _show_table(table: "TableSummary") -> None:
    verb = {"created": "Created", "replaced": "Replaced", "appended": "Added to", "merged": "Merged into"}[table.action]
    replaced = f", in place of {table.rows_replaced:,} with the same key" * (table.action == "merged")
    sources = listing(table.sources) if len(table.sources) < 4 else count_of(len(table.sources), "part")
    say(f"{verb} {table.name}: {count_of(table.rows, 'row')} from {sources}{replaced}.\n", bold=True, wrap=True)
    rows = [
        (column.name, column.type, f"{column.empty:,}" if column.empty else "", _extent(column))
        for column in table.columns
    ]
    show_table(Result("", ["column", "type", "empty", "total or range"], list(rows)), exact=True)
    if table.notes or table.warnings:
        say()
    for note in table.notes:
        say(note, wrap=True)
    for warning in table.warnings:
        say(warning, bold=True, wrap=True)
    if table.rows_left_out:
        say(f"\nLeft out {count_of(table.rows_left_out, 'row')}:", bold=True)
    for row in table.left_out[:_ROWS_SHOWN]:
        say(f"  {row.source}, row {row.row}, {row.reason}: {' '.join(row.text.split())}")
    if table.rows_left_out > _ROWS_SHOWN:
        say("  --json lists the others.")


def _extent(column: "ColumnSummary") -> str:
    if column.total is not None:
        return f"{column.total:,f}"
    return f"{column.first} to {column.last}" if column.first else ""
