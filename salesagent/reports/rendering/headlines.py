"""How a headline figure stands against another, worded once for every format."""

from dataclasses import dataclass
from decimal import Decimal

from salesagent.charts.text import compact
from salesagent.formatting import as_decimal, rounded, with_unit
from salesagent.printing import one_line
from salesagent.reports.document import Comparison, Headline


@dataclass(frozen=True)
class Change:
    arrow: str
    size: str  # such as "4.2%" or "1.3 pts"
    against: str
    value: str  # the other figure, in full
    tone: str  # "good", "bad" or "neutral"


@dataclass(frozen=True)
class Card:
    label: str
    short: str
    full: str
    changes: list[Change]


def card_of(figure: Headline) -> Card:
    if figure.value is None:
        return Card(one_line(figure.label), "none", "none", [])
    full = with_unit(figure.value, figure.unit)
    short = compact(figure.value, figure.unit) if abs(float(figure.value)) >= 10_000 else full
    return Card(one_line(figure.label), short, full, [change_of(figure, other) for other in figure.comparisons])


def change_of(figure: Headline, other: Comparison) -> Change:
    amount, unit = difference(figure, other)
    size = f"{rounded(abs(amount) * 100, 1)} pts" if figure.unit == "percent" else with_unit(abs(amount), unit)
    is_flat = not any(digit in size for digit in "123456789")
    tone = "neutral" if is_flat or figure.up_is_good is None else "good" if (amount > 0) == figure.up_is_good else "bad"
    arrow = "" if is_flat else "▲" if amount > 0 else "▼"
    return Change(arrow, size, one_line(other.against), with_unit(other.value, figure.unit), tone)


def difference(figure: Headline, other: Comparison) -> tuple[Decimal, str]:
    """With its unit. A change from nothing, or from a loss, has no meaningful percentage."""
    amount = as_decimal(figure.value or 0) - as_decimal(other.value)
    if figure.unit == "percent" or other.value <= 0:
        return amount, figure.unit
    return amount / as_decimal(other.value), "percent"
