"""The Markdown that a model may write, and the same words without it, for a document."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from salesagent.results import Answer

# With no links or pictures, by which a name in the data could lead a reader elsewhere.
MARKDOWN = MarkdownIt("zero").enable(["emphasis", "backticks", "escape", "list", "heading", "table", "fence"])
NO_EMPHASIS = r"(?<=\w)\*(?=\w)|\*{4,}"  # as in 2*3, or a masked number
_STAR = "\ue000"


def words_of(answer: Answer) -> str:
    """Only a model writes Markdown. In a text by code, a star is part of a name."""
    text = answer.without_advice().text
    return without_markup(text) if answer.usage.requests else text


def without_markup(text: str) -> str:
    """A list's item or a table's row becomes a paragraph."""
    held = re.sub(NO_EMPHASIS, lambda match: _STAR * len(match[0]), text)
    return "\n\n".join(_paragraphs(SyntaxTreeNode(MARKDOWN.parse(held)))).replace(_STAR, "*")


def _paragraphs(node: SyntaxTreeNode) -> Iterator[str]:
    parts = [part for child in node.children for part in _paragraphs(child)]
    if node.type == "inline":
        yield "".join(inner.content for inner in node.walk(include_self=False) if inner.token)
    elif node.type == "fence":
        yield node.content.strip()
    elif node.type == "tr":
        yield " · ".join(parts)
    elif node.type == "list_item" and parts:
        yield from (f"{f'{node.info}.' if node.info else '•'} {parts[0]}", *parts[1:])
    else:
        yield from parts
