"""Days that are known by name, and fall on the same date wherever they are kept."""

from collections.abc import Callable
from datetime import date, timedelta
from functools import partial


def _after_thanksgiving(year: int, days: int) -> date:
    """From the fourth Thursday of November."""
    return date(year, 11, 22) + timedelta((3 - date(year, 11, 22).weekday()) % 7 + days)


_FIXED = {
    "new year day": (1, 1),
    "valentine day": (2, 14),
    "halloween": (10, 31),
    "christmas eve": (12, 24),
    "christmas day": (12, 25),
    "boxing day": (12, 26),
    "new year eve": (12, 31),
}
HOLIDAYS: dict[str, Callable[[int], date]] = {
    **{name: partial(date, month=month, day=day) for name, (month, day) in _FIXED.items()},
    "black friday": partial(_after_thanksgiving, days=1),
    "cyber monday": partial(_after_thanksgiving, days=4),
}
