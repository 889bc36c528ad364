// Usage: client.ts MODE URL TOKEN LIMITED_TOKEN. Does what client.py does, with an official TypeScript client.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { connect, type Fields, type Session } from "./connect.ts";

type Call = { tool: string; arguments: Fields; field: string; equals?: unknown };

const [mode, url, token, limitedToken] = process.argv.slice(2);

async function callEveryTool(client: Session): Promise<void> {
  const { tools } = await client.listTools();
  const fields = new Map<unknown, unknown>();
  const resolve = (value: unknown): unknown => fields.get(value) ?? value;
  const calls: Call[] = JSON.parse(readFileSync(new URL("../../tests/examples.json", import.meta.url), "utf8"));
  for (const call of calls) {
    const resolved = Object.entries(call.arguments).map(([name, value]) => [name, resolve(value)]);
    const result = await client.callTool({ name: call.tool, arguments: Object.fromEntries(resolved) });
    const field = call.field.split(".").reduce((value, step) => (value as Fields)?.[step], result.structuredContent);
    assert(!result.isError && field && field === resolve(call.equals ?? field), JSON.stringify({ call, result }));
    fields.set(`$${call.tool}`, field);
  }
  assert.deepEqual(new Set(fields.keys()), new Set(tools.map((tool) => `$${tool.name}`)));

  const unknown = await client.callTool({ name: "get_animal", arguments: { id: "unknown" } });
  assert(unknown.isError && !("structuredContent" in unknown));
  assert.match((unknown.content as { text: string }[])[0].text, /not_found/);
  console.log(`TypeScript, ${mode}: called all ${tools.length} tools`);
}

async function surviveRefusals(client: Session): Promise<void> {
  assert((await client.listTools()).tools.every((tool) => tool.name !== "list_animals"));
  await assert.rejects(client.callTool({ name: "list_animals", arguments: {} }), /animals\.read/);
  await assert.rejects(async () => {
    // Three calls reach the rate limit even if a new minute begins between two of them.
    for (let round = 0; round < 3; round++) {
      await client.callTool({ name: "get_training", arguments: { document_id: "unknown", wait: 1 } });
    }
  }, /rate_limited/);
  assert(!(await client.callTool({ name: "list_documents", arguments: {} })).isError);
}

const [full, limited] = [await connect(mode, url, token), await connect(mode, url, limitedToken)];
await callEveryTool(full);
await surviveRefusals(limited);
await Promise.all([full.close(), limited.close()]);
