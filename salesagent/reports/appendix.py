"""What a report's numbers rest on: the dates that the data covers, the definitions, the methods and each query."""

from salesagent.formatting import capitalized
from salesagent.reports.document import Block, Section, Sql, Text
from salesagent.reports.work import Work
from salesagent.semantics.periods import day_text


def appendix(work: Work, limits: str) -> list[Section]:
    basis, window, calendar = work.basis, work.window, work.layer.calendar
    about = [f"The source is {work.layer.database.label}, as it was on {day_text(calendar.today)}."]
    if timeline := work.timeline:
        about += [f"Its sales cover {timeline.dates}.", *timeline.oddities]
        about += [f"The report's period is {window.period.dates}."]
    about += [f"Every figure is limited to {limits}."] * bool(limits)
    blocks: list[Block] = [Text("The data", "heading"), Text(" ".join(about))]
    definitions = [f"{capitalized(line).removesuffix('.')}." for line in dict.fromkeys(basis.definitions)]
    for heading, text in (
        ("Definitions", "\n".join(definitions)),
        ("Methods", "\n\n".join(dict.fromkeys(basis.methods))),
    ):
        blocks += [Text(heading, "heading"), Text(text)] * bool(text)
    queries = [Sql(sql, purpose) for sql, purpose in basis.queries.items()]
    return [
        Section("About this report", blocks, appendix=True),
        *[Section("Queries", queries, appendix=True)] * bool(queries),
    ]
