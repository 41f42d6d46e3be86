"""Runs users' async tools for the synchronous core."""

import asyncio
import threading
from collections.abc import Awaitable
from contextlib import suppress
from functools import cache
from typing import Any

_starting = threading.Lock()


def completed(awaitable: Awaitable[Any]) -> Any:
    """Its value, or for a caller that is async itself, the awaitable."""
    with suppress(RuntimeError):
        asyncio.get_running_loop()
        return awaitable

    async def awaited() -> Any:
        return await awaitable

    with _starting:
        loop = _loop()
    return asyncio.run_coroutine_threadsafe(awaited(), loop).result()


@cache
def _loop() -> asyncio.AbstractEventLoop:
    """One for all calls, since a tool's connections belong to the loop that opened them."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="salesagent-async-tools", daemon=True).start()
    return loop
