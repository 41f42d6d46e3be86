"""What the lists of rewrites have in common."""

import re
from collections.abc import Callable

from salesagent.semantics.period_phrases import NUMBER_WORDS
from salesagent.semantics.periods import MONTH_NAMES

# Each is a pattern, which ignores case, and what takes its place. They are applied in turn.
Rewrites = list[tuple[str, str | Callable[[re.Match[str]], str]]]

MONTH = "|".join(f"{name}|{name[:3]}" for name in MONTH_NAMES)
UNIT = "day|week|month|quarter|year"
ONES = "|".join(list(NUMBER_WORDS)[:9])
