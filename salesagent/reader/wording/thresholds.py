"""Other ways to say how large a figure is to be."""

from salesagent.reader.wording.patterns import ONES, UNIT, Rewrites

_SCALED = r"\d[\d.]* ?(?:k|m|thousand|million|grand)\b"
# None of these can be a year, a day or the length of a list.
_AMOUNT = rf"(?:[$€£]?{_SCALED}|[$€£]\d(?:[\d,.]*\d)?|\d{{1,3}}(?:,\d{{3}})+(?:\.\d+)?|\d{{5,}})"
_NUMBER = rf"(?:{_AMOUNT}|\d+)"
_PASSING = "over|under|above|below|at least|at most|(?:more|less|fewer) than|exceed(?:ed|ing|s)?|topped|passed|beat"
_HAS_A_THRESHOLD = rf".*\b(?:{_PASSING}) {_NUMBER}"
_BOUGHT = r"\b(?:ordered|booked|bought|buy|purchased?|shopped)(?: (?:from|with) us)?"


REWRITES: Rewrites = [
    (r"\bhalf (?:of )?a (?:million|mil)\b", "500,000"),
    (r"\b(?:a )?quarter of a million\b", "250,000"),
    (r"(?<=\s)a (?=(?:thousand|million|hundred)\b)", "1 "),
    (r"([$€£]\d[\d.]*) ?(?:mil|mn|mm)\b", r"\1m"),
    (rf"(?<![\w-])({_NUMBER})\+(?= (?:in |units|orders|\w+ (?:sold|ordered|bought))|\W*$)", r"\1 or more"),
    (
        r"\b(between [$€£]?(\d{1,3}))( and [$€£]?(\d{1,3}) ?(k|m|thousand|million|grand))\b",
        lambda m: f"{m[1]} {m[5]}{m[3]}" if int(m[2]) < int(m[4]) else m[0],
    ),
    (
        rf"\b(?:(?<!orders )(?<!invoices )between|between(?! \d{{5}})) ({_AMOUNT}) and ({_NUMBER})",
        r"at least \1 and at most \2",
    ),  # not orders' numbers
    (r"\bbetween (\d{1,3}) and (\d{1,3}) (units|orders)\b", r"at least \1 \3 and at most \2 \3"),
    (rf"(?<!the )(?<!our )\b(?:tops?|breaks?|pass|cross|clear) (?={_AMOUNT}(?! [a-z]+s\b))", "over "),
    (rf"{_BOUGHT} more than once\b", "placed at least 2 orders"),
    (rf"{_BOUGHT} (?:only|just|exactly) once\b", "placed at least 1 orders and at most 1 orders"),
    (rf"{_BOUGHT} (\d+|{ONES}|ten) or more times\b", r"placed at least \1 orders"),
    (rf"{_BOUGHT} (more than|at least) twice\b", r"placed \1 2 orders"),
    (rf"{_BOUGHT} (more than|at least|over) (\d+|{ONES}|ten) times\b", r"placed \1 \2 orders"),
    (rf"^\W*(?:(?:are|were|is|was) there |d(?:o|id) we have |did |ha(?:ve|s) )?any (?={_HAS_A_THRESHOLD})", "which "),
    (rf"\b((?:sold|sell|bought|buy) (?:{_PASSING}) \d+) of\b(?! (?:the|our) )", r"\1 units of"),
    (r"^(which .*\?) *(?:if so,? )?which(?: ones?)?\W*$", r"\1"),
    (r"^\W*(?:(?:are|were) there |did we (?:get|have) )?any (?=orders\b.*\bhow many\W*$)", ""),
    (rf"^\W*(?:(?:list|show(?: me)?) )?(?:the |all )?(?=(?:{UNIT})s\b{_HAS_A_THRESHOLD})", "which "),
]
