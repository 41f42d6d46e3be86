"""A model's opening commentary, which is printed only if every figure in it traces to the report."""

from collections.abc import Iterator
from dataclasses import replace

from salesagent.agent.model import Model
from salesagent.agent.prose import ProseCheck
from salesagent.agent.replies import ModelDeclined, message
from salesagent.database.sensitive import without_secrets
from salesagent.errors import ModelError
from salesagent.reports.document import Block, Document, Headline, Headlines, KeyPoints, Section, Table, Text
from salesagent.reports.prompts import prompt
from salesagent.reports.work import Work
from salesagent.results import Result
from salesagent.tools.views import result_view

_ROWS = 5
_TABLE_CHARACTERS = 1_200
_CREDIT = "A model wrote this commentary. Each figure in it was checked against the data."


def with_narrative(document: Document, work: Work, model: Model) -> Document:
    """Unchanged, with a notice, if the model fails or its figures are wrong twice."""
    lines, results, passages, room = [document.title, document.subtitle], [], [], model.settings.model_characters
    for shown in _evidence(document, work):
        text = without_secrets(shown) if isinstance(shown, str) else _view(shown)
        if (room := room - len(text)) < 0:
            break
        lines.append(text)
        passages.append(text) if isinstance(shown, str) else results.append(shown)
    if not (results or passages):
        return document
    work.progress("Asking the model")
    prose, items = ProseCheck([f"{document.title}, {document.subtitle}"]), [message("user", "\n".join(lines))]
    problem = "The data did not back its figures."
    try:
        while not prose.is_exhausted:
            body = model.body(prompt("narrative"), items, [])
            reply = model.respond(body, work.toolbox.audit.usage, work.toolbox.cancel)
            if not reply.text or reply.calls or reply.is_sql:
                raise ModelError("It gave none.")
            if not (objection := prose.objection(reply.text, results, passages)):
                return _opened_with(document, [Text(reply.text), Text(_CREDIT, "note")])
            items += [*reply.items, message("user", objection)]
    except (ModelError, ModelDeclined) as error:
        problem = str(error)
    work.basis.notices.append(f"The model's commentary is left out. {problem}")
    return document


def _evidence(document: Document, work: Work) -> Iterator[str | Result]:
    """The most important first: the sentences that code wrote, and then the tables."""
    blocks = [block for section in document.sections if not section.appendix for block in section.flat_blocks()]
    for block in blocks:
        if isinstance(block, Headlines):
            yield from (_as_result(figure, work.window.name) for figure in block.figures)
        elif isinstance(block, KeyPoints):
            yield from (f"{point.label} {point.text}" for point in block.points)
        elif isinstance(block, Text) and block.text not in work.basis.authored:
            yield block.text
    yield from (block.result for block in blocks if isinstance(block, Table) and not block.result.findings)


def _as_result(figure: Headline, period: str) -> Result:
    name, rows = figure.label.lower(), [*((c.against, c.value) for c in figure.comparisons), (period, figure.value)]
    return Result("", ["period", name], rows, units={name: figure.unit})


def _view(result: Result) -> str:
    view = result_view(result, _ROWS, lambda text: len(text) <= _TABLE_CHARACTERS)
    return f"{without_secrets(result.title)} {view}".strip()


def _opened_with(document: Document, commentary: list[Block]) -> Document:
    first, *rest = document.sections
    if first.title or not any(isinstance(block, Text) and block.style == "lead" for block in first.blocks):
        return replace(document, sections=[Section("", commentary), *document.sections])
    return replace(document, sections=[replace(first, blocks=[*first.blocks, *commentary]), *rest])
