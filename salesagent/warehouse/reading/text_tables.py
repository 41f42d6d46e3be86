"""From the text files or sheets of one table to a staged table.

The columns' rules are drawn from a sample. A row with a cell that they cannot take, a misfit, joins the sample for
another pass. So every cell has had its say in the end, and no cell is changed to fit.
"""

from collections.abc import Sequence

from salesagent.formatting import count_of, listing, shorten
from salesagent.quoting import quoted
from salesagent.warehouse import names
from salesagent.warehouse.choices import BadInput, Choices
from salesagent.warehouse.reading.cells import Cells, ColumnRule
from salesagent.warehouse.reading.columns import TableHints, infer_rules
from salesagent.warehouse.reading.converting import SUSPECT, convert, tidy_text_columns
from salesagent.warehouse.reading.order_lines import fill_order_lines
from salesagent.warehouse.reading.parts import TextPart
from salesagent.warehouse.reading.reviewing import Review
from salesagent.warehouse.reading.roles import ColumnRoles
from salesagent.warehouse.reading.row_kinds import surely_records
from salesagent.warehouse.staged_table import StagedTable
from salesagent.warehouse.summary import ABOVE_THE_HEADER, LeftOut, TableSummary

_IDS_A_STATEMENT = 50_000


def stage_text(parts: Sequence[TextPart], choices: Choices, staged: StagedTable) -> None:
    hints = _hints(parts, choices)
    sample = [
        cells for part in parts for cells in part.aligned(surely_records(part.sample(), part.header.names), hints.names)
    ]
    misfits: list[Cells] = []
    rules = infer_rules(hints, sample, misfits)
    while True:
        roles = ColumnRoles(hints.names, rules, sample)
        convert(parts, roles, staged)
        review = Review(parts, roles, staged, misfits)
        if review.misfits:
            misfits += review.misfits
            rules = infer_rules(hints, sample, misfits)
        if rules == roles.rules:
            break
    _raise_first_problem(rules, review, choices)
    _delete_rows(review.dropped_ids, staged)
    if not staged.has("true"):
        raise BadInput(f"{listing([part.label for part in parts])} has no rows of data under its header.")
    _tell_of_rows(parts, review, staged.summary)
    _tell_of_columns(dict(zip(hints.names, rules, strict=True)), staged)
    tidy_text_columns(roles, staged)
    fill_order_lines(roles, staged)
    review.sections.add_column(parts[0].header, staged)
    _drop_spare_columns(parts, roles, staged)


def _hints(parts: Sequence[TextPart], choices: Choices) -> TableHints:
    columns: dict[str, str] = {}
    for part in parts:
        for name in part.names:
            columns.setdefault(names.folded(name), name)
    fractions = {names.folded(name) for part in parts for n, name in enumerate(part.names) if n in part.typed_fractions}
    places = {place for place, folded in enumerate(columns) if folded in fractions}
    return TableHints(list(columns.values()), choices, all(part.separator == "," for part in parts), places)


def _raise_first_problem(rules: Sequence[ColumnRule], review: Review, choices: Choices) -> None:
    fault = None if choices.skip_bad_rows else review.first_fault
    problem = next((rule.problem for rule in rules if rule.problem), None)
    if problem and (isinstance(problem, BadInput) or not fault):
        raise problem
    if fault:
        row = fault.part.row_numbers([fault.place])[fault.place]
        others = f"The same goes for {count_of(review.faulty - 1, 'more row')}. " if review.faulty > 1 else ""
        raise BadInput(
            f"Row {row} of {fault.part.label} cannot be read: {fault.reason}. {others}Nothing was imported. "
            "Correct the file, or run `salesagent import` on it with --skip-bad-rows to leave such rows out, "
            "or with --text COLUMN to keep a column as text."
        )


def _delete_rows(ids: Sequence[int], staged: StagedTable) -> None:
    for start in range(0, len(ids), _IDS_A_STATEMENT):
        listed = ",".join(map(str, ids[start : start + _IDS_A_STATEMENT]))
        found = f"SELECT CAST(unnest(string_split('{listed}', ',')) AS BIGINT)"  # one literal is quick to parse
        staged.scratch.execute(f"DELETE FROM {staged.sql_name} WHERE rowid IN ({found})")


def _tell_of_rows(parts: Sequence[TextPart], review: Review, summary: TableSummary) -> None:
    named = {name: names.folded(name) for part in parts for name in part.names if names.folded(name) in part.named}
    for part in parts:
        dropped = [row for row in review.listed if row.part is part]
        numbers = part.row_numbers({row.place for row in dropped})
        rows = [(number, ABOVE_THE_HEADER, cells) for number, cells in part.header.above]
        rows += [(numbers[row.place], row.reason, row.cells) for row in dropped]
        for number, reason, cells in rows:
            summary.left_out.append(LeftOut(part.label, number, reason, shorten(" | ".join(filter(None, cells)), 200)))
        summary.rows_left_out += len(part.header.above)
        summary.warnings += part.warnings
        if not part.named:
            summary.warnings.append(f"{part.label} has no header, so its columns are numbered.")
        elif lacking := sorted(name for name, folded in named.items() if folded not in part.named):
            summary.warnings.append(f"{part.label} has no {listing(lacking, 'or')}, so its rows leave that empty.")
    summary.rows_left_out += len(review.dropped_ids) - review.empty
    if review.empty:
        summary.notes.append(f"Skipped {count_of(review.empty, 'empty row')}.")
    if review.short:
        rows_cut = count_of(review.short, "row")
        summary.warnings.append(f"In {rows_cut}, the last cells are missing and were read as empty.")


def _tell_of_columns(rules: dict[str, ColumnRule], staged: StagedTable) -> None:
    summary = staged.summary
    for unit in dict.fromkeys(rule.unit for rule in rules.values() if rule.unit):
        summary.notes.append(f"Written in {unit}: {listing([name for name in rules if rules[name].unit == unit])}.")
    for rule in rules.values():
        summary.notes += rule.notes
        summary.warnings += rule.warnings
    if added := staged.currency_column:
        summary.warnings.append(f"The amounts are in several currencies, which the added column {added} tells apart.")
    if added := staged.sheet_column:
        summary.notes.append(f"The added column {added} says which sheet a row is from.")


def _drop_spare_columns(parts: Sequence[TextPart], roles: ColumnRoles, staged: StagedTable) -> None:
    """The working one, and those with no name and no value."""
    named, changes = set[str]().union(*(part.named for part in parts)), [f"DROP {SUSPECT}"]
    for name, column in zip(roles.names, roles.sql_names, strict=True):
        if names.folded(name) not in named and not staged.has(f"{column} IS NOT NULL"):
            changes.append(f"DROP {column}")
            del staged.columns[name]
        elif column != quoted(name):
            changes.append(f"RENAME {column} TO {quoted(name)}")
    for change in changes:
        staged.scratch.execute(f"ALTER TABLE {staged.sql_name} {change}")
