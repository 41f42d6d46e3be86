"""Times the web app on the demo, in Chromium and under load: python benchmarks/web.py [--users N] [--seconds S]

It fails if anybody got an error or a wrong answer. Memory is read with `ps`.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle

import httpx
from playwright.sync_api import sync_playwright

from salesagent import Analyst

QUESTIONS = ["What was revenue by region last quarter?", "Top 5 customers last year", "Revenue by month last year"]
RUNS = 5

# From the Enter key to the frame after each part has entered the page.
STOPWATCH = """() => {
    let started;
    addEventListener("keydown", () => (started = performance.now()), { once: true, capture: true });
    const seen = (selector) => new Promise((done) => {
        const look = () => document.querySelector(selector)
            ? setTimeout(() => done(performance.now() - started)) : requestAnimationFrame(look);
        look();
    });
    window.times = Promise.all([seen(".rows td"), seen(".plot svg")]);
}"""
SCROLLING = """async (scroller) => {
    const frames = [];
    for (let last = await new Promise(requestAnimationFrame); frames.length < 200; ) {
        scroller.scrollTop += 300;
        const now = await new Promise(requestAnimationFrame);
        frames.push(now - last);
        last = now;
    }
    return frames;
}"""


def report(name: str, times: list[float]) -> None:
    slow = statistics.quantiles(times, n=20, method="inclusive")[-1]
    print(f"{statistics.median(times):7,.0f} ms  {name} (first {times[0]:,.0f}, 95% within {slow:,.0f})", flush=True)


def on_screen(address: str) -> None:
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser,
    ):
        page, times = browser.new_page(), []
        for question in QUESTIONS * RUNS:  # each is the first of a freshly loaded page
            page.goto(address)
            page.locator(".tile").first.wait_for()
            page.get_by_label("Your question").press_sequentially(question, delay=40)
            page.evaluate(STOPWATCH)
            page.keyboard.press("Enter")
            times.append(page.evaluate("times"))
        for name, column in zip(("summary and table", "with its chart"), zip(*times, strict=True), strict=True):
            report(f"on screen, {name}", list(column))
        page.get_by_role("link", name="Data", exact=True).click()
        page.get_by_label("SQL").fill("SELECT * FROM order_lines LIMIT 10000")
        page.get_by_role("button", name="Run").click()
        frames = page.locator(".result .scroller").evaluate(SCROLLING)
        report("a frame, scrolling 10,000 rows", frames)


def megabytes(process: int) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(process)])) / 1024


def under_load(address: str, process: int, home: str, users: int, seconds: float) -> int:
    """Each user asks about a product of their own, and then follows up without naming it."""
    with Analyst(home=home, model="none") as analyst:
        products = [name for name, _ in analyst.metrics("revenue", by="product", period="last year").rows]
        scripts = [
            [
                (question, analyst.metrics("revenue", where={"product": product}, period="last year", by=by).rows)
                for question, by in ((f"Revenue for {product} last year", ()), ("by region", "region"))
            ]
            for product, _ in zip(cycle(products), range(users), strict=False)
        ]
    deadline, times, faults = time.monotonic() + seconds, [], []

    def converse(script: list[tuple[str, list[tuple[object, ...]]]]) -> None:
        with httpx.Client(follow_redirects=True, timeout=120, trust_env=False) as client:
            url = client.get(address).url.join("/api/ask?display=true")
            while time.monotonic() < deadline:
                thread = None
                for question, expected in script:
                    started, body = time.perf_counter(), {"question": question, "thread": thread}
                    response = client.post(url, json=body, headers={"Accept": "text/event-stream"})
                    times.append(time.perf_counter() - started)
                    answer = json.loads(response.text.rpartition("\ndata: ")[2])
                    if [result["rows"] for result in answer.get("results", [])] != [list(map(list, expected))]:
                        faults.append(f"{question}: {answer.get('error') or answer['text']}")
                    thread = answer.get("thread")

    with ThreadPoolExecutor(users) as pool:
        running, memory = pool.map(converse, scripts), []
        for _ in range(6):
            time.sleep(seconds / 6)
            memory.append(megabytes(process))
        list(running)
    print(
        f"{len(times):7,} answers to {users} users in {seconds:g} s, {len(faults)} wrong or failed",
        *faults[:3],
        sep="\n",
    )
    report("an answer under that load", [seconds * 1000 for seconds in times])
    sizes = ", ".join(f"{size:.0f}" for size in memory)
    print(f"{memory[-1] / memory[1]:7.2f} x   memory at the end against a third in: {sizes} MB")
    return len(faults)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--users", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        command = [sys.executable, "-m", "salesagent", "serve", "--port", "0", "--model", "none"]
        environment = {**os.environ, "SALESAGENT_HOME": home}
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
            try:
                address = server.stdout.readline().strip()
                on_screen(address)
                faults = under_load(address, server.pid, home, options.users, options.seconds)
            finally:
                server.terminate()
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
