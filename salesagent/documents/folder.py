"""Which files of a folder are searched."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from salesagent.errors import UsageError
from salesagent.formatting import encodable

MOST_FILES = 5_000
_MOST_ENTRIES = 100_000  # of any kind: a home folder named by mistake is refused, not walked
_READ = {".pdf", ".md", ".markdown", ".txt", ".text"}
# A person would expect these to be searched, unlike a picture.
_UNREAD = {".doc", ".docx", ".odt", ".rtf", ".ppt", ".pptx", ".xls", ".xlsx", ".ods", ".csv", ".htm", ".html"}


@dataclass(frozen=True)
class File:
    path: Path
    stamp: str  # changes when the file does


@dataclass
class Listing:
    """By name within the folder, with forward slashes."""

    files: dict[str, File] = field(default_factory=dict)
    problems: dict[str, str] = field(default_factory=dict)


def list_folder(folder: Path) -> Listing:
    listing = Listing()

    def name_of(path: str | Path) -> str:
        return encodable(Path(path).relative_to(folder).as_posix() if Path(path) != folder else str(folder))

    def unreadable(error: OSError) -> None:
        listing.problems[name_of(error.filename)] = f"it cannot be read ({error.strerror})"

    def entries() -> Iterator[Path]:
        for parent, folders, names in os.walk(folder, onerror=unreadable):
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            yield from (Path(parent, name) for name in [*folders, *sorted(names)] if not name.startswith((".", "~$")))

    for number, path in enumerate(entries()):
        kind = path.suffix.lower()
        try:
            if path.is_symlink() and (kind in _READ or path.is_dir()):
                if not Path(os.path.realpath(path)).is_relative_to(folder):
                    listing.problems[name_of(path)] = "it is a link to somewhere outside the folder"
            elif kind in _UNREAD:
                listing.problems[name_of(path)] = "its format is not read. Save it as PDF or text"
            elif kind in _READ and path.is_file():
                status = path.stat()
                # A copy can keep the size and the modified time of the file that it replaces.
                listing.files[name_of(path)] = File(path, f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}")
        except OSError as error:
            unreadable(error)
        if len(listing.files) > MOST_FILES or number >= _MOST_ENTRIES:
            raise UsageError(
                f"{folder} holds more than {MOST_FILES:,} documents or {_MOST_ENTRIES:,} files. "
                "Set `documents` to a smaller folder."
            )
    return listing
