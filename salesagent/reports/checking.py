"""Finds the mistakes in a report file that need no query, before any section is run."""

from collections.abc import Mapping
from dataclasses import replace

from salesagent.analysing import Where, as_filters
from salesagent.errors import Refused, UsageError
from salesagent.reports.file import Entry, ReportFile
from salesagent.reports.parameters import Parameters
from salesagent.reports.splitting import dimension_named
from salesagent.reports.work import Work
from salesagent.semantics.formulas import measures_in
from salesagent.semantics.query import Filter, MetricQuery
from salesagent.spelling import did_you_mean


def filters_of(work: Work, where: Where, without: Where = None) -> tuple[Filter, ...]:
    """With each value spelt as the data has it."""
    wanted = [replace(one, dimension=dimension_named(work, one.dimension)) for one in as_filters(where, without)]
    for one in wanted:
        if not (one.values and all(str(value).strip() for value in one.values)):
            raise Refused(f"Give a value for {one.dimension}.")
    return tuple(work.layer.as_stored(one, work.toolbox.cancel) for one in wanted)


def check_sections(file: ReportFile, work: Work, parameters: Parameters) -> None:
    for index, entry in enumerate(file.spec.sections):
        for key in sorted(entry.model_fields_set - {"sql"}):
            with file.blaming("sections", index, key.rstrip("_")):
                _check(key, parameters.throughout(getattr(entry, key)), entry, work)
        if entry.sql and work.filters:
            problem = "SQL cannot be limited to one rep, region or other part. Use `metrics` or a `question`."
            raise UsageError(file.mistake(problem, "sections", index, "sql"))


def _check(key: str, given: object, entry: Entry, work: Work) -> None:
    layer = work.layer
    match key, given:
        case "metrics", list(names):
            for name in names:
                measures_in(name, layer.semantics.metrics)
        case "by" | "where" | "without", list(names) | dict(names):
            for name in names:
                dimension_named(work, name)
        case "period", str(text) if entry.period != "{period}":
            layer.period(text)
        case "compare_to", str(text):
            layer.comparison(text)
        case "query", dict(fields):
            _check_keys(fields, list(MetricQuery.__dataclass_fields__))
        case "with_", dict(fields) if tool := work.toolbox.tools.get(entry.analysis or ""):
            _check_keys(fields, [name for name in tool.definition["parameters"]["properties"] if name != "filters"])


def _check_keys(given: Mapping[str, object], known: list[str]) -> None:
    for key in given.keys() - set(known):
        hint = did_you_mean(key, known) or f" It takes {', '.join(known)}."
        raise Refused(f"unknown key {key}.{hint}")
