"""Stored conversations."""

from dataclasses import dataclass

from salesagent.errors import UsageError
from salesagent.formatting import encodable, shorten
from salesagent.history.store import HistoryError, Store, now
from salesagent.history.turns import Turn, from_json, to_json

_LONGEST_TITLE = 120
_SUMMARY = "SELECT id, title, database, updated, (SELECT count(*) FROM turns WHERE thread = threads.id) FROM threads"


class NoSuchThread(UsageError):
    """No stored conversation has that id."""


@dataclass(frozen=True)
class ThreadSummary:
    id: str
    title: str
    database: str
    updated: str
    turns: int


@dataclass(frozen=True)
class Threads:
    """Those about one database, or with none named, all."""

    store: Store
    database: str | None = None

    def recent(self, limit: int | None = None, *, before: str | None = None) -> list[ThreadSummary]:
        """The last one used comes first."""
        return self._where("updated < coalesce(:value, '~')", before, limit or -1)

    def find(self, name: str) -> ThreadSummary:
        """By its id, or `last`."""
        if found := self.recent(1) if name == "last" else self._where("id = :value", encodable(name), 1):
            return found[0]
        scope = " about this database" if self.database else ""
        which = "" if name == "last" else f" {shorten(name, 40)}"
        raise NoSuchThread(f"There is no conversation{which}{scope}. `salesagent history` lists them.")

    def turns(self, thread: str, last: int | None = None) -> list[Turn]:
        with self.store.transaction() as connection:
            sql = "SELECT turn FROM turns WHERE thread = ? ORDER BY id DESC LIMIT ?"
            stored = connection.execute(sql, [thread, last or -1]).fetchall()
        try:
            return [from_json(text) for (text,) in reversed(stored)]
        except (ValueError, LookupError, ArithmeticError):
            raise HistoryError(
                f"The conversation {thread} is damaged. Remove it with `salesagent history delete {thread}`."
            ) from None

    def add(self, thread: str, turn: Turn) -> None:
        time, text = now(), to_json(turn)
        with self.store.transaction() as connection:
            connection.execute(
                "INSERT INTO threads VALUES (?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET updated = excluded.updated",
                [thread, encodable(self.database or ""), _title(turn.question), time],
            )
            connection.execute("INSERT INTO turns (thread, time, turn) VALUES (?, ?, ?)", [thread, time, text])

    def rename(self, name: str, title: str) -> None:
        if not title.strip():
            raise UsageError("The title is empty. Give one.")
        thread = self.find(name).id
        with self.store.transaction() as connection:
            connection.execute("UPDATE threads SET title = ? WHERE id = ?", [_title(title), thread])

    def delete(self, *names: str) -> None:
        ids = [(self.find(name).id,) for name in names]
        with self.store.transaction() as connection:
            connection.executemany("DELETE FROM threads WHERE id = ?", ids)
        with self.store.transaction() as connection:  # or the rows would linger in the log
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def forget_database(self) -> None:
        """Deletes its conversations. Its calls stay in the audit log, without their SQL, which may quote a value."""
        assert self.database
        with self.store.transaction() as connection:
            connection.execute("UPDATE calls SET sql = NULL WHERE database = ?", [encodable(self.database)])
        self.delete(*(summary.id for summary in self.recent()))

    def _where(self, condition: str, value: str | None, limit: int) -> list[ThreadSummary]:
        sql = f"{_SUMMARY} WHERE database = coalesce(:database, database) AND {condition}"
        given = {"database": self.database and encodable(self.database), "value": value, "limit": limit}
        with self.store.transaction() as connection:
            return [
                ThreadSummary(*row) for row in connection.execute(f"{sql} ORDER BY updated DESC LIMIT :limit", given)
            ]


def _title(text: str) -> str:
    return encodable(shorten(" ".join(text.split()), _LONGEST_TITLE))
