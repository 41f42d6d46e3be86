"""A YAML file that people edit: each mistake in it is reported with its line."""

from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from textwrap import indent
from typing import Any, Self, TypeVar, get_args

import yaml
from pydantic import BaseModel, ValidationError

from salesagent.errors import Refused, SalesAgentError, UsageError
from salesagent.files import locked, replacing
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

    def contents(self, model: type[M], version: int, verbatim: Container[str] = ()) -> M:
        """A key with no value counts as not given, except in the mappings under the `verbatim` keys."""
        contents = self._plain(self.root, {}, verbatim)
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

    def _plain(self, node: yaml.Node, done: dict[yaml.Node, Any], verbatim: Container[str], key: str = "") -> Any:
        """Every scalar stays text until the model says what it is, so that a synonym `no` is not False."""
        if isinstance(node, yaml.ScalarNode):
            return node.value
        if node not in done:  # an alias is read once, however often it is used
            done[node] = None
            if isinstance(node, yaml.SequenceNode):
                done[node] = [self._plain(item, done, verbatim) for item in node.value]
            else:
                given = self._mapping(node, done, verbatim).items()
                done[node] = {name: value for name, value in given if key in verbatim or value not in ("", "null", "~")}
        if done[node] is None:
            raise self._error(node, "one of the anchors holds itself. Remove it.")
        return done[node]

    def _mapping(self, node: yaml.Node, done: dict[yaml.Node, Any], verbatim: Container[str]) -> dict[str, Any]:
        seen: dict[str, Any] = {}
        for key, value in node.value:
            if str(key.value) in seen:
                raise self._error(key, f"{key.value} is given twice. Remove one.")
            seen[str(key.value)] = self._plain(value, done, verbatim, str(key.value))
        return seen

    def _error(self, node: yaml.Node, problem: str) -> UsageError:
        return UsageError(f"{self.path}, line {node.start_mark.line + 1}: {problem}")


def add_entry(
    path: Path,
    key: str,
    entry: str,
    first_text: str,
    read: Callable[[Path], YamlFile],
    replaces: Callable[[yaml.Node], bool] = lambda _: False,
) -> None:
    """Add to the list under `key`, and leave every other line as it is. `read` raises for a file with a mistake."""
    path = path.resolve()  # a link stays a link
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with locked(path), replacing(path) as scratch:
            if path.exists():
                root, text = read(path).root, path.read_bytes().decode()
            else:
                root, text = YamlFile.parse(path, first_text).root, first_text
            scratch.write_bytes(_with_entry(text, root, key, entry, replaces).encode())
            read(scratch)
            if path.exists():
                scratch.chmod(path.stat().st_mode)
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not in UTF-8, so it is left as it is. Save it as UTF-8.") from None
    except OSError as error:
        raise SalesAgentError(f"Cannot write {path}: {error.strerror}. Nothing was saved.") from None


def _with_entry(text: str, root: yaml.Node, name: str, entry: str, replaces: Callable[[yaml.Node], bool]) -> str:
    ending = "\r\n" if "\r\n" in text else "\n"
    lines = text.replace("\r\n", "\n").removesuffix("\n").split("\n")
    key, listed = next(((k, v) for k, v in root.value if k.value == name), (None, None))
    if key is None or listed is None:
        lines += ["", f"{name}:", indent(entry, "  ")]
    elif not listed.value:  # nothing, or []
        line = lines[key.start_mark.line]
        remark = line[listed.end_mark.column :] if listed.end_mark.line == key.start_mark.line else ""
        lines[key.start_mark.line] = f"{line[: key.end_mark.column]}:{remark}\n{indent(entry, '  ')}"
    elif listed.flow_style:
        raise UsageError(f"`{name}` is written in [brackets]. Give each entry a line that starts with a dash.")
    else:
        same = next(filter(replaces, listed.value), None)
        end = _last_line(same or listed) + 1
        lines[same.start_mark.line if same else end : end] = [indent(entry, " " * listed.start_mark.column)]
    return "\n".join([*lines, ""]).replace("\n", ending)


def _last_line(node: yaml.Node) -> int:
    """A block's own end lies past the comments that follow it, which belong to what comes next."""
    if isinstance(node, yaml.CollectionNode) and not node.flow_style:
        return _last_line(node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1])
    return int(node.end_mark.line) - (node.end_mark.column == 0)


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
