"""Plays the tool calls on stdin through the official MCP client, and prints each reply as a line of JSON.

Usage: official_client.py TACTUM MODE, where MODE is "legacy" or a protocol version.
"""

import asyncio
import json
import os
import sys

from mcp import Client, StdioServerParameters
from mcp.types import TextContent


async def play(tactum: str, mode: str) -> None:
    server = StdioServerParameters(command=tactum, args=["mcp", "--json"], env=dict(os.environ))
    calls = json.load(sys.stdin)
    async with Client(server, mode=mode) as client:
        names = {tool.name for tool in (await client.list_tools()).tools}
        for name, arguments in calls:
            assert name in names, f"the server does not list {name}"
            content = (await client.call_tool(name, arguments)).content[0]
            assert isinstance(content, TextContent)
            print(content.text)


if __name__ == "__main__":
    asyncio.run(play(*sys.argv[1:]))
