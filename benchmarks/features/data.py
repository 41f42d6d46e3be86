"""The databases: the demo's company with other rows and no semantic file, built once in a folder and kept there."""

import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing
from functools import cached_property
from pathlib import Path

import duckdb

from tests.support.postgres import PostgresDatabase, find_binaries, running_server

COMMAND = [sys.executable, "-m", "salesagent"]
TODAY = "2027-01-02"
ENGINES = ["duckdb", "sqlite", "postgres"]
# Without the demo's mark, it is inferred like any other database.
_UNMARK = "DROP TABLE salesagent_demo_version"


class Databases(ExitStack):
    """A database gets its name only when it is whole, so an interrupted build is begun again."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder = folder.resolve()
        folder.mkdir(parents=True, exist_ok=True)

    def get(self, engine: str, lines: int) -> str:
        return self._on_the_server(lines) if engine == "postgres" else self._in_a_file(engine, lines)

    def _in_a_file(self, engine: str, lines: int) -> str:
        if not (path := self._folder / f"{lines}.{engine}").exists():
            (draft := path.with_stem(f"draft-{lines}")).unlink(missing_ok=True)
            _fill(str(draft), engine, lines)
            with closing({"sqlite": sqlite3, "duckdb": duckdb}[engine].connect(str(draft))) as connection:
                connection.execute(_UNMARK)
            draft.rename(path)
        return str(path)

    def _on_the_server(self, lines: int) -> str:
        main, name = PostgresDatabase(self._server.port, "postgres"), f"lines_{lines}"
        if not main.execute(f"SELECT 1 FROM pg_database WHERE datname = '{name}'"):
            for (abandoned,) in main.execute("SELECT datname FROM pg_database WHERE datname LIKE 'test%'"):
                main.execute(f"DROP DATABASE {abandoned}")
            draft = self._server.create()
            _fill(draft.admin_url, "postgres", lines)
            draft.execute(_UNMARK)
            draft.execute("VACUUM")  # as autovacuum would have
            main.execute(f"ALTER DATABASE {draft.name} RENAME TO {name}")
        return PostgresDatabase(main.port, name).url()

    @cached_property
    def _server(self):
        (folder := self._folder / "postgres").mkdir(exist_ok=True)
        return self.enter_context(running_server(find_binaries(), keep=folder))


def _fill(target: str, engine: str, lines: int) -> None:
    print(f"Building {lines:,} lines on {engine}, once.", file=sys.stderr, flush=True)
    line = [*COMMAND, "demo", "--into", target, "--lines", str(lines), "--today", TODAY]
    subprocess.run(line, check=True, stdout=subprocess.DEVNULL)
