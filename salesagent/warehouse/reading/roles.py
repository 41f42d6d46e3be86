"""What each column is to a record: an amount, its date, or something else that describes it."""

from collections.abc import Sequence

from salesagent.quoting import quoted
from salesagent.warehouse.names import is_summable
from salesagent.warehouse.reading.cells import Cells, ColumnRule
from salesagent.warehouse.staged_table import kind_of


class ColumnRoles:
    """A role is a list of places among the columns."""

    def __init__(self, names: Sequence[str], rules: Sequence[ColumnRule], sample: Sequence[Cells]) -> None:
        self.names, self.rules = names, rules
        # A column called rowid would hide DuckDB's own, so it has another name until the rows are sorted out.
        self.sql_names = [quoted(f" {name}" if name.lower() == "rowid" else name) for name in names]
        kinds = [kind_of(rule.type) for rule in rules]
        fill = [sum(bool(cells[place].strip()) for cells in sample) for place in range(len(names))]
        self.always_filled = {place for place, count in enumerate(fill) if count == len(sample)}
        self.dates = [place for place, kind in enumerate(kinds) if kind == "date"]
        self.amounts = [place for place, kind in enumerate(kinds) if kind == "number" and is_summable(names[place])]
        self.descriptions = [place for place, count in enumerate(fill) if place not in self.amounts and count]
        fullest = max(self.dates or self.descriptions or [0], key=fill.__getitem__)
        # A row that leaves one of these empty is a suspect.
        self.expected = sorted({fullest, *self.always_filled.intersection(self.descriptions)})

    @property
    def has_amount_sql(self) -> str:
        return " OR ".join(f"{self.sql_names[place]} IS NOT NULL" for place in self.amounts) or "true"
