"""An agent in Foundry Agent Service, whose calls of our tools run on this side."""

import json
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import PureWindowsPath
from typing import Any, Self

import openai

from salesagent.agent.prose import ProseCheck
from salesagent.agent.replies import Item, ModelDeclined, call_output, filtered, is_response, message, read_reply
from salesagent.analyst import Analyst
from salesagent.answering.conversation import MOST_TURNS
from salesagent.cancel import CancelToken, in_background, wait_for
from salesagent.errors import ModelError, UsageError, redact
from salesagent.events import ApprovalRequest, Approve
from salesagent.formatting import listing, shorten
from salesagent.integrations import needing_microsoft
from salesagent.integrations.gathered import GatheredForHost
from salesagent.integrations.offered import INSTRUCTIONS, Offered
from salesagent.results import Answer, Usage

with needing_microsoft():
    from azure.ai.projects import AIProjectClient
    from azure.ai.projects.models import CodeInterpreterTool, FunctionTool, PromptAgentDefinition
    from azure.core.exceptions import AzureError

_DEFINING = ("name", "description", "parameters", "strict")
_NOT_HOSTED = ("message", "reasoning", "function_call")
_ADVICE = "Check AZURE_AI_PROJECT_ENDPOINT and AZURE_AI_MODEL_DEPLOYMENT_NAME, and that you are signed in."


class FoundryAgent:
    """Creates a version of the agent `name`, and holds one conversation with it. `close` deletes that version.

    `tools` are further Foundry tools. `approve` is asked when a hosted MCP tool among them wants approval.
    Other keywords go to `AIProjectClient`.
    """

    def __init__(
        self,
        analyst: Analyst,
        credential: Any,
        *,
        endpoint: str | None = None,
        model: str | None = None,
        name: str = "salesagent",
        instructions: str = INSTRUCTIONS,
        tools: Sequence[Any] = (),
        approve: Approve | None = None,
        keep: bool = False,
        **client_options: Any,
    ) -> None:
        endpoint = endpoint or _variable("AZURE_AI_PROJECT_ENDPOINT")
        model = model or _variable("AZURE_AI_MODEL_DEPLOYMENT_NAME")
        self._settings = analyst.settings
        self._source = analyst.database.label
        self._offered = Offered(analyst, "foundry")
        self._approve = approve
        self._previous: str | None = None
        self._turns: list[tuple[str, Answer]] = []
        self._used_hosted_tools = False
        self.files: dict[str, tuple[str, str]] = {}  # that the code interpreter made: container and id, by name
        definitions = [tool.definition for tool in self._offered.toolbox().tools.values()]
        ours = [FunctionTool(**{key: d[key] for key in _DEFINING}) for d in definitions]
        interpreter = [] if any(tool["type"] == "code_interpreter" for tool in tools) else [CodeInterpreterTool()]
        definition = PromptAgentDefinition(model=model, instructions=instructions, tools=[*ours, *interpreter, *tools])
        with ExitStack() as stack, _explained():
            project = stack.enter_context(AIProjectClient(endpoint, credential, **client_options))
            self._client = stack.enter_context(project.get_openai_client(timeout=self._settings.model_timeout))
            created = project.agents.create_version(agent_name=name, definition=definition)
            self._reference = {"type": "agent_reference", "name": name, "version": created.version}
            if not keep:
                stack.callback(project.agents.delete_version, name, created.version)
            self._stack = stack.pop_all()

    def ask(self, question: str, *, cancel: CancelToken | None = None) -> Answer:
        """It may follow up on the earlier ones. A question that fails leaves the conversation as it was."""
        usage = Usage()
        try:
            answer = self._converse(question, usage, cancel or CancelToken())
        except ModelDeclined as refusal:
            answer = Answer("declined", str(refusal))
        return replace(answer, usage=usage, source=self._source)

    def download(self, name: str) -> bytes:
        """One of `files`."""
        if name not in self.files:
            raise UsageError(f"The agent has made no file {name}. It has made: {listing(list(self.files)) or 'none'}.")
        container, file = self.files[name]
        with _explained():
            return self._client.containers.files.content.retrieve(file, container_id=container).read()

    def close(self) -> None:
        with _explained():
            self._stack.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _converse(self, question: str, usage: Usage, cancel: CancelToken) -> Answer:
        questions = [*(asked for asked, _ in self._turns), question]
        results, citations = (
            [r for _, a in self._turns for r in a.results],
            [c for _, a in self._turns for c in a.citations],
        )
        toolbox = self._offered.toolbox(cancel)
        prose = ProseCheck(questions, results, citations, toolbox.layer.database.dialect.sqlglot_name)
        gathered = GatheredForHost(toolbox, prose)
        items, previous, limit = [message("user", question)], self._previous, self._settings.max_requests
        while usage.requests < limit:
            response = self._respond(items, previous, usage, cancel)
            reply, previous = read_reply(response, sys.maxsize, usage), response["id"]
            items = self._after_hosted_tools(response.get("output") or [])
            for call in reply.calls:
                gathered.add_call(call, output := self._offered.call(call.name, call.arguments, cancel))
                items.append(call_output(call, output.text))
            if items:
                continue
            if not reply.text:
                raise ModelError("The agent's response held neither an answer nor a call. Try again.")
            objection = gathered.objection(prose, reply.text)
            if objection and not (self._used_hosted_tools or prose.is_exhausted or usage.requests == limit):
                items = [message("user", objection)]
                continue
            answer = gathered.answer(reply.text, not objection, self._used_hosted_tools)
            self._previous, self._turns = previous, [*self._turns, (question, answer)][-MOST_TURNS:]
            return answer
        raise ModelDeclined(f"The agent reached no answer within {limit} requests (max_requests). Ask for less.")

    def _respond(self, items: list[Item], previous: str | None, usage: Usage, cancel: CancelToken) -> Item:
        body: Item = {"input": items, "agent_reference": self._reference}
        body |= {"previous_response_id": previous} if previous else {}
        usage.requests += 1
        usage.characters += len(json.dumps(body, ensure_ascii=False, separators=(",", ":")))
        with _explained():
            response = wait_for(
                in_background(lambda: self._client.post("/responses", body=body, cast_to=object)), cancel
            )
        if not is_response(response) or "id" not in response:
            raise ModelError(f"The endpoint did not answer as Foundry Agent Service. {_ADVICE}")
        return response

    def _decision(self, request: Item) -> Item:
        asked = ApprovalRequest(
            f"{request['server_label']}: {request['name']}", json.loads(request["arguments"] or "{}")
        )
        is_approved = self._approve is not None and self._approve(asked) is True
        return {"type": "mcp_approval_response", "approval_request_id": request["id"], "approve": is_approved}

    def _after_hosted_tools(self, output: list[Item]) -> list[Item]:
        """Notes the files that they made, and returns the decisions that they wait for."""
        self._used_hosted_tools |= any(item.get("type") not in _NOT_HOSTED for item in output)
        parts = [part for item in output if item.get("type") == "message" for part in item["content"]]
        notes = [note for part in parts for note in part.get("annotations") or []]
        for note in (note for note in notes if note.get("type") == "container_file_citation"):
            # The model chose the name, and a caller may save under it.
            self.files[PureWindowsPath(note["filename"]).name] = (note["container_id"], note["file_id"])
        return [self._decision(item) for item in output if item.get("type") == "mcp_approval_request"]


def _variable(name: str) -> str:
    if not (value := os.environ.get(name, "").strip()):
        raise UsageError(f"{name} is not set. Copy it from your project in the Foundry portal.")
    return value


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (AzureError, openai.OpenAIError) as error:
        if getattr(error, "code", None) == "content_filter":
            raise filtered() from None
        raise ModelError(f"Foundry Agent Service failed: {shorten(redact(str(error)), 400)} {_ADVICE}") from None
