"""The figure check: every number in a model's prose must trace to a result or to the question."""

from salesagent.checks.figures.check import FigureCheck, Miss, check_figures

__all__ = ["FigureCheck", "Miss", "check_figures"]
