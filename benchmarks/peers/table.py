"""The Markdown table."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from benchmarks.peers.products import PEERS, PRODUCTS, SALESAGENT, Product


@dataclass(frozen=True)
class Row:
    title: str
    cells: Mapping[Product, str]
    goal: str = ""
    holds: bool | None = None
    costs: Mapping[str, Mapping[Product, float]] = field(default_factory=dict)  # by measure; less is better

    @property
    def wins(self) -> Iterator[str]:
        for measure, costs in self.costs.items():
            if winners := [peer.title for peer in PEERS if costs[peer] < costs[SALESAGENT]]:
                yield f"- {self.title}{measure and f', {measure}'}: {', '.join(winners)}"


def markdown(rows: list[Row]) -> str:
    verdicts = {True: "yes", False: "**no**", None: ""}
    head = ["", *(product.title for product in PRODUCTS), "Goal", "Holds"]
    body = [[row.title, *(row.cells.get(p, "") for p in PRODUCTS), row.goal, verdicts[row.holds]] for row in rows]
    wins = [win for row in rows for win in row.wins]
    table = map(_line, [head, ["---"] * len(head), *body])
    return "\n".join([*table, "", "Where a peer does better:", "", *(wins or ["- Nowhere in this run."])])


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"
