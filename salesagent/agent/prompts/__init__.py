"""What the model is told."""

from importlib.resources import files


def prompt(name: str, **values: object) -> str:
    """Braces are placeholders only in a prompt that takes values."""
    text = files(__name__).joinpath(f"{name}.txt").read_text(encoding="utf-8").strip()
    return text.format(**values) if values else text
