// Connects an official TypeScript client: the modes `auto` and `legacy` are those of 2.x, and `sdk` is 1.x.
import assert from "node:assert/strict";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { Client as FirstClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as FirstTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

export type Fields = Record<string, unknown>;
export type Session = {
  listTools(): Promise<{ tools: ({ name: string } & Fields)[] }>;
  callTool(call: { name: string; arguments: Fields }): Promise<Fields>;
  listResources(): Promise<{ resources: { uri: string }[] }>;
  readResource(resource: { uri: string }): Promise<{ contents: { uri: string }[] }>;
  getPrompt(prompt: { name: string }): Promise<Fields>;
  close(): Promise<void>;
};

export async function connect(mode: string, url: string, secret: string): Promise<Session> {
  const identity = { name: "check", version: "1" };
  const options = { requestInit: { headers: { Authorization: `Bearer ${secret}` } } };
  if (mode === "auto" || mode === "legacy") {
    const client = new Client(identity, { versionNegotiation: { mode } });
    await client.connect(new StreamableHTTPClientTransport(new URL(url), options));
    assert.equal(client.getNegotiatedProtocolVersion(), mode === "auto" ? "2026-07-28" : "2025-11-25");
    return client;
  }
  const client = new FirstClient(identity);
  await client.connect(new FirstTransport(new URL(url), options));
  return client;
}
