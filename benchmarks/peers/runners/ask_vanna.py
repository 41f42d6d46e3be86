"""Vanna's agent with the one tool that its README registers: ask_vanna.py DATABASE QUESTION"""

import asyncio
import os
import sys

from vanna import Agent
from vanna.core.registry import ToolRegistry
from vanna.core.user import RequestContext, User, UserResolver
from vanna.integrations.local.agent_memory import DemoAgentMemory
from vanna.integrations.openai import OpenAILlmService
from vanna.integrations.sqlite import SqliteRunner
from vanna.tools import RunSqlTool


class OneUser(UserResolver):
    async def resolve_user(self, request_context: RequestContext) -> User:
        return User(id="buyer", group_memberships=["user"])


async def ask(path: str, question: str) -> None:
    tools = ToolRegistry()
    tools.register_local_tool(RunSqlTool(SqliteRunner(path)), access_groups=["user"])
    agent = Agent(OpenAILlmService(os.environ["MODEL"]), tools, OneUser(), DemoAgentMemory())
    async for component in agent.send_message(RequestContext(), question):
        if component.simple_component:
            print(component.simple_component.text)


asyncio.run(ask(*sys.argv[1:]))
