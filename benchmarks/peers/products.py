"""The four products, each in an environment of its own."""

import os
import subprocess
import venv
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from benchmarks.peers import scripts
from benchmarks.peers.model import Model, Replies

HERE = Path(__file__).resolve().parent
# PandasAI reports each import unless told not to. LangChain traces only when told to. Vanna reports nothing.
NO_TELEMETRY = {"SCARF_NO_ANALYTICS": "true", "DO_NOT_TRACK": "true", "LANGSMITH_TRACING": "false"}


@dataclass(frozen=True)
class Product:
    name: str
    title: str
    requirements: tuple[str, ...]
    script: Callable[[Model], Replies]
    writes_a_summary: bool = True

    def install(self, cache: Path) -> None:
        """pip compiles the bytecode. It leaves a satisfied pin alone, and installs a checkout afresh."""
        if not self.program(cache, "pip").exists():
            venv.create(cache / self.name, with_pip=True, symlinks=True)
        environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        pip = [self.program(cache, "pip"), "install", "--quiet", "--disable-pip-version-check", "--compile"]
        subprocess.run([*pip, *self.requirements], env=environment, check=True)

    def program(self, cache: Path, name: str) -> Path:
        return cache / self.name / "bin" / name

    def asking(self, cache: Path, database: Path, question: str) -> list[str | Path]:
        if self is SALESAGENT:
            return [self.program(cache, "salesagent"), "ask", question, "--db", database]
        return [self.program(cache, "python"), HERE / "runners" / f"ask_{self.name}.py", database, question]

    def installed_megabytes(self, cache: Path) -> float:
        return sum(file.lstat().st_size for file in (cache / self.name).rglob("*")) / 1e6


SALESAGENT = Product("salesagent", "salesagent", (str(HERE.parents[1]),), scripts.salesagent)
PEERS = (
    Product(
        "langchain",
        "LangChain 1.7.1",
        ("langchain==1.7.1", "langchain-community==0.4.2", "langchain-openai==1.8.11", "openai==3.77.0"),
        scripts.langchain,
    ),
    Product("vanna", "Vanna 2.0.2", ("vanna[openai]==2.0.2", "openai==3.77.0"), scripts.vanna),
    Product(
        "pandasai",
        "PandasAI 3.0.0",
        ("pandasai==3.0.0", "pandasai-openai==0.1.6", "openai==1.109.1"),
        scripts.pandasai,
        writes_a_summary=False,
    ),
)
PRODUCTS = (SALESAGENT, *PEERS)
