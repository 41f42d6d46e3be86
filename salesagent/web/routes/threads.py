"""Stored conversations, and what can be done with one of their answers."""

from typing import Annotated, Any

from fastapi import APIRouter, Query
from fastapi.responses import Response
from pydantic import Field

from salesagent.charts import vega_lite
from salesagent.formatting import encodable
from salesagent.history.threads import ThreadSummary
from salesagent.results import ChartKind
from salesagent.web.downloads import AnswerFormat, answer_file
from salesagent.web.jobs import Job, JobResponse
from salesagent.web.replies import Json
from salesagent.web.routes.parts import Body, Display, ResultNumber, TheServer, TheSource, TurnNumber, streamed
from salesagent.web.views import Conversation, chart_of, reply

router = APIRouter(prefix="/threads", tags=["Conversations"])


class Renaming(Body):
    title: str


class Verifying(Body):
    question: str | None = Field(None, description="Its full wording, which a follow-up needs.")


@router.get("", response_model=list[ThreadSummary])
def list_threads(source: TheSource, limit: Annotated[int, Query(ge=1, le=10_000)] = 50) -> Json:
    """The last one used comes first."""
    return Json(source.analyst.history.recent(limit))


@router.get("/{thread}", response_model=Conversation)
def read_thread(thread: str, source: TheSource, display: Display = False) -> Json:
    opened = source.conversations.open(thread)
    calendar = source.analyst.layer().calendar if display else None
    turns = [reply(opened, turn, calendar) for turn in range(len(opened.exchanges))]
    return Json({"id": opened.thread.id, "title": source.conversations.title(opened), "turns": turns})


@router.patch("/{thread}", response_model=ThreadSummary)
def rename_thread(thread: str, body: Renaming, source: TheSource) -> Json:
    source.analyst.history.rename(thread, body.title)
    return Json(source.analyst.history.find(thread))


@router.delete("/{thread}", status_code=204)
def delete_thread(thread: str, source: TheSource) -> None:
    source.conversations.delete(thread)


@router.get("/{thread}/turns/{turn}/chart", response_model=dict[str, Any])
def chart(
    thread: str,
    turn: TurnNumber,
    source: TheSource,
    result: ResultNumber = -1,
    kind: ChartKind | None = None,
    dark: bool = False,
    width: Annotated[int, Query(ge=200, le=2_000)] = 660,
) -> Json:
    """A result's chart as Vega-Lite, with the `notes` that must be shown beside it."""
    chosen = chart_of(source.conversations.open(thread).result(turn, result), kind)
    spec = vega_lite(chosen, dark, width=width, titled=False)
    return Json({"kind": chosen.kind, "title": chosen.title, "notes": chosen.notes, "spec": spec})


@router.get("/{thread}/turns/{turn}/download", response_class=Response, responses=streamed("a `file` event", "*/*"))
async def download(
    thread: str,
    turn: TurnNumber,
    server: TheServer,
    source: TheSource,
    format: AnswerFormat = "csv",
    result: ResultNumber = -1,
    kind: ChartKind | None = None,
) -> JobResponse:
    """An answer as a file. For a result that was cut short, CSV runs its query again and has every row."""

    def work(job: Job) -> object:
        opened = source.conversations.open(thread)
        question, answer = opened.exchange(turn)
        return answer_file(source.analyst, question, answer, opened.result(turn, result), format, kind, job.cancel)

    return JobResponse(server.files, work)


@router.post("/{thread}/turns/{turn}/verify", status_code=204)
def verify(thread: str, turn: TurnNumber, body: Verifying, source: TheSource) -> None:
    """Add the answer to the semantic file, as the way to answer its question."""
    opened = source.conversations.open(thread)
    source.analyst.save_verified(opened.thread, opened.place(turn), body.question and encodable(body.question))
