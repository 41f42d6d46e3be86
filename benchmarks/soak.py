"""Runs the faults and the fuzzers again and again in one process: python benchmarks/soak.py [--minutes N] [--seed N]

Each round has the next seed. It prints what the process holds after each round, and stops at the first failure.
Then it tries the limits at their full size, once. That takes some minutes more, 5 GB of memory and 2 GB of disk.
"""

import argparse
import gc
import os
import subprocess
import sys
import time
from itertools import count, pairwise
from pathlib import Path

import psutil
import pytest

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT))

from tests.faults.resources import held  # noqa: E402


class Soak:
    """A pytest plug-in that takes the place of its loop over the tests."""

    def __init__(self, minutes: float, seed: int) -> None:
        self._seconds, self._seed = 60 * minutes, seed

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        started, tests = time.monotonic(), session.items
        print(*(f"{name:>12}" for name in ("minutes", "seed", "memory, MB", *held())))
        _print_holdings(0, "")
        for seed in count(self._seed):
            os.environ["FAULTS_SEED"] = str(seed)
            # With a next test always named, the database server and the other shared fixtures stay up.
            for test, following in pairwise([*tests, tests[0] if len(tests) > 1 else None]):
                test.ihook.pytest_runtest_protocol(item=test, nextitem=following)
                if session.testsfailed:
                    print(f'To repeat it: FAULTS_SEED={seed} pytest "{test.nodeid}"')
                    return True
                if time.monotonic() - started >= self._seconds:
                    break
            _print_holdings(seconds := time.monotonic() - started, seed)
            if seconds >= self._seconds:
                break
        return True

    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, str] | None:
        return ("passed" * (report.when == "call"), "", "") if report.passed else None  # no dots in the table


def _print_holdings(seconds: float, seed: object) -> None:
    gc.collect()
    megabytes = psutil.Process().memory_info().rss // 10**6
    print(*(f"{n:>12}" for n in (f"{seconds / 60:.1f}", seed, megabytes, *map(len, held().values()))), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--seed", type=int, default=1, help="of the first round")
    parser.add_argument("--only", default="", help="tests with this in their name, such as: fuzzing. No full sizes")
    given = parser.parse_args()
    options = [str(ROOT / "tests" / "faults"), "-k", given.only, "--tb=short", "-o", "console_output_style=classic"]
    if (status := pytest.main(options, plugins=[Soak(given.minutes, given.seed)])) or given.only:
        sys.exit(status)
    sys.exit(
        subprocess.call([sys.executable, "-m", "pytest", ROOT / "tests" / "faults" / "full_size.py", "--tb=short"])
    )
