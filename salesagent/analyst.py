"""The facade that every interface calls."""

import os
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from datetime import date
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, cast

from salesagent.analysing import Analysing, Where, as_filters, several
from salesagent.answering import Answering
from salesagent.answering.declining import example_questions
from salesagent.answering.thread import Thread
from salesagent.answering.verifying import as_verified
from salesagent.cancel import CancelToken
from salesagent.checks.queries import check_query
from salesagent.checks.running import run_checked
from salesagent.database.engine import Grain
from salesagent.errors import UsageError
from salesagent.events import Approve, Event
from salesagent.export import Export, refuse_the_data, write_csv
from salesagent.files import PathLike
from salesagent.history.audit import Audit
from salesagent.history.store import Store
from salesagent.history.threads import Threads
from salesagent.results import Answer, Result
from salesagent.semantics.layer import SemanticLayer
from salesagent.semantics.verifying import save_verified
from salesagent.settings import load_settings
from salesagent.sources import ImportSummary, open_source
from salesagent.tools.core import Sort
from salesagent.tools.extras import Extras
from salesagent.tools.toolbox import Toolbox

if TYPE_CHECKING:
    from salesagent.reports.report import Report
    from salesagent.reports.running import Reporting


class Analyst(Analysing):
    """Answers questions about one database, which it can only read. Safe to share between threads.

    `db` is a database file, an export or a SQLAlchemy URL; without one it is the `db` setting, or else the demo.
    Further keywords are settings, such as `model`, `semantic` or `query_timeout`.
    """

    def __init__(
        self,
        db: PathLike | Any | None = None,
        *,
        today: date | str | None = None,
        config: PathLike | None = None,
        tools: Sequence[Callable[..., Any]] = (),
        approve: Approve | None = None,
        azure_credential: Any = None,
        interface: str = "python",
        on_import: Callable[[str, float | None], object] | None = None,
        **settings: Any,
    ) -> None:
        # str() of a SQLAlchemy URL would blank its password.
        target = db.render_as_string(hide_password=False) if hasattr(db, "render_as_string") else db and os.fspath(db)  # type: ignore[union-attr]
        self.settings = load_settings(config, db=target, today=today, **settings)
        extras = Extras(self.settings, tools)
        source = open_source(self.settings, on_import)
        self.database = source.database
        self.interface = interface
        self.history = Threads(Store(self.settings.home), source.name)
        self._source, self._layers = source, source.layers
        self._answering = Answering(source.layers, self.settings, extras, approve, azure_credential, self._caveats)

    @property
    def imported(self) -> ImportSummary | None:
        """How the file was read, if `db` is a CSV, Excel or Parquet file."""
        return self._source.imported

    def ask(self, question: str, *, cancel: CancelToken | None = None, approve: Approve | None = None) -> Answer:
        """Answer a question that stands alone."""
        return self.thread().ask(question, cancel=cancel, approve=approve)

    def events(
        self, question: str, *, cancel: CancelToken | None = None, approve: Approve | None = None
    ) -> Iterator[Event]:
        """Like `ask`, but yields each step and result as it happens, and the answer last."""
        return self.thread().events(question, cancel=cancel, approve=approve)

    def thread(self, resume: str | None = None) -> Thread:
        """A conversation, whose questions may follow up on earlier ones. `resume` is a stored one's id, or "last"."""
        return Thread(self._answering, self.history, self.interface, resume)

    def sql(self, sql: str, *, cancel: CancelToken | None = None) -> Result:
        """Run one SELECT, with its findings beside its rows. Raises `Refused`, with the reason, for anything else."""
        with self._audit().recording("user", "run_sql", sql) as call:
            call.returned(result := run_checked(self.database, sql, cancel))
        return result

    def export(self, sql: str, path: PathLike, *, cancel: CancelToken | None = None) -> Export:
        """Stream every row of a SELECT to a CSV file."""
        if (path := Path(path)).suffix.lower() != ".csv":
            raise UsageError(f"Rows are exported as CSV. Give a name that ends in .csv, not {path.name}.")
        refuse_the_data(path, self.settings.data_file)
        started, was_there = time.monotonic(), os.path.isfile(path)  # noqa: PTH113  never raises
        with (
            self._audit().recording("user", "export", sql) as call,
            self.database.stream(sql, cancel) as (checked, columns, batches),
        ):
            first = next(batches, [])
            call.rows = count = write_csv(path, columns, chain([first], batches))
        start = Result(checked, columns, first, truncated=count > len(first))
        findings = check_query(start, self.database, cancel, time.monotonic() - started)
        return Export(path, count, findings, self.database.label, was_there)

    def metrics(
        self,
        *metrics: str,
        by: str | Sequence[str] = (),
        where: Where = None,
        without: Where = None,
        period: str | None = None,
        grain: Grain | None = None,
        compare_to: str | None = None,
        sort: Sort | None = None,
        limit: int | None = None,
        share: bool = False,
        average_per: Grain | None = None,
        new_only: bool = False,
        cancel: CancelToken | None = None,
    ) -> Result:
        """Run a metric query, such as `metrics("revenue", by="region", period="last quarter")`."""
        arguments: dict[str, Any] = {
            "metrics": metrics,
            "dimensions": several(by),
            "filters": as_filters(where, without),
            "period": period,
        }
        arguments |= {"grain": grain, "compare_to": compare_to, "sort": sort, "limit": limit, "share": share}
        arguments |= {"average_per": average_per, "new_only": new_only}
        return cast(Result, self.toolbox(cancel).call("query_metrics", arguments, "user"))

    def report(
        self,
        file: PathLike | None = None,
        *,
        period: str | None = None,
        where: Where = None,
        without: Where = None,
        parameters: Mapping[str, object] | None = None,
        progress: Callable[[str], None] | None = None,
        cancel: CancelToken | None = None,
    ) -> "Report":
        """The built-in review, or what a report file lists. `report().save("review.pdf")` writes it."""
        reporting = self.reporting(progress, cancel)
        return reporting.one(file, period=period, where=where, without=without, parameters=parameters)

    def reporting(
        self, progress: Callable[[str], None] | None = None, cancel: CancelToken | None = None
    ) -> "Reporting":
        """The rest of what reports can do, such as one for each rep."""
        from salesagent.reports.running import Reporting

        return Reporting(self._answering, self.toolbox(cancel), progress or (lambda _: None))

    def snapshot(self) -> AbstractContextManager[bool]:
        """This thread's queries in the block see the data as it is now. Gives False if the engine cannot do that."""
        return self.database.snapshot()

    def save_verified(self, thread: Thread, turn: int = -1, question: str | None = None) -> Path:
        """Add one of a thread's answers to the semantic file, and return that file. `question` rewords it."""
        turns = thread.turns
        if not -len(turns) <= turn < len(turns):
            raise UsageError("There is no such answer to save. Ask a question first.")
        verified = as_verified(turns[turn], turns[turn] is turns[0], question, self._answering.reader(None))
        save_verified(self._layers.path, verified, self._layers.text())
        return self._layers.path

    def toolbox(self, cancel: CancelToken | None = None, approve: Approve | None = None) -> Toolbox:
        """The tools, for one request of another agent's."""
        return self._answering.toolbox(self._audit(), cancel, approve)

    def examples(self) -> list[str]:
        """Questions that need no model on this database."""
        return example_questions(self.layer())

    def layer(self, cancel: CancelToken | None = None) -> SemanticLayer:
        """The database with its semantics, which are inferred on first use unless a file gives them."""
        return self._layers.current(cancel)

    def close(self) -> None:
        self._answering.close()
        self.database.close()
        self.history.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _caveats(self) -> list[str]:
        return account.caveats() if (account := self.imported) else []

    def _audit(self) -> Audit:
        return Audit(self.history.store, self.history.database or "", self.interface)
