// Usage: bundle.ts URL TOKEN. Does what bundle.py does, with the TypeScript clients.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { connect } from "./connect.ts";

const [url, token] = process.argv.slice(2);
const calls = JSON.parse(readFileSync(new URL("bundle-calls.json", import.meta.url), "utf8"));

for (const mode of ["auto", "legacy", "sdk"]) {
  const client = await connect(mode, url, token);
  const listed = (await client.listTools()).tools.map((tool) => tool.name);
  for (const { says, ...call } of calls) {
    const result = await client.callTool(call);
    const said = JSON.stringify(result);
    assert(listed.includes(call.name) && !result.isError && said.includes(says), `${call.name}: ${said}`);
  }
  const { resources } = await client.listResources();
  assert.equal(resources.length, 2);
  for (const { uri } of resources) assert.equal((await client.readResource({ uri })).contents[0].uri, uri);
  assert.match(JSON.stringify(await client.getPrompt({ name: "fixtures_test_simple_prompt" })), /Kühen/);
  await client.close();
  console.log(`TypeScript, ${mode}: used ${calls.length} members of a bundle`);
}
