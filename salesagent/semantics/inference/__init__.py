"""Works out what a sales database means from its names, its keys and its data.

`survey` gives each table and column its plain words (`naming`) and a sample. `sales` picks the table, `joins` follows
its keys, `order_numbers` tells orders apart, and `star` gives each table its part. Then `assembly` asks in turn for:

- the date (`dates`) and the rows that don't count (`statuses`, from `flags`, `verdicts`, `row_marks`,
  `other_rows` and `marked_elsewhere`);
- the amount of a line (`revenue`, from `money_columns`, `prices`, `quantities`, `discounts` and `taxes`), held against
  the row's other sums (`identities`, `charges`, `further_charges`), the product's usual price (`net_prices`), the
  order's own total (`headers`, `order_discounts`) and `adjustments`, before `readings` defines revenue and `metrics`
  the rest;
- the dimensions (`sale_columns`, `first_lines`, `lookups`), which `candidates` names and `spellings` tidies;
- other tables of sales (`rivals`) or of lines (`further_lines`), and conversion (`currencies`).

What the data does not settle becomes a `Doubt`, and `doubts` keeps the user's reply.
"""

import time
from dataclasses import dataclass

from salesagent.cancel import CancelToken
from salesagent.database import Database
from salesagent.database.cache import Cache
from salesagent.semantics.inference.doubts import settle_as_replied
from salesagent.semantics.model import Inferred, Semantics

__all__ = ["infer"]

# On a database that is written to all the time, a slow inference is not repeated for every question.
_SLOW_SECONDS = 1.0
_SLOW_ONE_LASTS_SECONDS = 3600


@dataclass
class _Kept:
    semantics: Inferred
    good_until: float  # even if the rows change


def infer(database: Database, cancel: CancelToken | None = None) -> Semantics:
    """With no metrics if the database holds no sales that can be recognised."""
    semantics = _cached(database, cancel)
    settle_as_replied(semantics, database)
    return semantics


def _cached(database: Database, cancel: CancelToken | None) -> Inferred:
    cache = Cache(database, "semantics", _Kept)
    if kept := cache.load():
        return kept.semantics
    if (old := cache.load(stale=True)) and time.time() < old.good_until:
        return old.semantics

    from salesagent.semantics.inference.assembly import assemble

    started = time.time()
    semantics = assemble(database, cancel)
    good_until = started + _SLOW_ONE_LASTS_SECONDS * (time.time() - started > _SLOW_SECONDS)
    cache.save(_Kept(semantics, good_until))
    return semantics
