"""What another agent receives. It goes to a model, so it has the blanks and the limits of our own model's view."""

import json
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from pydantic_core import to_jsonable_python

from salesagent import strict_json
from salesagent.database.sensitive import without_secrets
from salesagent.formatting import encodable, shorten
from salesagent.results import Analysis, Answer, Citation, Result
from salesagent.settings import Settings
from salesagent.tools.citations import fitting
from salesagent.tools.views import result_view

Data = dict[str, Any]

_LONGEST_SQL = 2_000
_MOST_RESULTS = 4


@dataclass(frozen=True)
class Picture:
    """Of a result. One that failed a check is not drawn."""

    result: Result
    about: Data | None = None
    png: bytes | None = None


@dataclass(frozen=True)
class Output:
    data: Data
    value: object = None  # as the tool returned it
    is_error: bool = False

    @property
    def text(self) -> str:
        return encodable(strict_json.dumps(self.data))


def value_data(value: object, settings: Settings) -> Data:
    limit = settings.model_characters
    if isinstance(value, Result):
        return result_data(value, settings, limit)
    if isinstance(value, Picture):
        return result_data(value.result, settings, limit) | ({"chart": value.about} if value.about else {})
    if isinstance(value, Answer):
        said = {"status": value.status, "text": without_secrets(value.without_advice().text), "source": value.source}
        more = {"options": value.options, "citations": fitting(value.citations, limit), "notices": value.notices}
        # What an answer was not reached from is no answer, so only its findings are shown.
        results = [r for r in value.results if value.status == "answered" or r.standing_findings]
        return said | {"results": _results(results, settings)} | {key: part for key, part in more.items() if part}
    if isinstance(value, Analysis):
        said = {"title": value.title, "text": without_secrets(value.text)}
        basis = {"notes": list(map(without_secrets, value.notes)), "definitions": value.definitions}
        return said | basis | {"results": _results(value.results, settings)}
    if isinstance(value, list) and all(isinstance(item, Citation) for item in value):
        return {"citations": fitting(value, limit)}
    text = value if isinstance(value, str) else strict_json.dumps(to_jsonable_python(value, fallback=str))
    return {"text": shorten(without_secrets(text), limit)}


def result_data(result: Result, settings: Settings, characters: int) -> Data:
    # An analysis's table has a title, and SQL that is too long to be of use to a model.
    sql = shorten(without_secrets(result.sql), min(_LONGEST_SQL, characters // 4))
    named = {"title": result.title} if result.title else {"sql": sql}
    room = characters - len(strict_json.dumps(named))
    view = result_view(result, settings.model_rows, lambda text: len(text) <= room)
    data: Data = {"findings": [], **json.loads(view, parse_float=Decimal), "truncated": result.truncated}
    if result.standing_findings:  # our own agent's hint names tools that only it has
        data["hint"] = "Fix the query, or tell the user of the finding."
    return data | named


def _results(results: list[Result], settings: Settings) -> list[Data]:
    """They share one result's room. The one that answers comes last, and has the first claim on it."""
    shown: list[Data] = []
    for result in reversed(results[-_MOST_RESULTS:]):
        room = settings.model_characters - (len(strict_json.dumps(shown)) if shown else 0)
        shown.insert(0, result_data(result, settings, max(room, settings.model_characters // 8)))
    return shown
