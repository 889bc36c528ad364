//! Where the owner's console and OAuth are. They serve pages and protocols, not operations.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Secret, Time};

/// The console's first page.
pub const HOME: &str = "/console";
/// Where an owner signs in.
pub const SIGN_IN: &str = "/console/sign-in";
/// Followed by a folder's key and a slug, this is where the owner signs in to that server's upstream.
/// These pages need the gateway's key, so on AWS they are not the console's own function's.
pub const UPSTREAM: &str = "/console/upstream";
/// Where an upstream's authorization server sends the owner back to.
pub const UPSTREAM_CALLBACK: &str = "/console/upstream/callback";
/// Where Senn describes itself as a client of those.
pub const CLIENT_METADATA: &str = "/oauth/client.json";
/// Followed by an MCP URL's path, this describes that URL (RFC 9728).
pub const RESOURCE_METADATA: &str = "/.well-known/oauth-protected-resource";
/// The folders whose paths are all the console's.
pub const FOLDERS: [&str; 3] = ["/console/", "/oauth/", "/.well-known/"];

/// Whether the console answers at `path`.
pub fn serves(path: &str) -> bool {
    path == HOME || FOLDERS.iter().any(|folder| path.starts_with(folder))
}

/// A link that signs one browser in.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct ConsoleLink {
    /// Its path and query, to put after the deployment's URL. Shown this once.
    pub path: Secret,
    /// When it stops working, if it has not been used.
    pub expires_at: Time,
}
