"""A model's opening commentary, which is printed only if every figure in it traces to the report's rows."""

import json
from collections.abc import Iterator
from dataclasses import replace

from salesagent.agent.model import Model
from salesagent.agent.prompts import prompt
from salesagent.agent.prose import ProseCheck
from salesagent.agent.replies import ModelDeclined, Reply
from salesagent.agent.revising import until_accepted
from salesagent.database.sensitive import without_secrets
from salesagent.errors import ModelError
from salesagent.formatting import capitalized
from salesagent.reports.document import Block, Document, Section, Text
from salesagent.reports.markup import without_markup
from salesagent.reports.work import Work
from salesagent.results import Result
from salesagent.tools.views import result_view

_MOST_TABLES = 10  # among many more, a wrong figure could match one by chance
_ROWS = 12
_CREDIT = "A model wrote this commentary. Each figure in it was checked against the data."


def with_narrative(document: Document, work: Work, model: Model) -> Document:
    """Unchanged, with a notice, if the model fails or its figures are wrong twice."""
    if not (shown := list(_views(work.basis.evidence, model.settings.model_characters))[:_MOST_TABLES]):
        return document
    work.progress("Asking the model")
    tables, views = zip(*shown, strict=True)
    heading = f"{document.title}, {document.subtitle}"
    prose = ProseCheck([heading])
    # The check takes the last for the one that answers. Of an analysis only the cells count: not the constants in its
    # SQL, nor the sum of its rows. The heading then says whose they are, as a report may be one rep's.
    results = [replace(t, sql="", title=heading, truncated=True) if t.title and t.sql else t for t in reversed(tables)]

    def objection(reply: Reply) -> str | None:
        if not reply.text or reply.calls or reply.is_sql:
            raise ModelError("It gave none.")
        return prose.objection(reply.text, results)

    try:
        if text := until_accepted(model, work.toolbox, prompt("narrative"), "\n".join([heading, *views]), objection):
            return _opened_with(document, [Text(without_markup(text)), Text(_CREDIT, "note")])
        problem = "The data did not back its figures."
    except (ModelError, ModelDeclined) as error:
        problem = str(error)
    work.basis.notices.append(f"The model's commentary is left out. {problem}")
    return document


def _views(evidence: list[Result], characters: int) -> Iterator[tuple[Result, str]]:
    """Each table that has a row within the room that those before it leave. None takes more than a quarter."""
    left = characters
    for table in evidence:
        title = without_secrets(table.title or capitalized(table.reading.subject if table.reading else ""))
        room = min(left, characters // 4) - len(title)
        view = result_view(table, _ROWS, lambda text: len(text) <= room)  # noqa: B023  called at once
        if not table.findings and json.loads(view).get("rows"):
            left -= len(title) + len(view)
            yield table, f"{title} {view}"


def _opened_with(document: Document, commentary: list[Block]) -> Document:
    first, *rest = document.sections
    if first.title or not any(isinstance(block, Text) and block.style == "lead" for block in first.blocks):
        return replace(document, sections=[Section("", commentary), *document.sections])
    return replace(document, sections=[replace(first, blocks=[*first.blocks, *commentary]), *rest])
