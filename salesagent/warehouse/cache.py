"""The import behind `--db export.csv`. It is kept under SALESAGENT_HOME, and made again when the file changes."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from salesagent.cancel import CancelToken
from salesagent.errors import DatabaseError
from salesagent.files import digest, locked, write_whole
from salesagent.warehouse.choices import Choices
from salesagent.warehouse.exports import stamp_of
from salesagent.warehouse.scratch import OnProgress
from salesagent.warehouse.summary import ImportSummary

_FORMAT = 1


@dataclass(frozen=True)
class _Record:
    format: int
    source: str
    stamp: str
    choices: Choices
    summary: ImportSummary


_RECORDS = TypeAdapter(_Record)


class CachedImport:
    def __init__(self, source: Path, home: Path) -> None:
        self.source = source.absolute()
        self._folder = home / "imports"
        self.database = self._folder / f"{digest(source.resolve().as_uri(), 16)}.duckdb"
        self._record_file = self.database.with_suffix(".json")
        self._record: _Record | None = None

    def refresh(
        self, choices: Choices | None = None, on_progress: OnProgress | None = None, cancel: CancelToken | None = None
    ) -> ImportSummary:
        """`choices` are remembered for this file, until others are given."""
        # An upgrade may read the file differently.
        stamp = f"{stamp_of(self.source)} {Path(__file__).stat().st_mtime_ns}"
        record = self._current(self._record, stamp, choices) or self._current(_read(self._record_file), stamp, choices)
        if not record:
            try:
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                with locked(self._record_file):
                    earlier = _read(self._record_file)
                    record = self._current(earlier, stamp, choices) or self._import(
                        stamp, choices or (earlier.choices if earlier else Choices()), on_progress, cancel
                    )
            except OSError as error:
                raise DatabaseError(
                    f"Cannot write {self._folder}: {error.strerror}. SALESAGENT_HOME names the folder for imports."
                ) from None
        self._record = record
        return record.summary

    def _current(self, record: _Record | None, stamp: str, choices: Choices | None) -> _Record | None:
        is_current = record and record.stamp == f"{stamp} {self._built()}" and choices in (None, record.choices)
        return record if is_current else None

    def _built(self) -> int | None:
        """So that a record never speaks for another import than its own, as after a kill between the two files."""
        return self.database.stat().st_mtime_ns if self.database.exists() else None

    def _import(
        self, stamp: str, choices: Choices, on_progress: OnProgress | None, cancel: CancelToken | None
    ) -> _Record:
        from salesagent.warehouse.importing import run_import
        from salesagent.warehouse.targets.duckdb import DuckdbTarget

        target = DuckdbTarget(self.database, afresh=True)
        summary = run_import([self.source], target, choices=choices, on_progress=on_progress, cancel=cancel)
        record = _Record(_FORMAT, self.source.as_uri(), f"{stamp} {self._built()}", choices, summary)
        write_whole(self._record_file, _RECORDS.dump_json(record))
        self._forget_deleted_files()
        return record

    def _forget_deleted_files(self) -> None:
        """A copy of someone's sales should not outlive the file."""
        from urllib.parse import urlparse
        from urllib.request import url2pathname

        for file in self._folder.glob("*.json"):
            with suppress(OSError):
                if (record := _read(file)) and not Path(url2pathname(urlparse(record.source).path)).exists():
                    file.with_suffix(".duckdb").unlink(missing_ok=True)
                    file.unlink()


def _read(file: Path) -> _Record | None:
    with suppress(OSError, ValueError):
        if (record := _RECORDS.validate_json(file.read_bytes())).format == _FORMAT:
            return record
    return None
