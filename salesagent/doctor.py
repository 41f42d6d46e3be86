"""Checks the database, the role, the semantics and the model, and names the fix for each fault."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from salesagent.analyst import Analyst
from salesagent.cancel import CancelToken
from salesagent.errors import ModelError, SalesAgentError, WritableRole
from salesagent.formatting import count_of, listing
from salesagent.results import Usage
from salesagent.settings import Settings, load_settings
from salesagent.tools.definition import tool


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool
    message: str


@tool
def confirm() -> None:
    """Confirm that tools can be called."""


def examine(**options: Any) -> Iterator[Check]:
    """`options` are those of `Analyst`. The model is checked even if the database is not there."""
    settings = load_settings(**options)
    try:
        analyst = Analyst(**options)
    except WritableRole as error:
        yield Check("database", True, "reachable")
        yield Check("role", False, str(error))
    except SalesAgentError as error:
        yield Check("database", False, str(error))
    else:
        with analyst:
            yield from _examine_data(analyst)
    try:
        yield Check("model", True, _examine_model(settings))
    except SalesAgentError as error:
        yield Check("model", False, str(error))


def _examine_data(analyst: Analyst) -> Iterator[Check]:
    database = analyst.database
    tables = database.catalog().visible_tables
    found = f"{database.label}: {database.dialect.title}, {count_of(len(tables), 'table')}"
    advice = (
        "" if tables else ". Check that it is the right database; `salesagent role` grants a login the right to read."
    )
    yield Check("database", bool(tables), found + advice)
    yield Check("role", True, database.login)
    if hidden := [f"{t.full_name}.{c.name}" for t in tables for c in t.columns if c.hidden]:
        yield Check("hidden", True, listing(hidden[:10] + [f"{len(hidden) - 10} more"] * (len(hidden) > 10)))
    try:
        layer = analyst.layer()
        layer.verify()
    except SalesAgentError as error:
        yield Check("semantics", False, str(error))
        return
    semantics = layer.semantics
    if semantics.metrics:
        yield Check(
            "semantics",
            True,
            f"{count_of(len(semantics.metrics), 'metric')}, {count_of(len(semantics.dimensions), 'dimension')}",
        )
    else:
        yield Check(
            "semantics",
            True,
            "no sales were recognised, so questions need a model; `salesagent init` starts a file to define them",
        )


def _examine_model(settings: Settings) -> str:
    if not settings.names_a_model:
        return "none named; everyday questions need none. To add one, set SALESAGENT_MODEL or AZURE_OPENAI_DEPLOYMENT"
    from salesagent.agent.model import Model
    from salesagent.agent.replies import ModelDeclined, message

    model = Model(settings)
    where = f"{model.provider.model} at {model.provider.host}"
    try:
        body = model.body(
            "This is a connection test.", [message("user", "Call the tool confirm.")], [confirm.definition]
        )
        reply = model.respond(body, Usage(), CancelToken())
    except ModelDeclined as refusal:
        raise ModelError(str(refusal)) from None
    if reply.calls:
        return f"{where} answers and calls tools"
    return (
        f"{where} answers, but called no tool when asked to. If questions are declined, use a model with tool calling"
    )
