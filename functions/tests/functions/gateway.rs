//! The steps that take the gateway's functions through their paths.

use std::time::Duration;

use axum::Router;
use axum::routing::{self, get};
use senn_store::Queue;
use serde_json::{Value, json};
use tokio::net::TcpListener;

use crate::console;
use crate::farm::Farm;
use crate::request::{Request, text};
use crate::roles::{HOPELESS, OVERDUE};

const STATE_MACHINE: &str = "arn:aws:states:eu-central-2:000000000000:stateMachine:own";
const STDIO_SERVER: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../crates/upstream/tests/upstream/server.sh");

/// A request of the owner's in the folder `Shared`.
fn manage(farm: &Farm<'_>, line: &str, mut body: Value) -> Request {
    let line = line.replace(' ', " /owner/gateway/");
    if !line.starts_with("POST") {
        let joint = if line.contains('?') { '&' } else { '?' };
        return farm.owner(&format!("{line}{joint}folder_path=Shared"));
    }
    body["folder_path"] = json!("Shared");
    farm.owner(&line).json(body)
}

async fn post(farm: &Farm<'_>, path: &str, body: Value) -> Value {
    farm.call(manage(farm, &format!("POST {path}"), body)).await
}

async fn send(farm: &Farm<'_>, line: &str) -> Value {
    farm.call(manage(farm, line, json!({}))).await
}

/// Creates a server named after its type, grants it to the farm's token, and returns its path.
async fn create(farm: &Farm<'_>, kind: &str, mut fields: Value) -> String {
    fields["slug"] = json!(kind);
    let server = post(farm, "servers", json!({"server_type": kind, "fields": fields})).await;
    send(farm, &format!("POST servers/{kind}/grants/{}", farm.token_id)).await;
    text(&server, "mcp_url")
}

/// The result of a call that must succeed.
async fn call(farm: &Farm<'_>, path: &str, tool: &str, arguments: Value) -> Value {
    let request = Request::new(&farm.token, &format!("POST {path}"));
    let params = json!({"name": tool, "arguments": arguments});
    let result = farm.call(request.rpc("tools/call", params)).await["result"].take();
    assert!(result["content"].is_array() && result["isError"] != true, "{tool}: {result}");
    result
}

/// Creates a server of the whole agent API, and returns its path.
pub async fn create_platform_server(farm: &Farm<'_>) -> String {
    create(farm, "platform", json!({"service": "workspace", "useAllTools": true})).await
}

pub async fn select_tools(farm: &Farm<'_>) {
    let fields = json!({"slug": "chosen", "service": "records", "tools": ["list_animals"]});
    post(farm, "servers", json!({"server_type": "platform", "fields": fields})).await;
    for verb in ["enable", "disable"] {
        post(farm, &format!("servers/chosen/tools/{verb}"), json!({"names": ["get_animal"]})).await;
    }
    post(farm, "servers/chosen", json!({"fields": {"name": "Tiere"}})).await;
    let token = json!({"name": "guest", "servers": ["chosen"]});
    let token = text(&farm.call(farm.owner("POST /owner/tokens").json(token)).await, "id");
    send(farm, &format!("DELETE servers/chosen/grants/{token}")).await;

    farm.call(farm.owner("POST /owner/gateway/folders").json(json!({"path": "Stall"}))).await;
    for list in ["folders", "servers", "services", "services/records/tools"] {
        farm.call(farm.owner(&format!("GET /owner/gateway/{list}"))).await;
    }
    farm.call(farm.owner("DELETE /owner/gateway/folders?path=Stall")).await;
}

pub async fn bind_and_call(farm: &Farm<'_>) {
    let path = create(farm, "uipath", json!({"timeoutSeconds": 1})).await;
    for (category, name, mut fields) in [
        ("automation", "echo", json!({"function": "own"})),
        ("agentic-process", "endless", json!({"stateMachine": STATE_MACHINE})),
    ] {
        (fields["name"], fields["description"]) = (json!(name), json!("For the test."));
        post(farm, "resources", json!({"category": category, "fields": fields})).await;
        let tool = json!({"target_name": name, "options": {"processType": category}});
        post(farm, "servers/uipath/tools", tool).await;
    }
    let echoed = call(farm, &path, "echo", json!({"liters": 3})).await;
    assert_eq!(echoed["structuredContent"], json!({"liters": 3}));
    let running = call(farm, &path, "endless", json!({})).await;
    call(farm, &path, "get_run", json!({"handle": running["structuredContent"]["handle"]})).await;
    let list = Request::new(&farm.token, &format!("POST {path}")).rpc("tools/list", json!({}));
    assert_eq!(farm.call(list).await["result"]["tools"].as_array().unwrap().len(), 3);

    let select = json!({"name": "echo"});
    let change = json!({"select": select, "options": {"description": "Repeats."}});
    post(farm, "servers/uipath/tools/update", change).await;
    post(farm, "resources/echo", json!({"fields": {"description": "Repeats."}})).await;
    for read in ["calls", "tools", "tool?name=echo"] {
        send(farm, &format!("GET servers/uipath/{read}")).await;
    }
    post(farm, "servers/uipath/tools/delete", json!({"select": select})).await;
    for line in ["GET resources", "GET resources/echo", "DELETE resources/echo"] {
        send(farm, line).await;
    }
    send(farm, "DELETE servers/uipath").await;
}

pub async fn import_and_call(farm: &Farm<'_>) {
    post(farm, "assets", json!({"name": "KEY", "value": "geheimnis"})).await;
    let command = json!({"command": "sh", "args": [STDIO_SERVER], "env": {"KEY": "%ASSETS/KEY%"}});
    for (kind, fields) in [("command", command), ("coded", json!({"function": "own"}))] {
        let path = create(farm, kind, fields).await;
        farm.deployment.work_on(Queue::Refresh).await;
        send(farm, &format!("POST servers/{kind}/refresh")).await;
        farm.deployment.work_on(Queue::Refresh).await;
        let server = send(farm, &format!("GET servers/{kind}")).await;
        assert_eq!(server["refresh"]["status"], "Refreshed", "{server}");
        send(farm, &format!("GET servers/{kind}/tools")).await;
        call(farm, &path, "hello", json!({})).await;
    }
    post(farm, "assets", json!({"name": "SPARE", "value": "geheimnis"})).await;
    for line in ["DELETE servers/coded", "GET assets", "DELETE assets/SPARE"] {
        send(farm, line).await;
    }

    let url = serve_api().await;
    let token_url = format!("{url}/token");
    let oauth = json!({"flow": "client-credentials", "clientId": "hof", "clientSecret": "geheimnis", "tokenUrl": token_url});
    let api = json!({"specUrl": format!("{url}/openapi.json"), "baseUrl": url, "oauth": oauth});
    call(farm, &create(farm, "swagger", api).await, "hello", json!({})).await;
    let bundle = create(farm, "bundle", json!({"members": ["swagger", "command"]})).await;
    call(farm, &bundle, "swagger_hello", json!({})).await;

    let oauth = json!({"flow": "authorization-code", "clientId": "hof"});
    let path = create(farm, "remote", json!({"uri": format!("{url}/mcp"), "oauth": oauth})).await;
    console::sign_in_upstream(farm, &text(&send(farm, "GET servers/remote").await, "connect_url"))
        .await;
    call(farm, &path, "hello", json!({})).await;
    send(farm, "DELETE servers/remote").await;
}

/// Needs the command server.
pub async fn sweep_refreshes(farm: &Farm<'_>) {
    let sweep_after = async |ago: Duration| {
        farm.deployment
            .backdate(ago, manage(farm, "POST servers/command/refresh", json!({})))
            .await;
        farm.deployment.invoke("Sweeper", &json!({})).await;
        send(farm, "GET servers/command").await["refresh"]["status"].take()
    };
    assert_eq!(sweep_after(OVERDUE).await, "Started");
    assert_eq!(sweep_after(HOPELESS).await, "Failed");
}

/// Serves an API of one operation, an MCP server of one tool, and tokens for anyone. Returns its URL.
async fn serve_api() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let paths = json!({"/hello": {"get": {"operationId": "hello"}}});
    let document = json!({"openapi": "3.1.0", "info": {"title": "Hof"}, "paths": paths});
    let metadata = json!({
        "issuer": url,
        "authorization_endpoint": format!("{url}/authorize"),
        "token_endpoint": format!("{url}/token"),
        "code_challenge_methods_supported": ["S256"],
    });
    let mcp = async |message: String| {
        let id = serde_json::from_str::<Value>(&message).unwrap()["id"].take();
        let tools = json!([{"name": "hello", "inputSchema": {"type": "object"}}]);
        // The answer to every method at once.
        let result = json!({"supportedVersions": ["2026-07-28"], "tools": tools, "content": []});
        json!({"jsonrpc": "2.0", "id": id, "result": result}).to_string()
    };
    let routes = Router::new()
        .route("/openapi.json", get(document.to_string()))
        .route("/hello", get("Grüezi"))
        .route("/.well-known/oauth-authorization-server", get(metadata.to_string()))
        .route("/token", routing::post(json!({"access_token": "zugangswort"}).to_string()))
        .route("/mcp", routing::post(mcp));
    tokio::spawn(axum::serve(listener, routes).into_future());
    url
}
