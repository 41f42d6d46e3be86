"""Asides that say again what a question means by default, or what its answer is for."""

from salesagent.reader.wording.patterns import MONTH, UNIT, Rewrites
from salesagent.semantics.periods import WEEKDAY_NAMES

_THAT_IS = r"(?:[,;:-] *|\()(?:i\.?e\.?|that is|meaning|by which i mean|counting(?: only)?|as in),? "
_BOUGHT = "(?:ordered|bought(?: something| anything)?|purchased|placed an order|made a purchase)"
_WHO_BOUGHT = rf"(?:any ?(?:one|body)|those|ones|customers|people) (?:who|that) {_BOUGHT}"
_FIRST_ORDER = r"(?:(?:whose|their) )?first[ -](?:ever )?(?:order|purchase)(?: ever)?(?: (?:was|fell|came))?(?: in)?"
_PAPERS = "deck|meeting|report|pack|review|presentation|slides?|call|statements?|newsletter|update|file"
_READERS = "accountant|auditors?|boss|board|cfo|ceo|bank"
_IS_FOR = r"(?:it'?s|it is|this is|(?:i )?need it) for (?:the|my|our|an?) (?:board |monthly |weekly )?"
_DAY = r"(?:the )?\d\d?(?:st|nd|rd|th)?"
_DATE = rf"(?:(?:{MONTH}) {_DAY}|{_DAY} (?:of )?(?:{MONTH}))\b"
_TO = "(?:to|through|-)"
_RANGE = rf"(?:from )?(?:{_DATE}|{MONTH})(?:,? \d{{4}})? ?{_TO} ?(?:{_DATE}|{MONTH})\b"
_SEASON = r"(?:christmas|holiday|festive|peak|busy|back.to.school|summer|winter) (?:season|period|rush)"
_MEETING = (
    r"(?:im? |i am )?(?:(?:on my way|about|off) to (?:see|visit|meet|call)|meeting(?: with)?|seeing|visiting"
    r"|heading (?:in)?to|walking into)"
    r"|(?:i )?(?:have got|have|got) an? (?:call|meeting|visit|review) with"
)
_SOON = r"in \w+ (?:min|minute|hour)s?|in an hour|later(?: today)?|today|tomorrow|this (?:morning|afternoon)|soon"


REWRITES: Rewrites = [
    (rf"^(.*\b(?:active|per customer)\b.*?){_THAT_IS}{_WHO_BOUGHT}\)?\W*$", r"\1"),
    (rf"^(.*\bnew\b.*?){_THAT_IS}{_FIRST_ORDER}(?: (?:that|the) (?:{UNIT}|period)| then)?\)?\W*$", r"\1"),
    (rf"(\b(?:average|avg|mean)\b.* per \w+) (?:who|that) {_BOUGHT}(?= (?:in \d|during|last|this))", r"\1"),
    (rf"^\W*for (?:the|my|our) (?:{_READERS}) ?[:,] ", ""),
    (r"(?<=their )bill(?= counts?\b)", "bills"),
    (r"(?<=active) \((?:ordering|buying|paying)\)", ""),
    (r"\((?:the )?mean\)", "on average"),
    (rf"(?<=[.?!,;-]) *{_IS_FOR}(?:{_PAPERS}|{_READERS})\W*$", ""),
    (rf"^\W*for (?:the|my|our) (?-i:[a-z-]+) (?:{_PAPERS}),?(?= (?:i|we|can|could|what|how|please|give|show)\b)", ""),
    (rf"(?<!black )(?<!cyber )\b(?:{'|'.join(WEEKDAY_NAMES)}),? (?={_DATE})", ""),
    (rf"\b(?:tax|fiscal|financial) year,? \(?(?=(?:from )?(?:{_DATE}|{MONTH}),? \d{{4}} {_TO} )", ""),
    (
        rf"\bthe (?:first|second|third|last) week of ({MONTH})( \d{{4}})?,? \(?({_DAY}) {_TO} ({_DAY})\b",
        r"\1 \3 to \1 \4\2",
    ),
    (rf"\b(?:last|this|the) {_SEASON},? \(?(?={_RANGE},? \d{{4}})", ""),
    (r"\b(last|past) \w+ weeks \((\d+) days\)", r"\1 \2 days"),
    (rf"^\W*(?:{_MEETING}) ((?-i:[A-Z]).*?)(?: (?:{_SOON}))?(?:[,.;:]| -) (?=.*\b(?:they|their|them)\b)", r"\1: "),
    (r"^\W*how (?:dependent|reliant) are we on (.+?)(?:[,:?]| -) (what .+) (?:they|that|it)\b", r"\2 \1"),
    (
        r"^\W*how (?:dependent|reliant) are we on (.+?)(?:[,:?]| -) (?:what )?((?:%|share|percent\w*) of .+?)\W*$",
        r"what \2 is \1",
    ),
    (r"\b(\w+) down the side,?(?: and)? (\w+) across(?: the top)?\b", r"by \1 and \2"),
]
