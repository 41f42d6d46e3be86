"""Makes reports: settles the period, the limits and the parameters, and runs every query on one snapshot."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from salesagent.analysing import Where
from salesagent.answering import Answering
from salesagent.errors import Refused, UsageError
from salesagent.files import PathLike, write_whole
from salesagent.formatting import encodable
from salesagent.reports import pinning
from salesagent.reports.document import Headline
from salesagent.reports.file import ReportFile, ReportSpec
from salesagent.reports.report import Report
from salesagent.reports.request import Request, plan_reports
from salesagent.reports.review.headlines import headlines, verdict
from salesagent.reports.splitting import split_by_currency
from salesagent.reports.window import choose_window
from salesagent.reports.work import Work, lead_metric, read_timeline
from salesagent.results import ChartKind, Result
from salesagent.semantics.model import spoken
from salesagent.tools.toolbox import Toolbox


@dataclass(frozen=True)
class Overview:
    period: str
    text: str
    figures: list[Headline]
    notes: list[str]
    covers: str  # the dates of the sales, or nothing if they have none
    periods: list[str]  # that a review can be asked for, the default first


@dataclass(frozen=True)
class Reporting:
    """For one request. Get it from `Analyst.reporting()`."""

    _answering: Answering
    _toolbox: Toolbox
    _progress: Callable[[str], None]

    def run(
        self,
        file: PathLike | None = None,
        *,
        period: str | None = None,
        where: Where = None,
        without: Where = None,
        for_each: str | None = None,
        parameters: Mapping[str, object] | None = None,
    ) -> list[Report]:
        """One report, or one for each value of `for_each`. `where` and `without` add to the file's."""
        request = Request(period, where, without, for_each, parameters or {})
        return self._run(ReportFile.read(Path(file)) if file else ReportFile(ReportSpec()), request, self._answering)

    def one(self, file: PathLike | None = None, **options: Any) -> Report:
        if file and (dimension := ReportFile.read(Path(file)).spec.for_each):
            raise UsageError(f"{file} gives a report for each {spoken(dimension)}. Use `reporting().run(file)`.")
        return self.run(file, **options)[0]

    def overview(self, period: str | None = None) -> Overview:
        """The headline figures alone."""
        with self._toolbox.layer.database.snapshot():
            work = self._work(ReportFile(ReportSpec()))
            timeline = work.timeline
            work = replace(work, window=choose_window(work.layer.period(period) if period else None, timeline))
            each = [(own, headlines(own)) for own in list(split_by_currency(work).values()) or [work]]
        return Overview(
            work.window.name,
            " ".join(verdict(own, figures[0]) for own, figures in each),
            each[0][1] if len(each) == 1 else [figures[0] for _, figures in each],
            work.window.notes,
            timeline.dates if timeline else "",
            timeline.choices() if timeline else [],
        )

    def describe(self, description: str, file: PathLike) -> Path:
        """Have the model write a report file, which then runs without one. It never replaces a file."""
        path, limit = Path(file), self._answering.settings.max_question_characters
        if not 0 < len(description := encodable(description).strip()) <= limit:
            raise UsageError(
                f'Describe the report in up to {limit:,} characters, as in "a quarterly review of Europe".'
            )
        if path.exists():
            raise UsageError(f"{path} exists. Run it without a description, or choose another name.")
        if not (model := self._answering.model()):
            raise UsageError("A description needs a model. Name one with SALESAGENT_MODEL or --model.")
        from salesagent.reports.describing import describe

        with self._toolbox.audit.recording("user", "describe_report"):
            text = describe(description, path, self._work(ReportFile(ReportSpec())), model, self._try_out)
        write_whole(path, text.encode())
        return path

    def pin(self, file: PathLike, question: str, result: Result, chart: ChartKind | None = None) -> None:
        """Add an answer's last result to a report file, which is made if there is none."""
        pinning.pin(Path(file), question, result, chart, self._answering.reader(self._toolbox.cancel))

    def files(self, folder: PathLike) -> list[pinning.SavedReport]:
        return pinning.list_reports(Path(folder))

    def _run(
        self, file: ReportFile, request: Request, answering: Answering | None, most: int | None = None
    ) -> list[Report]:
        database = self._toolbox.layer.database
        with self._toolbox.audit.recording("user", "report"):
            with database.snapshot() as is_frozen:
                assemblies = plan_reports(file, request, self._work(file))[:most]
                documents = [one.document(answering, self._caveats(file, one.work)) for one in assemblies]
                for assembly in assemblies if not is_frozen else ():
                    assembly.work.basis.confirm()
            if answering and (model := answering.model()):
                from salesagent.reports.narrative import with_narrative

                documents = [with_narrative(d, a.work, model) for d, a in zip(documents, assemblies, strict=True)]
        return [assembly.report(document) for assembly, document in zip(assemblies, documents, strict=True)]

    def _work(self, file: ReportFile) -> Work:
        self._progress("Finding the dates that the data covers")
        layer, spec = self._toolbox.layer, file.spec
        if not layer.semantics.metrics and not any(entry.review for entry in spec.sections):
            return Work(self._toolbox, "", progress=self._progress)  # SQL and text need no metrics
        work = Work(self._toolbox, spec.metric or lead_metric(layer)[0], progress=self._progress)
        with file.blaming("metric"):
            work.fact_of(work.metric)
        return replace(work, timeline=read_timeline(work))

    def _caveats(self, file: ReportFile, work: Work) -> list[str]:
        of_the_import = [] if work.filters else self._answering.caveats()  # they may quote a row of someone else's
        if file.spec.metric or not any(entry.review for entry in file.spec.sections) or not lead_metric(work.layer)[1]:
            return of_the_import
        meaning = work.layer.semantics.metrics[work.metric].description or spoken(work.metric)
        return [f"The data allows several readings of revenue. This report takes the {meaning}.", *of_the_import]

    def _try_out(self, file: ReportFile) -> None:
        if failures := [failure for report in self._run(file, Request(), None, 1) for failure in report.failures]:
            raise Refused("\n".join(failures))
