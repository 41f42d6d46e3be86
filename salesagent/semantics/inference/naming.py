"""Brings names of any style to the same plain words: `ORDQTY`, `order_qty` and `Menge` all say quantity."""

import re
from functools import cache

from salesagent.database.dialect import words as word_set
from salesagent.spelling import name_words, simplify, singular

_ALSO_WRITTEN = """
quantity: qty qt quan quant menge anzahl stueck stuck cantidad quantite qte quantidade qtd qtde quantita qta
quantity: aantal antal ilosc unidade unites
amount: amt betrag importe monto montant valor importo bedrag belopp belob kwota
price: prc pr px preis precio prix preco prezzo prijs pris cena
unit: unitario unitaire einzel stuks eenheids
total: sum tot ttl gesamt summe totale totaal summa
revenue: rev umsatz umsatze umsaetze erlos erloes ingreso receita omzet ricavo ricavi fatturato faturamento
sale: sls verkauf verkaufe verkaeufe verkaufs venta vente venda vendita vendite verkoop verkopen sprzedaz
order: ord so bestellung bestellungen bestell auftrag auftrage auftraege auftrags pedido commande ordine ordini orden
order: ordenes bestelling bestellingen bestel encomenda ordre zamowienie zamowienia
invoice: inv invc rechnung rechnungen rechnungs factura facture fatura fattura fatture factuur facturen faktura faktury
transaction: txn trx trans tran tx
line: ln lin position positionen linea ligne riga righe regel regels linha zeile pozycje
detail: dtl det detalle dettaglio dettagli detalhe
header: hdr head kopf cabecera entete testata
customer: debtor cust cus kunde kunden cliente clienti klant klanten debitor debiteur kund kunder klient klienci
product: prod prd produkt produkte artikel producto produit produto prodotto prodotti articulo articolo articoli artigo
product: plu artikelen producten produkter produkty waren
employee: emp empl mitarbeiter empleado employe dipendente dipendenti medewerker funcionario
salesperson: slp verkaeufer verkaufer vendedor vendedore vendeur salesman salesmen salesrep slsp slsm slsmn
salesperson: vertreter representant representante venditore venditori agente agenti verkoper vertegenwoordiger saljare
supplier: supp sup lieferant lieferanten proveedor proveedore fournisseur fornitore fornitori fornecedor leverancier
vendor: vend
manufacturer: mfr mfg hersteller fabricante fabricant produttore fabrikant
brand: marke marca marque merk
store: str filiale filialen tienda magasin loja sucursal sucursale negozio negozi winkel filiaal butik
category: taxon cat categ
category: kategorie kategorien categoria categorie categorieen kategori kategoria warengruppe warengruppen
group: gruppe gruppen grupo groupe gruppo groep
address: addr
family: fam familia famille famiglia
company: firma firmen unternehmen empresa entreprise societe azienda bedrijf bedrijfs
organization: org
country: ctry cty pais pays paese nazione land kraj
state: bundesland
province: prov provincia provincie
city: stadt ciudad ville cidade ort citta stad plaats woonplaats miasto locality
region: reg regionen regione regiao regio
territory: terr
segment: seg segmento
channel: chan kanal canal canale kanaal
account: acct acc
date: dt dte datum fecha dato
time: ts timestamp datetime tstamp dttm
year: yr jahr ano annee anno jaar
month: mth mon mo monat mes mois mese maand
discount: reduction disc dsc rabatt descuento remise desconto sconto korting rabat nachlass dto
percent: pct pc perc percentage prozent porcentaje pourcentage percentuale percentual procent
cost: cog kosten costo coste cout custo
purchase: einkauf einkaufs inkoop achat acquisto
number: no num nbr nr nummer numero
name: nm nam nombre nom nome bezeichnung naam namn navn nazwa libelle
description: desc descr descripcion dscription beschreibung descrizione descricao omschrijving designation
status: stat sts stts estado statut stato etat estatus situacao
type: typ tipo soort
currency: curr ccy cur wahrung waehrung moneda devise valuta moeda
code: cd cod codigo codice
key: sk pk
id: fk rowid
sku: skus
extended: ext extd
value: val wert valeur valore waarde wartosc
flag: flg fl ind
cancelled: canceled canc cncl cxl storniert storno anulado anulada cancelado cancelada annule annulee annullato
cancelled: annullata geannuleerd makulerad
deleted: geloescht geloscht eliminado supprime verwijderd
net: netto neto ht untaxed imponibile imponible liquido
gross: brutto bruto ttc lordo
first: fname vorname given forename prenom voornaam
last: lname lst nachname surname apellido cognome achternaam sobrenome
tax: mwst iva tva gst ust btw moms steuer impuesto imposto hst
shipping: haulage versand envio carriage spedizione frete verzend
rate: satz taux tasa aliquota
document: doc beleg belege documento
warehouse: wh whs whse lager almacen entrepot magazzino magazijn
item: itm itens
payment: pmt pymt
market: mkt
executive: exec
"""
_CANONICAL = {
    other: line.split(":")[0] for line in _ALSO_WRITTEN.strip().splitlines() for other in line.split(":")[1].split()
}
_KNOWN = frozenset(_CANONICAL.values()) | word_set("""
    item ordered each deal size contact address postal state phone ship shipped required company group type class
    brand model rep person freight fee list standard sub stock paid method market profit margin due delivery internet
    reseller retail online full part nation client buy sold sku office comment mode priority created updated limit
    credit warehouse branch family department division district manager agent void deleted gross target return refund
    commission subtotal balance count sequence inc off
""")
# For splitting names that are written as one word, such as QUANTITYORDERED.
_SHORT_PIECES = "id no nr qty amt num ord mkt dim fact sales typ cat per ticket venue"
_NOT_COMPOUNDS = "support"  # not supp and ort
_PIECES = _KNOWN | {word for word in _CANONICAL if len(word) > 3} | word_set(f"{_SHORT_PIECES} {_NOT_COMPOUNDS}")
_PHRASES = {
    "state province": "state",
    "sub total": "subtotal",
    "country sub division": "state",
    "sell to": "",
    "pay method": "payment method",
    "sub category": "subcategory",
    "net paid": "net amount",
    "belegart": "document type",
    "auftragsart": "order type",
    "rechnungsart": "invoice type",
    "razon social": "company name",
    "razao social": "company name",
    "raison sociale": "company name",
    "ragione sociale": "company name",
}
# Japanese, Chinese and Korean headings, which have no spaces to split at.
_HEADINGS = {
    "sale amount": "売上 売上金額 売上高 売上額 販売金額 销售额 销售金额 銷售額 매출 매출액 판매금액",
    "amount": "金額 金额 금액",
    "quantity": "数量 數量 수량",
    "unit price": "単価 单价 單價 단가",
    "date": "日付 売上日 注文日 受注日 日期 订单日期 销售日期 날짜 일자 주문일",
    "order number": "伝票番号 注文番号 受注番号 订单号 订单编号 주문번호 전표번호",
    "customer": "得意先 得意先名 顧客 顧客名 取引先 客户 客户名称 客戶 고객 고객명 거래처",
    "product": "商品 商品名 品名 产品 产品名称 商品名称 상품 상품명 품목",
    "rep": "担当者 销售员 담당자",
    "region": "地域 地区 지역",
}
_PHRASES |= {written: meant for meant, headings in _HEADINGS.items() for written in headings.split()}
_ENDINGS = "description master name type code category group status country state price".split()
_ENDS_IN_ID_ANYWAY = re.compile(r".*(aid|oid|uid|lid|pid|cid|brid|grid|chid|mid|vid)|.{0,2}id")
_TABLE_AFFIXES = word_set(
    "dim dimension fact fct tbl tb tab t d f stg raw dbo mas mst mstr master lookup lkp ref v vw data dataset table"
)

CURRENCY_WORDS = word_set("usd eur gbp cad aud nzd chf jpy inr sek nok dkk")
KEY_WORDS = word_set("id key code number ref uuid entry")
CONCEPTS = {
    "customer": word_set("""
        customer client buyer account purchaser shopper member user guest patron subscriber dealer reseller retailer
        partner stockist traveller traveler passenger patient student tenant company organisation organization
        renter hirer household
    """),
    "rep": word_set(
        "rep salesperson employee staff agent representative seller owner cashier associate consultant "
        "waiter stylist therapist advisor adviser broker"
    ),
    "product": word_set("product item sku article good merchandise part material service"),
    "store": word_set("store shop outlet branch site"),
    "supplier": word_set("supplier vendor"),
    "order": word_set(
        "order invoice sale transaction receipt deal booking purchase ticket bill opportunity reservation document "
        "appointment visit"
    ),
    "date": word_set("date calendar day time period month"),
}
# Tables of people of any kind. The key that leads to one may say more than its name.
PEOPLE = word_set("user member partner person contact party account company")
# What a trade calls its products, where nothing is called a product.
WARES = word_set("""
    course workshop wine beer dish meal drink book album game plan package tour trip treatment procedure lesson program
    programme event show film movie vehicle car equipment medicine drug flavor flavour menu policy excursion activity
""")
DEALS = word_set("deal opportunity")
THINGS = ("customer", "rep", "product", "store", "supplier")


@cache
def plain_words(name: str) -> tuple[str, ...]:
    name = re.sub(r"(?<=[a-z]{4})\d(?=Id$)", "", name)  # Product2Id
    name = re.sub(r"\d+(\.\d+)? ?%", " ", name)  # "Tax 5%" holds the tax, and not its rate
    name = name.replace("%", " percent ").replace("#", " number ")
    unaccented = "".join(simplify(letter).upper() if letter.isupper() else simplify(letter) for letter in name)
    found = [_in_full(piece) for word in name_words(unaccented) for piece in _split(word) or _in_threes(word)]
    if "cst" in found:  # CST_NO is a customer's, and UNIT_CST a cost
        found[found.index("cst")] = "customer" if set(found) & (KEY_WORDS | {"name", "type"}) else "cost"
    text = " ".join(found).replace("sale person", "salesperson").replace("sale rep", "rep")
    text = re.sub(r"^(name|type|date) of (?:the )?(.+)", r"\2 \1", re.sub(r"(?<=.) (en|eng)$", "", text))
    text = {"f name": "first name", "l name": "last name"}.get(text, text)
    for written, meant in _PHRASES.items():
        text = f" {text} ".replace(f" {written} ", f" {meant} ")
    return tuple(text.split())


def table_words(name: str) -> tuple[str, ...]:
    found = plain_words(re.sub(r"^.+\$(?=.)|(?<=[a-z]{4})\d$", "", name))  # Acme Ltd$Item, and Product2
    own = tuple(dict.fromkeys(word for word in found if word not in _TABLE_AFFIXES)) or found
    # The crm_ of crm_teams names a module.
    has_prefix = len(own) > 1 and len(own[0]) <= 3 and own[0] not in _KNOWN | {"rep", "web", "pos", "car", "job", "po"}
    return own[has_prefix:]


def without_prefix(names: list[tuple[str, ...]], table: str) -> list[tuple[str, ...]]:
    """The l_ of l_quantity, or the sal_ of sal_depot beside a cus_code, says only which table it is in."""
    firsts = [words[0] for words in names if len(words) > 1]
    first = max(firsts, key=firsts.count, default="")
    is_everywhere = firsts.count(first) == len(names) and len(first) <= 3
    is_a_word = is_understood((first,)) or first in table_words(table)
    is_short_for_it = len(first) <= 4 and not is_a_word and _is_within(first, table.lower())
    if firsts.count(first) > 2 and (is_everywhere or (is_short_for_it and 2 * firsts.count(first) >= len(names))):
        return [words[1:] if words[1:] and words[0] == first else words for words in names]
    return names


def names_a_key(words: tuple[str, ...]) -> bool:
    return not KEY_WORDS.isdisjoint(words[-1:]) or words[:1] == ("id",)


def stem_of(words: tuple[str, ...]) -> tuple[str, ...]:
    """Without "id" and the like."""
    return tuple(word for word in words if word not in KEY_WORDS)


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


def _in_threes(word: str) -> list[str]:
    """Old systems join abbreviations of three letters, as in INVHDR and UNTPRC."""
    if not word.isalpha() or len(word) not in (5, 6, 8, 9) or _in_full(word) in _KNOWN:
        return [word]
    pieces = re.findall("...?", word)
    known = [piece in _CANONICAL or piece in _TABLE_AFFIXES or piece in ("tax", "cst", "unt") for piece in pieces]
    are_short = all(is_known or set(piece).isdisjoint("aeiouy") for piece, is_known in zip(pieces, known, strict=True))
    return pieces if any(known) and are_short else [word]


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
    joined = [cut for cut in cuts if cut > 4 and word[cut] == "s" and word[:cut] in _CANONICAL]  # korting-s-bedrag
    ways += [[word[:cut], *rest] for cut in joined if (rest := _split(word[cut + 1 :]))]
    ending = next((end for end in _ENDINGS if word.endswith(end) and len(word) - len(end) >= 4), None)
    ending = ending or ("id" if word.endswith("id") and not _ENDS_IN_ID_ANYWAY.fullmatch(word) else None)
    return min(ways, key=len, default=[word.removesuffix(ending), ending] if ending else None)
