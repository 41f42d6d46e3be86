"""Where an import works: a scratch folder and a scratch DuckDB database, with progress and cancelling."""

import os
import shutil
from collections.abc import Callable, Iterator
from concurrent.futures import wait
from contextlib import contextmanager
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from salesagent.cancel import POLL_SECONDS, CancelToken, in_background
from salesagent.files import locked
from salesagent.quoting import literal

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

# The step that is under way, and how much of it is done, from 0 to 1, if that is known.
OnProgress = Callable[[str, float | None], object]

_BATCH_ROWS = 10_000
_CONFIG: dict[str, Any] = {"autoinstall_known_extensions": False, "python_enable_replacements": False}
_SESSION = """
SET GLOBAL TimeZone = 'UTC';
SET enable_progress_bar = true; SET enable_progress_bar_print = false; SET progress_bar_time = 0
"""


def path_text(path: Path) -> str:
    """DuckDB takes names in UTF-8, whatever the locale."""
    return os.fsencode(path).decode(errors="replace")


def path_pattern(path: Path) -> str:
    """For DuckDB's readers, which take `[1]` in a name for a pattern."""
    return literal("".join(f"[{letter}]" if letter in "*?[" else letter for letter in path_text(path.absolute())))


class Scratch:
    def __init__(self, folder: Path, on_progress: OnProgress | None, cancel: CancelToken | None) -> None:
        self.folder = folder
        self.file = folder / "scratch.duckdb"
        self._on_progress = on_progress or (lambda *_: None)
        self._cancel = cancel or CancelToken()
        self._step = ""
        self._numbers = count(1)

    @cached_property
    def connection(self) -> "DuckDBPyConnection":
        import duckdb

        return duckdb.connect(path_text(self.file), config=_CONFIG).execute(_SESSION)

    def new_table(self) -> str:
        return f"salesagent_staged_{next(self._numbers)}"

    def new_file(self) -> Path:
        return self.folder / f"{next(self._numbers)}.csv"

    def begin(self, step: str) -> None:
        self._step = step
        self.advance(None)

    def advance(self, done: float | None) -> None:
        self._cancel.check()
        self._on_progress(self._step, done)

    def execute(self, sql: str) -> list[tuple[Any, ...]]:
        connection = self.connection
        running = in_background(lambda: connection.execute(sql).fetchall())
        try:
            while not wait([running], POLL_SECONDS).done:
                percent = connection.query_progress()
                self.advance(percent / 100 if percent > 0 else None)
        finally:
            while not running.done():
                connection.interrupt()
                wait([running], POLL_SECONDS)
        return running.result()

    def one(self, sql: str) -> tuple[Any, ...]:
        return self.execute(sql)[0]

    def batches(self, sql: str, rows: int = 0) -> Iterator[list[tuple[Any, ...]]]:
        """`rows` is how many there will be, for the progress."""
        with self.connection.cursor() as cursor:
            cursor.execute(sql)
            for done in count(0, _BATCH_ROWS):
                self.advance(min(done / rows, 1) if rows else None)
                if not (batch := cursor.fetchmany(_BATCH_ROWS)):
                    return
                yield batch

    @contextmanager
    def memory_capped(self, columns: int) -> Iterator[None]:
        """DuckDB would keep all that it reads and writes in memory, though a pass needs only a block a thread."""
        (threads,) = self.one("SELECT current_setting('threads')")
        self.execute(f"SET memory_limit = '{50 + threads * (40 + 4 * columns)}MB'")
        yield
        self.execute("RESET memory_limit")

    def close(self) -> None:
        if connection := vars(self).pop("connection", None):
            connection.close()


@contextmanager
def scratch_beside(path: Path, on_progress: OnProgress | None, cancel: CancelToken | None) -> Iterator[Scratch]:
    """One process at a time has a path's scratch folder, so whatever lies in it is from one that was killed."""
    scratch = Scratch(path.with_name(f".{path.name}.partial"), on_progress, cancel)
    path.parent.mkdir(parents=True, exist_ok=True)
    with locked(path):
        shutil.rmtree(scratch.folder, ignore_errors=True)
        scratch.folder.mkdir(mode=0o700)
        try:
            yield scratch
        finally:
            try:
                scratch.close()
            finally:
                shutil.rmtree(scratch.folder, ignore_errors=True)
