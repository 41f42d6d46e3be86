"""From a report file, and what the caller adds to it, to the reports that are to be made."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from salesagent.analysing import Where
from salesagent.errors import Refused, UsageError
from salesagent.reports.assembly import Assembly
from salesagent.reports.checking import check_sections, filters_of
from salesagent.reports.file import ReportFile
from salesagent.reports.parameters import Parameters
from salesagent.reports.splitting import dimension_named, refuse_namesakes, split_by
from salesagent.reports.window import choose_window
from salesagent.reports.work import Work
from salesagent.semantics.model import spoken
from salesagent.semantics.periods import day_text
from salesagent.semantics.query import Filter, MetricQuery
from salesagent.spelling import did_you_mean, simplify


@dataclass(frozen=True)
class Request:
    period: str | None = None
    where: Where = None
    without: Where = None
    for_each: str | None = None
    parameters: Mapping[str, object] = field(default_factory=dict)


def plan_reports(file: ReportFile, request: Request, work: Work) -> list[Assembly]:
    """Raises `UsageError` at the first mistake in either."""
    spec, layer, no_file = file.spec, work.layer, replace(file, source=None)
    for name in request.parameters.keys() - spec.parameters.keys():
        raise UsageError(f"The report has no parameter {name}.{did_you_mean(name, spec.parameters)}")
    given = Parameters(
        {
            "today": day_text(layer.calendar.today),
            **spec.parameters,
            **{n: str(v) for n, v in request.parameters.items()},
        }
    )
    for name in (name for name in spec.parameters if not given.values[name] and name not in request.parameters):
        raise UsageError(
            file.mistake(f"it has no value. Give one here, or with --set {name}=VALUE.", "parameters", name)
        )
    with (no_file if request.period else file).blaming("period"):
        text = request.period or given.throughout(spec.period)
        asked = layer.period(text) if text else None
    filters: tuple[Filter, ...] = ()
    for key, where, without in (("where", spec.where, {}), ("without", {}, spec.without)):
        with file.blaming(key):
            filters += filters_of(work, given.throughout(where), given.throughout(without))
    with no_file.blaming():
        filters += filters_of(work, request.where, request.without)
    work = replace(work, filters=filters, window=choose_window(asked, work.timeline))
    with file.blaming("where"):
        if filters:
            work.plan(MetricQuery((work.metric,)))
    values = {**given.values, "period": work.window.name}
    word = request.for_each or spec.for_each or ""
    with (no_file if request.for_each else file).blaming("for_each"):
        dimension = dimension_named(work, word) if word else ""
    with file.blaming("where"):
        refuse_namesakes(work, dimension)
    if not dimension:
        assemblies = [Assembly(file, work, Parameters(values))]
    else:
        parts = split_by(work, dimension)
        file = _with_recipients(file, parts, work, dimension)
        assemblies = [
            Assembly(file, _announcing(own, name), Parameters(values | {word: name, dimension: name}), name)
            for name, own in parts.items()
        ]
    _check(file, assemblies[0])
    return assemblies


def _announcing(work: Work, name: str) -> Work:
    return replace(work, progress=lambda step: work.progress(f"{name}: {step}"))


def _with_recipients(file: ReportFile, parts: Mapping[str, Work], work: Work, dimension: str) -> ReportFile:
    """With each name under `mail.each` spelt as its report's is. A wrong one must not pass unnoticed."""
    each, names = {}, {simplify(name): name for name in parts}
    for typed, addresses in file.spec.mail.each.items():
        if not (name := typed if typed in parts else names.get(simplify(typed))):
            with file.blaming("mail", "each", typed):
                if namesakes := [own for own in parts if simplify(own).startswith(f"{simplify(typed)} (")]:
                    raise Refused(f"More than one {spoken(dimension)} has that name. Write {' or '.join(namesakes)}.")
                work.layer.as_stored(Filter(dimension, (typed,)), work.toolbox.cancel)
        each[name or typed] = addresses
    return replace(file, spec=file.spec.model_copy(update={"mail": file.spec.mail.model_copy(update={"each": each})}))


def _check(file: ReportFile, first: Assembly) -> None:
    spec = file.spec
    for text, place in ((spec.title, ["title"]), (spec.mail.subject, ["mail", "subject"])):
        with file.blaming(*place):
            first.parameters.in_text(text)
    if spec.mail.each and first.name is None:
        raise UsageError(file.mistake("it needs `for_each`, such as `for_each: rep`.", "mail", "each"))
    check_sections(file, first.work, first.parameters)
