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
    """The bag of bag_price, unless there is a case_price too."""
    prices = (item for place in places for item in place.fields if item.has("price"))
    packages = {word for item in prices for word in item.words if word in PACKAGES | {"case", "pallet", "pack"}}
    return sorted(packages) if len(packages) == 1 else []
