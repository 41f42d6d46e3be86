"""Times the built-in review from process start, in each format: python benchmarks/reports.py [--lines N | --db FILE]"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

QUESTION = "What was revenue by region last quarter?"


def timed(home: Path, *arguments: object, runs: int = 3) -> tuple[float, float]:
    """The median seconds on the clock, and on the processors."""
    line = [sys.executable, "-m", "salesagent", *map(str, arguments)]
    environment = {**os.environ, "SALESAGENT_HOME": str(home), "SALESAGENT_MODEL": "none"}
    times = []
    for _ in range(runs):
        started, used = time.perf_counter(), sum(os.times()[2:4])
        subprocess.run(line, env=environment, check=True, capture_output=True)
        times.append((time.perf_counter() - started, sum(os.times()[2:4]) - used))
    return statistics.median(wall for wall, _ in times), statistics.median(cpu for _, cpu in times)


def review(name: str, folder: Path, *source: object) -> None:
    home = Path(tempfile.mkdtemp(dir=folder))
    rows = {"pdf, first run": timed(home, "report", *source, "-o", folder / "review.pdf", runs=1)}
    rows["one question"] = _, question = timed(home, "ask", QUESTION, *source)
    for ending in ("pdf", "html", "xlsx", "md"):
        rows[ending] = timed(home, "report", *source, "-o", folder / f"review.{ending}")
    print(f"{name:20}{'wall':>8}{'CPU':>8}{'CPU against one question':>28}")
    for what, (wall, cpu) in rows.items():
        print(f"  {what:18}{wall:6.2f} s{cpu:6.2f} s{f'{cpu / question:.1f}x' if question else '':>28}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=10_000_000)
    parser.add_argument("--db", type=Path, help="a large demo that is already built")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        review("The demo", folder)
        if not (large := options.db):
            timed(folder, "demo", "--into", large := folder / "large.duckdb", "--lines", options.lines, runs=1)
        review(large.name if options.db else f"{options.lines:,} lines", folder, "--db", large)


if __name__ == "__main__":
    main()
