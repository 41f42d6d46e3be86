import threading
from contextlib import ExitStack

import pytest

from salesagent.database.access import Database
from tests.support.databases import ENDLESS, create_sqlite
from tests.web.serving import SHOP, running_server


@pytest.fixture(scope="session")
def shop_file(tmp_path_factory):
    return create_sqlite(tmp_path_factory.mktemp("web") / "shop.sqlite", SHOP).path


@pytest.fixture
def serve(shop_file, tmp_path):
    """serve(**settings) starts a server on the shop, with a home of this test's own."""
    with ExitStack() as stack:
        yield lambda db=shop_file, **options: stack.enter_context(
            running_server(db, **{"home": tmp_path / "home", **options})
        )


@pytest.fixture
def web(serve):
    return serve()


@pytest.fixture
def endless_runs(monkeypatch):
    """Has an item for each time that the endless query has reached the database."""
    runs, stream = [], Database.stream

    def watched(database, sql, *arguments, **options):
        runs.extend([sql] * (sql == ENDLESS))
        return stream(database, sql, *arguments, **options)

    monkeypatch.setattr(Database, "stream", watched)
    return runs


@pytest.fixture
def hanging(model):
    """The model never answers. The event is set once it has been asked."""
    asked = threading.Event()
    model.script(lambda request: (asked.set(), model.hang(request))[1])
    return asked
