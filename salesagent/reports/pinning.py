"""Adds an answer to a report file, and lists the files of a folder."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from salesagent.errors import Refused, UsageError
from salesagent.formatting import capitalized
from salesagent.reader import NotUnderstood, Reader
from salesagent.reports.file import FORMAT_VERSION, ReportFile
from salesagent.reports.parameters import as_written
from salesagent.results import ChartKind, Result
from salesagent.semantics.query import MetricQuery
from salesagent.semantics.relative_dates import in_words, with_placeholders
from salesagent.semantics.writing import entries
from salesagent.yaml_file import YamlFile, add_entry


@dataclass(frozen=True)
class SavedReport:
    path: Path
    title: str
    sections: int = 0
    for_each: str | None = None
    problem: str = ""  # why it cannot be run


def list_reports(folder: Path) -> list[SavedReport]:
    found = []
    for path in sorted([*folder.glob("*.yaml"), *folder.glob("*.yml")]):
        try:
            spec = ReportFile.read(path).spec
            found.append(SavedReport(path, spec.title, len(spec.sections), spec.for_each))
        except UsageError as error:
            found.append(SavedReport(path, path.stem, problem=str(error)))
    return found


def pin(path: Path, question: str, result: Result, chart: ChartKind | None, reader: Reader) -> None:
    """The file is made if there is none. Every other line of one stays as it is."""
    section = _section(question, result, reader) | ({"chart": chart} if chart and not result.title else {})
    head = entries({"version": FORMAT_VERSION, "title": as_written(capitalized(path.stem.replace("_", " ")))})
    if path.exists() and "sections" not in ReportFile.read(path).spec.model_fields_set:
        listed = [{"review": "all"}, section]  # which the file stood for so far
    else:
        listed = [section]
    add_entry(path, "sections", "\n".join(entries(listed)), "\n".join(head), _read)  # type: ignore[arg-type]


def _read(path: Path) -> YamlFile:
    source = ReportFile.read(path).source
    assert source
    return source


def _section(question: str, result: Result, reader: Reader) -> dict[str, Any]:
    """Periods stay as they were asked: "last quarter" moves on with the calendar."""
    calendar = reader.layer.calendar
    if result.standing_findings:
        raise Refused(f"The query failed a check, so it cannot be pinned. {result.standing_findings[0].message}")
    with suppress(NotUnderstood, Refused):
        read = reader.read(question)
        if (read.analysis and result.title) or [query.as_json() for query in read.queries] == [result.query]:
            return {"question": as_written(question)}
    if result.title:
        raise Refused("An analysis can be pinned only under a question that stands alone and needs no model.")
    if not result.query:
        return {"title": as_written(capitalized(question)), "sql": with_placeholders(result.sql, question, calendar)}
    query = MetricQuery.from_json(result.query)
    try:
        fields = in_words(query, question, calendar)
    except Refused:  # the period came from an earlier question, so it stays the one that was seen
        fields = {name: value for name, value in result.query.items() if value}
    return {"query": _as_written(fields)}


def _as_written(given: Any) -> Any:
    if isinstance(given, dict):
        return {name: _as_written(value) for name, value in given.items()}
    if isinstance(given, list):
        return list(map(_as_written, given))
    return as_written(given) if isinstance(given, str) else given
