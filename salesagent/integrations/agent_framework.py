"""Our tools for any agent of Microsoft Agent Framework."""

from functools import partial
from typing import Any

from pydantic import ConfigDict, create_model

from salesagent.analyst import Analyst
from salesagent.integrations import needing_microsoft
from salesagent.integrations.offered import INSTRUCTIONS, Offered, relaxed, stoppable

with needing_microsoft():
    from agent_framework import FunctionTool

__all__ = ["INSTRUCTIONS", "sales_tools"]


def sales_tools(analyst: Analyst) -> list[FunctionTool]:
    """For `client.as_agent(tools=...)`. A tool that needs approval asks the Analyst's `approve`."""
    offered = Offered(analyst, "agent-framework")
    return [_function_tool(offered, tool.definition) for tool in offered.toolbox().tools.values()]


def _function_tool(offered: Offered, definition: dict[str, Any]) -> FunctionTool:
    async def call(**arguments: Any) -> str:
        return (await stoppable(partial(offered.call, definition["name"], arguments))).text

    # It shows our schema and lets anything through: the framework's own check would not tell the model what is wrong.
    config = ConfigDict(extra="allow", json_schema_extra=relaxed(definition["parameters"]))
    model = create_model(definition["name"], __config__=config)
    return FunctionTool(name=definition["name"], description=definition["description"], func=call, input_model=model)
