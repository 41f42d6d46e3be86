"""Translates to and from Chat Completions, so that the rest knows only the Responses API."""

from typing import Any

from salesagent.agent.replies import Item, text_of
from salesagent.agent.shapes import COMPLETION, fits

_INCOMPLETE = {"length": "max_output_tokens", "content_filter": "content_filter"}


def to_chat(body: Item, limit_name: str) -> Item:
    messages = [{"role": "system", "content": body["instructions"]}]
    for item in body["input"]:
        _add(messages, item)
    functions = [
        {key: tool[key] for key in ("name", "description", "parameters", "strict")}
        for tool in body["tools"]
        if tool["type"] == "function"
    ]
    request = {
        "model": body["model"],
        "messages": messages,
        "tools": [{"type": "function", "function": function} for function in functions],
        limit_name: body["max_output_tokens"],
        "reasoning_effort": body.get("reasoning", {}).get("effort"),
    }
    return {key: value for key, value in request.items() if value}


def from_chat(completion: Any) -> Item | None:
    """None if it is no completion."""
    if not fits(COMPLETION, completion) or not (completion.get("choices") or completion.get("error")):
        return None
    choice = (completion.get("choices") or [{}])[0]
    said, counted = choice.get("message") or {}, completion.get("usage") or {}
    output: list[Item] = []
    if thoughts := said.get("reasoning_content"):
        output.append({"type": "reasoning", "content": [{"type": "reasoning_text", "text": thoughts}]})
    if content := [{"type": "refusal", "refusal": said["refusal"]}] if said.get("refusal") else said.get("content"):
        output.append({"type": "message", "role": "assistant", "content": content})
    for call in said.get("tool_calls") or []:
        output.append({**call.get("function", {}), **_signed(call), "type": "function_call", "call_id": call.get("id")})
    reason = _INCOMPLETE.get(choice.get("finish_reason") or "")
    return {
        "status": "incomplete" if reason else "completed",
        "incomplete_details": {"reason": reason},
        "error": completion.get("error"),
        "output": output,
        "usage": {"input_tokens": counted.get("prompt_tokens"), "output_tokens": counted.get("completion_tokens")},
    }


def _add(messages: list[Item], item: Item) -> None:
    if item["type"] == "function_call_output":
        messages.append({"role": "tool", "tool_call_id": item["call_id"], "content": item["output"]})
        return
    # One message for each speaker's turn, as many chat templates demand.
    if messages[-1]["role"] != (role := item.get("role", "assistant")):
        messages.append({"role": role, "content": None})
    last = messages[-1]
    if item["type"] == "function_call":
        function = {"name": item["name"], "arguments": item["arguments"]}
        call = {"id": item["call_id"], "type": "function", "function": function, **_signed(item)}
        last.setdefault("tool_calls", []).append(call)
    elif item["type"] == "reasoning":
        last["reasoning_content"] = text_of(item)
    else:
        last["content"] = "\n\n".join(filter(None, [last["content"], text_of(item)]))


def _signed(call: Item) -> Item:
    """Gemini signs its calls, and wants the signature back."""
    return {"extra_content": call["extra_content"]} if "extra_content" in call else {}
