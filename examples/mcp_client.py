"""Starts `salesagent mcp` on the demo, and asks it a question and a follow-up. It needs no key."""

import asyncio
import sys

from mcp import Client, StdioServerParameters


async def main() -> None:
    command = StdioServerParameters(command=sys.executable, args=["-m", "salesagent", "mcp", *sys.argv[1:]])
    async with Client(command) as client:
        print("Tools:", *(tool.name for tool in (await client.list_tools()).tools))
        thread = None
        for question in ("Revenue by region last quarter", "And the quarter before?"):
            answer = (await client.call_tool("ask", {"question": question, "thread": thread})).structured_content
            print(answer["text"])
            thread = answer["thread"]


asyncio.run(main())
