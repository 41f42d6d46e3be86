"""JSON schemas of what `outputs.py` gives. No field is required, since some clients also hold a failure to them."""

from typing import Any, get_args

from salesagent.integrations.outputs import Data, Picture
from salesagent.results import Analysis, Answer, Citation, Result, Status


def _object(**properties: Data) -> Data:
    return {"type": "object", "properties": properties}


def _list(items: Data) -> Data:
    return {"type": "array", "items": items}


def _texts(*names: str) -> dict[str, Data]:
    return dict.fromkeys(names, _TEXT)


_TEXT, _FLAG, _MAPPING = {"type": "string"}, {"type": "boolean"}, {"type": "object"}
_CITATIONS = _list(_object(**_texts("source", "text"), page={"anyOf": [{"type": "integer"}, {"type": "null"}]}))
_RESULT = {
    **_texts("sql", "title", "measured", "period", "left_out", "error", "hint"),
    **dict.fromkeys(("columns", "filters", "notes"), _list(_TEXT)),
    **dict.fromkeys(("units", "totals_of_the_rows"), _MAPPING),
    "rows": _list(_list({})),
    "truncated": _FLAG,
    "findings": _list(_object(**_texts("code", "message"), confirmed=_FLAG)),
}
_WORDS = {"text": _TEXT, "results": _list(_object(**_RESULT))}
_FIELDS: dict[Any, dict[str, Data]] = {
    Result: _RESULT,
    Picture: {**_RESULT, "chart": _object(**_texts("kind", "title"), notes=_list(_TEXT))},
    Analysis: {**_WORDS, "title": _TEXT, "notes": _list(_TEXT), "definitions": _list(_TEXT)},
    Answer: {
        **_WORDS,
        **_texts("source", "thread"),
        "status": {**_TEXT, "enum": list(get_args(Status))},
        "options": _list(_TEXT),
        "citations": _CITATIONS,
    },
    list[Citation]: {"citations": _CITATIONS},
    str: _texts("text", "source", "engine", "today", "definitions"),
}


def output_schema(returns: Any) -> Data:
    """For one of our own tools, by the type that it returns."""
    return _object(**_FIELDS[returns] | _texts("error", "hint"), notices=_list(_TEXT))
