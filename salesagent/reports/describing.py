"""From a description to a report file, through the model. The file is tried out before it is kept."""

import json
import re
from collections.abc import Callable
from pathlib import Path

from salesagent.agent.model import Model
from salesagent.agent.prompts import prompt
from salesagent.agent.prose import ProseCheck
from salesagent.agent.replies import ModelDeclined, Reply
from salesagent.agent.revising import until_accepted
from salesagent.database.sensitive import without_secrets
from salesagent.errors import Refused, UsageError
from salesagent.formatting import shorten
from salesagent.reports.file import ANALYSES, FORMAT_VERSION, ReportFile
from salesagent.reports.review.segments import families
from salesagent.reports.work import Work
from salesagent.semantics.writing import entries
from salesagent.spelling import phrase_key
from salesagent.yaml_file import YamlFile

_ATTEMPTS = 3
_MOST_VALUES = 12
_FENCED = re.compile(r"```[\w]*\n(.*?)```", re.DOTALL)
_DIGITS = re.compile(r"\d+")


def describe(description: str, path: Path, work: Work, model: Model, try_out: Callable[[ReportFile], None]) -> str:
    """The file's text. `try_out` raises for a file that does not work."""
    request, problems = f"{_the_data(work, description)}\n\nDescription: {description}", []

    def objection(reply: Reply) -> str | None:
        if reply.text.upper().startswith("CANNOT"):
            reason = shorten(reply.text.partition(":")[2].strip(), 400)
            is_backed = not ProseCheck([description]).objection(reason, [], [request])
            raise Refused(f"The model could not make that report. {reason * is_backed}".strip())
        try:
            file = _file_in(reply.text, path)
            _check_authorship(file, description)
            try_out(file)
        except (UsageError, Refused) as error:
            problems.append(without_secrets(str(error)))
            return f"That file does not work:\n{problems[-1]}\nSend all of it again, corrected."
        return None

    work.progress("Asking the model")
    try:
        text = until_accepted(model, work.toolbox, prompt("describing"), request, objection, tries=_ATTEMPTS)
    except ModelDeclined as refusal:
        raise Refused(str(refusal)) from None
    if not text:
        raise Refused(f"The model wrote no report file that works. Its last one failed like this:\n{problems[-1]}")
    return _written(_file_in(text, path), description)


def _file_in(reply: str, path: Path) -> ReportFile:
    fenced = _FENCED.search(reply)
    return ReportFile.of(YamlFile.parse(Path(path.name), fenced[1] if fenced else reply))


def _the_data(work: Work, description: str) -> str:
    layer, words = work.layer, f" {phrase_key(description)} "
    semantics, known = layer.semantics, layer.values.current(work.toolbox.cancel, thorough=True)
    dimensions = []
    for name, dimension in semantics.dimensions.items():
        by_key = known[name].by_key if name in known else {}
        # People and customers are named to the model only if the description names them.
        is_listed = len(by_key) <= _MOST_VALUES and not dimension.key and not work.vocabulary.is_entity(name)
        values = [spellings[0] for key, spellings in by_key.items() if is_listed or (key and f" {key} " in words)]
        shown = [without_secrets(shorten(value, 60)) for value in values[:_MOST_VALUES]]
        dimensions.append(f"{name} {json.dumps(shown, ensure_ascii=False)}" if shown else name)
    tools = [tool.definition for name, tool in work.toolbox.tools.items() if name in ANALYSES]
    analyses = [f"{t['name']}({', '.join(n for n in t['parameters']['properties'] if n != 'filters')})" for t in tools]
    dates = f"The sales cover {work.timeline.dates}." if work.timeline else "The sales have no dates."
    return "\n".join(
        [
            f"Today is {layer.calendar.today}. {dates}",
            f"Metrics: {', '.join(semantics.metrics)}",
            f"Dimensions: {'; '.join(dimensions)}",
            f"The review's segments part covers: {', '.join(family[0] for family in families(work) if family)}",
            f"Analyses: {'; '.join(analyses)}",
        ]
    )


def _check_authorship(file: ReportFile, description: str) -> None:
    """A model chooses what is measured. It states no figure, and names no recipient, file or SQL."""
    spec = file.spec
    if spec.model_fields_set & {"mail", "logo", "parameters"} or any(entry.sql for entry in spec.sections):
        raise Refused("Leave out mail, logo, parameters and sql.")
    settings = str(
        spec.model_dump(
            exclude={"version": True, "title": True, "sections": {"__all__": {"title", "text"}}}, exclude_unset=True
        )
    )
    allowed = set(_DIGITS.findall(f"{description} {settings}"))
    for words in [spec.title, *(text for entry in spec.sections for text in (entry.title, entry.text))]:
        bare = _DIGITS.sub(lambda match: "" if match[0] in allowed else match[0], words)
        has_amount = re.search(r"[$€£]\s?\d|\d\s?%", words) and not re.search(r"[$€£%]", description)
        if has_amount or _DIGITS.search(bare) or ProseCheck([description]).objection(bare, []):
            raise Refused(f"{shorten(words, 80)!r} states a figure. Titles and texts must hold none.")


def _written(file: ReportFile, description: str) -> str:
    given = file.spec.model_dump(by_alias=True, exclude_unset=True)
    sections = given.pop("sections", [{"review": "all"}])
    head = entries({"version": FORMAT_VERSION} | given)
    body = (f"  {line}" for section in entries(sections) for line in section.split("\n"))
    comment = "".join(c if c.isprintable() else " " for c in description)
    return "\n".join([f"# A model wrote this from: {shorten(comment, 300)}", *head, "sections:", *body, ""])
