//! Sets up servers in the folder `Shared`, and calls them.

use serde_json::{Value, json};

use super::stand_ins::StandIn;
use crate::harness::{Call, Client, Farm, Server, column, text};

pub const SECRET: &str = "s3cr3t-Wert/+9";

/// A server that may reach loopback and run `sh`, with its workspace and its AWS.
pub struct Hub {
    pub server: Server,
    pub farm: Farm,
    pub aws: StandIn,
}

impl Hub {
    pub async fn start() -> Self {
        let aws = StandIn::aws();
        let flags = ["--no-demo", "--allow-host", "127.0.0.1", "--allow-command", "sh"];
        let server = Server::start_with(&flags, aws.as_aws());
        Self { farm: server.farm().await, server, aws }
    }
}

/// A server, and a token that was granted it.
#[derive(Clone)]
pub struct Hosted {
    pub slug: String,
    pub url: String,
    pub owner: Client,
    pub agent: Client,
    pub token_id: String,
}

impl Client {
    /// An operation of the gateway in `Shared`.
    pub fn manage(&self, path: &str, mut input: Value) -> Call {
        input["folder_path"] = "Shared".into();
        self.post(&format!("/owner/gateway/{path}"), input)
    }

    /// One that reads.
    pub fn inspect(&self, path: &str) -> Call {
        self.get(&format!("/owner/gateway/{path}")).query("folder_path", "Shared")
    }

    /// Creates a server, whose slug is `stall` unless `fields` have one.
    pub fn create_server(&self, server_type: &str, mut fields: Value) -> Call {
        if fields["slug"].is_null() {
            fields["slug"] = "stall".into();
        }
        self.manage("servers", json!({"server_type": server_type, "fields": fields}))
    }

    /// Creates a server, waits for its tools, and grants it to a new token with every scope.
    pub async fn host(&self, server_type: &str, fields: Value) -> Hosted {
        let server = self.create_server(server_type, fields).await.ok();
        let slug = text(&server["slug"]);
        let settled = self.inspect(&format!("servers/{slug}")).query("wait", "20").await.ok();
        assert!(
            settled["refresh"].is_null() || settled["refresh"]["status"] == "Refreshed",
            "{settled}"
        );
        self.granted(&server).await
    }

    /// Grants a server to a new token with every scope.
    pub async fn granted(&self, server: &Value) -> Hosted {
        let slug = text(&server["slug"]);
        let (token_id, agent) = self.create_token(json!({"servers": [slug]})).await;
        Hosted { slug, url: text(&server["mcp_url"]), owner: self.clone(), agent, token_id }
    }

    /// Creates a resource with a description.
    pub fn create_resource(&self, category: &str, name: &str, mut fields: Value) -> Call {
        (fields["name"], fields["description"]) = (name.into(), format!("Does {name}.").into());
        self.manage("resources", json!({"category": category, "fields": fields}))
    }

    /// Sets an asset.
    pub async fn set_asset(&self, name: &str, value: &str) {
        self.manage("assets", json!({"name": name, "value": value})).await.ok();
    }
}

impl Hosted {
    /// The same server, for a new token with these settings.
    pub async fn for_token(&self, mut settings: Value) -> Self {
        settings["servers"] = json!([self.slug]);
        let (token_id, agent) = self.owner.create_token(settings).await;
        Self {
            slug: self.slug.clone(),
            url: self.url.clone(),
            owner: self.owner.clone(),
            agent,
            token_id,
        }
    }

    /// An operation on this server; `path` is empty or starts with a slash.
    pub fn manage(&self, path: &str, input: Value) -> Call {
        self.owner.manage(&format!("servers/{}{path}", self.slug), input)
    }

    pub fn inspect(&self, path: &str) -> Call {
        self.owner.inspect(&format!("servers/{}{path}", self.slug))
    }

    pub fn update(&self, fields: Value) -> Call {
        self.manage("", json!({"fields": fields}))
    }

    /// Creates a resource, and binds it under its name.
    pub async fn bind(&self, category: &str, name: &str, fields: Value) -> Value {
        let resource = self.owner.create_resource(category, name, fields).await.ok();
        self.manage("/tools", json!({"options": {"targetIdentifier": resource["id"]}})).await.ok();
        resource
    }

    /// A request in the current revision of MCP.
    pub fn request(&self, method: &str, params: Value) -> Call {
        self.agent.mcp_at(&self.url, method, params)
    }

    /// A request in the revision of June 2025.
    pub fn old_request(&self, method: &str, params: Value) -> Call {
        let message = json!({"jsonrpc": "2.0", "id": "a", "method": method, "params": params});
        self.agent.post(&self.url, message).header("mcp-protocol-version", "2025-06-18")
    }

    pub fn send(&self, name: &str, arguments: Value) -> Call {
        self.request("tools/call", json!({"name": name, "arguments": arguments}))
            .header("mcp-name", name)
    }

    /// The result of what must be a success.
    pub async fn call(&self, name: &str, arguments: Value) -> Value {
        let mut response = self.send(name, arguments).await.ok();
        assert!(
            response["result"].is_object() && response["result"]["isError"] != true,
            "{response}"
        );
        response["result"].take()
    }

    /// The text of what must be an `isError` result.
    pub async fn fail(&self, name: &str, arguments: Value) -> String {
        let result = self.send(name, arguments).await.ok()["result"].take();
        assert!(result["isError"] == true && result["structuredContent"].is_null(), "{result}");
        text(&result["content"][0]["text"])
    }

    /// The response to `resources/read`.
    pub async fn read(&self, uri: &str) -> Value {
        self.request("resources/read", json!({"uri": uri})).header("mcp-name", uri).await.json()
    }

    /// The response to `prompts/get`.
    pub async fn prompt(&self, name: &str, arguments: Value) -> Value {
        let params = json!({"name": name, "arguments": arguments});
        self.request("prompts/get", params).header("mcp-name", name).await.json()
    }

    /// What the first page of a list has in `field`.
    pub async fn listed(&self, method: &str, field: &str) -> Value {
        self.request(method, json!({})).await.ok()["result"][field].take()
    }

    /// The result of `initialize`.
    pub async fn introduction(&self) -> Value {
        let client = json!({"name": "t", "version": "1"});
        let opening =
            json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
        self.old_request("initialize", opening).await.ok()["result"].take()
    }

    pub async fn is_unknown(&self, name: &str) -> bool {
        self.send(name, json!({})).await.json()["error"]["code"] == -32602
    }

    /// The pages of `tools/list`.
    pub async fn pages(&self) -> Vec<Value> {
        let (mut pages, mut params) = (Vec::new(), json!({}));
        loop {
            let mut page = self.request("tools/list", params).await.ok()["result"].take();
            pages.push(page["tools"].take());
            if page["nextCursor"].is_null() {
                return pages;
            }
            params = json!({"cursor": page["nextCursor"]});
        }
    }

    pub async fn names(&self) -> Vec<String> {
        self.pages().await.iter().flat_map(|page| column(page, "name")).collect()
    }

    /// How the logged calls ended, oldest first.
    pub async fn outcomes(&self) -> Vec<String> {
        column(&self.inspect("/calls").await.ok()["items"], "outcome").into_iter().rev().collect()
    }
}

#[track_caller]
pub fn assert_says(text: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| text.contains(part)), "{parts:?} are not all in: {text}");
}
