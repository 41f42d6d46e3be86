"""Scores the analyses on made-up data with known answers: python benchmarks/analyses.py [--trials N] [PART...]"""

import argparse
import sys
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).parent.parent))

from salesagent.analysis.methods import predict
from salesagent.analysis.outliers import find_outliers
from tests.analysis import planted
from tests.analysis.planted import holds

AHEAD = 6


def forecasts(trials: int, _: Path) -> None:
    print(f"Held-out values within the 80% range, {AHEAD} months ahead, and the error against seasonal naive's")
    cases = [(shape, [24, 36, 48, 60]) for shape in planted.SHAPES]
    for shape, lengths in cases + [(None, [length]) for length in (18, 24, 36, 60)]:
        inside, sums, missed, naive = Counter[int](), 0, 0.0, 0.0
        for seed in range(trials):
            length, own = lengths[seed % len(lengths)], shape or planted.SHAPES[seed % len(planted.SHAPES)]
            values = planted.monthly_series(seed, own, length + AHEAD)
            found, actual = predict(values[:length], 12, AHEAD), values[length:]
            inside.update(n for n in range(AHEAD) if holds(found, [0] * n + [1], actual[n]))
            sums += holds(found, [1] * AHEAD, sum(actual))
            missed += abs(found.values - actual).sum()
            naive += sum(abs(value - values[length + n - 12]) for n, value in enumerate(actual))
        print(
            f"  {shape or f'all, {lengths[0]} months':24}months {inside.total() / trials / AHEAD:4.0%}"
            f"  (first {inside[0] / trials:4.0%}, last {inside[AHEAD - 1] / trials:4.0%})"
            f"  their sum {sums / trials:4.0%}  error {missed / naive:.2f}"
        )


def causes(trials: int, folder: Path) -> None:
    print("Planted causes that come first, in about 1,500 random orders a month")
    for dimensions in [*planted.CAUSES, ()]:
        right = 0
        for seed in range(trials):
            rows, cause = planted.with_a_cause(seed, dimensions=dimensions)
            with planted.tools_on(folder, rows) as tools:
                found = tools.explain_change()
            first = set(found.results[-1].rows[0][0].split(" / "))
            right += first == cause if dimensions else "What stands out" not in found.text
        print(f"  {' and '.join(dimensions) or 'none, and none is claimed':28}{right} of {trials}")


def calls(trials: int, folder: Path) -> None:
    listed, made = Counter[str](), Counter[str]()
    for seed in range(trials):
        rows = planted.customers_with_habits(seed)
        made.update(name.split()[0] for name in {row[2] for row in rows})
        with planted.tools_on(folder, rows) as tools:
            listed.update(row[0].split()[0] for row in tools.customers_to_call(100).results[-1].rows)
    print("Customers listed to call")
    for fate in ("lapsed", "shrinking", "steady"):
        print(f"  {fate:12}{listed[fate]:,} of {made[fate]:,}")


def outliers(trials: int, _: Path) -> None:
    print("Unusual months: one that was halved or doubled is found, and an ordinary series has none")
    for shape in planted.SHAPES:
        found = quiet = 0
        for seed in range(trials):
            values, random = planted.monthly_series(seed, shape, 24 + seed % 4 * 12), Random(seed)
            quiet += not find_outliers(values, 12, 30)[1]
            values[month := random.randrange(len(values))] *= random.choice([0.5, 2])
            found += month in find_outliers(values, 12, 30)[1]
        print(f"  {shape:24}found {found / trials:4.0%}  quiet {quiet / trials:4.0%}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (forecasts, causes, calls, outliers)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=", ".join(parts))
    parser.add_argument("--trials", type=int, default=100)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.parts or parts:
            parts[name](options.trials, Path(scratch))
