"""Fitting tables to the width of a printed page, so that no number is ever cut or overlapped."""

from dataclasses import replace

from rich.cells import cell_len

from salesagent.reports.rendering.pages import View
from salesagent.reports.rendering.tables import Grid

_PAGE = 96  # letters that fit across it, at the usual size
_HALF = 47
_SMALLEST = 0.8  # of the usual size
_GAP = 2
_NARROWEST_TEXT = 18  # longer text may wrap


def fitted_tables(blocks: list[View], room: int = _PAGE) -> list[View]:
    """Each table gets its columns' shares of the width and its type's size. One too wide goes on in further parts."""
    fitted = []
    for block in blocks:
        if block["kind"] == "pair":
            sides = [fitted_tables(side, _HALF) for side in block["sides"]]
            scale = min((part.get("scale", 1) for side in sides for part in side), default=1)
            fitted.append({**block, "sides": [[{**part, "scale": scale} for part in side] for side in sides]})
        else:
            fitted += _parts(block, room) if block["kind"] == "table" else [block]
    return fitted


def _parts(table: View, room: int) -> list[View]:
    grid: Grid = table["grid"]
    least, most = _needs(grid)
    groups = [list(range(len(least)))[:2]]
    for place in range(2, len(least)):
        if sum(least[n] for n in groups[-1]) + least[place] > room / _SMALLEST:
            groups.append([0])
        groups[-1].append(place)
    parts = []
    for group in groups:
        part = replace(
            grid,
            heads=[grid.heads[n] for n in group],
            rows=[[row[n] for n in group] for row in grid.rows],
            total=[grid.total[n] for n in group if grid.total],
            notes=grid.notes * (group is groups[-1]),
            warnings=grid.warnings * (group is groups[-1]),
            bars=grid.bars * (sum(most) + 24 < room),
        )
        needed, wanted = (sum(sizes[n] for n in group) or 1 for sizes in (least, most))
        given = min(1, max(0, room - needed) / max(1, wanted - needed))
        shares = [least[n] + (most[n] - least[n]) * given for n in group]
        parts.append(
            {
                **table,
                "grid": part,
                "caption": table["caption"] if group is groups[0] else f"{table['caption'] or 'The table'}, continued",
                "shares": shares,
                "letters": [max(_NARROWEST_TEXT + 1, int(share * 0.8)) for share in shares],  # a longer word may break
                "scale": min(1, room / needed),
            }
        )
    return parts


def _needs(grid: Grid) -> tuple[list[int], list[int]]:
    """For each column, the letters that it must have, and those at which nothing in it wraps."""
    least, most = [], []
    for place, head in enumerate(grid.heads):
        longest = max((cell_len(row[place].text) for row in [*grid.rows, grid.total] if row), default=0)
        word = min(_NARROWEST_TEXT, max(map(cell_len, head.text.split()), default=0))
        gap = _GAP * (2 if place and grid.heads[place - 1].is_numeric and not head.is_numeric else 1)
        least.append(max(word, longest if head.is_numeric else min(longest, _NARROWEST_TEXT)) + gap)
        most.append(max(longest, min(cell_len(head.text), max(word, 14))) + gap)
    return least, most
