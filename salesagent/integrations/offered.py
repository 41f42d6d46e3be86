"""The toolbox as another agent sees it. Each host's adapter only translates to and from this."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import anyio

from salesagent import strict_json
from salesagent.agent.mistakes import as_mistake
from salesagent.analyst import Analyst
from salesagent.cancel import CancelToken, T, in_background
from salesagent.errors import Cancelled
from salesagent.integrations.asking import Asking, OpenThreads
from salesagent.integrations.outputs import Data, Output, value_data
from salesagent.results import Answer
from salesagent.tools.definition import Tool
from salesagent.tools.schema import SchemaBrowser
from salesagent.tools.toolbox import Toolbox

INSTRUCTIONS = Path(__file__).with_name("instructions.txt").read_text(encoding="utf-8").strip()
_STOPPING_SECONDS = 3


class Offered:
    """Safe to share between threads. `more` makes the tools that only this host has."""

    def __init__(
        self, analyst: Analyst, interface: str, more: Sequence[Callable[[Toolbox], Tool[..., Any]]] = ()
    ) -> None:
        self._analyst = analyst
        self._interface = interface
        self._more = more
        self._threads = OpenThreads(analyst)

    def toolbox(self, cancel: CancelToken | None = None) -> Toolbox:
        toolbox = self._analyst.toolbox(cancel)
        toolbox.audit.interface = self._interface
        toolbox.tools = {name: tool for name, tool in toolbox.tools.items() if "direct" in tool.allowed_callers}
        added = [Tool(Asking(self._threads, toolbox).ask), *(make(toolbox) for make in self._more)]
        toolbox.add(*(tool for tool in added if tool.name not in toolbox.extras))
        return toolbox

    def call(self, name: str, arguments: str | Mapping[str, Any], cancel: CancelToken | None = None) -> Output:
        """Raises only `Cancelled`. Any other failure comes back as data."""
        try:
            toolbox = self.toolbox(cancel)
            if name in toolbox.tools and not isinstance(arguments, str):
                arguments = dict.fromkeys(_nullable(toolbox.tools[name].definition["parameters"])) | dict(arguments)
            value = toolbox.call(name, arguments, "client")
            data = value_data(value, self._analyst.settings)
            if name == "describe_schema":
                data |= _briefing(toolbox, arguments)
        except Cancelled:
            raise
        except Exception as error:
            return Output(as_mistake(error).data, is_error=True)
        if isinstance(value, Answer):
            data["thread"] = toolbox.audit.thread
        if toolbox.notices:
            data["notices"] = toolbox.notices
        return Output(data, value)


async def stoppable(work: Callable[[CancelToken], T]) -> T:
    """Runs it on a thread, and stops it, query and all, if the task that awaits it is cancelled."""
    running = asyncio.wrap_future(in_background(work, cancel := CancelToken()))
    running.add_done_callback(lambda done: done.cancelled() or done.exception())  # nobody may be left to read it
    try:
        return await asyncio.shield(running)
    except asyncio.CancelledError:
        cancel.cancel()
        with anyio.CancelScope(shield=True):  # the database may be closed next
            await asyncio.wait([running], timeout=_STOPPING_SECONDS)
        raise


def relaxed(schema: Any) -> Any:
    """A strict schema, in which what may be null may also be left out."""
    if isinstance(schema, list):
        return [relaxed(part) for part in schema]
    if not isinstance(schema, dict):
        return schema
    loose = {key: relaxed(part) for key, part in schema.items()}
    if isinstance(required := schema.get("required"), list):
        loose["required"] = [name for name in required if name not in _nullable(schema)]
    if schema.get("properties") == {}:  # a mapping, which a strict schema has no way to allow
        loose.pop("additionalProperties", None)
    return loose


def _nullable(schema: Data) -> list[str]:
    return [
        name
        for name, part in schema.get("properties", {}).items()
        if any("null" in option.get("type", ()) for option in [part, *part.get("anyOf", [])])
    ]


def _briefing(toolbox: Toolbox, arguments: str | Mapping[str, Any]) -> Data:
    """What our own agent is told in its first request."""
    text = arguments if isinstance(arguments, str) else strict_json.dumps(arguments)
    if (given := toolbox.tools["describe_schema"].read_arguments(text)).get("tables"):
        return {}
    layer = toolbox.layer
    definitions = SchemaBrowser(layer, toolbox.cancel).definitions(given.get("search", ""))
    about = {"source": layer.database.label, "engine": layer.database.dialect.title}
    return about | {"today": layer.calendar.today, "definitions": definitions}
