"""Our tools for other agents: over MCP, in Microsoft Agent Framework, and in Foundry Agent Service."""

from collections.abc import Iterator
from contextlib import contextmanager

from salesagent.errors import UsageError


@contextmanager
def needing_microsoft() -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise UsageError(f'This needs {error.name}, of the `microsoft` extra: pip install ".[microsoft]"') from None
