use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Folder, InFolder, Range, Service};
use crate::page::{flag, whole_number};
use crate::{Guid, JobId, Secret, Time, TokenId, limits};

/// Where a server's tools come from. Its number is the `type` of payloads and replies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ServerType {
    /// Resources of the catalog, bound one by one.
    Uipath = 0,
    /// An MCP server that speaks over standard input and output.
    Command = 1,
    /// A Lambda function that serves MCP.
    Coded = 2,
    /// An MCP server over HTTP.
    Remote = 4,
    /// One of Senn's own services.
    Platform = 6,
    /// An API with an OpenAPI document.
    Swagger = 7,
    /// Other servers, behind one URL.
    Bundle = 100,
}

impl ServerType {
    /// Every type.
    pub const ALL: [Self; 7] = [
        Self::Uipath,
        Self::Platform,
        Self::Remote,
        Self::Swagger,
        Self::Command,
        Self::Coded,
        Self::Bundle,
    ];
}

impl fmt::Display for ServerType {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

/// A hosted MCP server. It has only the settings of its type, and secrets are masked.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Server {
    /// Its id.
    pub id: Guid,
    /// Its name in commands and in its URL.
    pub slug: String,
    /// Its name for people.
    pub name: String,
    /// What it is for. Clients get this as its instructions.
    pub description: String,
    /// Its type's number.
    #[serde(rename = "type")]
    pub type_number: u8,
    /// Its type.
    pub type_name: ServerType,
    /// Where it is.
    pub folder: Folder,
    /// Where clients reach it, below the deployment's own URL.
    pub mcp_url: String,
    /// The settings of its type, under the names of its payload in snake_case.
    #[serde(flatten)]
    pub settings: BTreeMap<String, Value>,
    /// Whether it lists just a tool that finds tools, and one that calls them.
    pub tool_search: bool,
    /// How long a call may take.
    pub timeout_seconds: u64,
    /// The tokens that may call it.
    pub granted_tokens: Vec<TokenId>,
    /// Its last refresh.
    pub refresh: Option<Refresh>,
    /// When it was created.
    pub created_at: Time,
    /// When it was last changed.
    pub updated_at: Time,
}

/// What can be said of a server. An update changes only what is given.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ServerFields {
    /// Its type's number or name. It cannot change.
    #[serde(rename = "type")]
    pub server_type: Option<Value>,
    /// Its name; the slug by default.
    pub name: Option<String>,
    /// 3 to 50 of `a-z`, `0-9` and `-`; made from the name by default.
    pub slug: Option<String>,
    /// What it is for.
    pub description: Option<String>,
    /// Platform: the service.
    pub service: Option<Service>,
    /// Platform: the selection.
    pub tools: Option<Vec<String>>,
    /// Platform: offer all the service's tools, future ones too.
    pub use_all_tools: Option<bool>,
    /// Remote: the MCP server's URL.
    pub uri: Option<Secret>,
    /// Remote and swagger: headers to set, or with null to remove.
    pub headers: Option<BTreeMap<String, Option<Secret>>>,
    /// Swagger: where the OpenAPI document is.
    pub spec_url: Option<Secret>,
    /// Swagger: the document itself, in gzip and then base64.
    pub spec_gzip: Option<String>,
    /// Swagger: where the API is; the document's first server by default.
    pub base_url: Option<Secret>,
    /// Command: the program.
    pub command: Option<String>,
    /// Command: its arguments.
    pub args: Option<Vec<String>>,
    /// Command: variables to set, or with null to remove.
    pub env: Option<BTreeMap<String, Option<Secret>>>,
    /// Coded: the function's name or ARN.
    pub function: Option<String>,
    /// Remote and swagger: how Senn gets a token for it. It is replaced as a whole.
    pub oauth: Option<OAuthFields>,
    /// Bundle: its servers, each as `SLUG` in its own folder or as `FOLDER/SLUG`.
    pub members: Option<Vec<String>>,
    /// Offer only tools whose name or tag matches one of these, with `*` and `?`.
    pub include: Option<Vec<String>>,
    /// Offer no tool whose name or tag matches one of these.
    pub exclude: Option<Vec<String>>,
    /// List just a tool that finds tools, and one that calls them.
    pub tool_search: Option<bool>,
    /// How long a call may take; 22 by default, and at most.
    #[schemars(range(min = 1, max = limits::TOOL_CALL_SECONDS))]
    pub timeout_seconds: Option<u64>,
}

/// How Senn gets a token from an upstream's authorization server.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct OAuthFields {
    /// The flow.
    pub flow: OAuthFlow,
    /// Senn's id there. Without one, the authorization code flow registers Senn.
    pub client_id: Option<String>,
    /// Its secret.
    pub client_secret: Option<Secret>,
    /// The scopes, parted by spaces; by default those that the upstream names.
    pub scope: Option<String>,
    /// Client credentials: the token endpoint, where it cannot be discovered.
    pub token_url: Option<String>,
}

/// A way to a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum OAuthFlow {
    /// The owner signs in, from the console.
    AuthorizationCode,
    /// Senn shows a client id and a secret.
    ClientCredentials,
    /// The upstream needs no token.
    None,
}

impl OAuthFlow {
    /// Every flow.
    pub const ALL: [Self; 3] = [Self::AuthorizationCode, Self::ClientCredentials, Self::None];
}

impl fmt::Display for OAuthFlow {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

/// A server to create.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewServer {
    /// Its folder.
    #[serde(flatten)]
    pub folder: InFolder,
    /// Its type.
    pub server_type: ServerType,
    /// The rest.
    pub fields: ServerFields,
    /// Run every check, and change nothing.
    #[serde(default)]
    pub dry_run: bool,
}

/// A change to a server.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ServerChange {
    /// Its folder.
    #[serde(flatten)]
    pub folder: InFolder,
    /// Its slug.
    pub slug: String,
    /// What changes.
    pub fields: ServerFields,
    /// Run every check, and change nothing.
    #[serde(default)]
    pub dry_run: bool,
}

/// A server to delete or refresh.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ServerAction {
    /// Its folder.
    #[serde(flatten)]
    pub folder: InFolder,
    /// Its slug.
    pub slug: String,
    /// Run every check, and change nothing.
    #[serde(default, deserialize_with = "flag")]
    pub dry_run: bool,
}

/// A server to read.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PollServer {
    /// Its folder.
    #[serde(flatten)]
    pub folder: InFolder,
    /// Its slug.
    pub slug: String,
    /// Seconds to wait for a refresh that has started to end; 20 at most.
    #[serde(default, deserialize_with = "whole_number")]
    #[schemars(range(max = limits::WAIT_SECONDS))]
    pub wait: Option<u64>,
}

/// Which servers to list.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ServerQuery {
    /// Only this folder's.
    #[serde(flatten)]
    pub folder: InFolder,
    /// Which of them.
    #[serde(flatten)]
    pub range: Range,
}

/// A token's right to call a server.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Grant {
    /// The server's folder.
    #[serde(flatten)]
    pub folder: InFolder,
    /// The server's slug.
    pub slug: String,
    /// The token's id.
    pub token: String,
    /// Run every check, and change nothing.
    #[serde(default, deserialize_with = "flag")]
    pub dry_run: bool,
}

/// How far a refresh has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum RefreshStatus {
    /// A worker is at it.
    Started,
    /// The server has its new tools.
    Refreshed,
    /// The server keeps the tools that it had.
    Failed,
    /// The owner has yet to sign in to the upstream, from the console.
    Unconnected,
}

/// One reading of a server's tools. A server keeps the first 100 entries of each list.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Refresh {
    /// How far it has come.
    pub status: RefreshStatus,
    /// The job, for a command or a coded server.
    pub runtime_id: Option<JobId>,
    /// When it reached this status.
    pub at: Time,
    /// The tools that it found, before `include` and `exclude`.
    pub tool_count: Option<u64>,
    /// Tools that are new.
    pub added: Vec<String>,
    /// Tools that differ from before.
    pub changed: Vec<String>,
    /// Tools that are gone.
    pub removed: Vec<String>,
    /// What could not be made a tool.
    pub skipped: Vec<Skipped>,
    /// Why it failed.
    pub error: Option<String>,
}

impl Refresh {
    /// One with nothing to tell but its status.
    pub fn new(status: RefreshStatus, runtime_id: Option<JobId>, at: Time) -> Self {
        let (added, changed, removed, skipped) = Default::default();
        let (tool_count, error) = (None, None);
        Self { status, runtime_id, at, tool_count, added, changed, removed, skipped, error }
    }
}

/// An operation or a tool that was left out.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Skipped {
    /// Its name upstream.
    pub name: String,
    /// Why.
    pub reason: String,
}

/// How a call ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// With a result.
    Ok,
    /// With a handle, as its state machine runs on.
    Running,
    /// Before it began: for its arguments, the token's scopes or an unknown name.
    Refused,
    /// With an error, of the tool's or of the way to it.
    Error,
    /// At its deadline.
    Timeout,
}

/// A line of a server's log.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct LoggedCall {
    /// When it ended.
    pub time: Time,
    /// The server's slug.
    pub server: String,
    /// The tool, unless the server has none of that name; or `resources/read` or `prompts/get`.
    pub tool: Option<String>,
    /// Who called.
    pub token: TokenId,
    /// How it ended.
    pub outcome: Outcome,
    /// `rate_limited` or `not_granted`, if the whole request was refused for that.
    #[serde(default)]
    #[schemars(with = "Option<String>")]
    pub refusal: Option<crate::Code>,
    /// How long it took.
    pub duration_ms: u64,
    /// Its `X-Request-Id`.
    pub request_id: String,
}

/// Which calls to list.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CallQuery {
    /// The server's folder.
    #[serde(flatten)]
    pub folder: InFolder,
    /// The server's slug.
    pub slug: String,
    /// Calls in the page: 50 by default, 200 at most.
    #[serde(default, deserialize_with = "whole_number")]
    #[schemars(range(min = 1, max = limits::MOST_PAGE_ITEMS))]
    pub limit: Option<u64>,
    /// The `next_cursor` of the page before.
    pub cursor: Option<String>,
}
