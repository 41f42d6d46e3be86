import time

import pytest
from azure.core.credentials import AccessToken
from azure.core.exceptions import ClientAuthenticationError

from salesagent import ModelError, UsageError
from salesagent.agent.providers import choose_provider
from salesagent.settings import load_settings
from tests.support.model import Http, error, response, says, sql
from tests.support.postgres import free_port

KEY = "sk-test-s3cret"


@pytest.fixture
def ask(shop_on, analyst_on, model, tmp_path):
    def asking(**settings):
        settings = settings or {**model.settings, "api_key": KEY}
        return analyst_on(shop_on("sqlite"), home=tmp_path, **settings).ask("Do as we discussed")

    return asking


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (error(401, f"Incorrect API key provided: {KEY}"), "not accepted.*OPENAI_API_KEY"),
        (error(403, f"{KEY} may not"), "access is denied"),
        (error(404, "No such deployment", "DeploymentNotFound"), "scripted.*was not found.*SALESAGENT_MODEL"),
        (error(429, "Slow down"), "rate limit"),
        (error(500, "Oops"), "service failed"),
        (error(400, "request exceeds the available context size"), "does not fit the model's context"),
        (Http(200, "<html>Sign in</html>"), "did not answer as a Responses API.*OPENAI_BASE_URL"),
        (Http(200, {"choices": []}), "did not answer as a Responses API"),
        (response(status="failed", error={"message": "Server fell over"}), "failed: Server fell over"),
        (response(says("Rev"), status="incomplete", incomplete_details={"reason": "max_output_tokens"}), "cut off"),
        (response(says("Rev"), usage={"output_tokens": 8_000}), "cut off"),
    ],
)
def test_each_failure_has_a_clear_message(ask, model, reply, message):
    model.script(*[reply] * 3)
    with pytest.raises(ModelError, match=message) as failure:
        ask()
    assert KEY not in str(failure.value)


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (error(400, "Blocked", "content_filter"), "content filter"),
        (response(status="incomplete", incomplete_details={"reason": "content_filter"}), "content filter"),
        (response(says("Part"), content_filters=[{"blocked": True}]), "content filter"),
        (response({"type": "message", "content": [{"type": "refusal", "refusal": "I won't."}]}), "refused: I won't."),
    ],
)
def test_a_filter_or_a_refusal_is_declined(ask, model, reply, message):
    model.script(reply)
    answer = ask()
    assert answer.status == "declined"
    assert message in answer.text


def test_a_brief_rate_limit_is_waited_out(ask, model):
    model.script(error(429, "Slow down"), "Fine.")
    assert ask().text == "Fine."


def test_a_model_that_hangs_times_out(ask, model):
    model.script(*[model.hang] * 3)
    with pytest.raises(ModelError, match=r"did not answer within 0.3 s.*model_timeout"):
        ask(**model.settings, model_timeout=0.3)


def test_a_server_that_is_down_is_named(ask):
    port = free_port()
    with pytest.raises(ModelError, match=f"Cannot reach .*127.0.0.1:{port}.*OPENAI_BASE_URL"):
        ask(model="m", base_url=f"http://127.0.0.1:{port}/v1")


def test_a_model_that_rejects_encrypted_reasoning_is_not_asked_for_it_again(ask, model):
    model.script(error(400, "Encrypted content is not supported with this model."), sql("SELECT 1"), "Done.")
    assert ask().text == "Done."
    assert ["include" in request for request in model.requests] == [True, False, False]


def test_a_key_alone_sends_nothing(ask, model, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_BASE_URL", model.settings["base_url"])
    assert ask(max_rows=5).status == "declined"
    assert model.requests == []


def test_openais_key_and_ids_do_not_go_to_azure(ask, model, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "for-openai")
    model.script("Hello.")
    ask(azure_deployment="mine", azure_endpoint=model.address, azure_api_key="for-azure")
    assert (model.paths, model.requests[0]["model"]) == (["/openai/v1/responses"], "mine")
    assert model.headers[0]["Authorization"] == "Bearer for-azure"
    assert "for-openai" not in str(model.headers[0])


class ShortLivedTokens:
    def __init__(self):
        self.scopes = []

    def get_token(self, *scopes, **_):
        self.scopes.append(scopes)
        return AccessToken(f"token-{len(self.scopes)}", int(time.time()) + 1)


def test_entra_tokens_are_renewed(ask, model):
    credential = ShortLivedTokens()
    model.script(sql("SELECT 1"), "Done.")
    ask(azure_deployment="mine", azure_endpoint=model.address, azure_credential=credential)
    assert [headers["Authorization"] for headers in model.headers] == ["Bearer token-1", "Bearer token-2"]
    assert credential.scopes[0] == ("https://ai.azure.com/.default",)


def test_a_failed_entra_sign_in_names_the_fix(ask, model):
    class NotSignedIn:
        def get_token(self, *_, **__):
            raise ClientAuthenticationError("No account.\nMany more lines.")

    with pytest.raises(ModelError, match=r"No account\. Run `az login`"):
        ask(azure_deployment="mine", azure_endpoint=model.address, azure_credential=NotSignedIn())


@pytest.mark.parametrize(
    ("pasted", "path"),
    [
        ("/", ""),
        ("/openai/v1/", ""),
        ("/openai/deployments/d/chat/completions?api-version=2024-10-21", ""),
        ("/openai/responses?api-version=preview", ""),
        ("/api/projects/p", "/api/projects/p"),
    ],
)
def test_any_pasted_azure_address_becomes_the_v1_endpoint(pasted, path):
    settings = load_settings(model="d", azure_endpoint=f"https://r.example{pasted}", azure_api_key="k")
    assert choose_provider(settings).base_url == f"https://r.example{path}/openai/v1"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"model": "m"}, "Set OPENAI_API_KEY"),
        ({"model": "m", "base_url": "localhost:11434"}, "OPENAI_BASE_URL is not a web address"),
        ({"model": "m", "api_key": "sk-a\nb"}, "OPENAI_API_KEY holds a space"),
        ({"azure_deployment": "d"}, "not AZURE_OPENAI_ENDPOINT"),
    ],
)
def test_an_incomplete_set_up_names_what_is_missing(settings, message):
    with pytest.raises(UsageError, match=message):
        choose_provider(load_settings(**settings))
