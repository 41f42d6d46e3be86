"""The built-in review, and the report files that answers are pinned to."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import Response
from pydantic import Field

from salesagent.errors import UsageError
from salesagent.files import digest
from salesagent.formatting import encodable
from salesagent.reports.pinning import list_reports
from salesagent.reports.rendering import MEDIA_TYPES, Format
from salesagent.results import ChartKind
from salesagent.web.downloads import as_download, plain_name
from salesagent.web.jobs import Job, JobResponse
from salesagent.web.replies import NotFound
from salesagent.web.routes.parts import Body, TheServer, TheSource, TurnNumber, streamed
from salesagent.web.workspace import Source

router = APIRouter(tags=["Reports"])
_REVIEW = "review"


@dataclass(frozen=True)
class Listed:
    id: str
    title: str
    sections: int
    problem: str  # why it cannot be run


class Pinning(Body):
    report: str | None = Field(None, description="An id from /api/reports.")
    new_report: str = Field("", max_length=80, description="Or else the name of a report to start.")
    heading: str | None = Field(None, max_length=10_000, description="For SQL, in place of the question.")
    chart: ChartKind | None = None


@router.get("/reports")
def list_saved_reports(source: TheSource) -> list[Listed]:
    saved = list_reports(source.reports)
    return [Listed(_id(report.path), encodable(report.title), report.sections, report.problem) for report in saved]


@router.get(
    "/reports/{report}/download",
    response_class=Response,
    responses=streamed("`step` and `notice` events, then `file`", *MEDIA_TYPES.values()),
)
async def run_report(
    report: str,
    server: TheServer,
    source: TheSource,
    format: Format = "pdf",
    period: Annotated[str | None, Query(max_length=200, examples=["last quarter"])] = None,
) -> JobResponse:
    """Make a saved report, or the built-in one, whose id is `review`."""

    def work(job: Job) -> object:
        file = None if report == _REVIEW else _path(source, report)
        made = source.analyst.report(file, period=period, progress=job.step, cancel=job.cancel)
        for text in (*made.failures, *made.notices):
            job.emit("notice", {"text": text})
        job.step("Laying out the file")
        return as_download(f"{made.document.title} {made.period}", format, made.render(format))

    return JobResponse(server.files, work)


@router.get("/reports/{report}/file", response_class=Response, responses=streamed("a `file` event", "application/yaml"))
async def report_file(report: str, server: TheServer, source: TheSource) -> JobResponse:
    """The report file itself, which `salesagent report FILE` runs."""

    def work(_: Job) -> object:
        path = _path(source, report)
        return as_download(path.stem, "yaml", path.read_bytes())

    return JobResponse(server.files, work)


@router.delete("/reports/{report}", status_code=204)
def delete_report(report: str, source: TheSource) -> None:
    _path(source, report).unlink(missing_ok=True)


@router.post("/threads/{thread}/turns/{turn}/pin")
def pin(thread: str, turn: TurnNumber, body: Pinning, source: TheSource) -> Listed:
    """Add an answer to a report file."""
    opened = source.conversations.open(thread)
    question, result = encodable(body.heading or opened.exchange(turn)[0]), opened.result(turn, -1)
    if not (name := plain_name(body.new_report, "_")) and not body.report:
        raise UsageError("Give the new report a name with a letter or a digit in it.")
    path = _path(source, body.report) if body.report else source.reports / f"{name}.yaml"
    source.analyst.reporting().pin(path, question, result, body.chart)
    return next(report for report in list_saved_reports(source) if report.id == _id(path))


def _id(path: Path) -> str:
    """No caller names a file. Case is dropped, as some file systems drop it."""
    return digest(path.name.casefold(), 12)


def _path(source: Source, report: str) -> Path:
    if path := next((saved.path for saved in list_reports(source.reports) if _id(saved.path) == report), None):
        return path
    raise NotFound("There is no such report. It may have been deleted.")
