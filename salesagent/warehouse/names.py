"""What a column's name says about its values, and the names that tables and columns get."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import count

from salesagent.spelling import name_words, simplify

_MOST_BYTES = 56  # PostgreSQL cuts names at 63, and a number may follow

_LABELS = set(
    """
    zip zipcode postcode postal postalcode plz cep cap cp phone telephone tel telefon telefono mobile fax iban
""".split()
)
_CODES = set("id code no nr num number key ref reference sku ean upc gtin isbn barcode account version".split())
_CODES_ANYWHERE = set("id sku codigo codice cod kod numero nummer".split())
_CODE_ENDING = re.compile(r"(number|nummer|code|(?<=\w{5})(nr|(?<!pa)id))$")
_MEASURES = set(
    """
    amount amt total subtotal price cost costs cogs sale sales revenue turnover profit margin discount discounts tax
    taxes vat fee freight qty quantity units value net gross refund balance weight quantityordered priceeach unitprice
    menge anzahl betrag preis umsatz summe rabatt netto brutto einzelpreis gesamtpreis gesamt montant prix quantite qte
    remise importe precio cantidad ventas monto valor preco quantidade importo prezzo quantita totale bedrag prijs
    aantal omzet belopp belop pris antal kwota cena ilosc tutar сумма цена количество 金額 金额 数量 単価 单价 売上
""".split()
)
_NO_MEASURES = set(
    """
    rep person manager agent team type band range tier class group name category channel region district territory org
    organization office area status stage order document doc invoice date month year period currency unit list center
    centre
""".split()
)
_DOCUMENTS = set(
    """
    order invoice transaction txn receipt sale sales booking document doc ticket deal row line record
    auftrag bestellung rechnung beleg commande facture pedido factura ordine fattura
""".split()
)
_CALENDAR = set("year quarter month week day jahr monat annee mois ano mes".split())
_DATE = re.compile(r"(?<!up)(?<!candi)date(?!d)|datum|fecha|\b(data|dato|dt|tarih|day|created)\b|дата|日付|日期|날짜")
_MONTH = re.compile(r"\b(month|mon|mth|period|periode|monat|mois|mes|mese|maand|manad|miesiac|месяц)|月")


@cache
def _words(name: str) -> list[str]:
    """Without a unit in brackets."""
    bare = re.sub(r"\(.*?\)|\[.*?\]", " ", name.replace("#", " number ").replace("°", " numero "))
    return [simplify(word) for word in name_words(bare) if not word.isdigit()] or [""]


def is_label(name: str) -> bool:
    """Digits that are never a number, such as a postal code's."""
    return bool(_LABELS.intersection(_words(name))) and not is_measure(name)


def is_code(name: str) -> bool:
    found = _words(name)
    if found[-1] in _MEASURES:
        return False
    return found[-1] in _CODES or bool(_CODES_ANYWHERE.intersection(found) or _CODE_ENDING.search(found[-1]))


def is_measure(name: str) -> bool:
    found = _words(name)
    return bool(_MEASURES.intersection(found)) and found[-1] not in _NO_MEASURES and not is_code(name)


def is_summable(name: str) -> bool:
    return not (is_code(name) or is_document(name) or _words(name)[-1] in _CALENDAR)


def is_document(name: str) -> bool:
    """The number of an order, an invoice or a row, and not that of a customer or a product."""
    found = _words(name)
    if len(found) == 1 and found[0] in _DOCUMENTS - {"sale", "sales", "line"} | {"id"}:
        return True
    return is_code(name) and found[0].startswith(tuple(_DOCUMENTS)) and not _NO_MEASURES & set(found) - _DOCUMENTS


def is_date(name: str) -> bool:
    return bool(_DATE.search(" ".join(_words(name))))


def is_month(name: str) -> bool:
    return bool(_MONTH.search(" ".join(_words(name))))


def folded(name: str) -> str:
    """The form in which two files' names for a column are compared."""
    return "".join(simplify(name).replace("_", " ").split())


def clipped(name: str) -> str:
    return name.encode(errors="replace")[:_MOST_BYTES].decode(errors="ignore").strip()


def distinct(names: Iterable[str]) -> list[str]:
    """A repeated name gets a number."""
    taken: dict[str, str] = {}
    for name in map(clipped, names):
        numbered = (f"{name}_{number}" if number > 1 else name for number in count(1))
        free = next(choice for choice in numbered if folded(choice) not in taken)
        taken[folded(free)] = free
    return list(taken.values())


def table_name(text: str) -> str:
    """One that can be typed without quotes."""
    name = re.sub(r"[\W_]+", "_", simplify(text)).strip("_") or "sales"
    return clipped(f"t_{name}" if re.match(r"\d|(sqlite|duckdb|pragma|pg)_", name) else name)
