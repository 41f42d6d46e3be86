"""The SQLite FTS5 file that holds one folder's passages. Several processes may use it at once."""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path, PurePosixPath

from salesagent.documents.terms import Term, indexed
from salesagent.files import create_private
from salesagent.results import Citation

VERSION = 1  # in the file's name. Raise it when the tables, the passages or the terms change
_BUSY_SECONDS = 30
# `indexed` has split the words already, so the tokenizer only takes off English endings.
_TABLES = """
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS files (name TEXT PRIMARY KEY, stamp TEXT NOT NULL, problem TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS passages (id INTEGER PRIMARY KEY, file TEXT NOT NULL, page INTEGER, text TEXT NOT NULL);
CREATE INDEX IF NOT EXISTS passages_by_file ON passages (file);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (title, body, tokenize = 'porter ascii');
"""


class Index:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def stamps(self) -> dict[str, str]:
        return dict(self._connection.execute("SELECT name, stamp FROM files"))

    def problems(self) -> dict[str, str]:
        return dict(self._connection.execute("SELECT name, problem FROM files WHERE problem <> ''"))

    def remove(self, name: str) -> None:
        with self._connection:
            self._delete(name)

    def put(self, name: str, stamp: str, passages: Iterable[tuple[int | None, str]], problem: str) -> None:
        title = indexed(str(PurePosixPath(name).with_suffix("")))
        rows = [(page, text, indexed(text)) for page, text in passages if text]
        with self._connection as connection:
            self._delete(name)
            connection.execute("INSERT INTO files VALUES (?, ?, ?)", [name, stamp, problem])
            for page, text, body in rows:
                row = connection.execute("INSERT INTO passages VALUES (NULL, ?, ?, ?)", [name, page, text]).lastrowid
                connection.execute("INSERT INTO words (rowid, title, body) VALUES (?, ?, ?)", [row, title, body])

    def search(self, terms: Sequence[Term], limit: int, least_terms: int = 0) -> list[Citation]:
        """Best first, by BM25. With `least_terms`, only passages that have so many of the very words."""
        if not terms:
            return []
        query = " OR ".join(f"{term.exact} OR {term.loose}" for term in terms)
        with self._connection:
            self._connection.execute("BEGIN")  # another process may replace a file between two of these queries
            # BM25 gives no weight to a word that half of the passages have, as happens in a small folder.
            counts = Counter(row for term in terms for row in self._rows(term.exact))
            ranked = [row for row in self._rows(query, "ORDER BY rank") if counts[row] >= least_terms]
            best = sorted(ranked, key=lambda row: counts[row] < len(terms))[:limit]
            sql = "SELECT file, page, text FROM passages WHERE id = ?"
            return [Citation(*self._connection.execute(sql, [row]).fetchone()) for row in best]

    def _rows(self, query: str, order: str = "") -> list[int]:
        return [row for (row,) in self._connection.execute(f"SELECT rowid FROM words(?) {order}", [query])]

    def _delete(self, name: str) -> None:
        self._connection.execute("DELETE FROM words WHERE rowid IN (SELECT id FROM passages WHERE file = ?)", [name])
        self._connection.execute("DELETE FROM passages WHERE file = ?", [name])
        self._connection.execute("DELETE FROM files WHERE name = ?", [name])


@contextmanager
def open_index(path: Path) -> Iterator[Index]:
    create_private(path)
    with closing(sqlite3.connect(path, _BUSY_SECONDS, isolation_level="IMMEDIATE")) as connection:
        connection.executescript(_TABLES)
        yield Index(connection)
