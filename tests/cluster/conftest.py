import pytest

from tests.support.databases import SHOP
from tests.support.trino import INSTALL_HINT, find_installation, running_cluster


@pytest.fixture(scope="session")
def cluster():
    if not (prefix := find_installation()):
        pytest.fail(INSTALL_HINT)
    with running_cluster(prefix) as running:
        yield running


@pytest.fixture(scope="session")
def shop(cluster):
    return cluster.create(SHOP)
