"""A document as HTML, PDF, XLSX or Markdown, and an answer as any of those, a picture or CSV."""

from salesagent.reports.rendering.answers import ANSWER_FORMATS, answer_document, save_answer
from salesagent.reports.rendering.formats import FORMATS, MEDIA_TYPES, Format, format_of, render, write

__all__ = [
    "ANSWER_FORMATS",
    "FORMATS",
    "MEDIA_TYPES",
    "Format",
    "answer_document",
    "format_of",
    "render",
    "save_answer",
    "write",
]
