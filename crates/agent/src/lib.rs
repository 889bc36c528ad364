//! The agent API's handlers. Each module has a `mount` for the functions that serve it.

pub mod ask;
mod calendar;
mod documents;
mod records;
pub mod research;
mod tables;
pub mod training;
mod writes;
use senn_api::Api;
use senn_api::mcp::{Operations, mount_host};
use senn_core::agent::MCP_PATH;

/// Mounts the whole table.
pub fn mount(api: &mut Api) {
    ask::mount(api);
    mount_collections(api);
    research::mount(api);
    training::mount(api);
}

/// Mounts the whole table, and `/mcp` over it.
pub fn mount_mcp(api: &mut Api) {
    mount(api);
    mount_host(api, MCP_PATH, Operations::of(api));
}

/// Mounts the list and the read of all seven collections.
pub fn mount_collections(api: &mut Api) {
    documents::mount(api);
    records::mount(api);
}
