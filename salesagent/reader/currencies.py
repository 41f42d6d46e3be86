"""Whether amounts that name no currency are in the one that a question names, going by where the business is."""

from collections.abc import Collection, Iterable, Mapping
from functools import cache

from salesagent.reader.words import NAMED_WHERE_USED, PLACES_BY_CURRENCY
from salesagent.semantics.places import STATES, countries
from salesagent.spelling import phrase_key

_OF_PLACES = ("country", "city", "town", "state", "province", "pref", "region", "county", "store", "branch", "office")


def is_named_as_where_used(currency: str, words: Collection[str]) -> bool:
    """The words are those of the columns' names, such as VAT or CNPJ."""
    return any(word in words for word in NAMED_WHERE_USED.get(currency, ()))


def is_used_in(currency: str, places: Mapping[str, Collection[str]]) -> bool:
    """By dimension, the keys of its values. Nearly all that are known must use it, and none be American."""
    lists = {name: keys for name, keys in places.items() if keys and any(word in name for word in _OF_PLACES)}
    votes = [[found for key in keys if (found := _currency_at(key, name))] for name, keys in lists.items()]
    telling = [found for found, keys in zip(votes, lists.values(), strict=True) if 3 * len(found) >= len(keys)]
    return bool(telling) and all(
        4 * found.count(currency) >= 3 * len(found) and "USD" not in found for found in telling
    )


def _currency_at(key: str, dimension: str) -> str | None:
    if "country" in dimension:
        return _currency_of(countries()[key][1]) if key in countries() else "USD" if key in ("us", "usa") else None
    if key in STATES and len(key) > 2 and key not in _by_place():
        return "USD"
    return _first(_by_place().get(part) for part in (key, *key.split()))


def _first(found: Iterable[str | None]) -> str | None:
    return next(filter(None, found), None)


def _currency_of(territory: str) -> str | None:
    from babel.numbers import get_territory_currencies

    return _first(get_territory_currencies(territory.upper()))


@cache
def _by_place() -> dict[str, str | None]:
    """The cities that time zones are named for, and the other large ones."""
    from babel.core import get_global

    zones = get_global("zone_territories").items()
    cities = {phrase_key(zone.rpartition("/")[2]): _currency_of(land) for zone, land in zones if land.isalpha()}
    return cities | {place: code for code, places in PLACES_BY_CURRENCY.items() for place in places}
