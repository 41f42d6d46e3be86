"""Words that only frame a question: politeness, stress and asides."""

from salesagent.reader.wording.patterns import Rewrites
from salesagent.semantics.periods import WEEKDAY_NAMES

_NOT_SINGLED_OUT = "".join(
    f"(?<!{word} )" for word in ("by", "per", "each", "every", "which", "what", "top", "st", "and")
)
_WEEKDAY = "|".join(WEEKDAY_NAMES)
_MEETING_DAY = f"(?:{_WEEKDAY}|today|tomorrow|(?:this|next) (?:week|morning|afternoon))"


REWRITES: Rewrites = [
    (r"\b(?:the|our) (?:firm|company)'s\b", "our"),
    (r"^\W*(?:is|was) it (.+ or .+?) (?:that|who|which) ", r"\1 "),
    (r"\b(what|who|which \w+|how much) (?:is|was) it (?:that|who) ", r"\1 "),
    (r"^\W*it'?s (.+?)(?: that)? (?:i'?m|i am|i|we) (?:after|want|need)\W*$", r"\1"),
    (r"^\W*it(?: would)? (?:help|be (?:great|good|nice|helpful|useful|handy)) (?:to|if you could)\b", ""),
    (r"[,:-]? *(?:which|what|who) (?:was|is|were|are) (?:it|that|they)\W*$", ""),
    (r",? if (?:that|it|this)(?:'?s| is) possible\b", ""),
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
    (r"\bat least once\b", ""),
    (r"\bif (?:you|we|i) (?=(?:take|strip|leave|filter) out|remove|exclude|ignore|omit|skip)", ""),
    (r"\b(?:next to|against|with|beside) (?:each other|one another)\b", "side by side"),
    (r"\bone (?:figure|number|total) (?=each\W*$)", ""),
    (r"^((?:\W*(?:kindly|please|pls|(?:can|could|would) you))*\W*)share(?= (?:the|me|our|with|total)\b)", r"\1show"),
    (r"^\W*(?:kindly|please|pls) share\b(?! (?:of|by|per)\b)", "show"),
    (r"\bwhat (?:kind|sort) of (?=average|revenue|sales|margin|profit|numbers|money|growth)", "what "),
    (r"\b(by|per|each|which|what) (?:kind|sort|type) of (\w+)", r"\1 \2 type"),
    (r"\b(?:give|show|express) (?:it|that) (?=as\b)", ""),
    (r"\bacross the group\b", ""),
    (r"\b(with|to|than|against|from) (?:those|that) (?=of|in|for)\b", r"\1 "),
    (r"^(\W*(?:sorry|excuse me|apologies|pardon)[\w ]*),? but\b", r"\1"),
    (r"\bi should (?=like|be)", "i would "),
    (r"\b(kindly|please) state\b", "show"),
    (r"\bstill (?=open|outstanding|unpaid|pending|awaiting|overdue|marked|in progress|on hold|processing)", ""),
    # "Company sales" are ours, and "the company that spent most" is a customer.
    (
        rf"{_NOT_SINGLED_OUT}\bcompany(?:'s)? (?=revenue|sales|turnover|profit|total|perform|results|figures|numbers)",
        "",
    ),
    (r"\bthe (?=company (?:with|that|which|who)\b)", ""),
    (r"\b(?:i|we|im|i am|we are) after\b", "i want"),
    (r"\b(?:show|give)(?: me)? both (?:years|quarters|months|periods)\W*$", ""),
    (r"^\W*out (?=of .*, (?:what|which|how) )", ""),
    (r"\b(?:(go|gone|went) )?through the tills\b", lambda m: "sold" * bool(m[1])),
    (r"\bputting (an? \w+) together\b", r"preparing \1"),
    (r"^\W*whose ", "who "),
    (r"\bwhat all (?=\w+s\b)", "which "),
    (r"\bdo the needful(?: and)?\b", ""),
    (r"\b(know|me|wonder|wondering|see|check) (?:if|whether)\b", r"\1"),
    (rf"\b(?:for|before|ahead of) {_MEETING_DAY}'?s (?:\w+ )?(?:meeting|call|review|presentation)\b", ""),
]
