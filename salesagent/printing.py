"""Text from the data or a model, made safe for a terminal or a page."""

import re

from salesagent import strict_json
from salesagent.formatting import plain_text

# These steer a terminal, reorder the text around them, or may not stand in an XML file.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text.replace("\r\n", "\n"))


def one_line(value: object) -> str:
    if isinstance(value, bytes) and len(value) > 16:
        return f"({len(value):,} bytes)"
    text = "" if value is None else strict_json.dumps(value) if isinstance(value, list | dict) else plain_text(value)
    return printable(" ".join(text.splitlines()).replace("\t", " "))
