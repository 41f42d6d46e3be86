"""Which files are exports, to be imported before they can be queried, and when one has changed."""

import os
from pathlib import Path

from salesagent.warehouse.choices import BadInput

_SUFFIXES = set(".csv .tsv .tab .txt .psv .xlsx .xlsm .xlsb .xls .ods .parquet .pq".split())


def is_export(path: Path) -> bool:
    return path.suffix.lower() in _SUFFIXES


def stamp_of(path: Path) -> str:
    """Changes whenever the file does, even if its size and its date are kept."""
    try:
        if not path.is_file():
            problem = "is a folder. Name the files in it" if path.is_dir() else "does not exist. Check its name"
            raise BadInput(f"{path} {problem}.")
        with path.open("rb") as file:
            state = os.fstat(file.fileno())
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}. Check its rights, and close it elsewhere.") from None
    return f"{state.st_ino} {state.st_size} {state.st_mtime_ns} {state.st_ctime_ns}"
