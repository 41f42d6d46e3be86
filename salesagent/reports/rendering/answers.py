"""One answer as a file to forward."""

from dataclasses import replace
from datetime import date
from pathlib import Path

from salesagent.charts import asked_kind, choose_chart, to_png, to_svg
from salesagent.charts.columns import columns_of
from salesagent.charts.text import heading
from salesagent.errors import Refused
from salesagent.export import write_csv
from salesagent.files import write_whole
from salesagent.formatting import capitalized, count_of, shorten
from salesagent.printing import one_line
from salesagent.reports.document import Block, Document, Headline, Headlines, Pair, Plot, Section, Sql, Table, Text
from salesagent.reports.markup import words_of
from salesagent.reports.rendering.formats import FORMATS, format_among, write
from salesagent.results import Answer, Result

ANSWER_FORMATS = (*FORMATS, "png", "svg", "csv")
_MOST_ROWS = 500
_LONGEST_TITLE = 160


def answer_document(question: str, answer: Answer, made: date | None = None) -> Document:
    """The answer, its chart and rows, and how it was worked out."""
    question = capitalized(" ".join((asked_kind(question)[0] or question).split()))
    blocks: list[Block] = [Text(question)] if len(question) > _LONGEST_TITLE else []
    lead, _, rest = words_of(answer).partition("\n\n")
    blocks += [Text(lead, "lead"), Text(rest), *(Text(notice, "note") for notice in answer.notices)]
    if answer.status == "answered":  # what no answer was reached from is no answer
        blocks += [block for result in reversed(answer.results) for block in _shown(result)]
    basis = [block for result in reversed(answer.results) for block in _basis(result)]
    for cited in answer.citations:
        basis.append(Text(f"{cited.place}: {cited.text}", "note"))
    if answer.figures:
        basis.append(Text(f"Checked: {answer.checked}.", "note"))
    reading = answer.results[-1].reading if answer.results else None
    return Document(
        shorten(question, _LONGEST_TITLE),
        [Section("", blocks), *([Section("How this was worked out", list(dict.fromkeys(basis)))] if basis else [])],
        subtitle=capitalized(reading.period) if reading else "",
        source=answer.source,
        made=made or date.today(),
    )


def save_answer(question: str, answer: Answer, path: Path | str, made: date | None = None) -> None:
    """In the format that the name ends in. Raises `Refused` if the answer has no rows or chart to give it."""
    path, format = Path(path), format_among(path, ANSWER_FORMATS)
    if format in FORMATS:
        write(answer_document(question, answer, made), path)
        return
    if answer.status != "answered" or not answer.results:
        raise Refused(f"The answer has no rows, so {path} was not written.")
    last = answer.results[-1]
    if format == "csv":
        if last.truncated:  # a CSV file has no place to say so
            advice = "`salesagent sql -o FILE.csv` exports all the rows of its query"
            raise Refused(
                f"The result was cut at {count_of(len(last.rows), 'row')}, so {path} was not written. {advice}."
            )
        write_csv(path, last.columns, [last.rows])
        return
    # An analysis may end in a table, with its chart before it.
    if not (chart := choose_chart(next((result for result in reversed(answer.results) if result.chart), last))):
        raise Refused(f"The answer's rows make no chart, so {path} was not written. Save it as .pdf, .html or .csv.")
    doubts = [one_line(f"Check: {finding.message}") for finding in last.standing_findings]
    chart = replace(chart, notes=[*chart.notes, *doubts, one_line(f"Source: {answer.source}")])
    write_whole(path, to_png(chart) if format == "png" else to_svg(chart).encode())


def _shown(result: Result) -> list[Block]:
    columns = columns_of(result)
    is_figures = len(result.rows) == 1 and len(columns) <= 4 and all(c.unit and c.is_measure for c in columns)
    if result.chart == "waterfall":  # its rows are few, and say what its bars do
        return [Pair(Plot(result), Table(result, "In figures", _MOST_ROWS))]
    blocks: list[Block] = []
    if is_figures:
        blocks.append(Headlines([Headline(heading(c.name), c.values[0], c.unit or "number") for c in columns]))
    if result.chart or (not result.title and choose_chart(result)):  # an analysis says which of its tables to draw
        blocks.append(Plot(result))
    elif is_figures and not result.findings:
        return blocks
    return [*blocks, Table(result, rows_shown=_MOST_ROWS)] if result.rows else blocks


def _basis(result: Result) -> list[Block]:
    blocks: list[Block] = []
    if reading := result.reading:
        lines = {"Period": [reading.period], "Filters": reading.filters, "Defined": reading.definitions}
        lines["Notes"] = reading.notes
        blocks += [Text(f"{name}: {'; '.join(parts)}", "note") for name, parts in lines.items() if parts]
    return [*blocks, Sql(result.sql)] if result.sql else blocks
