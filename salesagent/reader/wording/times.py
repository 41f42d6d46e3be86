"""Other ways to say when."""

from salesagent.reader.wording.patterns import MONTH, UNIT, Rewrites
from salesagent.semantics.periods import WEEKDAY_NAMES

_YEAR_EARLIER = (
    "(?:the )?(?:(?:last|previous|prior) year|year (?:before|prior))|(?:a|one) year (?:ago|earlier|before)|ly"
)
_WEEKDAY = "|".join(WEEKDAY_NAMES)
_FIGURE = "revenue|sales|orders|takings"
_SEASON = "(?:spring|summer|autumn|fall|winter)"


REWRITES: Rewrites = [
    (r"\bfull[ -]year (?=revenue|sales|turnover|profit)(?=.*\b(?:20\d\d|last year)\b)", ""),
    (r"\bsince (?:the )?begin of\b", "since the beginning of"),
    (r"(?<=weekend)(\w*(?: \w+)?),? \(?sat\w* ?(?:and|&|\+|/|-) ?sun\w*\)?", r"\1"),
    (r"\bcheck-?in(s?)\b|\bcheck in(?= date)", r"arrival\1"),
    (r"\bcheck(?:ed|ing) in\b", "arrived"),
    (r"\b(how did [\w ]+?) go (?=from .* to )", r"\1 change "),
    (r"\b(billed|shipped|sent) to date\b", r"\1 so far"),
    (rf"\bthe (\d+ (?:{UNIT})s) before today\b", r"the last \1"),
    (rf"\bthe ({UNIT}) before this(?: one)?\W*$", r"last \1"),
    (rf"({_FIGURE}|turnover|profit|margin|units|discounts|value|%) for the (year|quarter|month)\W*$", r"\1 this \2"),
    (r"\bthe (year|quarter|month|week) (?=(?:looking|going|shaping up) so far)", r"this \1 "),
    (rf"\b({MONTH}|q[1-4]) (?:a|one) year ago\b", r"\1 last year"),
    (r"\bon or (after|before)\b", lambda m: "since" if m[1].lower() == "after" else "through"),
    (r"\b(last year) (?=\d{4}\b)", r"\1, "),
    (rf"\bon a ({_WEEKDAY})\b(?!,? \w*\d)", r"on \1s"),
    (r"\bsaturday and sunday (?=sales|revenue|orders|takings)", "weekend "),
    (
        r"^(?!.*\b(?:all|from|since|up) )([^\d]*\b(?:monthly|quarterly|trend|by month)\b[^\d]*?)through (?=\d{4}\W*$)",
        r"\1in ",
    ),
    (
        r"\b(\d{4})(\D+) same (?:dates|days|period) (?:in|of) (\d{4})\b",
        lambda m: f"{m[1]}{m[2]} same period last year" if int(m[1]) - int(m[3]) == 1 else m[0],
    ),
    (rf"\bsince (?=(?:{MONTH})(?: \d{{4}})? (?:through|until|to) (?:{MONTH})\b)", "from "),
    (r"\bsince day (?:one|1)\b", "all time"),
    (r"\b(?:over|across) the (week|month|quarter)s (?=of|in)\b", r"by \1 "),
    (rf"\b(?:our|the|a) record (?=(?:sales )?(?:{UNIT})\b)", "our best "),
    (rf"\bwhich (?:was|is) the \w+er (?:{UNIT})(?: for)?(.*) or ", r"\1 vs "),
    (rf"\bwhen (?=(?:was|is|did we have) (?:our|the|my) (?:\w+est|worst|peak|top) (?:sales )?(?:{UNIT})\b)", "what "),
    (rf"\bthe months of (?=(?:{MONTH})\b)", ""),
    (r"\b(?:till|until|up ?to) date\b", "to date"),
    (rf"\b((?:{UNIT}|period) before) (?:it|that)\b", r"\1"),
    (r"\bupto\b", "up to"),
    (r"\b(by (?:month|quarter|year|week)) (?:booked|sold)\b", r"\1"),
    (rf"\b(?:present|ongoing|running) (?=(?:{UNIT})\b(?! (?:by|on|over|to|wise)))", "current "),
    (
        rf"(?<!last )(?<!this )\b({_WEEKDAY})(?= (?:{_FIGURE})\b.* (?:in|for) (?:\d{{4}}|{MONTH})\b)",
        r"\1s",
    ),
    (rf"\b(in (?:{MONTH})) (?=[12]\d\b(?![-/.,]? ?\d| (?:to|-) ))", r"\1 '"),
    (rf"\b({MONTH}|q[1-4])\b(.*) the same (?:month|quarter) (?:in|of) (?=\d{{4}})", r"\1\2 \1 "),
    (rf"\bthe ({UNIT}) just (?:gone|ended|finished|passed)\b", r"last \1"),
    (r"\bup to and including\b", "through"),
    (
        rf"\b((?:last|past) (\w+ (?:{UNIT})s) .*?)(?:the )?(?:(?:previous|prior|preceding) \2|\2 before(?: that)?)",
        r"\1previous period",
    ),
    (r"(?<!in )\b(?:all |the )(?:twelve|12) months of\b", ""),
    (rf"\b(this ({UNIT})\b.*? (?:vs|versus|to|with|than|against|and)\.? last)(?=\W*$|,| by )", r"\1 \2"),
    (rf"\bfrom (?=the (?:start|beginning) of (?:the|this) (?:{UNIT})\W*$)", "since "),
    (r"\b(?:by|per|each) (?:fiscal|financial) (month|quarter|year)\b", r"by \1"),
    (
        rf"\b(?:same|corresponding|equivalent) (?:(?:{UNIT}|date)s?|period|time|point|stretch|span|window|stage) "
        rf"(?:of |in |from )?(?:{_YEAR_EARLIER})\b",
        "same period last year",
    ),
    (rf"\bthe {_SEASON}(?: months)?,? (?=(?:from )?(?:{MONTH}) (?:to|through|thru|-) )", ""),
    (rf"\blast {_SEASON},? (?=(?:{MONTH}) (?:to|through|thru|-) (?:{MONTH}) \d{{4}})", ""),
    (rf"\b(?:each|every one) of (?=the (?:last|past) \w+ (?:\w+ )?({UNIT})s\b)", r"each \1 in "),
    (
        rf"^(?!.*\b(?:top|most|least|\w+est|worst|how m\w+|total|average|who|which)\b)(.*)\b(?:over|across|through) "
        rf"the ({UNIT})s\W*$",
        r"\1by \2",
    ),
    (rf"\b(for|in) each of (?=(?:\d{{4}}|q[1-4]|{MONTH})\b.* and )", r"\1 "),
    (r"\bsince (?:the )?new year(?:'?s(?: day)?)?(?=\W*$|,| by )", "this year"),
]
