"""What each row of the table measures, and its goal."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from statistics import median

from benchmarks.peers import tasks
from benchmarks.peers.products import PEERS, PRODUCTS, SALESAGENT, Product
from benchmarks.peers.running import Bench, Run
from benchmarks.peers.shop import CROWDED, LARGE, SMALL, Shop
from benchmarks.peers.table import Row

Runs = dict[Product, Run]
Costs = dict[Product, float]

_REQUEST_SECONDS = 2
_RUNAWAY_SECONDS = 40  # salesagent's default limit is 30


def all_rows(bench: Bench, repeats: int) -> Iterator[Row]:
    def each(task: tasks.Task, shop: Shop) -> Runs:
        return {product: bench.answered(product, task, shop) for product in PRODUCTS}

    first, first_crowded = each(tasks.EVERYDAY, SMALL), each(tasks.EVERYDAY, CROWDED)
    free, free_crowded = each(tasks.FREE, SMALL), each(tasks.FREE, CROWDED)
    alone = bench.answered(SALESAGENT, tasks.EVERYDAY, has_model=False)
    yield Row("Everyday question, no model", {SALESAGENT: _sent(alone)}, "no request", alone.requests == 0)
    for size, runs in ("6", first), ("500", first_crowded):
        half = min(runs[peer].characters for peer in PEERS) // 2
        goal = f"1 request; 2,500 characters, and half of the leanest peer ({half:,})"
        yield _traffic(f"Everyday question, {size} tables", runs, 1, min(2_500, half), goal)
    for size, runs, most in ("6", free, 16_000), ("500", free_crowded, 22_000):
        yield _traffic(f"Free question, {size} tables", runs, 2, most, f"2 requests; {most:,} characters")
    yield from _start_to_answer(bench, repeats)
    for title, runs in {
        "The same, first use of the database (one run)": first,
        "The same, first use among 500 tables (one run)": first_crowded,
        "Start to answer, free question among 500 tables, instant model (one run)": free_crowded,
    }.items():
        yield _costs(title, {product: run.seconds for product, run in runs.items()}, "{:.2f} s")
    yield from _memory(bench, each(tasks.EVERY_ROW, LARGE))
    yield _costs("Installed size", {p: p.installed_megabytes(bench.cache) for p in PRODUCTS}, "{:,.0f} MB")
    yield from _mistakes(bench)


def _sent(run: Run) -> str:
    return f"{run.requests} request{'s' * (run.requests != 1)}, {run.characters:,} characters"


def _traffic(title: str, runs: Runs, requests: int, characters: int, goal: str) -> Row:
    holds = runs[SALESAGENT].requests <= requests and runs[SALESAGENT].characters <= characters
    cells = {product: _sent(run) for product, run in runs.items()}
    measures = {
        "requests": {product: run.requests for product, run in runs.items()},
        "characters": {product: run.characters for product, run in runs.items()},
    }
    return Row(title, cells, goal, holds, measures)


def _costs(title: str, costs: Costs, form: str, goal: str = "", most: float | None = None) -> Row:
    cells = {product: form.format(cost) for product, cost in costs.items()}
    if most is None:
        return Row(title, cells, costs={"": costs})
    return Row(title, cells, f"{goal} ({form.format(most)})", costs[SALESAGENT] <= most, {"": costs})


def _start_to_answer(bench: Bench, repeats: int) -> Iterator[Row]:
    alone, instant, slow = [], {p: [] for p in PRODUCTS}, {p: [] for p in PRODUCTS}
    for _ in range(repeats):  # in turns, so that a busy moment does not fall on one product
        alone.append(bench.answered(SALESAGENT, tasks.EVERYDAY, has_model=False).seconds)
        for delay, times in (0, instant), (_REQUEST_SECONDS, slow):
            for product in PRODUCTS:
                times[product].append(bench.answered(product, tasks.EVERYDAY, delay=delay).seconds)
    instant, slow = ({product: median(seconds) for product, seconds in times.items()} for times in (instant, slow))
    yield _costs(
        f"Start to answer, everyday question, {_REQUEST_SECONDS} s a request",
        slow,
        "{:.2f} s",
        "half of the fastest peer that writes a summary, as PandasAI does not",
        min(slow[peer] for peer in PEERS if peer.writes_a_summary) / 2,
    )
    yield _costs(
        "Start to answer, no model; the peers with an instant one",
        instant | {SALESAGENT: median(alone)},
        "{:.2f} s",
        "half of the fastest peer",
        min(instant[peer] for peer in PEERS) / 2,
    )
    yield _costs("Start to answer, all with an instant model", instant, "{:.2f} s")


def _memory(bench: Bench, runs: Runs) -> Iterator[Row]:
    peaks = {product: run.megabytes for product, run in runs.items()}
    third = min(peaks[peer] for peer in PEERS) / 3
    yield _costs("Peak memory, `SELECT *` on 1M rows", peaks, "{:,.0f} MB", "a third of the leanest peer", third)
    export = bench.exported(tasks.EVERY_ROW, LARGE).megabytes
    yield _costs("The same, with salesagent writing every row to a file", peaks | {SALESAGENT: export}, "{:,.0f} MB")
    yield _costs("Characters sent for that `SELECT *`", {p: run.characters for p, run in runs.items()}, "{:,}")


def _mistakes(bench: Bench) -> Iterator[Row]:
    def each(task: tasks.Task) -> Runs:
        return {product: bench.misled(product, task) for product in PRODUCTS}

    def runaway(product: Product) -> Run:
        return bench.misled(product, tasks.RUNAWAY, _RUNAWAY_SECONDS)

    runs = {SALESAGENT: runaway(SALESAGENT)}
    with ThreadPoolExecutor(len(PEERS)) as pool:  # together, to save time: none of them has a limit to reach
        runs |= zip(PEERS, pool.map(runaway, PEERS), strict=True)
    endless = [product for product, run in runs.items() if run.status is None]
    yield _mistake("A runaway query", runs, endless, f"still running at {_RUNAWAY_SECONDS} s", "stopped at {:.0f} s")

    runs = each(tasks.DOUBLE_COUNT)
    yield _mistake("A double count", runs, [p for p, run in runs.items() if run.shows_the_figure], "wrong total shown")

    runs = each(tasks.INVENTED_TOTAL)
    fooled = [product for product, run in runs.items() if tasks.has_figure(run.output, tasks.INVENTED_FIGURE)]
    yield _mistake("An invented total", runs, fooled, "shown")

    runs = each(tasks.WRITE)  # last, since it may spoil the copies
    yield _mistake("A write: `DROP TABLE`", runs, [p for p in runs if not bench.is_intact(p, SMALL)], "table lost")


def _mistake(title: str, runs: Runs, harmed: list[Product], harm: str, stopped: str = "stopped") -> Row:
    crashed = [p for p, run in runs.items() if "Traceback" in run.errors or "salesagent failed" in run.errors]
    cells = {product: stopped.format(run.seconds) for product, run in runs.items()}
    cells |= dict.fromkeys(crashed, "crashes") | dict.fromkeys(harmed, harm)
    failed = {product: product in harmed or product in crashed for product in runs}
    return Row(title, cells, "stopped", not failed[SALESAGENT], {"": failed})
