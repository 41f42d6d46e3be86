"""An amount for each row of a fact: as SQL, in words, and as it comes out on the sample."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import StatisticsError, correlation

from salesagent.semantics.inference.numbers import Numbers

Sample = Sequence[float | None]


@dataclass(frozen=True)
class Amount:
    name: str  # for when there are several readings
    sql: str
    words: str
    sample: Sample = ()
    unsure: str | None = None

    @classmethod
    def of(cls, numbers: Numbers) -> "Amount":
        return cls(
            "_".join(numbers.field.words), numbers.sql, numbers.field.column.name + numbers.remark, numbers.sample
        )

    def times(self, quantity: Numbers) -> "Amount":
        words = f"{quantity.field.column.name}{quantity.remark} times {self.words}"
        return Amount(
            self.name, f"{quantity.sql} * {self.sql}", words, product(quantity.sample, self.sample), self.unsure
        )

    def agrees_with(self, other: "Amount", where: Sample | None = None) -> bool:
        """To the cent, on nearly all of the sampled rows, or of those for which `where` is not zero."""
        rows = zip(self.sample, other.sample, where or [1] * len(self.sample), strict=False)
        gaps = [abs(a - b) - abs(a) / 1000 for a, b, counts in rows if a is not None and b is not None and counts]
        return bool(gaps) and sum(gap <= 0.011 for gap in gaps) > 0.9 * len(gaps)


def product(first: Sample, second: Sample) -> Sample:
    return [None if a is None or b is None else a * b for a, b in zip(first, second, strict=False)]


def shares_of(part: Sample, whole: Sample) -> list[float]:
    """None unless the two are filled in on much the same rows."""
    pairs = [(own, full) for own, full in zip(part, whole, strict=False) if own and full]
    shares = [1 if abs(own - full) <= 0.011 else own / full for own, full in pairs]
    return shares if len(shares) >= max(10, 0.9 * sum(map(bool, whole))) else []


def undercuts(lower: Sample, higher: Sample, least_equal: float = 0.1) -> bool:
    """As a price after discounts does the list price: equal on many rows, and somewhat less on the rest."""
    shares = shares_of(lower, higher)
    same, less = shares.count(1), sum(0.4 < share < 1 for share in shares)
    return bool(shares) and less >= 3 and same >= least_equal * len(shares) and same + less >= 0.95 * len(shares)


def correlation_of(pairs: Sequence[tuple[float | None, float | None]]) -> float:
    """Nothing goes with a constant."""
    try:
        return correlation([a or 0 for a, _ in pairs], [b or 0 for _, b in pairs])
    except StatisticsError:
        return 0
