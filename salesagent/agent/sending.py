"""One HTTP request to a model. It is async inside, because only then can it be closed at any moment."""

import asyncio
import time
from concurrent.futures import wait
from typing import Any

import httpx2
import openai

from salesagent.agent.providers import Provider
from salesagent.agent.replies import Item
from salesagent.agent.shapes import parsed
from salesagent.cancel import POLL_SECONDS, CancelToken, in_background, wait_for

_CLOSING_SECONDS = 2


class Sender:
    """Safe to share between threads. Nothing stays open between requests."""

    def __init__(self, provider: Provider, seconds: float) -> None:
        self._provider, self._seconds = provider, seconds
        self._tls = httpx2.create_ssl_context()  # once, as it reads all the certificates
        self.last_token = ""
        self.rate_limited_at = 0.0

    def post(self, path: str, body: Item, cancel: CancelToken) -> object:
        """The reply's JSON, or None. Raises `Cancelled`, `TimeoutError` or the SDK's errors."""
        stop = CancelToken()
        future = in_background(lambda: asyncio.run(self._post(path, body, stop)))
        try:
            text = wait_for(future, cancel, self._seconds)  # one limit for the SDK's retries together
        finally:
            stop.cancel()
            wait([future], _CLOSING_SECONDS)
        return parsed(text)

    async def _post(self, path: str, body: Item, stop: CancelToken) -> str:
        async with self._client() as client:
            # Plain JSON both ways: items must be replayed exactly, also kinds that the SDK has no type for.
            request = asyncio.ensure_future(client.post(path, body=body, cast_to=str))
            while not request.done():
                if stop.cancelled:
                    request.cancel()
                await asyncio.wait([request], timeout=POLL_SECONDS)
            return request.result()

    def _client(self) -> openai.AsyncOpenAI:
        # The SDK would send an OpenAI account's ids from the environment to any host.
        ids = () if self._provider.is_openai else ("OpenAI-Organization", "OpenAI-Project")
        return openai.AsyncOpenAI(
            api_key=self._key,
            base_url=self._provider.base_url,
            timeout=openai.Timeout(self._seconds, connect=10),
            default_headers=dict.fromkeys(ids, openai.omit),  # type: ignore[arg-type]
            http_client=openai.DefaultAsyncHttpxClient(
                verify=self._tls, event_hooks={"response": [self._note_rate_limit]}
            ),
        )

    async def _key(self) -> str:
        key = self._provider.key
        self.last_token = token = key if isinstance(key, str) else key()
        return token

    async def _note_rate_limit(self, response: Any) -> None:
        if response.status_code == 429:
            self.rate_limited_at = time.monotonic()
