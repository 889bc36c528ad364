"""Usage: fixtures.py [URL_FILE]. A server on the Python SDK, with what MCP's conformance suite asks for.

It speaks over standard input and output, or with URL_FILE over HTTP on loopback, where it also has a webhook.
"""

import base64
import socket
import sys
from pathlib import Path
from typing import Annotated, Any

import uvicorn
from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.prompts.base import UserMessage
from mcp.types import (
    AudioContent,
    BlobResourceContents,
    ContentBlock,
    EmbeddedResource,
    ImageContent,
    TextContent,
    TextResourceContents,
)
from pydantic import BaseModel, Field
from starlette.requests import Request
from starlette.responses import JSONResponse

EVERY_BYTE = base64.b64encode(bytes(range(256))).decode()
SCHEMA_2020_12 = {
    "$schema": "https://json-schema.org/draft/2020-12/schema",
    "type": "object",
    "$defs": {"address": {"$anchor": "address", "type": "object", "properties": {"town": {"type": "string"}}}},
    "properties": {"address": {"$ref": "#/$defs/address"}, "phone": {"type": "string"}},
    "allOf": [{"anyOf": [{"required": ["address"]}, {"required": ["phone"]}]}],
    "if": {"required": ["phone"]},
    "then": {"maxProperties": 1},
    "else": {"required": ["address"]},
    "additionalProperties": False,
}

server = MCPServer("fixtures", instructions="Nur zum Prüfen.", log_level="WARNING")


class Milking(BaseModel):
    cow: str
    liters: float
    tag: int


@server.tool()
def echo(message: Annotated[str, Field(json_schema_extra={"x-mcp-header": "Message"})]) -> str:
    """Repeats a message, which over HTTP must come as a header too."""
    return message


@server.tool()
def last_milking() -> Milking:
    """Returns structured content."""
    return Milking(cow="Blüemli 🐄", liters=12.25, tag=2**53 - 1)


@server.tool(structured_output=False)
def test_simple_text() -> str:
    """Returns text."""
    return 'Zwei "Zeilen"\nmit Käse'


@server.tool(structured_output=False)
def test_image_content() -> ImageContent:
    """Returns an image."""
    return ImageContent(data=EVERY_BYTE, mime_type="image/png")


@server.tool(structured_output=False)
def test_audio_content() -> AudioContent:
    """Returns a sound."""
    return AudioContent(data=EVERY_BYTE, mime_type="audio/wav")


@server.tool(structured_output=False)
def test_embedded_resource() -> EmbeddedResource:
    """Returns a resource of text."""
    return EmbeddedResource(resource=TextResourceContents(uri="test://text", mime_type="text/plain", text="Heu"))


@server.tool(structured_output=False)
def test_multiple_content_types() -> list[ContentBlock]:
    """Returns text, an image and a resource of bytes."""
    blob = BlobResourceContents(uri="test://blob", mime_type="application/pdf", blob=EVERY_BYTE)
    return [TextContent(text="Drei Teile"), test_image_content(), EmbeddedResource(resource=blob)]


@server.tool()
def test_error_handling() -> str:
    """Fails."""
    raise ValueError("Der Tank ist leer.")


@server.tool()
async def test_tool_with_progress(context: Context[Any, Any]) -> str:
    """Tells how far it has come, if it is asked to."""
    for done in (0, 50, 100):
        await context.report_progress(done, 100)
    return "Fertig"


@server.tool()
def json_schema_2020_12_tool() -> str:
    """Has a schema with the keywords that generators tend to drop."""
    return "Gut"


# The SDK has no public way to give a tool a schema that it did not derive.
if tool := server._tool_manager.get_tool("json_schema_2020_12_tool"):
    tool.parameters = SCHEMA_2020_12


@server.resource("test://static-text", mime_type="text/plain")
def static_text() -> str:
    """Is text."""
    return "Heu und Emd"


@server.resource("test://static-binary", mime_type="image/png")
def static_binary() -> bytes:
    """Is bytes."""
    return bytes(range(256))


@server.resource("test://template/{id}/data", mime_type="text/plain")
def templated(id: str) -> str:
    """Is made from its URI."""
    return f"Kuh {id}"


@server.prompt()
def test_simple_prompt() -> str:
    """Takes no argument."""
    return "Wie geht es den Kühen?"


@server.prompt()
def test_prompt_with_arguments(arg1: str, arg2: str) -> str:
    """Takes two."""
    return f"Vergleiche {arg1} mit {arg2}."


@server.prompt()
def test_prompt_with_embedded_resource(resourceUri: str) -> UserMessage:
    """Holds a resource."""
    return UserMessage(EmbeddedResource(resource=TextResourceContents(uri=resourceUri, text="Heu")))


@server.prompt()
def test_prompt_with_image() -> UserMessage:
    """Holds an image."""
    return UserMessage(test_image_content())


async def webhook(request: Request) -> JSONResponse:
    return JSONResponse({"received": await request.json(), "hasKey": request.headers.get("x-api-key") == "geheimnis"})


def serve_http(url_file: str) -> None:
    app = server.streamable_http_app()
    app.add_route("/mcp/webhook", webhook, methods=["POST"])
    listener = socket.create_server(("127.0.0.1", 0))
    Path(url_file).write_text(f"http://127.0.0.1:{listener.getsockname()[1]}/mcp")
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])


if __name__ == "__main__":
    if len(sys.argv) > 1:
        serve_http(sys.argv[1])
    else:
        server.run()
