"""A folder of documents, whose index is brought up to date at each search."""

import hashlib
import math
import os
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from salesagent.cancel import POLL_SECONDS, CancelToken
from salesagent.documents.folder import File, list_folder
from salesagent.documents.index import VERSION, Index, open_index
from salesagent.documents.passages import passages
from salesagent.documents.reading import read_file
from salesagent.documents.terms import Term, search_terms
from salesagent.errors import UsageError
from salesagent.formatting import count_of
from salesagent.results import Citation

Found = tuple[list[Citation], list[str]]  # passages, best first, and notices of what was not searched

_MOST_NOTICES = 5
_GOOD_SHARE = 0.75  # of a question's telling words: all of three, or three of four


class Library:
    """Safe to share between threads. `seconds` is how long one search goes on starting to read new files."""

    def __init__(self, folder: Path, home: Path, seconds: float) -> None:
        self._folder = folder.expanduser().resolve()
        if not self._folder.is_dir():
            raise UsageError(f"The `documents` setting names {folder}, which is not a folder.")
        name = hashlib.sha256(os.fsencode(self._folder)).hexdigest()[:24]
        self._file = home / "documents" / f"{name}.v{VERSION}.sqlite"
        self._seconds = seconds
        self._lock = threading.Lock()

    def search(self, text: str, limit: int, cancel: CancelToken) -> Found:
        """Passages with any of the words."""
        return self._search(search_terms(text, or_common=True), limit, 0, cancel)

    def good_matches(self, question: str, limit: int, cancel: CancelToken) -> Found:
        """Only passages with nearly all of the words, for where no model can judge them."""
        terms = search_terms(question, or_common=False)
        return self._search(terms, limit, math.ceil(_GOOD_SHARE * len(terms)), cancel)

    def _search(self, terms: Sequence[Term], limit: int, least_terms: int, cancel: CancelToken) -> Found:
        def attempt() -> Found:
            with open_index(self._file) as index:
                notices = self._refresh(index, cancel)
                return index.search(terms, limit, least_terms), notices

        try:
            with self._alone(cancel):
                try:
                    return attempt()
                except sqlite3.DatabaseError as error:
                    if not error.sqlite_errorname.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
                        raise
                self._file.unlink(missing_ok=True)  # it holds nothing that the folder does not
                return attempt()
        except (OSError, sqlite3.Error) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            fix = "Set SALESAGENT_HOME to a folder with room and rights."
            return [], [f"The documents were not searched, because {self._file} cannot be used: {reason}. {fix}"]

    @contextmanager
    def _alone(self, cancel: CancelToken) -> Iterator[None]:
        """Or the searches of one turn would each read the same new files."""
        while not self._lock.acquire(timeout=POLL_SECONDS):
            cancel.check()
        try:
            yield
        finally:
            self._lock.release()

    def _refresh(self, index: Index, cancel: CancelToken) -> list[str]:
        listing, stamps = list_folder(self._folder), index.stamps()
        unchanged = {name for name, file in listing.files.items() if stamps.get(name) == file.stamp}
        for name in stamps.keys() - unchanged:  # first, so that an old price is never cited
            index.remove(name)
        waiting = [name for name in reversed(listing.files) if name not in unchanged]
        deadline = time.monotonic() + self._seconds
        while waiting:
            cancel.check()
            name = waiting.pop()
            try:
                _add(index, name, listing.files[name], cancel)
            except OSError as error:
                listing.problems[name] = f"it cannot be read ({error.strerror})"
            if time.monotonic() > deadline:
                break
        problems = sorted((listing.problems | index.problems()).items())
        notices = [f"The document search leaves out {name}, in whole or part: {why}." for name, why in problems]
        if len(notices) > _MOST_NOTICES:
            notices[_MOST_NOTICES - 1 :] = [f"It also leaves out {len(notices) - _MOST_NOTICES + 1:,} more files."]
        if waiting:
            notices.append(f"The search had no time to read {count_of(len(waiting), 'document')}. Ask again to go on.")
        if not listing.files and not notices:
            notices.append(f"{self._folder} holds no PDF, Markdown or text files.")
        return notices


def _add(index: Index, name: str, file: File, cancel: CancelToken) -> None:
    contents = read_file(file.path, cancel)
    is_markdown = file.path.suffix.lower() in (".md", ".markdown")
    found = ((page, passage) for page, text in contents.pages.items() for passage in passages(text, is_markdown))
    index.put(name, file.stamp, found, contents.problem)
