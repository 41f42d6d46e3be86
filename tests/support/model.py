"""A scripted model behind a real HTTP server on loopback, for the real SDK to talk to."""

import json
import threading
from collections import deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

_ids = count(1)


@dataclass
class Http:
    """A reply that is not an ordinary response."""

    status: int
    body: object
    headers: dict = field(default_factory=dict)


def call(name, arguments=None, /, **named):
    text = arguments if isinstance(arguments, str) else json.dumps(named)
    number = next(_ids)
    return {"type": "function_call", "id": f"fc_{number}", "call_id": f"call_{number}", "name": name, "arguments": text}


def sql(text):
    return call("run_sql", sql=text)


def python(code):
    return call("run_python", code=code)


def hosted_program(code, *pauses, result):
    """The replies of a program that the service runs: each pause is a list of calls."""
    number = next(_ids)
    name, caller = f"program_{number}", {"type": "program", "caller_id": f"program_{number}"}
    opening = [
        {"type": "reasoning", "id": f"rs_{number}", "summary": [], "encrypted_content": "opaque"},
        {"type": "program", "id": f"pg_{number}", "call_id": name, "code": code, "fingerprint": "f"},
    ]
    ending = {"type": "program_output", "id": f"po_{number}", "call_id": name, "result": result, "status": "completed"}
    first, *later = [*([{**item, "caller": caller} for item in pause] for pause in pauses), [ending]]
    return [[*opening, *first], *later]


def completion(text=None, *calls, finish="stop", **fields):
    """A reply of Chat Completions."""
    made = [
        {"id": c["call_id"], "type": "function", "function": {k: c[k] for k in ("name", "arguments")}} for c in calls
    ]
    choice = {"message": {"role": "assistant", "content": text, "tool_calls": made, **fields}, "finish_reason": finish}
    return Http(200, {"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 10}})


def says(text, **fields):
    content = [{"type": "output_text", "text": text, "annotations": []}]
    return {"type": "message", "id": f"msg_{next(_ids)}", "role": "assistant", "content": content, **fields}


def response(*output, **fields):
    usage = {"input_tokens": 100, "output_tokens": 10}
    return Http(200, {"object": "response", "status": "completed", "output": list(output), "usage": usage, **fields})


def error(status, message, code=None, **headers):
    return Http(status, {"error": {"message": message, "code": code}}, {"retry-after-ms": "1", **headers})


class ScriptedModel:
    """Each reply is a text, an item, a list of items, an `Http`, or a function of the request that gives one."""

    def __init__(self):
        self.replies = deque()
        self.requests, self.headers, self.paths, self.sizes = [], [], [], []
        self.released = threading.Event()  # ends a reply that hangs
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())
        self.address = f"http://127.0.0.1:{self._server.server_port}"
        self.settings = {"model": "scripted", "base_url": f"{self.address}/v1"}
        self.azure = {"azure_deployment": "scripted", "azure_endpoint": self.address, "azure_api_key": "key"}
        self.environment = {"SALESAGENT_MODEL": "scripted", "OPENAI_BASE_URL": f"{self.address}/v1"}
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def script(self, *replies):
        self.replies.extend(replies)

    def hang(self, _):
        self.released.wait(30)
        return error(400, "Released.")

    @property
    def sent(self):
        return json.dumps(self.requests, ensure_ascii=False)

    def outputs(self, index=-1):
        """The tool outputs that a request carried, parsed where they are JSON."""
        texts = [item["output"] for item in self.requests[index]["input"] if item["type"] == "function_call_output"]
        return [json.loads(text) if text.startswith("{") else text for text in texts]

    def close(self):
        self.released.set()
        self._server.shutdown()
        self._server.server_close()

    def _reply(self, request):
        reply = self.replies.popleft() if self.replies else error(400, "The script has run out.")
        reply = reply(request) if callable(reply) else reply
        reply = says(reply) if isinstance(reply, str) else reply
        return reply if isinstance(reply, Http) else response(*(reply if isinstance(reply, list) else [reply]))

    def _handler(model):
        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                raw = self.rfile.read(int(self.headers["Content-Length"])).decode()
                model.requests.append(json.loads(raw))
                model.sizes.append(len(raw))
                model.headers.append(self.headers)
                model.paths.append(self.path)
                reply = model._reply(model.requests[-1])
                is_text = isinstance(reply.body, str)
                body = (reply.body if is_text else json.dumps(reply.body)).encode()
                try:
                    self.send_response(reply.status)
                    kind = "text/html" if is_text else "application/json"
                    for name, value in {"Content-Type": kind, "Content-Length": len(body), **reply.headers}.items():
                        self.send_header(name, str(value))
                    self.end_headers()
                    self.wfile.write(body)
                except ConnectionError:
                    pass  # the client gave up, as some tests want it to

            def log_message(self, *_):
                pass

        return Handler


def offered(request):
    """A request's tools, by name or else by type."""
    return {tool.get("name", tool["type"]): tool for tool in request["tools"]}
