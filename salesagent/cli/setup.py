"""Commands that set things up. Of these, only `demo` and `role --apply` write to a database."""

import os
import sys
from datetime import date
from pathlib import Path
from typing import Annotated

import typer

from salesagent.cli.asking import open_analyst
from salesagent.cli.options import Config, Db, Json, Model, Semantic, Today
from salesagent.cli.terminal import progress, say, say_json
from salesagent.errors import Refused, SalesAgentError, UsageError, redact
from salesagent.formatting import count_of


def init(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="Where to write it.")] = Path(
        "semantic.yaml"
    ),
    db: Db = None,
    semantic: Annotated[Path | None, typer.Option("--semantic", metavar="FILE", help="The same as --output.")] = None,
    today: Today = None,
    config: Config = None,
    json: Json = False,
) -> None:
    """Write a semantic file from what can be inferred, for you to correct."""
    from salesagent.semantics.writing import to_yaml

    path = semantic or output
    exists = Refused(f"{path} exists, and is left as it is. Name another file with -o.")
    if path.exists():
        raise exists
    with (
        open_analyst(db=db, today=today, config=config, semantic="") as analyst,
        progress("Studying the data", log=False),
    ):
        semantics = analyst.layer().semantics
    text = to_yaml(semantics)
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise exists from None
    except OSError as error:
        raise SalesAgentError(f"Cannot write {path}: {error.strerror}. Name another file with -o.") from None
    unsure = text.count("# CHECK:")
    if json:
        say_json(
            {
                "file": path,
                "metrics": list(semantics.metrics),
                "dimensions": list(semantics.dimensions),
                "unsure": unsure,
            }
        )
    else:
        found = f"{count_of(len(semantics.metrics), 'metric')} and {count_of(len(semantics.dimensions), 'dimension')}"
        say(f"Wrote {path} for {analyst.database.label}, with {found}.")
        say(f"Look at the {count_of(unsure, 'line')} marked CHECK. " * bool(unsure) + f"Use it with --semantic {path}.")


def demo(
    into: Annotated[
        str | None,
        typer.Option(metavar="FILE|URL", help="A new .duckdb or .sqlite file, or an empty PostgreSQL database."),
    ] = None,
    lines: Annotated[int | None, typer.Option(min=1, max=10**9, help="Order lines. Default: about 100,000.")] = None,
    today: Today = None,
    config: Config = None,
    json: Json = False,
) -> None:
    """Build the demo company's database. Without --into, say where the built-in one is."""
    from salesagent.settings import load_settings
    from salesagent.sources import demo_file
    from salesagent.warehouse.demo.build import build_demo
    from salesagent.warehouse.targets import target_at

    settings = load_settings(config, today=today)
    if lines and not into:
        raise UsageError("--lines needs --into, to say where to build it.")
    with progress("Building the demo", log=False) as show:
        place = redact(into) if into else demo_file(settings)
        counts = (
            build_demo(
                target_at(into, settings.home),
                settings.today or date.today(),
                lines,
                lambda done: show(f"{done:,} order lines"),
            )
            if into
            else {}
        )
    if json:
        say_json({"database": place, "rows": counts})
    else:
        size = f", with {count_of(counts['order_lines'], 'order line')}," if counts else ""
        say(f"The demo{size} is in {place}.")
        say(
            'Try: salesagent ask "What was revenue by region last quarter?"'
            + f" --db {place}" * bool(into and "://" not in into)
        )


def role(
    db: Db = None,
    name: Annotated[str, typer.Option(help="The role's name.")] = "salesagent_reader",
    apply: Annotated[
        bool, typer.Option("--apply", help="Run the SQL. The password comes from SALESAGENT_ROLE_PASSWORD or a prompt.")
    ] = False,
    config: Config = None,
    json: Json = False,
) -> None:
    """Print the SQL for a PostgreSQL role that can only read. Give --db an administrator's URL."""
    from salesagent.database.urls import locate
    from salesagent.settings import load_settings

    target = load_settings(config, db=db).db
    if not target or isinstance(url := locate(target), Path) or not url.drivername.startswith("postgres"):
        raise UsageError("This makes a PostgreSQL role, so give --db a postgresql:// URL. Files need none.")
    from salesagent.database.postgres.dialect import POSTGRES
    from salesagent.warehouse.role import create_role, role_sql

    password = os.environ.get("SALESAGENT_ROLE_PASSWORD")
    if apply and not password and sys.stdin.isatty():
        password = typer.prompt(
            f"Password for {name} (empty: set none)",
            "",
            hide_input=True,
            confirmation_prompt=True,
            show_default=False,
            err=True,
        )
    statements = create_role(url, name, password) if apply else role_sql(url, name)
    reader = redact(url.set(username=name, password="PASSWORD").render_as_string())
    if json:
        say_json({"role": name, "applied": apply, "sql": statements})
        return
    say("\n".join(f"{statement};" for statement in statements))
    say("-- Applied." if apply else "-- Not applied. Run it in psql, or add --apply.", dim=True)
    if not (apply and password):
        say(f"-- Give the role a password in psql with: \\password {POSTGRES.quote(name)}", dim=True)
    say(f"-- Then use --db {reader}", dim=True)


def doctor(
    db: Db = None,
    semantic: Semantic = None,
    model: Model = None,
    today: Today = None,
    config: Config = None,
    json: Json = False,
) -> None:
    """Check the database, the role and the model, and name the fix for each fault."""
    from salesagent.doctor import examine

    with progress("Checking", log=False):
        checks = list(examine(db=db, semantic=semantic, model=model, today=today, config=config))
    if json:
        say_json({"ok": all(check.ok for check in checks), "checks": checks})
    for check in [] if json else checks:
        say(
            f"{'ok' if check.ok else 'FAIL':6}{check.name:11}{check.message}".replace("\n", "\n" + " " * 17),
            bold=not check.ok,
        )
    if not all(check.ok for check in checks):
        raise typer.Exit(1)
