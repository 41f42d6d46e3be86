"""Runs salesagent beside its peers, and prints a table of the goals: python -m benchmarks.peers --cache FOLDER

It needs Python 3.11, the last that PandasAI supports, on Linux or macOS. It exits with 1 if a goal is missed.
"""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.peers.model import OffScript
from benchmarks.peers.products import HERE, PRODUCTS
from benchmarks.peers.rows import all_rows
from benchmarks.peers.running import Bench
from benchmarks.peers.table import markdown


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.peers", description=__doc__)
    parser.add_argument("--cache", type=Path, required=True, help="where the four environments are kept (2 GB)")
    parser.add_argument("--repeats", type=int, default=3, help="runs behind each median, 35 s each (default: 3)")
    given = parser.parse_args()
    given.cache = given.cache.resolve()
    if sys.version_info[:2] != (3, 11) or os.name != "posix":
        parser.error("This needs Python 3.11, on Linux or macOS.")
    if given.cache.is_relative_to(HERE.parents[1]):
        parser.error("--cache must name a folder outside the checkout.")
    if given.repeats < 1:
        parser.error("--repeats must be 1 or more.")
    return given


def main() -> None:
    given, rows = options(), []
    for product in PRODUCTS:
        print(f"Installing {product.title}...", file=sys.stderr)
        try:
            product.install(given.cache)
        except subprocess.CalledProcessError:
            sys.exit(f"pip could not install {product.title}. Its reason is above.")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(given.cache, Path(scratch))
        shutil.rmtree(bench.logs, ignore_errors=True)
        print(f"Measuring. Requests and outputs go to {bench.logs}.", file=sys.stderr)
        try:
            for row in all_rows(bench, given.repeats):
                print(f"  {row.title}", file=sys.stderr)
                rows.append(row)
        except OffScript as problem:
            sys.exit(str(problem))
    print(markdown(rows))
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"
    print(f"\n{machine}. Times are medians of {given.repeats}, unless marked.")
    sys.exit(any(row.holds is False for row in rows))


if __name__ == "__main__":
    main()
