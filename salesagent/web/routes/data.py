"""What a database holds, and what can be asked of it."""

from typing import Annotated, Any

from fastapi import APIRouter, Query

from salesagent.web import describing
from salesagent.web.jobs import JobResponse
from salesagent.web.routes.parts import TheServer, TheSource
from salesagent.web.suggesting import Suggestion, suggestions, values_of

router = APIRouter(tags=["The data"])
Typed = Annotated[str, Query(max_length=200)]


@router.get("/overview", response_model=dict[str, Any])
async def overview(server: TheServer, source: TheSource) -> JobResponse:
    """Its name, metrics and dimensions, and `examples` of questions that it can answer."""
    return JobResponse(server.lookups, lambda job: describing.overview(source, job.cancel))


@router.get("/headlines", response_model=dict[str, Any])
async def headlines(server: TheServer, source: TheSource) -> JobResponse:
    """The dates covered, the latest period's figures, and the `periods` that a report can be about."""
    return JobResponse(server.lookups, lambda job: describing.headlines(source.analyst, job.cancel))


@router.get("/data", response_model=dict[str, Any])
async def data(server: TheServer, source: TheSource) -> JobResponse:
    """Tables, definitions, and what a model is sent."""
    return JobResponse(server.lookups, lambda job: describing.data(source, job.cancel))


@router.get("/suggestions", response_model=list[Suggestion])
async def suggest(typed: Typed, server: TheServer, source: TheSource) -> JobResponse:
    """Metrics, dimensions, periods and values that complete an unfinished question."""
    return JobResponse(server.lookups, lambda job: suggestions(source.analyst.layer(job.cancel), typed, job.cancel))


@router.get("/values", response_model=list[str])
async def values(dimension: str, server: TheServer, source: TheSource, typed: Typed = "") -> JobResponse:
    """Up to 50 of a dimension's values."""
    return JobResponse(
        server.lookups, lambda job: values_of(source.analyst.layer(job.cancel), dimension, typed, job.cancel)
    )
