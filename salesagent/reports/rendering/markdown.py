"""A document as GitHub-flavoured Markdown. Its charts are text, so that it is one file that reads well raw."""

import re
from collections.abc import Sequence

from rich.cells import cell_len

from salesagent.charts import Chart, terminal_lines
from salesagent.reports.document import Document
from salesagent.reports.rendering.headlines import Card
from salesagent.reports.rendering.pages import Pages, View, lead_in
from salesagent.reports.rendering.tables import Grid

# Also what would start a formula, an entity, an emoji or a link of its own accord.
_MARKUP = re.compile(r"[\\`*\[\]|~]|(?<![^\W_])_|_(?![^\W_])|\$(?!\d)|&(?=#?\w+;)|:(?=//|\w+:)|(?<=www)\.|#+$")
_LINE_START = re.compile(r"^(\d*)((?<=\d)[.)](?=\s|$)|(?<!\d)[#+=-])")
_WIDEST_PADDING = 48


def render(document: Document) -> bytes:
    page = Pages(_drawn, is_text=True).of(document)
    parts = [f"# {_text(page['title'])}", _prose(page["subtitle"]), _italic(page["byline"])]
    for section in page["sections"]:
        parts += [f"## {_text(section['title'])}"] if section["title"] else []
        parts += [part for block in section["blocks"] for part in _parts(block)]
    return ("\n\n".join(filter(None, parts)) + "\n").encode()


def _drawn(chart: Chart, is_half: bool) -> str:
    return "\n".join(terminal_lines(chart, 80))


def _parts(block: View) -> list[str]:
    caption = _bold(block.get("caption", ""))
    match block["kind"]:
        case "text" if block["style"] == "heading":
            return [f"### {_text(' '.join(block['text'].split()))}"]
        case "text":
            return [_italic(block["text"]) if block["style"] == "note" else _prose(block["text"])]
        case "points":
            points = (f"{_bold(lead_in(point['label']))} {_prose(point['text'])}".strip() for point in block["points"])
            return ["\n".join(f"- {point}" for point in points)]
        case "cards":
            return [_cards(block["cards"])]
        case "table":
            grid = block["grid"]
            return [caption, _grid(grid), _italic(" ".join(grid.notes)), *map(_quote, grid.warnings)]
        case "plot":
            return [caption, _fenced(block["picture"], "text"), *map(_quote, block["warnings"])]
        case "sql":
            return [caption, _fenced(block["text"], "sql")]
        case "failure":
            return [f"> **This part failed.** {_text(' '.join(block['text'].split()))}"]
    return [part for side in block["sides"] for inner in side for part in _parts(inner)]


def _cards(cards: list[Card]) -> str:
    others = list(dict.fromkeys(change.against for card in cards for change in card.changes))
    rows = []
    for card in cards:
        changes = {c.against: f"{c.arrow} {c.size} ({c.value})".strip() for c in card.changes}
        rows.append([_text(card.label), _bold(card.full), *(_text(changes.get(other, "")) for other in others)])
    heads = ["Figure", "Value", *(_text(f"Against {other}") for other in others)]
    return _table([heads, *rows], [False] + [True] * (len(heads) - 1))


def _grid(grid: Grid) -> str:
    if not grid.rows:
        return ""
    rows = [[_text(head.text) for head in grid.heads], *([_text(cell.text) for cell in row] for row in grid.rows)]
    total = [[_bold(cell.text) for cell in grid.total]] if grid.total else []
    return _table(rows + total, [head.is_numeric for head in grid.heads])


def _table(rows: list[list[str]], are_numeric: Sequence[bool]) -> str:
    columns = []
    for cells, is_numeric in zip(zip(*rows, strict=True), are_numeric, strict=True):
        width = min(max(3, *map(cell_len, cells)), _WIDEST_PADDING)
        gaps = [" " * (width - cell_len(cell)) for cell in cells]
        padded = [gap + cell if is_numeric else cell + gap for gap, cell in zip(gaps, cells, strict=True)]
        columns.append([padded[0], "-" * (width - 1) + (":" if is_numeric else "-"), *padded[1:]])
    return "\n".join(f"| {' | '.join(cells)} |" for cells in zip(*columns, strict=True))


def _text(text: str) -> str:
    """Not every dialect takes a backslash before an angle bracket."""
    return _MARKUP.sub(r"\\\g<0>", text).replace("<", "&lt;").replace(">", "&gt;")


def _prose(text: str) -> str:
    return "  \n".join(_LINE_START.sub(r"\1\\\2", _text(line.strip())) for line in text.split("\n"))


def _bold(text: str) -> str:
    return f"**{_text(text.strip())}**" if text.strip() else ""


def _italic(text: str) -> str:
    return f"*{_prose(text)}*" if text else ""


def _quote(text: str) -> str:
    return f"> {_prose(text)}"


def _fenced(text: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"
