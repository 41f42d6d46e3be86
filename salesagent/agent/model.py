"""One request to a model, with each way of failing put into words."""

import json
import time
from collections.abc import Sequence
from typing import Any

import openai

from salesagent.agent.abilities import HOSTED, Abilities
from salesagent.agent.chat import from_chat, to_chat
from salesagent.agent.providers import choose_provider
from salesagent.agent.replies import Item, Reply, filtered, is_response, read_reply
from salesagent.agent.sending import Sender
from salesagent.cancel import CancelToken
from salesagent.errors import ModelError, redact
from salesagent.formatting import shorten
from salesagent.results import Usage
from salesagent.settings import Settings


class HostedToolRejected(Exception):
    """Send the request again, with the tools that `Model.abilities` now allows."""


class Model:
    """Safe to share between threads."""

    def __init__(self, settings: Settings, azure_credential: Any = None) -> None:
        self.provider = provider = choose_provider(settings, azure_credential)
        self.settings = settings
        self.abilities = Abilities(provider, settings)
        self._sender = Sender(provider, settings.model_timeout)

    def body(self, instructions: str, items: Sequence[Item], tools: Sequence[Item]) -> Item:
        effort = self.settings.reasoning_effort
        return {
            "model": self.provider.model,
            "instructions": instructions,
            "tools": list(tools),
            "input": list(items),
            "store": False,
            "max_output_tokens": self.settings.max_output_tokens,
            **({"include": ["reasoning.encrypted_content"]} if self.abilities.has("encrypted_reasoning") else {}),
            **({"reasoning": {"effort": effort}} if effort else {}),
        }

    def respond(self, body: Item, usage: Usage, cancel: CancelToken) -> Reply:
        """Raises `ModelError` or `ModelDeclined`, or for a body with hosted tools, `HostedToolRejected`."""
        started, seconds = time.monotonic(), self.settings.model_timeout
        try:
            response = self._exchange(body, usage, cancel)
            if not is_response(response):
                api = "Responses" if self.abilities.has("responses") else "Chat Completions"
                raise ModelError(
                    f"{self.provider.host} did not answer as a {api} API. Check {self.provider.url_setting}."
                )
            return read_reply(response, self.settings.max_output_tokens, usage)
        except (TimeoutError, openai.APITimeoutError):
            cause = (
                "kept hitting its rate limit for"
                if self._sender.rate_limited_at >= started
                else "did not answer within"
            )
            problem = f"Timed out: {self.provider.host} {cause} {seconds:g} s. Try again, or raise model_timeout."
        except openai.APIConnectionError as error:
            problem = (
                f"Cannot reach {self.provider.title} at {self.provider.host}: {error.__cause__ or error}. "
                f"Check {self.provider.url_setting}, and that the server is running."
            )
        except openai.APIStatusError as error:
            problem = self._explain(error)
        except (ModelError, openai.OpenAIError) as error:
            problem = str(error)
        raise ModelError(redact(problem, self._sender.last_token)) from None

    def _exchange(self, body: Item, usage: Usage, cancel: CancelToken) -> object:
        if not self.abilities.has("responses"):
            return self._chat(body, usage, cancel)
        try:
            return self._post("/responses", body, usage, cancel)
        except openai.APIStatusError as error:
            if not (ability := self.abilities.blamed(error, body)):
                raise
            rejection = error
        if ability == "responses":
            # A 404 may as well mean a wrong address, so only an answer settles it.
            try:
                response = self._chat(body, usage, cancel)
            except openai.NotFoundError:
                response = None
            if not response:
                raise rejection
        self.abilities.reject(ability)
        if ability == "encrypted_reasoning":
            return self._exchange({key: value for key, value in body.items() if key != "include"}, usage, cancel)
        if any(tool["type"] in HOSTED for tool in body["tools"]):
            raise HostedToolRejected
        return response

    def _chat(self, body: Item, usage: Usage, cancel: CancelToken) -> object:
        request = to_chat(body, "max_completion_tokens" if self.provider.hosts_tools else "max_tokens")
        return from_chat(self._post("/chat/completions", request, usage, cancel))

    def _post(self, path: str, body: Item, usage: Usage, cancel: CancelToken) -> object:
        """A request that is turned away costs nothing, and is not counted."""
        cancel.check()
        response = self._sender.post(path, body, cancel)
        usage.requests += 1
        usage.characters += len(json.dumps(body, ensure_ascii=False, separators=(",", ":")))
        return response

    def _explain(self, error: openai.APIStatusError) -> str:
        provider, status = self.provider, error.status_code
        said = error.body.get("message") if isinstance(error.body, dict) else None
        detail = f" It said: {shorten(redact(str(said), self._sender.last_token), 300)}" if said else ""
        if error.code == "content_filter" or "ResponsibleAIPolicyViolation" in str(error.body):
            raise filtered()
        if status == 401:  # its own message may quote the key
            return (
                f"The key or token was not accepted by {provider.title} at {provider.host} (401). {provider.key_advice}"
            )
        advice = {
            403: f"access is denied. {provider.key_advice}",
            404: (
                f"the model or deployment {provider.model}, or its API, was not found. "
                f"Check {provider.model_setting} and {provider.url_setting}."
            ),
            429: "the rate limit or quota is used up. Wait and try again, or raise the quota.",
        }.get(status, "the service failed. Try again later." if status >= 500 else "the request was rejected.")
        if "context" in detail.lower() and status == 400:
            advice = "the request does not fit the model's context. Give the model one of 16,000 tokens or more."
        return f"Error {status} from {provider.title} at {provider.host}: {advice}{detail}"
