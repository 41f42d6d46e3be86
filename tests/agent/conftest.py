import pytest


@pytest.fixture
def on_route(shop_on, analyst_on, model, tmp_path):
    """on_route("hosted" or "local", **settings) opens the shop, with a home that remembers no other test's model."""

    def opened(route, target=None, **settings):
        service = model.azure if route == "hosted" else model.settings
        return analyst_on(target or shop_on("sqlite"), home=tmp_path / "home", **service, **settings)

    return opened


@pytest.fixture(params=["hosted", "local"])
def route(request):
    return request.param
