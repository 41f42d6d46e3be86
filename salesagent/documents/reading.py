"""From a file to the text of its pages."""

import logging
from dataclasses import dataclass
from pathlib import Path

from salesagent.cancel import CancelToken
from salesagent.errors import Cancelled
from salesagent.formatting import shorten

MOST_BYTES = 50_000_000
MOST_PAGES = 2_000
MOST_CHARACTERS = 5_000_000
_TOO_LONG = f"it is past the limit of {MOST_PAGES:,} pages or {MOST_CHARACTERS:,} characters. Split it"

logging.getLogger("pypdf").addHandler(logging.NullHandler())  # or it prints each fault that it repairs


@dataclass(frozen=True)
class Contents:
    pages: dict[int | None, str]  # a text file has one, with no number
    problem: str = ""  # why some or all of the file is missing


def read_file(path: Path, cancel: CancelToken) -> Contents:
    """Raises `OSError`, whose cause may pass."""
    if path.stat().st_size > MOST_BYTES:
        return Contents({}, f"it is larger than {MOST_BYTES // 10**6} MB. Split it")
    return _read_pdf(path, cancel) if path.suffix.lower() == ".pdf" else _read_text(path.read_bytes())


def _read_text(data: bytes) -> Contents:
    import chardet

    found = chardet.detect(data, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(data) + 1)
    if not found["encoding"]:
        return Contents({}, "it is not text")
    text = data.decode(found["encoding"], errors="replace")
    return Contents({None: text}) if len(text) <= MOST_CHARACTERS else Contents({}, _TOO_LONG)


def _read_pdf(path: Path, cancel: CancelToken) -> Contents:
    import pypdf

    pages: dict[int | None, str] = {}
    pictures, characters = [], 0
    with path.open("rb") as file:
        try:
            reader = pypdf.PdfReader(file)
            if len(reader.pages) > MOST_PAGES:
                return Contents({}, _TOO_LONG)
            for number, page in enumerate(reader.pages, 1):
                cancel.check()
                if text := page.extract_text().strip():
                    pages[number] = text
                elif len(page.images):
                    pictures.append(str(number))
                if (characters := characters + len(text)) > MOST_CHARACTERS:
                    return Contents({}, _TOO_LONG)
        except Cancelled:
            raise
        except pypdf.errors.FileNotDecryptedError:
            return Contents({}, "it is encrypted. Save a copy without the password")
        except Exception:  # a damaged file makes pypdf fail in any number of ways
            return Contents({}, "it is damaged, or not a PDF")
    if not pages:
        return Contents({}, "it has no text, as if scanned. Run OCR on it")
    which = f"page{'s' * (len(pictures) > 1)} {shorten(', '.join(pictures), 60)}"
    return Contents(pages, f"there is no text on {which}, as if scanned. Run OCR on it" if pictures else "")
