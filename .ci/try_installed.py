"""Runs the main jobs through an installed salesagent, in a locale that is not UTF-8."""

import json
import os
import subprocess
import sys
import urllib.request
from pathlib import Path

COMMAND = str(Path(sys.executable).with_name("salesagent"))
os.environ |= {
    "LC_ALL": "C",
    "PYTHONUTF8": "0",
    "PYTHONCOERCECLOCALE": "0",
    "SALESAGENT_TOKEN": "a-token-for-this-trial",
}


def run(*arguments):
    return subprocess.run([COMMAND, *arguments], check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


print(run("ask", "What was revenue by region last quarter?"), run("eval"))

Path("orders.csv").write_text("Date;Customer;Amount\n31.01.2026;Müller;1.200,50\n01.02.2026;Søren;10,00\n", "cp1252")
answer = json.loads(run("ask", "--json", "--db", "orders.csv", "revenue by customer"))
assert answer["results"][-1]["rows"] == [["Müller", 1200.5], ["Søren", 10]], answer

starts = {"review.pdf": b"%PDF", "review.html": b"<!", "review.xlsx": b"PK", "review.md": b"# "}
print(run("report", *(part for name in starts for part in ("-o", name))))
assert [name for name, start in starts.items() if not Path(name).read_bytes().startswith(start)] == []

with subprocess.Popen([COMMAND, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
    try:
        address = server.stdout.readline().partition("/?")[0]
        headers = {"Authorization": f"Bearer {os.environ['SALESAGENT_TOKEN']}", "Content-Type": "application/json"}
        client = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        assert b"<script" in client.open(urllib.request.Request(address, headers=headers)).read()
        asking = urllib.request.Request(f"{address}/api/ask", b'{"question": "revenue last year"}', headers)
        assert b'"answered"' in client.open(asking).read()
    finally:
        server.terminate()
print("The installed package works.")
