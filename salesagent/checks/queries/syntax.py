"""Small readings of an expression, as the guard's parser leaves it: calls keep their written names."""

from collections.abc import Iterator

from sqlglot import exp

from salesagent.database.dialect import words

SUMS = words("sum total avg")
EXTREMES = words("min max")
RANGES = (exp.LT, exp.LTE, exp.GT, exp.GTE, exp.Between)
_OTHER_AGGREGATES = words("""
    count group_concat string_agg median mode percentile percentile_cont percentile_disc stddev stddev_pop
    stddev_samp variance var_pop var_samp corr covar_pop covar_samp bool_and bool_or every bit_and bit_or any_value
    approx_count_distinct approx_distinct approx_percentile approx_quantile approx_top_k arbitrary arg_max arg_max_null
    arg_min arg_min_null argmax argmin bit_xor count_if countif entropy first geomean geometric_mean histogram kurtosis
    last list listagg mad max_by min_by product quantile quantile_cont quantile_disc sem skewness wavg weighted_avg
""")


def bare(node: exp.Expr) -> exp.Expr:
    while isinstance(node, exp.Paren):
        node = node.this
    return node


def user_of(node: exp.Expr) -> tuple[exp.Expr | None, exp.Expr]:
    """What takes this value, and the value with the brackets around it."""
    while isinstance(node.parent, exp.Paren):
        node = node.parent
    return node.parent, node


def call_name(node: exp.Expr | None) -> str:
    """Empty for anything but a call."""
    if isinstance(node, exp.Anonymous):
        return node.name.lower()
    return node.sql_name().lower() if isinstance(node, exp.Func) else ""


def arguments(call: exp.Expr) -> list[exp.Expr]:
    return call.expressions if isinstance(call, exp.Anonymous) else list(call.iter_expressions())


def literal_text(node: exp.Expr) -> str | None:
    """The text of 'x', also under a cast."""
    node = bare(node.this if isinstance(node, exp.Cast) else node)
    return node.name if node.is_string else None


def window_of(call: exp.Expr) -> exp.Window | None:
    wrapped = call.parent if isinstance(call.parent, exp.Filter) else call
    return wrapped.parent if isinstance(wrapped.parent, exp.Window) and wrapped.arg_key == "this" else None


def is_aggregate(node: exp.Expr) -> bool:
    """Whether it folds a group into one value. With OVER, or as min(a, b), it does not."""
    name = call_name(node)
    if name in EXTREMES:
        folds = len(arguments(node)) == 1
    else:
        folds = name in SUMS or name in _OTHER_AGGREGATES or name.endswith("_agg") or "_group_" in name
        folds |= name.startswith("regr_")
    return folds and window_of(node) is None


def is_fold(node: exp.Expr) -> bool:
    """An aggregate, or one with its FILTER or WITHIN GROUP."""
    return is_aggregate(node.this if isinstance(node, exp.Filter | exp.WithinGroup) else node)


def is_row_value(node: exp.Expr) -> bool:
    """Whether one row is enough to work it out."""
    return not any(isinstance(part, exp.Window) or is_aggregate(part) for part in node.walk())


def ancestors(node: exp.Expr) -> Iterator[exp.Expr]:
    while node.parent:
        node = node.parent
        yield node


def split(node: exp.Expr | None, connector: type[exp.Binary] = exp.And) -> list[exp.Expr]:
    """The parts of a chain of ANDs, or of another operator."""
    parts, pending = [], [node] if node else []
    while pending:
        part = bare(pending.pop())
        if isinstance(part, connector):
            pending += [part.right, part.left]
        else:
            parts.append(part)
    return parts


def branches(node: exp.Expr) -> list[tuple[exp.Expr | None, exp.Expr]]:
    """The tests and values of a CASE or an iif(), with no test for the last resort. Empty for anything else."""
    found: list[tuple[exp.Expr | None, exp.Expr | None]] = []
    if isinstance(node, exp.Case):
        for arm in node.args["ifs"]:
            test = exp.EQ(this=enclosed(node.this), expression=enclosed(arm.this)) if node.this else arm.this
            found.append((test, arm.args["true"]))
        found.append((None, node.args.get("default")))
    elif isinstance(node, exp.If) and not isinstance(node.parent, exp.Case):
        found = [(node.this, node.args["true"]), (None, node.args.get("false"))]
    elif call_name(node) == "iif" and len(node.expressions) == 3:
        found = [(node.expressions[0], node.expressions[1]), (None, node.expressions[2])]
    return [(test, value) for test, value in found if value is not None]


def value_parts(node: exp.Expr) -> Iterator[exp.Expr]:
    """The node and all below it, apart from the tests that only choose a value."""
    yield node
    if arms := branches(node):
        below = [value for _, value in arms]
    else:
        below = [node.this] if isinstance(node, exp.Filter | exp.Window) else list(node.iter_expressions())
    for child in below:
        yield from value_parts(child)


def guards(node: exp.Expr) -> list[exp.Expr]:
    """What must hold of a row for this part of an expression to count, by the CASEs and the FILTER around it."""
    path = [node, *ancestors(node)]
    on_path = set(map(id, path))
    found = []
    for step in path[1:]:
        if isinstance(step, exp.Filter) and id(step.this) in on_path:
            found.append(step.expression.this)
        passed: list[exp.Expr] = []
        for test, value in branches(step):
            if id(value) in on_path:
                found += passed + ([test] if test else [])
            elif test:
                passed.append(exp.Not(this=call("coalesce", test, exp.false())))
    return [test for test in found if is_row_value(test)]


def label_of(node: exp.Expr) -> str:
    """The name that the query gives to the nearest result column that holds this node."""
    return next((step.meta["label"] for step in (node, *ancestors(node)) if "label" in step.meta), "")


def enclosed(node: exp.Expr) -> exp.Expr:
    """A copy that can stand inside any operator."""
    return node.copy() if isinstance(node, exp.Column | exp.Literal | exp.Paren) else exp.Paren(this=node.copy())


def call(name: str, *values: exp.Expr) -> exp.Expr:
    return exp.Anonymous(this=name, expressions=[value.copy() for value in values])


def flag(test: exp.Expr) -> exp.Expr:
    """1 where the test holds, and 0 elsewhere."""
    return exp.Case(ifs=[exp.If(this=test.copy(), true=exp.Literal.number(1))], default=exp.Literal.number(0))


def is_null(node: exp.Expr) -> exp.Expr:
    return exp.Is(this=enclosed(node), expression=exp.Null())


def is_present(node: exp.Expr) -> exp.Expr:
    return exp.Not(this=is_null(node))
