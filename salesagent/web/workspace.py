"""The data that one server offers: the database that it was started on, and the uploads."""

import threading
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Self

from salesagent.analyst import Analyst
from salesagent.cancel import CancelToken
from salesagent.files import digest
from salesagent.history.store import Store
from salesagent.sources import Choices, ImportSummary, import_file, lasting_name
from salesagent.web.conversations import Conversations
from salesagent.web.replies import NotFound, Occupied
from salesagent.web.uploads import Upload, Uploads

MAIN = "main"


class Source:
    def __init__(self, analyst: Analyst) -> None:
        self.analyst = analyst
        self.conversations = Conversations(analyst)
        # A report file is written for one database.
        folder = digest(analyst.history.database or "", 12)
        self.reports = analyst.settings.home / "reports" / folder

    def name(self, cancel: CancelToken) -> str:
        return self.analyst.layer(cancel).semantics.name or self.analyst.database.label


class Workspace:
    """Takes the arguments of `Analyst`. Safe to share between threads."""

    def __init__(self, db: Any = None, **options: Any) -> None:
        self._options = {**options, "interface": "web"}
        self._open = {MAIN: Source(Analyst(db, **self._options))}
        self._lock = threading.Lock()
        self.settings = self._open[MAIN].analyst.settings
        self.uploads = Uploads(self.settings.home)

    def source(self, name: str) -> Source:
        if source := self._open.get(name):
            return source
        with self._lock:
            if name not in self._open:
                self._open[name] = self._opened(self._upload(name))
            return self._open[name]

    def add(
        self, upload: Upload, choices: Choices, on_progress: Callable[[str, float | None], object], cancel: CancelToken
    ) -> ImportSummary:
        settings = self.settings.model_copy(update={"home": upload.home})
        summary = import_file(upload.file, settings, choices, on_progress, cancel)
        cancel.check()
        upload.keep()
        return summary

    def delete(self, name: str) -> None:
        with self._lock:
            upload = self._upload(name)
            if source := self._open.get(name):
                if source.conversations.are_working:
                    raise Occupied("A question about this file is still running. Stop it first.")
                self._open.pop(name).analyst.close()
            replace(self._open[MAIN].analyst.history, database=lasting_name(str(upload.file))).forget_database()
            upload.discard()

    def close(self) -> None:
        for source in self._open.values():
            source.analyst.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _upload(self, name: str) -> Upload:
        if upload := next((upload for upload in self.uploads.all() if upload.id == name), None):
            return upload
        raise NotFound("There is no such imported file. It may have been deleted.")

    def _opened(self, upload: Upload) -> Source:
        """The semantic file, and the names in `hide`, are about the main database. A pattern there holds for all."""
        patterns = tuple(pattern for pattern in self.settings.hide if {"*", "?"} & set(pattern))
        own = {"home": upload.home, "semantic": "", "hide": patterns}
        analyst = Analyst(upload.file, **{**self._options, **own})
        analyst.history = replace(analyst.history, store=Store(self.settings.home))  # one history, one audit log
        return Source(analyst)
