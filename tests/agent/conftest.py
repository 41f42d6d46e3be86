import pytest


@pytest.fixture
def on_route(shop_on, analyst_on, model, tmp_path):
    """on_route("hosted" or "local", **settings) opens the shop."""
    # A name of its own, so that what another test's model rejected is not remembered of this one.
    model.settings["model"] = model.azure["azure_deployment"] = tmp_path.name

    def opened(route, target=None, **settings):
        service = model.azure if route == "hosted" else model.settings
        return analyst_on(target or shop_on("sqlite"), **service, **settings)

    return opened


@pytest.fixture(params=["hosted", "local"])
def route(request):
    return request.param
