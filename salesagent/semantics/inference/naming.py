"""Brings names of any style to the same plain words: `ORDQTY`, `order_qty` and `Menge` all say quantity."""

from functools import cache

from salesagent.database.dialect import words as word_set
from salesagent.spelling import name_words, simplify, singular

_ALSO_WRITTEN = """
quantity: qty qnty quant menge anzahl cantidad quantite qte quantidade quantita aantal
amount: amt amnt betrag importe monto montant valor importo bedrag
price: prc preis precio prix preco prezzo prijs
unit: unitario unitaire einzel
total: tot ttl gesamt summe totale
revenue: rev umsatz erlos ingreso ingresos receita omzet
sale: sls verkauf verkaufe venta vente venda vendita vendite
order: ord ordr bestellung bestellungen bestell auftrag auftrage pedido commande ordine ordini
invoice: rechnung rechnungen factura facture fatura
transaction: txn trx trans tran tx
line: ln position positionen linea ligne
detail: dtl det detalle
header: hdr head
customer: cust cst kunde kunden cliente clienti klant
product: prod prd produkt produkte artikel producto produit produto prodotto prodotti
item: itm
employee: emp empl mitarbeiter empleado
salesperson: verkaufer vendedor vendedore vendeur salesman salesrep slsp
supplier: supp lieferant proveedor fournisseur
store: filiale filialen tienda magasin loja
category: cat categ ctgy kategorie kategorien categoria categorie
country: ctry cntry pais pays
city: stadt ciudad ville cidade
region: rgn reg regionen
channel: chan chnl kanal canal
date: dt dte datum fecha
time: ts timestamp datetime tstamp dttm
year: yr jahr ano annee
month: mth mon mo monat mes mois
discount: disc dsc rabatt descuento remise desconto sconto
percent: pct perc percentage prozent
cost: kosten costo coste cout custo
number: no num nbr nr nummer numero
name: nm nombre nom nome bezeichnung
description: desc descr descripcion
status: stat sts estado statut
currency: curr ccy cur wahrung moneda devise
code: cd codigo
key: sk fk pk
extended: ext extd
created: crtd
net: netto neto
gross: brutto bruto
first: fname vorname given forename
last: lname nachname surname apellido
"""
_CANONICAL = {
    other: line.split(":")[0] for line in _ALSO_WRITTEN.strip().splitlines() for other in line.split(":")[1].split()
}
# For splitting names that are written as one word, such as QUANTITYORDERED.
_PIECES = frozenset(
    {*_CANONICAL.values(), *(word for word in _CANONICAL if len(word) > 3)}
    | word_set("""
        id no qty amt num dim fact sales ordered each deal size contact address postal state territory phone ship
        shipped shipping required company group type class brand model segment rep person tax freight fee list
        standard sub stock value paid payment method market profit margin due delivery internet reseller retail
        online full part cust prod nation account client vendor buy sold units sku office comment mode priority
    """)
)
_TABLE_AFFIXES = word_set("dim dimension fact fct tbl tb t d f stg raw dbo mst master lookup lkp ref v vw data table")

KEY_WORDS = word_set("id key code number ref uuid")
CONCEPTS = {
    "customer": word_set("customer client buyer account purchaser shopper member user guest patron subscriber"),
    "rep": word_set("rep salesperson employee staff agent representative seller owner cashier associate"),
    "product": word_set("product item sku article good merchandise part material"),
    "store": word_set("store shop outlet branch"),
    "supplier": word_set("supplier vendor"),
    "order": word_set("order invoice sale transaction receipt deal booking purchase ticket bill opportunity"),
    "date": word_set("date calendar day time period month"),
}


@cache
def plain_words(name: str) -> tuple[str, ...]:
    pieces = [piece for word in name_words(simplify_keeping_case(name)) for piece in _split(word) or [word]]
    found = [_CANONICAL.get(word) or _CANONICAL.get(singular(word)) or singular(word) for word in pieces]
    text = (
        " ".join(found)
        .replace("sale person", "salesperson")
        .replace("sale rep", "rep")
        .replace("sub total", "subtotal")
    )
    return tuple(text.split())


def simplify_keeping_case(name: str) -> str:
    return "".join(simplify(letter).upper() if letter.isupper() else simplify(letter) for letter in name)


def table_words(name: str) -> tuple[str, ...]:
    found = plain_words(name)
    return tuple(word for word in found if word not in _TABLE_AFFIXES) or found


def concept_of(words: tuple[str, ...]) -> str | None:
    """What kind of thing these words name. The last one decides: a customer type is no customer."""
    if words[-2:] in (("sale", "team"), ("account", "manager")) or words == ("sold", "by"):
        return "rep"
    last = next((word for word in reversed(words) if word not in ("header", "info", "list", "location")), None)
    return next((concept for concept, names in CONCEPTS.items() if last in names), None)


@cache
def _split(word: str) -> list[str] | None:
    """Into known pieces, as few as can be."""
    if word in _PIECES or word in _CANONICAL or singular(word) in _PIECES:
        return [word]
    if len(word) > 40:
        return None
    ways = [
        [word[:cut], *rest]
        for cut in range(len(word) - 2, 1, -1)
        if word[:cut] in _PIECES and (rest := _split(word[cut:]))
    ]
    return min(ways, key=len, default=None)
