"""Which files are exports, to be imported before they can be queried."""

from pathlib import Path

from salesagent.database.dialect import words

_SUFFIXES = words(".csv .tsv .tab .txt .psv .xlsx .xlsm .xlsb .xls .ods .parquet .pq")


def is_export(path: Path) -> bool:
    return path.suffix.lower() in _SUFFIXES
