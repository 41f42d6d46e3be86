"""One request to the Responses API, with each way of failing put into words."""

import json
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import openai

from salesagent.agent.providers import choose_provider
from salesagent.agent.replies import Item, Reply, filtered, read_reply
from salesagent.cancel import CancelToken, in_background, wait_for
from salesagent.errors import ModelError, redact
from salesagent.formatting import shorten
from salesagent.results import Usage
from salesagent.settings import Settings


class Model:
    """Safe to share between threads."""

    def __init__(self, settings: Settings, azure_credential: Any = None) -> None:
        self.provider = provider = choose_provider(settings, azure_credential)
        self.settings = settings
        self._includes_reasoning = True
        self._last_token = ""
        self._rate_limited_at = 0.0
        # The SDK would send an OpenAI account's ids from the environment to any host.
        headers = {} if provider.is_openai else dict.fromkeys(("OpenAI-Organization", "OpenAI-Project"), openai.omit)
        self._client = openai.OpenAI(
            api_key=self._key,
            base_url=provider.base_url,
            timeout=openai.Timeout(settings.model_timeout, connect=10),
            default_headers=headers,  # type: ignore[arg-type]
            http_client=openai.DefaultHttpxClient(event_hooks={"response": [self._note_rate_limit]}),
        )

    def body(self, instructions: str, items: Sequence[Item], tools: Sequence[Item]) -> Item:
        effort = self.settings.reasoning_effort
        return {
            "model": self.provider.model,
            "instructions": instructions,
            "tools": list(tools),
            "input": list(items),
            "store": False,
            "max_output_tokens": self.settings.max_output_tokens,
            **({"include": ["reasoning.encrypted_content"]} if self._includes_reasoning else {}),
            **({"reasoning": {"effort": effort}} if effort else {}),
        }

    def respond(self, body: Item, usage: Usage, cancel: CancelToken) -> Reply:
        """Raises `ModelError` or `ModelDeclined`."""
        cancel.check()
        usage.requests += 1
        usage.characters += len(json.dumps(body, ensure_ascii=False, separators=(",", ":")))
        started, seconds = time.monotonic(), self.settings.model_timeout
        try:
            # One limit for the SDK's retries together, and a wait that Ctrl-C or a token can end.
            response = wait_for(in_background(self._post, body), cancel, seconds)
            if not isinstance(response, dict) or not ({"output", "status", "error"} & response.keys()):
                raise ModelError(
                    f"{self.provider.host} did not answer as a Responses API. Check {self.provider.url_setting}."
                )
            counted = response.get("usage") or {}
            usage.input_tokens += counted.get("input_tokens") or 0
            usage.output_tokens += counted.get("output_tokens") or 0
            return read_reply(response, self.settings.max_output_tokens, usage.requests)
        except (TimeoutError, openai.APITimeoutError):
            cause = "kept hitting its rate limit for" if self._rate_limited_at >= started else "did not answer within"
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
        raise ModelError(redact(problem, self._last_token)) from None

    def close(self) -> None:
        self._client.close()

    def _key(self) -> str:
        key = self.provider.key
        self._last_token = key if isinstance(key, str) else key()
        return self._last_token

    def _note_rate_limit(self, response: Any) -> None:
        if response.status_code == 429:
            self._rate_limited_at = time.monotonic()

    def _post(self, body: Item) -> object:
        # Plain JSON both ways: items must be replayed exactly, also kinds that the SDK has no type for.
        try:
            text = self._client.post("/responses", body=body, cast_to=str)
        except openai.BadRequestError as error:
            if "include" not in body or not any(word in error.message.lower() for word in ("encrypted", "include")):
                raise
            self._includes_reasoning = False  # a model that does not reason
            return self._post({key: value for key, value in body.items() if key != "include"})
        with suppress(ValueError):
            return json.loads(text)
        return None

    def _explain(self, error: openai.APIStatusError) -> str:
        provider, status = self.provider, error.status_code
        said = error.body.get("message") if isinstance(error.body, dict) else None
        detail = f" It said: {shorten(redact(str(said), self._last_token), 300)}" if said else ""
        if error.code == "content_filter" or "ResponsibleAIPolicyViolation" in str(error.body):
            raise filtered()
        if status == 401:  # its own message may quote the key
            return (
                f"The key or token was not accepted by {provider.title} at {provider.host} (401). {provider.key_advice}"
            )
        advice = {
            403: f"access is denied. {provider.key_advice}",
            404: (
                f"the model or deployment {provider.model}, or the Responses API, was not found. "
                f"Check {provider.model_setting} and {provider.url_setting}."
            ),
            429: "the rate limit or quota is used up. Wait and try again, or raise the quota.",
        }.get(status, "the service failed. Try again later." if status >= 500 else "the request was rejected.")
        if "context" in detail.lower() and status == 400:
            advice = "the request does not fit the model's context. Give the model one of 16,000 tokens or more."
        return f"Error {status} from {provider.title} at {provider.host}: {advice}{detail}"
