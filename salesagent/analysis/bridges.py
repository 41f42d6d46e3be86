"""Two more ways to split a change: into price, volume and mix, and into new, lost and kept customers."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from salesagent.analysis.rows import Rows
from salesagent.analysis.study import Study, number
from salesagent.errors import Refused
from salesagent.formatting import capitalized, listing
from salesagent.results import Result
from salesagent.semantics.facts import NONE
from salesagent.semantics.model import spoken
from salesagent.semantics.periods import Period


@dataclass(frozen=True)
class Change:
    metric: str
    earlier: Period
    period: Period
    before: float
    now: float

    @property
    def size(self) -> float:
        return self.now - self.before

    def values(self, metric: str | None = None, prefix: str = "amount") -> dict[str, tuple[str, Period]]:
        name = metric or self.metric
        return {f"{prefix}_before": (name, self.earlier), f"{prefix}_now": (name, self.period)}


def waterfall(study: Study, change: Change, by: str, steps: Sequence[tuple[str, float]]) -> Result:
    name, metric = study.calendar.name, spoken(change.metric)
    rows = [(name(change.earlier), change.before), *steps, (name(change.period), change.now)]
    columns = {"step": None, metric: study.units[change.metric]}
    return study.table(f"Change in {metric} by {by}", columns, rows, "waterfall")


def by_price_volume_and_mix(study: Study, change: Change) -> tuple[str, Result] | None:
    units, product = study.concepts.metric("units"), study.concepts.dimension("product")
    if not units or change.metric != study.concepts.metric("revenue"):
        return None
    with suppress(Refused):
        rows = Rows(study, change.metric, units)
        by = [product] if product and rows.reach(product) else []
        values = change.values() | change.values(units, "units")
        ((units_before, units_now, price),) = study.run(
            "SELECT sum(units_before), sum(units_now),\n  sum(CASE WHEN units_before > 0 AND units_now > 0 "
            "THEN amount_now - amount_before / units_before * units_now END)\n"
            f"FROM (\n{rows.totals(values, by[0]) if by else rows.select(values, {})}\n) AS products"
        )
        if number(units_before) > 0 and number(units_now) >= 0:
            volume = (units_now - units_before) * change.before / units_before
            steps = [("Price", number(price) if by else change.size - volume), ("Volume", volume)]
            steps += [("Mix", change.size - volume - number(price))] * len(by)
            table = waterfall(study, change, listing([label.lower() for label, _ in steps]), steps)
            study.notes.append(
                f"Price is the change in each {spoken(by[0])}'s average price, volume that in units at the earlier "
                "average price, and mix the rest: a shift between dearer and cheaper ones."
                if by
                else "Price is the change in the average price of all units, so it takes in any shift between them."
            )
            return f"{capitalized(_effects(study, table, [label.lower() for label, _ in steps]))}.", table
    return None


def by_customer(study: Study, change: Change, rows: Rows) -> tuple[str, Result] | None:
    customer = study.concepts.dimension("customer")
    if not (customer and rows.reach(customer)) or any(f.dimension == customer and not f.exclude for f in study.filters):
        return None
    found: dict[str, float] = dict(
        study.run(
            f"SELECT CASE WHEN entity = '{NONE}' THEN 'No customer' WHEN amount_before = 0 THEN 'New customers'\n"
            "  WHEN amount_now = 0 THEN 'Lost customers' ELSE 'Kept customers' END, sum(amount_now - amount_before)\n"
            f"FROM (\n{rows.totals(change.values(), customer)}\n) AS customers GROUP BY 1"
        )
    )
    names = {f"{kind} customers": f"{kind.lower()} customers" for kind in ("New", "Lost", "Kept")}
    names |= {"No customer": "sales with no customer"} if found.get("No customer") else {}
    table = waterfall(study, change, "new, lost and kept customers", [(n, number(found.get(n))) for n in names])
    names["New customers"] += " (who bought in only the later period)"
    return f"{capitalized(_effects(study, table, list(names.values())))}.", table


def _effects(study: Study, table: Result, names: list[str]) -> str:
    def effect(row: int) -> str:
        if abs(value := table.rows[row][1]) < 0.005:
            return "made no difference"
        return f"{'added' if value > 0 else 'took away'} {study.say.cell(table, row, table.columns[1], signed=False)}"

    return listing([f"{name} {effect(row)}" for row, name in enumerate(names, 1)])
