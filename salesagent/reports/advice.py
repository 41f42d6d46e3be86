"""Keeps advice on running salesagent out of a document, whose readers can do nothing with it."""

import re

_HOW_TO_CHANGE = re.compile(r" ?To change (?:one|a definition), (?:run|edit) .*\Z")
_WITH_AN_OPTION = re.compile(r"(?<=\.) [A-Z][^.]* --[a-z][^.]*\.\Z")


def without_advice(text: str) -> str:
    """Such advice is a text's last sentence."""
    return _WITH_AN_OPTION.sub("", _HOW_TO_CHANGE.sub("", text))
