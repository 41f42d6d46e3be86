"""Other ways to say who sold, who bought and who came first."""

from salesagent.reader.wording.patterns import ONES, Rewrites

_SUPERLATIVES = {"more": "most", "less": "least", "fewer": "fewest"}
_BUYERS = "customers|clients|people|accounts|buyers|members|patients|students|guests"


REWRITES: Rewrites = [
    (r"\bthe most (?:we|anyone)(?: has| have)?(?: ever)? \w+ (?:on|in) (?:a single|one) ", "the biggest "),
    (r"\b((?:number of|how many) [\w ]+? (?:from|in) [\w ]+?) who (?=ordered|bought|purchased)", r"\1 "),
    (r"\bhow do (?:people|customers|they) pay (?=most|least)", "which payment method do people use "),
    (r"\b(?:rise|increased?|gain|growth|grow|grew) or (?:fall|fell|decreased?|drop|declined?|shrink)\b", "change"),
    (r"\b(?:from|across) every \w+ (?=except|but|other than|apart from)", ""),
    (r"\bfrom ([a-z]{3,}) to \1\b", r"by \1"),
    (r"\b(is|are|was|were) trailing\b(?! \w+ (?:day|week|month)s)", r"\1 lagging"),
    (rf"\b(\d+|{ONES}|ten) (?:main|key|major|principal)\b(?= (?:customer|client|product|supplier)s)", r"\1 top"),
    (r"\bby (?:what|how much) they (?:have )?(?:spent|spend|bought|buy)\b", "by spend"),
    (r"\bby (?:what|how much) they (?:have )?(?:sold|sell|brought in|bring in)\b", "by sales"),
    (r"\b(among|amongst|in|on|of) (the|our) sales ?(?:team|force)\b(?=\W*$)", r"among \2 reps"),
    (r"\b(?<=rank )(the|our) sales ?(?:team|force)\b", r"\1 reps"),
    (r"^(\W*who.*) on (?:the|my|our) (?:team|(?:sales )?floor)\b", r"\1 among the reps"),
    (r"\b((?:top|best|worst) )(?:guy|gal)(s?)\b", r"\1rep\2"),
    (r"\b(?:with|and) (?:what|how much) each(?: one| of them)?(?: has)? (?=spent|sold|brought)", "and how much they "),
    (
        r"\b(added|lost|shed) (?:us )?(?=the (?:most|least) (?!customers|clients|orders|deals|money|in |to |on ))",
        lambda m: "grew " if m[1].lower() == "added" else "fell ",
    ),
    (r"\bby (?=the (?:most|least)\b)|(?:(?<=\bup )|(?<=\bdown ))by (?=what|how)", ""),
    (
        r"\b(?:the )?most (small|low|high|large|big)(?= (?:revenue|sales|profit|margin)\b)",
        lambda m: f"the {m[1].removesuffix('e')}{'g' * (m[1] == 'big')}est",
    ),
    (
        r"\b(?!side|one|day|week|month|quarter|year)([a-z]{3,}) by \1\b(?! (?!in |for |last |this |since )[a-z])",
        r"by \1",
    ),
    (
        r"^\W*(?:of|among) (?:the|our) (\w+)s (?:who|that) (?:sold|bought|ordered)(?: \w+thing)?"
        r"([^,]*), (?:who|which)(?: one)?",
        r"\2 which \1",
    ),
    (r"\b(?:costs?|cost) us (?=the (?:most|least) in )", "had "),
    (
        r"\bthe (more|less|fewer) (?=\w+\b(?!.* (?:or|than|vs|versus) ))",
        lambda m: f"the {_SUPERLATIVES[m[1].lower()]} ",
    ),
    (r"(\bnew \w+ (?:did|have) we) pick(?:ed)? up\b", r"\1 win"),
    (r"\b(is|was|who'?s|our) (?:number|no\.?) (?:two|2) (?=in |by |for )", r"\1 second best "),
    (
        r"^(\W*which \w+(?<!s) (?:has |had )?(?:spent|sold|bought|made|has|had|gave|got|brought|took|\w+ed)) "
        r"(more|less)\b(?!.*\b(?:or|than|vs|versus|compared)\b)",
        lambda m: f"{m[1]} the {_SUPERLATIVES[m[2].lower()]}",
    ),
    (
        r"^(\W*(?:which|who)\b.*?)\b(more|less|fewer)( \w+)? "
        r"than (?:any(?: other|one else)|all (?:the )?others)\b(?! [a-z]+(?<!\bin)\b)",
        lambda m: f"{m[1]}the {_SUPERLATIVES[m[2].lower()]}{m[3] or ''}",
    ),
    (r"(\b(?:top|best|worst|which)\b[\w -]*?) (?:pieces?|bits?) of (?=gear|equipment|kit|furniture)", r"\1 "),
    (r"\bhow (?:fast|quickly) (?=.* gr[eo]w)", "how much "),
    (r"\b(?:end|ended|finish|finished) (\w+) on\b", r"make in \1"),
    (r"\b(came|come|comes|went|go|goes) out of\b", lambda m: f"{m[1]}{' out' * (m[1][0] in 'wg')} from"),
    (r"\bover the (?=(?:tele)?phone\b)", "by "),
    (r"\bpaid in total\b", "spent in total"),
    (r"\b(we|i) service\b", r"\1 serve"),
    (r"\b(more|less) (?=\w+ of all\W*$)", lambda m: f"{_SUPERLATIVES[m[1].lower()]} "),
    (
        r"^(\W*(?:which (?:is|was) the )?(?:(?:\w+ )?\w+(?<!s)|the \d+ \w+s) with) (more|less|fewer) "
        r"(?!.*\b(?:or|than|vs|versus)\b)",
        lambda m: f"{m[1]} the {_SUPERLATIVES[m[2].lower()]} ",
    ),
    (r"\bgross(?:es)? (?=the (?:most|least)\b)", "earn "),
    (
        r"\b(?:deliver(?:ed|s)|referred) (?=(?:us )?the (?:most|least|\w+est) (?:gross|net|profit|revenue|sales))",
        "made ",
    ),
    (r"\b(sen[dt]) in (?=work\b)", r"\1 us "),
    (r"\bby amount paid\b", "by spend"),
    (r"(?<=[a-z]{2}[sd]) out of (?=(?:the )?(?-i:[A-Z][a-z]))", " from "),
    (r"\b(?!other|like)(\w{3,})wise\b", r"\1 wise"),
    (r"\b(earn|earned|make|made) out of\b", r"\1 from"),
    (r"\b(make|made|making|earn|earned|profit|revenue) off(?: of)?\b", r"\1 from"),
    (r"\bstock(?= (?:that )?(?:we )?sold\b)", "goods"),
    (r"\b(which (?:\w+ )?items?) sold\b", r"\1 did sell"),  # "items sold" would be units
    (
        r"\b((?:sell|sold) the (?:most|least|fewest)) of\b(?! (?:our|the) |.*(?:dollar|value|revenue|\$))",
        r"\1 units of",
    ),
    (r"(\bhow did .+ )get on\b", r"\1do"),
    (r"\b((?:which|what) \w+|who) orders (?=(?:the )?(?:most|least)\b)", r"\1 buys "),
    (r"\b(order|purchase) (?:anything|something)\b", "buy"),
    (r"\b(we|i) invoice\b", r"\1 bill"),
    (r"\b(?:all|any) (?:colou?r|size|variant|flavou?r|model)s? (?:together|combined)\b", "combined"),
    (r"\b(?:go|gone|went) (?=up or down)", ""),
    (r"\b(?:is|are) having\b", "has"),
    (r"(?<=but )(have|has|did)n'?t (?=(?:yet )?(?:order|buy|bought|purchase))", r"\1 not "),
    (r"(?<=\bnot) yet\b| yet(?= in \d{4}\W*$)", ""),
    (
        rf"(?:\bnew )?\b({_BUYERS}) (?:who |that )?(?:(?:made|placed|had|booked|got) their first(?:[ -]ever)? "
        r"(?:order|purchase|booking|job|visit|invoice)|(?:ordered|bought|purchased|booked|were billed)(?: from us)? "
        r"for the first time)(?: with us)?",
        r"new \1",
    ),
]
