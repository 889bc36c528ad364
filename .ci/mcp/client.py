"""Usage: client.py MODE URL TOKEN LIMITED_TOKEN. Takes the official Python client through the examples and the errors.

tests/senn/examples.rs says how to read an example.
"""

import asyncio
import json
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import httpx2
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client
from mcp.types import TextContent

EXAMPLES = Path(__file__).parents[2] / "tests/examples.json"
REVISIONS = {"auto": "2026-07-28", "legacy": "2025-11-25"}


@asynccontextmanager
async def connect(mode: str, url: str, token: str) -> AsyncIterator[Client]:
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=30) as http,
        Client(streamable_http_client(url, http_client=http), mode=mode) as client,
    ):
        assert client.protocol_version == REVISIONS[mode], client.protocol_version
        yield client


async def call_every_tool(client: Client) -> None:
    tools = (await client.list_tools()).tools
    fields: dict[str, Any] = {}
    for call in json.loads(EXAMPLES.read_bytes()):
        arguments = {name: fields.get(str(value), value) for name, value in call["arguments"].items()}
        result = await client.call_tool(call["tool"], arguments)
        assert not result.is_error, (call, result)
        field: Any = result.structured_content
        for step in call["field"].split("."):
            field = field[int(step) if step.isdigit() else step]
        expected = call.get("equals", field)
        assert field and field == fields.get(str(expected), expected), (call, result)
        fields[f"${call['tool']}"] = field
    assert {f"${tool.name}" for tool in tools} == fields.keys(), "The listed and the called tools differ."

    unknown = await client.call_tool("get_animal", {"id": "unknown"})
    assert unknown.is_error and unknown.structured_content is None
    assert isinstance(unknown.content[0], TextContent) and "not_found" in unknown.content[0].text
    print(f"mcp, {client.protocol_version}: called all {len(tools)} tools")


async def first_error(client: Client, tool: str, arguments: dict[str, Any]) -> MCPError:
    # Three calls reach the rate limit even if a new minute begins between two of them.
    for _ in range(3):
        try:
            await client.call_tool(tool, arguments)
        except MCPError as error:
            return error
    raise AssertionError(f"{tool} was not refused.")


async def survive_refusals(client: Client) -> None:
    assert "list_animals" not in [tool.name for tool in (await client.list_tools()).tools]
    await first_error(client, "list_animals", {})
    limited = await first_error(client, "get_training", {"document_id": "unknown", "wait": 1})
    assert limited.data["code"] == "rate_limited", limited
    assert not (await client.call_tool("list_documents", {})).is_error


async def main(mode: str, url: str, token: str, limited_token: str) -> None:
    async with connect(mode, url, token) as client:
        await call_every_tool(client)
    async with connect(mode, url, limited_token) as client:
        await survive_refusals(client)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
