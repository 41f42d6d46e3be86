"""An answer's words as pieces that the page builds elements from, so that no text is ever read as HTML."""

import re
from collections.abc import Iterable, Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from salesagent.reports.markup import MARKDOWN, NO_EMPHASIS
from salesagent.results import Answer

# Text, `{"figure": index}`, `{"open": tag}` with an ordered list's `start`, or None to close the last open tag.
Piece = str | dict[str, object] | None

_PARAGRAPHS = MarkdownIt("zero")
_MARK = "\ue000"
_HELD = re.compile(f"{_MARK}(\\d+){_MARK}")
_NO_EMPHASIS = re.compile(f"{NO_EMPHASIS}|{_MARK}")


def prose(answer: Answer) -> list[Piece]:
    """Only a model writes Markdown. Figures are held back from the parser, so that each stays whole."""
    held: list[Piece] = []

    def hold(piece: Piece) -> str:
        held.append(piece)
        return f"{_MARK}{len(held) - 1}{_MARK}"

    def plain(start: int, end: int | None = None) -> str:
        return _NO_EMPHASIS.sub(lambda match: hold(match[0]), answer.text[start:end])

    text, done = "", 0
    for index, figure in sorted(enumerate(answer.figures), key=lambda pair: pair[1].start):
        if figure.start >= done:
            text += plain(done, figure.start) + hold({"figure": index})
            done = figure.start + len(figure.text)
    parser = MARKDOWN if answer.usage.requests else _PARAGRAPHS
    return list(_pieces(parser.parse(text + plain(done)), held))


def _pieces(tokens: Iterable[Token], held: list[Piece]) -> Iterator[Piece]:
    for token in tokens:
        if token.children:
            yield from _pieces(token.children, held)
        elif token.nesting > 0:
            yield _opening(token)
        elif token.nesting < 0:
            yield None
        else:
            parts = [held[int(part)] if n % 2 else part for n, part in enumerate(_HELD.split(token.content)) if part]
            yield from [_opening(token), *parts, None] if token.tag else parts


def _opening(token: Token) -> Piece:
    return {"open": "h3" if token.type == "heading_open" else token.tag, "start": token.attrGet("start")}
