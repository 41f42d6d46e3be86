"""Rewrites shorthand and dictation into the plain wording that the rest of the reader knows."""

import re
import unicodedata
from collections.abc import Callable

from salesagent.semantics.period_phrases import NUMBER_WORDS, ORDINALS
from salesagent.semantics.periods import MONTH_NAMES, WEEKDAY_NAMES

_PLACES = {word: number for number, word in enumerate(ORDINALS, 1)} | {"thirtieth": 30}
_MONTH = "|".join(f"{name}|{name[:3]}" for name in MONTH_NAMES)
_PLACE = f"(?:(?:twenty|thirty)[ -])?(?:{'|'.join(_PLACES)})"
_ONES = "|".join(list(NUMBER_WORDS)[:9])
_YEAR_END = f"(?:twenty|thirty)(?:[ -](?:{_ONES}))?|{'|'.join(list(NUMBER_WORDS)[9:19])}"
_UNIT = "day|week|month|quarter|year"
_YEAR_EARLIER = (
    "(?:the )?(?:(?:last|previous|prior) year|year (?:before|prior))|(?:a|one) year (?:ago|earlier|before)|ly"
)
_NOT_SINGLED_OUT = "".join(
    f"(?<!{word} )" for word in ("by", "per", "each", "every", "which", "what", "top", "st", "and")
)
_WEEKDAY = "|".join(WEEKDAY_NAMES)
_FIGURE = "revenue|sales|orders|takings"
_CARRIAGE = "shipping|freight|postage|haulage|carriage|delivery"
_NUMERIC_DATE = re.compile(r"\b(\d\d?)[/.](\d\d?)[/.](\d{4})\b")
_SEASON = "(?:spring|summer|autumn|fall|winter)"
_MEETING_DAY = f"(?:{_WEEKDAY}|today|tomorrow|(?:this|next) (?:week|morning|afternoon))"


def _sum_of(words: str) -> int:
    return sum(_PLACES.get(word) or NUMBER_WORDS[word] for word in re.split("[ -]", words.lower()))


_REWRITES: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    # Signs
    (r"#\s?1\b", "top"),
    (r"(?<!\S)# (?!of )(?=[a-z])", "number of "),
    (r"\b(top|bottom)-?(?=\d)", r"\1 "),
    (r"(?<![\w.])\.(?=\d)", "0."),
    (r"\bw/o\b", "without"),
    (r"\bw/c\b", "week commencing"),
    (r"\bw/e\b", "week ending"),
    (r"\b([ymq]) ?/ ?\1\b", r"\1o\1"),
    (rf"(?<=[a-z]) ?/ ?(?=(?:order|invoice|unit|customer|rep|store|branch|{_UNIT})\b)", " per "),
    (r"(?:^|[,.?!;-] *)no rush(?= *(?:$|[,.!:-]))", ""),
    (r"(?<=, )no (?=[^\W\d])", "excluding "),
    (r"(?<=\w)'(?:ve|re|d|ll|m)\b", ""),
    (r"(?<=\s)(\d\d?)-(\d\d?)(?![\d-])", r"\1 - \2"),  # March 1-15
    (r"(?<=\w) ?==? ?(?=[\w'\"])", " "),
    (r"\b(yesterday|today)s\b", r"\1's"),
    (r" ?(?:->|\u2192) ?", " to "),
    # Dictation
    (rf"\b(?:twenty|two thousand(?: and)?)[ -]({_YEAR_END})\b(?! thousand)", lambda m: str(2000 + _sum_of(m[1]))),
    (r"\b(q|h|quarter) (one|two|three|four|[1-4])\b", lambda m: f"{m[1][0]}{NUMBER_WORDS.get(m[2].lower(), m[2])}"),
    (
        rf"\b({_MONTH}) (?:the )?({_PLACE})\b(?! (?:{_UNIT}|half|best|worst|most|\w+est))",
        lambda m: f"{m[1]} {_sum_of(m[2])}",
    ),
    (rf"\b({_PLACE}) of ({_MONTH})\b", lambda m: f"{_sum_of(m[1])} {m[2]}"),
    # Words that only put the stress somewhere
    (r"^\W*(?:is|was) it (.+ or .+?) (?:that|who|which) ", r"\1 "),
    (r"\b(what|who|which \w+|how much) (?:is|was) it (?:that|who) ", r"\1 "),
    (r"^\W*it'?s (.+?)(?: that)? (?:i'?m|i am|i|we) (?:after|want|need)\W*$", r"\1"),
    (r"^\W*it(?: would)? (?:help|be (?:great|good|nice|helpful|useful|handy)) (?:to|if you could)\b", ""),
    (r"[,:-]? *(?:which|what|who) (?:was|is|were|are) (?:it|that|they)\W*$", ""),
    (r",? and,? if so,? how (many|much)\W*$", lambda m: f": how {m[1]}"),
    (r"^\W*(?:were|are|was|is) there (?:many|any|much) (?=.*: how m)", ""),
    (r"^\W*if (?:you|we|i) add up ([^,]+),(.*?)(?: is that)?(?= for| in|\W*$)", r"\1 combined,\2"),
    (r"^\W*(?:group|set|slice|stack|express|divide|segment) (?=.* (?:by|against|beside|next to|as) )", ""),
    (r"^\W*(?:order|arrange|line up) (?=the |our |\w+ \w*s by )", "rank "),
    (r"^\W*(?:thinking|looking) (?:only |just )?(?:of|about|at)\b", "for"),
    (
        r"^\W*(?:can|could|would|will) (?:some|any)(?:one|body)\b|^\W*does any(?:one|body) (?=have|know)|, anyone\W*$",
        "",
    ),
    (r"^\W*with (?=.* together,)", ""),
    (r"^\W*(?:track|trace|narrow|highlight|sketch|pivot|explore) ", ""),
    (r"\bone (?:line|row|figure|number|total) (?=per|for each)", ""),
    (r"\b(?:everything|all) (?:(?:that )?we (?:have )?)?sold\b", "our sales"),
    (
        r",? (?:and (?:what (?:are|were) the (?:two )?(?:figures|numbers)|how much in each)|with the \w+ for each)\W*$",
        "",
    ),
    # Turns of phrase
    (r"\b(billed|shipped|sent) to date\b", r"\1 so far"),
    (r"\bat least once\b", ""),
    (r"\b(with|had|have|using) no (?=coupon|promo|voucher)", "without a "),
    (rf"\bthe (\d+ (?:{_UNIT})s) before today\b", r"the last \1"),
    (rf"\bthe ({_UNIT}) before this(?: one)?\W*$", r"last \1"),
    (r"\bfor the (year|quarter|month)\W*$", r"this \1"),
    (r"\bthe most (?:we|anyone)(?: has| have)?(?: ever)? \w+ (?:on|in) (?:a single|one) ", "the biggest "),
    (r"\bhow do (?:people|customers|they) pay (?=most|least)", "which payment method do people use "),
    (r"\b(?:rise|increase|gain|growth) or (?:fall|decrease|drop|decline)\b", "change"),
    (r"\b(?:from|across) every \w+ (?=except|but|other than|apart from)", ""),
    (r"\bfrom ([a-z]{3,}) to \1\b", r"by \1"),
    (r"\b(?:over|across) the (week|month|quarter)s (?=of|in)\b", r"by \1 "),
    (rf"\b(?:our|the|a) record (?=(?:sales )?(?:{_UNIT})\b)", "our best "),
    (rf"\bwhich (?:was|is) the \w+er (?:{_UNIT})(?: for)?(.*) or ", r"\1 vs "),
    (r"\b(is|are|was|were) trailing\b(?! \w+ (?:day|week|month)s)", r"\1 lagging"),
    (rf"\b(\d+|{_ONES}|ten) (?:main|key|major|principal)\b(?= (?:customer|client|product|supplier)s)", r"\1 top"),
    (r"\bby (?:what|how much) they (?:have )?(?:spent|spend|bought|buy)\b", "by spend"),
    (r"\bby (?:what|how much) they (?:have )?(?:sold|sell|brought in|bring in)\b", "by sales"),
    (r"\b(among|amongst|in|on|of) (the|our) sales ?(?:team|force)\b(?=\W*$)", r"among \2 reps"),
    (r"\bhow (?:big|large) an? (?=discount|profit)", "how much "),
    (r"\bhow (?:fast|quickly) (?=.* gr[eo]w)", "how much "),
    (r"\b(profit [\w ]*?we) clear(?:ed)?\b", r"\1 make"),
    (r"\b(?:end|ended|finish|finished) (\w+) on\b", r"make in \1"),
    (r"\b(?:the )?average (.+?) (?:going|go|sell|sold|selling) for\b", r"average price of \1"),
    (r"\bwhat (?:price )?(?:did|does|do) (?:an? )?(.+?) (?:sell|go) (?:at|for) on average\b", r"average price of \1"),
    (r"\bhow many (?:more|fewer|less) (?!or\b|dollars|euros|pounds)", "change in number of "),
    (r"^((?:\W*(?:kindly|please|pls|(?:can|could|would) you))*\W*)share(?= (?:the|me|our|with)\b)", r"\1show"),
    (rf"\bwhen (?=(?:was|is|did we have) (?:our|the|my) (?:\w+est|worst|peak|top) (?:sales )?(?:{_UNIT})\b)", "what "),
    (rf"\bthe months of (?=(?:{_MONTH})\b)", ""),
    (r"\b(?:till|until|up ?to) date\b", "to date"),
    (r"\bwhat (?:kind|sort) of (?=average|revenue|sales|margin|profit|numbers|money|growth)", "what "),
    (r"\b(by|per|each|which|what) (?:kind|sort|type) of (\w+)", r"\1 \2 type"),
    (r"\b(came|come|comes|went|go|goes) out of\b", lambda m: f"{m[1]}{' out' * (m[1][0] in 'wg')} from"),
    (r"\bhow many (?=(?:dollars|bucks|euros)\b|pounds (?!of))", "how much "),
    (r"\b(?:give|show|express) (?:it|that) (?=as\b)", ""),
    (r"\bpaid in total\b", "spent in total"),
    (r"\bacross the group\b", ""),
    (r"\b(we|i) service\b", r"\1 serve"),
    (r"\b(dollars|amount|total) discounted\b", r"\1 discounts"),
    (r"(\bhow much [\w ]+) discounted\b", r"\1 gave discounts"),
    (rf"\b((?:{_UNIT}|period) before) (?:it|that)\b", r"\1"),
    (r"\b(with|to|than|against|from) (?:those|that) (?=of|in|for)\b", r"\1 "),
    (r"\b(more|less) (?=\w+ of all\W*$)", lambda m: {"more": "most ", "less": "least "}[m[1].lower()]),
    (r"^(\W*(?:sorry|excuse me|apologies|pardon)[\w ]*),? but\b", r"\1"),
    (r"\bhow many (?=(?:more|fewer|less) (?:dollars|euros|pounds)\b)", "how much "),
    (r"\b(average [\w ]*?(?:of|for|in)) (?:one|a single) ", r"\1 an "),
    (r"\bi should (?=like|be)", "i would "),
    (r"\b(kindly|please) state\b", "show"),
    (r"\bupto\b", "up to"),
    (r"\bgross(?:es)? (?=the (?:most|least)\b)", "earn "),
    (r"\bby amount paid\b", "by spend"),
    (r", (\w+)(?: ones)? included\W*$", r", including \1"),
    (r"\b(on average,? how many \w+) (?:are|were)(?: there)? in an? (?=order|invoice)", r"\1 per "),
    (r"(?<=[a-z]{2}[sd]) out of (?=(?:the )?(?-i:[A-Z][a-z]))", " from "),
    (r"\bhow many (?=percent\b|per cent\b|%)", "what "),
    (r"\b(?:units|items) (?:were|got|have been) returned\b", "units returned"),
    (r"\b(average|avg) charge(?= by\b)", r"\1 order value"),
    (r"\b(?!other|like)(\w{3,})wise\b", r"\1 wise"),
    (r"\b(earn|earned|make|made) out of\b", r"\1 from"),
    (r"\bstill (?=open|outstanding|unpaid|pending|awaiting|overdue|marked|in progress|on hold|processing)", ""),
    (r"\bhow many more or (?:fewer|less)\b", "change in number of"),
    (r"\b(by (?:month|quarter|year|week)) (?:booked|sold)\b", r"\1"),
    (rf"\b(?:present|ongoing|running) (?=(?:{_UNIT})\b(?! (?:by|on|over|to|wise)))", "current "),
    (
        r"\b(?:ex|excl|excluding|exclusive of|without|before|net of|pre)[ .-]+(?:sales )?(?:tax(?:es)?|vat|gst)\b",
        "before tax",
    ),
    (r"\b(?:inc|incl|including|inclusive of|plus)[ .-]+(?:the )?(?:sales )?(?:tax(?:es)?|vat|gst)\b", "including tax"),
    (rf"\b(?:before|net of|exclusive of) (?=(?:{_CARRIAGE})\b)", "excluding "),
    (rf"\b(charged?) for (?=(?:{_CARRIAGE})\b)", r"\1 in "),
    # "Company sales" are ours, and "the company that spent most" is a customer.
    (
        rf"{_NOT_SINGLED_OUT}\bcompany(?:'s)? (?=revenue|sales|turnover|profit|total|perform|results|figures|numbers)",
        "",
    ),
    (r"\bthe (?=company (?:with|that|which|who)\b)", ""),
    (
        rf"(?<!last )(?<!this )\b({_WEEKDAY})(?= (?:{_FIGURE})\b.* (?:in|for) (?:\d{{4}}|{_MONTH})\b)",
        r"\1s",
    ),
    (r"(?<=number of )items\b(.*?),? counting quantit(?:y|ies)\W*$", r"units\1"),
    (r"\b(?:i|we|im|i am|we are) after\b", "i want"),
    (r"\b(we|i) discount(?:ed)?\b", r"\1 gave discounts"),
    (r"\bdiscounted (the (?:most|least))\b(?! (?:on|for) )", r"gave \1 discounts"),
    (r"\b(make|made|making|earn|earned) off(?: of)?\b", r"\1 from"),
    (r"\b(?:show|give)(?: me)? both (?:years|quarters|months|periods)\W*$", ""),
    (r"\bper visit\b", "per order"),
    (r"\bstock(?= (?:that )?(?:we )?sold\b)", "goods"),
    (r"\b(which (?:\w+ )?items?) sold\b", r"\1 did sell"),  # "items sold" would be units
    (rf"\b(in (?:{_MONTH})) (?=[12]\d\b(?![-/.,]? ?\d| (?:to|-) ))", r"\1 '"),
    (rf"\b({_MONTH}|q[1-4])\b(.*) the same (?:month|quarter) (?:in|of) (?=\d{{4}})", r"\1\2 \1 "),
    (rf"\bthe ({_UNIT}) just (?:gone|ended|finished|passed)\b", r"last \1"),
    (r"\bup to and including\b", "through"),
    (r"\b((?:sell|sold) the (?:most|least)) of\b(?! (?:our|the) |.*(?:dollar|value|revenue|\$))", r"\1 units of"),
    (
        rf"\b((?:last|past) (\w+ (?:{_UNIT})s) .*?)(?:the )?(?:(?:previous|prior|preceding) \2|\2 before(?: that)?)",
        r"\1previous period",
    ),
    (r"^\W*out (?=of .*, (?:what|which|how) )", ""),
    (r"\bthrough the tills\b", ""),
    (r"\bputting (an? \w+) together\b", r"preparing \1"),
    (r"(\bhow did .+ )get on\b", r"\1do"),
    (r"\b((?:which|what) \w+|who) orders (?=(?:the )?(?:most|least)\b)", r"\1 buys "),
    (r"^\W*whose ", "who "),
    (r"(?<!in )\b(?:all |the )(?:twelve|12) months of\b", ""),
    (r"\(net\)", "before tax"),
    (r"\b(order|purchase) (?:anything|something)\b", "buy"),
    (r"\b(we|i) invoice\b", r"\1 bill"),
    (r"\b(?:all|any) (?:colou?r|size|variant|flavou?r|model)s? (?:together|combined)\b", "combined"),
    (r"\bnet ((?:invoice|order) (?:value|amount))\b", r"\1 before tax"),
    (rf"\b(this ({_UNIT})\b.*? (?:vs|versus|to|with|than|against|and)\.? last)(?=\W*$|,| by )", r"\1 \2"),
    (rf"\bfrom (?=the (?:start|beginning) of (?:the|this) (?:{_UNIT})\W*$)", "since "),
    (r"\b(?:by|per|each) (?:fiscal|financial) (month|quarter|year)\b", r"by \1"),
    (r"(?<=share|ntage|rcent) of everything\b", " of total"),
    (r"\bdo the needful(?: and)?\b", ""),
    (r"\b(?:go|gone|went) (?=up or down)", ""),
    (r"\b(know|me|wonder|wondering|see|check) (?:if|whether)\b", r"\1"),
    (rf"\b(?:for|before|ahead of) {_MEETING_DAY}'?s (?:\w+ )?(?:meeting|call|review|presentation)\b", ""),
    (
        rf"\b(?:same|corresponding|equivalent) (?:(?:{_UNIT}|date)s?|period|time|point) "
        rf"(?:of |in |from )?(?:{_YEAR_EARLIER})\b",
        "same period last year",
    ),
    (rf"\bthe {_SEASON}(?: months)?,? (?=(?:from )?(?:{_MONTH}) (?:to|through|thru|-) )", ""),
    (rf"\blast {_SEASON},? (?=(?:{_MONTH}) (?:to|through|thru|-) (?:{_MONTH}) \d{{4}})", ""),
    (rf"\b(?:each|every one) of (?=the (?:last|past) \w+ ({_UNIT})s\b)", r"each \1 in "),
    (r"\b(?:los(?:e|es|t|ing) (?:us )?money|(?:are|were) unprofitable)\b", "made profit below 0"),
]
_COMPILED = [(re.compile(pattern, re.IGNORECASE), replacement) for pattern, replacement in _REWRITES]


def tidy(question: str) -> str:
    text = unicodedata.normalize("NFKC", question).replace("\u2019", "'").replace("\u2013", "-")
    text = _with_plain_dates(text)
    for pattern, replacement in _COMPILED:
        text = pattern.sub(replacement, text)
    return text


def _with_plain_dates(text: str) -> str:
    """In 11/1/2024 to 11/15/2024, the second date shows how the first is meant."""
    dates = [tuple(map(int, parts)) for parts in _NUMERIC_DATE.findall(text)]
    orders = [order for order in ((0, 1), (1, 0)) if all(parts[order[0]] <= 12 for parts in dates)]
    if len(orders) != 1:
        return text
    month, day = (place + 1 for place in orders[0])
    return _NUMERIC_DATE.sub(lambda match: f"{match[3]}-{match[month]:0>2}-{match[day]:0>2}", text)
