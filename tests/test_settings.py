import pytest

from salesagent import UsageError, settings
from salesagent.settings import load_settings


@pytest.fixture
def config(tmp_path, monkeypatch):
    file = tmp_path / "config" / "salesagent.toml"
    file.parent.mkdir()
    monkeypatch.setattr(settings, "default_config_file", lambda: file)
    return file


def test_flags_come_before_the_environment_and_that_before_the_file(config, monkeypatch):
    config.write_text("max_rows = 1\nmodel_rows = 1\nmax_requests = 1", encoding="utf-8-sig")
    monkeypatch.setenv("SALESAGENT_MAX_ROWS", "2")
    monkeypatch.setenv("SALESAGENT_MODEL_ROWS", "2")
    monkeypatch.setenv("SALESAGENT_MAX_REQUESTS", "")
    loaded = load_settings(max_rows=3, model_rows=None)
    assert (loaded.max_rows, loaded.model_rows, loaded.max_requests) == (3, 2, 1)


def test_a_file_in_the_current_folder_is_read_only_if_it_is_named(tmp_path, monkeypatch):
    (tmp_path / "salesagent.toml").write_text('model = "theirs"\ndb = "shop.db"')
    monkeypatch.chdir(tmp_path)
    assert load_settings().model is None
    named = load_settings(tmp_path / "salesagent.toml")
    assert (named.model, named.db) == ("theirs", str(tmp_path / "shop.db"))


def test_a_higher_layer_chooses_the_model(monkeypatch):
    monkeypatch.setenv("AZURE_OPENAI_DEPLOYMENT", "theirs")
    assert load_settings(model="mine").azure_deployment is None
    assert not load_settings(model="none").names_a_model
    monkeypatch.setenv("SALESAGENT_MODEL", "mine")
    with pytest.raises(UsageError, match="SALESAGENT_MODEL and by AZURE_OPENAI_DEPLOYMENT"):
        load_settings()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("max_row = 5", "Unknown setting max_row in .*Did you mean max_rows"),
        ("max_rows = 0", "max_rows in .* greater than 0"),
        ("max_rows = ", "not valid TOML"),
    ],
)
def test_a_mistake_names_its_place(config, text, message):
    config.write_text(text)
    with pytest.raises(UsageError, match=message):
        load_settings()


def test_secrets_are_not_in_the_repr():
    assert "s3cret" not in repr(load_settings(db="postgresql://a:s3cret@h/d", api_key="s3cret"))


def test_a_misspelt_name_to_hide_is_an_error(shop_on, analyst_on, monkeypatch):
    monkeypatch.setenv("SALESAGENT_HIDE", "products, customers.emial")
    with pytest.raises(UsageError, match=r"Did you mean customers\.email"):
        analyst_on(shop_on("sqlite"))
