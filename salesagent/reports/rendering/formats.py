"""Choosing a renderer, and writing what it makes."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Literal, TypeVar

from salesagent.errors import UsageError
from salesagent.files import write_whole
from salesagent.formatting import listing
from salesagent.reports.document import Document

Format = Literal["html", "pdf", "xlsx", "md"]
FORMATS: tuple[Format, ...] = ("html", "pdf", "xlsx", "md")
MEDIA_TYPES: dict[Format, str] = {
    "html": "text/html",
    "pdf": "application/pdf",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "md": "text/markdown",
}

_RENDERERS = {"html": "html", "pdf": "pdf", "xlsx": "workbook", "md": "markdown"}
_OTHER_SPELLINGS = {"htm": "html", "markdown": "md"}
_Name = TypeVar("_Name", bound=str)


def render(document: Document, format: Format) -> bytes:
    if format not in _RENDERERS:
        raise UsageError(f"There is no format {format}. Choose {listing(FORMATS, 'or')}.")
    content: bytes = import_module(f"{__package__}.{_RENDERERS[format]}").render(document)
    return content


def format_of(path: Path | str) -> Format:
    """By the end of its name. Raises `UsageError` for any other."""
    return format_among(path, FORMATS)


def format_among(path: Path | str, formats: Sequence[_Name]) -> _Name:
    ending = Path(path).suffix.removeprefix(".").lower()
    for name in formats:
        if name == _OTHER_SPELLINGS.get(ending, ending):
            return name
    endings = listing([f".{name}" for name in formats], "or")
    raise UsageError(f"Cannot tell which format {path} should have. End its name in {endings}.")


def write(document: Document, path: Path | str) -> None:
    """A failure leaves an existing file as it was."""
    write_whole(Path(path), render(document, format_of(path)))
