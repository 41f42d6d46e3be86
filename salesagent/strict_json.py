"""JSON that any parser accepts, for every value that an engine returns.

The standard encoder cannot write a Decimal as an exact number, and writes NaN and Infinity bare.
"""

import dataclasses
import json
import math
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from salesagent.formatting import plain_text

_scalar = json.JSONEncoder(ensure_ascii=False).encode


def dumps(value: object) -> str:
    if value is None or isinstance(value, str | int):
        return _scalar(value)
    if isinstance(value, float):
        return float.__repr__(value) if math.isfinite(value) else f'"{_scalar(value)}"'
    if isinstance(value, Decimal):
        return f"{value:f}" if value.is_finite() else f'"{value}"'
    if isinstance(value, list | tuple | set | frozenset):
        return f"[{','.join(map(dumps, value))}]"
    if isinstance(value, Mapping):
        return "{" + ",".join(f"{_scalar(str(key))}:{dumps(item)}" for key, item in value.items()) + "}"
    if dataclasses.is_dataclass(value):
        return dumps({field.name: getattr(value, field.name) for field in dataclasses.fields(value)})
    return _scalar(plain_text(value))


def plain(value: object) -> Any:
    """The value as a JSON parser would give it back."""
    return json.loads(dumps(value))
