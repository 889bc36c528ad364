"""Usage: journal.py SENN URL TASKS. Keeps a new farm's journal and TASKS tasks through the official Python client.

Then the package icalendar reads its calendar.
"""

import asyncio
import json
import subprocess
import sys
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

import httpx2
from client import connect
from icalendar import Calendar
from mcp import Client
from mcp.types import TextContent

WORKSPACE = "Journal"
WRITING = "work_items.write,animals.write"
TODAY = datetime.now(ZoneInfo("Europe/Zurich")).date()


def senn(*arguments: str) -> Any:
    done = subprocess.run([sys.argv[1], "--output", "json", *arguments], check=True, stdout=subprocess.PIPE)
    return json.loads(done.stdout)["Data"]


def own(*arguments: str) -> Any:
    return senn("--workspace", WORKSPACE, *arguments)


async def call(client: Client, tool: str, **arguments: Any) -> Any:
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result
    return result.structured_content


async def assert_protected(client: Client, tool: str, **arguments: Any) -> None:
    refusal = (await client.call_tool(tool, arguments)).content[0]
    assert isinstance(refusal, TextContent) and json.loads(refusal.text).get("code") == "block_protected", refusal


async def milk(client: Client) -> Any:
    return (await call(client, "get_releases", animal="Olga"))["items"][0]["verdicts"][0]["status"]


async def keep_the_journal(client: Client) -> None:
    olga = own("records", "add", "animals", "name=Olga", "ear_tag=CH 120.1234.5678.9", "category=Kuh")["Id"]
    treatment = {
        "kind": "treatment",
        "title": "Mastitis",
        "animal": "Olga",
        "product": "Ubrolexin",
        "done_date": TODAY.isoformat(),
        "milk_withdrawal_days": 5,
        "meat_withdrawal_days": 10,
        "idempotency_key": "olga",
    }
    written = await call(client, "create_work_item", **treatment)
    assert await call(client, "create_work_item", **treatment) == written
    assert len((await call(client, "list_work_items"))["items"]) == 1
    assert "gesperrt" in (await call(client, "ask", question="Darf ich die Milch von Olga liefern?"))["answer"]

    await assert_protected(client, "update_work_item", id=written["id"], milk_withdrawal_days=0)
    await assert_protected(client, "update_animal", id=olga, name="Berta")
    no_periods = {"milk_withdrawal_days": None, "meat_withdrawal_days": None}
    await assert_protected(client, "update_work_item", id=written["id"], kind="other", **no_periods)
    assert await milk(client) == "blocked"

    [held] = own("undo")["Held"]
    assert (await call(client, "list_work_items"))["items"] == [] and await milk(client) == "blocked"
    own("confirm", held)
    assert own("confirm")["Items"] == []


async def keep_tasks_in_step(client: Client, count: int) -> None:
    for status in ("open", "done"):
        for number in range(count):
            # The second run finds every tenth task changed.
            fields = {"title": f"Aufgabe {number % 50}", "status": status if number % 10 == 0 else "open"}
            written = await call(client, "create_work_item", external_id=f"task-{number}", **fields)
            assert written["created"] == (status == "open"), written
    counts = await call(client, "query", sql="SELECT count(*), sum(status = 'done') FROM work_items")
    assert counts["rows"] == [[count, len(range(0, count, 10))]], counts


async def read_the_calendar(client: Client) -> None:
    title = "Zaun, Tor; C:\\Stall =1+1 für die Kühe auf der hinteren Weide 🐄\nEND:VEVENT"
    await call(client, "create_work_item", title=title, status="open", due_date=TODAY.isoformat())
    async with httpx2.AsyncClient() as http:
        feed = Calendar.from_ical((await http.get(own("calendar")["Url"])).content)
    [event] = feed.walk("VEVENT")
    assert not event.errors and str(event["SUMMARY"]).split() == title.split(), event
    assert event.decoded("DTSTART") == TODAY and len(event.walk("VALARM")) == 1, event


async def main(url: str, count: int) -> None:
    senn("workspace", "create", WORKSPACE)
    async with connect("auto", url, own("token", "create", "reader", "--all-scopes")["Token"]) as client:
        assert not [tool for tool in (await client.list_tools()).tools if tool.name.startswith(("create", "update"))]
    token = own("token", "create", "writer", "--all-scopes", "--scope", WRITING, "--rate-limit", "1000000")["Token"]
    async with connect("auto", url, token) as client:
        await keep_the_journal(client)
        await keep_tasks_in_step(client, count)
        await read_the_calendar(client)
    print(f"mcp: kept a journal, and {count} tasks in step twice; icalendar: read the feed")


if __name__ == "__main__":
    asyncio.run(main(sys.argv[2], int(sys.argv[3])))
