"""What the model is told."""

from importlib.resources import files


def prompt(name: str, **values: object) -> str:
    return files(__name__).joinpath(f"{name}.txt").read_text(encoding="utf-8").strip().format(**values)
