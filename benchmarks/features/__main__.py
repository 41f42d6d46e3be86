"""python -m benchmarks.features --data FOLDER

"First" is a feature's first run in Python, which starts with no cache. The others follow it, and the command line's
time includes the start of the process. A cell whose text differs from the first at its size fails the run.
"""

import argparse
import math
import os
import re
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import zip_longest
from pathlib import Path

from benchmarks.features.data import ENGINES, TODAY, Databases
from benchmarks.features.interfaces import FEATURES, INTERFACES

_NUMBER = re.compile(r"(\d+(?:,\d{3})*(?:\.\d+)?)")


class Cells:
    """Times features at one size, and holds each to what it gave the first time."""

    def __init__(self, problems: list[str]) -> None:
        self._problems = problems
        self._expected: dict[str, str] = {}

    def cell(self, feature: str, work: Callable[[], str], where: str) -> tuple[float, str]:
        started = time.perf_counter()
        try:
            text = work()
        except Exception as error:
            self._problems.append(f"{where}: {error}")
            return math.inf, "**timed out**" if "was stopped after" in str(error) else "**failed**"
        seconds = time.perf_counter() - started
        if difference := next(differences(self._expected.setdefault(feature, text), text), None):
            self._problems.append(f"{where}: {difference}")
        return seconds, f"{seconds:.2f}{' **differs**' if difference else ''}"


def differences(expected: str, found: str) -> Iterator[str]:
    """Engines add in different orders, so an amount may be a cent apart, and a forecast a little more."""
    for place, pair in enumerate(zip_longest(_NUMBER.split(expected), _NUMBER.split(found), fillvalue="0")):
        numbers = (float(part.replace(",", "")) for part in pair)
        is_close = place % 2 and math.isclose(*numbers, rel_tol=1e-7, abs_tol=0.011)
        if pair[0] != pair[1] and not is_close:
            start = max(0, len(os.path.commonprefix(pair)) - 40)  # noqa: RUF071  they are no paths
            yield f"expected {pair[0][start : start + 120]!r}, found {pair[1][start : start + 120]!r}"


def rows(db: str, title: str, cells: Cells, options: argparse.Namespace) -> Iterator[list[str]]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        os.environ |= {"SALESAGENT_HOME": str(folder), "SALESAGENT_MODEL": "none", "SALESAGENT_TODAY": TODAY}
        offered = {name: stack.enter_context(opening(db, folder)) for name, opening in INTERFACES.items()}
        slow = 0
        for feature in options.features:
            seconds, first = cells.cell(feature, offered["Python"][feature], f"{title}, {feature}, first")
            names = [name for name in offered if feature in offered[name]]
            shown = dict.fromkeys(offered, "") | dict.fromkeys(names, "-")
            if seconds >= options.slow:
                names, slow = [names[1 + slow % (len(names) - 1)]], slow + 1
            for name in names:
                shown[name] = cells.cell(feature, offered[name][feature], f"{title}, {feature}, {name}")[1]
            yield [feature, first, *shown.values()]


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that keeps the databases: 5 GB in all")
    parser.add_argument("--lines", type=int, nargs="+", default=[100_000, 1_000_000, 10_000_000])
    parser.add_argument("--engines", nargs="+", default=ENGINES, choices=ENGINES)
    parser.add_argument("--features", nargs="*", default=FEATURES, choices=FEATURES, help="none: only build the data")
    parser.add_argument(
        "--slow",
        type=float,
        default=math.inf,
        metavar="SECONDS",
        help="a feature that first takes longer is repeated through only one other interface, each in turn",
    )
    options, problems = parser.parse_args(), []
    head = ["Engine", "Lines", "Feature", "First", *INTERFACES]
    print(f"| {' | '.join(head)} |\n{'|---' * len(head)}|", flush=True)
    with Databases(options.data) as databases:
        for lines in options.lines:
            cells = Cells(problems)
            for engine in options.engines:
                for row in rows(databases.get(engine, lines), f"{engine}, {lines:,} lines", cells, options):
                    print(f"| {engine} | {lines:,} | {' | '.join(row)} |", flush=True)
    print("", *problems or ["Every interface and engine gave the same text and figures."], sep="\n")
    sys.exit(bool(problems))


if __name__ == "__main__":
    main()
