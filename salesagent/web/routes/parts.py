"""What the routes' signatures share."""

from dataclasses import dataclass, field
from typing import Annotated, Any

from fastapi import Depends, Path, Query, Request
from pydantic import BaseModel, ConfigDict

from salesagent.web import limits
from salesagent.web.jobs import EVENT_STREAM, Approvals, Slots
from salesagent.web.workspace import MAIN, Source, Workspace


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


@dataclass
class Server:
    workspace: Workspace
    approvals: Approvals = field(default_factory=Approvals)
    questions: Slots = field(default_factory=lambda: Slots(limits.QUESTIONS_AT_ONCE, "questions"))
    lookups: Slots = field(default_factory=lambda: Slots(limits.LOOKUPS_AT_ONCE, "look-ups"))
    files: Slots = field(default_factory=lambda: Slots(limits.FILES_AT_ONCE, "files"))


async def _server(request: Request) -> Server:
    server: Server = request.app.state.server
    return server


TheServer = Annotated[Server, Depends(_server)]


def _source(server: TheServer, source: Annotated[str, Query(description="An id from /api/sources.")] = MAIN) -> Source:
    return server.workspace.source(source)


TheSource = Annotated[Source, Depends(_source)]
TurnNumber = Annotated[int, Path(ge=0, description="The first is 0.")]
ResultNumber = Annotated[int, Query(description="A place in the answer's `results`. The last one answers.")]
Display = Annotated[bool, Query(description="Add `prose`, and for each result a `display`, with its cells as text.")]


def streamed(events: str, *media_types: str) -> dict[int | str, dict[str, Any]]:
    """For a route that can also answer with server-sent events."""
    content = {name: {"schema": {"type": "string", "format": "binary"}} for name in media_types}
    description = f"With `Accept: {EVENT_STREAM}`: {events}, or else `error`. Hanging up stops the work."
    return {200: {"description": description, "content": {**content, EVENT_STREAM: {}}}}
