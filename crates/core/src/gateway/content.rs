//! What an MCP server offers, as both sides of the gateway name it.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// One of a server's lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "they are MCP's")]
pub enum ListKind {
    Tools,
    Prompts,
    Resources,
    Templates,
}

impl ListKind {
    /// Those that a server has beside its tools.
    pub const OTHERS: [Self; 3] = [Self::Prompts, Self::Resources, Self::Templates];

    /// The method that reads it.
    pub fn method(self) -> &'static str {
        match self {
            Self::Tools => "tools/list",
            Self::Prompts => "prompts/list",
            Self::Resources => "resources/list",
            Self::Templates => "resources/templates/list",
        }
    }

    /// The field of a page that holds its entries.
    pub fn field(self) -> &'static str {
        match self {
            Self::Tools => "tools",
            Self::Prompts => "prompts",
            Self::Resources => "resources",
            Self::Templates => "resourceTemplates",
        }
    }

    /// The field that tells its entries apart.
    pub fn key(self) -> &'static str {
        match self {
            Self::Tools | Self::Prompts => "name",
            Self::Resources => "uri",
            Self::Templates => "uriTemplate",
        }
    }
}

/// A request for a resource or a prompt.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fetch {
    /// By its URI.
    Resource(String),
    /// By its name, with arguments.
    Prompt(String, Option<Map<String, Value>>),
}

impl Fetch {
    /// Its method.
    pub fn method(&self) -> &'static str {
        match self {
            Self::Resource(_) => "resources/read",
            Self::Prompt(..) => "prompts/get",
        }
    }

    /// The list that it may be in, and its name there.
    pub fn subject(&self) -> (ListKind, &str) {
        match self {
            Self::Resource(uri) => (ListKind::Resources, uri),
            Self::Prompt(name, _) => (ListKind::Prompts, name),
        }
    }

    /// The same request under another name.
    pub fn renamed(self, name: String) -> Self {
        match self {
            Self::Resource(_) => Self::Resource(name),
            Self::Prompt(_, arguments) => Self::Prompt(name, arguments),
        }
    }
}
