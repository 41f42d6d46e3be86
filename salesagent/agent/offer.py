"""Which tools a request offers, and in what form. The rarely used ones wait until the model searches or calls one."""

import json
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from salesagent.agent.abilities import Abilities
from salesagent.agent.mistakes import Mistake, attempt
from salesagent.agent.programs.outputs import output_schema, signature
from salesagent.agent.replies import Item
from salesagent.agent.search import find_tools, in_a_few_words
from salesagent.agent.shapes import parsed
from salesagent.results import Citation, Result
from salesagent.tools.definition import Tool
from salesagent.tools.toolbox import Toolbox

_FEW_OWN = 8


class Offer:
    """For one question."""

    def __init__(self, toolbox: Toolbox, abilities: Abilities, question: str) -> None:
        self._toolbox, self._abilities = toolbox, abilities
        tools = toolbox.tools
        own = [n for n in toolbox.extras if not tools[n].on_demand and tools[n].returns != list[Citation]]
        many = set(own) if len(own) > _FEW_OWN else set()
        self._waiting = {name: tool for name, tool in tools.items() if tool.on_demand or name in many}
        self._loadable = in_a_few_words(self._waiting, question)
        self._loaded: dict[str, None] = {}
        toolbox.add(Tool(self.search_tools, ("direct",)))
        self.choose_route()

    def choose_route(self) -> None:
        """By what the model is known to lack. Another question may learn more, so it is not looked up again."""
        self.hosts_programs = self._abilities.has("programmatic_tool_calling")
        self._hosts_search = self._abilities.has("tool_search")
        self._in_items: set[str] = set()  # defined by a search's output

    def search_tools(self, query: str) -> str:
        """Load more tools, by name or keywords:"""
        self.load(found := find_tools(self._waiting, query))
        return f"Loaded: {', '.join(found)}." if found else f"None matches. There are: {self._loadable}."

    def answer_search(self, item: Item) -> Item:
        """A `tool_search_call` that is ours to run. Only what it finds travels, unlike with the service's own."""
        arguments = item.get("arguments")
        arguments = parsed(arguments) or arguments if isinstance(arguments, str) else arguments
        query = " ".join(map(str, arguments.values())) if isinstance(arguments, dict) else str(arguments)
        listed = self._loaded.keys() - self._in_items
        with suppress(Mistake):
            attempt(self._toolbox, "search_tools", json.dumps({"query": query}), "model")
        found = [name for name in find_tools(self._waiting, query) if name not in listed]
        self._in_items.update(found)
        tools = [d | {"defer_loading": True} for name in found if (d := self._definition(self._waiting[name]))]
        done = {"execution": "client", "status": "completed"}
        return {"type": "tool_search_output", "call_id": item.get("call_id"), **done, "tools": tools}

    def load(self, names: Iterable[str]) -> None:
        self._loaded |= {name: None for name in names if name in self._waiting}

    def is_hosted(self, tool: Tool[..., Any]) -> bool:
        return self.hosts_programs and "programmatic" in tool.allowed_callers

    def definitions(self) -> list[Item]:
        hosted = [{"type": "programmatic_tool_calling"}] * self.hosts_programs
        return [*filter(None, map(self._definition, self._offered())), *hosted]

    def _offered(self) -> list[Tool[..., Any]]:
        ready = [tool for name, tool in self._toolbox.tools.items() if name not in self._waiting]
        return [*ready, *(self._waiting[name] for name in self._loaded if name not in self._in_items)]

    def _definition(self, tool: Tool[..., Any]) -> Item | None:
        definition = tool.definition
        if tool.name == "search_tools":
            definition |= {"description": f"{definition['description']} {self._loadable}."}
            native = {key: definition[key] for key in ("description", "parameters")}
            return {"type": "tool_search", "execution": "client", **native} if self._hosts_search else definition
        if tool.name == "run_python":
            description = " ".join([definition["description"], *self._functions()])
            return None if self.hosts_programs else definition | {"description": description}
        if self.is_hosted(tool):
            schema = output_schema(tool)
            return (
                definition
                | {"allowed_callers": list(tool.allowed_callers)}
                | ({"output_schema": schema} if schema else {})
            )
        return definition if "direct" in tool.allowed_callers else None

    def _functions(self) -> list[str]:
        """What a local program must know beyond the tools' own definitions."""
        lines = ["Queries give {columns, rows, truncated}."]
        for tool in self._offered():
            if "direct" not in tool.allowed_callers:
                definition = tool.definition
                parameters = json.dumps(definition["parameters"].get("properties", {}), separators=(",", ":"))
                lines.append(f"Only here: {signature(tool)}: {definition['description']} {parameters}")
            elif tool.name in self._toolbox.extras and tool.returns is not Result:
                lines.append(f"{signature(tool)}." if "programmatic" in tool.allowed_callers else f"Not {tool.name}.")
        return lines
