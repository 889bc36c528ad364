//! The stored shapes.

use std::collections::{BTreeMap, BTreeSet};

use senn_core::gateway::{Category, Folder, OAuthFlow, Refresh, ServerType, Service};
use senn_core::{Guid, ObjectId, Time, TokenId};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Something that a workspace's registry holds.
pub trait Entry: Serialize + DeserializeOwned + Send + 'static {
    /// Where it is in the registry. Two entries with one place are one.
    fn place(&self) -> String;
}

impl Entry for Folder {
    fn place(&self) -> String {
        format!("folder/{}", self.key)
    }
}

/// Text under the deployment's key.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sealed(pub String);

/// A URL, or the value of a header or a variable: anything that may be or hold a secret.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hidden {
    /// What the owner is shown.
    pub shown: String,
    /// The assets that it names.
    pub assets: BTreeSet<String>,
    /// All of it.
    pub sealed: Sealed,
}

/// A named secret.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AssetEntry {
    /// Its folder.
    pub folder: Guid,
    /// Its name.
    pub name: String,
    /// The secret.
    pub value: Sealed,
    /// When it was last set.
    pub updated_at: Time,
}

impl AssetEntry {
    pub(super) fn place_of(folder: Guid, name: &str) -> String {
        format!("asset/{folder}/{name}")
    }
}

impl Entry for AssetEntry {
    fn place(&self) -> String {
        Self::place_of(self.folder, &self.name)
    }
}

/// A resource of the catalog.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ResourceEntry {
    /// Its id.
    pub id: Guid,
    /// Its folder.
    pub folder: Guid,
    /// Its name.
    pub name: String,
    /// What it does.
    pub description: String,
    /// The schema of its arguments.
    pub input_schema: Option<Value>,
    /// The schema of its result.
    pub output_schema: Option<Value>,
    /// What a call goes to.
    pub target: Target,
    /// When it was last changed.
    pub updated_at: Time,
}

impl ResourceEntry {
    pub(super) fn place_of(id: Guid) -> String {
        format!("resource/{id}")
    }
}

impl Entry for ResourceEntry {
    fn place(&self) -> String {
        Self::place_of(self.id)
    }
}

/// What a resource's calls go to.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[expect(missing_docs, reason = "the fields are those of `ResourceFields`")]
pub enum Target {
    Function { function: String },
    StateMachine { state_machine: String },
    Endpoint { url: Hidden, headers: BTreeMap<String, Hidden> },
    Agent { instructions: String, tools: Vec<String>, conversational: bool },
}

impl Target {
    /// The category of a resource with this target.
    pub fn category(&self) -> Category {
        match self {
            Self::Function { .. } => Category::Automation,
            Self::StateMachine { .. } => Category::AgenticProcess,
            Self::Endpoint { .. } => Category::ApiWorkflow,
            Self::Agent { .. } => Category::Agent,
        }
    }

    /// Its settings that may name assets.
    pub fn hidden(&self) -> Vec<&Hidden> {
        match self {
            Self::Endpoint { url, headers } => headers.values().chain([url]).collect(),
            _ => Vec::new(),
        }
    }
}

/// A resource as a tool of one server. What it leaves open is its resource's, now and later.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Binding {
    /// Its id.
    pub id: Guid,
    /// Its server's id.
    pub server: Guid,
    /// Its resource's id.
    pub resource: Guid,
    /// Its name for the owner.
    pub name: String,
    /// Its name for clients.
    pub mcp_name: String,
    /// What it does.
    pub description: Option<String>,
    /// The schema of its arguments.
    pub input_schema: Option<Value>,
    /// The schema of its result.
    pub output_schema: Option<Value>,
    /// The owner's notes.
    pub metadata: Option<Value>,
}

impl Binding {
    pub(super) fn place_of(server: Guid, mcp_name: &str) -> String {
        format!("tool/{server}/{mcp_name}")
    }
}

impl Entry for Binding {
    fn place(&self) -> String {
        Self::place_of(self.server, &self.mcp_name)
    }
}

/// A hosted MCP server.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ServerEntry {
    /// Its id.
    pub id: Guid,
    /// Its folder.
    pub folder: Guid,
    /// Its name in URLs.
    pub slug: String,
    /// Its name for people.
    pub name: String,
    /// What it is for.
    pub description: String,
    /// Where its tools come from.
    pub tools: Tools,
    /// Whether its tools are found by search, and not listed.
    pub tool_search: bool,
    /// How long a call may take.
    pub timeout_seconds: u64,
    /// The tokens that may call it.
    pub grants: BTreeSet<TokenId>,
    /// When it was created.
    pub created_at: Time,
    /// When it was last changed.
    pub updated_at: Time,
}

impl ServerEntry {
    pub(super) fn place_of(folder: Guid, slug: &str) -> String {
        format!("server/{folder}/{slug}")
    }

    /// Its type.
    pub fn server_type(&self) -> ServerType {
        match &self.tools {
            Tools::Bound { .. } => ServerType::Uipath,
            Tools::Platform { .. } => ServerType::Platform,
            Tools::Bundle(_) => ServerType::Bundle,
            Tools::Imported(imported) => match imported.source {
                ToolSource::Remote { .. } => ServerType::Remote,
                ToolSource::Swagger { .. } => ServerType::Swagger,
                ToolSource::Command { .. } => ServerType::Command,
                ToolSource::Coded { .. } => ServerType::Coded,
            },
        }
    }

    /// Its `include` and `exclude`.
    pub fn patterns(&self) -> (&[String], &[String]) {
        match &self.tools {
            Tools::Imported(imported) => (&imported.include, &imported.exclude),
            Tools::Bundle(bundle) => (&bundle.include, &bundle.exclude),
            Tools::Bound { .. } | Tools::Platform { .. } => (&[], &[]),
        }
    }

    /// The servers that it holds, if it is a bundle.
    pub fn members(&self) -> &[Member] {
        let Tools::Bundle(bundle) = &self.tools else { return &[] };
        &bundle.members
    }

    /// How a bundle names it.
    pub fn as_member(&self) -> Member {
        Member { folder: self.folder, slug: self.slug.clone() }
    }

    /// Its tools, if a refresh reads them.
    pub fn imported(&self) -> Option<&Imported> {
        let Tools::Imported(imported) = &self.tools else { return None };
        Some(imported)
    }

    /// The same, to change.
    pub fn imported_mut(&mut self) -> Option<&mut Imported> {
        let Tools::Imported(imported) = &mut self.tools else { return None };
        Some(imported)
    }
}

impl Entry for ServerEntry {
    fn place(&self) -> String {
        Self::place_of(self.folder, &self.slug)
    }
}

/// Where a server's tools come from.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Tools {
    /// Its bindings.
    Bound {
        /// How many it has.
        count: usize,
    },
    /// One of Senn's services.
    Platform {
        /// The service.
        service: Service,
        /// The tools that it offers, unless that is all.
        selection: Option<BTreeSet<String>>,
    },
    /// A refresh.
    Imported(Box<Imported>),
    /// Other servers.
    Bundle(Bundle),
}

/// The tools of other servers.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Bundle {
    /// The servers, whose slugs all differ.
    pub members: Vec<Member>,
    /// Patterns of the tools to offer; none means all.
    pub include: Vec<String>,
    /// Patterns of the tools to hold back.
    pub exclude: Vec<String>,
}

/// A server in a bundle. It can be neither renamed nor deleted while it is in one.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Member {
    /// Its folder.
    pub folder: Guid,
    /// Its slug.
    pub slug: String,
}

/// Tools that a refresh reads.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Imported {
    /// Where it reads them.
    pub source: ToolSource,
    /// Patterns of the tools to offer; none means all.
    pub include: Vec<String>,
    /// Patterns of the tools to hold back.
    pub exclude: Vec<String>,
    /// What the last refresh that succeeded has read.
    pub generation: Option<Generation>,
    /// The last refresh.
    pub refresh: Option<Refresh>,
}

/// An upstream that describes its own tools.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[expect(missing_docs, reason = "the fields are those of `ServerFields`")]
pub enum ToolSource {
    Remote {
        uri: Hidden,
        headers: BTreeMap<String, Hidden>,
        oauth: Option<Box<OAuth>>,
    },
    Swagger {
        spec: Spec,
        base_url: Hidden,
        headers: BTreeMap<String, Hidden>,
        oauth: Option<Box<OAuth>>,
    },
    Command {
        command: String,
        args: Vec<String>,
        env: BTreeMap<String, Hidden>,
    },
    Coded {
        function: String,
    },
}

impl ToolSource {
    /// Its settings that may name assets.
    pub fn hidden(&self) -> Vec<&Hidden> {
        let mut all: Vec<_> = match self {
            Self::Remote { uri, headers, .. } => headers.values().chain([uri]).collect(),
            Self::Swagger { spec: Spec::Url(url), base_url, headers, .. } => {
                headers.values().chain([url, base_url]).collect()
            }
            Self::Swagger { base_url, headers, .. } => headers.values().chain([base_url]).collect(),
            Self::Command { env, .. } => env.values().collect(),
            Self::Coded { .. } => Vec::new(),
        };
        all.extend(self.oauth().and_then(|oauth| oauth.client_secret.as_ref()));
        all
    }

    /// How its token is got, if it needs one.
    pub fn oauth(&self) -> Option<&OAuth> {
        let (Self::Remote { oauth, .. } | Self::Swagger { oauth, .. }) = self else { return None };
        oauth.as_deref()
    }
}

/// How Senn gets an upstream's tokens.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OAuth {
    /// New with each change, so that no token outlives the settings that it was got under.
    pub id: Guid,
    /// Never `none`.
    pub flow: OAuthFlow,
    /// The id that the owner has registered.
    pub client_id: Option<String>,
    /// Its secret.
    pub client_secret: Option<Hidden>,
    /// What is asked for.
    pub scope: Option<String>,
    /// Who is asked.
    pub authority: Authority,
}

/// An authorization server. It is discovered once, so that the upstream cannot later have the
/// secrets sent elsewhere.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Authority {
    /// Its name for itself.
    pub issuer: Option<String>,
    /// What it knows the upstream as (RFC 8707).
    pub resource: Option<String>,
    /// Its token endpoint.
    pub token_url: String,
    /// Where the owner signs in.
    pub authorize_url: Option<String>,
    /// Where a client registers.
    pub register_url: Option<String>,
    /// Whether a client's id may be the URL of its description.
    pub takes_documents: bool,
    /// Whether it promises `iss` with each code (RFC 9207).
    pub names_issuer: bool,
    /// Whether it takes a client's secret in the form, and not as Basic authentication.
    pub takes_secret_in_form: bool,
}

/// Where an OpenAPI document is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Spec {
    /// On the web.
    Url(Hidden),
    /// In the bucket, in gzip.
    File(ObjectId),
}

/// One object with all of a server's tools.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Generation {
    /// The object.
    pub object: ObjectId,
    /// Its size.
    pub bytes: u64,
}
