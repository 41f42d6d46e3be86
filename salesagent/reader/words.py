"""The words of English that mean the same over any database."""

from typing import Any

from salesagent.reader.items import Kind

# A filler must be one whose loss cannot change a number. When in doubt, leave it out.
_FILLERS = """
a, an, the, of, in, on, at, for, from, to, with, during, within, into, as, about, across, among, through, via
i, id, im, me, my, we, weve, us, our, ours, you, your, its, their, his, her, there, here, s
is, are, was, were, be, been, am, do, does, did, done, doing, has, have, had, get, gets, got, gotten, getting
can, could, would, may i, like, want, wanted, need, wonder, wondering, know, see, look, looks, looking, look like
please, pls, plz, kindly, thanks, thank you, thx, cheers, hi, hello, hey, ok, okay, so, well, quick, quickly, question
good morning, good afternoon, curious, let, lets, help, possible, if possible, exactly, currently, actually, right now
show, showing, give, gives, gave, given, give away, gave away, given away, tell, list, display, pull, pull up, fetch
find, find out, report, provide, send, check, calculate, compute, work out, figure out, run, view, print, return me
what, whats, how, where, where are we, stand, go, went, going, perform, performed, performing, performance, performer
total, totals, totaled, totalled, totaling, totalling, grand, sum, sum up, add up, added up, overall, all, entire
figure, figures, numbers, data, results, summary, overview, table, company wide, worldwide, globally, global
come, comes, came, coming, come in, came in, comes in, account for, accounts for, accounted for, make up, makes up
made up, represent, represents, based, located, terms, in terms of, wise, only, just, also, respectively, far
breakdown, break, break down, break out, breakout, broken, broken down, broken out, split, grouped, group it
named, called, name of, names of, record, recorded, handled, handle, incurred, charged, along, side by side
"""

_KEYWORDS: list[tuple[Kind, Any, str]] = [
    (Kind.FILLER, None, _FILLERS),
    (Kind.BY, None, "by, per, down by, out by, up by, according to"),
    (Kind.EACH, None, "each, every, separately, individually, apiece"),
    (Kind.AND, None, "and, &, as well as, along with, alongside, together with, then"),
    (Kind.OR, None, "or, plus, +"),
    (
        Kind.VERSUS,
        None,
        "vs, v, versus, against, compare, compares, compared, comparing, comparison, relative to, than",
    ),
    (Kind.COMBINED, None, "combined, together, altogether, put together, between them"),
    (
        Kind.EXCEPT,
        None,
        "except, excluding, exclude, excl, ex, without, not, non, outside, other than, apart from, aside from, besides, "
        "leaving out, leave out, ignoring, ignore, not counting, not including, but not, all but, everything but, "
        "everything except, everywhere except, everywhere but, everyone except, everyone but, anything but, "
        "everything other than, everything apart from, everywhere outside",
    ),
    (Kind.INCLUDING, None, "including, include, incl, counting"),
    (
        Kind.TOP,
        False,
        "top, best, biggest, largest, highest, greatest, most, leading, strongest, fastest, peak, number one",
    ),
    (Kind.TOP, True, "bottom, worst, smallest, lowest, least, fewest, weakest, poorest, slowest"),
    (
        Kind.RANK,
        False,
        "rank, ranks, ranked, ranking, rankings, leaderboard, league table, sort, sorted, descending, highest first, "
        "biggest first, largest first, highest to lowest, high to low, largest to smallest, best to worst, most to least",
    ),
    (Kind.RANK, True, "ascending, lowest first, smallest first, lowest to highest, low to high, worst to best"),
    (
        Kind.OVER,
        ">",
        "over, above, more than, greater than, higher than, bigger than, larger than, exceeding, exceeded, exceed, exceeds, in excess of, topped, >",
    ),
    (Kind.OVER, ">=", "at least, no less than, >="),
    (Kind.OVER, "<", "under, below, less than, fewer than, lower than, smaller than, <"),
    (Kind.OVER, "<=", "at most, no more than, <="),
    (
        Kind.GROWTH,
        1,
        "growth, growth rate, grow, grows, grew, grown, growing, increase, increased, rise, rose, risen, gain, gained, improved",
    ),
    (
        Kind.GROWTH,
        -1,
        "decline, declined, declining, drop, dropped, fall, fell, fallen, decrease, decreased, shrank, shrink, shrunk, shrinking",
    ),
    (Kind.GROWTH, 0, "change, changed, changes, difference, delta, up or down"),
    (
        Kind.SHARE,
        None,
        "percent, percentage, percentages, per cent, pct, %, share, shares, proportion, portion, fraction, mix",
    ),
    (Kind.AVERAGE, None, "average, avg, mean, on average"),
    (Kind.DISTINCT, None, "distinct, different, unique"),
    (Kind.HOW_MANY, None, "how many, number of, no of, num of, count of, # of"),
    (Kind.COUNT, None, "count, counts"),
    (Kind.HOW_MUCH, None, "how much"),
    (Kind.WHICH, None, "which"),
    (Kind.WHO, None, "who, whos, whom"),
    (Kind.THAT, None, "that, whose, it, this"),
    (Kind.THEY, None, "they, them, those, these"),
    (
        Kind.SELL,
        None,
        "sell, sells, sold, selling, make, makes, made, earn, earns, earned, earning, generate, generates, generated, "
        "generating, bring, brings, brought, bring in, brings in, brought in, bringing in, take, took, take in, took in, "
        "taken in, move, moved, shift, shifted, close, closed, book, booked, bill, billed, invoiced, grossing, pull in, "
        "pulled in, contribute, contributed, contributes, drive, drove, drives",
    ),
    (
        Kind.BUY,
        None,
        "buy, buys, bought, buying, purchased, purchasing, ordered, ordering, spend, spends, spent, spending, place, placed, pay",
    ),
    (
        Kind.ON_FILE,
        None,
        "on file, are there, do we have, have we got, we have, in the database, in the catalog, in the catalogue, registered",
    ),
    (Kind.AGAIN, None, "what about, how about, same, same thing, the same, instead, now, again, but"),
    (Kind.MONEY, None, "money, amount, amounts, value, values, worth, business"),
    (Kind.MONEY, "$", "$, dollar, dollars"),
    (Kind.MONEY, "USD", "usd, us dollars"),
    (Kind.MONEY, "EUR", "€, eur, euro, euros"),
    (Kind.MONEY, "GBP", "£, gbp, sterling"),
    (Kind.SERIES, None, "trend, trends, trended, trending, over time, timeline"),
    (Kind.EARLIER, "previous_period", "previous period, prior period, preceding period, period before, last period"),
    (Kind.EARLIER, "last_year", "year before, year earlier, year prior, a year earlier, ly"),
    (Kind.STEPWISE, "year", "yoy, y o y, year over year, year on year"),
    (Kind.STEPWISE, "quarter", "qoq, quarter over quarter, quarter on quarter"),
    (Kind.STEPWISE, "month", "mom, month over month, month on month"),
    (Kind.STEPWISE, "week", "week over week, week on week"),
]
for _grain, _adjectives in {
    "day": "daily",
    "week": "weekly",
    "month": "monthly",
    "quarter": "quarterly, by fiscal quarter",
    "year": "yearly, annual, annually, by fiscal year",
}.items():
    _KEYWORDS += [
        (Kind.GRAIN, _grain, f"{_grain}, {_grain}s"),
        (Kind.SERIES, _grain, f"{_adjectives}, {_grain} by {_grain}, {_grain} to {_grain}"),
        (Kind.EARLIER, "last_year", f"same {_grain} last year, same {_grain} a year ago, same {_grain} a year earlier"),
    ]
    if _grain != "year":
        _KEYWORDS.append((Kind.EARLIER, _grain, f"{_grain} before"))
_KEYWORDS.append(
    (
        Kind.EARLIER,
        "last_year",
        "same period last year, same time last year, same period a year ago, this time last year",
    )
)

KEYWORDS: dict[str, tuple[Kind, Any]] = {
    phrase.strip(): (kind, value)
    for kind, value, phrases in _KEYWORDS
    for phrase in phrases.replace("\n", ",").split(",")
    if phrase.strip()
}

# A metric or dimension that goes by the first name of a line also goes by the others.
METRIC_SYNONYMS = """
revenue, sales, turnover, takings, rev, income, net sales, net revenue, billings, sales revenue, top line, total spend
units, quantity, qty, volume, unit sales, sales volume, sales quantity, sales units, units sold, quantity sold, pieces, copies
orders, order volume, transactions, deals
average order value, aov, average order size, average basket, basket size, average ticket, average basket size
average price, average selling price, asp, average sale price, average sales price, average unit price
profit, gross profit, profitable, gross margin dollars, margin dollars
margin, profit margin, gross margin, gross profit margin, margin rate
cost, cogs, cost of goods, cost of goods sold, cost of sales
discounts, discounting, discount amount
shipping, freight, shipping cost, freight cost, shipping fee, shipping charge, freight charge, delivery cost, delivery fee, postage
tax, taxes, vat, sales tax
refunds, refunded, refund amount
target, quota, goal, budget, sales target, revenue target
stock, inventory, stock on hand, units in stock, units on hand, stock level
"""
DIMENSION_SYNONYMS = """
customer, client, buyer, account, purchaser, shopper, spender
product, item, article, goods, sku
rep, sales rep, salesperson, sales person, salesman, salesmen, saleswoman, representative, sales representative, employee, agent, sales agent, account manager, staff, staff member
order, invoice, transaction, deal, purchase, sale, sales order, receipt
region, regional, sales region, territory, geography, area
category, product category, product group, product family, product line
subcategory, sub category
country, nation, market
state, province
city, town
store, shop, outlet, branch, location
channel, sales channel
supplier, vendor
shipper, carrier, shipping company, courier
segment, customer segment, customer type
brand, make, manufacturer
color, colour
payment method, payment type
"""

# Real words that narrow a question. None is ever taken for a slip, or for part of a name.
ORDINARY = frozenset(
    """
    new old first last late early latest recent repeat returning returned lost active inactive open closed net gross
    weekend weekends weekday weekdays monday tuesday wednesday thursday friday saturday sunday morning afternoon
    evening night holiday holidays christmas easter black season summer winter spring autumn fall fiscal hour hours
    large small big little high low cheap expensive free full half paid unpaid late pending online offline local
    domestic foreign international export retail wholesale direct never always once twice still yet will next future
    forecast predict expected median running cumulative rolling maximum minimum price prices priced rate ratio profit
    margin cost costs loss tax taxes discount discounts return returns refund refunds stock inventory target quota
    budget commission salary bonus cash credit county counties city state country region store brand category segment
    channel supplier customer product service services other others same similar more less better worse good bad great
    single double second third both either only most many much some any none every when why where while after before
    with without over under above below real actual current previous special standard regular premium main major
    people person male female women men young time date day week month year company group limited market markets
    shipping shipped shipment delivery delivered order orders sale sales score scale offer offers lead leads visit
    produce production quality weather world home house life love work best trade trading supply general global
    north south east west central united states
    """.split()
)
