import os
from pathlib import Path

import pytest

from tests.support.databases import create_sqlite

# Read when the framework is imported.
os.environ.update(AGENT_FRAMEWORK_USER_AGENT_DISABLED="true", ENABLE_INSTRUMENTATION="false", OTEL_SDK_DISABLED="true")

STORE = """
CREATE TABLE orders (id INTEGER PRIMARY KEY, region TEXT, ordered_on DATE, total REAL, remark TEXT);
CREATE TABLE parcels (id INTEGER PRIMARY KEY, order_id INTEGER REFERENCES orders (id));
INSERT INTO orders VALUES (1, 'North', '2026-11-05', 100.25, 'paid by 4111 1111 1111 1111'), (2, 'South', '2026-12-05', 40.5, NULL), (3, 'North', '2026-12-09', 7, NULL);
INSERT INTO parcels VALUES (1, 1), (2, 1), (3, 2), (4, 3)
"""


@pytest.fixture(scope="session")
def store(tmp_path_factory):
    """Its orders total 147.75, and 248 when joined to their parcels."""
    return create_sqlite(tmp_path_factory.mktemp("store") / "store.sqlite", STORE)


@pytest.fixture
def analyst(analyst_on, store, tmp_path):
    return analyst_on(store, home=tmp_path / "home")


@pytest.fixture
def foundry(tmp_path, monkeypatch):
    from tests.support.foundry import ScriptedFoundry

    project = ScriptedFoundry(tmp_path)
    for name, value in project.environment.items():
        monkeypatch.setenv(name, value)
    yield project
    project.close()


@pytest.fixture
def examples():
    return Path(__file__).parents[2] / "examples"
