"""The log of tool calls. It holds no rows, no arguments but SQL, and no error's text, which may quote a value."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple, dataclass, field, fields
from functools import cache

from salesagent.database.sensitive import without_secrets
from salesagent.errors import Cancelled, Denied, QueryTimeout, Refused, redact
from salesagent.formatting import encodable, shorten
from salesagent.history.store import HistoryError, Store, now
from salesagent.results import Analysis, Answer, Result, Usage

_LONGEST_SQL = 100_000
_OUTCOMES: dict[type[BaseException], str] = {
    Denied: "denied",
    Refused: "refused",
    QueryTimeout: "timed out",
    Cancelled: "cancelled",
    KeyboardInterrupt: "cancelled",
    GeneratorExit: "cancelled",
}


@dataclass
class Call:
    time: str
    database: str
    thread: str | None
    interface: str  # such as cli, python, web or mcp
    caller: str  # user, reader, model, program, report, or client for another agent
    tool: str
    sql: str | None = None
    outcome: str = "done"
    rows: int | None = None
    seconds: float = 0
    input_tokens: int = 0
    output_tokens: int = 0

    def returned(self, value: object) -> None:
        if isinstance(value, Result):
            self.sql, self.rows = value.sql, len(value.rows)
            if findings := value.standing_findings:
                self.outcome = f"flagged: {', '.join(dict.fromkeys(finding.code for finding in findings))}"
        elif isinstance(value, Analysis):
            self.sql, self.rows = ";\n".join(value.queries), sum(len(result.rows) for result in value.results)
        elif isinstance(value, Answer):
            self.outcome = value.status


_COLUMNS = ", ".join(column.name for column in fields(Call))


@dataclass
class Audit:
    """Records the calls of one question or request. Each carries the tokens spent since the one before it."""

    store: Store
    database: str
    interface: str
    thread: str | None = None
    usage: Usage = field(default_factory=Usage)
    _recorded: tuple[int, int] = (0, 0)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    @contextmanager
    def recording(self, caller: str, tool: str, sql: str | None = None) -> Iterator[Call]:
        call = Call(now(), self.database, self.thread, self.interface, caller, shorten(tool, 100), sql)
        started = time.perf_counter()
        try:
            yield call
        except BaseException as error:
            call.outcome = next((word for kind, word in _OUTCOMES.items() if isinstance(error, kind)), "failed")
            raise
        finally:
            call.seconds = round(time.perf_counter() - started, 4)
            self._write(call)

    def _write(self, call: Call) -> None:
        with self._lock:
            before, self._recorded = self._recorded, (self.usage.input_tokens, self.usage.output_tokens)
            call.input_tokens, call.output_tokens = self._recorded[0] - before[0], self._recorded[1] - before[1]
        call.sql = call.sql and without_secrets(redact(shorten(call.sql, _LONGEST_SQL)))
        values = [encodable(v) if isinstance(v, str) else v for v in astuple(call)]
        try:
            with self.store.transaction() as connection:
                connection.execute(f"INSERT INTO calls ({_COLUMNS}) VALUES ({', '.join('?' * len(values))})", values)
        except HistoryError as error:
            _warn_once(f"Calls are not being logged. {error}")


def read_calls(store: Store, thread: str | None = None, limit: int | None = None) -> list[Call]:
    """The latest, oldest first."""
    where = "WHERE thread = :thread" if thread else ""
    with store.transaction() as connection:
        sql = f"SELECT {_COLUMNS} FROM calls {where} ORDER BY id DESC LIMIT :limit"
        return [Call(*row) for row in connection.execute(sql, {"thread": thread, "limit": limit or -1})][::-1]


def delete_calls(store: Store, before: str) -> int:
    with store.transaction() as connection:
        return connection.execute("DELETE FROM calls WHERE time < ?", [before]).rowcount


@cache
def _warn_once(message: str) -> None:
    logging.getLogger("salesagent").warning(message)
