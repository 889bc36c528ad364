//! OAuth 2.1 as MCP asks for it: public clients, the authorization code with PKCE, and tokens that
//! are bound to one MCP URL.

pub mod clients;
pub mod consent;
pub mod exchange;
pub mod metadata;
mod request;

use http::StatusCode;
use serde_json::json;
use url::Url;

use crate::reply::{self, PageResult};

/// An error as RFC 6749 writes it.
fn refusal(error: &str, description: &str) -> PageResult {
    reply::json(StatusCode::BAD_REQUEST, &json!({"error": error, "error_description": description}))
}

/// One spelling for a `resource`, whose scheme and host may come in any letter case.
fn canonical(resource: &str) -> String {
    Url::parse(resource)
        .map_or_else(|_| resource.into(), |url| url.as_str().trim_end_matches('/').into())
}
