//! Hosted MCP servers.
//!
//! `manage` has the owner's operations, `import` reads the tools of an upstream that describes
//! its own, and `serve` answers agents. Whatever their origin, a server's tools are `offers`.
//! `oauth` gets the tokens of upstreams that want one.

mod import;
mod manage;
mod names;
mod needs;
mod oauth;
mod offers;
mod platform;
mod schema;
mod secrets;
mod serve;

use std::sync::Arc;

use senn_api::Api;
use senn_core::text::shorten;
use senn_core::{Code, Guid, Problem, limits};
use senn_store::{KeySource, ObjectCache, Store};
use senn_upstream::{Failure, Upstreams};

pub use crate::manage::{follow_up, grant_servers, has_settings, mount_overview, restore_entry};
pub use crate::needs::Needs;
pub use crate::oauth::Callback;
use crate::offers::Offers;

/// What the gateway's functions keep between requests.
pub struct Gateway {
    store: Store,
    upstreams: Upstreams,
    key: KeySource,
    generations: ObjectCache<Guid, Offers>,
}

impl Gateway {
    /// A gateway that seals secrets under `key`. Nothing is called until it is used.
    pub fn new(store: Store, upstreams: Upstreams, key: KeySource) -> Arc<Self> {
        let generations = ObjectCache::new(store.clone(), limits::TOOLS_BYTES as u64);
        Arc::new(Self { store, upstreams, key, generations })
    }

    /// Mounts the owner's operations on folders, assets, resources and servers.
    pub fn mount_management(self: &Arc<Self>, api: &mut Api) {
        manage::mount(api, self);
    }

    /// Serves every server at its `McpUrl`. The agent API must have been mounted.
    pub fn mount_servers(self: &Arc<Self>, api: &mut Api) {
        serve::mount(api, self);
    }

    /// Ends the commands that this process has started.
    pub async fn stop_commands(&self) {
        self.upstreams.stop_all().await;
    }
}

/// Tells the owner why a URL, a command or a function is refused.
fn refused(failure: Failure) -> Problem {
    Problem::new(Code::UpstreamFailed, failure.message)
}
