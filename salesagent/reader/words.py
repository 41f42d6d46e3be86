"""The word lists of words.ini."""

from configparser import ConfigParser
from importlib.resources import files

from salesagent.reader.items import Kind


class _Lists(ConfigParser):
    def optionxform(self, optionstr: str) -> str:
        return optionstr  # keep the case

    def lists(self, section: str) -> dict[str, list[str]]:
        return {name: [phrase.strip() for phrase in text.split(",")] for name, text in self.items(section)}


_LISTS = _Lists(delimiters=":", interpolation=None)
_LISTS.read_string(files(__package__).joinpath("words.ini").read_text(encoding="utf-8"))

KEYWORDS: dict[str, tuple[Kind, str | None]] = {
    phrase: (Kind[name.partition(" ")[0]], name.partition(" ")[2] or None)
    for name, phrases in _LISTS.lists("keywords").items()
    for phrase in phrases
}
METRIC_SYNONYMS = _LISTS.lists("metrics")
DIMENSION_SYNONYMS = _LISTS.lists("dimensions")
ORDINARY = frozenset(_LISTS.lists("ordinary")["words"])
