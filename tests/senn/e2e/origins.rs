//! Pages of other sites, and chat apps that name theirs.

use http::Method;
use serde_json::json;

use crate::harness::{Deployment, Server};

const ALLOWED: &str = "access-control-allow-origin";
const MCP_URL: &str = "/mcp/0192b1c4-7d3e-7000-8000-000000000000/wetter";

#[tokio::test]
async fn a_chat_app_and_a_page_on_this_machine_may_ask_first_and_read_the_challenge() {
    let stranger = Deployment::open().operator.anonymous();
    for origin in ["https://claude.ai", "https://chatgpt.com", "http://localhost:6274"] {
        for path in ["/mcp", MCP_URL] {
            let asked = stranger.call(Method::OPTIONS, path).header("origin", origin);
            let asked =
                asked.header("access-control-request-headers", "authorization,mcp-param-ort").await;
            assert_eq!((asked.status, asked.header(ALLOWED)), (204, origin));
            assert_eq!(asked.header("access-control-allow-headers"), "authorization,mcp-param-ort");

            let refused = stranger.post(path, json!({})).header("origin", origin).await;
            assert_eq!((refused.status, refused.header(ALLOWED)), (401, origin));
            assert!(refused.header("access-control-expose-headers").contains("www-authenticate"));
        }
    }
}

#[tokio::test]
async fn oauth_is_open_to_every_site_and_nothing_else_is() {
    let farm = Deployment::open().farm().await;
    let from_afar =
        |method, path| farm.agent.call(method, path).header("origin", "https://claude.ai.example");
    for path in ["/.well-known/oauth-authorization-server", "/oauth/register", "/oauth/token"] {
        assert_eq!(from_afar(Method::OPTIONS, path).await.status, 204);
        assert_eq!(from_afar(Method::POST, path).await.header(ALLOWED), "*");
    }
    for path in ["/console", "/console/sign-in", "/animals", "/mcp", MCP_URL] {
        for method in [Method::OPTIONS, Method::GET, Method::POST] {
            let reply = from_afar(method, path).await;
            assert!(!reply.headers.contains_key(ALLOWED), "{path}");
            assert!(!path.starts_with("/mcp") || reply.json()["code"] == "foreign_origin");
        }
    }
}

#[tokio::test]
async fn the_operator_allows_a_site_and_a_rebound_name_stays_out() {
    let server = Server::start(&["--no-demo", "--allow-origin", "https://Chat.example:443/"]);
    let list =
        |origin| server.client("SENN_TOKEN").mcp("tools/list", json!({})).header("origin", origin);
    assert_eq!(list("https://chat.example").await.status, 200);
    list("http://chat.example").await.problem(403, "foreign_origin");
    let rebound = list("http://rebound.example:7366").header("host", "rebound.example:7366");
    rebound.await.problem(403, "foreign_origin");
}
