"""Takes the user's reply to a doubt of the inference, and remembers it for the database."""

import json
from collections.abc import Sequence
from pathlib import Path

from salesagent.database import Database
from salesagent.errors import SalesAgentError
from salesagent.files import digest, locked, write_whole
from salesagent.semantics.model import Doubt, Inferred, Option, Semantics

_FORMAT_VERSION = 1


def open_doubts(semantics: Semantics) -> list[Doubt]:
    """A semantic file has none."""
    return semantics.doubts if isinstance(semantics, Inferred) else []


def settle(semantics: Semantics, doubt: Doubt, chosen: Sequence[Option]) -> None:
    """In place, so that all that holds these semantics follows. No metric or dimension changes its name."""
    assert isinstance(semantics, Inferred)
    metrics = {
        name: metric.model_copy(update={"description": metric.description.replace(doubt.assumption, "")})
        if metric.description
        else metric
        for name, metric in semantics.metrics.items()
    }
    for name, other in (pair for option in chosen for pair in option.metrics.items()):
        kept = {"synonyms": metrics[name].synonyms, "counts": metrics[name].counts} if name != "revenue" else {}
        metrics[name] = metrics[other].model_copy(update=kept)
    semantics.metrics = metrics
    semantics.filters = [*semantics.filters, *(option.filter for option in chosen if option.filter)]
    semantics.doubts = [other for other in semantics.doubts if other.subject != doubt.subject]


def remember(database: Database, doubt: Doubt, chosen: Sequence[Option]) -> None:
    path = _replies_file(database)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with locked(path):
            replies = _replies(database) | {doubt.subject: [option.label for option in chosen]}
            write_whole(path, json.dumps({"version": _FORMAT_VERSION, "replies": replies}).encode())
    except OSError as error:
        raise SalesAgentError(f"Cannot write {path}: {error.strerror}.") from None


def settle_as_replied(semantics: Semantics, database: Database) -> None:
    """A reply that names an option which is no longer there leaves the doubt open."""
    for doubt in open_doubts(semantics):
        labels = _replies(database).get(doubt.subject, [])
        if labels and len(chosen := [option for option in doubt.options if option.label in labels]) == len(labels):
            settle(semantics, doubt, chosen)


def _replies(database: Database) -> dict[str, list[str]]:
    try:
        stored = json.loads(_replies_file(database).read_bytes())
        return dict(stored["replies"]) if stored["version"] == _FORMAT_VERSION else {}
    except (OSError, ValueError, LookupError, TypeError):  # the user is then asked again
        return {}


def _replies_file(database: Database) -> Path:
    name = digest(database.engine.identity, 12)
    return database.settings.home / "semantic" / f"{name}.replies.json"
