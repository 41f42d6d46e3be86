"""Reads a response of the Responses API, with the quirks of local servers allowed for."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, TypeGuard

from salesagent.agent.shapes import RESPONSE, fits, parsed
from salesagent.errors import ModelError
from salesagent.results import Usage

Item = dict[str, Any]

_CALL_MARKUP = re.compile(
    r"""<\|?/?(?:tool_call|function|python_tag)|\[TOOL_CALLS|to=functions|"(?:sql|arguments|parameters)"\s*:"""
)
# Atomic, so that a model that repeats a line without end costs one pass.
_SQL = re.compile(r"```sql|\bSELECT\b|\A(?>.*?^[ \t]*+select\b)(?>.*?\bfrom\b).*?;", re.DOTALL | re.MULTILINE)
_CUT_OFF = "The model's reply was cut off ({}). Ask for less, or raise the max_output_tokens setting."


class ModelDeclined(Exception):
    """The model, or its content filter, would not answer."""


@dataclass(frozen=True)
class Call:
    id: str
    name: str
    arguments: str
    caller: Item | None = None  # a hosted program, to which the output goes


@dataclass
class Reply:
    items: list[Item] = field(default_factory=list)  # to send back with the next request
    calls: list[Call] = field(default_factory=list)
    text: str = ""

    def of_type(self, kind: str) -> list[Item]:
        return [item for item in self.items if item.get("type") == kind]

    @property
    def searches(self) -> list[Item]:
        """For tools, where that is ours to do."""
        return [item for item in self.of_type("tool_search_call") if item.get("execution") == "client"]

    @property
    def is_pause(self) -> bool:
        """Only a hosted program has gone on, and the model has had no turn."""
        return bool(self.calls) and all(call.caller for call in self.calls) and not self.of_type("program")

    def has_call_as_text(self, tools: Sequence[str]) -> bool:
        """A person is never told a tool's name, so a text that has one is meant for the program."""
        # Only names with an underscore: a user's tool may be called "inventory".
        names = [rf"\b{re.escape(name)}\b" + ("" if "_" in name else r"\(") for name in tools]
        return bool(_CALL_MARKUP.search(self.text) or re.search("|".join(names), self.text, re.IGNORECASE))

    @property
    def is_sql(self) -> bool:
        return bool(_SQL.search(self.text))


def message(role: str, text: str) -> Item:
    # llama-server needs the type, and every server takes plain text as content.
    return {"type": "message", "role": role, "content": text}


def call_output(call: Call, output: str) -> Item:
    item = {"type": "function_call_output", "call_id": call.id, "output": output}
    return {**item, "caller": call.caller} if call.caller else item


def is_by_program(item: Item) -> bool:
    return isinstance(caller := item.get("caller"), dict) and caller.get("type") != "direct"


def text_of(item: Item) -> str:
    # Some local servers leave a model's thinking in the text.
    return "".join(str(part.get("text") or "").rpartition("</think>")[2] for part in _parts(item))


def filtered() -> ModelDeclined:
    return ModelDeclined("The model service's content filter blocked this. Try other words.")


def is_response(value: Any) -> TypeGuard[Item]:
    return fits(RESPONSE, value) and bool({"output", "status", "error"} & value.keys())


def read_reply(response: Item, output_limit: int, usage: Usage) -> Reply:
    """Adds the response's tokens to `usage`."""
    counted = response.get("usage") or {}
    usage.input_tokens += int(counted.get("input_tokens") or 0)
    usage.output_tokens += (written := int(counted.get("output_tokens") or 0))
    _check_status(response)
    reply, texts = Reply(), []
    items = [dict(item) for item in response.get("output") or []]
    # With store=False, reasoning can be replayed only with its content. Without it, the ids would dangle.
    is_bare = [
        item.get("type") == "reasoning" and not (item.get("encrypted_content") or item.get("content")) for item in items
    ]
    for index, (item, bare) in enumerate(zip(items, is_bare, strict=True)):
        if any(is_bare):
            item.pop("id", None)
        if item.get("type") == "function_call":
            item["call_id"] = item.get("call_id") or f"call_{usage.requests}_{index}"
            item["name"] = str(item.get("name"))
            arguments = item.get("arguments") or "{}"
            call = Call(
                item["call_id"],
                item["name"],
                arguments if isinstance(arguments, str) else json.dumps(arguments),
                item["caller"] if is_by_program(item) else None,
            )
            reply.calls.append(call)
            item["arguments"] = (
                call.arguments if isinstance(parsed(call.arguments), dict) else "{}"
            )  # llama-server fails on broken JSON
        elif item.get("type") == "message":
            texts += _texts(item)
        if not bare:
            reply.items.append(item)
    reply.text = "\n\n".join(text.strip() for text in texts if text.strip())
    # llama-server and Ollama report a reply that ran into the limit as completed.
    if not reply.calls and written >= output_limit:
        raise ModelError(_CUT_OFF.format(f"it reached {output_limit:,} tokens"))
    return reply


def _check_status(response: Item) -> None:
    status, error = response.get("status") or "completed", response.get("error") or {}
    reason = (response.get("incomplete_details") or {}).get("reason") or "no reason given"
    is_blocked = any(
        isinstance(entry, dict) and entry.get("blocked") for entry in response.get("content_filters") or []
    )
    if is_blocked or "content_filter" in (reason, isinstance(error, dict) and error.get("code")):
        raise filtered()
    if status == "incomplete":
        raise ModelError(_CUT_OFF.format(reason))
    if status != "completed" or error:
        detail = error.get("message") if isinstance(error, dict) else error
        raise ModelError(f"The model's response failed: {detail or status}. Try again.")


def _parts(item: Item) -> list[Item]:
    content = item.get("content") or []
    return [{"text": content}] if isinstance(content, str) else [part for part in content if isinstance(part, dict)]


def _texts(item: Item) -> list[str]:
    if refusal := next((part.get("refusal") or "" for part in _parts(item) if part.get("type") == "refusal"), None):
        raise ModelDeclined(f"The model refused: {refusal}")
    return [] if item.get("phase") == "commentary" else [text_of(item)]
