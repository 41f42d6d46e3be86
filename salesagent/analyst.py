"""The facade that every interface calls."""

import os
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date
from itertools import chain
from pathlib import Path
from typing import Any, Self

from salesagent.answering import Answering, Conversation
from salesagent.answering.examples import example_questions
from salesagent.cancel import CancelToken
from salesagent.checks.queries import check_query
from salesagent.checks.running import run_checked
from salesagent.database.engine import Grain
from salesagent.errors import UsageError
from salesagent.events import Event
from salesagent.export import Export, write_csv
from salesagent.results import Answer, Result
from salesagent.semantics.layer import SemanticLayer
from salesagent.semantics.query import Filter
from salesagent.settings import load_settings
from salesagent.sources import open_source
from salesagent.tools.core import CoreTools, Sort
from salesagent.tools.definition import Tool

PathLike = str | os.PathLike[str]
_BUILT_IN_TOOLS = ("describe_schema", "run_sql", "query_metrics", "ask_or_decline")


class Analyst:
    """Answers questions about one database, which it can only read. Safe to share between threads.

    `db` is a SQLite file or a SQLAlchemy URL; without one it is the `db` setting, or else the demo.
    Further keywords are settings, such as `model`, `semantic` or `query_timeout`.
    """

    def __init__(
        self,
        db: PathLike | Any | None = None,
        *,
        today: date | str | None = None,
        config: PathLike | None = None,
        tools: Sequence[Callable[..., Any]] = (),
        azure_credential: Any = None,
        **settings: Any,
    ) -> None:
        # str() of a SQLAlchemy URL would blank its password.
        target = db.render_as_string(hide_password=False) if hasattr(db, "render_as_string") else db and os.fspath(db)  # type: ignore[union-attr]
        self.settings = load_settings(config, db=target, today=today, **settings)
        own_tools = [item if isinstance(item, Tool) else Tool(item) for item in tools]
        names = [*_BUILT_IN_TOOLS, *(item.name for item in own_tools)]
        if repeated := next((name for name in names if names.count(name) > 1), None):
            raise UsageError(f"Two tools are called {repeated}. Rename one.")
        source = open_source(self.settings)
        self.database = source.database
        self._layers = source.layers
        self._answering = Answering(source.layers, self.settings, own_tools, azure_credential)

    def ask(self, question: str, *, cancel: CancelToken | None = None) -> Answer:
        """Answer a question that stands alone."""
        return self.thread().ask(question, cancel=cancel)

    def events(self, question: str, *, cancel: CancelToken | None = None) -> Iterator[Event]:
        """Like `ask`, but yields each step and result as it happens, and the answer last."""
        return self.thread().events(question, cancel=cancel)

    def thread(self) -> "Thread":
        """A conversation, whose questions may follow up on earlier ones."""
        return Thread(self._answering)

    def sql(self, sql: str, *, cancel: CancelToken | None = None) -> Result:
        """Run one SELECT, with its findings beside its rows. Raises `Refused`, with the reason, for anything else."""
        return run_checked(self.database, sql, cancel)

    def export(self, sql: str, path: PathLike, *, cancel: CancelToken | None = None) -> Export:
        """Stream every row of a SELECT to a CSV file."""
        if (path := Path(path)).suffix.lower() != ".csv":
            raise UsageError(f"Rows are exported as CSV. Give a name that ends in .csv, not {path.name}.")
        started = time.monotonic()
        with self.database.stream(sql, cancel) as (checked, columns, batches):
            first = next(batches, [])
            count = write_csv(path, columns, chain([first], batches))
        start = Result(checked, columns, first, truncated=count > len(first))
        findings = check_query(start, self.database, cancel, time.monotonic() - started)
        return Export(path, count, findings, self.database.label)

    def metrics(
        self,
        *metrics: str,
        by: str | Sequence[str] = (),
        where: Mapping[str, str | Sequence[str]] | None = None,
        without: Mapping[str, str | Sequence[str]] | None = None,
        period: str | None = None,
        grain: Grain | None = None,
        compare_to: str | None = None,
        sort: Sort | None = None,
        limit: int | None = None,
        share: bool = False,
        cancel: CancelToken | None = None,
    ) -> Result:
        """Run a metric query, such as `metrics("revenue", by="region", period="last quarter")`."""
        filters = [
            Filter(dimension, tuple(_several(values)), exclude)
            for given, exclude in ((where, False), (without, True))
            for dimension, values in (given or {}).items()
        ]
        tools = CoreTools(self.layer(cancel), cancel)
        return tools.query_metrics(list(metrics), _several(by), filters, period, grain, compare_to, sort, limit, share)

    def examples(self) -> list[str]:
        """Questions that need no model on this database."""
        return example_questions(self.layer())

    def layer(self, cancel: CancelToken | None = None) -> SemanticLayer:
        """The database with its semantics, which are inferred on first use unless a file gives them."""
        return self._layers.current(cancel)

    def close(self) -> None:
        self._answering.close()
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Thread:
    """One conversation. Ask it one question at a time."""

    def __init__(self, answering: Answering) -> None:
        self._answering = answering
        self._conversation = Conversation()

    def ask(self, question: str, *, cancel: CancelToken | None = None) -> Answer:
        *_, answer = self.events(question, cancel=cancel)
        assert isinstance(answer, Answer)
        return answer

    def events(self, question: str, *, cancel: CancelToken | None = None) -> Iterator[Event]:
        return self._answering.events(question, self._conversation, cancel)


def _several(values: str | Sequence[str]) -> list[str]:
    return list(values) if isinstance(values, Sequence) and not isinstance(values, str) else [values]
