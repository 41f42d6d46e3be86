"""Chooses what of the schema to show: an overview that fits a request, named tables, or the hits of a search."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence

from salesagent import strict_json
from salesagent.cancel import CancelToken
from salesagent.database.catalog import Table
from salesagent.database.profile import TableProfile, profile_tables
from salesagent.errors import Refused
from salesagent.formatting import count_of, shorten
from salesagent.semantics.inference.naming import plain_words
from salesagent.semantics.layer import SemanticLayer
from salesagent.semantics.model import Metric, Verified
from salesagent.semantics.periods import Calendar
from salesagent.semantics.relative_dates import with_dates
from salesagent.spelling import did_you_mean
from salesagent.tools.schema_text import SchemaText

SEARCH_AGAIN = "Search again to go on."
DAY_OF_WEEK = "day_of_week"  # which `query_metrics` takes as a dimension

# Characters of JSON. They are sent with every request of a question.
_OVERVIEW_BUDGET = 3_200
_WIDE_OVERVIEW_BUDGET = 5_700
_WIDE = 40  # tables
_NAMES_BUDGET = 450
_MOST_TABLES = 20
_SEARCH_SECONDS = 3
_COMMON_WORDS = set(
    "the a an of in on by for to and or is are was what which how many much we our per with each id".split()
)


class SchemaBrowser:
    def __init__(self, layer: SemanticLayer, cancel: CancelToken | None = None) -> None:
        self._layer = layer
        self._cancel = cancel
        self._text = SchemaText(layer)
        self._tables = layer.database.catalog().visible_tables
        self.unfinished = ""  # says so, if a search ran out of time

    def named(self, names: Sequence[str]) -> list[Table]:
        by_name = {name.casefold(): t for t in reversed(self._tables) for name in (t.name, f"{t.schema}.{t.name}")}
        by_name |= {table.full_name: table for table in self._tables}
        found = [by_name.get(name.replace('"', "")) or by_name.get(name.replace('"', "").casefold()) for name in names]
        for name, table in zip(names, found, strict=True):
            if not table:
                raise Refused(f"There is no table {name}.{did_you_mean(name, (t.full_name for t in self._tables))}")
        return [table for table in found if table] if names else self._tables

    def search(self, text: str) -> list[Table]:
        """By table and column names, comments and category values; best first."""
        profiles = self.profiles(self._tables, _SEARCH_SECONDS)
        unread = count_of(len(self._tables) - len(profiles), "table")
        if len(profiles) < len(self._tables):
            self.unfinished = f"There was no time to search the values of {unread}. {SEARCH_AGAIN}"
        scores = self._scores(text, profiles)
        return sorted((table for table in self._tables if scores[table]), key=lambda table: -scores[table])

    def profiles(self, tables: Sequence[Table], seconds: float) -> dict[Table, TableProfile]:
        return profile_tables(self._layer.database, tables, seconds, self._cancel)

    def describe(self, tables: Sequence[Table], seconds: float, budget: int | None = None) -> str:
        shown = tables[:_MOST_TABLES] if budget else tables
        profiles = self.profiles(shown, seconds)
        parts = [self._text.in_full(table, profiles.get(table)) for table in shown]
        if budget:
            parts = _fitting(parts, budget - _NAMES_BUDGET) or [
                shorten(part, budget - _NAMES_BUDGET) for part in parts[:1]
            ]
        return "\n\n".join([*parts, *self._others(tables[len(parts) :])]) or "There are no tables that can be read."

    def overview(self, question: str) -> str:
        """The definitions, and the tables most likely to matter to the question."""
        definitions = self.definitions(question)
        budget = (_WIDE_OVERVIEW_BUDGET if len(self._tables) > _WIDE else _OVERVIEW_BUDGET) - _size(definitions)
        scores, core = self._scores(question, self.profiles(self._tables, seconds=0)), self._layer.graph.tables()
        core |= {self._layer.graph.node(m.fact).table for m in self._layer.semantics.metrics.values() if m.fact}
        for table in sorted(self._tables, key=lambda table: -scores[table])[:3]:
            scores.update({key.target: 1 for key in table.foreign_keys if scores[table]})
        tables = sorted(
            (table for table in self._tables if not table.parent),
            key=lambda table: (
                -(
                    scores[table] / (3 if table.kind == "view" and core else 1)
                    + 2.5 * (table in core)
                    + 0.5 * (table.kind != "view")
                )
            ),
        )
        shown = tables[:_MOST_TABLES]
        profiles = self.profiles(shown, seconds=2)
        budget = max(budget, 1_500) - _NAMES_BUDGET * (len(tables) > len(shown))
        needed = sum(table in core or (scores[table] >= 3 and table.kind != "view") for table in shown)
        for most_values in (25, 12, 6, 3):  # values give way before a table that matters does
            lines = _fitting([self._text.in_brief(table, profiles.get(table), most_values) for table in shown], budget)
            if len(lines) >= needed:
                break
        return "\n".join(["Tables:", *lines, *self._others(tables[len(lines) :]), definitions]).strip()

    def _others(self, tables: Sequence[Table]) -> list[str]:
        names = _fitting([self._layer.database.dialect.quote_table(table) for table in tables], _NAMES_BUDGET - 100)
        rest = f" and {len(tables) - len(names):,} more" if len(names) < len(tables) else ""
        return (
            [f"Not shown (see describe_schema), {count_of(len(tables), 'table')}: {', '.join(names)}{rest}"]
            if tables
            else []
        )

    def _scores(self, text: str, profiles: dict[Table, TableProfile]) -> Counter[Table]:
        """A word counts for less, the more tables have it."""
        wanted, hits = _words([text]) - _COMMON_WORDS, {}
        for table in self._tables:
            columns, profile = table.visible_columns, profiles.get(table, TableProfile())
            described = _words([table.comment or "", *(column.comment or "" for column in columns)])
            values = _words(value for column in profile.columns.values() for value in column.values or [])
            hits[table] = dict.fromkeys(wanted & (described | values | _words(c.name for c in columns)), 3.0)
            name = _words([table.name])
            hits[table] |= dict.fromkeys(wanted & name, 3 + 5 * len(wanted & name) / max(len(name), 1))
        spread = Counter(word for found in hits.values() for word in found)
        return Counter(
            {t: sum(weight / spread[word] ** 0.5 for word, weight in found.items()) for t, found in hits.items()}
        )

    def definitions(self, question: str) -> str:
        semantics, asked = self._layer.semantics, _words([question])
        if not semantics.metrics and not semantics.glossary and not semantics.verified:
            return ""
        # A count needs no definition, and the less relevant ones give way in a large file.
        metrics = sorted(
            semantics.metrics.items(), key=lambda entry: not asked & _words([entry[0], *entry[1].synonyms])
        )
        defined = _fitting([f"{name} = {_definition(metric)}" for name, metric in metrics if not metric.counts], 900)
        others = [name for name, _ in metrics if not any(line.startswith(f"{name} = ") for line in defined)]
        is_daily = any(fact.date and fact.grain == "day" for fact in semantics.facts.values())
        names = dict.fromkeys([*semantics.dimensions, *[DAY_OF_WEEK] * is_daily])
        dimensions = sorted(names, key=lambda name: not asked & _words([name]))
        dates = dict.fromkeys(fact.date for fact in semantics.facts.values() if fact.date)
        currencies = dict.fromkeys(fact.currency for fact in semantics.facts.values() if fact.currency)
        terms = [
            f"{term}: {text}"
            for term, text in semantics.glossary.items()
            if _words([term]) <= asked or len(semantics.glossary) < 8
        ]
        similar = [v for v in semantics.verified if len(asked & _words([v.question]) - _COMMON_WORDS) >= 2]
        calendar, not_true = self._layer.calendar, self._layer.database.dialect.not_true
        sections = {
            "Metrics": "; ".join([*defined, *_fitting(others, 300)]),
            "Dimensions": ", ".join(_fitting(dimensions, 450)),
            "Dates": "; ".join(dates),
            "Sums and counts of sales take only": " AND ".join(not_true.format(f.exclude) for f in semantics.filters),
            "Currency": "; ".join(f"{sql} (never add different ones)" for sql in currencies) or semantics.currency,
            "Fiscal year starts in month": calendar.fiscal_year_start if calendar.fiscal_shift else None,
            "Week starts": semantics.week_start if calendar.week_start else None,
            "Time zone": semantics.time_zone,
            "Glossary": "; ".join(_fitting(terms, 1_000)),
            "Verified": "\n".join(_fitting([_example(v, calendar) for v in similar[:2]], 1_500)),
        }
        return "\n".join(f"{title}: {text}" for title, text in sections.items() if text)


def _example(verified: Verified, calendar: Calendar) -> str:
    answer = with_dates(verified.sql.strip(), calendar) if verified.sql else strict_json.dumps(verified.query)
    return f"{verified.question}: {answer}"


def _definition(metric: Metric) -> str:
    if metric.formula:
        return metric.formula
    kind, sql = metric.aggregate
    over = "" if sql.lstrip('("').startswith(metric.fact or "") or f"{metric.fact}." in sql else f" over {metric.fact}"
    return f"{kind}({sql}){over}" + (f" where {metric.where}" if metric.where else "")


def _words(texts: Iterable[str]) -> set[str]:
    return {word for text in texts for word in plain_words(text)}


def _size(text: str) -> int:
    return len(json.dumps(text, ensure_ascii=False))


def _fitting(parts: Sequence[str], budget: int) -> list[str]:
    """As many from the front as fit."""
    for count, part in enumerate(parts):
        if (budget := budget - _size(part)) < 0:
            return list(parts[:count])
    return list(parts)
