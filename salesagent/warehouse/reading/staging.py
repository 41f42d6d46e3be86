"""From the parts of one table to a staged table, with the summary of how they were read."""

import re
from collections.abc import Sequence

from salesagent.formatting import count_of, listing, shorten
from salesagent.quoting import quoted
from salesagent.warehouse import names
from salesagent.warehouse.choices import BadInput, Choices
from salesagent.warehouse.reading.cells import Cells
from salesagent.warehouse.reading.columns import Setting
from salesagent.warehouse.reading.converting import Conversion
from salesagent.warehouse.reading.grouping import series_of
from salesagent.warehouse.reading.order_lines import fill_from_above, fill_from_first_lines
from salesagent.warehouse.reading.parts import Part
from salesagent.warehouse.reading.sections import subject_of
from salesagent.warehouse.scratch import Scratch
from salesagent.warehouse.staged_table import StagedTable
from salesagent.warehouse.summary import ABOVE_THE_HEADER, LeftOut, TableSummary

_CURRENCY_COLUMN = re.compile("currency|curr$|ccy|wahrung|devise|moneda|valuta|moeda")


def stage_parts(
    parts: Sequence[Part], summary: TableSummary, choices: Choices, scratch: Scratch
) -> tuple[StagedTable, list[int]]:
    """Also return the row id at which each part starts, and the end."""
    columns = list({names.folded(name): name for part in reversed(parts) for name in part.names}.values())
    order = [names.folded(name) for part in parts for name in part.names]
    columns.sort(key=lambda name: order.index(names.folded(name)))
    typed = {
        names.folded(part.names[place]) for part in parts for place in part.typed_fractions if place < len(part.names)
    }
    fractions = [place for place, name in enumerate(columns) if names.folded(name) in typed]
    setting = Setting(columns, choices, all(part.separator == "," for part in parts), fractions)
    conversion = Conversion(parts, setting, scratch)
    _check(conversion, parts, choices)
    _tell(conversion, parts, summary)
    return _finish(conversion, parts, columns, summary, scratch), conversion.starts


def _check(conversion: Conversion, parts: Sequence[Part], choices: Choices) -> None:
    review = conversion.review
    problems = [reading.problem for reading in conversion.readings if reading.problem]
    if problems and (isinstance(problems[0], BadInput) or not review.first_fault or choices.skip_bad_rows):
        raise problems[0]
    if (fault := review.first_fault) and not choices.skip_bad_rows:
        part, others = parts[fault.part], review.counts["faulty"] - 1
        raise BadInput(
            f"Row {part.row_numbers([fault.place])[fault.place]} of {part.label} cannot be read: {fault.reason}. "
            + f"The same goes for {count_of(others, 'more row')}. " * bool(others)
            + "Nothing was imported. Correct the file, or run `salesagent import` on it with --skip-bad-rows to leave "
            "such rows out, or with --text COLUMN to keep a column as text."
        )
    if conversion.starts[-1] == len(review.ids):
        raise BadInput(f"{listing([part.label for part in parts])} has no rows of data under its header.")


def _tell(conversion: Conversion, parts: Sequence[Part], summary: TableSummary) -> None:
    review = conversion.review
    for number, part in enumerate(parts):
        dropped = [row for row in review.dropped if row.part == number]
        rows = part.row_numbers({row.place for row in dropped})
        summary.left_out += [
            LeftOut(part.label, row, ABOVE_THE_HEADER, _shown(cells)) for row, cells in part.header.above
        ]
        summary.left_out += [LeftOut(part.label, rows[row.place], row.reason, _shown(row.cells)) for row in dropped]
        summary.rows_left_out += len(part.header.above)
        summary.warnings += part.warnings
        if not part.named:
            summary.warnings.append(f"{part.label} has no header, so its columns are numbered.")
        elif lacking := sorted({n for p in parts for n in p.names if names.folded(n) in p.named - part.named}):
            summary.warnings.append(f"{part.label} has no {listing(lacking, 'or')}, so its rows leave that empty.")
    summary.rows_left_out += review.counts["aside"] + review.counts["faulty"]
    if empty := review.counts["empty"]:
        summary.notes.append(f"Skipped {count_of(empty, 'empty row')}.")
    if short := review.counts["short"]:
        summary.warnings.append(f"In {count_of(short, 'row')}, the last cells are missing and were read as empty.")
    units = dict(zip(conversion.roles.columns, (reading.unit for reading in conversion.readings), strict=True))
    for unit in filter(None, dict.fromkeys(units.values())):
        summary.notes.append(f"Written in {unit}: {listing([name for name in units if units[name] == unit])}.")
    for reading in conversion.readings:
        summary.notes += reading.notes
        summary.warnings += reading.warnings


def _shown(cells: Cells) -> str:
    return shorten(" | ".join(filter(None, cells)), 200)


def _finish(
    conversion: Conversion, parts: Sequence[Part], columns: list[str], summary: TableSummary, scratch: Scratch
) -> StagedTable:
    """Take out the rows that are not kept and the columns that hold nothing, and name the others."""
    sql_name, ids = conversion.sql_name, conversion.review.ids
    for start in range(0, len(ids), 50_000):
        listed = ",".join(map(str, ids[start : start + 50_000]))
        scratch.execute(
            f"DELETE FROM {sql_name} WHERE rowid IN (SELECT CAST(unnest(string_split('{listed}', ',')) AS BIGINT))"
        )
    if filled := fill_from_first_lines(sql_name, conversion.roles, scratch):
        shown = filled if len(filled) < 5 else [*filled[:3], f"{len(filled) - 3} more columns"]
        summary.notes.append(f"Repeated from each order's first line on its others: {listing(shown)}.")
    elif filled := fill_from_above(sql_name, conversion.roles, conversion.starts, scratch):
        summary.warnings.append(f"Rows with no date took their {listing(filled)} from the row above.")
    named = set().union(*(part.named for part in parts))
    kept = {
        f"v{place}": (name, reading.type)
        for place, (name, reading) in enumerate(zip(columns, conversion.readings, strict=True))
        if names.folded(name) in named or scratch.one(f"SELECT count(v{place}) FROM {sql_name}")[0]
    }
    has_currency_column = any(map(_CURRENCY_COLUMN.search, named))
    if any(reading.currency_sql for reading in conversion.readings) and not has_currency_column:
        kept["currency"] = ("Currency", "VARCHAR")
        summary.warnings.append("The amounts are in several currencies, which the added column Currency tells apart.")
    sheets = {part.sheet for part in parts}
    # January and February say nothing that the dates do not, but North and South do.
    if len(sheets) > 1 and (not conversion.roles.dates or len(set(map(series_of, sheets))) > 1):
        kept["sheet"] = ("Sheet", "VARCHAR")
        summary.notes.append("The added column Sheet says which sheet a row is from.")
    if conversion.review.sections.found:
        conversion.review.sections.add_column(sql_name, scratch)
        kept["section"] = (subject := subject_of(parts), "VARCHAR")
        summary.notes.append(f"The added column {subject} says which heading a row is under.")
    working = [name for name, *_ in scratch.execute(f"DESCRIBE {sql_name}")]
    final = dict(zip(kept, names.distinct(name for name, _ in kept.values()), strict=True))
    # In two steps, because a file's column may have the name of a working one.
    changes = [f'RENAME {name} TO " {name}"' if name in kept else f"DROP {name}" for name in working]
    changes += [f'RENAME " {old}" TO {quoted(new)}' for old, new in final.items()]
    scratch.execute(f"BEGIN; {''.join(f'ALTER TABLE {sql_name} {change};' for change in changes)} COMMIT")
    staged = StagedTable(
        scratch, sql_name, {new: kept[old][1] for old, new in final.items()}, summary, final.get("sheet")
    )
    if not has_currency_column and "currency" not in kept:  # such a column knows better than a sign like $
        currencies = {f"v{place}": reading.currency for place, reading in enumerate(conversion.readings)}
        staged.currencies = {new: currencies[old] for old, new in final.items() if currencies.get(old)}
    return staged
