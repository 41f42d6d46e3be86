"""Decides what each column holds, and how it is written, from some of a table's rows."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from salesagent.formatting import listing
from salesagent.warehouse import names
from salesagent.warehouse.choices import Choices, DecimalMark
from salesagent.warehouse.reading.cells import Cells, ColumnRule, one_of, tidy
from salesagent.warehouse.reading.date_spellings import spelled
from salesagent.warehouse.reading.dates import DateColumn
from salesagent.warehouse.reading.number_spellings import is_zero_dash, parse
from salesagent.warehouse.reading.numbers import NumberColumn

NO_VALUE = set(
    """
    - -- --- ? . \u2013 \u2014 na n/a n.a. nan nat <na> null none nil \\n (blank) (null) k.a. tbd tba unknown pending
    0000-00-00 0001-01-01 00.00.0000 00/00/0000 00000000
""".split()
)
_SPREADSHEET_ERROR = re.compile(r"#(N/?[AV]|[\w/¡¿]+[!?])")
_FORMULA_TEXT = '="(.*)"'  # how exports keep a spreadsheet from dropping a code's zeros
_GLANCE = 40


def _is_blank(text: str) -> bool:
    return text.lower().removesuffix(" 00:00:00") in NO_VALUE or bool(_SPREADSHEET_ERROR.fullmatch(text))


@dataclass(frozen=True)
class TableHints:
    """What is known about a table besides its cells."""

    names: list[str]
    choices: Choices
    is_comma_separated: bool
    typed_fractions: Collection[int]  # columns in which a spreadsheet has numbers, which it gives with a point


def infer_rules(hints: TableHints, sample: Sequence[Cells], misfits: Sequence[Cells]) -> list[ColumnRule]:
    """`sample` is typical of the table, and `misfits` are rows that earlier rules could not take."""
    written = [[row[place] for row in (*sample, *misfits)] for place in range(len(hints.names))]
    columns = [[tidied[cell] for cell in cells] for cells in written if (tidied := {c: tidy(c) for c in {"", *cells}})]
    kinds = [_kind(name, texts, len(sample), hints) for name, texts in zip(hints.names, columns, strict=True)]
    months = {name: texts for name, texts in zip(hints.names, columns, strict=True) if names.is_month(name)}
    rules = []
    for place, (name, kind, texts) in enumerate(zip(hints.names, kinds, columns, strict=True)):
        cell = f"c{place}"
        if isinstance(kind, DateColumn):
            others = {other: found for other, found in months.items() if other != name}
            dated = [other for other in kinds if isinstance(other, DateColumn)]
            rule = kind.decide(cell, hints.choices.date_order, others, dated)
        elif isinstance(kind, NumberColumn):
            rule = _numbers(kind, place, [other for other in kinds if isinstance(other, NumberColumn)], hints)
        else:
            rules.append(replace(_text(cell, texts, kind), needs_tidying=texts != written[place] or kind is None))
            continue
        blanks = frozenset(filter(_is_blank, set(texts)))
        if blanks:
            rule.warnings.append(f"In {name}, cells that say {listing(sorted(blanks), 'or')} were read as empty.")
        rules.append(replace(rule, blanks=blanks, needs_tidying=texts != written[place]))
    return rules


def _kind(name: str, texts: list[str], typical: int, hints: TableHints) -> DateColumn | NumberColumn | str | None:
    """For text, a note or an empty string. None while the column has shown nothing to go by."""
    if names.is_label(name) or names.folded(name) in map(names.folded, hints.choices.text_columns):
        return ""
    is_code, is_measure = names.is_code(name), names.is_measure(name)
    blanks = {text for text in set(texts) if not text or (_is_blank(text) and not (is_code and text == "NA"))}
    filled = [text for text in texts if text not in blanks]
    usual = [text for text in texts[:typical] if text not in blanks] or filled
    if not filled:
        return None
    glance = usual[:: len(usual) // _GLANCE + 1]
    is_named = names.is_date(name) or names.is_month(name)
    if 3 * sum(
        bool(is_zero_dash(t) or parse(t) or spelled(t, named_date=is_named, named_month=is_named)) for t in glance
    ) < len(glance):
        return ""  # plainly text, which need not be parsed cell by cell

    def share(kind: DateColumn | NumberColumn) -> float:
        return sum(text in kind for text in usual) / len(usual)

    if not is_code and share(dates := DateColumn(name, texts)) >= (0.5 if names.is_date(name) else 0.75):
        return dates
    numbers = NumberColumn(name, filled, is_measure=is_measure)
    if share(numbers) < 0.5:
        return ""
    if is_measure:
        return numbers
    if _are_codes(list(numbers.found), is_code):
        return ""
    if (odd := next((text for text in filled if text not in numbers), None)) is None:
        return numbers
    if is_code or names.is_document(name):
        return ""
    return numbers if numbers.are_amounts else f"{name} was kept as text, because it has values such as {odd}."


def _are_codes(texts: list[str], is_code: bool) -> bool:
    """Digits that a number would not give back as they were written."""
    if is_code:
        return not all(re.fullmatch(r"-?(0|[1-9]\d{0,14})([.,]0+)?", text) for text in texts)
    if any(re.fullmatch(r"0[\d ]+|\d{16,}|\+[\d ]{9,}|\d+[eE]\d+", text) for text in texts):
        return True
    return len(texts) > 2 and all(re.fullmatch(r"\d{3} \d{3} \d{3}", text) for text in texts)  # telephones


def _numbers(column: NumberColumn, place: int, neighbours: list[NumberColumn], hints: TableHints) -> ColumnRule:
    cell, is_code = f"c{place}", names.is_code(column.name)
    if place in hints.typed_fractions:
        column.proven["point"] += len(column.found)
    if column.proven or not column.unclear:
        return column.rule(cell, max(column.proven, key=column.proven.__getitem__, default="point"), is_code=is_code)
    if hints.choices.decimal_mark:
        return column.rule(cell, hints.choices.decimal_mark)
    shown: set[DecimalMark] = {mark for other in neighbours for mark in other.proven}
    marks = shown | {mark for other in neighbours if (mark := other.mark_by_padding())}
    example = column.found[column.unclear[0]]
    if not marks and hints.is_comma_separated and not (example.is_money and "." in example.body):
        marks = {"point"}
    if len(marks) != 1:
        return column.undecided(cell)
    rule = column.rule(cell, mark := marks.pop())
    if not shown:
        parted = "decimals" if ("." in example.body) == (mark == "point") else "thousands"
        rule.warnings.append(f"In {column.name}, the mark in {column.unclear[0]} was taken to part {parted}.")
    return rule


def _text(cell: str, texts: list[str], note: str | None) -> ColumnRule:
    if note is None:
        seen = one_of(cell, set(texts))
        return ColumnRule("VARCHAR", f"CASE WHEN {seen} THEN {cell} END")
    if any(re.fullmatch(_FORMULA_TEXT, text) for text in set(texts)):
        cell = rf"nullif(regexp_replace({cell}, '^{_FORMULA_TEXT}$', '\1'), '')"
        return ColumnRule("VARCHAR", cell, blanks=frozenset(['=""']))
    return ColumnRule("VARCHAR", cell, notes=[note] * bool(note))
