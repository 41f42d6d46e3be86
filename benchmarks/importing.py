"""Imports a CSV file, against pandas.read_csv and to_sql: python benchmarks/importing.py [--lines N]

Each load is a process of its own, timed from its start, so that its peak memory is its own. Needs Linux or macOS.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import duckdb

PANDAS = """
import pandas, sqlite3, sys
pandas.read_csv(sys.argv[1]).to_sql("sales", sqlite3.connect(sys.argv[2]), index=False)
"""
SALES = """
SELECT 100000 + i // 3 AS order_id, DATE '2023-01-01' + CAST(i * 1095 // {lines} AS int) AS order_date,
    'Customer ' || hash(i // 3) % 9000 AS customer,
    ['North', 'South', 'East', 'West'][1 + CAST(hash(i // 3) % 4 AS int)] AS region,
    'Product ' || hash(i) % 300 AS product,
    ['Tents', 'Boots', 'Winter Sports'][1 + CAST(hash(i) % 3 AS int)] AS category,
    1 + hash(i + 1) % 9 AS quantity, CAST(hash(i + 2) % 50000 / 100 AS decimal(9, 2)) AS unit_price,
    quantity * unit_price AS amount
FROM range({lines}) AS numbers (i)
"""


def measure(name: str, target: Path, *arguments: object, runs: int = 3) -> tuple[float, float]:
    """The best run's seconds and peak megabytes."""
    found = []
    for _ in range(runs):
        started = time.perf_counter()
        process = subprocess.Popen([sys.executable, *map(str, arguments), target], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            sys.exit(f"{name} failed.")
        megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
        found.append((time.perf_counter() - started, usage.ru_utime + usage.ru_stime, megabytes))
        target.unlink()
    seconds, cpu, megabytes = min(found)
    print(f"{seconds:7.2f} s {cpu:7.2f} s CPU {megabytes:6,.0f} MB  {name}", flush=True)
    return seconds, megabytes


def write_sales(file: Path, lines: int) -> None:
    with duckdb.connect(config={"memory_limit": "100MB", "threads": 1}) as connection:  # a child starts at this size
        connection.sql(SALES.format(lines=lines)).write_csv(str(file))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=3_000_000)
    lines = parser.parse_args().lines
    with tempfile.TemporaryDirectory() as name:
        file, target = Path(name) / "sales.csv", Path(name) / "sales.duckdb"
        importing = ("-m", "salesagent", "import", file, "--into")
        write_sales(file, lines)
        theirs, _ = measure(f"pandas, {lines:,} lines", Path(name) / "sales.sqlite", "-c", PANDAS, file)
        ours, memory = measure(f"salesagent import, {lines:,} lines", target, *importing)
        write_sales(file, 10 * lines)
        _, more_memory = measure(f"salesagent import, {10 * lines:,} lines", target, *importing, runs=1)
    print(f"{theirs / ours:.1f}x as fast as pandas; {more_memory / memory:.2f}x the memory at ten times the size")


if __name__ == "__main__":
    main()
