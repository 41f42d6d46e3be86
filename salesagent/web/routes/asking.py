"""The ways to add a turn to a conversation."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import Field

from salesagent.answering.thread import Thread
from salesagent.events import Step
from salesagent.formatting import encodable
from salesagent.results import Answer, Result
from salesagent.web.drilling import drilled
from salesagent.web.jobs import Job, JobResponse
from salesagent.web.routes.parts import Body, Display, Server, TheServer, TheSource, streamed
from salesagent.web.views import Reply, reply
from salesagent.web.workspace import Source

router = APIRouter(tags=["Asking"])
_EVENTS = streamed("`step`, `result` and `approval` events as they happen, then `answer`")
_REVENUE = {"metrics": ["revenue"], "dimensions": ["region"], "period": "last quarter"}

ThreadId = Annotated[str | None, Field(description="A conversation to go on with. Leave it out to start one.")]


class Question(Body):
    question: str = Field(examples=["What was revenue by region last quarter?"])
    thread: ThreadId = None


class Measure(Body):
    query: dict[str, Any] = Field(description="A result's `query`, changed as you like.", examples=[_REVENUE])
    thread: ThreadId = None


class Sql(Body):
    sql: str = Field(examples=["SELECT count(*) FROM orders"])
    thread: ThreadId = None


class Drill(Body):
    thread: str
    turn: int = Field(ge=0)
    result: int = -1
    row: int = Field(ge=0)


class Decision(Body):
    allow: bool


@router.post("/ask", response_model=Reply, responses=_EVENTS)
async def ask(body: Question, server: TheServer, source: TheSource, display: Display = False) -> JobResponse:
    """Answer a question in plain words. A declined one is also an answer: see `status`."""

    def answering(job: Job, thread: Thread) -> Answer:
        approve = partial(server.approvals.ask, job) if job.is_streamed else None
        for event in thread.events(body.question, cancel=job.cancel, approve=approve):
            if isinstance(event, Step):
                job.emit("step", event)
            elif isinstance(event, Result):
                job.emit("result", {"sql": event.sql, "columns": event.columns, "rows": len(event.rows)})
        assert isinstance(event, Answer)
        return event

    return _turn(server, source, body.thread, display, answering)


@router.post("/measure", response_model=Reply, responses=_EVENTS)
async def measure(body: Measure, server: TheServer, source: TheSource, display: Display = False) -> JobResponse:
    """Answer a metric query. Its `period` and `compare` may be words."""

    def answering(job: Job, thread: Thread) -> Answer:
        job.step("Measuring")
        return thread.measure(body.query, cancel=job.cancel)

    return _turn(server, source, body.thread, display, answering)


@router.post("/drill", response_model=Reply, responses=_EVENTS)
async def drill(body: Drill, server: TheServer, source: TheSource, display: Display = False) -> JobResponse:
    """Break down one row of an earlier answer."""

    def answering(job: Job, thread: Thread) -> Answer:
        job.step("Measuring")
        result = source.conversations.open(thread.id).result(body.turn, body.result)
        query = drilled(source.analyst.layer(job.cancel), result, body.row, job.cancel)
        return thread.measure(query.as_json(), cancel=job.cancel)

    return _turn(server, source, body.thread, display, answering)


@router.post("/sql", response_model=Reply, responses=_EVENTS)
async def sql(body: Sql, server: TheServer, source: TheSource, display: Display = False) -> JobResponse:
    """Run one SELECT through the guard and the checks."""

    def answering(job: Job, thread: Thread) -> Answer:
        job.step("Running the query")
        return thread.sql(encodable(body.sql), cancel=job.cancel)

    return _turn(server, source, body.thread, display, answering)


@router.post("/approvals/{approval}", status_code=204)
async def decide(approval: str, body: Decision, server: TheServer) -> None:
    """Allow or deny the tool call of an `approval` event. Outside an event stream, such a call is denied."""
    server.approvals.decide(approval, body.allow)


def _turn(
    server: Server, source: Source, thread: str | None, display: bool, answering: Callable[[Job, Thread], Answer]
) -> JobResponse:
    def work(job: Job) -> object:
        opened, turn = source.conversations.take_turn(thread, partial(answering, job))
        return reply(opened, turn, source.analyst.layer(job.cancel).calendar if display else None)

    return JobResponse(server.questions, work, "answer")
