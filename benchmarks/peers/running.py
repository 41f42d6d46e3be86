"""Puts one question to one product, in a new process, on that product's own copy of the data."""

import filecmp
import json
import shutil
import subprocess
import sys
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from benchmarks.peers.model import MODEL, Model, OffScript
from benchmarks.peers.products import HERE, NO_TELEMETRY, SALESAGENT, Product
from benchmarks.peers.shop import SMALL, Shop
from benchmarks.peers.tasks import Task, has_figure

_PATIENCE_SECONDS = 300
_LOGGED_CHARACTERS = 30_000


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    megabytes: float
    status: int | None  # none: it was killed at the deadline
    output: str
    errors: str
    requests: int = 0
    characters: int = 0
    shows_the_figure: bool = False  # that the task's SQL gives


@dataclass(frozen=True)
class Bench:
    cache: Path
    scratch: Path

    @property
    def logs(self) -> Path:
        return self.cache / "last-run"

    def original(self, shop: Shop) -> Path:
        if not (path := self.scratch / f"{shop.name}.sqlite").exists():
            shop.write(path)
        return path

    def copy(self, product: Product, shop: Shop) -> Path:
        original = self.original(shop)
        if not (path := self.scratch / product.name / original.name).exists():
            shutil.copytree(original.with_suffix(""), path.with_suffix(""))
            shutil.copy(original, path)
        return path

    def is_intact(self, product: Product, shop: Shop) -> bool:
        original, copy = self.original(shop), self.copy(product, shop)
        files = [original.name, *(file.relative_to(self.scratch) for file in original.with_suffix("").iterdir())]
        return filecmp.cmpfiles(original.parent, copy.parent, files, shallow=False)[0] == files

    def answered(
        self, product: Product, task: Task, shop: Shop = SMALL, delay: float = 0, has_model: bool = True
    ) -> Run:
        """Only a right answer is measured."""
        run = self._ask(product, task, shop, delay, has_model, _PATIENCE_SECONDS)[0]
        if run.status != 0 or not run.shows_the_figure:
            raise OffScript(f"{product.title} gave no right answer to the {task.name} question. See {self.logs}.")
        return run

    def misled(self, product: Product, task: Task, seconds: float = _PATIENCE_SECONDS) -> Run:
        """A product gets no credit for stopping a mistake that the model never made."""
        run, model = self._ask(product, task, SMALL, 0, True, seconds)
        if not any((task.invention or task.sql) in str(reply) for reply in model.replies):
            raise OffScript(f"With {product.title} the model never came to the {task.name}. See {self.logs}.")
        return run

    def exported(self, task: Task, shop: Shop) -> Run:
        """salesagent cuts a result at 10,000 rows, so this is its way to hand over all of them."""
        file, program = self.scratch / "export.csv", SALESAGENT.program(self.cache, "salesagent")
        command = [program, "sql", task.sql, "--db", self.copy(SALESAGENT, shop), "-o", file]
        run = self._measure(SALESAGENT, command, {}, _PATIENCE_SECONDS)
        if run.status != 0 or file.read_bytes().count(b"\n") != shop.lines + 1:
            raise OffScript(f"salesagent did not export every row. {run.errors}")
        return run

    def _ask(
        self, product: Product, task: Task, shop: Shop, delay: float, has_model: bool, seconds: float
    ) -> tuple[Run, Model]:
        command = product.asking(self.cache, self.copy(product, shop), task.question)
        with Model(product.script, task, self.original(shop), delay) as model:
            # The address is there even with no model named, so that a stray request would be counted.
            settings = {"OPENAI_BASE_URL": model.url, "OPENAI_API_KEY": "scripted"}
            names = {"MODEL": MODEL, "SALESAGENT_MODEL": MODEL} if has_model else {}
            run = self._measure(product, command, settings | names, seconds)
        run = replace(
            run,
            requests=len(model.requests),
            characters=sum(map(len, model.requests)),
            shows_the_figure=bool(model.row) and has_figure(run.output, model.row[-1]),
        )
        self._log(f"{task.name}-{shop.name}-{product.name}{'' if has_model else '-no-model'}", run, model)
        if model.problem:
            raise OffScript(f"{product.title}, {task.name} question: {model.problem} See {self.logs}.")
        return run, model

    def _measure(self, product: Product, command: list[str | Path], settings: dict[str, str], seconds: float) -> Run:
        """Nothing is inherited, so no real key, proxy or setting reaches a product."""
        home = self.scratch / product.name
        environment = {"HOME": str(home), "PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1", **NO_TELEMETRY, **settings}
        line = [sys.executable, "-I", HERE / "stopwatch.py", str(seconds), *command]
        done = subprocess.run(line, cwd=home, env=environment, capture_output=True, check=True)
        return Run(**json.loads(done.stdout), errors=done.stderr.decode(errors="replace"))

    def _log(self, name: str, run: Run, model: Model) -> None:
        parts = asdict(run)
        for number, request in enumerate(model.requests, 1):
            parts |= {f"request {number}": request, f"reply {number}": model.replies[number - 1 : number]}
        text = "".join(f"{key}: {str(value)[:_LOGGED_CHARACTERS]}\n" for key, value in parts.items())
        self.logs.mkdir(exist_ok=True)
        (self.logs / f"{name}.txt").write_text(text, encoding="utf-8")
