"""Reads a semantic file, and reports each mistake with its line."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from salesagent.errors import Refused, UsageError
from salesagent.semantics.model import (
    FORMAT_VERSION,
    Dimension,
    Fact,
    Join,
    Metric,
    Part,
    Semantics,
    StandingFilter,
    Verified,
)
from salesagent.spelling import did_you_mean

Place = Sequence[str | int]

_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_PARTS: dict[str | int, type[Part]] = {
    "joins": Join,
    "facts": Fact,
    "filters": StandingFilter,
    "metrics": Metric,
    "dimensions": Dimension,
    "verified": Verified,
}
_LARGEST_FILE = 5_000_000


@dataclass(frozen=True)
class SemanticFile:
    path: Path
    semantics: Semantics
    root: yaml.Node

    @contextmanager
    def blaming(self, *place: str | int) -> Iterator[None]:
        """Report a refusal in the block as a mistake at this place in the file."""
        try:
            yield
        except Refused as problem:
            raise UsageError(_mistake(self.path, self.root, place, str(problem))) from None


def read_semantic_file(path: Path) -> SemanticFile:
    try:
        if path.stat().st_size > _LARGEST_FILE:
            raise UsageError(f"{path} is larger than {_LARGEST_FILE:,} bytes, so it is no semantic file.")
        root = yaml.compose(path.read_bytes(), _Loader)  # the parser works out the encoding
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}. `salesagent init` writes a semantic file.") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise UsageError(
            f"{path}, line {line}: not valid YAML ({error.problem}). Indent with spaces, "
            'and put single quotes round a value that starts with " or * or holds a colon.'
        ) from None
    except yaml.YAMLError:
        raise UsageError(f"{path} is not text in UTF-8. Save it as UTF-8.") from None
    if not isinstance(root, yaml.MappingNode):
        raise UsageError(f"{path} holds no definitions. `salesagent init` writes a semantic file.")
    contents = _plain(path, root, {})
    if (version := contents.pop("version", str(FORMAT_VERSION))) != str(FORMAT_VERSION):
        problem = f"this salesagent reads version {FORMAT_VERSION}, not {version}. Upgrade salesagent."
        raise UsageError(_mistake(path, root, ["version"], problem))
    try:
        return SemanticFile(path, Semantics.model_validate(contents), root)
    except ValidationError as error:
        raise UsageError("\n".join(_mistake(path, root, p["loc"], _explain(p)) for p in error.errors())) from None


def _plain(path: Path, node: yaml.Node, done: dict[yaml.Node, Any]) -> Any:
    """Every scalar stays text until the model says what it is, so that a synonym `no` is not False."""
    if isinstance(node, yaml.ScalarNode):
        return node.value
    if node not in done:  # an alias is read once, however often it is used
        done[node] = None
        is_list = isinstance(node, yaml.SequenceNode)
        done[node] = [_plain(path, item, done) for item in node.value] if is_list else _mapping(path, node, done)
    if done[node] is None:
        raise UsageError(f"{path}, line {node.start_mark.line + 1}: one of the anchors holds itself. Remove it.")
    return done[node]


def _mapping(path: Path, node: yaml.Node, done: dict[yaml.Node, Any]) -> dict[str, Any]:
    seen: dict[str, Any] = {}
    for key, value in node.value:
        if str(key.value) in seen:
            raise UsageError(f"{path}, line {key.start_mark.line + 1}: {key.value} is given twice. Remove one.")
        seen[str(key.value)] = _plain(path, value, done)
    return {name: value for name, value in seen.items() if value not in ("", "null", "~")}


def _explain(problem: Any) -> str:
    place = problem["loc"]
    if problem["type"] == "extra_forbidden":
        part = _PARTS[place[0]] if len(place) > 1 else Semantics
        known = [field.alias or name for name, field in part.model_fields.items()]
        return f"unknown key.{did_you_mean(place[-1], known)}"
    if problem["type"] == "missing":
        return "it is required."
    return f"{problem['msg'].removeprefix('Value error, ')}."


def _mistake(path: Path, root: yaml.Node, place: Place, problem: str) -> str:
    node, line = root, root.start_mark.line
    for step in place:
        if isinstance(node, yaml.MappingNode):
            key, node = next(((k, v) for k, v in node.value if k.value == step), (node, node))
            line = line if key is node else key.start_mark.line
        elif isinstance(node, yaml.SequenceNode) and isinstance(step, int):
            node = node.value[step]
            line = node.start_mark.line
    return f"{path}, line {line + 1} ({'.'.join(step for step in place if isinstance(step, str))}): {problem}"
