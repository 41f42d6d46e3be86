"""A Microsoft Agent Framework agent with salesagent's tools. Run `az login` first."""

import asyncio
import os

from agent_framework.foundry import FoundryChatClient
from azure.identity.aio import AzureCliCredential

from salesagent import Analyst
from salesagent.integrations.agent_framework import INSTRUCTIONS, sales_tools


async def main() -> None:
    async with AzureCliCredential() as credential:
        client = FoundryChatClient(
            project_endpoint=os.environ["AZURE_AI_PROJECT_ENDPOINT"],
            model=os.environ["AZURE_AI_MODEL_DEPLOYMENT_NAME"],
            credential=credential,
        )
        with Analyst() as analyst:  # the demo, unless SALESAGENT_DB names a database
            async with client.as_agent(instructions=INSTRUCTIONS, tools=sales_tools(analyst)) as agent:
                print((await agent.run("What was revenue by region last quarter?")).text)


asyncio.run(main())
