"""A finished report, to save or to send."""

from dataclasses import dataclass, field
from pathlib import Path

from salesagent.export import refuse_the_data
from salesagent.files import PathLike
from salesagent.reports.document import Document, KeyPoints, Text
from salesagent.reports.rendering import Format, render, write


@dataclass(frozen=True)
class Report:
    document: Document
    period: str
    name: str | None = None  # of the rep or region that it is for, if it is one of several
    placeholders: dict[str, str] = field(default_factory=dict)
    subject: str = ""
    recipients: list[str] = field(default_factory=list)  # those that its file gives
    # For whoever runs it. Its readers see only that a section failed.
    failures: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # sections of the review that the data cannot support
    notices: list[str] = field(default_factory=list)
    data_file: Path | None = None  # which it must not be saved over

    def render(self, format: Format) -> bytes:
        return render(self.document, format)

    def save(self, path: PathLike) -> None:
        """As HTML, PDF, XLSX or Markdown, by the end of its name."""
        refuse_the_data(Path(path), self.data_file)
        write(self.document, Path(path))

    @property
    def summary(self) -> str:
        """What it leads with, as plain text."""
        lines = []
        for block in (block for section in self.document.sections for block in section.flat_blocks()):
            if isinstance(block, Text) and block.style == "lead":
                lines.append(block.text)
            elif isinstance(block, KeyPoints):
                lines.append("\n".join(f"- {point.label} {point.text}" for point in block.points))
        return "\n\n".join(lines)
