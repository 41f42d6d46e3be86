"""What the first page and the data page say about a database."""

from contextlib import suppress
from dataclasses import asdict
from typing import Any

from salesagent.analyst import Analyst
from salesagent.cancel import CancelToken
from salesagent.errors import Refused
from salesagent.reader import NotUnderstood, Reader
from salesagent.reports.document import Headline
from salesagent.reports.rendering.headlines import card_of
from salesagent.reports.running import Overview
from salesagent.reports.work import lead_metric
from salesagent.semantics.layer import SemanticLayer
from salesagent.semantics.model import Metric, spoken
from salesagent.sources import ImportSummary
from salesagent.tools.schema import SchemaBrowser
from salesagent.tools.schema_text import as_data
from salesagent.web.suggesting import PERIODS
from salesagent.web.workspace import Source

_MOST_FIGURES = 4
_PROFILING_SECONDS = 3
_PERIODS_FOR_A_FORECAST = 36  # months, quarters and years together: about two years
_DIRECTIONS = {"▲": "rising", "▼": "falling"}


def overview(source: Source, cancel: CancelToken) -> dict[str, Any]:
    analyst = source.analyst
    semantics = analyst.layer(cancel).semantics
    return {
        "name": source.name(cancel),
        "is_demo": analyst.database.is_demo,
        "model": _model(analyst),
        "keeps_history": analyst.settings.history,
        "caveats": summary.caveats() if (summary := analyst.imported) else [],
        "examples": analyst.examples(),
        "metrics": list(semantics.metrics),
        "dimensions": list(semantics.dimensions),
        "periods": PERIODS,
    }


def headlines(analyst: Analyst, cancel: CancelToken) -> dict[str, Any]:
    layer = analyst.layer(cancel)
    found = analyst.reporting(cancel=cancel).overview() if layer.semantics.metrics else Overview("", "", [], [], "", [])
    return {
        "dates": found.covers,
        "period": found.period,
        "figures": [_figure(figure, found, layer) for figure in found.figures[:_MOST_FIGURES]],
        "notes": found.notes,
        "periods": found.periods,
        "questions": _further_questions(found, layer, cancel) if found.figures and found.periods else [],
    }


def data(source: Source, cancel: CancelToken) -> dict[str, Any]:
    analyst = source.analyst
    layer = analyst.layer(cancel)
    semantics, browser = layer.semantics, SchemaBrowser(layer, cancel)
    profiles = browser.profiles(tables := browser.named([]), _PROFILING_SECONDS)
    summary, quoted = analyst.imported, layer.database.dialect.quote_table
    return {
        "source": analyst.database.label,
        "import_summary": summary and shown_import_summary(summary),
        "tables": [{**as_data(table, profiles.get(table)), "sql": quoted(table)} for table in tables],
        "metrics": [
            {"name": name, "description": metric.description, "definition": _definition(metric)}
            for name, metric in semantics.metrics.items()
        ],
        "dimensions": [{"name": name, "definition": part.sql} for name, part in semantics.dimensions.items()],
        "filters": [{"description": rule.description, "exclude": rule.exclude} for rule in semantics.filters],
        "glossary": semantics.glossary,
        "verified": [verified.question for verified in semantics.verified],
        "how_to_change": f"{layer.origin} {layer.how_to_change}".strip(),
        "model": {
            "name": _model(analyst),
            "rows": analyst.settings.model_rows,
            "characters": analyst.settings.model_characters,
            "schema": browser.overview(""),
        },
    }


def shown_import_summary(summary: ImportSummary) -> dict[str, Any]:
    """Totals are text, for a person to hold against the file's own, digit for digit."""
    shown = asdict(summary)
    del shown["target"]
    for column in (column for table in shown["tables"] for column in table["columns"]):
        column["total"] = None if column["total"] is None else f"{column['total']:,f}"
    return shown


def _model(analyst: Analyst) -> str | None:
    return analyst.settings.model or analyst.settings.azure_deployment


def _definition(metric: Metric) -> str:
    if metric.formula:
        return metric.formula
    kind, sql = metric.aggregate
    return f"{kind}({sql}) over {metric.fact}" + (f" where {metric.where}" if metric.where else "")


def _figure(figure: Headline, found: Overview, layer: SemanticLayer) -> dict[str, Any]:
    """With the metric query that gives it, and its change, again."""
    card, lead = card_of(figure), lead_metric(layer)[0]
    names = sorted(layer.semantics.metrics, key=lambda name: not name.endswith(f"_on_{lead}"))
    name = next((n for n in names if spoken(n.removesuffix(f"_on_{lead}")).lower() == figure.label.lower()), lead)
    query = {"metrics": [name], "period": next(iter(found.periods), None)}
    shown = {"label": card.label, "text": card.short, "query": query}
    if not card.changes:
        return shown
    change = card.changes[-1]  # last year's, if there is one: the season plays no part in that
    shown["query"] = {**query, "compare": change.against}
    direction = _DIRECTIONS.get(change.arrow)
    return {**shown, "change": change.size, "direction": direction, "tone": change.tone, "against": change.against}


def _further_questions(found: Overview, layer: SemanticLayer, cancel: CancelToken) -> list[str]:
    """Those that need to know which periods the data has."""
    lead, period, comparisons = spoken(lead_metric(layer)[0]), found.periods[0], found.figures[0].comparisons
    is_one_currency = len({figure.label for figure in found.figures}) == len(found.figures)
    candidates = {
        f"Top 10 products in {period}": True,
        f"Why did {lead} change in {period}?": comparisons and is_one_currency,
        f"Forecast {lead}": len(found.periods) >= _PERIODS_FOR_A_FORECAST and is_one_currency,
    }
    reader, questions = Reader(layer), []
    for question in filter(candidates.get, candidates):
        with suppress(NotUnderstood, Refused):
            if len(reader.read(question, None, cancel).queries) <= 1:
                questions.append(question)
    return questions
