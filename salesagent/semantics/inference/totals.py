"""Sums the lines of a sample of orders, to be compared with what their headers say."""

from collections.abc import Iterable, Iterator
from itertools import combinations

from salesagent.semantics.inference.numbers import Numbers, read_numbers
from salesagent.semantics.inference.roles import role_of, with_role
from salesagent.semantics.inference.star import Star
from salesagent.semantics.inference.survey import Place

_COMPARED_ORDERS = 200


def totals_of(place: Place) -> list[Numbers]:
    return list(filter(None, map(read_numbers, with_role(place, "amount"))))


def by_order(star: Star, of_the_lines: list[str], of_the_header: list[str]) -> list[list[float]]:
    assert star.header
    key, survey = max(star.header.key, key=lambda item: item.variety), star.fact.survey
    keys = key.values[:: len(key.values) // _COMPARED_ORDERS + 1]
    listed = ", ".join(map(survey.dialect.literal, keys))
    wanted = " AND ".join([f"{key.sql} IN ({listed})", *map(survey.dialect.not_true.format, star.other_lines)])
    selected = ", ".join([*(f"sum({sql})" for sql in of_the_lines), *(f"max({sql})" for sql in of_the_header)])
    whole_key = ", ".join(item.sql for item in star.header.key)
    sql = f"SELECT {selected} {star.source_for(selected, wanted)} WHERE {wanted} GROUP BY {whole_key}"
    return [[float(value or 0) for value in row] for row in survey.rows(sql, scans=star.sale_tables) or []]


def extras_beside(total: Numbers) -> list[str]:
    """What else may be in the total."""
    others = [item for item in total.field.place.fields if not item.is_key and not item.has("date time year month")]
    others = [
        item for item in others if not (role_of(item) == "amount" and item.has("part labor labour"))
    ]  # which are sold
    others = sorted((item for item in others if role_of(item) != "discount"), key=lambda item: role_of(item) != "extra")
    return [numbers.sql for numbers in map(read_numbers, others) if numbers and numbers.sql != total.sql][:5]


def adds_up(rows: list[list[float]]) -> bool:
    """Each row has the sum of an order's lines, its total, and its extras."""
    return any(
        mostly_equal((row[0] + sum(row[n] for n in chosen), row[1]) for row in rows)
        for chosen in subsets(range(2, len(rows[0])))
    )


def subsets(columns: range) -> Iterator[tuple[int, ...]]:
    return (chosen for size in range(len(columns) + 1) for chosen in combinations(columns, size))


def mostly_equal(pairs: Iterable[tuple[float, float]], share: float = 0.9) -> bool:
    gaps = [abs(abs(a) - abs(b)) - abs(b) / 1000 for a, b in pairs]
    return sum(gap <= 0.05 for gap in gaps) >= share * len(gaps)
