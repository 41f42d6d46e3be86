"""The words that tables and columns are named with, in their abbreviations and in other languages."""

from salesagent.database.dialect import words as word_set
from salesagent.semantics.inference.translations import TRANSLATIONS, by_other_word

_ALSO_WRITTEN = """
quantity: qty qt quan quant menge anzahl stueck stuck cantidad quantite qte quantidade qtd qtde quantita qta
quantity: nos aantal antal ilosc unidade unites
amount: amt betrag importe monto montant valor importo bedrag belopp belob kwota
price: prc pr px preis precio prix preco prezzo prijs pris cena
unit: unitario unitaire einzel stuks eenheids
total: sum tot ttl gesamt summe totale totaal summa
revenue: rev umsatz umsatze umsaetze erlos erloes ingreso receita omzet ricavo ricavi fatturato faturamento
sale: sals vk sls verkauf verkaufe verkaeufe verkaufs venta vente venda vendita vendite verkoop verkopen sprzedaz
order: ord so bestellung bestellungen bestell auftrag auftrage auftraege auftrags pedido commande ordine ordini orden
order: ordenes bestelling bestellingen bestel encomenda ordre zamowienie zamowienia
invoice: inv invc rechnung rechnungen rechnungs factura facture fatura fattura fatture factuur facturen faktura faktury
transaction: txn trx trans tran tx
line: ln lin position positionen linea ligne riga righe regel regels linha zeile pozycje
detail: dtl det detalle dettaglio dettagli detalhe
header: hed hdr kopf cabecera entete testata
customer: debtor cust cus kunde kunden cliente clienti klant klanten debitor debiteur kund kunder klient klienci
product: prod prd produkt produkte artikel producto produit produto prodotto prodotti articulo articolo articoli artigo
product: plu artikelen producten produkter produkty waren
employee: emp empl mitarbeiter empleado employe dipendente dipendenti medewerker funcionario
salesperson: slm slsman
service: svc
salesperson: slp verkaeufer verkaufer vendedor vendedore vendeur salesman salesmen salesrep slsp slsm slsmn slprsn sprsn
salesperson: comercial comerciales commerciaux
salesperson: vertreter representant representante venditore venditori agente agenti verkoper vertegenwoordiger saljare
discount: escompte discnt dscnt
yard: yd yds
supplier: supp sup lieferant lieferanten proveedor proveedore fournisseur fornitore fornitori fornecedor leverancier
vendor: vend
manufacturer: mfr mfg hersteller fabricante fabricant produttore fabrikant
brand: marke marca marque merk
store: str filial filiale filialen tienda magasin loja sucursal sucursale negozio negozi winkel filiaal butik
category: taxon cat categ catg ctg ctgy
category: kategorie kategorien categoria categorie categorieen kategori kategoria warengruppe warengruppen
group: grup gruppe gruppen grupo groupe gruppo groep
address: addr
family: fam familia famille famiglia
company: firma firmen unternehmen empresa entreprise societe azienda bedrijf bedrijfs
organization: org
country: ctry cty pais pays paese nazione land kraj
state: bundesland uf
province: prov provincia provincie
city: stadt ciudad ville cidade ort citta stad plaats woonplaats miasto locality
region: reg regionen regione regiao regio
territory: terr
segment: seg segmento
channel: vertriebsweg chan kanal canal canale kanaal
account: acct acc
date: dt dte dat datum fecha dato
time: ts timestamp datetime tstamp dttm
year: yr jahr anio ano annee anno jaar
month: mth mon mo monat mes mois mese maand
discount: trdis reduction disc dsc rabatt descuento remise desconto sconto korting rabat nachlass dto
percent: proz pct pc perc percentage prozent porcentaje pourcentage percentuale percentual procent
cost: cog kosten costo coste cout custo
purchase: ek einkauf einkaufs inkoop achat acquisto
number: no num nbr nr nummer numero
name: nm nam nombre nom nome bezeichnung naam namn navn nazwa libelle
description: ds bez desc descr descripcion dscription beschreibung descrizione descricao omschrijving designation
status: stat sts stts estado statut stato etat estatus situacao
type: tp typ tipo soort
currency: curncy curr ccy cur wahrung waehrung moneda devise valuta moeda
code: cd cod codigo codice
key: sk pk wid nk bk hk
count: cnt
manager: mgr
day: dy
patient: pt
history: hist
id: fk rowid uid
sku: skus
extended: ext extd
value: vl vlr val wert valeur valore waarde wartosc
flag: flg fl ind
cancelled: canceled canc canx cncl cxl storniert storno anulado anulada cancelado cancelada annule annulee annullato
cancelled: annullata geannuleerd makulerad
cancelled: annulled rescinded revoked scrapped aborted abandoned struck
deleted: delete deletion removed trashed discarded
deleted: excluido excluida geloescht geloscht eliminado supprime verwijderd
net: nett netto neto ht untaxed imponibile imponible liquido
markdown: mkdn mkd
gross: grs brutto bruto ttc lordo
first: fn fname vorname given forename prenom voornaam
last: sln apellidos lname lst nachname surname apellido cognome achternaam sobrenome
tax: mwst iva tva gst ust btw moms steuer impuesto imposto hst tps
shipping: haul haulage trucking cartage versand envio carriage spedizione frete verzend
rate: satz taux tasa aliquota
document: doc sop beleg belege documento
warehouse: wh whs whse lager almacen entrepot magazzino magazijn
item: itm itens
payment: pmt pymt zahlung zahlungen pago paiement pagamento pagamenti betaling betalingen
return: devolucion devolucione retoure retouren retour devolucao devolucoe reso resi
target: meta objetivo objectif ziel ziele obiettivo obiettivi
ticket: tkt
appointment: appt
reservation: resv rsv
receipt: rcpt recpt rcp
county: cnty
branch: brn
gallon: gal gals
delivery: deliv dlv
rep: csr
hour: hrs
carton: ctn
inr: rs
calendar: cal
charge: chg
weight: wgt wt
lb: lbs
destination: dest
master: mast mas
piece: pcs
bottle: btl btls
each: ea
source: src
vehicle: veh
stock: stk
market: mkt
route: rte
pos: pos
industry: branche
material: mat matl
executive: exec
freight: frt
sequence: seq
class: cls
course: curso corso kurs kurse corsi
student: alumno aluno
enrolment: matricula
language: idioma
model: modelo modell modello
vehicle: vehiculo veiculo veicolo vehicule fahrzeug fahrzeuge
rental: locacao locacoe mietvertrag alquiler
project: projekt projekte proyecto projeto progetto
template: tmpl
cent: minor
"""
_OF_SALES = by_other_word(_ALSO_WRITTEN)
# A short one is also the end of some English word, as Tage is of postage, so it counts only as a whole word.
CANONICAL = {word: meant for word, meant in TRANSLATIONS.items() if len(word) > 5} | _OF_SALES
KNOWN = frozenset(_OF_SALES.values()) | word_set("""
    item ordered each deal size contact address postal state phone ship shipped required company group type class
    brand model rep person freight fee list standard sub stock paid method market profit margin due delivery internet
    reseller retail online full part nation client buy sold sku office comment mode priority created updated limit
    credit warehouse branch family department division district manager agent void deleted gross target return refund
    commission subtotal balance count sequence inc off post
""")
# An amount that is named so is not what was charged: it is the worth of the customer's own goods, or a guess.
OF_OTHERS = "declared entered insured cargo customs assessed appraised estimate authorization authorisation salary"
OF_OTHERS += " financed"
CARRIAGE_WORDS = "shipping freight delivery postage courier"
# For splitting names that are written as one word, such as QUANTITYORDERED.
_SHORT_PIECES = "id no nr qty amt num ord mkt dim fact sales typ cat per ticket venue goods charge tonne mst hdr dtl"
_SHORT_PIECES += " svc grp grand inv row ex inc gst tech vat job head wgt lbs menu pay sls supply hist"
_NOT_COMPOUNDS = "support island expert feed headphone prototype nickname flagship offline moderate"
PIECES = KNOWN | {word for word in CANONICAL if len(word) > 3} | word_set(f"{_SHORT_PIECES} {_NOT_COMPOUNDS}")
PHRASES = {
    "state county province": "state",
    "state province county": "state",
    "state province": "state",
    "sub total": "subtotal",
    "tax exclusive": "tax excl",
    "tax inclusive": "tax incl",
    "weight gm": "weight gram",
    "weight g": "weight gram",
    "duration min": "duration minute",
    "m 3": "m3",
    "m 2": "m2",
    "day part": "daypart",
    "country sub division": "state",
    "country region code": "country code",
    "sell to": "",
    "preiseinheit": "price unit",
    "currency flag": "current flag",
    "stateorprovince": "state",
    "how many": "quantity",
    "per number": "per unit",
    "mw st": "tax",
    "fee before discount": "gross amount",
    "fee after discount": "net amount",
    "price at purchase": "unit price",
    "tax invoice": "invoice",
    "name first": "first name",
    "name last": "last name",
    "name full": "full name",
    "rrp": "retail price",
    "brokerage fee": "brokerage revenue",
    "net fee": "net amount",
    "gross fee": "gross amount",
    "ppg": "price per gallon",
    "rate card": "list price",
    "sold for": "sold price",
    "bought for": "purchase cost",
    "per min": "per minute",
    "runtime min": "runtime minute",
    "associated company": "company name",
    "stock item": "product",
    "wsp": "trade price",
    "amount before discount": "gross amount",
    "realname": "full name",
    "sell each": "unit price",
    "list each": "list price",
    "front line": "list",
    "rec id": "id",
    "costestimate": "estimated cost",
    "rate hr": "rate per hour",
    "unit vended": "unit sold",
    "buy each": "unit cost",
    "forma payment": "payment method",
    "forma de payment": "payment method",
    "mode payment": "payment method",
    "mode de payment": "payment method",
    "zahlungsart": "payment method",
    "betaalwijze": "payment method",
    "state county": "state",
    "town city": "city",
    "pay method": "payment method",
    "pay type": "payment type",
    "sub category": "subcategory",
    "net paid": "net amount",
    "datef": "invoice date",
    "datec": "created date",
    "extp": "extended price",
    "extc": "extended cost",
    "dpct": "discount percent",
    "indus": "industry",
    "value unit": "unit price",
    "pu net": "unit price",
    "port net": "shipping",
    "fld name": "field",
    "per cent": "percent",
    "delflg": "del flag",
    "unit sell": "unit price",
    "unit buy": "unit cost",
    "n unit": "quantity",
    "aasm state": "status",
    "workflow state": "status",
    "herstellkosten": "cost",
    "wareneinsatz": "cost",
    "einstandspreis": "unit cost",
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
PHRASES |= {written: meant for meant, headings in _HEADINGS.items() for written in headings.split()}
TABLE_AFFIXES = word_set("""
    dim dimension fact fct tbl tb tab t d f stg raw dbo mas mst mstr master lookup lkp tlkp rpt ref v vw
    data dataset table flat
""")
