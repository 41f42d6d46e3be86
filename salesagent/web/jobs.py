"""Slow work, each piece on a thread of its own, which stops when its caller hangs up."""

import asyncio
import base64
import secrets
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import quote

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from salesagent import strict_json
from salesagent.cancel import CancelToken, in_background, wait_for
from salesagent.events import ApprovalRequest
from salesagent.web import limits
from salesagent.web.replies import Busy, Json, NotFound, explained, failure, json_bytes

EVENT_STREAM = "text/event-stream"


@dataclass(frozen=True)
class Download:
    name: str
    media_type: str
    contents: bytes


@dataclass(frozen=True)
class Job:
    cancel: CancelToken
    is_streamed: bool
    emit: Callable[[str, object], None]

    def step(self, text: str) -> None:
        self.emit("step", {"text": text})


class Slots:
    """A slot is held until the work has really ended, so hanging up gets nobody past the limit."""

    def __init__(self, count: int, what: str) -> None:
        self._free = threading.BoundedSemaphore(count)
        self._refusal = f"The server is already working on {count} {what}. Try again in a moment."

    def take(self) -> None:
        if not self._free.acquire(blocking=False):
            raise Busy(self._refusal)

    def release(self) -> None:
        self._free.release()


class Approvals:
    """Tool calls that wait for a person."""

    def __init__(self) -> None:
        self._waiting: dict[str, Future[bool]] = {}

    def ask(self, job: Job, request: ApprovalRequest) -> bool:
        key = secrets.token_hex(12)
        decision = self._waiting[key] = Future[bool]()
        try:
            # As text too: JavaScript would round a long number in the arguments that a person approves.
            job.emit("approval", {"id": key, **vars(request), "text": strict_json.dumps(request.arguments)})
            return wait_for(decision, job.cancel, limits.APPROVAL_SECONDS)
        except TimeoutError:
            return False
        finally:
            self._waiting.pop(key, None)

    def decide(self, key: str, allow: bool) -> None:
        if not (decision := self._waiting.pop(key, None)):
            raise NotFound("That call is no longer waiting for approval. Ask the question again.")
        decision.set_result(allow)


class JobResponse(Response):
    """The outcome alone, or for a caller who accepts them, events that end in `last_event` or in `error`."""

    def __init__(
        self, slots: Slots, work: Callable[[Job], object], last_event: str = "done", *, has_slot: bool = False
    ) -> None:
        super().__init__()
        self._slots, self._work, self._last_event, self._has_slot = slots, work, last_event, has_slot

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        loop, queue = asyncio.get_running_loop(), asyncio.Queue[bytes | None]()

        def put(chunk: bytes | None) -> None:
            with suppress(RuntimeError):  # the server has stopped
                loop.call_soon_threadsafe(queue.put_nowait, chunk)

        is_streamed = EVENT_STREAM in Headers(scope=scope).get("accept", "")
        job = Job(CancelToken(), is_streamed, lambda name, data: put(_event(name, data)) if is_streamed else None)
        if not self._has_slot:
            self._slots.take()
        future = in_background(self._outcome, job)
        future.add_done_callback(lambda _: self._slots.release())
        future.add_done_callback(lambda _: put(None))
        hanging_up = asyncio.create_task(_hang_up(receive))
        hanging_up.add_done_callback(lambda _: queue.put_nowait(None))
        try:
            if is_streamed:
                headers = [(b"content-type", f"{EVENT_STREAM}; charset=utf-8".encode())]
                await send({"type": "http.response.start", "status": 200, "headers": headers})
            while chunk := await queue.get():
                await send({"type": "http.response.body", "body": chunk, "more_body": True})
            if not future.done():
                return
            if isinstance(outcome := future.result(), Response):
                await outcome(scope, receive, send)
            else:
                await send({"type": "http.response.body", "body": outcome})
        finally:
            job.cancel.cancel()
            hanging_up.cancel()

    def _outcome(self, job: Job) -> bytes | Response:
        """Encoded here, since ten thousand rows would hold up the event loop."""
        try:
            value = self._work(job)
        except Exception as error:
            if not job.is_streamed:
                return failure(error)
            status, problem = explained(error)
            return _event("error", {**problem, "status": status})
        if not isinstance(value, Download):
            return _event(self._last_event, value) if job.is_streamed else Json(value)
        if job.is_streamed:
            return _event("file", {**vars(value), "contents": base64.b64encode(value.contents).decode()})
        disposition = f"attachment; filename*=UTF-8''{quote(value.name, safe='')}"
        return Response(value.contents, media_type=value.media_type, headers={"Content-Disposition": disposition})


def _event(name: str, data: object) -> bytes:
    return b"event: %b\ndata: %b\n\n" % (name.encode(), json_bytes(data))


async def _hang_up(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
