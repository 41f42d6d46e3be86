"""Finds the values of a series that its trend and its season do not account for."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit  # type: ignore[import-untyped]

Values = NDArray[np.float64]

_FALSE_ALARMS = 0.03  # the chance of one at each turn of the search
_SLIGHT = 0.05  # of the expected value
_MOST = 0.15  # of the periods


def find_outliers(history: Sequence[float], season: int, bend_every: int) -> tuple[list[float], list[int]]:
    """What was to be expected of each period, and the places of those far from it. The trend may bend."""
    values = np.array(history, dtype=float)
    # Seasons and surprises are mostly in proportion. The offset keeps a zero from outweighing all else.
    offset = 0.25 * values.mean() if values.min() >= 0 < values.mean() else None
    scaled = values if offset is None else np.log(values + offset)
    design, kept = _design(len(values), season, bend_every), np.ones(len(values), dtype=bool)
    removed: list[int] = []
    sure = 0
    # Two outliers can hide each other, so the search goes on past one that is not sure.
    for _ in range(max(1, int(_MOST * len(values)))):
        scores, freedom = _surprises(design, scaled, kept, season)
        if freedom < 4:
            break
        worst = int(scores.argmax())
        chance = _FALSE_ALARMS / (2 * kept.sum())
        removed.append(worst)
        kept[worst] = False
        sure = len(removed) if scores[worst] > stdtrit(freedom, 1 - chance) else sure
    kept[removed[sure:]] = True
    expected = design @ _solver(design, kept, season) @ scaled[kept]
    expected = expected if offset is None else np.maximum(0, np.exp(expected) - offset)
    found = [place for place in removed[:sure] if abs(values[place] - expected[place]) > _SLIGHT * abs(expected[place])]
    return list(map(float, expected)), found


def _design(count: int, season: int, bend_every: int) -> Values:
    times = np.arange(count)
    knots = np.linspace(0, count - 1, max(1, round(count / bend_every)) + 1)
    trend = [np.interp(times, knots, np.eye(len(knots))[n]) for n in range(len(knots))]
    return np.column_stack([*trend, *(times % season == place for place in range(season))]).astype(float)


def _solver(design: Values, kept: NDArray[np.bool_], season: int) -> Values:
    # A slight pull towards no season: of two Marches that disagree, the one further from the trend is the odd one.
    pull = np.diag([1e-9] * (design.shape[1] - season) + [1e-3] * season)
    return np.asarray(np.linalg.solve(design[kept].T @ design[kept] + pull, design[kept].T), dtype=np.float64)


def _surprises(design: Values, values: Values, kept: NDArray[np.bool_], season: int) -> tuple[Values, float]:
    """How far each kept value lies from a fit that leaves it out, in that fit's standard errors."""
    hat = design[kept] @ _solver(design, kept, season)
    misses, room = values[kept] - hat @ values[kept], 1 - np.diag(hat)
    freedom = float(room.sum()) - 1
    own = misses**2 / np.maximum(room, 1e-12)
    others = np.maximum(((misses**2).sum() - own) / max(freedom, 1), 1e-12 * (values**2).mean() + 1e-300)
    scores = np.zeros(len(values))
    scores[kept] = np.where(room > 0.05, np.sqrt(own / others), 0)  # the only March has nothing to be judged by
    return scores, freedom
