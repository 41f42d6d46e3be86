"""Several amounts on a row that are no rivals: one sum in two currencies, or the charges that make up a bill."""

from salesagent.database.dialect import words as word_set
from salesagent.semantics.inference.amounts import Amount
from salesagent.semantics.inference.numbers import Numbers

_CHARGES = word_set("labor labour part material food beverage drink")


def in_one_currency(columns: list[Numbers]) -> list[Numbers]:
    """Of net_local and net_eur, only the second can be added up over rows of several currencies."""
    converted = [column for column in columns if column.currency]
    named = (item for column in columns[:1] for item in column.field.place.fields if item.has("currency"))
    is_mixed = any(item.column.kind == "text" and len(set(item.values)) > 1 for item in named)
    return converted if is_mixed and len({column.currency for column in converted}) == 1 else columns


def sum_of_charges(columns: list[Numbers]) -> Amount | None:
    """Such as labour and parts, where no column holds their total."""
    kinds = [_CHARGES.intersection(column.field.words) for column in columns]
    if len(columns) < 2 or not all(kinds) or len(set().union(*kinds)) != len(columns):
        return None
    sql = " + ".join(f"coalesce({column.sql}, 0)" for column in columns)
    sample = [sum(value or 0 for value in row) for row in zip(*(column.sample for column in columns), strict=True)]
    return Amount("gross", f"({sql})", " plus ".join(column.field.column.name for column in columns), sample)
