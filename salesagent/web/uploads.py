"""Files that were dropped on the page. Each has a folder, which also holds its copy and its reports."""

import json
import re
import secrets
import shutil
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from salesagent.errors import Refused, SalesAgentError
from salesagent.files import write_whole
from salesagent.history.store import now
from salesagent.sources import is_export
from salesagent.web import limits

_FORMAT = 1
_RECORD = "upload.json"
_LONGEST_STEM = 60
_ABANDONED_SECONDS = 86_400


@dataclass(frozen=True)
class Upload:
    file: Path
    imported: str = ""  # when

    @property
    def id(self) -> str:
        return self.file.parent.name

    @property
    def home(self) -> Path:
        """Its own, so that deleting it leaves no copy or cache behind."""
        return self.file.parent / "home"

    def keep(self) -> None:
        """Until then it is not listed."""
        record = {"format": _FORMAT, "name": self.file.name, "imported": now()}
        write_whole(self.file.with_name(_RECORD), json.dumps(record).encode())

    def discard(self) -> None:
        self.file.with_name(_RECORD).unlink(missing_ok=True)
        shutil.rmtree(self.file.parent, ignore_errors=True)


class Uploads:
    def __init__(self, home: Path) -> None:
        self._folder = home / "uploads"
        for folder in self._folder.glob("*"):  # what a kill left half done
            with suppress(OSError):
                if not (folder / _RECORD).exists() and folder.stat().st_mtime < time.time() - _ABANDONED_SECONDS:
                    shutil.rmtree(folder)

    def all(self) -> list[Upload]:
        """The newest comes first."""
        found = []
        for file in self._folder.glob(f"*/{_RECORD}"):
            with suppress(OSError, ValueError, LookupError):
                if (record := json.loads(file.read_bytes()))["format"] == _FORMAT:
                    found.append(Upload(file.with_name(record["name"]), record["imported"]))
        return sorted(found, key=lambda upload: upload.imported, reverse=True)

    def start(self, name: str) -> Upload:
        """A place for a new one. Of its `name`, only a label and the kind of file are taken."""
        stem, _, ending = re.split(r"[/\\]", name)[-1].strip().rpartition(".")
        stem = re.sub(r"[^\w .,()&+-]", "_", stem)[:_LONGEST_STEM].strip(" .") or "upload"
        if not (ending.isalnum() and is_export(Path(f"{stem}.{ending}"))):
            raise Refused("That is no CSV, Excel or Parquet file, by its name. Save it as .csv or .xlsx.")
        if len(self.all()) >= limits.UPLOADS_KEPT:
            raise Refused(f"There are already {limits.UPLOADS_KEPT} imported files. Delete one on its data page.")
        upload = Upload(self._folder / secrets.token_hex(8) / f"{stem}.{ending}")
        try:
            upload.file.parent.mkdir(mode=0o700, parents=True)
        except OSError as error:
            raise cannot_store(error) from None
        return upload


def cannot_store(error: OSError) -> SalesAgentError:
    return SalesAgentError(f"Cannot store the file: {error.strerror}. SALESAGENT_HOME names the folder for it.")
