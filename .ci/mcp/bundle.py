"""Usage: bundle.py URL TOKEN. Uses each member of the bundle that .ci/browser makes, with the official Python client."""

import asyncio
import json
import sys
from pathlib import Path

from client import REVISIONS, connect


async def main(url: str, token: str) -> None:
    calls = json.loads(Path(__file__).with_name("bundle-calls.json").read_bytes())
    for mode, revision in REVISIONS.items():
        async with connect(mode, url, token) as client:
            assert "Nur zum Prüfen." in (client.instructions or ""), client.instructions
            assert {call["name"] for call in calls} <= {tool.name for tool in (await client.list_tools()).tools}
            for call in calls:
                result = await client.call_tool(call["name"], call["arguments"])
                assert not result.is_error and call["says"] in result.model_dump_json(), (call, result)

            (template,) = (await client.list_resource_templates()).resource_templates
            assert "Kuh 7" in (await client.read_resource(template.uri_template.format(id=7))).model_dump_json()
            assert "Kühen" in (await client.get_prompt("fixtures_test_simple_prompt")).model_dump_json()
        print(f"mcp, {revision}: used {len(calls)} members of a bundle")


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
