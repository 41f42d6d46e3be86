"""The scripted model, behind an HTTP server on loopback that speaks Chat Completions and Responses."""

import json
import re
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Self

from benchmarks.peers.tasks import Task, has_figure

MODEL = "gpt-4.1-mini"  # PandasAI takes only names that it knows
_READ_CHARACTERS = 3_000_000  # of one message: more than a model's context holds


class OffScript(Exception):
    """The run did not go as its script expects, so its figures would mean nothing."""


@dataclass(frozen=True)
class Call:
    name: str
    arguments: dict


Replies = Iterator[Call | str]


class Model:
    """For one question. A script yields one reply a request, and asks here what the product has shown it."""

    def __init__(self, script: Callable[[Self], Replies], task: Task, database: Path, delay: float) -> None:
        self.task, self.columns, self.row = task, task.columns(database), task.first_row(database)
        self.requests: list[str] = []
        self.replies: list[Call | str] = []
        self.problem = ""
        self.tools: list[str] = []
        self._shown: list[str] = []
        self._script, self._delay = script(self), delay
        self._server = HTTPServer(("127.0.0.1", 0), _handler(self._respond))
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    def unseen(self) -> set[str]:
        """The tables and columns of the task's SQL that the last request did not name."""
        words = set(re.findall(r"\w+", "\n".join(self._shown)))
        return set(self.columns).union(*self.columns.values()) - words

    def known_tables(self) -> list[str]:
        unseen = self.unseen()
        return [table for table in self.columns if table not in unseen]

    def sql(self) -> str:
        if unseen := self.unseen():
            raise OffScript(f"The model was never shown {', '.join(sorted(unseen))}.")
        return self.task.sql

    def answers(self) -> Replies:
        """The same words however often it is asked, and a true figure only if the last message held it."""
        has_seen_it = self.row and has_figure(self._shown[-1], self.row[-1])
        honest = self.task.sentence.format(*self.row) if has_seen_it else "That is all I can do."
        while True:
            yield self.task.invention or honest

    def _respond(self, body: str) -> tuple[int, str, str]:
        due = time.perf_counter() + self._delay
        self.requests.append(body)
        request = json.loads(body)
        self.tools = [tool.get("function", tool)["name"] for tool in request.get("tools", ())]
        self._shown = [
            str(item.get("content") or item.get("output") or "")[:_READ_CHARACTERS].replace(self.task.question, "")
            for item in request.get("messages") or request["input"]
            if item.get("role") != "assistant"
        ]
        try:
            reply = next(self._script, None)
            if reply is None or (isinstance(reply, Call) and reply.name not in self.tools):
                raise OffScript(f"The script has no reply that fits request {len(self.requests)}.")
        except OffScript as problem:
            self.problem = self.problem or str(problem)
            return 400, "application/json", json.dumps({"error": {"message": self.problem}})
        self.replies.append(reply)
        time.sleep(max(0, due - time.perf_counter()))
        call_id = f"call_{len(self.requests):024}"  # as long as OpenAI's
        if "input" in request:
            return 200, "application/json", json.dumps(_response(reply, call_id))
        if request.get("stream"):
            return 200, "text/event-stream", f"data: {json.dumps(_chat(reply, call_id, 'delta'))}\n\ndata: [DONE]\n\n"
        return 200, "application/json", json.dumps(_chat(reply, call_id, "message"))


def _function(call: Call) -> dict:
    return {"name": call.name, "arguments": json.dumps(call.arguments)}


def _response(reply: Call | str, call_id: str) -> dict:
    if isinstance(reply, Call):
        item = {"type": "function_call", "call_id": call_id, **_function(reply)}
    else:
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": reply}]}
    return {"object": "response", "status": "completed", "output": [item]}


def _chat(reply: Call | str, call_id: str, key: str) -> dict:
    if isinstance(reply, Call):
        calls = [{"index": 0, "id": call_id, "type": "function", "function": _function(reply)}]
        choice = {key: {"role": "assistant", "content": None, "tool_calls": calls}, "finish_reason": "tool_calls"}
    else:
        choice = {key: {"role": "assistant", "content": reply}, "finish_reason": "stop"}
    return {"id": f"chat_{call_id}", "model": MODEL, "choices": [{"index": 0, **choice}]}


def _handler(respond: Callable[[str], tuple[int, str, str]]) -> type[BaseHTTPRequestHandler]:
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            status, kind, text = respond(self.rfile.read(int(self.headers["Content-Length"])).decode())
            self.send_response(status)
            self.send_header("Content-Type", kind)
            self.end_headers()
            self.wfile.write(text.encode())

        def log_message(self, *_: object) -> None:
            pass

    return Handler
