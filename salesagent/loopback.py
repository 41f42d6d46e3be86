"""What a server needs to answer only its own user: a loopback socket, a token, and a check on who is calling."""

import errno
import os
import re
import secrets
import socket
from collections.abc import Callable
from typing import Any

from salesagent.errors import UsageError
from salesagent.settings import Settings

_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?", re.IGNORECASE)
_STOPPING_SECONDS = 2


def access_token(settings: Settings) -> str:
    """The `token` setting, or else a new one."""
    token = settings.token.get_secret_value() if settings.token else secrets.token_urlsafe(24)
    if not re.fullmatch(r"[!-~]+", token):
        raise UsageError("The token (SALESAGENT_TOKEN) must be ASCII without spaces, because a header carries it.")
    return token


def is_token(given: str | None, token: str) -> bool:
    return secrets.compare_digest((given or "").encode(errors="replace"), token.encode())


def bearer(authorization: str | None) -> str | None:
    """The token in an Authorization header."""
    scheme, _, token = (authorization or "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def is_local(host: str | None, origin: str | None) -> bool:
    """By these two headers. A web page can reach loopback too, under its own origin or a name that it points here."""
    return bool(host and _OWN_HOST.fullmatch(host)) and (origin is None or origin.lower() == f"http://{host}".lower())


def listening(port: int) -> socket.socket:
    """Port 0 takes any free one."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        reason = "it is in use" if error.errno == errno.EADDRINUSE else os.strerror(error.errno or 0)
        raise UsageError(f"Cannot listen on port {port}: {reason}. Choose another with --port.") from None
    # Its connections inherit this. asyncio sets it only on sockets of its own, and without it each reply waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address(listener: socket.socket) -> str:
    return "http://{}:{}".format(*listener.getsockname())


def serve(app: Callable[..., Any], listener: socket.socket) -> None:
    """Run an ASGI app until Ctrl-C. Requests are not logged, since an address may hold the token."""
    import uvicorn

    config = uvicorn.Config(
        app, log_level="warning", access_log=False, ws="none", timeout_graceful_shutdown=_STOPPING_SECONDS
    )
    uvicorn.Server(config).run([listener])
