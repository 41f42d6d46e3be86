"""The calls of a question as the few results that a person wants to see, and that figures can be traced to."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from salesagent import strict_json
from salesagent.agent.programs.tables import MOST_ROWS, Cells, Table, joined, labels_of
from salesagent.agent.stated import as_label, literals_in, result_with
from salesagent.checks.figures.reworking import rework
from salesagent.checks.figures.sheets import number_in
from salesagent.formatting import listing
from salesagent.results import Citation, Result

_FEW_QUERIES = 3  # with the same columns; more become one table
_MOST_OF_PROGRAMS = 8


@dataclass(frozen=True)
class Record:
    """A call, with the result or the rows that it gave."""

    tool: str
    arguments: Cells
    value: Result | list[Cells]
    by_program: bool = False


def lay_out(records: Sequence[Record], output: str, failures: Counter[str]) -> tuple[list[Result], list[Citation]]:
    """The results in order, and the numbers in the programs' `output` that code has worked out again from them."""
    placed: dict[int, Result] = {}
    groups: dict[object, dict[str, tuple[int, Record]]] = defaultdict(dict)
    for place, record in enumerate(records):
        value, call = (
            record.value,
            strict_json.dumps(sorted((k, v) for k, v in record.arguments.items() if v is not None)),
        )
        if isinstance(value, Result) and (not record.by_program or value.standing_findings):
            placed[place] = value
        else:  # of a repeated call, the last counts
            groups[record.tool, *(value.columns if isinstance(value, Result) else ())][call] = place, record
    tables: list[Table] = []
    for calls in (list(group.values()) for group in groups.values()):
        if isinstance(calls[0][1].value, Result) and len(calls) <= _FEW_QUERIES:
            placed |= {place: record.value for place, record in calls if isinstance(record.value, Result)}
        else:
            _merge(tables, _stacked(calls))
    queries = [_as_table(result, place) for place, result in placed.items() if not result.standing_findings]
    queries = queries[-_MOST_OF_PROGRAMS:]
    worked: list[Citation] = []
    for table in queries if output else ():
        if records[table.place].by_program:
            worked += rework(_as_result(_widened(table, queries), queries), output)[1]
    for table in tables:
        result, numbers = rework(_as_result(_widened(table, queries), queries), output)
        result = _narrowed(result, table, [name for query in queries for name in query.columns])
        worked += numbers
        is_aside = len(table.rows) == 1 and not records[table.place].by_program  # a look-up, beside the query
        placed[table.place - len(records) * is_aside] = replace(result, title=_title(table, result, failures))
    surplus = [p for p in sorted(placed) if records[p].by_program][:-_MOST_OF_PROGRAMS]
    return [placed[place] for place in sorted(placed.keys() - surplus)], worked


def _stacked(calls: list[tuple[int, Record]]) -> Table:
    records = [record for _, record in calls]
    results = [record.value for record in records if isinstance(record.value, Result)]
    labels = [_asked(record) for record in records]
    # What is the same in every query tells no row from another, but its period says when they all are.
    same = {name for name, value in labels[0].items() if results and all(given.get(name) == value for given in labels)}
    rows, names = [], set()
    for record, given in zip(records, labels, strict=True):
        kept = {name: value for name, value in given.items() if name not in same - {"period"}}
        for row in _cells(record.value) if isinstance(record.value, Result) else record.value:
            rows.append(kept | row)
            names |= {name for name, value in kept.items() if row.get(name, value) == value}
    is_cut, units = (
        len(rows) > MOST_ROWS or any(result.truncated for result in results),
        results[0].units if results else {},
    )
    return Table(
        rows[:MOST_ROWS], max(place for place, _ in calls), (records[0].tool,), frozenset(names), is_cut, units
    )


def _asked(record: Record) -> Cells:
    if record.tool == "run_sql":
        return literals_in(record.arguments["sql"])
    arguments = dict(record.arguments)
    for wanted in (arguments.pop("filters", None) or ()) if record.tool == "query_metrics" else ():
        arguments[f"{'not ' * bool(wanted.get('exclude'))}{wanted['dimension']}"] = wanted["values"]
    return labels_of(arguments)


def _merge(tables: list[Table], new: Table) -> None:
    for index, table in enumerate(tables):
        if both := joined(table, new, keeps_all=True):
            tables[index] = both
            return
    tables.append(new)


def _widened(table: Table, queries: Sequence[Table]) -> Table:
    """With what queries found about the same things, such as the names and prices that go with product codes."""
    for query in queries:
        if query is not table:
            table = joined(table, query, keeps_all=False) or table
    return table


def _narrowed(result: Result, table: Table, lent: list[str]) -> Result:
    """Of the queries' columns, only a name and those that a formula needs. Here they lack their period and filters."""
    borrowed = [n for n, name in enumerate(result.columns) if name in lent and name not in table.columns]
    names = [n for n in borrowed if any(isinstance(row[n], str) and number_in(row[n]) is None for row in result.rows)]
    return result_with(
        result,
        [n for n, name in enumerate(result.columns) if n not in borrowed or n in names[:1] or name in result.title],
    )


def _as_table(result: Result, place: int) -> Table:
    return Table(_cells(result), place, is_cut=result.truncated, units=result.units)


def _cells(result: Result) -> list[Cells]:
    return [dict(zip(result.columns, row, strict=True)) for row in result.rows]


def _as_result(table: Table, queries: Sequence[Table]) -> Result:
    columns = {name: table.values(name) for name in table.columns}
    for name in table.labels & columns.keys():
        found = {value for query in queries for value in query.values(name) if isinstance(value, str | int)}
        columns[name] = [value if value in found else as_label(name, value) for value in columns[name]]
    names = sorted(columns, key=lambda name: any(number_in(value) is not None for value in columns[name]))
    rows = list(zip(*(columns[name] for name in names), strict=True))
    return Result("", names, rows, table.is_cut, units=table.units)


def _title(table: Table, result: Result, failures: Counter[str]) -> str:
    tools = list(dict.fromkeys(table.tools))
    failed = sum(failures[tool] for tool in tools)
    parts = [f"From {listing(tools)}", f"calls that failed: {failed}" if failed else "", result.title]
    return "; ".join(filter(None, parts))
