"""What a column's codes mean: by a table that lists codes of all kinds, or as a widely used system defines them.

Those systems keep their meanings in the program. An entry applies to the first of its columns, in a table that has
all of them. The comments name where each system defines them.
"""

from salesagent.semantics.inference.naming import KEY_WORDS, plain_words
from salesagent.semantics.inference.survey import Field

_CODES = {
    # nopCommerce: OrderStatus.cs
    "OrderStatusId OrderGuid OrderSubtotalExclTax": "10 Pending, 20 Processing, 30 Complete, 40 Cancelled",
    # Dolibarr: facture.class.php and commande.class.php
    "fk_statut fk_soc total_ht datef": "0 Draft, 1 Validated, 2 Paid, 3 Abandoned",
    "type fk_soc total_ht datef": "0 Standard, 1 Replacement, 2 Credit note, 3 Deposit, 4 Proforma, 5 Situation",
    "fk_statut fk_soc total_ht date_commande": "-1 Cancelled, 0 Draft, 1 Validated, 2 Shipping, 3 Closed",
    # Dynamics GP: the values of SOPTYPE
    "SOPTYPE SOPNUMBE CUSTNMBR": "1 Quote, 2 Order, 3 Invoice, 4 Return, 5 Back order, 6 Fulfillment order",
    # Business Central and NAV: the options of Sales Header
    "DocumentType SellToCustomerNo No": "0 Quote, 1 Order, 2 Invoice, 3 Credit memo, 4 Blanket order, 5 Return order",
    # OpenCart, which lists these as missing orders: the checkout was never finished
    "order_status_id invoice_prefix store_url": "0 Unconfirmed",
    # Invoice Ninja 5: Invoice.php
    "status_id client_id line_items partial_due_date": "1 Draft, 2 Sent, 3 Partial, 4 Paid, 5 Cancelled, 6 Reversed",
    # Openbravo POS and uniCenta: TicketInfo.java
    "TICKETTYPE TICKETID PERSON": "0 Sale, 1 Refund, 2 Payment",
}


def documented_meanings(item: Field) -> dict[str, str]:
    """By code. Empty if nothing explains them."""
    for signature, legend in _CODES.items():
        own, *others = map(_letters, signature.split())
        if own == _letters(item.column.name) and {_letters(f.column.name) for f in item.place.fields} >= set(others):
            return dict(entry.split(" ", 1) for entry in legend.split(", "))
    return _listed_meanings(item)


def _listed_meanings(item: Field) -> dict[str, str]:
    """Those of the one list that is named as the column is, and has all of its codes."""
    lists = item.place.survey.code_lists
    own = {*item.words, *item.place.words} - KEY_WORDS
    named = [codes for name, codes in lists.items() if set(item.stem[-1:]) <= set(name) - KEY_WORDS <= own]
    named = [codes for name, codes in lists.items() if name == plain_words(item.column.name)] or named
    fitting = [codes for codes in named if item.stem and item.values and set(map(str, item.values)) <= codes.keys()]
    return fitting[0] if len(fitting) == 1 else {}


def in_words(item: Field) -> str:
    """SQL for the column, with any documented code as its meaning."""
    literal, code = item.place.survey.dialect.literal, f"CAST({item.sql} AS varchar)"
    cases = [f"WHEN {literal(key)} THEN {literal(meaning)}" for key, meaning in documented_meanings(item).items()]
    return f"CASE {code} {' '.join(cases)} ELSE {code} END" if cases else item.sql


def _letters(name: str) -> str:
    """A copy in a warehouse may be in snake case."""
    return "".join(filter(str.isalnum, name.lower()))
