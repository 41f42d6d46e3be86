"""Past items in a form that every service and route accepts."""

import json
from collections.abc import Sequence

from salesagent.agent.replies import Item, is_by_program, message, text_of


def portable(items: Sequence[Item]) -> list[Item]:
    """Messages, and plain calls with their outputs.

    Reasoning, ids and tool searches hold only at the service that made them. A hosted program becomes one
    call, without the many that it made.
    """
    kept: list[Item] = []
    for item in items:
        kind, call_id = item.get("type"), item.get("call_id")
        if kind == "message" and (text := text_of(item)):
            kept.append(message(item.get("role", "assistant"), text) | {k: v for k, v in item.items() if k == "phase"})
        elif kind == "function_call" and not is_by_program(item):
            kept.append({key: item.get(key) for key in ("type", "call_id", "name", "arguments")})
        elif kind == "function_call_output" and not is_by_program(item):
            kept.append({key: item[key] for key in ("type", "call_id", "output")})
        elif kind == "program_output":
            code = next((i.get("code") for i in items if (i.get("type"), i.get("call_id")) == ("program", call_id)), "")
            result = str(item.get("result") or "")
            call = {"name": "earlier_program", "arguments": json.dumps({"code": code})}
            kept.append({"type": "function_call", "call_id": call_id, **call})
            kept.append({"type": "function_call_output", "call_id": call_id, "output": result})
    return _paired(kept)


def _paired(items: list[Item]) -> list[Item]:
    """Each output straight after its call, as Chat Completions needs. Small servers use an id more than once."""
    paired: list[Item] = []
    waiting: dict[str, list[Item]] = {}
    used: set[str] = set()
    for item in items:
        if item["type"] == "message":
            paired.append(item)
        elif item["type"] == "function_call":
            waiting.setdefault(item["call_id"], []).append(item)
        elif calls := waiting.get(item["call_id"]):
            call_id = item["call_id"] if item["call_id"] not in used else f"call_again_{len(paired)}"
            used.add(call_id)
            paired += [calls.pop(0) | {"call_id": call_id}, item | {"call_id": call_id}]
    return paired
