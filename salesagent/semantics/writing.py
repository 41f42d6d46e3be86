"""Writes semantics as a commented YAML file."""

from collections.abc import Iterator, Sequence
from textwrap import indent
from typing import Any

import yaml

from salesagent.formatting import listing
from salesagent.semantics.inference.doubts import open_doubts
from salesagent.semantics.model import FORMAT_VERSION, Doubt, Inferred, Part, Semantics
from salesagent.semantics.periods import MONTH_NAMES

_HEADER = """\
# What this business means by its words. Lines marked CHECK are guesses: confirm or correct them.
# SQL names each column as table.column, and may only read.
"""
_SETTINGS = {
    "name": ("Acme Ltd", None),
    "currency": ("USD", "of all amounts, unless a fact names a currency column"),
    "time_zone": ("Europe/Berlin", "where days begin, for times that carry a UTC offset; default UTC"),
    "fiscal_year_start": ("april", 'moves quarters and "this year"; default january'),
    "week_start": ("sunday", "default monday"),
    "hidden": ("[salaries, customers.credit_limit]", "tables and columns that no query may read"),
}
_SECTIONS = {
    "joins": ("Each row of `from` matches at most one of `to`.", "- {from: orders.customer_id, to: customers.id}"),
    "facts": ("The tables whose rows are events, each with its date.", "orders: {date: orders.ordered_at}"),
    "filters": (
        "Rows that never count.",
        "- {description: cancelled orders don't count, exclude: orders.status = 'cancelled'}",
    ),
    "metrics": (
        "One of sum, count, count_distinct, average, min or max over a fact's rows, or a formula.",
        "revenue: {fact: orders, sum: orders.total, unit: money}",
    ),
    "dimensions": (
        "What metrics are split and filtered by. `key` keeps two of one name apart.",
        "status: {sql: orders.status}",
    ),
    "glossary": ("Terms that a model should know.", "key account: a customer with over 100,000 in revenue a year"),
    "verified": (
        "Questions with SQL that is known to be right.",
        "- {question: How many orders are there?, sql: SELECT count(*) FROM orders}",
    ),
}


def to_yaml(semantics: Semantics) -> str:
    given = semantics.model_dump(exclude_defaults=True)
    lines = [_HEADER, *_check(semantics), f"version: {FORMAT_VERSION}"]
    for name, (example, remark) in _SETTINGS.items():
        line = _dump({name: given[name]}) if name in given else f"# {name}: {example}"
        lines.append(f"{line}  # {remark}" if remark else line)
    if isinstance(semantics, Inferred) and (fiscal := semantics.fiscal_year):
        start = f", which starts in {MONTH_NAMES[fiscal.start - 1]}" if fiscal.start else ""
        lines.append(f"# CHECK: {fiscal.column} shows a fiscal year{start}. Set fiscal_year_start to go by it.")
    for doubt in open_doubts(semantics):
        lines += ["", *(f"# {line}" for text in _ways_to_settle(doubt) for line in text.splitlines())]
    for name, (purpose, example) in _SECTIONS.items():
        lines += ["", f"# {purpose}"]
        lines += (
            [f"{name}:", *(indent(entry, "  ") for entry in entries(getattr(semantics, name)))]
            if name in given
            else [f"# {name}:", f"#   {example}"]
        )
    return "\n".join(lines) + "\n"


def entries(section: Sequence[Part] | dict[str, Any]) -> Iterator[str]:
    for name, part in section.items() if isinstance(section, dict) else ((None, part) for part in section):
        value = part
        if isinstance(part, Part):
            yield from _check(part)
            fields = part.model_dump(by_alias=True, exclude_defaults=True, exclude={"unsure"})
            value = {key: item[0] if key in ("from", "to") and len(item) == 1 else item for key, item in fields.items()}
        yield _dump([value] if name is None else {name: value})


def _ways_to_settle(doubt: Doubt) -> Iterator[str]:
    yield f"CHECK: {doubt.question} As this file stands: {doubt.options[0].label}."
    for option in doubt.options[1:]:
        if option.filter:
            yield f"{option.label}: add this under `filters`."
            yield from (indent(entry, "  ") for entry in entries([option.filter]))
        else:
            changes = listing([f"`{name}` as `formula: {other}`" for name, other in option.metrics.items()])
            yield f"{option.label}: define {changes}."
    yield f'Then take "{doubt.assumption.lstrip(", ")}" out of the descriptions.'


def _check(part: Part) -> list[str]:
    return [f"# CHECK: {' '.join(part.unsure.split())}"] if part.unsure else []


class _Dumper(yaml.SafeDumper):
    def represent_list(self, data: Any) -> yaml.SequenceNode:
        return self.represent_sequence(
            "tag:yaml.org,2002:seq", data, flow_style=all(isinstance(item, str) for item in data)
        )

    def represent_str(self, data: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", data, "|" if "\n" in data else None)


_Dumper.add_representer(list, _Dumper.represent_list)
_Dumper.add_representer(str, _Dumper.represent_str)


def _dump(value: object) -> str:
    return yaml.dump(value, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=10_000).rstrip()
