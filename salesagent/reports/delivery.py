"""Writes reports to files, and sends them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from salesagent.errors import Refused, SalesAgentError, UsageError
from salesagent.export import refuse_the_data
from salesagent.files import digest, write_whole
from salesagent.formatting import count_of
from salesagent.reports.mail import Mailer, MailError
from salesagent.reports.parameters import Parameters
from salesagent.reports.rendering import format_of
from salesagent.reports.report import Report

_LONGEST_NAME = 40  # characters: at four bytes each, that leaves room in a file name of 255
_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)  # Windows keeps these names for itself


@dataclass
class Delivery:
    report: Report
    files: list[Path]
    sent_to: list[str] = field(default_factory=list)
    problem: str = ""  # why it was not sent


def safe_name(text: str) -> str:
    """Letters and digits of any script, with a hyphen for whatever else there is."""
    kept = "".join(c if unicodedata.category(c)[0] in "LMN" else "-" for c in unicodedata.normalize("NFKC", text))
    name = re.sub("-+", "-", kept).strip("-")[:_LONGEST_NAME].strip("-")
    return f"{name}-" if _DEVICE.fullmatch(name) else name


def distinct_names(names: Sequence[str]) -> list[str]:
    """A clash is settled by each name alone, so that no file can pass to another rep on the next run."""
    safe = list(map(safe_name, names))
    counts = Counter(name.casefold() for name in safe)
    return [
        own if own and counts[own.casefold()] == 1 else f"{own}_{digest(name, 8)}"
        for name, own in zip(names, safe, strict=True)
    ]


def output_paths(reports: Sequence[Report], outputs: Sequence[Path]) -> list[list[Path]]:
    """For each report. Unless an output has a placeholder for it, the report's name goes before the ending."""
    found = []
    for report, own in zip(reports, distinct_names([report.name or "" for report in reports]), strict=True):
        values = {
            key: own if value == report.name else safe_name(value) or "_" for key, value in report.placeholders.items()
        }
        parameters, paths = Parameters(values), []
        for output in outputs:
            try:
                path = Path(parameters.in_text(str(output)))
            except Refused as problem:
                raise UsageError(f"Cannot fill in {output}. {problem}") from None
            is_named = report.name is None or any(
                report.placeholders[key] == report.name for key in parameters.used_in(str(output))
            )
            paths.append(path if is_named else path.with_stem(f"{path.stem}-{own}"))
        found.append(list(dict.fromkeys(paths)))
    return found


def deliver(
    reports: Sequence[Report],
    outputs: Sequence[Path],
    mailer: Mailer | None = None,
    to: Sequence[str] = (),
    progress: Callable[[str], None] = lambda _: None,
) -> list[Delivery]:
    """Nothing is written before all are rendered, and nothing sent before all are written.

    With a `mailer`, each goes `to` those given, or else to those of its file. With no outputs, a PDF is attached.
    """
    if mailer and not to and not any(report.recipients for report in reports):
        raise UsageError("There is nobody to send it to. Give --to, or `mail` in the report file.")
    named = output_paths(reports, outputs or [Path("report-{period}.pdf")])
    contents = []
    for report, paths in zip(reports, named, strict=True):
        for path in paths:
            refuse_the_data(path, report.data_file)
        progress(f"Laying out {', '.join(path.name for path in paths)}")
        contents.append({path: report.render(format_of(path)) for path in paths})
    for files in contents if outputs else ():
        for path, content in files.items():
            _make_folder(path.parent)
            write_whole(path, content)
    deliveries = [Delivery(report, paths if outputs else []) for report, paths in zip(reports, named, strict=True)]
    for delivery, files in zip(deliveries, contents, strict=True):
        if mailer:
            progress(f"Sending {delivery.report.subject}")
            _send(delivery, mailer, list(to or delivery.report.recipients), files)
    return deliveries


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SalesAgentError(f"Cannot make the folder {folder}: {error.strerror}. Choose another place.") from None


def _send(delivery: Delivery, mailer: Mailer, to: list[str], files: dict[Path, bytes]) -> None:
    report = delivery.report
    if not to:
        delivery.problem = "It was not sent: its name is not under `mail.each`, and there is no `mail.to`."
        return
    warning = f"{count_of(len(report.failures), 'section')} could not be worked out." * bool(report.failures)
    paragraphs = [report.subject, report.summary, warning, f"The report is attached. Source: {report.document.source}."]
    try:
        mailer.send(to, report.subject, "\n\n".join(filter(None, paragraphs)), {p.name: c for p, c in files.items()})
        delivery.sent_to = to
    except MailError as error:
        delivery.problem = str(error)
