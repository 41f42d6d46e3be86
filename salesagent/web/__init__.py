"""The web app: a page, and the JSON API under it."""

from salesagent.web.app import create_app
from salesagent.web.workspace import Workspace

__all__ = ["Workspace", "create_app"]
