//! Answers agents at each server's `McpUrl`.

mod bundle;
mod call;
mod fetch;
mod listing;
mod open;
mod reply;
mod route;
mod runs;
mod search;

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, PoisonError};

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use lru::LruCache;
use senn_api::Api;
use senn_api::mcp::{
    Called, Host, Introduction, ListPage, Operations, Toolbox, Unfetched, Visitor,
};
use senn_core::gateway::{Fetch, ListKind, MCP_PATH};
use senn_core::{Code, Guid, Problem, Row, TokenId, WorkspaceId};
use serde_json::{Map, Value};

pub use self::open::OpenServer;
pub use self::runs::RUN_TOOL;
use crate::Gateway;

const KEPT_SERVERS: NonZeroUsize = NonZeroUsize::new(64).expect("it is not zero");

pub fn mount(api: &mut Api, gateway: &Arc<Gateway>) {
    let (gateway, operations) = (gateway.clone(), Operations::of(api));
    let servers = Servers { gateway, operations, open: Mutex::new(LruCache::new(KEPT_SERVERS)) };
    senn_api::mcp::mount_host(api, MCP_PATH, servers);
}

type Address = (WorkspaceId, Guid, String);

struct Servers {
    gateway: Arc<Gateway>,
    operations: Operations,
    open: Mutex<LruCache<Address, Arc<OpenServer>>>,
}

impl Servers {
    /// The server as it is now. While its workspace changes nothing, that takes one read.
    async fn current(&self, address: Address) -> Result<Option<Arc<OpenServer>>, Problem> {
        let open = || self.open.lock().unwrap_or_else(PoisonError::into_inner);
        let registry = self.gateway.store.registry(address.0).await?;
        let kept = open().get(&address).cloned();
        if let Some(kept) = kept.filter(|kept| kept.registry.revision() == registry.revision()) {
            return Ok(Some(kept));
        }
        let Some(entry) = registry.server(address.1, &address.2).await? else {
            open().pop(&address);
            return Ok(None);
        };
        let server = Arc::new(OpenServer::new(self.gateway.clone(), registry, entry));
        open().put(address, server.clone());
        Ok(Some(server))
    }
}

impl Host for Servers {
    fn row(&self, _: &str) -> Option<&'static Row> {
        None
    }

    async fn open(&self, visitor: Visitor, path: Vec<String>) -> Result<Box<dyn Toolbox>, Problem> {
        let missing = || {
            let detail = "The token's workspace has no server at this URL. Check its McpUrl.";
            Problem::new(Code::NotFound, detail)
        };
        let (payer, [folder, slug]) = (visitor.principal.payer(), &path[..]) else {
            return Err(missing());
        };
        let address = (payer.workspace, folder.parse().map_err(|_| missing())?, slug.clone());
        let server = self.current(address).await?.ok_or_else(missing)?;
        let Some(token) = payer.token.filter(|token| server.entry.grants.contains(token)) else {
            let detail = "The token was not granted this server. Its owner can do so with \
                          `senn agenthub mcp grant`.";
            return Err(Problem::new(Code::NotGranted, detail));
        };
        let (operations, timeout_seconds) = (self.operations.clone(), server.entry.timeout_seconds);
        Ok(Box::new(Visit { server, operations, visitor, token, timeout_seconds }))
    }
}

/// One request to a server, by a token that was granted it.
#[derive(Clone)]
struct Visit {
    server: Arc<OpenServer>,
    operations: Operations,
    visitor: Visitor,
    token: TokenId,
    /// The shortest of the servers that the request has come through.
    timeout_seconds: u64,
}

impl Toolbox for Visit {
    fn name(&self) -> &str {
        &self.server.entry.name
    }

    fn introduce(&self) -> BoxFuture<'_, Result<Introduction, Problem>> {
        let introduction = async {
            let offers = self.server.offers().await?;
            Ok(Introduction {
                instructions: self.server.instructions(&offers),
                has_prompts: offers.list(ListKind::Prompts).is_some(),
                has_resources: offers.list(ListKind::Resources).is_some(),
            })
        };
        introduction.boxed()
    }

    fn list(
        &self,
        kind: ListKind,
        cursor: Option<String>,
    ) -> BoxFuture<'_, Result<ListPage, Problem>> {
        self.page(kind, cursor).boxed()
    }

    fn fetch(&self, fetch: Fetch) -> BoxFuture<'_, Result<String, Unfetched>> {
        self.fetch_and_log(fetch).boxed()
    }

    fn call(&self, name: String, arguments: Map<String, Value>) -> BoxFuture<'_, Called> {
        async move {
            match self.server.entry.tool_search {
                true => self.call_through_search(&name, arguments).await,
                false => self.call_and_log(&name, arguments).await,
            }
        }
        .boxed()
    }
}
