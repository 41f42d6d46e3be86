"""Brings names of any style to the same plain words: `ORDQTY`, `order_qty` and `Menge` all say quantity."""

from functools import cache

from salesagent.database.dialect import words as word_set
from salesagent.spelling import name_words, simplify, singular

_ALSO_WRITTEN = """
quantity: qty qt quant menge anzahl cantidad quantite qte quantidade quantita aantal
amount: amt betrag importe monto montant valor importo bedrag
price: prc pr px preis precio prix preco prezzo prijs
unit: unitario unitaire einzel
total: sum tot ttl gesamt summe totale
revenue: rev umsatz erlos ingreso receita omzet
sale: sls verkauf verkaufe venta vente venda vendita vendite
order: ord so bestellung bestellungen bestell auftrag auftrage auftraege auftrags pedido commande ordine ordini
invoice: inv invc rechnung rechnungen rechnungs factura facture fatura
transaction: txn trx trans tran tx
line: ln position positionen linea ligne
detail: dtl det detalle
header: hdr head
customer: debtor cust cus kunde kunden cliente clienti klant
product: prod prd produkt produkte artikel producto produit produto prodotto prodotti
employee: emp empl mitarbeiter empleado
salesperson: slp verkaeufer verkaufer vendedor vendedore vendeur salesman salesmen salesrep slsp slsm slsmn
supplier: supp sup lieferant proveedor fournisseur
vendor: vend
store: str filiale filialen tienda magasin loja
category: cat categ kategorie kategorien categoria categorie
country: ctry cty pais pays
city: stadt ciudad ville cidade
region: reg regionen
territory: terr
segment: seg
channel: chan kanal canal
account: acct acc
date: dt dte datum fecha
time: ts timestamp datetime tstamp dttm
year: yr jahr ano annee
month: mth mon mo monat mes mois
discount: reduction disc dsc rabatt descuento remise desconto sconto
percent: pct pc perc percentage prozent
cost: cog kosten costo coste cout custo
number: no num nbr nr nummer numero
name: nm nam nombre nom nome bezeichnung
description: desc descr descripcion
status: stat sts estado statut
currency: curr ccy cur wahrung waehrung moneda devise
code: cd cod codigo
key: sk fk pk
extended: ext extd
value: val
flag: flg fl ind
cancelled: canceled canc cncl cxl storniert
net: netto neto
gross: brutto bruto
first: fname vorname given forename
last: lname lst nachname surname apellido
tax: mwst iva tva gst
shipping: versand envio carriage
rate: satz taux tasa
document: doc
warehouse: wh whs whse lager
item: itm
payment: pmt pymt
market: mkt
"""
_CANONICAL = {
    other: line.split(":")[0] for line in _ALSO_WRITTEN.strip().splitlines() for other in line.split(":")[1].split()
}
_KNOWN = frozenset(_CANONICAL.values()) | word_set("""
    item ordered each deal size contact address postal state phone ship shipped required company group type class
    brand model rep person freight fee list standard sub stock paid method market profit margin due delivery internet
    reseller retail online full part nation client buy sold sku office comment mode priority created updated limit
    credit warehouse branch family department division district manager agent void deleted gross target return refund
    commission subtotal balance count sequence
""")
# For splitting names that are written as one word, such as QUANTITYORDERED.
_PIECES = _KNOWN | {word for word in _CANONICAL if len(word) > 3} | word_set("id no qty amt num ord mkt dim fact sales")
_ENDINGS = ("description", "master", "name", "type", "code", "category", "group", "status")
_TABLE_AFFIXES = word_set(
    "dim dimension fact fct tbl tb t d f stg raw dbo mst mstr master lookup lkp ref v vw data dataset table"
)

CURRENCY_WORDS = word_set("usd eur gbp cad aud nzd chf jpy inr sek nok dkk")
KEY_WORDS = word_set("id key code number ref uuid entry")
CONCEPTS = {
    "customer": word_set("""
        customer client buyer account purchaser shopper member user guest patron subscriber dealer reseller retailer
        partner stockist traveller traveler passenger patient student tenant company organisation organization
    """),
    "rep": word_set("rep salesperson employee staff agent representative seller owner cashier associate consultant"),
    "product": word_set("product item sku article good merchandise part material service"),
    "store": word_set("store shop outlet branch site"),
    "supplier": word_set("supplier vendor"),
    "order": word_set(
        "order invoice sale transaction receipt deal booking purchase ticket bill opportunity reservation document"
    ),
    "date": word_set("date calendar day time period month"),
}
# Tables of people of any kind. The key that leads to one may say more than its name.
PEOPLE = word_set("user member partner person contact party account company")
THINGS = ("customer", "rep", "product", "store", "supplier")


@cache
def plain_words(name: str) -> tuple[str, ...]:
    name = name.replace("%", " percent ").replace("#", " number ")
    unaccented = "".join(simplify(letter).upper() if letter.isupper() else simplify(letter) for letter in name)
    found = [_in_full(piece) for word in name_words(unaccented) for piece in _split(word) or [word]]
    if "cst" in found:  # CST_NO is a customer's, and UNIT_CST a cost
        found[found.index("cst")] = "customer" if set(found) & (KEY_WORDS | {"name", "type"}) else "cost"
    text = " ".join(found).replace("sale person", "salesperson").replace("sale rep", "rep")
    text = {"f name": "first name", "l name": "last name"}.get(text, text)
    text = text.replace("state province", "state")
    return tuple(text.replace("sub total", "subtotal").replace("sub category", "subcategory").split())


def table_words(name: str) -> tuple[str, ...]:
    found = plain_words(name)
    own = tuple(dict.fromkeys(word for word in found if word not in _TABLE_AFFIXES)) or found
    # The crm_ of crm_teams names a module.
    has_prefix = len(own) > 1 and len(own[0]) <= 3 and own[0] not in _KNOWN | {"rep", "web", "pos", "car", "job", "po"}
    return own[has_prefix:]


def is_understood(words: tuple[str, ...]) -> bool:
    return any(word in _KNOWN or concept_of((word,)) for word in words)


def concept_of(words: tuple[str, ...]) -> str | None:
    """What kind of thing these words name. The last one decides: a customer type is no customer."""
    if words[-2:] in (("sale", "team"), ("account", "manager"), ("account", "executive"), ("sold", "by")):
        return "rep"
    last = next(
        (word for word in reversed(words) if word not in ("header", "info", "list", "location", "person")), None
    )
    return next((concept for concept, names in CONCEPTS.items() if last in names), None)


@cache
def _in_full(word: str) -> str:
    stem = singular(word)
    if known := _CANONICAL.get(word) or _CANONICAL.get(stem):
        return known
    if stem in _KNOWN or len(word) < 3 or word in _TABLE_AFFIXES or word == "cst":
        return stem
    # FRT, GRP and TYP: a known word with letters left out. With a vowel inside, it may be a word itself.
    has_vowels = bool(set(word[1:]) & set("aeiou"))
    fitting = [] if has_vowels else [full for full in _KNOWN if full[0] == word[0] and _is_within(word, full)]
    ending_alike = [full for full in fitting if full[-1] == word[-1]]
    return min(
        ending_alike or fitting,
        key=lambda full: (len(set(full) - set(word) - set("aeiough")), len(full), full),
        default=stem,
    )


def _is_within(letters: str, word: str) -> bool:
    rest = iter(word)
    return all(letter in rest for letter in letters)


@cache
def _split(word: str) -> list[str] | None:
    """Into known pieces, as few as can be."""
    if word in _PIECES or word in _CANONICAL or singular(word) in _PIECES:
        return [word]
    cuts = range(2, len(word) - 1) if len(word) <= 40 else ()
    ways = [[word[:cut], *rest] for cut in reversed(cuts) if word[:cut] in _PIECES and (rest := _split(word[cut:]))]
    ending = next((end for end in _ENDINGS if word.endswith(end) and len(word) - len(end) >= 4), None)
    return min(ways, key=len, default=[word.removesuffix(ending), ending] if ending else None)
