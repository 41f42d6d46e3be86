"""Commands that look at the data directly."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from salesagent.cli.asking import open_analyst
from salesagent.cli.options import Config, Db, Json, Model, Semantic, Today
from salesagent.cli.terminal import progress, say, say_json, show_findings, show_table
from salesagent.formatting import count_of
from salesagent.results import Result

_PROFILING_SECONDS = 20


def sql(
    query: Annotated[str, typer.Argument(metavar="SQL", help="One SELECT, or - to read it from standard input.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE.csv", help="Write every row to a file.")
    ] = None,
    db: Db = None,
    semantic: Semantic = None,
    model: Model = None,
    today: Today = None,
    config: Config = None,
    json: Json = False,
) -> None:
    """Run one SELECT through the guard."""
    with open_analyst(db=db, semantic=semantic, model=model, today=today, config=config) as analyst:
        query = sys.stdin.read(analyst.settings.max_sql_bytes + 1) if query == "-" else query
        with progress("Running the query", log=False):
            outcome = analyst.export(query, output) if output else analyst.sql(query)
    if json:
        say_json(outcome)
    elif isinstance(outcome, Result):
        show_table(outcome, exact=True)
        say(f"\n{count_of(len(outcome.rows), 'row')} from {outcome.source}", dim=True)
    else:
        replaced = ", in place of the file that was there" * outcome.replaced
        say(f"Wrote {count_of(outcome.rows, 'row')} from {outcome.source} to {outcome.file}{replaced}.")
        show_findings(outcome.findings)


def schema(
    tables: Annotated[list[str] | None, typer.Argument(metavar="[TABLE]...", help="Default: all.")] = None,
    search: Annotated[str | None, typer.Option(help="Find tables by name, comment or value.")] = None,
    db: Db = None,
    semantic: Semantic = None,
    model: Model = None,
    today: Today = None,
    config: Config = None,
    json: Json = False,
) -> None:
    """Show the tables and views that can be read, as a model sees them."""
    from salesagent.tools.schema import SchemaBrowser
    from salesagent.tools.schema_text import as_data

    with open_analyst(db=db, semantic=semantic, model=model, today=today, config=config) as analyst:
        source = analyst.database.label
        with progress("Reading the schema", log=False):
            browser = SchemaBrowser(analyst.layer())
            found = browser.search(search) if search else browser.named(tables or [])
            profiles = browser.profiles(found, _PROFILING_SECONDS)
            text = browser.describe(found, 0) if found or not search else browser.unfinished or "Nothing matches."
    if json:
        say_json({"source": source, "tables": [as_data(table, profiles.get(table)) for table in found]})
    else:
        say(text)
        say(f"\nSource: {source}", dim=True)
