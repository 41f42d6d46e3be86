"""What else a value may be stored as: a code, a short form, or another word for the same thing."""

from salesagent.semantics.places import SAME_PLACE, STATES, countries, groups_in
from salesagent.spelling import singular

_GENDERS = groups_in("female, f, woman, women, lady, w; male, m, man, men")
_SIZES = groups_in(
    "extra small, xs, x small; small, s, sm, sml; medium, m, med; large, l, lg, lrg; extra large, xl, x large"
)
# By a word of the dimension's name. M is male in one column and medium in another.
_CODES = {
    "gender": _GENDERS,
    "sex": _GENDERS,
    "size": _SIZES,
    "priority": groups_in("critical, c; high, h; medium, m; low, l"),
    "marital": groups_in("married, m; single, s"),
    "state": STATES,
    "province": STATES,
}
SAME_THING = groups_in("""
barbecue, bbq, barbeque; bicycle, bike; television, tv; beverage, drink; check, cheque; refrigerator, fridge
tire, tyre; labor, labour; jewelry, jewellery; gray, grey; catalog, catalogue; sofa, couch; vegetarian, veggie
t shirt, tshirt, tee; clothing, clothes, apparel; kid, children; pediatric, paediatric; license, licence
online, internet, web, website, webshop, web shop, webstore, web store, online store, ecommerce, e commerce
in store, instore; pickup, pick up; takeaway, takeout; bank transfer, wire transfer
chevrolet, chevy; volkswagen, vw; philadelphia, philly; los angeles, la; new york, new york city, nyc
las vegas, vegas; new orleans, nola; san francisco, san fran; bengaluru, bangalore; mumbai, bombay
government, govt, gov; technology, tech; laboratory, lab; education, edu; manufacturing, mfg; corporate, corp
international, intl; pharmaceutical, pharma; automotive, auto; telecommunication, telecom, telco; vegetable, veg
chocolate, choc; maintenance, maint; vitamin, vit; electric bike, e bike, ebike; american express, amex
small business, smb; nonprofit, non profit, not for profit; cosmetic, makeup; residential, resi; university, uni
mobile phone, cell phone, smartphone; air conditioning, aircon; direct debit, dd; cash on delivery, cod
closed lost, lost; science fiction, sci fi, scifi; cooking, cookery, cookbook; finance, financed
phone, telephone; email, e mail; subscription, sub; miscellaneous, misc; professional, pro; equipment, equip
""")


def _one(key: str) -> str:
    """ "Larges" are large, but "was" is not WA, and Texas is no plural."""
    return singular(key) if len(key) > 3 and key not in STATES else key


def is_code(key: str) -> bool:
    """Whether it is sure to mean what `other_names` gives."""
    return key in SAME_PLACE or (len(key) > 1 and any(_one(key) in codes for codes in _CODES.values()))


def other_names(key: str, dimension: str) -> list[str]:
    """CA is California in one column and Canada in another."""
    is_state = (key in STATES and len(key) > 2) or "state" in dimension  # New York is not its city
    names = SAME_PLACE.get(key) or ([key] if is_state else SAME_THING.get(singular(key), [key]))
    if "country" in dimension or "nation" in dimension:
        return [*names, *(other for name in names for other in countries().get(name, []))]
    codes = next((codes for word, codes in _CODES.items() if word in dimension), {})
    return [*names, *codes.get(_one(key), [])]


def rewordings(key: str) -> list[str]:
    """With one of its words put otherwise: "bbq chicken" as "barbecue chicken"."""
    words = key.split()
    return [
        " ".join([*words[:place], other, *words[place + 1 :]])
        for place, word in enumerate(words)
        for other in SAME_THING.get(singular(word), [])
        if other != singular(word) and len(other) > 2
    ]
