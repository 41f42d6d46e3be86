"""Cuts a page into passages that make sense by themselves."""

import re
from collections.abc import Iterator

from salesagent.database.sensitive import without_secrets
from salesagent.formatting import encodable, shorten

_LENGTH = 1_100  # six, with their headings, fit what a model is shown of one result
_LONGEST_HEADING = 120
_HEADING = re.compile(r"(#{1,6})\s+(\S.*)")
_UNDERLINE = re.compile(r"={3,}|-{3,}")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[\s|:-]+")
_SOFT_BREAK = re.compile(r"\xad\n?")
# Best first: after a sentence, and then between words. A space within a number, as in "1 250", is no place to cut.
_BREAKS = (re.compile(r"[.!?;]\s|[\u3002\uff01\uff1f]"), re.compile(r"(?<!\d)\s|\s(?!\d)|[\u3001\uff0c](?!\d)"))


def passages(page: str, is_markdown: bool) -> Iterator[str]:
    """Each starts with the headings that it stands under, and with its table's column names."""
    # Secrets go before anything is cut, so that half of one cannot slip through.
    text = without_secrets(_SOFT_BREAK.sub("", encodable(page).replace("\0", "")))
    lines = [" ".join(line.split()) for line in text.splitlines()]
    for headings, body in _sections(lines) if is_markdown else [("", lines)]:
        for part in _parts(body):
            yield f"{headings}\n{part}".strip()


def _sections(lines: list[str]) -> Iterator[tuple[str, list[str]]]:
    headings: dict[int, str] = {}
    body: list[str] = []
    is_code = False
    for line in lines:
        is_code ^= line.startswith("```")
        if not is_code and _UNDERLINE.fullmatch(line) and body and body[-1] and not any(body[-2:-1]):
            line = f"{'#' if line[0] == '=' else '##'} {body.pop()}"
        if is_code or not (heading := _HEADING.fullmatch(line)) or len(line) > _LONGEST_HEADING:
            body.append(line)
            continue
        level = len(heading[1])
        if any(body) or level <= max(headings, default=0):  # a heading with nothing under it may still say something
            yield " > ".join(headings.values()), body
        headings = {above: title for above, title in headings.items() if above < level} | {level: heading[2]}
        body = []
    if any(body) or headings:
        yield " > ".join(headings.values()), body


def _parts(lines: list[str]) -> Iterator[str]:
    part = columns = before = ""
    for line in lines:
        if _TABLE_RULE.fullmatch(line):
            columns = f"{shorten(before, _LENGTH // 4)}\n"
            continue
        columns, before = columns if "|" in line else "", line
        for piece in _pieces(line):
            if len(part) + len(piece) > _LENGTH:
                # A paragraph that has only just begun goes with its remainder.
                done, _, begun = part.rpartition("\n\n")
                done, begun = (done, begun) if done and not columns and len(begun) < _LENGTH // 2 else (part, columns)
                yield done.strip()
                part = begun
            part += f"{piece}\n" if piece or not part.endswith("\n\n") else ""
    if part.strip() or not any(lines):
        yield part.strip()


def _pieces(line: str) -> Iterator[str]:
    start, length = 0, _LENGTH // 2
    while len(line) - start > length:
        ends = (match.end() for kind in _BREAKS for match in [*kind.finditer(line, start, start + length)][-1:])
        end = next(ends, start + length)
        yield line[start:end].strip()
        start = end
    yield line[start:]
