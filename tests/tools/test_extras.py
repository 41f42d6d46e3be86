import pytest

from salesagent import UsageError
from salesagent.settings import load_settings
from salesagent.tools.extras import Extras


@pytest.mark.parametrize("name", ["run_sql", "forecast", "search_documents", "search_tools"])
def test_an_own_tool_cannot_take_the_place_of_ours(name, tmp_path):
    def own() -> None: ...

    own.__name__ = name
    with pytest.raises(UsageError, match=f"Two tools are called {name}"):
        Extras(load_settings(documents=tmp_path), [own])
