"""A YAML file that people edit: each mistake in it is reported with its line."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, TypeVar, get_args

import yaml
from pydantic import BaseModel, ValidationError

from salesagent.errors import Refused, UsageError
from salesagent.spelling import did_you_mean

Place = Sequence[str | int]
M = TypeVar("M", bound=BaseModel)

_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_LARGEST_FILE = 5_000_000


@dataclass(frozen=True)
class YamlFile:
    path: Path
    root: yaml.Node

    @classmethod
    def read(cls, path: Path, kind: str, advice: str) -> Self:
        """`advice` says how to come by a file of this kind."""
        try:
            if path.stat().st_size > _LARGEST_FILE:
                raise UsageError(f"{path} is larger than {_LARGEST_FILE:,} bytes, so it is no {kind}.")
            return cls.parse(path, path.read_bytes(), advice)  # the parser works out the encoding
        except OSError as error:
            raise UsageError(f"Cannot read {path}: {error.strerror}. {advice}") from None

    @classmethod
    def parse(cls, path: Path, text: str | bytes, advice: str = "") -> Self:
        try:
            root = yaml.compose(text, _Loader)
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            raise UsageError(
                f"{path}, line {line}: not valid YAML ({error.problem}). Indent with spaces, "
                'and put single quotes round a value that starts with ", { or * or holds a colon.'
            ) from None
        except yaml.YAMLError:
            raise UsageError(f"{path} is not text in UTF-8. Save it as UTF-8.") from None
        if not isinstance(root, yaml.MappingNode):
            raise UsageError(f"{path} holds no definitions. {advice}".strip())
        return cls(path, root)

    def contents(self, model: type[M], version: int) -> M:
        contents = self._plain(self.root, {})
        if (given := contents.pop("version", str(version))) != str(version):
            problem = f"this salesagent reads version {version}, not {given}. Upgrade salesagent."
            raise UsageError(self.mistake(["version"], problem))
        try:
            return model.model_validate(contents)
        except ValidationError as error:
            raise UsageError("\n".join(self.mistake(p["loc"], _explain(p, model)) for p in error.errors())) from None

    @contextmanager
    def blaming(self, *place: str | int) -> Iterator[None]:
        """Report a refusal in the block as a mistake at this place in the file."""
        try:
            yield
        except Refused as problem:
            raise UsageError(self.mistake(place, str(problem))) from None

    def mistake(self, place: Place, problem: str) -> str:
        node, line = self.root, self.root.start_mark.line
        for step in place:
            if isinstance(node, yaml.MappingNode):
                key, node = next(((k, v) for k, v in node.value if k.value == step), (node, node))
                line = line if key is node else key.start_mark.line
            elif isinstance(node, yaml.SequenceNode) and isinstance(step, int):
                node = node.value[step]
                line = node.start_mark.line
        return f"{self.path}, line {line + 1} ({'.'.join(step for step in place if isinstance(step, str))}): {problem}"

    def _plain(self, node: yaml.Node, done: dict[yaml.Node, Any]) -> Any:
        """Every scalar stays text until the model says what it is, so that a synonym `no` is not False."""
        if isinstance(node, yaml.ScalarNode):
            return node.value
        if node not in done:  # an alias is read once, however often it is used
            done[node] = None
            is_list = isinstance(node, yaml.SequenceNode)
            done[node] = [self._plain(item, done) for item in node.value] if is_list else self._mapping(node, done)
        if done[node] is None:
            raise self._error(node, "one of the anchors holds itself. Remove it.")
        return done[node]

    def _mapping(self, node: yaml.Node, done: dict[yaml.Node, Any]) -> dict[str, Any]:
        seen: dict[str, Any] = {}
        for key, value in node.value:
            if str(key.value) in seen:
                raise self._error(key, f"{key.value} is given twice. Remove one.")
            seen[str(key.value)] = self._plain(value, done)
        return {name: value for name, value in seen.items() if value not in ("", "null", "~")}

    def _error(self, node: yaml.Node, problem: str) -> UsageError:
        return UsageError(f"{self.path}, line {node.start_mark.line + 1}: {problem}")


def _explain(problem: Any, model: type[BaseModel]) -> str:
    if problem["type"] == "extra_forbidden":
        *outer, key = problem["loc"]
        known = [field.alias or name for name, field in _part_at(outer, model).model_fields.items()]
        return f"unknown key.{did_you_mean(key, known)}"
    if problem["type"] == "missing":
        return "it is required."
    if problem["type"] == "literal_error":
        choices = problem["ctx"]["expected"].replace("'", "").replace(" or ", ", ").split(", ")
        return f"{problem['msg']}.{did_you_mean(str(problem['input']), choices)}"
    return f"{problem['msg'].removeprefix('Value error, ')}."


def _part_at(place: Place, model: type[BaseModel]) -> type[BaseModel]:
    """The model of the mapping at a place. The step after a list or a mapping of parts is an index or a name."""
    steps = iter(place)
    for step in steps:
        inner = model.model_fields[str(step)].annotation
        if type(None) not in get_args(inner) and get_args(inner):
            next(steps, None)
        model = next(
            kind for kind in (*get_args(inner), inner) if isinstance(kind, type) and issubclass(kind, BaseModel)
        )
    return model
