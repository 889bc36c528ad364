//! How a client learns where to get a token. Both documents follow the host that was called.

use http::StatusCode;
use senn_core::{Guid, Scope, agent};
use serde_json::json;

use crate::reply::{self, PageResult};
use crate::visit::Visit;

/// RFC 8414.
pub fn of_server(visit: &Visit) -> PageResult {
    let origin = &visit.origin;
    let metadata = json!({
        "issuer": origin,
        "authorization_endpoint": format!("{origin}/console/authorize"),
        "token_endpoint": format!("{origin}/oauth/token"),
        "registration_endpoint": format!("{origin}/oauth/register"),
        "scopes_supported": Scope::ALL,
        "response_types_supported": ["code"],
        "response_modes_supported": ["query"],
        "grant_types_supported": ["authorization_code", "refresh_token"],
        "token_endpoint_auth_methods_supported": ["none"],
        "code_challenge_methods_supported": ["S256"],
        "client_id_metadata_document_supported": true,
        "authorization_response_iss_parameter_supported": true,
    });
    reply::json(StatusCode::OK, &metadata)
}

/// RFC 9728. It answers for any `McpUrl`, so strangers do not learn which servers there are.
pub fn of_resource(visit: &Visit, path: &[&str]) -> PageResult {
    let path = match path {
        [] | ["mcp"] => agent::MCP_PATH.into(),
        ["mcp", folder, _] if folder.parse::<Guid>().is_ok() => format!("/{}", path.join("/")),
        _ => return Err(reply::unknown_page()),
    };
    let metadata = json!({
        "resource": format!("{}{path}", visit.origin),
        "resource_name": "Senn",
        "authorization_servers": [visit.origin],
        "scopes_supported": Scope::ALL,
        "bearer_methods_supported": ["header"],
    });
    reply::json(StatusCode::OK, &metadata)
}
