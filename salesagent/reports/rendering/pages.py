"""A document as the plain values that the HTML, PDF and Markdown renderers lay out."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from salesagent.charts import Chart, choose_chart
from salesagent.errors import Refused, UsageError
from salesagent.printing import one_line, printable
from salesagent.reports import document as model
from salesagent.reports.rendering.headlines import card_of
from salesagent.reports.rendering.tables import grid_of, warnings_of
from salesagent.semantics.periods import MONTH_NAMES

TEMPLATES = Path(__file__).parent / "templates"
View = dict[str, Any]

_MOST_CHART_ROWS = 60
_LOGO_TYPES = {b"\x89PNG": "png", b"\xff\xd8\xff": "jpeg"}


@dataclass(frozen=True)
class Pages:
    draw: Callable[[Chart, bool], Any]  # takes whether the chart has only half the width
    is_text: bool = False  # with no tooltips, amounts keep their cents, and a chart of many values has its table

    def of(self, document: model.Document) -> View:
        sections = [
            {
                "title": one_line(section.title),
                "appendix": section.appendix,
                "blocks": self._blocks(section.blocks, section, False),
            }
            for section in in_order(document)
        ]
        return {
            "title": one_line(document.title),
            "subtitle": one_line(document.subtitle),
            "byline": byline(document),
            "sections": sections,
        }

    def _blocks(self, blocks: Sequence[model.Block], section: model.Section, is_half: bool) -> list[View]:
        return [view for block in blocks for view in self._views(block, section, is_half)]

    def _views(self, block: model.Block, section: model.Section, is_half: bool) -> list[View]:
        match block:
            case model.Text():
                return [{"kind": "text", "style": block.style, "text": text} for text in paragraphs(block.text)]
            case model.KeyPoints():
                points = [
                    {"label": one_line(p.label).rstrip(": "), "text": one_line(p.text), "tone": p.tone}
                    for p in block.points
                ]
                return [{"kind": "points", "points": points}] if points else []
            case model.Headlines():
                return [{"kind": "cards", "cards": list(map(card_of, block.figures))}] if block.figures else []
            case model.Table():
                is_drawn = any(isinstance(b, model.Plot) and b.result is block.result for b in section.flat_blocks())
                top = replace(block.result, rows=block.result.rows[: block.rows_shown], truncated=False)
                grid = grid_of(
                    top if block.is_top else block.result,
                    block.rows_shown,
                    exact=self.is_text,
                    bars=not (is_drawn or block.is_top),
                )
                caption = block.caption or ("" if is_drawn else block.result.title)
                return [{"kind": "table", "caption": one_line(caption), "grid": grid}]
            case model.Plot():
                return self._plot(block, section, is_half)
            case model.Sql():
                return [{"kind": "sql", "caption": one_line(block.caption), "text": printable(block.sql).strip()}]
            case model.Failure():
                return [{"kind": "failure", "text": printable(block.message).strip()}]
            case model.Pair():
                sides = (block.left, block.right)
                if is_half or any(isinstance(side, model.Table) and len(side.result.columns) > 4 for side in sides):
                    return self._blocks(sides, section, is_half)
                return [{"kind": "pair", "sides": [self._views(side, section, True) for side in sides]}]

    def _plot(self, plot: model.Plot, section: model.Section, is_half: bool) -> list[View]:
        has_table = any(isinstance(b, model.Table) and b.result is plot.result for b in section.flat_blocks())
        chart, reason = chart_of(plot)
        if not chart:
            table = [] if has_table else [model.Table(plot.result, plot.caption or plot.result.title)]
            return self._blocks([*table, model.Text(reason, "note")], section, is_half)
        needs_table = self.is_text and not has_table and (chart.is_timeline or chart.kind == "stacked")
        view = {
            "kind": "plot",
            "caption": one_line(plot.caption) or chart.title,
            "picture": self.draw(chart, is_half),
            "notes": chart.notes,
            "warnings": [] if has_table or needs_table else warnings_of(plot.result),
        }
        if needs_table:
            return [view, {"kind": "table", "caption": "", "grid": grid_of(plot.result, _MOST_CHART_ROWS, exact=True)}]
        return [view]


def chart_of(plot: model.Plot) -> tuple[Chart | None, str]:
    """With the reason, if the kind that was asked for does not fit."""
    try:
        return choose_chart(plot.result, plot.kind), ""
    except Refused as reason:
        return None, str(reason)


def in_order(document: model.Document) -> list[model.Section]:
    return sorted(document.sections, key=lambda section: section.appendix)


def paragraphs(text: str) -> list[str]:
    return [part.strip() for part in re.split(r"\n\s*\n", printable(text)) if part.strip()]


def lead_in(label: str) -> str:
    """A key point's label, where its text follows on the same line."""
    return label if not label or label[-1] in ".:?!" else f"{label}:"


def byline(document: model.Document) -> str:
    made = document.made
    parts = [
        f"Source: {one_line(document.source)}" if document.source else "",
        f"Made on {made.day} {MONTH_NAMES[made.month - 1]} {made.year}" if made else "",
    ]
    return " · ".join(filter(None, parts))


def read_logo(path: Path) -> tuple[bytes, str]:
    """With its type: "png", "jpeg" or "svg"."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise UsageError(f"Cannot read the logo {path}: {error.strerror}.") from None
    kind = next((kind for start, kind in _LOGO_TYPES.items() if content.startswith(start)), None)
    if not kind and b"<svg" not in content[:4096]:
        raise UsageError(f"The logo {path} is not a PNG, JPEG or SVG picture. Save it as one of those.")
    return content, kind or "svg"
