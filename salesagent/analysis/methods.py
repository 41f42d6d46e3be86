"""Forecasting methods, and the rolling backtest that chooses one and sizes its intervals."""

import math
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit  # type: ignore[import-untyped]
from statsmodels.tsa.holtwinters import ExponentialSmoothing  # type: ignore[import-untyped]

Values = NDArray[np.float64]
Method = Callable[[Values, int, int], Values]  # history, the season's length, and how many periods ahead

LEVEL = 0.8
_MOST_ORIGINS = 16
_TRIED_STEPS = 8  # not those asked for, so that a period's range is the same in every answer
_JUDGED_STEPS = 6
_NEARLY = 1.3  # of the least error


@dataclass(frozen=True)
class Prediction:
    method: str
    baseline: str
    errors: dict[str, float]  # of each method in the backtest, as a share of the actual values
    origins: int
    values: Values
    margins: Values  # about half the width of each interval
    doubts: Values  # how far the methods that did nearly as well lie from this one
    is_relative: bool
    correlation: float  # between the errors of two periods

    def total(self, shares: Sequence[float]) -> tuple[float, float, float]:
        """Of these shares of the first periods, with its low and high. A part of a period is less sure than all."""
        parts = np.array(shares, dtype=float)
        value, margins = float(self.values[: len(parts)] @ parts), self.margins[: len(parts)] * np.sqrt(parts)
        margin = float(np.sqrt(self.correlation * margins.sum() ** 2 + (1 - self.correlation) * (margins**2).sum()))
        margin = math.hypot(margin, float(self.doubts[: len(parts)] @ parts))
        if self.is_relative and margin < value:  # then half is as likely as double
            return value, value * math.exp(-margin / value), value * math.exp(margin / value)
        return value, value - margin, value + margin


def predict(history: Sequence[float], season: int, steps: int) -> Prediction:
    """The history must be some periods longer than the season. A season of 1 is none."""
    values = np.array(history, dtype=float)
    count = len(values)
    methods = _methods(season)
    first = max(count - _MOST_ORIGINS, min(season + season // 2, count - 6), season, count // 3)
    reach = min(_TRIED_STEPS, count - first)
    actual = np.array([np.pad(values[at:], (0, reach), constant_values=np.nan)[:reach] for at in range(first, count)])
    tried = {
        name: np.array([method(values[:at], season, reach) for at in range(first, count)])
        for name, method in methods.items()
    }
    size = float(np.nansum(np.abs(actual[:, :_JUDGED_STEPS]))) or 1.0
    errors = {name: float(np.nansum(np.abs(actual - f)[:, :_JUDGED_STEPS])) / size for name, f in tried.items()}
    best = min(errors, key=lambda name: round(errors[name], 9))
    ahead = methods[best](values, season, steps)
    # Where the values are far from zero, errors grow with them.
    is_relative = _is_well_above_zero(values) and min(tried[best].min(), ahead.min()) > 0
    misses = np.log(actual / tried[best]) if is_relative else actual - tried[best]
    spread, correlation = _spread(misses, steps)
    margins = spread * (ahead if is_relative else 1) * stdtrit(len(misses), (1 + LEVEL) / 2)
    close = [name for name in errors if name != best and errors[name] < _NEARLY * errors[best]]
    doubts = np.mean([np.abs(methods[name](values, season, steps) - ahead) for name in close] or [0 * ahead], axis=0)
    return Prediction(best, next(iter(methods)), errors, len(misses), ahead, margins, doubts, is_relative, correlation)


def _methods(season: int) -> dict[str, Method]:
    """The baseline comes first, and wins a tie."""
    methods: dict[str, Method] = {"seasonal naive" if season > 1 else "naive": _seasonal_naive}
    methods["exponential smoothing"] = partial(_smoothed, trend=False, seasonal=False)
    methods["exponential smoothing with trend"] = partial(_smoothed, trend=True, seasonal=False)
    if season > 1:
        methods["exponential smoothing with season"] = partial(_smoothed, trend=False, seasonal=True)
        methods["exponential smoothing with trend and season"] = partial(_smoothed, trend=True, seasonal=True)
    return methods


def _seasonal_naive(values: Values, season: int, steps: int) -> Values:
    return np.resize(values[-season:], steps)


def _smoothed(values: Values, season: int, steps: int, *, trend: bool, seasonal: bool) -> Values:
    """Takes out the season and a straight line, smooths what is left, and puts both back."""
    count, is_relative = len(values), _is_well_above_zero(values)
    times = np.arange(count + steps)
    pattern = _pattern(np.log(values) if is_relative else values, season if seasonal else 1)
    pattern = pattern[times % len(pattern)]
    adjusted = values / np.exp(pattern[:count]) if is_relative else values - pattern[:count]
    line = times * (np.polyfit(times[:count], adjusted, 1)[0] if trend else 0.0)
    ahead = _level(adjusted - line[:count]) + line[count:]
    ahead = ahead * np.exp(pattern[count:]) if is_relative else ahead + pattern[count:]
    return np.maximum(ahead, 0.0) if values.min() >= 0 else ahead


def _pattern(values: Values, season: int) -> Values:
    """What each place in the season adds, apart from growth."""
    if season == 1:
        return np.zeros(1)
    growth = np.mean(values[season:] - values[:-season]) / season if len(values) > season else 0
    level = values - growth * np.arange(len(values))
    pattern = np.array([level[place::season].mean() for place in range(season)])
    return np.asarray(pattern - pattern.mean())


def _level(values: Values) -> float:
    middle, scale = values.mean(), values.std()
    if scale <= 1e-9 * abs(middle):
        return float(middle)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # a fit that has not converged is judged by the backtest like any other
        model = ExponentialSmoothing((values - middle) / scale, initialization_method="known", initial_level=0.0)
        fitted = model.fit(use_brute=False)
    return float(fitted.level[-1] * scale + middle)


def _is_well_above_zero(values: Values) -> bool:
    return bool(values.min() > 0.1 * np.median(values) > 0)


def _spread(misses: Values, steps: int) -> tuple[Values, float]:
    """The error to expect at each step, from the backtest's misses by origin and step, and how far two go together."""
    known = ~np.isnan(misses)
    step = np.broadcast_to(np.arange(misses.shape[1]), misses.shape)[known]
    squares = misses[known] ** 2
    # Too few misses are far ahead to judge each step alone, so the variance is a line that does not fall.
    slope = float(np.clip(np.polyfit(step, squares, 1)[0], 0.01 * squares.mean(), squares.mean() / (1 + step.mean())))
    variances = np.maximum(squares.mean() + slope * (np.arange(steps) - step.mean()), squares[step == 0].mean())
    sums, own, counts = np.nansum(misses, axis=1), np.nansum(misses**2, axis=1), known.sum(axis=1)
    together = (sums**2 - own).sum() / (counts * (counts - 1)).sum() / (squares.mean() or 1)
    return np.sqrt(variances), float(np.clip(together, 0.15, 0.9))
