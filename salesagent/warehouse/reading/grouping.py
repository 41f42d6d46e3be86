"""Which files and sheets are parts of one table, and what each table is called."""

import re
from collections.abc import Sequence

from salesagent.errors import UsageError
from salesagent.formatting import listing
from salesagent.spelling import name_words, unused_name
from salesagent.warehouse import names
from salesagent.warehouse.choices import BadInput
from salesagent.warehouse.reading.date_spellings import month_in
from salesagent.warehouse.reading.parts import Part

# Such rows look like sales, and must not be added to them.
_OTHER_KIND = re.compile(r"\b(budget|forecast|target|plan|quota|goal|return|refund|quote|pipeline|purchase)", re.I)
_NUMBERING = {"q", "h", "fy", "w", "kw", "week", "part", "page", "copy", "cont", "continued"}


def series_of(title: str) -> str:
    """Without its number or period: `Sales 2024-01` and `sales_feb` are both of the series `sales`."""
    found = [re.sub(r"\d", "", word) for word in name_words(title)]
    return " ".join(word for word in found if word and word not in _NUMBERING and not month_in(word))


def tables_of(parts: Sequence[Part], chosen: str | None) -> dict[str, list[Part]]:
    """With a `chosen` name, the main table of every file goes into the one table of that name."""
    groups: list[list[Part]] = []
    for part in parts:
        if group := next((group for group in groups if _belongs(part, group, chosen)), None):
            group.append(part)
        else:
            groups.append([part])
    main = max(groups, key=lambda group: (not _other_kind(group[0]), sum(part.size for part in group)))
    if chosen and (apart := [part for part in parts if part.path not in {part.path for part in main}]):
        raise UsageError(f"{_difference(main[0], apart[0])} Leave out --table to import them as separate tables.")
    tables = {chosen: main} if chosen else {}
    for group in groups:
        if not (chosen and group is main):
            is_alone = all(part in group for part in parts if part.path == group[0].path)
            tables[unused_name(names.table_name(_title(group, is_alone, group is main)), tables)] = group
    return tables


def _other_kind(part: Part) -> str:
    return match[0].lower() if (match := _OTHER_KIND.search(part.sheet.replace("_", " "))) else ""


def _belongs(part: Part, group: list[Part], chosen: str | None) -> bool:
    first = group[0]
    is_same_file = any(part.path == other.path for other in group)
    if _other_kind(part) != _other_kind(first) or type(part) is not type(first):
        return False
    if not (chosen or is_same_file or series_of(part.path.stem) == series_of(first.path.stem)):
        return False
    fewer, more = sorted((part.named, first.named), key=len)
    if fewer <= more and len(fewer) >= 0.7 * len(more):
        return True
    is_series = series_of(part.sheet) == series_of(first.sheet)
    if is_series and len(fewer & more) >= 0.7 * len(more):  # apart, answers would cover only one of them
        raise BadInput(f"{_difference(first, part)} Give their columns the same names, or choose sheets with --sheet.")
    return False


def _difference(one: Part, other: Part) -> str:
    def own(part: Part, columns: set[str]) -> str:
        found = [name for name in part.names if names.folded(name) in columns]
        return f"only {part.label} has {listing(found[:5])}" if found else ""

    found = [own(one, one.named - other.named), own(other, other.named - one.named)]
    reason = ", and ".join(filter(None, found)) or "they are files of different kinds"
    return f"{one.label} and {other.label} do not make one table: {reason}."


def _title(group: list[Part], is_alone: bool, is_main: bool) -> str:
    first = group[0]
    stems, sheets = {part.path.stem for part in group}, {part.sheet for part in group}
    stem = first.path.stem if len(stems) == 1 else series_of(first.path.stem)
    if is_alone or (is_main and len(sheets) > 1):
        return stem
    return first.sheet if len(sheets) == 1 else series_of(first.sheet) or stem
