"""The data sources: listing them, importing a file, and deleting one."""

import os
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import anyio
from fastapi import APIRouter, Query, Request
from pydantic import Field
from starlette.requests import ClientDisconnect

from salesagent.errors import Cancelled, SalesAgentError, UsageError
from salesagent.sources import Choices, Undecided
from salesagent.web import limits
from salesagent.web.describing import shown_import_summary
from salesagent.web.jobs import Job, JobResponse
from salesagent.web.replies import Unsettled
from salesagent.web.routes.parts import Body, TheServer, streamed
from salesagent.web.uploads import Upload, cannot_store
from salesagent.web.workspace import MAIN

router = APIRouter(prefix="/sources", tags=["Sources"])
_FILE = {"required": True, "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}


@dataclass(frozen=True)
class Imported:
    id: str  # to give any other route as `source`
    name: str
    import_summary: dict[str, Any]  # its tables, with their columns, totals, and the rows left out


class Importing(Body):
    """The file's name, and what a file cannot always say about itself."""

    name: str = Field(max_length=500, examples=["sales.csv"])
    date_order: Literal["day-first", "month-first", "year-first"] | None = None
    decimal_mark: Literal["point", "comma"] | None = None
    encoding: str | None = Field(None, pattern=r"^[A-Za-z0-9_-]{1,40}$")
    sheets: tuple[str, ...] = ()
    text_columns: tuple[str, ...] = ()
    skip_bad_rows: bool = False
    keep_duplicates: bool = False


@router.get("", response_model=dict[str, Any])
async def list_sources(server: TheServer) -> JobResponse:
    """The database that the server was started on, whose id is `main`, and the imported files."""

    def work(job: Job) -> object:
        main = {"id": MAIN, "name": server.workspace.source(MAIN).name(job.cancel), "imported": None}
        uploads = [{"id": u.id, "name": u.file.name, "imported": u.imported} for u in server.workspace.uploads.all()]
        return {"sources": [main, *uploads], "upload_bytes": limits.UPLOAD_BYTES}

    return JobResponse(server.lookups, work)


@router.post(
    "",
    response_model=Imported,
    responses=streamed("`step` events, then `done`"),
    openapi_extra={"requestBody": _FILE},
)
async def import_source(given: Annotated[Importing, Query()], request: Request, server: TheServer) -> JobResponse:
    """Import the body, a CSV, Excel or Parquet file, as a new source.

    If a column can be read in several ways, the refusal has `choice`, a parameter here, and its `options`.
    """
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise UsageError("Send the file itself as the body, as `curl --data-binary @FILE` does, and not a form.")
    server.files.take()
    try:
        upload = await anyio.to_thread.run_sync(server.workspace.uploads.start, given.name)
        await _receive(request, upload)
    except BaseException:
        server.files.release()
        raise

    def work(job: Job) -> object:
        def on_progress(text: str, done: float | None) -> None:
            job.emit("step", {"text": text, "done": done})

        try:
            choices = Choices(**given.model_dump(exclude={"name"}))
            summary = server.workspace.add(upload, choices, on_progress, job.cancel)
            return Imported(upload.id, upload.file.name, shown_import_summary(summary))
        except BaseException as error:
            upload.discard()
            if isinstance(error, Undecided):
                raise Unsettled(error.question, error.choice, error.options) from None
            if isinstance(error, SalesAgentError):
                error.args = (str(error).replace(f"{upload.file.parent}{os.sep}", ""),)
            raise

    return JobResponse(server.files, work, has_slot=True)


@router.delete("/{source}", status_code=204)
def delete_source(source: str, server: TheServer) -> None:
    """Delete an imported file, with its conversations and reports."""
    server.workspace.delete(source)


async def _receive(request: Request, upload: Upload) -> None:
    try:
        async with await anyio.open_file(upload.file, "wb") as file:
            async for chunk in request.stream():
                await file.write(chunk)
    except BaseException as error:
        upload.discard()
        if isinstance(error, ClientDisconnect | OSError):
            raise cannot_store(error) if isinstance(error, OSError) else Cancelled() from None
        raise
