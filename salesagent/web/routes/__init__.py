"""The routes under /api/, a module for each subject."""

from fastapi import APIRouter, Depends
from fastapi.security import HTTPBearer

from salesagent.web.replies import Problem
from salesagent.web.routes import asking, data, reports, sources, threads

# This only describes the token. The gate checks it, before any route.
_token = HTTPBearer(auto_error=False, description="`SALESAGENT_TOKEN`, or the token in the printed address.")

api = APIRouter(
    prefix="/api",
    dependencies=[Depends(_token)],
    responses={
        "4XX": {"model": Problem, "description": "Refused. 429 and 409 mean that the request may be repeated later."},
        "5XX": {"model": Problem, "description": "The database, the model or the history cannot be reached."},
    },
)
for module in (asking, threads, data, reports, sources):
    api.include_router(module.router)
