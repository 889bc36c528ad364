//! Answers agents at each server's `McpUrl`.

mod bundle;
mod call;
mod fetch;
mod listing;
mod log;
mod open;
mod reply;
mod route;
mod runs;
mod search;

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use lru::LruCache;
use senn_api::Api;
use senn_api::mcp::{
    Called, Host, Introduction, ListPage, Operations, Toolbox, Unfetched, Visitor,
};
use senn_core::gateway::{Fetch, ListKind, MCP_PATH, Outcome};
use senn_core::{Code, Guid, Problem, Row, Time, TokenId, WorkspaceId};
use serde_json::{Map, Value};

pub use self::open::OpenServer;
pub use self::runs::RUN_TOOL;
use crate::Gateway;

const KEPT_SERVERS: NonZeroUsize = NonZeroUsize::new(64).expect("it is not zero");
/// A token past its rate limit could otherwise cause any number of writes.
const BETWEEN_LOGGED_LIMITS: Duration = Duration::from_secs(60);

pub fn mount(api: &mut Api, gateway: &Arc<Gateway>) {
    let (gateway, operations) = (gateway.clone(), Operations::of(api));
    let (open, limited) = (LruCache::new(KEPT_SERVERS).into(), LruCache::new(KEPT_SERVERS).into());
    let servers = Servers { gateway, operations, open, limited };
    senn_api::mcp::mount_host(api, MCP_PATH, servers);
}

type Address = (WorkspaceId, Guid, String);

struct Servers {
    gateway: Arc<Gateway>,
    operations: Operations,
    open: Mutex<LruCache<Address, Arc<OpenServer>>>,
    /// When each token was last logged for its rate limit.
    limited: Mutex<LruCache<TokenId, Time>>,
}

impl Servers {
    /// The server at `path` in the visitor's workspace.
    async fn at(
        &self,
        visitor: &Visitor,
        path: &[String],
    ) -> Result<Option<Arc<OpenServer>>, Problem> {
        let [folder, slug] = path else { return Ok(None) };
        let Ok(folder) = folder.parse() else { return Ok(None) };
        self.current((visitor.principal.payer().workspace, folder, slug.clone())).await
    }

    fn is_newly_limited(&self, token: TokenId, now: Time) -> bool {
        let mut limited = self.limited.lock().unwrap_or_else(PoisonError::into_inner);
        let is_new =
            limited.get(&token).is_none_or(|last| now.since(*last) >= BETWEEN_LOGGED_LIMITS);
        if is_new {
            limited.put(token, now);
        }
        is_new
    }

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
        let server = self.at(&visitor, &path).await?.ok_or_else(missing)?;
        let payer = visitor.principal.payer();
        let Some(token) = payer.token.filter(|token| server.entry.grants.contains(token)) else {
            let detail = "The token was not granted this server. Its owner can do so with \
                          `senn agenthub mcp grant`.";
            return Err(Problem::new(Code::NotGranted, detail));
        };
        let (operations, timeout_seconds) = (self.operations.clone(), server.entry.timeout_seconds);
        Ok(Box::new(Visit { server, operations, visitor, token, timeout_seconds }))
    }

    async fn note_refusal(&self, visitor: Visitor, path: Vec<String>, code: Code) {
        let is_logged = |token: &TokenId| {
            code != Code::RateLimited || self.is_newly_limited(*token, visitor.arrival)
        };
        if let Some(token) = visitor.principal.payer().token.filter(is_logged)
            && let Ok(Some(server)) = self.at(&visitor, &path).await
        {
            server.log(&visitor, token, None, (Outcome::Refused, Some(code))).await;
        }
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
