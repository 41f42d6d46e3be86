"""The figure check: every number in a model's prose must trace to a result or to the question.

`check.py` holds the way through:

1. The results become `evidence`: `sheets`, which know what names each row, and their columns of numbers, `series`.
   `computed` adds the columns that a writer works out, such as an average order.
2. `reading` turns the text into `tokens`, with `names`, `periods` (both are `mentions`), `numerals` and `digits`.
   The `lexicon` gives words their roles, so that the rest of the code is free of any one language.
3. `sentences` and `clauses` group the tokens. `attributing` makes `claims` of the figures, each with its `wording`.
4. Each claim is tried against `quantities` that its words allow, the plainest first: `levels` (of `groups` of rows),
   `quoting`, `counts`, `ranks`, `limits`, and `arithmetic` (`shares`, and `comparing` of `pairs`, named or
   `implied`).
5. `trends` stops a true figure under a false verb, and `reasons` words each miss.

`reworking` stands apart: it turns a program's output into evidence.
"""

from salesagent.checks.figures.check import FigureCheck, Miss, check_figures

__all__ = ["FigureCheck", "Miss", "check_figures"]
