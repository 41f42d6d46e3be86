"""The word lists of words.ini and analyses.ini."""

from configparser import ConfigParser
from importlib.resources import files

from salesagent.reader.items import Kind

Keywords = dict[str, tuple[Kind, str | None]]


class _Lists(ConfigParser):
    def __init__(self, file: str) -> None:
        super().__init__(delimiters=":", interpolation=None)
        self.read_string(files(__package__).joinpath(file).read_text(encoding="utf-8"))

    def optionxform(self, optionstr: str) -> str:
        return optionstr  # keep the case

    def lists(self, section: str) -> dict[str, list[str]]:
        return {name: [phrase.strip() for phrase in text.split(",")] for name, text in self.items(section)}

    def by_each(self, section: str) -> dict[str, list[str]]:
        """Where an entry has several names."""
        return {name: found for names, found in self.lists(section).items() for name in names.split()}

    def keywords(self, section: str) -> Keywords:
        return {
            phrase: (Kind[name.partition(" ")[0]], name.partition(" ")[2] or None)
            for name, phrases in self.lists(section).items()
            if name != "needs"
            for phrase in phrases
        }


_LISTS, _ANALYSES = _Lists("words.ini"), _Lists("analyses.ini")

KEYWORDS = _LISTS.keywords("keywords")
METRIC_SYNONYMS = _LISTS.lists("metrics")
DIMENSION_SYNONYMS = _LISTS.lists("dimensions")
STAND_INS = _LISTS.lists("stand-ins")
ORDINARY = frozenset(_LISTS.lists("ordinary")["words"])
THINGS = frozenset(_LISTS.lists("ordinary")["things"])
WARES = frozenset(_LISTS.lists("ordinary")["wares"])
WORK = frozenset(_LISTS.lists("ordinary")["work"])
IDLE = frozenset(_LISTS.lists("ordinary")["idle"])
SELLERS = _LISTS.lists("ordinary")["sellers"]
BUYERS = frozenset(_LISTS.lists("ordinary")["buyers"])
GOODS_BY_TRADE, SALES_BY_TRADE = (_LISTS.by_each("goods by trade"), _LISTS.by_each("sales by trade"))
FIRST_NAMES = frozenset(_LISTS.lists("ordinary")["first names"])
BUSINESSES = frozenset(_LISTS.lists("ordinary")["businesses"])
SOLD_IN = _LISTS.lists("containers")
CONTAINERS = frozenset(SOLD_IN.pop("any"))
OUTER_CONTAINERS = frozenset(SOLD_IN.pop("outer"))
NAMED_WHERE_USED = _LISTS.lists("named where used")
PLACES_BY_CURRENCY = _LISTS.lists("places by currency")
ANALYSIS_WORDS = {tool: _ANALYSES.keywords(tool) for tool in _ANALYSES.sections()}
CUE_WORDS = frozenset(
    word
    for words in ANALYSIS_WORDS.values()
    for phrase, (kind, _) in words.items()
    if kind is Kind.CUE
    for word in phrase.split()
)
ANALYSIS_NEEDS = {tool: _ANALYSES[tool]["needs"] for tool in _ANALYSES.sections()}
