// Usage: protected.ts URL_FILE. Serves an MCP server of one tool, whose tokens come from oidc-provider, and writes its URL
// to a file. The provider is on another site than Senn, and lets anyone sign in under any name.
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import Provider, { errors } from "oidc-provider";

// So short that the checks outlast several tokens.
const TOKEN_SECONDS = 4;
const SCOPE = "milk";
const METADATA_PATH = "/.well-known/oauth-protected-resource/mcp";

async function listen(server: Server): Promise<number> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return (server.address() as AddressInfo).port;
}

const [authority, upstream] = [createServer(), createServer()];
const issuer = `http://localhost:${await listen(authority)}`;
const resource = `http://127.0.0.1:${await listen(upstream)}/mcp`;

const provider = new Provider(issuer, {
  clients: [
    { client_id: "robot", client_secret: "ge+heim nis", grant_types: ["client_credentials"], response_types: [] },
  ],
  scopes: ["offline_access", SCOPE],
  features: {
    clientCredentials: { enabled: true },
    registration: { enabled: true },
    resourceIndicators: {
      getResourceServerInfo(_context, asked) {
        if (asked !== resource) throw new errors.InvalidTarget();
        return { scope: SCOPE, audience: resource };
      },
    },
  },
  ttl: { AccessToken: TOKEN_SECONDS, ClientCredentials: TOKEN_SECONDS },
});
authority.on("request", provider.callback());

async function holder(secret: string): Promise<string | undefined> {
  const token = (await provider.AccessToken.find(secret)) ?? (await provider.ClientCredentials.find(secret));
  if (token?.aud === resource && token.scope === SCOPE) return "accountId" in token ? token.accountId : token.clientId;
}

upstream.on("request", async (request, response) => {
  if (request.url === METADATA_PATH) {
    const metadata = { resource, authorization_servers: [issuer], scopes_supported: [SCOPE] };
    return response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(metadata));
  }
  const name = await holder(request.headers.authorization?.replace("Bearer ", "") ?? "none");
  if (!name) {
    const challenge = `Bearer resource_metadata="${new URL(METADATA_PATH, resource)}"`;
    return response.writeHead(401, { "www-authenticate": challenge }).end();
  }
  const [server, transport] = [new McpServer({ name: "dairy", version: "1" }), new StreamableHTTPServerTransport()];
  server.registerTool("whoami", {}, () => ({ content: [{ type: "text", text: `Grüezi ${name}` }] }));
  await server.connect(transport);
  await transport.handleRequest(request, response);
});
writeFileSync(process.argv[2], resource);
