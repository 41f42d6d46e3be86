"""Other ways to say what is measured, and what it includes."""

from salesagent.reader.wording.patterns import Rewrites

_CARRIAGE = "shipping|freight|postage|haulage|carriage|delivery"
_WHAT_PRICE = (
    r"\bwhat (?:price )?(?:did|does|do) (?:an? )?(?!an? )(?![\w ]*(?:order|deal|invoice|sale|job|booking)s? )(.+?)"
)
_AS_A_RULE, _SELL_FOR = "(?:usually|typically|normally)", r"(?:sell|go) (?:at|for)\b"
_LISTED = "standard|ticket|tag|sticker|menu|full|list|asking"
_LIST_PRICE = rf"(?:the |our )?(?:rate ?card|rrp|face value|(?:{_LISTED}) (?:price|rate|fee)s?|list)"

REWRITES: Rewrites = [
    (r"\b(with|had|have|using) no (?=coupon|promo|voucher)", "without a "),
    (r"\bhow (?:big|large) an? (?=discount|profit)", "how much "),
    (r"\b(profit [\w ]*?we) clear(?:ed)?\b", r"\1 make"),
    (r"\b(?:the )?average (.+?) (?:going|go|sell|sold|selling) for\b", r"average price of \1"),
    (rf"{_WHAT_PRICE}(?: {_AS_A_RULE})? {_SELL_FOR},? on average\b", r"average price of \1"),
    (rf"^\W*on average,? {_WHAT_PRICE}(?: actually)? {_SELL_FOR}", r"average price of \1"),
    (rf"{_WHAT_PRICE} {_AS_A_RULE} {_SELL_FOR}", r"average price of \1"),
    (r"\bhow many (?:more|fewer|less) (?!or\b|dollars|euros|pounds)", "change in number of "),
    (r"\bhow many (?=(?:dollars|bucks|euros)\b|pounds (?!of))", "how much "),
    (r"\b(dollars|amount|total) discounted\b", r"\1 discounts"),
    (r"(\bhow much [\w ]+) discounted\b", r"\1 gave discounts"),
    (r"\bhow many (?=(?:more|fewer|less) (?:dollars|euros|pounds)\b)", "how much "),
    (r"\b(average [\w ]*?(?:of|for|in)) (?:one|a single) ", r"\1 an "),
    (r", (\w+)(?: ones)? included\W*$", r", including \1"),
    (r"\b(on average,? how many \w+) (?:are|were)(?: there)? in an? (?=order|invoice)", r"\1 per "),
    (r"\bwhich (?=(?:percent(?:age)?|share|proportion|portion|part) of\b)", "what "),
    (
        r"\bhow (?:high|large|big) (?=(?:was|were|is|are) (?:the|our) "
        r"(?:gross |net )?(?:revenue|sales|turnover|discounts?|profit)\b)",
        "what ",
    ),
    (r"\bhow many (?=percent\b|per cent\b|%)", "what "),
    (r"\b(?:units|items) (?:were|got|have been) returned\b", "units returned"),
    (r"\b(average|avg) charge(?= by\b)", r"\1 order value"),
    (r"\b(average|avg) charge(?= per\b)", r"\1 revenue"),
    (r"\bhow many more or (?:fewer|less)\b", "change in number of"),
    (
        r"\b(?:ex|excl|excluding|exclusive of|without|before|net of|pre)[ .-]+(?:sales )?(?:tax(?:es)?|vat|gst)\b",
        "before tax",
    ),
    (r"\b(?:inc|incl|including|inclusive of|plus)[ .-]+(?:the )?(?:sales )?(?:tax(?:es)?|vat|gst)\b", "including tax"),
    (rf"\b(?:before|net of|exclusive of) (?=(?:{_CARRIAGE})\b)", "excluding "),
    (rf"\b(charged?) for (?=(?:{_CARRIAGE})\b)", r"\1 in "),
    (r"(?<=number of )items\b(.*?),? counting quantit(?:y|ies)\W*$", r"units\1"),
    (r"\b(we|i) discount(?:ed)?\b", r"\1 gave discounts"),
    (r"\bdiscounted (the (?:most|least))\b(?! (?:on|for) )", r"gave \1 discounts"),
    (r"\b(total|our) product cost\b", r"\1 cost"),
    (r"^\W*product cost (?=of|for)", "cost "),
    (rf"\b(discount(?:s|ed)?(?: given)?) (?:off|from|against) {_LIST_PRICE}\b", r"\1"),
    (r"\(no (credits|credit \w+)\)", r"excluding \1"),
    (r"\b(excluding|not counting|ignoring|without) credits\b", r"\1 credit notes"),
    (r"\bmoney off(?: in discounts)?\b", "discounts"),
    (r"\b(in (?:dollars|euros|pounds|\$)) (per (?:order|invoice|transaction|unit|customer))\b", r"\2 \1"),
    (r"\b(average|avg) size of (?=.*\b(?:deal|order|sale)s\b)", r"\1 value of "),
    (r"\b(average|avg) ticket price\b", r"\1 price per ticket"),
    (
        r"\bwith ((?:(?!with |in |for )[^\s,]+ ){1,4}?)(?:removed|excluded|left out|taken out|stripped out)\b",
        r"excluding \1",
    ),
    (r"\b(?:but )?(?:leave|leaving) ((?:(?!out |in |for )[^\s,]+ ){1,4}?)out\b", r"excluding \1"),
    (r"\b(?:vehicle|car) (?=model year)", ""),
    (r"\bby total purchases\b", "by spend"),
    (
        r"^\W*(?:what (?:is|was) )?(?:the |our )?(top \w+ \w+s)(?:'| as an?) (?:share|%|percent(?:age)?) of (.+?)\W*$",
        r"what share of \2 comes from the \1",
    ),
    (r"\bper active (?=customer)", "per paying "),
    (r"\bnet (?!of|sales|the)([a-z]+) (?=revenue\b)", r"\1 net "),
    (r"(?-i:\bHT\b)", "before tax"),
    (r"\bquantity of (?=(?:orders|invoices|customers|clients|transactions|deals)\b)", "number of "),
    (
        r"\b(discounts? as an? (?:%|percent\w*|share) of) gross (?:sales|revenue|fees|billings?)\b",
        r"\1 revenue before discounts",
    ),
    (r"\b(orders [\w ]*?)(?:included?|contain(?:ed)?) (?=an? |any )", r"\1had "),
    (r"\bstill (?=unpaid|open|pending|outstanding)", ""),
    (
        r"\b(?:with|had|have) no (?=reseller|partner|agency|affiliate|broker|distributor)(\w+)(?: involved)?",
        r"without a \1",
    ),
    (r"\bper (?:billed|sold|invoiced) (?=hour|day|unit|night|seat)", "per "),
    (r"\bper visit\b", "per order"),
    (
        r"\b(average|avg) net ((?:selling |unit )?price|(?:order|invoice) (?:value|amount)|ticket|basket)\b",
        r"net \1 \2",
    ),
    (r"\b(order|invoice) val\b", r"\1 value"),
    (r"\bnet value(?= (?:per|of))", "net revenue"),
    (r"(?<=share|ntage|rcent) of everything\b", " of total"),
    (r"\b(?:los(?:e|es|t|ing) (?:us )?money|(?:are|were) unprofitable)\b", "made profit below 0"),
]
