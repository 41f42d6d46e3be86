"""A sale that is made of several charges, each in its own column: with a total that shows so, or with none."""

from functools import reduce
from itertools import combinations

from salesagent.database.dialect import words as word_set
from salesagent.semantics.inference.amounts import Amount, correlation_of, undercuts
from salesagent.semantics.inference.discounts import is_named_as_rate
from salesagent.semantics.inference.equations import signs_in
from salesagent.semantics.inference.identities import PASSED_ON, is_for_work
from salesagent.semantics.inference.lexicon import CARRIAGE_WORDS
from salesagent.semantics.inference.naming import CURRENCY_WORDS
from salesagent.semantics.inference.numbers import Numbers, is_tax_rate, read_numbers
from salesagent.semantics.inference.paraphrases import is_a_worker
from salesagent.semantics.inference.quantities import has_counts, may_count_units
from salesagent.semantics.inference.roles import role_of
from salesagent.semantics.inference.several_prices import CHARGED, LISTED, NEVER_CHARGED, SETTLED
from salesagent.semantics.inference.stored_amounts import added
from salesagent.semantics.inference.survey import Field, Place
from salesagent.semantics.inference.taxes import less_tax
from salesagent.spelling import name_words, singular

_ENDINGS = word_set("charge chg fee revenue rev sale price tuition rent")
_UNITS = CURRENCY_WORDS | word_set("cent pence amount amt")
_NO_PARTS = (
    f"{SETTLED} paid remitted profit margin cost payout percent rate ratio date time year month point budget target"
)
_NOT_OURS = f"{CARRIAGE_WORDS} tax vat booking card processing processor transaction payment stripe paypal bank gateway"
# These tell two versions of one amount apart, or leave it open whose a charge is.
_NO_KINDS = word_set(f"""
    {CHARGED} {LISTED.replace("base", "")} {NEVER_CHARGED} {SETTLED} gross total local line order unit per percent
    annual monthly weekly daily hourly recognized recognised deferred accrued expected forecast budget weighted lost
    purchase buy wholesale trade member online store cash credit new used resale market auction
    channel platform marketplace agency agent referral late cancellation refund discount government filing court permit
    dmv
""")


def by_their_total(fields: list[Field], assumed: list[Amount]) -> Amount | None:
    """A total less its tax and the like, if it is made of other columns, and what was assumed is one of those."""
    numbers = [n for n in map(read_numbers, filter(_may_be_money, fields)) if n and any(n.values)]
    extras = [n for n in numbers if role_of(n.field) == "extra" and not is_tax_rate(n)]
    discounts = [n for n in numbers if role_of(n.field) == "discount" and not is_named_as_rate(n)]
    parts = [n for n in numbers if role_of(n.field) in (None, "amount", "price") and not n.field.has(_NO_PARTS)]
    totals = [n for n in numbers if role_of(n.field) == "amount" or (n.field.has("total") and n.field.has("due"))]
    for total in sorted(totals, key=lambda column: -sum(column.values))[:3]:
        if net := _with_what_was_worked_out(total, assumed[:1], parts, extras):
            return net
        others = sorted((n for n in parts if n is not total), key=lambda n: not role_of(n.field))
        signs = signs_in(Amount.of(total), [Amount.of(n) for n in (*extras, *discounts, *others)])
        charged = [n for n in others if n.sql in signs]
        is_a_sum = charged and all(signs[n.sql] == 1 for n in (*charged, *extras) if n.sql in signs)
        is_a_sum = is_a_sum and all(signs[n.sql] * sum(n.values) < 0 for n in discounts if n.sql in signs)
        is_related = not assumed or any(n.sql in amount.sql for n in (total, *charged) for amount in assumed)
        is_related = is_related or (len(charged) == 1 and undercuts(charged[0].sample, assumed[0].sample))
        passed_on = [n for n in extras if n.sql in signs and not is_for_work(n)]
        may_be_paid_out = passed_on and all(n.field.has("fee commission") for n in passed_on)  # which are costs
        may_be_gross = not passed_on and any(n.field.has("net") for n in charged)  # with a discount of unknown name
        if is_a_sum and is_related and len(signs) > 1 and not (may_be_paid_out or may_be_gross):
            net = reduce(less_tax, passed_on, Amount.of(total))
            return next((own for own in map(Amount.of, others) if own.agrees_with(net)), net)
    return None


def _with_what_was_worked_out(
    total: Numbers, assumed: list[Amount], parts: list[Numbers], extras: list[Numbers]
) -> Amount | None:
    """A total of nights times a rate, an extras_charge and the tax."""
    further = [n for n in parts if is_a_charge_of_ours(n.field) and all(n.sql not in own.sql for own in assumed)]
    terms = [*assumed, *map(Amount.of, (*further, *extras))]
    signs = signs_in(Amount.of(total), terms) if assumed and further and total.sql not in assumed[0].sql else {}
    if set(signs.values()) != {1} or assumed[0].sql not in signs or not any(n.sql in signs for n in further):
        return None
    return reduce(less_tax, [n for n in extras if n.sql in signs and not is_for_work(n)], Amount.of(total))


def _may_be_money(item: Field) -> bool:
    return not item.is_key and (item.column.kind == "number" or bool(role_of(item))) and role_of(item) != "quantity"


def side_by_side(fact: Place) -> Amount | None:
    """Such as a base price and an extras price, or room revenue and spa revenue, where nothing else is an amount."""
    named = [item for item in fact.fields if _ending_of(item) and not item.has(_NOT_OURS)]
    others = (item for item in fact.fields if role_of(item) in ("amount", "price") and item not in named)
    if len(named) < 2 or any(others) or not all(map(_is_a_kind, named)):
        return None
    if any(_ending_of(item) == "price" for item in named) and (may_count_units(fact) or has_counts(fact)):
        return None
    columns = list(filter(None, map(read_numbers, named)))
    is_unclear = len(columns) < len(named) or any(_are_one_amount(*pair) for pair in combinations(columns, 2))
    return None if is_unclear else added(columns)


def is_a_charge_of_ours(item: Field) -> bool:
    """Such as a video_fee, and not a stripe_fee."""
    return _ending_of(item) in ("charge", "chg", "fee") and not item.has(PASSED_ON) and _is_a_kind(item)


def _as_written(item: Field) -> list[str]:
    return [word for word in map(singular, name_words(item.column.name)) if word not in _UNITS]


def _ending_of(item: Field) -> str | None:
    last = "".join(_as_written(item)[-1:])
    return (
        last if last in _ENDINGS and not (item.is_key or item.has("percent rate") or role_of(item) == "cost") else None
    )


def _is_a_kind(item: Field) -> bool:
    """A driver's fee is more likely paid to the driver."""
    *kind, last = _as_written(item)
    is_named = bool(kind) or last in ("tuition", "rent")
    if (kind, last) == (["retail"], "sale"):  # beside a salon's services
        return True
    return is_named and _NO_KINDS.isdisjoint((*kind, *item.words[:-1])) and not any(map(is_a_worker, kind))


def _are_one_amount(one: Numbers, other: Numbers) -> bool:
    """In two versions, or with the other in it."""
    pairs = [(a, b) for a, b in zip(one.sample, other.sample, strict=True) if a and b]
    is_on_the_same_rows = len(pairs) > 0.9 * max(sum(map(bool, column.sample)) for column in (one, other))
    return len(one.sample) < 20 or (is_on_the_same_rows and correlation_of(pairs) > 0.95)
