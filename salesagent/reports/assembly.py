"""Puts one report together from its file's sections."""

from dataclasses import dataclass, replace

from salesagent.answering import Answering
from salesagent.errors import UsageError
from salesagent.formatting import capitalized, listing
from salesagent.reports.appendix import appendix
from salesagent.reports.document import Document, Section, Text
from salesagent.reports.file import ReportFile
from salesagent.reports.parameters import Parameters
from salesagent.reports.report import Report
from salesagent.reports.review import review
from salesagent.reports.sections import SectionRun, Unlimited
from salesagent.reports.work import Work
from salesagent.semantics.model import spoken
from salesagent.semantics.query import MetricQuery


@dataclass(frozen=True)
class Assembly:
    file: ReportFile
    work: Work
    parameters: Parameters
    name: str | None = None

    def document(self, answering: Answering | None, caveats: list[str]) -> Document:
        work, layer = self.work, self.work.layer
        title = self.parameters.in_text(self.file.spec.title)
        limits = [
            f"{spoken(f.dimension)}{' other than' if f.exclude else ':'} {listing(list(dict.fromkeys(f.values)))}"
            for f in work.filters
        ]
        parts = [layer.semantics.name, work.window.name, *map(capitalized, limits)]
        sections = self._sections(answering)
        if caveats and sections:
            note = Text(" ".join(caveats), "note")
            sections[0] = replace(sections[0], blocks=[*sections[0].blocks, note])
        return Document(
            title,
            [*sections, *appendix(work, "; ".join(limits))],
            " · ".join(
                part for part in parts if part and part not in title and (self._is_dated or part != work.window.name)
            ),
            layer.database.label,
            layer.calendar.today,
            self.file.logo,
        )

    def report(self, document: Document) -> Report:
        mail, basis = self.file.spec.mail, self.work.basis
        usual = ", ".join(filter(None, [document.title, document.subtitle.replace(" · ", ", ")]))
        return Report(
            document,
            self.work.window.name,
            self.name,
            dict(self.parameters.values),
            self.parameters.in_text(mail.subject) or usual,
            list(dict.fromkeys([*mail.each.get(self.name or "", []), *mail.to])),
            basis.failures,
            basis.left_out,
            basis.notices,
            self.work.layer.database.settings.data_file,
        )

    @property
    def _is_dated(self) -> bool:
        """Whether any section is about the report's period, and not one of its own."""
        return any(
            entry.review or entry.analysis or (entry.metrics and not entry.period) or "period}" in repr(entry)
            for entry in self.file.spec.sections
        )

    def _sections(self, answering: Answering | None) -> list[Section]:
        work, entries, fill = self.work, self.file.spec.sections, self.parameters.in_text
        wanted = {part for entry in entries for part in entry.review}
        if not wanted and work.metric:  # the review watches its own headline figures
            work.basis.watched.append((work, work.run(MetricQuery((work.metric,), period=work.window.period))))
        parts = review(work, wanted) if wanted else {}
        sections: list[Section] = []
        if self._is_dated and work.window.notes and "summary" not in wanted:
            sections.append(Section("", [Text(" ".join(work.window.notes), "note")]))
        for index, entry in enumerate(entries):
            if not entry.review:
                try:
                    sections.append(SectionRun(entry, self.parameters, work, answering).section())
                except Unlimited as reason:
                    problem = f"this section cannot be limited, so no report was made. {reason}"
                    raise UsageError(self.file.mistake(problem, "sections", index, entry.kind)) from None
            elif found := [section for part in entry.review for section in parts.get(part, [])]:
                blocks = [Text(fill(entry.text))] * bool(entry.text)
                sections += [Section(fill(entry.title) or found[0].title, [*blocks, *found[0].blocks]), *found[1:]]
        return sections
