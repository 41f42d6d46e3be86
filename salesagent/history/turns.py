"""One question with its answer, and its stored form."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field, is_dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cache
from typing import Any
from uuid import UUID

from pydantic import TypeAdapter

from salesagent.formatting import plain_text
from salesagent.results import Answer

# A cell that JSON has no type for is stored as {_TYPE: name, "value": text}. No database's own JSON has this key.
_TYPE = "\0type"
_READERS: dict[str, Callable[[str], object]] = {
    "Decimal": Decimal,
    "date": date.fromisoformat,
    "datetime": datetime.fromisoformat,
    "time": time.fromisoformat,
    "timedelta": lambda seconds: timedelta(seconds=float(seconds)),
    "bytes": lambda text: bytes.fromhex(text[2:]),
    "UUID": UUID,
}


@dataclass(frozen=True)
class Turn:
    question: str
    answer: Answer
    today: date  # that its periods counted from
    items: list[dict[str, Any]] = field(default_factory=list)  # as a model is to see it again
    query: dict[str, Any] | None = None  # the metric query, and any `analysis`, that a follow-up builds on
    # What each reply to a question back stands for: a metric query, or the question in clearer words.
    options: dict[str, dict[str, Any] | str] = field(default_factory=dict)
    is_asked: bool = True  # False where the user gave a query, and `question` only describes it


def to_json(turn: Turn) -> str:
    return json.dumps(turn, default=_tagged, separators=(",", ":"))


def from_json(text: str) -> Turn:
    return _adapter().validate_python(json.loads(text, object_hook=_untagged))


def _tagged(value: object) -> object:
    if is_dataclass(value):
        return vars(value)
    name = type(value).__name__
    text = str(value.total_seconds()) if isinstance(value, timedelta) else plain_text(value)
    return {_TYPE: name, "value": text} if name in _READERS else text


def _untagged(entry: dict[str, Any]) -> object:
    return _READERS[entry[_TYPE]](entry["value"]) if _TYPE in entry else entry


@cache
def _adapter() -> TypeAdapter[Turn]:
    return TypeAdapter(Turn)
