"""Splits a report into one for each rep or region, or into a part for each currency."""

from collections import defaultdict
from dataclasses import replace

from salesagent.errors import Refused
from salesagent.reports.window import Window
from salesagent.reports.work import Basis, Work
from salesagent.semantics.facts import NONE, bracketed
from salesagent.semantics.layer import SemanticLayer
from salesagent.semantics.model import Dimension, spoken
from salesagent.semantics.query import Filter, MetricQuery
from salesagent.spelling import did_you_mean, plural, simplify
from salesagent.tools.toolbox import Toolbox

MOST_REPORTS = 500


def dimension_named(work: Work, word: str) -> str:
    """By its name, or by a word for it such as "salesperson"."""
    known = work.layer.semantics.dimensions
    names = [word] if word in known else work.vocabulary.dimension(" ".join(simplify(spoken(word)).split()))
    if len(names) != 1:
        hint = f" Choose one of {', '.join(names)}." if names else did_you_mean(word, known)
        raise Refused(f"There is no dimension {word}." + (hint or f" The data has {', '.join(known)}."))
    return names[0]


def split_by(work: Work, dimension: str) -> dict[str, Work]:
    """By name, for each that has sales in the period or in the one before."""
    window, layer = work.window, work.layer
    others = tuple(wanted for wanted in work.filters if wanted.dimension != dimension)  # those name the others
    namesakes = _namesakes(work, dimension)
    spellings: dict[str, list[str]] = defaultdict(list)
    for name in _with_sales(work, dimension):
        spellings[_folded(name)].append(name)
    found = {}
    for folded, names in spellings.items():
        if folded in namesakes and (key := layer.semantics.dimensions[dimension].key):
            # A filter goes by the name, which would give each of them the other's sales.
            label = f"{bracketed(layer.semantics.dimensions[dimension].sql)} || ' (' || CAST({key} AS varchar) || ')'"
            apart = _with_dimension(replace(work, filters=others), dimension, Dimension(sql=label, key=key))
            for name in _with_sales(apart, dimension):
                if name.rpartition(" (")[0] in names:
                    found[name] = replace(apart, filters=(*others, Filter(dimension, (name,))))
        else:
            own = layer.as_stored(Filter(dimension, tuple(names[:1])), work.toolbox.cancel)
            found[names[0].strip() or names[0]] = replace(work, filters=(*others, own))
    if not found:
        raise Refused(f"No {spoken(dimension)} has sales {window.when}.")
    return {name: replace(found[name], basis=Basis()) for name in sorted(found, key=simplify)}


def refuse_namesakes(work: Work, split: str) -> None:
    """Unless the report is `split` by that dimension, a limit to one name must not take in two people."""
    for wanted in (wanted for wanted in work.filters if not wanted.exclude and wanted.dimension != split):
        for name in (name for name in wanted.values if _folded(name) in _namesakes(work, wanted.dimension)):
            kind = spoken(wanted.dimension)
            raise Refused(f"More than one {kind} is called {name}. `for_each: {wanted.dimension}` keeps them apart.")


def _namesakes(work: Work, dimension: str) -> set[str]:
    values = work.layer.values.current(work.toolbox.cancel, thorough=True).get(dimension)
    return set(map(_folded, values.shared)) if values else set()


def split_by_currency(work: Work) -> dict[str, Work]:
    """The busiest first, since amounts in two currencies cannot be ranked. Empty if there is only one."""
    stored, dimensions = work.fact_of(work.metric).currency, work.layer.semantics.dimensions
    if not stored:
        return {}
    name = next((name for name, dimension in dimensions.items() if dimension.sql == stored), None)
    if not name:
        work = _with_dimension(work, name := "currency_of_sale", Dimension(sql=stored))
    if len(work.run(MetricQuery((work.metric,), period=work.window.period)).result.columns) == 1:
        return {}  # the planner saw no need to keep any apart
    count = next((n for n in map(work.named, ("orders", "units")) if n and work.fact_of(n).currency), work.metric)
    counting = replace(work, metric=count)
    codes = _with_sales(counting, name) or _with_sales(replace(counting, window=Window()), name)
    others = tuple(wanted for wanted in work.filters if wanted.dimension != name)
    return {code: replace(work, filters=(*others, Filter(name, (code,)))) for code in codes}


def _with_sales(work: Work, dimension: str) -> list[str]:
    names: dict[str, None] = {}
    for period in filter(None, (work.window.period, work.window.previous)):
        result = work.run(MetricQuery((work.metric,), (dimension,), period=period)).result
        names |= dict.fromkeys(row[0] for row in result.rows)
        if result.truncated or len(names) > MOST_REPORTS:
            most = min(MOST_REPORTS, work.layer.database.settings.max_rows)
            raise Refused(f"There are more than {most} {plural(spoken(dimension))}. Choose some with `where`.")
    is_currency = work.layer.semantics.dimensions[dimension].sql == work.fact_of(work.metric).currency
    return [name for name in names if name != NONE or is_currency]


def _with_dimension(work: Work, name: str, dimension: Dimension) -> Work:
    old, toolbox = work.layer, work.toolbox
    semantics = old.semantics.model_copy(update={"dimensions": {**old.semantics.dimensions, name: dimension}})
    layer = SemanticLayer(old.database, semantics, old.graph)
    return replace(work, toolbox=Toolbox(layer, [], toolbox.audit, toolbox.cancel))


def _folded(name: str) -> str:
    """As filters compare names."""
    return " ".join(simplify(name).split())
