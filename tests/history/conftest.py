import pytest


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch, demo):
    """An empty history, beside the demo that is already built."""
    folder = tmp_path / "home"
    folder.mkdir()
    (folder / "demo").symlink_to(demo.settings.home / "demo")
    monkeypatch.setenv("SALESAGENT_HOME", str(folder))
    return folder
