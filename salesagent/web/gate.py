"""What every request passes first: who is calling, the token, and the size of the body."""

import hashlib

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from salesagent import loopback
from salesagent.web import limits
from salesagent.web.replies import Json, Problem

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
}
_NO_TOKEN = "Open the address that `salesagent serve` printed, or send its token as `Authorization: Bearer TOKEN`."
_COOKIE_SECONDS = 30 * 86_400


class Gate:
    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app = app
        self._token = token
        # A browser sends a cookie to every port of a host, so it holds a digest: the token may also open other things.
        self._cookie = hashlib.sha256(token.encode()).hexdigest()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request = Request(scope)
        is_api = scope["path"].startswith("/api/")
        is_upload = (request.method, scope["path"]) == ("POST", "/api/sources")
        most = limits.UPLOAD_BYTES if is_upload else limits.BODY_BYTES
        too_large = f"{'An upload' if is_upload else 'A request'} may have at most {most // 1_000_000} MB."
        too_large += " Use `salesagent import` for larger files." if is_upload else ""
        received = 0

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            if (received := received + len(message.get("body", b""))) > most:
                raise HTTPException(413, too_large)
            return message

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(
                    {**_HEADERS, "Cache-Control": "no-store" if is_api else "no-cache"}
                )
            await send(message)

        reply = self._app
        if not _is_local(request, is_api):
            reply = Json(Problem("Only this machine's own pages and programs are served, at 127.0.0.1."), 403)
        elif is_api and not self._has_token(request):
            reply = Json(Problem(_NO_TOKEN), 401, {"WWW-Authenticate": "Bearer"})
        elif scope["path"] == "/" and "token" in request.query_params:
            reply = self._signed_in(request)
        elif int(request.headers.get("content-length", 0)) > most:
            reply = Json(Problem(too_large), 413)
        await reply(scope, counted, with_headers)

    def _has_token(self, request: Request) -> bool:
        if "authorization" in request.headers:
            return loopback.is_token(loopback.bearer(request.headers["authorization"]), self._token)
        return loopback.is_token(request.cookies.get(_cookie_name(request)), self._cookie)

    def _signed_in(self, request: Request) -> Response:
        """The redirect takes the token out of the address bar."""
        if not loopback.is_token(request.query_params["token"].strip(), self._token):
            return RedirectResponse("/#wrong-token", 303)
        response = RedirectResponse("/", 303)
        response.set_cookie(_cookie_name(request), self._cookie, _COOKIE_SECONDS, httponly=True, samesite="strict")
        return response


def _is_local(request: Request, is_api: bool) -> bool:
    """Another page's image or script carries no Origin, but the browser still says whose it is."""
    headers = request.headers
    is_foreign = is_api and headers.get("sec-fetch-site") in ("cross-site", "same-site")
    return loopback.is_local(headers.get("host"), headers.get("origin")) and not is_foreign


def _cookie_name(request: Request) -> str:
    """With the port, so that two servers do not sign each other's users out."""
    return f"salesagent-{request.scope['server'][1]}"
