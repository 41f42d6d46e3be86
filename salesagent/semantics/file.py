"""Reads a semantic file, and reports each mistake with its line."""

from dataclasses import dataclass
from pathlib import Path

from salesagent.semantics.model import FORMAT_VERSION, Semantics
from salesagent.yaml_file import YamlFile


@dataclass(frozen=True)
class SemanticFile(YamlFile):
    semantics: Semantics


def read_semantic_file(path: Path) -> SemanticFile:
    file = YamlFile.read(path, "semantic file", "`salesagent init` writes a semantic file.")
    return SemanticFile(path, file.root, file.contents(Semantics, FORMAT_VERSION))
