"""Where a named model is served, and how to sign in there."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from salesagent.errors import ModelError, UsageError
from salesagent.settings import VARIABLES, Settings

_OPENAI = "https://api.openai.com/v1"
_HOSTING = re.compile(r"(^|\.)(api\.openai|openai\.azure|services\.ai\.azure)\.com$")


@dataclass(frozen=True)
class Provider:
    title: str
    model: str
    base_url: str = field(repr=False)
    key: str | Callable[[], str] = field(repr=False)
    # What to check, for error messages.
    key_advice: str
    url_setting: str
    model_setting: str
    hosts_tools: bool  # such as programs and tool search
    is_chat: bool = False  # the address that was given is that of Chat Completions

    @property
    def host(self) -> str:
        return urlsplit(self.base_url).netloc.rpartition("@")[2]

    @property
    def is_openai(self) -> bool:
        return self.base_url == _OPENAI


def choose_provider(settings: Settings, azure_credential: Any = None) -> Provider:
    key = _key(settings, "api_key")
    # `--model` names a deployment where Azure is the only service that is set up.
    if settings.azure_deployment or (settings.azure_endpoint and not (key or settings.base_url)):
        return _azure(settings, azure_credential)
    assert settings.model
    if not (key or settings.base_url):
        raise UsageError(
            f"The model {settings.model} is named, but no service for it. Set OPENAI_API_KEY for OpenAI, "
            "or OPENAI_BASE_URL for a local server, such as http://localhost:11434/v1."
        )
    given = _checked(settings.base_url or _OPENAI, "OPENAI_BASE_URL")
    base_url = given.removesuffix("/responses").removesuffix("/chat/completions")
    return Provider(
        "OpenAI" if base_url == _OPENAI else "the model server",
        settings.model,
        base_url if urlsplit(base_url).path else f"{base_url}/v1",
        key or "not-needed",  # the SDK refuses an empty key
        "Check OPENAI_API_KEY.",
        "OPENAI_BASE_URL",
        "SALESAGENT_MODEL",
        hosts_tools=bool(_HOSTING.search(urlsplit(base_url).hostname or "")),
        is_chat=given.endswith("/chat/completions"),
    )


def _azure(settings: Settings, credential: Any) -> Provider:
    if not settings.azure_endpoint:
        raise UsageError(
            "AZURE_OPENAI_DEPLOYMENT is set, but not AZURE_OPENAI_ENDPOINT. Set it to https://RESOURCE.openai.azure.com."
        )
    # People paste the resource's address, the v1 address, or a deployment's whole URL.
    parts = urlsplit(_checked(settings.azure_endpoint, "AZURE_OPENAI_ENDPOINT"))
    path = re.sub(r"/openai(/.*)?$", "", parts.path).rstrip("/")
    key = _key(settings, "azure_api_key")
    return Provider(
        "Azure OpenAI",
        settings.azure_deployment or settings.model or "",
        f"{parts.scheme}://{parts.netloc}{path}/openai/v1",
        key or _entra_tokens(credential, settings.azure_scope),
        "Check AZURE_OPENAI_API_KEY."
        if key
        else "The Entra ID identity needs the role Cognitive Services OpenAI User.",
        "AZURE_OPENAI_ENDPOINT",
        "AZURE_OPENAI_DEPLOYMENT",
        hosts_tools=True,
    )


def _entra_tokens(credential: Any, scope: str) -> Callable[[], str]:
    """The SDK calls this for every request, and azure-identity renews the token before it expires."""
    import azure.identity
    from azure.core.exceptions import AzureError

    tokens = azure.identity.get_bearer_token_provider(credential or azure.identity.DefaultAzureCredential(), scope)

    def token() -> str:
        try:
            return tokens()
        except AzureError as error:
            reason = str(error).strip().splitlines()[0]
            raise ModelError(f"Entra ID gave no token: {reason} Run `az login`, or set AZURE_OPENAI_API_KEY.") from None

    return token


def _key(settings: Settings, name: str) -> str:
    secret = getattr(settings, name)
    key: str = secret.get_secret_value().strip() if secret else ""
    if not re.fullmatch(r"[!-~]*", key):  # the HTTP library's own complaint would quote it
        raise UsageError(f"{VARIABLES[name]} holds a space or a character that no key has. Paste it again.")
    return key


def _checked(url: str, setting: str) -> str:
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return url.rstrip("/")
    except ValueError:
        pass
    raise UsageError(f"{setting} is not a web address. It must start with https:// or http://.")
