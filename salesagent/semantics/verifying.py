"""Adds a verified question to a semantic file, and leaves every other line as it is."""

from pathlib import Path
from textwrap import indent

import yaml

from salesagent.errors import SalesAgentError, UsageError
from salesagent.files import locked, replacing
from salesagent.semantics.file import read_semantic_file
from salesagent.semantics.model import Verified
from salesagent.semantics.writing import entries
from salesagent.spelling import phrase_key


def save_verified(path: Path, verified: Verified, first_text: str) -> None:
    """`first_text` is what the file starts from, if there is none. An entry for the same question is replaced."""
    path = path.resolve()  # a link stays a link
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with locked(path), replacing(path) as scratch:
            scratch.write_bytes(contents := path.read_bytes() if path.exists() else first_text.encode())
            scratch.write_bytes(_with_entry(contents.decode(), read_semantic_file(scratch).root, verified).encode())
            if verified.question not in [entry.question for entry in read_semantic_file(scratch).semantics.verified]:
                raise UsageError(f"The entry did not fit into {path}. Add it under `verified` by hand.")
            if path.exists():
                scratch.chmod(path.stat().st_mode)
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not in UTF-8, so it is left as it is. Save it as UTF-8.") from None
    except OSError as error:
        raise SalesAgentError(f"Cannot write {path}: {error.strerror}. Nothing was saved.") from None


def _with_entry(text: str, root: yaml.Node, verified: Verified) -> str:
    ending = "\r\n" if "\r\n" in text else "\n"
    lines = text.replace("\r\n", "\n").removesuffix("\n").split("\n")
    entry = next(entries([verified]))
    key, listed = next(((k, v) for k, v in root.value if k.value == "verified"), (None, None))
    if key is None or listed is None:
        lines += ["", "verified:", indent(entry, "  ")]
    elif not listed.value:  # `verified:` or `verified: []`
        line = lines[key.start_mark.line]
        remark = line[listed.end_mark.column :] if listed.end_mark.line == key.start_mark.line else ""
        lines[key.start_mark.line] = f"{line[: key.end_mark.column]}:{remark}\n{indent(entry, '  ')}"
    elif listed.flow_style:
        raise UsageError("`verified` is written in [brackets]. Give each entry a line that starts with a dash.")
    else:
        same = next((item for item in listed.value if _question_of(item) == phrase_key(verified.question)), None)
        end = _last_line(same or listed) + 1
        lines[same.start_mark.line if same else end : end] = [indent(entry, " " * listed.start_mark.column)]
    return "\n".join([*lines, ""]).replace("\n", ending)


def _question_of(item: yaml.Node) -> str:
    return next((phrase_key(value.value) for key, value in item.value if key.value == "question"), "")


def _last_line(node: yaml.Node) -> int:
    """A block's own end lies past the comments that follow it, which belong to what comes next."""
    if isinstance(node, yaml.CollectionNode) and not node.flow_style:
        return _last_line(node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1])
    return int(node.end_mark.line) - (node.end_mark.column == 0)
