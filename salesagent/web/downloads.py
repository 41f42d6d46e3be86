"""An answer or a report as a file."""

import re
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Literal

from salesagent.analyst import Analyst
from salesagent.cancel import CancelToken
from salesagent.reports.rendering import MEDIA_TYPES, save_answer
from salesagent.results import Answer, ChartKind, Result
from salesagent.web.jobs import Download
from salesagent.web.views import chart_of

AnswerFormat = Literal["csv", "xlsx", "png", "pdf"]

_TYPES: dict[str, str] = {"csv": "text/csv", "png": "image/png", "yaml": "application/yaml"}
_TYPES.update(MEDIA_TYPES.items())
_LONGEST_NAME = 60


def plain_name(title: str, joiner: str) -> str:
    """Words alone, which any file system takes."""
    return joiner.join(re.findall(r"[^\W_]+", title))[:_LONGEST_NAME].rstrip(joiner)


def as_download(title: str, format: str, contents: bytes) -> Download:
    return Download(f"{plain_name(title, '-').lower() or 'download'}.{format}", _TYPES[format], contents)


def answer_file(
    analyst: Analyst,
    question: str,
    answer: Answer,
    result: Result,
    format: AnswerFormat,
    kind: ChartKind | None,
    cancel: CancelToken,
) -> Download:
    """CSV and PNG are of the one `result`. A workbook and a PDF hold the whole answer."""
    if format in ("csv", "png"):
        answer = replace(answer, results=[result if format == "csv" else _charted(result, kind)])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / f"answer.{format}"
        if format == "csv" and result.truncated:
            analyst.export(result.sql, path, cancel=cancel)
        else:
            save_answer(question, answer, path, analyst.layer(cancel).calendar.today)
        return as_download(question, format, path.read_bytes())


def _charted(result: Result, kind: ChartKind | None) -> Result:
    return replace(result, chart=chart_of(result, kind).kind)
