"""What the model is told about reports."""

from importlib.resources import files


def prompt(name: str) -> str:
    return files(__name__).joinpath(f"{name}.txt").read_text(encoding="utf-8").strip()
