"""Measures what the query checks add to a query's time.

python benchmarks/query_checks.py                       the shop's cases, on SQLite
python benchmarks/query_checks.py --rows 10000000       a made-up shop with that many order lines
python benchmarks/query_checks.py --postgres ...        on a throw-away PostgreSQL server
"""

import argparse
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path

from salesagent.checks.queries import check_query
from salesagent.database import Database, open_database
from salesagent.errors import QueryError, Refused
from salesagent.settings import load_settings

sys.path.insert(0, str(Path(__file__).parent.parent))

from tests.checks.queries.large_shop import CASES as LARGE_CASES
from tests.checks.queries.large_shop import large_shop
from tests.support.databases import CASES, create_sqlite, read_cases
from tests.support.postgres import find_binaries, running_server


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rows", type=int, help="order lines in the made-up shop")
    parser.add_argument("--no-keys", action="store_true", help="declare no keys and make no indexes")
    parser.add_argument("--postgres", action="store_true")
    options = parser.parse_args()
    if options.rows:
        script, cases = large_shop(options.rows, keys=not options.no_keys), LARGE_CASES
    else:
        script = (CASES / "shop.sql").read_text(encoding="utf-8")
        cases = [(case["expect"], case["sql"]) for case in read_cases("checks.jsonl")]
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="salesagent-benchmark-")))
        if options.postgres:
            made = stack.enter_context(running_server(find_binaries())).create(f"{script}; ANALYZE")
        else:
            made = create_sqlite(folder / "shop.sqlite", script)
        settings = load_settings(home=folder / "home", query_timeout=600)
        database = stack.enter_context(closing(open_database(made.url(), settings)))
        report(list(measure(database, cases, verbose=bool(options.rows))))


def measure(database: Database, cases: list[tuple[str | None, str]], verbose: bool) -> Iterator[tuple[float, float]]:
    """The seconds of each query, and those of its checks with nothing cached."""
    started = time.perf_counter()
    check_query(database.run("SELECT 1"), database)
    print(f"first use, with its imports: {1000 * (time.perf_counter() - started):.0f} ms")
    for expected, sql in cases:
        shutil.rmtree(database.settings.home, ignore_errors=True)
        started = time.perf_counter()
        try:
            result = database.run(sql)
        except (QueryError, Refused):  # written for the other engine
            continue
        seconds = time.perf_counter() - started
        findings = check_query(result, database, seconds=seconds)
        added = time.perf_counter() - started - seconds
        if verbose:
            found = ", ".join(finding.code + "?" * (not finding.confirmed) for finding in findings)
            print(f"{1000 * seconds:8.0f} ms + {1000 * added:5.0f} ms   {expected or 'sound':17} {found or '-'}")
        yield seconds, added


def report(timings: list[tuple[float, float]]) -> None:
    added = [1000 * checks for _, checks in timings]
    over = sum(checks > max(0.05, 0.2 * query) for query, checks in timings)
    print(
        f"{len(added)} queries: median {statistics.median(added):.0f} ms, most {max(added):.0f} ms, {over} over budget"
    )


if __name__ == "__main__":
    main()
