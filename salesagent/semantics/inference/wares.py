"""What the products are, and what they are counted in, where only their other columns tell."""

from salesagent.semantics.inference.candidates import Candidate
from salesagent.semantics.inference.roles import PACKAGES
from salesagent.semantics.inference.survey import Place

# A column that only such goods have.
_SIGNS = {
    "book": "isbn author",
    "wine": "vintage grape varietal",
    "coffee": "roast",
    "beer": "ibu",
    "car vehicle": "vin odometer mileage body transmission",
}
_NEARLY_ALL = 0.95


def kinds_of(product: Candidate) -> list[str]:
    """Products that all have an ISBN are books. A garage notes the mileage too, but sells no models."""
    filled = [item for item in product.place.fields if len(item.values) >= _NEARLY_ALL * len(item.sample) > 0]
    kinds = [word for kind, signs in _SIGNS.items() if any(item.has(signs) for item in filled) for word in kind.split()]
    return [kind for kind in kinds if kind not in ("car", "vehicle") or product.base == "model"]


def package_of(places: list[Place]) -> list[str]:
    """The bag of bag_price, if that is its table's one price, and no column says how many a bag holds."""
    for place in places:
        prices = [item for item in place.fields if item.has("price")]
        packages = [word for word in prices[0].words if word in PACKAGES] if len(prices) == 1 else []
        if packages and not any(item.has(packages[0]) for item in place.fields if item not in prices):
            return packages[:1]
    return []
