"""Puts the gate, the API and the page together."""

from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, Response
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp

from salesagent.cancel import in_background
from salesagent.charts import javascript_bundle
from salesagent.charts.theme import FONT_FOLDER
from salesagent.errors import SalesAgentError
from salesagent.web.gate import Gate
from salesagent.web.replies import NotFound, handle_failure
from salesagent.web.routes import api
from salesagent.web.routes.parts import Server
from salesagent.web.workspace import Workspace

_STATIC = Path(__file__).parent / "static"
# Named here, since Windows may hold a wrong type for .js, and a browser then refuses the module.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".woff2": "font/woff2"}
_DESCRIPTION = (
    'Start with `POST /api/ask` and `{"question": "..."}`. It answers in JSON, or with `Accept: text/event-stream` '
    "as server-sent events. Every route needs `Authorization: Bearer TOKEN`."
)


def create_app(workspace: Workspace, token: str) -> ASGIApp:
    """For a loopback socket: any other Host is refused."""
    app = FastAPI(
        title="salesagent",
        version=version("salesagent"),
        description=_DESCRIPTION,
        docs_url=None,  # these two pages load their scripts from the internet
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.server = Server(workspace)
    app.include_router(api)
    for kind in (SalesAgentError, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, handle_failure)
    _add_page(app)
    return Gate(app, token)


def _add_page(app: FastAPI) -> None:
    files = {path.relative_to(_STATIC).as_posix(): path for path in _STATIC.rglob("*") if path.suffix in _TYPES}
    files |= {f"fonts/{path.name}": path for path in FONT_FOLDER.glob("*.woff2")}
    bundle = in_background(javascript_bundle)  # it takes a second

    async def page(_: Request) -> Response:
        return FileResponse(_STATIC / "index.html", media_type="text/html")

    async def asset(request: Request) -> Response:
        if not (path := files.get(request.path_params["name"])):
            raise NotFound("There is no such file.")
        return FileResponse(path, media_type=_TYPES[path.suffix])

    def vega(request: Request) -> Response:
        headers = {"ETag": f'"{version("vl-convert-python")}"'}
        if request.headers.get("if-none-match") == headers["ETag"]:
            return Response(status_code=304, headers=headers)
        return Response(bundle.result(), headers=headers, media_type=_TYPES[".js"])

    for address in ("/", "/t/{thread}", "/data", "/reports"):
        app.add_route(address, page)
    app.add_route("/static/vega.js", vega)
    app.add_route("/static/{name:path}", asset)
