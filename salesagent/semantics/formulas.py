"""Metrics that are arithmetic over other metrics."""

import ast
from collections.abc import Callable, Mapping

from salesagent.errors import Refused
from salesagent.semantics.model import Metric
from salesagent.spelling import did_you_mean

_OPERATORS: dict[type[ast.operator], str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}


def expand(name: str, metrics: Mapping[str, Metric], measure: Callable[[str], str], one: str = "1.0") -> str:
    """SQL for a metric's name or a formula, with `measure` giving that of each plain aggregate.

    `one` is the dialect's `fraction(1)`.
    """

    def named(text: str, within: tuple[str, ...]) -> str:
        if text in within:
            raise Refused(f"The metric {text} is defined in terms of itself.")
        if text not in metrics:
            raise Refused(f"There is no metric {text}.{did_you_mean(text, metrics)}")
        formula = metrics[text].formula
        return measure(text) if formula is None else walk(_parse(formula), (*within, text))

    def walk(node: ast.expr, within: tuple[str, ...]) -> str:
        match node:
            case ast.Name(id=text):
                return named(text, within)
            case ast.Constant(value=int() | float() as number):
                return str(number)
            case ast.UnaryOp(op=ast.USub()):
                return f"(0 - {walk(node.operand, within)})"
            case ast.BinOp(op=ast.Div()):
                return ratio_sql(walk(node.left, within), walk(node.right, within), one)
            case ast.BinOp() if type(node.op) in _OPERATORS:
                return f"({walk(node.left, within)} {_OPERATORS[type(node.op)]} {walk(node.right, within)})"
        raise Refused(f"`{ast.unparse(node)}` is not arithmetic. A formula has metrics, numbers, + - * / and brackets.")

    return named(name, ()) if name in metrics else walk(_parse(name), ())


def measures_in(name: str, metrics: Mapping[str, Metric]) -> list[str]:
    """The plain aggregates that a metric is made of."""
    found: dict[str, str] = {}
    expand(name, metrics, lambda measure: found.setdefault(measure, measure))
    return list(found)


def is_linear(name: str, metrics: Mapping[str, Metric]) -> bool:
    """Whether it only adds and subtracts its measures, so that it sums over groups if they do."""
    return not set(expand(name, metrics, lambda _: "m")) - set("m+-() ")


def unit_of(name: str, metrics: Mapping[str, Metric]) -> str:
    """In a formula that is not in the file, money over money is a share, and money over a count is money."""
    if name in metrics:
        return metrics[name].unit
    units = [metrics[part].unit for part in measures_in(name, metrics)] or ["number"]
    return "percent" if "/" in name and units[0] == units[-1] == "money" else units[0]


def ratio_sql(numerator: str, denominator: str, one: str) -> str:
    return f"({one} * {numerator} / nullif({denominator}, 0))"


def _parse(formula: str) -> ast.expr:
    try:
        return ast.parse(formula.strip(), mode="eval").body
    except (SyntaxError, ValueError):
        raise Refused(f"`{formula}` is neither a metric's name nor a formula such as `revenue / orders`.") from None
