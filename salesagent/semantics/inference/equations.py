"""Finds which of a row's other sums of money a total is made of, whatever they are called."""

from collections.abc import Sequence
from itertools import islice, product

from salesagent.semantics.inference.amounts import Amount

_MOST_TERMS = 7
_ROWS_TRIED = 6


def signs_in(total: Amount, terms: Sequence[Amount]) -> dict[str, int]:
    """By each term's SQL: 1 if it is added, -1 if it is taken off. Empty unless just one choice fits the rows."""
    terms = [term for term in terms if any(term.sample) and len(term.sample) == len(total.sample)][:_MOST_TERMS]
    rows = [[value or 0 for value in row] for row in zip(total.sample, *(t.sample for t in terms), strict=True)]
    fullest = sorted((row for row in rows if row[0]), key=lambda row: row.count(0))

    def fits(signs: tuple[int, ...], row: list[float]) -> bool:
        return abs(row[0] - sum(sign * value for sign, value in zip(signs, row[1:], strict=True))) <= 0.021

    def fits_all(signs: tuple[int, ...]) -> bool:
        """Also where each term, however rare, is there."""
        misses = [row for row in fullest if not fits(signs, row)]
        return all(10 * sum(bool(r[n]) for r in misses) < sum(bool(r[n]) for r in fullest) for n in range(len(rows[0])))

    choices = product((0, 1, -1), repeat=len(terms)) if len(fullest) >= 20 else ()
    likely = (signs for signs in choices if sum(fits(signs, row) for row in fullest[:_ROWS_TRIED]) >= _ROWS_TRIED - 1)
    found = list(islice(filter(fits_all, likely), 2))
    return {term.sql: sign for term, sign in zip(terms, found[0], strict=True) if sign} if len(found) == 1 else {}
