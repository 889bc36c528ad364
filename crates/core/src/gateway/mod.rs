//! What an owner says to the gateway and is told by it. The operations are rows of the owner API.
//!
//! Whatever a user may write as a payload is in camelCase.

mod content;
mod folders;
mod operations;
mod resources;
mod servers;
mod tools;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::content::{Fetch, ListKind};
pub use self::folders::{Asset, AssetName, AssetQuery, Folder, FolderPath, InFolder, NewAsset};
pub use self::operations::*;
pub use self::resources::{
    ByResource, Category, NewResource, RemoveResource, Resource, ResourceChange, ResourceFields,
    ResourceQuery,
};
pub use self::servers::{
    CallQuery, Grant, LoggedCall, NewServer, OAuthFields, OAuthFlow, Outcome, PollServer, Refresh,
    RefreshStatus, Server, ServerAction, ServerChange, ServerFields, ServerQuery, ServerType,
    Skipped,
};
pub use self::tools::{
    ByService, NewTool, OneTool, PlatformService, Selection, Service, Tool, ToolChange, ToolFields,
    ToolNames, ToolQuery, ToolRemoval,
};
use crate::page::whole_number;

/// Where each server is served.
pub const MCP_PATH: &str = "/mcp/{folder_key}/{slug}";
/// The folder that every workspace has.
pub const SHARED: &str = "Shared";
/// Stands for a secret's value.
pub const MASK: &str = "****";

/// Which part of a list to return.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Range {
    /// The most items to return; 50 by default. A reply also stops at 2 MB.
    #[serde(default, deserialize_with = "whole_number")]
    #[schemars(range(min = 1))]
    pub limit: Option<u64>,
    /// Items to pass over.
    #[serde(default, deserialize_with = "whole_number")]
    pub offset: Option<u64>,
}

/// Part of a list.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Window<Item> {
    /// The items, in a stable order.
    pub items: Vec<Item>,
    /// How many there are in all.
    pub total: u64,
}
