"""What the value of a status or a type says about its row, in the common European languages.

Each pattern is searched for in the value's `phrase_key`, so it is in lower case and has no accents.
"""

import re
from collections.abc import Iterable
from typing import Literal

from salesagent.database.dialect import words as word_set

Verdict = Literal["sale", "no sale", "credit", "maybe", "unknown"]


def _any_of(starts: str, whole: str = "") -> re.Pattern[str]:
    """Words that begin like one of `starts`, or a value that is one of `whole`. An underscore is a space."""
    first, second = ("|".join(words.split()).replace("_", " ?") for words in (starts, whole))
    return re.compile(rf"\b({first})" + (f"|^({second})$" if whole else ""))


_UNDONE = _any_of(
    r"""
    \w*cancel void delet draft fail reject declin abandon lost\b trash expired no_show fraud revers duplicate denied
    unsold withdrawn rescind revok scrapp abort struck called_off no_sale discard super[sc]eded
    quot estimate proposal enquiry inquiry pro_forma unconfirmed not_confirmed incomplete
    \w*storn entwurf angebot abgelehnt abgebrochen geloscht fehlgeschlagen verloren ungultig
    annul brouillon devis refuse rejete supprime echoue echec perdu
    anula borrador presupuesto cotizacion rechazad eliminad fallid perdid
    rascunho orcamento recusad rejeitad bozza preventivo rifiutat eliminat fallit
    geannul offerte afgewezen geweigerd verwijderd vervallen mislukt
    makuler avbrut avbrud avbest kanseller utkast udkast kladde offert\b tilbud peruu peruttu luonnos
    szkic odrzucon zrusen torol
    """,
)
_UNDONE_AS_A_STATUS = word_set(
    """x v cx cxl cxld ca cn can cand cnc cncl cnl cnld ccl canc vd del unavailable cart basket concept test offer
    q qt qte quo cnx canx"""
)
_STEPS_OF_A_CHECKOUT = word_set("address delivery payment confirm")
_NOT_YET_UNDONE = _any_of(r"(not|un)_(cancel|void|delet) requested")
PLAINLY_UNDONE = re.compile(
    r"(\w+ )?(cancel|cancell?ed|void|voided|annulled|storniert|storno|cancelad[ao]|anulad[ao]|annulee?|annullat[ao]"
    r"|geannuleerd|anulowan[aey]|makulerad|closed lost)( by .*)?"
)
_DONE = _any_of(
    r"""
    complet ship deliver paid unpaid invoic billed clos open confirm process fulfil unfulfil pending new active approv
    authori posted sent dispatch despatch receiv resolv settl success succeed captur overdue due partial back_order
    pick pack ready placed order sale sold won done final book reserv check schedul attend accept await wait transit
    in_ on_ hold return refund disput releas submit issued collect finish created outstanding enrol regist normal valid
    bezahlt offen geliefert versand versendet abgeschlossen erledigt gebucht bestatigt berechnet
    paye livre expedie valide termine factur regle en_ pagad entregad enviad pendiente cobrad emitid
    pag[oa] entregue concluid faturad pendente consegnat spedit evas emess betaald verzonden geleverd afgerond voltooid
    betal lever skickad maksettu toimitettu oplacon zaplacon wyslan zrealizowan dostarczon
    """,
    "ok yes no none o p i s a b f d n",
)
_PLAIN_STATUSES = word_set(
    "enabled disabled active draft done complete completed confirmed paid posted invoiced fulfilled shipped delivered"
)
UNSETTLED = _any_of("refund return pending hold disput")
_CREDIT = _any_of(
    r"""
    cred(it|\b) return refund gutschrift retour rechnungskorrektur avoir abono devoluc rectificativa reso\b nota_credito
    discount_line kredit korekta hyvitys
    """,
    "cn cm crn crm cr rma ret rtn accreccredit",
)
# What else a table of documents, of ledger entries or of lines may hold.
_OTHER_DOCUMENT = _any_of(
    r"""
    accpay payable supplier vendor_ in_(invoice|refund|receipt) purchase_(order|invoice) expense journal
    payout write_off delivery_note packing_slip eingangsrechnung einkauf lieferschein inkoop fournisseur proveedor
    blanket_order sub_total albaran bon_de_livraison
    """,
    r"ap entry tax vat sales_tax subtotal test tender "
    r"((stock|inventory|branch|store|warehouse|internal|balance|bank)\s)?(transfer|adjustment)",
)
# These are a sale's own name, unless the table has a plainer one for its sales.
_OTHER_BESIDE_SALES = re.compile(r"((cust|vend)\w* )?(bill|purchase|payment|pymt|pmt|achat|compra|acquisto|zahlung)")
_ORDER = re.compile(r"(sales? |back |fulfillment )?ord(er)?|auftrag|bestellung|commande|pedido|ordine")
_INVOICE = _any_of("invoice invc rechnung factur faktur fattura fatura", "inv")
_SALE = _any_of("vente venta vendita verkauf", "sales?")
CARRIAGE = re.compile(
    r"(shipping|freight|delivery|carriage|postage|courier)( (charge|fee|cost)s?| (and )?(handling|packing))?"
)
_MONEY_IN = re.compile(r"(\w+ )?(receipt|payment|remittance)( (from|received|on) ?\w*)?")
_OF_ANY_DOCUMENT = word_set("sale sales order invoice receipt booking job document customer final price open")
_ALSO_KINDS_OF_SALE = word_set("draft estimated proposal enquiry inquiry duplicate")
_SHORT_FOR_A_SALE = word_set("i s in inv si so ar new web pos std")
_OF_A_LEDGER = word_set("si sc sr sa sp sd pi pc pp pa pr bp br cp cr jd jc")  # as Sage codes its postings
_LINES_OF_GOODS = word_set("item items product products goods merchandise sale")
_WON = re.compile(r"\b(closed)?won\b")
_MAYBE = _any_of("internal inter_company sample deposit", "shipping freight tip gratuity")


def is_code(key: str) -> bool:
    return len(key) <= 3 or key.isdigit()


def are_statuses(values: Iterable[object]) -> bool:
    """For a column called "state", which may as well hold places."""
    return any(str(value).lower() in _PLAIN_STATUSES for value in values)


def are_documents(keys: set[str]) -> bool:
    is_an_invoice = re.compile("(sales |tax )?invoice|rechnung|facture|factura|fattura|factuur").fullmatch
    is_another = re.compile(
        "purchase invoice|quote|quotation|estimate|sales credit|credit (note|memo)"
        "|angebot|gutschrift|devis|avoir|offerte|creditnota"
    ).fullmatch
    is_a_day_book = "sales" in keys and not keys.isdisjoint({"purchase", "quotation"})
    return len(keys) <= 12 and (is_a_day_book or (any(map(is_an_invoice, keys)) and any(map(is_another, keys))))


def of_status(key: str, keys: set[str]) -> Verdict:
    """`keys` are all the values of the column."""
    if any(map(_WON.search, keys)):
        return "sale" if _WON.search(key) else "no sale"
    if key in ("expired", "lapsed") and keys & {"active", "in force", "live", "current"}:
        return "sale"  # a policy that has run its course
    if key == "d" and keys == {"a", "d"}:
        return "unknown"  # delivered, or deleted beside active
    is_offer = (key == "sent" and "sale" in keys) or (key in _STEPS_OF_A_CHECKOUT and "cart" in keys)
    if is_offer or key in _UNDONE_AS_A_STATUS or (_UNDONE.search(key) and not _NOT_YET_UNDONE.search(key)):
        return "no sale"
    return "sale" if _DONE.search(key) or (key == "c" and keys <= {"o", "c"}) else "unknown"


def is_no_sale_without_wares(key: str) -> bool:
    """A receipt may be a sale, and a delivery a kind of order, unless such rows have no product."""
    return bool(CARRIAGE.fullmatch(key) or _MONEY_IN.fullmatch(key))


def _is_an_undone_document(key: str, keys: set[str]) -> bool:
    """Unlike a fixed quote, a key duplicate, or a draft beside bottles and cans."""
    if PLAINLY_UNDONE.fullmatch(key):
        return True
    found = _UNDONE.search(" ".join(word for word in key.split() if word not in _OF_ANY_DOCUMENT))
    has_documents = any(_OF_ANY_DOCUMENT.intersection(other.split()) for other in keys)
    return bool(found and not found.start()) and (has_documents or not _ALSO_KINDS_OF_SALE.intersection(key.split()))


def of_type(key: str, keys: set[str]) -> Verdict:
    if keys & {"cash", "debit", "card", "credit card", "paypal"}:  # it says how the sale was paid for
        return "credit" if key in ("refund", "return") else "sale"
    if "si" in keys and keys <= _OF_A_LEDGER:
        return "sale" if key == "si" else "credit" if key == "sc" else "no sale"
    has_invoices = any(map(_INVOICE.search, keys))
    is_no_sale = _OTHER_BESIDE_SALES.fullmatch(key) and (
        has_invoices or "charge" in keys or any(map(_SALE.search, keys))
    )
    is_no_sale = is_no_sale or (CARRIAGE.fullmatch(key) and not keys.isdisjoint(_LINES_OF_GOODS))
    is_invoiced_later = has_invoices and _ORDER.fullmatch(key)
    is_no_sale = is_no_sale or (
        key in ("q", "qt") and keys <= {"q", "qt", "o", "so", "i", "in", "inv", "c", "cn", "cm"}
    )
    if is_no_sale or is_invoiced_later or _OTHER_DOCUMENT.search(key) or _is_an_undone_document(key, keys):
        return "no sale"
    is_a_way_to_pay = re.search("card|credit sale|returning", key)
    is_a_fare = any(re.match("single|one ?way", other) for other in keys) and "return" in key.split()
    if _CREDIT.search(key) and not (is_a_way_to_pay or is_a_fare):
        return "credit"
    if _MAYBE.search(key):
        return "maybe"
    return "unknown" if is_code(key) and key not in _SHORT_FOR_A_SALE else "sale"
