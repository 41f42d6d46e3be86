"""NOT IN meets a NULL."""

from collections.abc import Iterator

from sqlglot import exp

from salesagent.checks.queries.inspection import Inspection
from salesagent.checks.queries.model import Query, Rows, Source, query_of
from salesagent.checks.queries.syntax import is_null, is_row_value, user_of
from salesagent.results import Finding

_EFFECT = "NOT IN is never true against a list that holds NULL, so the filter passes no rows."


def not_in_null(inspection: Inspection) -> Iterator[Finding]:
    for node in inspection.nodes:
        if isinstance(node, exp.In) and isinstance(user_of(node)[0], exp.Not):
            listed = node.args.get("query")
        elif isinstance(node, exp.NEQ) and isinstance(node.right, exp.All):
            listed = node.right.this
        else:
            continue
        if any(isinstance(item, exp.Null) for item in node.expressions):
            yield Finding("not_in_null", f"{_EFFECT} Take NULL out of the list, and test for it with IS NOT NULL.")
        elif listed and (query := query_of(listed)) and len(query.names) == 1:
            yield from _check(inspection, query)


def _check(inspection: Inspection, query: Query) -> Iterator[Finding]:
    block = query.only_block
    if block and is_row_value(block.outputs[0]) and not (block.limit or block.having or block.qualify):
        rows, value = block.rows, block.outputs[0]
    else:
        source = Source("", query.names, query=query)
        rows, value = Rows.of(source), source.column(0)
    if inspection.prober.may_invent_nulls(rows, value):
        return
    reply = inspection.prober.witness(rows.narrowed(is_null(value)), "SELECT 1 FROM probed LIMIT 1")
    # A filter that passed rows has met no NULL, whatever a wider sample holds.
    if reply and (reply.confirmed or inspection.found_nothing):
        shown = inspection.show(query.blocks[0].outputs[0])
        yield Finding(
            "not_in_null",
            f"The subquery gives NULL for {shown} in some rows. {_EFFECT} "
            f"Use NOT EXISTS, or add {shown} IS NOT NULL to the subquery.",
            reply.confirmed,
        )
