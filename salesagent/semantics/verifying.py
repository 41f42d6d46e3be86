"""Adds a verified question to a semantic file, and leaves every other line as it is."""

from pathlib import Path

import yaml

from salesagent.semantics.file import read_semantic_file
from salesagent.semantics.model import Verified
from salesagent.semantics.writing import entries
from salesagent.spelling import phrase_key
from salesagent.yaml_file import add_entry


def save_verified(path: Path, verified: Verified, first_text: str) -> None:
    """`first_text` is what the file starts from, if there is none. An entry for the same question is replaced."""

    def is_same(item: yaml.Node) -> bool:
        asked = (phrase_key(value.value) for key, value in item.value if key.value == "question")
        return phrase_key(verified.question) in asked

    add_entry(path, "verified", next(entries([verified])), first_text, read_semantic_file, is_same)
